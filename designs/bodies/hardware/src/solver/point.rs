use bodies_facts as facts;
use sandgate_hdl::kit::*;

use super::fixed;

const WIDEST_GAP: i64 = fixed(facts::WIDEST_GAP);
const WIDEST_ROOM: i64 = WIDEST_GAP << SUBSTEP_SHIFT;
const DEEPEST_PUSH: i64 = fixed(-facts::TOP_PUSH / facts::STIFFNESS);
const TOP_PUSH: i64 = fixed(-facts::TOP_PUSH);
const TOP_GIVE: u64 = fixed(facts::TOP_GIVE) as u64;
const SUBSTEP_SHIFT: u64 = facts::SUBSTEPS.ilog2() as u64;
const STIFFNESS_SHIFT: u64 = (facts::STIFFNESS as u32).ilog2() as u64;
const GIVE_SHIFT: u64 = facts::GIVE.ilog2() as u64;

/// Works out how much too fast one point of a contact is opening, which is its error. Numbers have 16 bits of fraction.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SolverPoint {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in a pass that pushes overlaps apart.
    pub pushes: Signal<In, Bit>,
    /// The point's gap at the start of the round.
    pub first_gap: Signal<In, Signed<24>>,
    /// Its impulse before this pass.
    pub old: Signal<In, Bits<22>>,
    /// The speed that it must close at to bounce.
    pub bounce_speed: Signal<In, Bits<17>>,
    /// How far the gap has opened in this round, with bit 0 of `takes_gap`. How fast it is opening, with bit 0 of
    /// `takes_speed`.
    pub sum: Signal<In, Signed<26>>,
    /// Bit 0 is high for one cycle to take in the travel, and bit 1 in the next.
    pub takes_gap: Signal<In, Bits<2>>,
    /// The same for the speed.
    pub takes_speed: Signal<In, Bits<2>>,
    /// The speed times the restitution. It is read with bit 1 of `takes_speed`.
    pub rebound: Signal<In, Signed<30>>,
    /// High for one cycle to work out the error, after all of those.
    pub takes_error: Signal<In, Bit>,
    /// High with `takes_error` if the contact bounces.
    pub bounces: Signal<In, Bit>,
    /// High if the surfaces are apart.
    pub is_open: Signal<Out, Bit>,
    /// High if they would meet in the next substep, fast enough to bounce.
    pub strikes: Signal<Out, Bit>,
    /// The impulse that the point starts from. A push gives up a part, which makes the point a damped spring.
    pub kept: Signal<Out, Bits<22>>,
    /// The error, from the cycle after `takes_error`.
    pub error: Signal<Out, Signed<29>>,
    gap: Scratch<Signed<29>>,
    /// The speed at which it may close, and not overlap within a substep.
    room: Scratch<Signed<29>>,
    /// That speed, or in a push the negative of the speed at which an overlap should open.
    bias: Scratch<Signed<29>>,
    start: Scratch<Bits<22>>,
    speed: Scratch<Signed<29>>,
    bounced: Scratch<Signed<29>>,
    is_striking: Scratch<Bit>,
    excess: Scratch<Signed<29>>,
    give: Signal<Local, Bits<22>>,
}
module!(SolverPoint as "Solver_Point", WIDEST_GAP, WIDEST_ROOM, DEEPEST_PUSH, TOP_PUSH, TOP_GIVE, SUBSTEP_SHIFT, STIFFNESS_SHIFT,
    GIVE_SHIFT);

impl Logic for SolverPoint {
    #[hdl_gen]
    fn update(&mut self) {
        self.is_open.next = self.gap.q.val() > 0.into();
        self.strikes.next = self.is_striking.q.val();
        self.kept.next = self.start.q.val();
        self.error.next = self.excess.q.val();

        if self.takes_gap.val().get_bit(0) {
            self.gap.d.next = bit_cast_exact(self.sum.val()).get_bits::<29>(0)
                + bit_cast_exact(self.first_gap.val()).get_bits::<29>(0);
        }
        if self.takes_gap.val().get_bit(1) {
            self.room.d.next = 0.into();
            self.bias.d.next = 0.into();
            self.start.d.next = self.old.val();
            if self.gap.q.val() > WIDEST_GAP.into() {
                self.room.d.next = WIDEST_ROOM.into();
                self.bias.d.next = WIDEST_ROOM.into();
            } else if self.gap.q.val() > 0.into() {
                self.room.d.next = (bit_cast_exact(self.gap.q.val()) << SUBSTEP_SHIFT).get_bits::<29>(0);
                self.bias.d.next = (bit_cast_exact(self.gap.q.val()) << SUBSTEP_SHIFT).get_bits::<29>(0);
            } else if self.pushes.val() {
                self.give.next = self.old.val() >> GIVE_SHIFT;
                if self.old.val() >> GIVE_SHIFT > TOP_GIVE {
                    self.give.next = TOP_GIVE.into();
                }
                self.start.d.next = self.old.val() - self.give.val();
                self.bias.d.next = (bit_cast_exact(self.gap.q.val()) << STIFFNESS_SHIFT).get_bits::<29>(0);
                if self.gap.q.val() < DEEPEST_PUSH.into() {
                    self.bias.d.next = TOP_PUSH.into();
                }
            }
        }
        if self.takes_speed.val().get_bit(0) {
            self.speed.d.next = bit_cast_exact(self.sum.val()).get_bits::<29>(0);
        }
        if self.takes_speed.val().get_bit(1) {
            self.bounced.d.next = self.speed.q.val() + self.rebound.val().get_bits::<29>(0);
            self.is_striking.d.next = (self.speed.q.val() + self.room.q.val()).get_bit(28)
                && (self.speed.q.val() + signed_cast(bit_cast::<29, 17>(self.bounce_speed.val())))
                    .get_bit(28);
        }
        if self.takes_error.val() {
            if !self.bounces.val() {
                self.excess.d.next = self.speed.q.val() + self.bias.q.val();
            } else if self.is_striking.q.val() {
                self.excess.d.next = self.bounced.q.val();
            } else {
                self.excess.d.next = self.bounced.q.val() + self.room.q.val();
            }
        }
    }
}
