use sandgate_hdl::kit::*;

use super::edge::Edge;
use super::shapes::{IS_CIRCLE, ShapeIn};
use crate::square_root::SquareRoot;

/// The square root takes this many steps, and an edge takes one less.
const STEPS: u64 = 11;

/// Finds where a line of pixels goes into one shape and out of it. A box lies between both pairs of its opposite edges.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Crossing {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle to take in `shape`. The outputs are valid from twelve cycles later until the next load.
    pub load: Signal<In, Bit>,
    /// How the shape lies relative to the line.
    pub shape: ShapeIn,
    /// High if there was a shape, unless it is a circle that the line misses.
    pub is_found: Signal<Out, Bit>,
    /// The top bit is set for a circle. The other bits are the shade.
    pub look: Signal<Out, Bits<7>>,
    /// The shape's first pixel. It may be off the screen.
    pub left: Signal<Out, Signed<12>>,
    /// The pixel after its last.
    pub right: Signal<Out, Signed<12>>,
    /// The pixel at which the line crosses the diameter that divides a circle's two shades.
    pub diameter: Signal<Out, Bits<10>>,
    /// Where the line goes into the shape and out of it along its width, and then the same along its height.
    edges: [Edge; 4],
    half_chord: SquareRoot<22, 14, 1>,
    rise_along: Scratch<Bits<27>>,
    rise_across: Scratch<Bits<27>>,
    steps_left: Scratch<Bits<4>>,
    is_sought: Reg<Bit>,
    sought_look: Scratch<Bits<7>>,
    x: Scratch<Signed<15>>,
    width: Signal<Local, Signed<30>>,
    height: Signal<Local, Signed<30>>,
    chord: Signal<Local, Signed<15>>,
}
module!(Crossing as "Shape_Crossing", IS_CIRCLE, STEPS);

impl Crossing {
    pub fn new() -> Self {
        Self { half_chord: SquareRoot::new(), ..Self::default() }
    }
}

impl Logic for Crossing {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, half_chord);
        self.is_found.next = self.is_sought.q.val();
        self.look.next = self.sought_look.q.val();
        self.diameter.next = self.edges[0].pixels.val();
        self.chord.next = signed_cast(bit_cast::<15, 14>(self.half_chord.root.val()));
        if self.sought_look.q.val().get_bit(IS_CIRCLE) {
            self.left.next = (self.x.q.val() - self.chord.val() + 3.into()).get_bits::<12>(3);
            self.right.next = (self.x.q.val() + self.chord.val() + 4.into()).get_bits::<12>(3);
        } else {
            self.left.next = signed_cast(bit_cast::<12, 10>(self.edges[0].pixels.val()));
            if self.edges[2].pixels.val() > self.edges[0].pixels.val() {
                self.left.next = signed_cast(bit_cast::<12, 10>(self.edges[2].pixels.val()));
            }
            self.right.next = signed_cast(bit_cast::<12, 10>(self.edges[1].pixels.val()));
            if self.edges[3].pixels.val() < self.edges[1].pixels.val() {
                self.right.next = signed_cast(bit_cast::<12, 10>(self.edges[3].pixels.val()));
            }
        }

        self.width.next = signed_cast(bit_cast::<30, 12>(self.shape.width.val()) << 14);
        if self.shape.look.val().get_bit(IS_CIRCLE) {
            self.width.next = 0.into();
        }
        self.height.next = signed_cast(bit_cast::<30, 12>(self.shape.height.val()) << 14);
        self.edges[0].first_level.next = self.shape.along.val() + (self.width.val() - 1.into());
        self.edges[1].first_level.next = self.shape.along.val() - self.width.val();
        self.edges[2].first_level.next = self.shape.across.val() + (self.height.val() - 1.into());
        self.edges[3].first_level.next = self.shape.across.val() - self.height.val();
        for i in 0..4 {
            self.edges[i].clock.next = self.clock.val();
            self.edges[i].load.next = self.load.val();
            self.edges[i].step.next = self.is_sought.q.val() && self.steps_left.q.val() > 1;
            self.edges[i].rise.next = self.rise_across.q.val();
            if i < 2 {
                self.edges[i].rise.next = self.rise_along.q.val();
            }
        }
        self.half_chord.load.next = self.load.val();
        self.half_chord.step.next = self.is_sought.q.val() && self.steps_left.q.val() != 0;
        self.half_chord.square.next = unsigned_cast(self.shape.chord.val()).get_bits::<22>(0);

        if self.load.val() {
            self.is_sought.d.next = self.shape.is_there.val()
                && !(self.shape.look.val().get_bit(IS_CIRCLE) && self.shape.chord.val().get_bit(27));
            self.steps_left.d.next = STEPS.into();
            self.sought_look.d.next = self.shape.look.val();
            self.x.d.next = self.shape.x.val();
            self.rise_along.d.next = bit_cast::<27, 15>(self.shape.cos.val()) << 12;
            self.rise_across.d.next =
                bit_cast::<27, 15>(unsigned_cast(self.shape.sin.val()).get_bits::<15>(0)) << 12;
        } else if self.is_sought.q.val() && self.steps_left.q.val() != 0 {
            self.steps_left.d.next = self.steps_left.q.val() - 1;
            self.rise_along.d.next = self.rise_along.q.val() >> 1;
            self.rise_across.d.next = self.rise_across.q.val() >> 1;
        }
    }
}
