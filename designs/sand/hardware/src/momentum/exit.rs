use sand_facts::RuleSet;
use sand_facts::momentum::{self, Momentum};
use sandgate_hdl::kit::*;

use super::cell::{Cell, ELEMENT, FALL, IN_ROW, RUN, SPARE, SURPLUS};
use super::codes::{Foam, foams};
use super::row_delay::RowDelay;

const FOAM_SPEED: u64 = momentum::FOAM_SPEED as u64;
const FOAM_RISE: u64 = 16 - FOAM_SPEED;

/// The end of the momentum pipeline. It splits each finished cell into a code for the SRAM and a state for the SDRAM.
/// The states wait for a line, so that they leave in the direction in which the next frame will want them.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Exit {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in every second cycle, when each cell moves on.
    pub slide: Signal<In, Bit>,
    /// High while the cells come from right to left.
    pub reverse: Signal<In, Bit>,
    /// High if the row below the arriving one is on the screen. That row's states leave in this line.
    pub has_lower: Signal<In, Bit>,
    /// A cell from the last step. It is read with `slide`.
    pub arriving: Signal<In, Cell>,
    /// High for one cycle when a finished cell is ready for the SRAM.
    pub write: Signal<Out, Bit>,
    /// That cell's column.
    pub x: Signal<Out, Bits<10>>,
    /// Its element, or the code of foam if it is a liquid that is rising or falling fast.
    pub code: Signal<Out, Bits<6>>,
    /// High for one cycle to send `pushed` to the SDRAM.
    pub push: Signal<Out, Bit>,
    /// The states of two cells, with the earlier one in the low byte.
    pub pushed: Signal<Out, Bits<16>>,
    /// The finished cell with the state that the SDRAM gets. It is valid with `slide`.
    pub leaving: Signal<Out, Cell>,
    foams: Vec<Foam>,
    finished: Reg<Cell>,
    states: RowDelay<8>,
    low_byte: Reg<Bits<8>>,
    state: Signal<Local, Bits<8>>,
    fall: Signal<Local, Bits<4>>,
}
module!(Exit as "Momentum_Exit", RUN, FALL, ELEMENT, SURPLUS, IN_ROW, SPARE, FOAM_SPEED, FOAM_RISE);

impl Exit {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        Self { foams: foams(rules, momentum), states: RowDelay::new(), ..Self::default() }
    }
}

impl Logic for Exit {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, states);
        self.state.next = self.finished.q.val().get_bits::<8>(0);
        if self.finished.q.val().get_bits::<6>(ELEMENT) == 0 {
            self.state.next = 0.into();
        } else if self.finished.q.val().get_bits::<2>(SURPLUS) == 1 {
            self.state.next =
                bits_of(self.finished.q.val().get_bits::<8>(0)).replace_bit(FALL, bits::<4>(SPARE));
        } else if self.finished.q.val().get_bits::<2>(SURPLUS) == 2 {
            self.state.next =
                bits_of(self.finished.q.val().get_bits::<8>(0)).replace_bit(RUN, bits::<4>(SPARE));
        }
        self.leaving.next = bits_of(self.finished.q.val()).replace_bit(0, self.state.val());

        self.states.slide.next = self.slide.val();
        self.states.reverse.next = self.reverse.val();
        self.states.read.next = self.arriving.val().get_bit(IN_ROW);
        self.states.write.next = self.finished.q.val().get_bit(IN_ROW);
        self.states.write_data.next = self.state.val();

        self.write.next = self.slide.val() && self.finished.q.val().get_bit(IN_ROW);
        self.x.next = self.states.write_x.val();
        self.push.next =
            self.write.val() && self.has_lower.val() && self.x.val().get_bit(0) != self.reverse.val();
        self.pushed.next =
            bit_cast::<16, 8>(self.states.data.val()) << 8 | bit_cast::<16, 8>(self.low_byte.q.val());
        self.fall.next = self.state.val().get_bits::<4>(FALL);
        self.code.next = self.finished.q.val().get_bits::<6>(ELEMENT);
        if self.fall.val() >= FOAM_SPEED && self.fall.val() <= FOAM_RISE && self.fall.val() != SPARE {
            for i in 0..self.foams.len() {
                if self.finished.q.val().get_bits::<6>(ELEMENT) == self.foams[i].liquid.val() {
                    self.code.next = self.foams[i].code.val();
                }
            }
        }

        if self.slide.val() {
            self.finished.d.next = self.arriving.val();
            self.low_byte.d.next = self.states.data.val();
        }
    }
}
