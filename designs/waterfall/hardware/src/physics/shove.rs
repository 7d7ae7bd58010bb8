use sandgate_hdl::kit::*;

/// Along one axis, keeps a particle ahead of whichever face of the bar has come at it.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Shove {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub enable: Signal<In, Bit>,
    pub from: Signal<In, Bits<16>>,
    /// The bar covers the particle along the other axis.
    pub in_line: Signal<In, Bit>,
    pub was_first: Signal<In, Bits<10>>,
    pub was_last: Signal<In, Bits<10>>,
    pub first: Signal<In, Bits<10>>,
    pub last: Signal<In, Bits<10>>,
    /// A cycle after `from`: the bar covered it along this axis before it moved.
    pub was_covered: Signal<Out, Bit>,
    /// A cycle after `was_covered` and `in_line`. Off the screen's near side, it wraps to beyond the far one.
    pub to: Signal<Out, Bits<16>>,
    /// The pixels between `from` and `to`.
    pub least: Signal<Out, Bits<10>>,
    pub most: Signal<Out, Bits<10>>,
    was_before: Reg<Bit>,
    was_after: Reg<Bit>,
    shoved: Reg<Bits<16>>,
    pixel: Signal<Local, Bits<10>>,
}
module!(Shove as "Bar_Shove");

impl Logic for Shove {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, was_before, was_after, shoved);
        self.pixel.next = self.from.val().get_bits::<10>(6);
        self.was_covered.next = !self.was_before.q.val() && !self.was_after.q.val();
        self.to.next = self.shoved.q.val();
        self.least.next = self.pixel.val();
        self.most.next = self.shoved.q.val().get_bits::<10>(6);
        if self.was_before.q.val() {
            self.least.next = self.shoved.q.val().get_bits::<10>(6);
            self.most.next = self.pixel.val();
        }

        if self.enable.val() {
            self.was_before.d.next = self.pixel.val() < self.was_first.val();
            self.was_after.d.next = self.pixel.val() > self.was_last.val();
            self.shoved.d.next = self.from.val();
            if self.in_line.val() && self.was_before.q.val() && self.pixel.val() >= self.first.val() {
                self.shoved.d.next = bit_cast::<16, 10>(self.first.val() - 1) << 6 | 0b11_1111;
            } else if self.in_line.val() && self.was_after.q.val() && self.pixel.val() <= self.last.val() {
                self.shoved.d.next = bit_cast::<16, 10>(self.last.val() + 1) << 6;
            }
        }
    }
}
