use sandgate_hdl::kit::*;

use super::speed_part::{LEAST_SPEED, MOST_SPEED};

/// One of the three parts of a contact's two speeds. They take turns in `near`, where all the work is done.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Lane {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// `taken` goes into `near`, and that into `far`.
    pub takes: Signal<In, Bit>,
    pub taken: Signal<In, Signed<28>>,
    pub swaps: Signal<In, Bit>,
    /// Swaps, and adds the cycle before's `kick` times its `gradient` to the one that leaves `near`.
    pub kicks: Signal<In, Bit>,
    pub gradient: Signal<In, Signed<18>>,
    pub kick: Signal<In, Signed<25>>,
    /// The cycle before's `near` times its `gradient`.
    pub product: Signal<Out, Signed<46>>,
    /// The one that left `near` last.
    pub changed: Signal<Out, Bits<28>>,
    near: Scratch<Signed<28>>,
    far: Scratch<Signed<28>>,
    weighed: Scratch<Signed<46>>,
    /// With one more bit of fraction, for rounding.
    change: Scratch<Signed<27>>,
    kicked: Signal<Local, Signed<30>>,
}
module!(Lane as "Solver_Lane", LEAST_SPEED, MOST_SPEED);

impl Logic for Lane {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, near, far, weighed, change);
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
