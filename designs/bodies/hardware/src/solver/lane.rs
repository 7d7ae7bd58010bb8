use sandgate_hdl::kit::*;

use super::speed_part::{LEAST_SPEED, MOST_SPEED};

/// Holds one of the three parts of the speeds of a contact's two bodies: along x, along y or round the rim. The two
/// bodies take turns in the register `near`, where all the arithmetic is done, and the other waits in `far`.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Lane {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High to load `taken` into `near`, and move what was there into `far`.
    pub takes: Signal<In, Bit>,
    /// A body's speed or travel, with 16 bits of fraction.
    pub taken: Signal<In, Signed<28>>,
    /// High to swap the two bodies.
    pub swaps: Signal<In, Bit>,
    /// High to swap them, and change the speed that leaves `near`. It gains the product of `kick` and `gradient` as
    /// they were in the cycle before.
    pub kicks: Signal<In, Bit>,
    /// How much a unit of this part of the body's speed opens the row.
    pub gradient: Signal<In, Signed<18>>,
    /// A body's share of the change in the row's impulse.
    pub kick: Signal<In, Signed<25>>,
    /// `near` times `gradient`, as they were in the cycle before. It has 32 bits of fraction.
    pub product: Signal<Out, Signed<46>>,
    /// The speed in `far`. In the cycle after `kicks`, that is the one that was changed.
    pub changed: Signal<Out, Bits<28>>,
    near: Scratch<Signed<28>>,
    far: Scratch<Signed<28>>,
    weighed: Scratch<Signed<46>>,
    /// The change in speed, with one more bit of fraction for rounding.
    change: Scratch<Signed<27>>,
    kicked: Signal<Local, Signed<30>>,
}
module!(Lane as "Solver_Lane", LEAST_SPEED, MOST_SPEED);

impl Logic for Lane {
    #[hdl_gen]
    fn update(&mut self) {
        self.product.next = self.weighed.q.val();
        self.changed.next = unsigned_cast(self.far.q.val());
        self.weighed.d.next = (bit_cast_exact(self.near.q.val()) * self.gradient.val()).get_bits::<46>(0);
        self.change.d.next = (bit_cast_exact(self.kick.val()) * self.gradient.val()).get_bits::<27>(15);

        if self.takes.val() {
            self.near.d.next = self.taken.val();
        } else if self.swaps.val() || self.kicks.val() {
            self.near.d.next = self.far.q.val();
        }
        if self.kicks.val() {
            self.kicked.next =
                signed_cast(unsigned_cast((bit_cast_exact(self.near.q.val()) << 1).get_bits::<30>(0)) | 1)
                    + bit_cast_exact(self.change.q.val()).get_bits::<30>(0);
            if self.kicked.val().get_bit(29) == self.kicked.val().get_bit(28) {
                self.far.d.next = self.kicked.val().get_bits::<28>(1);
            } else if self.kicked.val().get_bit(29) {
                self.far.d.next = LEAST_SPEED.into();
            } else {
                self.far.d.next = MOST_SPEED.into();
            }
        } else if self.takes.val() || self.swaps.val() {
            self.far.d.next = self.near.q.val();
        }
    }
}
