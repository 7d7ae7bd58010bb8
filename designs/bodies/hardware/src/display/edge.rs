use sandgate_hdl::kit::*;

/// Finds where a line of pixels crosses one edge of a shape, by a binary search. A pixel's level is its signed distance
/// from the edge, which rises steadily from left to right. So the crossing is the number of pixels whose level is
/// negative.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Edge {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle to begin a search.
    pub load: Signal<In, Bit>,
    /// The level of the pixel just left of the screen. It is read with `load`.
    pub first_level: Signal<In, Signed<30>>,
    /// High for ten cycles after `load`. Each step finds one bit of the answer, starting with the highest.
    pub step: Signal<In, Bit>,
    /// How much the level rises over 512 pixels in the first step, over 256 in the next, and so on.
    pub rise: Signal<In, Bits<27>>,
    /// How many pixels lie left of the edge. It is valid after the tenth step.
    pub pixels: Signal<Out, Bits<10>>,
    level: Scratch<Signed<30>>,
    counted: Scratch<Bits<10>>,
    tried: Signal<Local, Signed<30>>,
}
module!(Edge as "Shape_Edge");

impl Logic for Edge {
    #[hdl_gen]
    fn update(&mut self) {
        self.pixels.next = self.counted.q.val();
        if self.load.val() {
            self.level.d.next = self.first_level.val();
        } else if self.step.val() {
            self.tried.next = self.level.q.val() + signed_cast(bit_cast::<30, 27>(self.rise.val()));
            self.counted.d.next = (self.counted.q.val() << 1).replace_bit(0, self.tried.val().get_bit(29));
            if self.tried.val().get_bit(29) {
                self.level.d.next = self.tried.val();
            }
        }
    }
}
