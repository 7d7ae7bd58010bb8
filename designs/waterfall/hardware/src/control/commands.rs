use sandgate_base::Key;
use sandgate_hdl::cores::KeyEventsIn;
use sandgate_hdl::kit::*;
use waterfall_facts::controls::{Command, KEYS};

pub const COMMANDS: usize = KEYS.len();
/// How many commands move the bar. They come first, and are numbered like the board's buttons.
const MOVES: usize = Command::Left as usize + 1;
const LOWER_CASE: u64 = 0x20;

/// Turns keys and the terminal's bytes into commands. The keyboard's four keys that move the bar give no command, since
/// they act for as long as they are held.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Commands {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub keys: KeyEventsIn,
    /// High for one cycle when `letter` is a byte from the terminal.
    pub has_letter: Signal<In, Bit>,
    /// That byte, in ASCII. Capitals count as small letters.
    pub letter: Signal<In, Bits<8>>,
    /// A bit for each command, which is high for one cycle after its key or its letter.
    pub given: Signal<Out, Bits<COMMANDS>>,
    /// A bit for each direction in which the keyboard moves the bar: from the lowest, right, up, down and left. It is
    /// set while the key is down, and stays set until `taken`, so that a quick tap is not missed.
    pub ways: Signal<Out, Bits<MOVES>>,
    /// High for one cycle when `ways` has been acted on.
    pub taken: Signal<In, Bit>,
    codes: Vec<Const<Bits<9>>>,
    letters: [Const<Bits<8>>; COMMANDS],
    commands: Reg<Bits<COMMANDS>>,
    held: Reg<Bits<MOVES>>,
    struck: Reg<Bits<MOVES>>,
    folded: Signal<Local, Bits<8>>,
    keyed: Signal<Local, Bits<COMMANDS>>,
    typed: Signal<Local, Bits<COMMANDS>>,
}
module!(Commands as "Command_Decoder", COMMANDS, MOVES, LOWER_CASE);

impl Commands {
    pub fn new() -> Self {
        let label = |kind: &str, command: Command| Note::Label(format!("{kind}_{command:?}").to_uppercase());
        let codes = KEYS.iter().map_while(|(letter, command)| {
            Some(Const::noted(Key::named(&letter.to_string())?.code().to_bits(), label("key", *command)))
        });
        let letters =
            KEYS.map(|(letter, command)| Const::noted(u32::from(letter).to_bits(), label("letter", command)));
        Self { codes: codes.collect(), letters, held: Reg::holding("held keys"), ..Self::default() }
    }
}

impl Logic for Commands {
    #[hdl_gen]
    fn update(&mut self) {
        self.given.next = self.commands.q.val();
        self.ways.next = self.held.q.val() | self.struck.q.val();

        if self.taken.val() {
            self.struck.d.next = 0.into();
        }
        self.keyed.next = 0.into();
        if self.keys.all_up.val() {
            self.held.d.next = 0.into();
        } else if self.keys.pressed.val() || self.keys.released.val() {
            for i in 0..self.codes.len() {
                self.keyed.next = self.keyed.val().replace_bit(i, self.keys.key.val() == self.codes[i].val());
            }
            if self.keys.pressed.val() {
                self.held.d.next = self.held.q.val() | self.keyed.val().get_bits::<MOVES>(0);
                self.struck.d.next = self.struck.q.val() | self.keyed.val().get_bits::<MOVES>(0);
                self.keyed.next = self.keyed.val() >> 4 << 4;
            } else {
                self.held.d.next = self.held.q.val() & !self.keyed.val().get_bits::<MOVES>(0);
                self.keyed.next = 0.into();
            }
        }

        self.typed.next = 0.into();
        if self.has_letter.val() {
            self.folded.next = self.letter.val();
            if self.letter.val() >= 0x41 && self.letter.val() <= 0x5A {
                self.folded.next = self.letter.val() | LOWER_CASE;
            }
            for i in 0..COMMANDS {
                self.typed.next = self.typed.val().replace_bit(i, self.folded.val() == self.letters[i].val());
            }
        }
        self.commands.d.next = self.keyed.val() | self.typed.val();
    }
}
