use bodies_facts::ROW_RANGE;
use sandgate_hdl::kit::*;

use super::fixed;
use super::lane::Lane;
use super::steps::*;

const HALF: i64 = 1 << 15;
const LEAST_SUM: i64 = fixed(-ROW_RANGE);
const MOST_SUM: i64 = -LEAST_SUM - 1;

/// Finds how fast a contact's two bodies open one of its rows, and changes their speeds by
/// an impulse along it. It works on one body in each cycle. Numbers have 16 bits of fraction.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SolverRow {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// The contact's step, as one bit out of 36.
    pub step: Signal<In, Bits<STEPS>>,
    /// How far a body has moved in this round: along x, along y and round the rim, in 28 bits each from the lowest. It is
    /// the first body's in step 2, and the second's in step 3.
    pub travel: Signal<In, Bits<84>>,
    /// A body's speed in the same form, in steps 6 and 7.
    pub speed: Signal<In, Bits<84>>,
    /// A body's share of the change in the row's impulse.
    pub kick: Signal<In, Signed<25>>,
    /// That body's new speed, two cycles later.
    pub changed: Signal<Out, Bits<84>>,
    /// The first body's share of each change. It is 0 if that body is fixed, and 1 if the other is.
    pub share: Signal<In, Bits<17>>,
    /// The x part of the contact's unit normal.
    pub normal_x: Signal<In, Signed<18>>,
    /// Its y part.
    pub normal_y: Signal<In, Signed<18>>,
    /// How much each body's spin moves each row, in 18 bits each. From the top down, they are the first body's and the
    /// second's, for the first point, the second point and the tangent.
    pub levers: Signal<In, Bits<108>>,
    /// How far or how fast the two bodies together open the row, two cycles after the second was worked on.
    pub sum: Signal<Out, Signed<26>>,
    lanes: [Lane; 3],
    gradients: [Scratch<Signed<18>>; 3],
    total: Scratch<Signed<47>>,
    /// High in the cycle in which the second body is added.
    ends_sum: Scratch<Bit>,
    aims_first: Signal<Local, Bit>,
    aims_across: Signal<Local, Bit>,
    starts_sum: Signal<Local, Bit>,
    both_levers: Signal<Local, Bits<36>>,
    lever: Signal<Local, Bits<18>>,
    across: Signal<Local, Signed<18>>,
    down: Signal<Local, Signed<18>>,
    so_far: Signal<Local, Signed<47>>,
}
module!(SolverRow as "Solver_Row", HALF, LEAST_SUM, MOST_SUM, TAKES_TRAVEL, TAKES_SPEED, SWAPS, KICKS, STARTS_SUM, AIMS_FIRST,
    AIMS_SECOND_POINT, AIMS_ACROSS);

impl Logic for SolverRow {
    #[hdl_gen]
    fn update(&mut self) {
        self.aims_first.next = (self.step.val() & AIMS_FIRST).any();
        self.aims_across.next = (self.step.val() & AIMS_ACROSS).any();
        self.starts_sum.next = (self.step.val() & STARTS_SUM).any();
        for i in 0..3 {
            self.gradients[i].clock.next = self.clock.val();
            self.gradients[i].d.next = 0.into();
            self.lanes[i].clock.next = self.clock.val();
            self.lanes[i].takes.next =
                (self.step.val() & TAKES_TRAVEL).any() || (self.step.val() & TAKES_SPEED).any();
            self.lanes[i].taken.next = signed_cast(self.speed.val().get_bits::<28>(28 * i));
            if (self.step.val() & TAKES_TRAVEL).any() {
                self.lanes[i].taken.next = signed_cast(self.travel.val().get_bits::<28>(28 * i));
            }
            self.lanes[i].swaps.next = (self.step.val() & SWAPS).any();
            self.lanes[i].kicks.next = (self.step.val() & KICKS).any();
            self.lanes[i].kick.next = self.kick.val();
            self.lanes[i].gradient.next = self.gradients[i].q.val();
        }
        self.changed.next = bit_cast::<84, 28>(self.lanes[2].changed.val()) << 56
            | bit_cast::<84, 28>(self.lanes[1].changed.val()) << 28
            | bit_cast::<84, 28>(self.lanes[0].changed.val());
        if unsigned_cast(self.total.q.val()).get_bits::<6>(41).all()
            || !unsigned_cast(self.total.q.val()).get_bits::<6>(41).any()
        {
            self.sum.next = self.total.q.val().get_bits::<26>(16);
        } else if self.total.q.val().get_bit(46) {
            self.sum.next = LEAST_SUM.into();
        } else {
            self.sum.next = MOST_SUM.into();
        }

        if (self.aims_first.val() && self.share.val() != 0)
            || (!self.aims_first.val() && !self.share.val().get_bit(16))
        {
            comment!("A fixed body takes no share, and has no gradient.");
            self.across.next = self.normal_x.val();
            self.down.next = self.normal_y.val();
            if self.aims_across.val() {
                self.across.next = self.normal_y.val();
                self.down.next = self.normal_x.val();
            }
            if self.aims_across.val() {
                self.both_levers.next = self.levers.val().get_bits::<36>(0);
            } else if (self.step.val() & AIMS_SECOND_POINT).any() {
                self.both_levers.next = self.levers.val().get_bits::<36>(36);
            } else {
                self.both_levers.next = self.levers.val().get_bits::<36>(72);
            }
            self.lever.next = self.both_levers.val().get_bits::<18>(0);
            if self.aims_first.val() {
                self.lever.next = self.both_levers.val().get_bits::<18>(18);
            }
            self.gradients[0].d.next = self.across.val();
            if self.aims_first.val() != self.aims_across.val() {
                self.gradients[0].d.next = -self.across.val();
            }
            self.gradients[1].d.next = self.down.val();
            self.gradients[2].d.next = signed_cast(self.lever.val());
            if self.aims_first.val() {
                self.gradients[1].d.next = -self.down.val();
                self.gradients[2].d.next = -signed_cast(self.lever.val());
            }
        }

        self.so_far.next = self.total.q.val();
        if self.starts_sum.val() {
            self.so_far.next = HALF.into();
        }
        self.ends_sum.d.next = self.starts_sum.val();
        if self.starts_sum.val() || self.ends_sum.q.val() {
            self.total.d.next = self.so_far.val()
                + bit_cast_exact(self.lanes[0].product.val()).get_bits::<47>(0)
                + bit_cast_exact(self.lanes[1].product.val()).get_bits::<47>(0)
                + bit_cast_exact(self.lanes[2].product.val()).get_bits::<47>(0);
        }
    }
}
