use bodies_facts as facts;
use bodies_facts::FRACTION_BITS;
use sandgate_hdl::kit::*;

use super::Job;
use crate::ports::{PUT_FRICTION, PutIn};

const WARM_START: u64 = Job::WarmStart as u64;
const PUSH: u64 = Job::Push as u64;
const BOUNCE: u64 = Job::Bounce as u64;

const fn fixed(number: f64) -> i64 {
    (number * (1 << FRACTION_BITS) as f64) as i64
}

const TOP_IMPULSE: i64 = fixed(facts::TOP_IMPULSE);
const WIDEST_GAP: i64 = fixed(facts::WIDEST_GAP);
const DEEPEST_PUSH: i64 = fixed(-facts::TOP_PUSH / facts::STIFFNESS);
const WIDEST_BIAS: i64 = WIDEST_GAP << SUBSTEP_SHIFT;
const TOP_PUSH: i64 = fixed(-facts::TOP_PUSH);
const SUBSTEP_SHIFT: u64 = facts::SUBSTEPS.ilog2() as u64;
const STIFFNESS_SHIFT: u64 = (facts::STIFFNESS as u32).ilog2() as u64;
const GIVE_SHIFT: u64 = facts::GIVE.ilog2() as u64;

/// The stages of a row in which each of these is worked out.
const GAP: usize = 1;
const BIAS: usize = 2;
const ERROR: usize = 3;
const SCALE: usize = 4;
const LIMIT: usize = 5;
const FIRST_KICK: usize = 6;
const SECOND_KICK: usize = 7;

/// Works out a row's new impulse from the speed at which the row is opening, and each body's share of the change. A row
/// is one of a contact's two constraints, the normal or the tangent, and takes ten stages. Numbers have 16 bits of
/// fraction. An impulse is divided by the two bodies' reduced mass, so it is a speed.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SolverImpulse {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// The numbers that the engine puts, which include the friction.
    pub put: PutIn,
    /// The kind of pass: 0 applies the last frame's impulses, 1 pushes overlaps apart, 2 solves without that push, and
    /// 3 bounces.
    pub job: Signal<In, Bits<2>>,
    /// The stage of the row, as one bit out of ten.
    pub stage: Signal<In, Bits<10>>,
    /// High in the tangent's row, which follows the normal's.
    pub is_tangent: Signal<In, Bit>,
    /// In stage 1 of the normal's row, how far the gap has opened in this frame. In stage 3, how fast the row is
    /// opening.
    pub sum: Signal<In, Signed<31>>,
    /// The first body's share of each change.
    pub share: Signal<In, Bits<17>>,
    /// The effective mass along the normal, above that along the tangent.
    pub masses: Signal<In, Bits<34>>,
    /// The distance between the bodies at the start of the frame.
    pub first_gap: Signal<In, Signed<24>>,
    /// The speed at which they should part if they meet, or 0 for no bounce.
    pub rebound: Signal<In, Bits<21>>,
    /// High if the contact has pushed its bodies earlier in this frame.
    pub has_met: Signal<In, Bit>,
    /// The impulse along the normal before this pass.
    pub old_normal: Signal<In, Bits<22>>,
    /// The impulse along the tangent before this pass.
    pub old_tangent: Signal<In, Signed<24>>,
    /// The first body's share of the change in stage 7, and the second body's in stage 8.
    pub kick: Signal<Out, Signed<25>>,
    /// The new impulse along the normal, from stage 7 of its row.
    pub normal: Signal<Out, Bits<22>>,
    /// The new impulse along the tangent, from stage 7 of its row.
    pub tangent: Signal<Out, Signed<24>>,
    /// High if the contact has pushed its bodies in this frame, counting this pass. It is valid with `normal`.
    pub now_met: Signal<Out, Bit>,
    friction: Scratch<Bits<18>>,
    gap: Scratch<Signed<32>>,
    /// Added to the row's speed. It lets an open gap close within a substep, or asks for an overlap or a bounce to
    /// open.
    bias: Scratch<Signed<27>>,
    /// The part of its impulse that a contact gives up in a pass that pushes. That makes it a damped spring.
    give: Scratch<Signed<22>>,
    error: Scratch<Signed<32>>,
    mass: Scratch<Bits<17>>,
    /// The row's impulse so far.
    old: Scratch<Signed<25>>,
    /// The most that it may become. For the tangent that is the friction times the normal's impulse.
    most: Scratch<Signed<25>>,
    /// This and `grip` have one more bit of fraction, for rounding.
    scaled: Scratch<Signed<33>>,
    grip: Scratch<Bits<24>>,
    change: Scratch<Signed<25>>,
    body_kick: Scratch<Signed<25>>,
    new_normal: Scratch<Bits<22>>,
    new_tangent: Scratch<Signed<24>>,
    rise: Scratch<Signed<25>>,
    fall: Scratch<Signed<25>>,
    bounces: Signal<Local, Bit>,
    wanted: Signal<Local, Signed<33>>,
    impulse: Signal<Local, Signed<25>>,
    halves: Signal<Local, Signed<26>>,
}
module!(SolverImpulse as "Solver_Impulse", PUT_FRICTION, WARM_START, PUSH, BOUNCE, TOP_IMPULSE, WIDEST_GAP, DEEPEST_PUSH,
    WIDEST_BIAS, TOP_PUSH,
    SUBSTEP_SHIFT, STIFFNESS_SHIFT, GIVE_SHIFT, GAP, BIAS, ERROR, SCALE, LIMIT, FIRST_KICK, SECOND_KICK);

impl Logic for SolverImpulse {
    #[hdl_gen]
    fn update(&mut self) {
        self.kick.next = self.body_kick.q.val();
        self.normal.next = self.new_normal.q.val();
        self.tangent.next = self.new_tangent.q.val();
        self.now_met.next =
            self.has_met.val() || (self.job.val() != WARM_START && self.new_normal.q.val() != 0);
        self.bounces.next = self.job.val() == BOUNCE && self.has_met.val() && self.rebound.val() != 0;
        if self.put.port.val() == PUT_FRICTION {
            self.friction.d.next = self.put.value.val().get_bits::<18>(0);
        }

        if self.stage.val().get_bit(GAP) {
            self.gap.d.next = bit_cast_exact(self.sum.val()).get_bits::<32>(0)
                + bit_cast_exact(self.first_gap.val()).get_bits::<32>(0);
            self.grip.d.next =
                (bit_cast_exact(self.new_normal.q.val()) * self.friction.q.val()).get_bits::<24>(15);
            self.old.d.next = signed_cast(bit_cast::<25, 22>(self.old_normal.val()));
            self.mass.d.next = self.masses.val().get_bits::<17>(17);
            if self.is_tangent.val() {
                self.old.d.next = bit_cast_exact(self.old_tangent.val()).get_bits::<25>(0);
                self.mass.d.next = self.masses.val().get_bits::<17>(0);
            }
        }
        if self.stage.val().get_bit(BIAS) {
            self.bias.d.next = 0.into();
            self.give.d.next = 0.into();
            self.most.d.next = TOP_IMPULSE.into();
            if self.is_tangent.val() {
                self.most.d.next = signed_cast(bit_cast::<25, 23>((self.grip.q.val() + 1).get_bits::<23>(1)));
            } else if self.bounces.val() {
                self.bias.d.next = -signed_cast(bit_cast::<27, 21>(self.rebound.val()));
            } else if self.gap.q.val() > WIDEST_GAP.into() {
                self.bias.d.next = WIDEST_BIAS.into();
            } else if self.gap.q.val() > 0.into() {
                self.bias.d.next = (bit_cast_exact(self.gap.q.val()) << SUBSTEP_SHIFT).get_bits::<27>(0);
            } else if self.job.val() == PUSH {
                self.give.d.next = -signed_cast(self.old_normal.val() >> GIVE_SHIFT);
                self.bias.d.next = (bit_cast_exact(self.gap.q.val()) << STIFFNESS_SHIFT).get_bits::<27>(0);
                if self.gap.q.val() < DEEPEST_PUSH.into() {
                    self.bias.d.next = TOP_PUSH.into();
                }
            }
        }
        if self.stage.val().get_bit(ERROR) {
            self.error.d.next = bit_cast_exact(self.sum.val()).get_bits::<32>(0)
                + bit_cast_exact(self.bias.q.val()).get_bits::<32>(0);
            comment!("How far the impulse may change each way.");
            self.rise.d.next = self.most.q.val() - self.old.q.val();
            self.fall.d.next = -self.old.q.val();
            if self.is_tangent.val() {
                self.fall.d.next = -self.old.q.val() - self.most.q.val();
            }
        }
        if self.stage.val().get_bit(SCALE) {
            self.scaled.d.next = (bit_cast_exact(self.error.q.val()) * self.mass.q.val()).get_bits::<33>(15);
        }
        if self.stage.val().get_bit(LIMIT) {
            comment!("Negating before the last bit is dropped rounds the product's half upward.");
            self.wanted.next = bit_cast_exact(
                (bit_cast_exact(self.give.q.val()) << 1).get_bits::<33>(0) - self.scaled.q.val(),
            )
            .get_bits::<33>(1);
            if self.job.val() == WARM_START {
                self.change.d.next = self.old.q.val();
            } else if self.bounces.val() && self.is_tangent.val() {
                self.change.d.next = 0.into();
            } else if self.wanted.val() > bit_cast_exact(self.rise.q.val()).get_bits::<33>(0) {
                self.change.d.next = self.rise.q.val();
            } else if self.wanted.val() < bit_cast_exact(self.fall.q.val()).get_bits::<33>(0) {
                self.change.d.next = self.fall.q.val();
            } else {
                self.change.d.next = self.wanted.val().get_bits::<25>(0);
            }
        }
        if self.stage.val().get_bit(FIRST_KICK) {
            self.halves.next = (bit_cast_exact(self.change.q.val()) * self.share.val()).get_bits::<26>(15);
            self.body_kick.d.next = (self.halves.val() + 1.into()).get_bits::<25>(1);
            self.impulse.next = self.old.q.val();
            if self.job.val() != WARM_START {
                self.impulse.next = self.old.q.val() + self.change.q.val();
            }
            if self.is_tangent.val() {
                self.new_tangent.d.next = self.impulse.val().get_bits::<24>(0);
            } else {
                self.new_normal.d.next = unsigned_cast(self.impulse.val()).get_bits::<22>(0);
            }
        }
        if self.stage.val().get_bit(SECOND_KICK) {
            self.body_kick.d.next = self.change.q.val() - self.body_kick.q.val();
        }
    }
}
