use sandgate_hdl::cores::vga::H_VISIBLE;
use sandgate_hdl::kit::*;

use super::edge::Edge;
use super::shapes::{IS_CIRCLE, LAST_CYCLE, Shapes};
use crate::ports::PutIn;
use crate::square_root::SquareRoot;

const SCREEN_END: i64 = H_VISIBLE as i64;
const EDGE_STEPS: u64 = 10;
/// The cycles in which a shape's two spans are given out.
const FIRST_SPAN: u64 = 2;
const SECOND_SPAN: u64 = 6;

/// Finds the span of pixels that each shape covers in a line. A box has one span, which lies between both pairs of its
/// opposite edges. A circle has two, on either side of a diameter, in two shades so that it can be seen to turn.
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
    /// Where the line goes into the shape and out of it along its width, and then the same along its height.
    edges: [Edge; 4],
    half_chord: SquareRoot<22, 14>,
    rise_along: Scratch<Bits<27>>,
    rise_across: Scratch<Bits<27>>,
    /// Set if there is a shape whose edges are being found. The next two registers belong to that shape.
    is_sought: Reg<Bit>,
    sought_look: Scratch<Bits<7>>,
    sought_x: Scratch<Signed<15>>,
    /// Set if the shape before it has spans to give out. The next four registers belong to that shape.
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
    width: Signal<Local, Signed<30>>,
    height: Signal<Local, Signed<30>>,
    chord: Signal<Local, Signed<15>>,
    inner: Signal<Local, Bits<10>>,
}
module!(Spans as "Shape_Spans", IS_CIRCLE, LAST_CYCLE, EDGE_STEPS, FIRST_SPAN, SECOND_SPAN, H_VISIBLE, SCREEN_END);

impl Spans {
    pub fn new() -> Self {
        Self { shapes: Shapes::new(), half_chord: SquareRoot::new(), ..Self::default() }
    }
}

impl Logic for Spans {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, shapes, half_chord);
        PutIn::link(&mut self.put, &mut self.shapes.put);
        self.shapes.start.next = self.start.val();
        self.shapes.line_end.next = self.line_end.val();
        self.shapes.line.next = self.line.val();
        self.has_span.next = self.giving.q.val() && self.from.q.val() < self.middle.q.val();
        self.first.next = self.from.q.val();
        self.beyond.next = self.middle.q.val();
        self.shade.next = self.tone.q.val();

        self.width.next = signed_cast(bit_cast::<30, 12>(self.shapes.width.val()) << 14);
        if self.shapes.look.val().get_bit(IS_CIRCLE) {
            self.width.next = 0.into();
        }
        self.height.next = signed_cast(bit_cast::<30, 12>(self.shapes.height.val()) << 14);
        self.edges[0].first_level.next = self.shapes.along.val() + (self.width.val() - 1.into());
        self.edges[1].first_level.next = self.shapes.along.val() - self.width.val();
        self.edges[2].first_level.next = self.shapes.across.val() + (self.height.val() - 1.into());
        self.edges[3].first_level.next = self.shapes.across.val() - self.height.val();
        for i in 0..4 {
            self.edges[i].clock.next = self.clock.val();
            self.edges[i].load.next = self.shapes.cycle.val() == LAST_CYCLE;
            self.edges[i].step.next = self.shapes.cycle.val() < EDGE_STEPS && self.is_sought.q.val();
            self.edges[i].rise.next = self.rise_across.q.val();
            if i < 2 {
                self.edges[i].rise.next = self.rise_along.q.val();
            }
        }
        self.half_chord.load.next = self.shapes.cycle.val() == LAST_CYCLE;
        self.half_chord.step.next = self.is_sought.q.val();
        self.half_chord.square.next = unsigned_cast(self.shapes.chord.val()).get_bits::<22>(0);

        self.rise_along.d.next = self.rise_along.q.val() >> 1;
        self.rise_across.d.next = self.rise_across.q.val() >> 1;
        self.giving.d.next = false;
        if self.shapes.cycle.val() == LAST_CYCLE {
            self.is_sought.d.next = self.shapes.has_shape.val()
                && !(self.shapes.look.val().get_bit(IS_CIRCLE) && self.shapes.chord.val().get_bit(27));
            self.sought_look.d.next = self.shapes.look.val();
            self.sought_x.d.next = self.shapes.x.val();
            self.rise_along.d.next = bit_cast::<27, 15>(self.shapes.cos.val()) << 12;
            self.rise_across.d.next =
                bit_cast::<27, 15>(unsigned_cast(self.shapes.sin.val()).get_bits::<15>(0)) << 12;

            self.is_found.d.next = self.is_sought.q.val();
            self.look.d.next = self.sought_look.q.val();
            self.diameter.d.next = self.edges[0].pixels.val();
            if self.sought_look.q.val().get_bit(IS_CIRCLE) {
                self.chord.next = signed_cast(bit_cast::<15, 14>(self.half_chord.root.val()));
                self.left.d.next = (self.sought_x.q.val() - self.chord.val() + 3.into()).get_bits::<12>(3);
                self.right.d.next = (self.sought_x.q.val() + self.chord.val() + 4.into()).get_bits::<12>(3);
            } else {
                self.inner.next = self.edges[0].pixels.val();
                if self.edges[2].pixels.val() > self.edges[0].pixels.val() {
                    self.inner.next = self.edges[2].pixels.val();
                }
                self.left.d.next = signed_cast(bit_cast::<12, 10>(self.inner.val()));
                self.inner.next = self.edges[1].pixels.val();
                if self.edges[3].pixels.val() < self.edges[1].pixels.val() {
                    self.inner.next = self.edges[3].pixels.val();
                }
                self.right.d.next = signed_cast(bit_cast::<12, 10>(self.inner.val()));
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
