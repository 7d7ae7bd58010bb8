use bodies_facts::editor::{Command, KEYS};
use sandgate_base::Key;
use sandgate_hdl::cores::KeyEventsIn;
use sandgate_hdl::cores::fifo::Fifo;
use sandgate_hdl::kit::*;

use super::ports::{PUT_NEXT_KEY, PutIn};

/// The most commands that one frame obeys. A keyboard at its fastest sends no more, and any others wait.
pub const KEYS_PER_FRAME: u64 = 25;

/// Turns keys into the editor's commands, and queues them. A frame gets the commands that came before it began.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Keys {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle at the start of each frame.
    pub start: Signal<In, Bit>,
    /// High with `start` to drop the commands that have come so far.
    pub ignore: Signal<In, Bit>,
    pub events: KeyEventsIn,
    /// The numbers that the engine puts, which include its requests for the next command.
    pub put: PutIn,
    /// The command that the engine last asked for, from the cycle after its request. It is 0 after the frame's last.
    pub command: Signal<Out, Bits<6>>,
    codes: Vec<Const<Bits<9>>>,
    numbers: Vec<Const<Bits<6>>>,
    queue: Fifo<6>,
    decoded: Reg<Bits<6>>,
    /// How many of the queued commands belong to this frame.
    due: Reg<Bits<5>>,
    has_command: Reg<Bit>,
}
module!(Keys as "Editor_Keys", KEYS_PER_FRAME, PUT_NEXT_KEY);

impl Keys {
    pub fn new() -> Self {
        let named = KEYS.map(|(key, command)| (key.to_owned(), format!("{command:?}"), command as u8));
        let digits =
            (0..10).map(|digit| (digit.to_string(), format!("speed_{digit}"), Command::Speed as u8 + digit));
        let entries = named.into_iter().chain(digits).map(|(key, name, number)| {
            let label = |kind: &str| Note::Label(format!("{kind}_{name}").to_uppercase());
            let code = Key::named(&key).expect("the editor's keys exist").code();
            (Const::noted(code.to_bits(), label("key")), Const::noted(number.to_bits(), label("command")))
        });
        let (codes, numbers) = entries.unzip();
        Self { codes, numbers, queue: Fifo::new(), ..Self::default() }
    }
}

impl Logic for Keys {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, queue);
        self.queue.clear.next = self.start.val() && self.ignore.val();
        self.queue.push.next = self.decoded.q.val() != 0;
        self.queue.pushed.next = self.decoded.q.val();
        self.queue.pop.next = self.put.port.val() == PUT_NEXT_KEY && self.due.q.val() != 0;
        self.command.next = 0.into();
        if self.has_command.q.val() {
            self.command.next = self.queue.popped.val();
        }

        self.decoded.d.next = 0.into();
        if self.events.pressed.val() {
            for i in 0..self.codes.len() {
                if self.events.key.val() == self.codes[i].val() {
                    self.decoded.d.next = self.numbers[i].val();
                }
            }
        }
        if self.start.val() {
            if self.ignore.val() {
                self.due.d.next = 0.into();
            } else if self.queue.count.val() > KEYS_PER_FRAME {
                self.due.d.next = KEYS_PER_FRAME.into();
            } else {
                self.due.d.next = self.queue.count.val().get_bits::<5>(0);
            }
        } else if self.put.port.val() == PUT_NEXT_KEY {
            self.has_command.d.next = self.due.q.val() != 0;
            if self.due.q.val() != 0 {
                self.due.d.next = self.due.q.val() - 1;
            }
        }
    }
}
