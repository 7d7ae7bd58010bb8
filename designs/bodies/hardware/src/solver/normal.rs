use bodies_facts as facts;
use sandgate_hdl::kit::*;

use super::fixed;
use super::steps::*;

const TOP_IMPULSE: i64 = fixed(facts::TOP_IMPULSE);
const FULL: u64 = TOP_IMPULSE as u64;
const HALF: i64 = 1 << 15;

/// Finds the two impulses along a contact's normal that cancel both points' errors together, as far as a contact can,
/// which pushes but never pulls. Numbers have 16 bits of fraction.
///
/// The first point needs one change if the second lets go, and another if the second cancels its own error. It takes the
/// lesser where the second point's push helps it, and otherwise the greater. The second point then takes what is left.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SolverNormal {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// The contact's step, as one bit out of 36.
    pub step: Signal<In, Bits<STEPS>>,
    /// The impulse that each point starts from.
    pub kept: [Signal<In, Bits<22>>; 2],
    /// How much too fast each point is opening, from step 15.
    pub errors: [Signal<In, Signed<29>>; 2],
    /// The first point's effective mass, above the second's.
    pub masses: Signal<In, Bits<36>>,
    /// How much less impulse each point needs for each unit that the other gets, with the first point's on top.
    pub couplings: Signal<In, Bits<36>>,
    /// The first point's effective mass while the second keeps its speed.
    pub paired_mass: Signal<In, Bits<24>>,
    /// The number to multiply, in steps 14 to 17 and 20.
    pub number: Signal<Out, Signed<29>>,
    /// What to multiply it by.
    pub factor: Signal<Out, Signed<18>>,
    /// The product from the step before.
    pub product: Signal<In, Signed<30>>,
    /// The first point's new impulse, from step 20.
    pub first: Signal<Out, Bits<22>>,
    /// The second point's, from step 22.
    pub second: Signal<Out, Bits<22>>,
    /// What the first point must make up for, if the second lets go.
    help: Scratch<Signed<30>>,
    /// The first point's error, once the second has cancelled its own.
    difference: Scratch<Signed<30>>,
    alone: Scratch<Signed<38>>,
    /// This is the negative of the change.
    paired: Scratch<Signed<38>>,
    wanted: Scratch<Signed<38>>,
    /// The limits on the first point's change.
    least: Scratch<Signed<24>>,
    most: Scratch<Signed<24>>,
    rise: Scratch<Signed<24>>,
    /// What the second point would need if the first did not change.
    rest: Scratch<Signed<30>>,
    second_impulse: Scratch<Bits<22>>,
    left: Signal<Local, Signed<30>>,
}
module!(SolverNormal as "Solver_Normal", TOP_IMPULSE, FULL, HALF, ERRORS, HELP, DIFFERENCE, CANDIDATES, CHOICE, LIMIT, SECOND_IMPULSE);

impl Logic for SolverNormal {
    #[hdl_gen]
    fn update(&mut self) {
        self.first.next = self.kept[0].val() + unsigned_cast(self.rise.q.val()).get_bits::<22>(0);
        self.second.next = self.second_impulse.q.val();
        self.factor.next = signed_cast(self.couplings.val().get_bits::<18>(0));
        if self.step.val().get_bit(ERRORS) {
            self.number.next = signed_cast(bit_cast::<29, 22>(self.kept[1].val()));
            self.factor.next = signed_cast(self.couplings.val().get_bits::<18>(18));
        } else if self.step.val().get_bit(HELP) {
            self.number.next = self.errors[1].val();
        } else if self.step.val().get_bit(DIFFERENCE) {
            self.number.next = self.errors[0].val();
            self.factor.next = signed_cast(self.masses.val().get_bits::<18>(18));
        } else if self.step.val().get_bit(CANDIDATES) {
            self.number.next = self.errors[1].val();
            self.factor.next = signed_cast(self.masses.val().get_bits::<18>(0));
        } else {
            self.number.next = bit_cast_exact(self.rise.q.val()).get_bits::<29>(0);
        }

        if self.step.val().get_bit(HELP) {
            self.help.d.next = self.product.val();
            self.least.d.next = -signed_cast(bit_cast::<24, 22>(self.kept[0].val()));
        }
        if self.step.val().get_bit(DIFFERENCE) {
            self.difference.d.next =
                bit_cast_exact(self.errors[0].val()).get_bits::<30>(0) - self.product.val();
            self.most.d.next = self.least.q.val() + TOP_IMPULSE.into();
        }
        if self.step.val().get_bit(CANDIDATES) {
            self.alone.d.next = bit_cast_exact(self.help.q.val() - self.product.val()).get_bits::<38>(0);
            self.paired.d.next = ((bit_cast_exact(self.difference.q.val()) * self.paired_mass.val())
                .get_bits::<54>(0)
                + HALF.into())
            .get_bits::<38>(16);
        }
        if self.step.val().get_bit(CHOICE) {
            self.rest.d.next = signed_cast(bit_cast::<30, 22>(self.kept[1].val())) - self.product.val();
            self.wanted.d.next = self.alone.q.val();
            if (self.alone.q.val() + self.paired.q.val()).get_bit(37) == self.couplings.val().get_bit(17) {
                self.wanted.d.next = -self.paired.q.val();
            }
        }
        if self.step.val().get_bit(LIMIT) {
            if self.wanted.q.val() > bit_cast_exact(self.most.q.val()).get_bits::<38>(0) {
                self.rise.d.next = self.most.q.val();
            } else if self.wanted.q.val() < bit_cast_exact(self.least.q.val()).get_bits::<38>(0) {
                self.rise.d.next = self.least.q.val();
            } else {
                self.rise.d.next = self.wanted.q.val().get_bits::<24>(0);
            }
        }
        if self.step.val().get_bit(SECOND_IMPULSE) {
            self.left.next = self.rest.q.val() - self.product.val();
            if self.left.val().get_bit(29) {
                self.second_impulse.d.next = 0.into();
            } else if self.left.val() > TOP_IMPULSE.into() {
                self.second_impulse.d.next = FULL.into();
            } else {
                self.second_impulse.d.next = unsigned_cast(self.left.val()).get_bits::<22>(0);
            }
        }
    }
}
