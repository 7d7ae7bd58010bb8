use sandgate_hdl::kit::*;

/// Along one axis, keeps a particle ahead of whichever face of the bar has moved toward it.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Shove {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in the cycles in which the outputs follow the inputs. Otherwise they hold.
    pub enable: Signal<In, Bit>,
    /// The particle's position along this axis, in 64ths of a pixel.
    pub from: Signal<In, Bits<16>>,
    /// High if the bar covers the particle along the other axis, and so can push it.
    pub in_line: Signal<In, Bit>,
    /// The bar's first pixel along this axis, before it moved.
    pub was_first: Signal<In, Bits<10>>,
    /// Its last pixel, before it moved.
    pub was_last: Signal<In, Bits<10>>,
    /// Its first pixel now.
    pub first: Signal<In, Bits<10>>,
    /// Its last pixel now.
    pub last: Signal<In, Bits<10>>,
    /// High if the bar covered the particle along this axis before it moved. It follows `from` by a cycle.
    pub was_covered: Signal<Out, Bit>,
    /// The position after the push. It follows `was_covered` and `in_line` by a cycle. A position below zero wraps
    /// round to one beyond the screen's far side.
    pub to: Signal<Out, Bits<16>>,
    /// The lower of the pixels of `from` and `to`.
    pub least: Signal<Out, Bits<10>>,
    /// The higher of the two.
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
