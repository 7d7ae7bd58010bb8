use sandgate_hdl::cores::vga::H_VISIBLE;
use sandgate_hdl::kit::*;

use super::crossing::Crossing;
use super::shapes::{IS_CIRCLE, LAST_CYCLE, ShapeOut, Shapes};
use crate::ports::PutIn;

const SCREEN_END: i64 = H_VISIBLE as i64;
/// The cycles in which a shape's two spans are given out.
const FIRST_SPAN: u64 = 1;
const SECOND_SPAN: u64 = 5;

/// Finds the span of pixels that each shape covers in a line. A box has one span.
/// A circle has two, on either side of a diameter, in two shades so that it can be seen to turn.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Spans {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle at the start of each frame, to empty the list of shapes.
    pub start: Signal<In, Bit>,
    /// The numbers that the engine puts, which include the shapes.
    pub put: PutIn,
    /// High in the last cycle of each VGA line.
    pub line_end: Signal<In, Bit>,
    /// The line that is being made, which is the one after the beam's.
    pub line: Signal<In, Bits<10>>,
    /// High for one cycle when there is a new span. The three outputs below then stand still for three more cycles.
    pub has_span: Signal<Out, Bit>,
    /// The span's first pixel.
    pub first: Signal<Out, Bits<10>>,
    /// The pixel after its last.
    pub beyond: Signal<Out, Bits<10>>,
    /// Its place in the table of colours.
    pub shade: Signal<Out, Bits<6>>,
    shapes: Shapes,
    /// A crossing takes longer to find than the next shape takes to come, so two units take turns.
    crossings: [Crossing; 2],
    turn: Reg<Bits<1>>,
    /// Set if a shape has spans to give out. The next four registers belong to that shape.
    is_found: Reg<Bit>,
    look: Scratch<Bits<7>>,
    left: Scratch<Signed<12>>,
    right: Scratch<Signed<12>>,
    diameter: Scratch<Bits<10>>,
    giving: Reg<Bit>,
    from: Scratch<Bits<10>>,
    middle: Scratch<Bits<10>>,
    to: Scratch<Bits<10>>,
    tone: Scratch<Bits<6>>,
}
module!(Spans as "Shape_Spans", IS_CIRCLE, LAST_CYCLE, FIRST_SPAN, SECOND_SPAN, H_VISIBLE, SCREEN_END);

impl Spans {
    pub fn new() -> Self {
        Self { shapes: Shapes::new(), crossings: [Crossing::new(), Crossing::new()], ..Self::default() }
    }
}

impl Logic for Spans {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, shapes);
        PutIn::link(&mut self.put, &mut self.shapes.put);
        self.shapes.start.next = self.start.val();
        self.shapes.line_end.next = self.line_end.val();
        self.shapes.line.next = self.line.val();
        self.has_span.next = self.giving.q.val() && self.from.q.val() < self.middle.q.val();
        self.first.next = self.from.q.val();
        self.beyond.next = self.middle.q.val();
        self.shade.next = self.tone.q.val();

        for i in 0..2 {
            self.crossings[i].clock.next = self.clock.val();
            self.crossings[i].load.next =
                self.shapes.cycle.val() == LAST_CYCLE && self.turn.q.val().index() == i;
            ShapeOut::join(&mut self.shapes.shape, &mut self.crossings[i].shape);
        }

        self.giving.d.next = false;
        if self.line_end.val() {
            self.turn.d.next = 0.into();
        } else if self.shapes.cycle.val() == LAST_CYCLE {
            self.turn.d.next = !self.turn.q.val();
            for i in 0..2 {
                if self.turn.q.val().index() == i {
                    self.is_found.d.next = self.crossings[i].is_found.val();
                    self.look.d.next = self.crossings[i].look.val();
                    self.left.d.next = self.crossings[i].left.val();
                    self.right.d.next = self.crossings[i].right.val();
                    self.diameter.d.next = self.crossings[i].diameter.val();
                }
            }
        } else if self.shapes.cycle.val() == 0 {
            self.from.d.next = unsigned_cast(self.left.q.val()).get_bits::<10>(0);
            if self.left.q.val().get_bit(11) {
                self.from.d.next = 0.into();
            }
            self.to.d.next = unsigned_cast(self.right.q.val()).get_bits::<10>(0);
            if self.right.q.val() > SCREEN_END.into() {
                self.to.d.next = H_VISIBLE.into();
            }
        } else if self.shapes.cycle.val() == FIRST_SPAN {
            self.giving.d.next = self.is_found.q.val();
            self.tone.d.next = self.look.q.val().get_bits::<6>(0);
            self.middle.d.next = self.to.q.val();
            if self.look.q.val().get_bit(IS_CIRCLE) && self.diameter.q.val() < self.to.q.val() {
                self.middle.d.next = self.diameter.q.val();
            }
        } else if self.shapes.cycle.val() == SECOND_SPAN {
            self.giving.d.next = self.is_found.q.val() && self.look.q.val().get_bit(IS_CIRCLE);
            self.tone.d.next = self.tone.q.val() ^ 1;
            self.middle.d.next = self.to.q.val();
            if self.middle.q.val() > self.from.q.val() {
                self.from.d.next = self.middle.q.val();
            }
        }
    }
}
