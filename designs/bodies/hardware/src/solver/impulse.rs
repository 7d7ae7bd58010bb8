use bodies_facts as facts;
use sandgate_hdl::kit::*;

use super::normal::SolverNormal;
use super::point::SolverPoint;
use super::steps::*;
use super::{Job, fixed};
use crate::ports::{PUT_BOUNCE, PUT_BOUNCE_SPEED, PUT_FRICTION, PutIn};

const WARM_START: u64 = Job::WarmStart as u64;
const PUSH: u64 = Job::Push as u64;
const RELAX: u64 = Job::Relax as u64;
const TOP_IMPULSE: u64 = fixed(facts::TOP_IMPULSE) as u64;
const SLACK: u64 = fixed(facts::SLACK) as u64;
const HALF: i64 = 1 << 15;

/// Works out a contact's new impulses from the speeds at which its rows are opening, and each body's share of each change.
/// Numbers have 16 bits of fraction. An impulse is divided by the two bodies' reduced mass, so it is a speed.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SolverImpulse {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// The numbers that the engine puts, which include the friction and the restitution.
    pub put: PutIn,
    /// The kind of pass: 0 applies the last round's impulses, 1 pushes overlaps apart, and 2 and 3 solve without that push.
    pub job: Signal<In, Bits<2>>,
    /// The contact's step, as one bit out of 36.
    pub step: Signal<In, Bits<STEPS>>,
    /// How far each point's gap has opened, in steps 6 and 8. How fast each row is opening, in steps 10, 12 and 30.
    pub sum: Signal<In, Signed<26>>,
    /// The first body's share of each change.
    pub share: Signal<In, Bits<17>>,
    /// The effective masses of the first point, the second point and the tangent, from the top down.
    pub masses: Signal<In, Bits<54>>,
    /// How much less impulse each point needs for each unit that the other gets, with the first point's on top.
    pub couplings: Signal<In, Bits<36>>,
    /// The first point's effective mass while the second keeps its speed.
    pub paired_mass: Signal<In, Bits<24>>,
    /// Each point's gap at the start of the round, with the first point's on top.
    pub gaps: Signal<In, Bits<48>>,
    /// High if the contact has been switched off.
    pub is_buried: Signal<In, Bit>,
    /// Each point's impulse along the normal before this pass, with the first point's lowest.
    pub old_normals: Signal<In, Bits<44>>,
    /// The impulse along the tangent before this pass.
    pub old_tangent: Signal<In, Signed<24>>,
    /// The first body's share of a row's change, in steps 22, 24 and 33. The second body's follows in the next step.
    pub kick: Signal<Out, Signed<25>>,
    /// The new impulses along the normal, from step 22.
    pub normals: Signal<Out, Bits<44>>,
    /// The new impulse along the tangent. It is the old one until step 33.
    pub tangent: Signal<Out, Signed<24>>,
    /// High if the contact bounces, from step 15 until that of the next contact.
    pub bounces: Signal<Out, Bit>,
    /// High from step 15 if the new impulses should be kept. A bounce's are not, because it happens only once.
    pub lasts: Signal<Out, Bit>,
    points: [SolverPoint; 2],
    normal: SolverNormal,
    friction: Scratch<Bits<18>>,
    bounce: Scratch<Bits<18>>,
    bounce_speed: Scratch<Bits<17>>,
    /// One multiplier serves all the steps but a few.
    product: Scratch<Signed<30>>,
    is_bouncing: Scratch<Bit>,
    /// Set if the pass leaves this contact as it is.
    is_skipped: Scratch<Bit>,
    /// The sum of the impulses along the normal.
    load: Scratch<Bits<22>>,
    /// The friction times that. It has one more bit of fraction, for rounding.
    grip: Scratch<Bits<24>>,
    /// How far the tangent's impulse may change each way.
    rise: Scratch<Signed<25>>,
    fall: Scratch<Signed<25>>,
    change: Scratch<Signed<25>>,
    body_kick: Scratch<Signed<25>>,
    new_tangent: Scratch<Signed<24>>,
    is_impact: Signal<Local, Bit>,
    number: Signal<Local, Signed<29>>,
    factor: Signal<Local, Signed<18>>,
    total: Signal<Local, Bits<23>>,
    limit: Signal<Local, Signed<25>>,
    old: Signal<Local, Signed<25>>,
    solved: Signal<Local, Signed<25>>,
    halves: Signal<Local, Signed<26>>,
}
module!(SolverImpulse as "Solver_Impulse", PUT_FRICTION, PUT_BOUNCE, PUT_BOUNCE_SPEED, WARM_START, PUSH, RELAX, TOP_IMPULSE, SLACK,
    HALF, GAP, SPEED, ERRORS, FIRST_IMPULSE, LOAD, GRIP, SLIDING, FRICTION, TANGENT_IMPULSE, SHARES, GIVES_THE_REST, MULTIPLIES);

impl Logic for SolverImpulse {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, normal);
        self.kick.next = self.body_kick.q.val();
        self.normals.next =
            bit_cast::<44, 22>(self.normal.second.val()) << 22 | bit_cast::<44, 22>(self.normal.first.val());
        self.tangent.next = self.new_tangent.q.val();
        self.bounces.next = self.is_bouncing.q.val();
        self.lasts.next =
            self.job.val() != WARM_START && !self.is_bouncing.q.val() && !self.is_skipped.q.val();
        if self.put.port.val() == PUT_FRICTION {
            self.friction.d.next = self.put.value.val().get_bits::<18>(0);
        } else if self.put.port.val() == PUT_BOUNCE {
            self.bounce.d.next = self.put.value.val().get_bits::<18>(0);
        } else if self.put.port.val() == PUT_BOUNCE_SPEED {
            self.bounce_speed.d.next = self.put.value.val().get_bits::<17>(0);
        }

        self.is_impact.next = self.points[0].strikes.val() || self.points[1].strikes.val();
        for i in 0..2 {
            self.points[i].clock.next = self.clock.val();
            self.points[i].pushes.next = self.job.val() == PUSH;
            self.points[i].first_gap.next = signed_cast(self.gaps.val().get_bits::<24>(24 - 24 * i));
            self.points[i].old.next = self.old_normals.val().get_bits::<22>(22 * i);
            self.points[i].bounce_speed.next = self.bounce_speed.q.val();
            self.points[i].sum.next = self.sum.val();
            self.points[i].takes_gap.next = self.step.val().get_bits::<2>(GAP + 2 * i);
            self.points[i].takes_speed.next = self.step.val().get_bits::<2>(SPEED + 2 * i);
            self.points[i].rebound.next = self.product.q.val();
            self.points[i].takes_error.next = self.step.val().get_bit(ERRORS);
            self.points[i].bounces.next = self.job.val() >= RELAX && self.is_impact.val();
            self.normal.kept[i].next = self.points[i].kept.val();
            self.normal.errors[i].next = self.points[i].error.val();
        }
        self.normal.step.next = self.step.val();
        self.normal.masses.next = self.masses.val().get_bits::<36>(18);
        self.normal.couplings.next = self.couplings.val();
        self.normal.paired_mass.next = self.paired_mass.val();
        self.normal.product.next = self.product.q.val();

        if (self.step.val() & MULTIPLIES).any() {
            self.number.next = bit_cast_exact(self.sum.val()).get_bits::<29>(0);
            if self.step.val().get_bit(SLIDING) {
                self.factor.next = signed_cast(self.masses.val().get_bits::<18>(0));
            } else if self.step.val().get_bit(SPEED) || self.step.val().get_bit(SPEED + 2) {
                self.factor.next = signed_cast(self.bounce.q.val());
            } else {
                self.number.next = self.normal.number.val();
                self.factor.next = self.normal.factor.val();
            }
            self.product.d.next = ((bit_cast_exact(self.number.val()) * self.factor.val()).get_bits::<46>(0)
                + HALF.into())
            .get_bits::<30>(16);
        }
        if self.step.val().get_bit(ERRORS) {
            comment!(
                "A push leaves an impact for the next pass to bounce, unless the contact bears a load or overlaps."
            );
            self.is_bouncing.d.next =
                self.job.val() >= RELAX && self.is_impact.val() && !self.is_buried.val();
            self.is_skipped.d.next = self.is_buried.val()
                || (self.job.val() == PUSH
                    && self.is_impact.val()
                    && self.points[0].is_open.val()
                    && self.points[1].is_open.val()
                    && bit_cast::<23, 22>(self.old_normals.val().get_bits::<22>(0))
                        + bit_cast::<23, 22>(self.old_normals.val().get_bits::<22>(22))
                        < SLACK);
            self.new_tangent.d.next = self.old_tangent.val();
        }

        if self.step.val().get_bit(LOAD) {
            self.total.next =
                bit_cast::<23, 22>(self.normal.first.val()) + bit_cast::<23, 22>(self.normal.second.val());
            self.load.d.next = self.total.val().get_bits::<22>(0);
            if self.total.val() > TOP_IMPULSE {
                self.load.d.next = TOP_IMPULSE.into();
            }
        }
        if self.step.val().get_bit(GRIP) {
            self.grip.d.next = (bit_cast_exact(self.load.q.val()) * self.friction.q.val()).get_bits::<24>(15);
        }
        if self.step.val().get_bit(SLIDING) {
            self.limit.next = signed_cast(bit_cast::<25, 23>((self.grip.q.val() + 1).get_bits::<23>(1)));
            self.rise.d.next = self.limit.val() - bit_cast_exact(self.old_tangent.val()).get_bits::<25>(0);
            self.fall.d.next = -self.limit.val() - bit_cast_exact(self.old_tangent.val()).get_bits::<25>(0);
        }

        if self.step.val().get_bit(FIRST_IMPULSE)
            || self.step.val().get_bit(LOAD)
            || self.step.val().get_bit(FRICTION)
        {
            if self.step.val().get_bit(FIRST_IMPULSE) {
                self.old.next = signed_cast(bit_cast::<25, 22>(self.old_normals.val().get_bits::<22>(0)));
                self.solved.next = signed_cast(bit_cast::<25, 22>(self.normal.first.val())) - self.old.val();
            } else if self.step.val().get_bit(LOAD) {
                self.old.next = signed_cast(bit_cast::<25, 22>(self.old_normals.val().get_bits::<22>(22)));
                self.solved.next = signed_cast(bit_cast::<25, 22>(self.normal.second.val())) - self.old.val();
            } else {
                self.old.next = bit_cast_exact(self.old_tangent.val()).get_bits::<25>(0);
                if -self.product.q.val() > bit_cast_exact(self.rise.q.val()).get_bits::<30>(0) {
                    self.solved.next = self.rise.q.val();
                } else if -self.product.q.val() < bit_cast_exact(self.fall.q.val()).get_bits::<30>(0) {
                    self.solved.next = self.fall.q.val();
                } else {
                    self.solved.next = -self.product.q.val().get_bits::<25>(0);
                }
            }
            if self.job.val() == WARM_START {
                self.change.d.next = self.old.val();
            } else if self.is_skipped.q.val() {
                self.change.d.next = 0.into();
            } else {
                self.change.d.next = self.solved.val();
            }
        }
        if self.step.val().get_bit(TANGENT_IMPULSE) {
            self.new_tangent.d.next = self.old_tangent.val() + self.change.q.val().get_bits::<24>(0);
        }
        if (self.step.val() & SHARES).any() {
            self.halves.next = (bit_cast_exact(self.change.q.val()) * self.share.val()).get_bits::<26>(15);
            self.body_kick.d.next = (self.halves.val() + 1.into()).get_bits::<25>(1);
        } else if (self.step.val() & GIVES_THE_REST).any() {
            self.body_kick.d.next = self.change.q.val() - self.body_kick.q.val();
        }
    }
}
