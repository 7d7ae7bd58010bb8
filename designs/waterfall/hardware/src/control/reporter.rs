use sandgate_hdl::cores::StreamOut;
use sandgate_hdl::cores::decimal::{DIGITS, Decimal};
use sandgate_hdl::kit::*;
use waterfall_facts::controls::{self, REPORT};

use crate::buses::{RectIn, SettingsIn};

/// The room for each line in the ROM. A frame has time to send this much.
const LINE_BYTES: usize = 128;
const END_OF_LINE: u64 = 0;
const NUMBER: u64 = controls::NUMBER as u64;
const FIRST_PLACE: u64 = DIGITS as u64 - 1;
const DIGIT_ZERO: u64 = b'0' as u64;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum State {
    Resting,
    Fetching,
    SendingLetter,
    SendingDigits,
}

/// Answers `?` on the terminal with the keys and the settings, one line in each frame. The rest of the design never
/// waits for it.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Reporter {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High for one cycle at the start of each frame's update, to send the next line.
    pub start: Signal<In, Bit>,
    /// High with `start` to begin the report from its first line.
    pub asked: Signal<In, Bit>,
    /// The settings to report.
    pub settings: SettingsIn,
    /// The bar to report.
    pub bar: RectIn,
    /// How many particles were alive at the end of the frame before.
    pub live_count: Signal<In, Bits<17>>,
    /// The report, in ASCII.
    pub letter: StreamOut<8>,
    text: Rom<7, 9>,
    decimal: Decimal,
    state: Reg<State>,
    /// The line that this frame sends. Line 0 is empty, and stands for no report.
    line: Reg<Bits<2>>,
    column: Reg<Bits<7>>,
    numbers_sent: Reg<Bits<4>>,
    place: Scratch<Bits<3>>,
    /// Set once a number's leading zeros, which are not sent, are over.
    has_begun: Scratch<Bit>,
    digit: Signal<Local, Bits<4>>,
}
module!(Reporter as "Terminal_Reporter", END_OF_LINE, NUMBER, FIRST_PLACE, DIGIT_ZERO);

impl Reporter {
    pub fn new() -> Self {
        let padded = |line: &'static str| line.bytes().chain(std::iter::repeat(0)).take(LINE_BYTES);
        let text = [""].into_iter().chain(REPORT).flat_map(padded).collect();
        let text = Rom::new("ReportROM", "The lines of the answer to `?`, in ASCII.", text);
        Self { text, line: Reg::holding("report line"), ..Self::default() }
    }
}

impl Logic for Reporter {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, text, decimal);
        self.text.read.next = self.state.q.val() == State::Fetching;
        self.text.address.next =
            bit_cast::<9, 2>(self.line.q.val()) << 7 | bit_cast::<9, 7>(self.column.q.val());
        self.decimal.start.next = self.state.q.val() == State::SendingLetter;
        match self.numbers_sent.q.val().index() {
            0 => self.decimal.number.next = bit_cast::<17, 13>(self.settings.flow.val()),
            1 => self.decimal.number.next = bit_cast::<17, 13>(self.settings.gravity.val()),
            2 => self.decimal.number.next = bit_cast::<17, 13>(self.settings.bounce_x.val()),
            3 => self.decimal.number.next = bit_cast::<17, 13>(self.settings.bounce_y.val()),
            4 => self.decimal.number.next = bit_cast::<17, 10>(self.bar.left.val()),
            5 => self.decimal.number.next = bit_cast::<17, 10>(self.bar.top.val()),
            6 => self.decimal.number.next = bit_cast::<17, 10>(self.bar.right.val()),
            7 => self.decimal.number.next = bit_cast::<17, 10>(self.bar.bottom.val()),
            _ => self.decimal.number.next = self.live_count.val(),
        }
        self.digit.next =
            self.decimal.digits.val().get_bits::<4>((bit_cast::<5, 3>(self.place.q.val()) << 2).index());
        self.letter.data.next = bit_cast::<8, 7>(self.text.data.val());
        self.letter.valid.next = self.state.q.val() == State::SendingLetter
            && self.text.data.val() != END_OF_LINE
            && self.text.data.val() != NUMBER;
        if self.state.q.val() == State::SendingDigits {
            self.letter.data.next = bit_cast::<8, 4>(self.digit.val()) | DIGIT_ZERO;
            self.letter.valid.next =
                self.has_begun.q.val() || self.digit.val() != 0 || self.place.q.val() == 0;
        }

        match self.state.q.val() {
            State::Resting => {}
            State::Fetching => {
                self.column.d.next = self.column.q.val() + 1;
                self.state.d.next = State::SendingLetter;
            }
            State::SendingLetter => {
                if self.text.data.val() == END_OF_LINE {
                    self.state.d.next = State::Resting;
                } else if self.text.data.val() == NUMBER {
                    comment!("Its digits are ready long before the letter in front of it has gone.");
                    self.numbers_sent.d.next = self.numbers_sent.q.val() + 1;
                    self.place.d.next = FIRST_PLACE.into();
                    self.has_begun.d.next = false;
                    self.state.d.next = State::SendingDigits;
                } else if self.letter.ready.val() {
                    self.state.d.next = State::Fetching;
                }
            }
            State::SendingDigits => {
                if self.letter.ready.val() {
                    self.has_begun.d.next = self.has_begun.q.val() || self.digit.val() != 0;
                    self.place.d.next = self.place.q.val() - 1;
                    if self.place.q.val() == 0 {
                        self.state.d.next = State::Fetching;
                    }
                }
            }
        }

        if self.reset.val() {
            self.state.d.next = State::Resting;
            self.line.d.next = 0.into();
        } else if self.start.val() {
            self.state.d.next = State::Fetching;
            self.column.d.next = 0.into();
            self.numbers_sent.d.next = 0.into();
            if self.asked.val() {
                self.line.d.next = 1.into();
            } else if self.line.q.val() != 0 {
                self.line.d.next = self.line.q.val() + 1;
            }
        }
    }
}
