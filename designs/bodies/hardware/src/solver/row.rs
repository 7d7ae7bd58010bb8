use sandgate_hdl::kit::*;

use super::lane::Lane;

const HALF: i64 = 1 << 15;

/// Finds how fast a contact's two bodies open one of its rows, the normal or the tangent, and changes their speeds by
/// an impulse along it. It works on one body in each cycle. Numbers have 16 bits of fraction.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SolverRow {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for two cycles to take in `travel`, for the first body and then the second.
    pub takes_travel: Signal<In, Bit>,
    /// How far a body has moved in this frame: along x, along y and round the rim, in 28 bits each from the lowest.
    pub travel: Signal<In, Bits<84>>,
    /// High for two cycles to take in `speed`, in the same order.
    pub takes_speed: Signal<In, Bit>,
    /// A body's speed, in the same form.
    pub speed: Signal<In, Bits<84>>,
    /// High to turn from one body to the other.
    pub swaps: Signal<In, Bit>,
    /// High to change the speed of the body in hand by the `kick` of the cycle before, and turn to the other.
    pub kicks: Signal<In, Bit>,
    /// A body's share of the change in the row's impulse.
    pub kick: Signal<In, Signed<25>>,
    /// That body's new speed, in the cycle after `kicks`.
    pub changed: Signal<Out, Bits<84>>,
    /// High if the next cycle works on the first body, and low for the second.
    pub aims_first: Signal<In, Bit>,
    /// High if the next cycle works on the tangent, and low for the normal.
    pub aims_across: Signal<In, Bit>,
    /// The first body's share of each change. It is 0 if that body is fixed, and 1 if the other is.
    pub share: Signal<In, Bits<17>>,
    /// The x part of the contact's unit normal.
    pub normal_x: Signal<In, Signed<18>>,
    /// Its y part.
    pub normal_y: Signal<In, Signed<18>>,
    /// How much each body's spin moves the point of contact, in 18 bits each. From the top down, they are the first
    /// body's along the normal and the tangent, and then the second body's.
    pub levers: Signal<In, Bits<72>>,
    /// High to begin a new sum, in the cycle after the first body was worked on.
    pub starts_sum: Signal<In, Bit>,
    /// How far or how fast the two bodies together open the row. It is valid two cycles after `starts_sum`.
    pub sum: Signal<Out, Signed<31>>,
    lanes: [Lane; 3],
    gradients: [Scratch<Signed<18>>; 3],
    total: Scratch<Signed<47>>,
    /// High in the cycle in which the second body is added.
    ends_sum: Scratch<Bit>,
    lever: Signal<Local, Bits<18>>,
    across: Signal<Local, Signed<18>>,
    down: Signal<Local, Signed<18>>,
    so_far: Signal<Local, Signed<47>>,
}
module!(SolverRow as "Solver_Row", HALF);

impl Logic for SolverRow {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..3 {
            self.gradients[i].clock.next = self.clock.val();
            self.gradients[i].d.next = 0.into();
            self.lanes[i].clock.next = self.clock.val();
            self.lanes[i].takes.next = self.takes_travel.val() || self.takes_speed.val();
            self.lanes[i].taken.next = signed_cast(self.speed.val().get_bits::<28>(28 * i));
            if self.takes_travel.val() {
                self.lanes[i].taken.next = signed_cast(self.travel.val().get_bits::<28>(28 * i));
            }
            self.lanes[i].swaps.next = self.swaps.val();
            self.lanes[i].kicks.next = self.kicks.val();
            self.lanes[i].kick.next = self.kick.val();
            self.lanes[i].gradient.next = self.gradients[i].q.val();
        }
        self.changed.next = bit_cast::<84, 28>(self.lanes[2].changed.val()) << 56
            | bit_cast::<84, 28>(self.lanes[1].changed.val()) << 28
            | bit_cast::<84, 28>(self.lanes[0].changed.val());
        self.sum.next = self.total.q.val().get_bits::<31>(16);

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
            if self.aims_first.val() && self.aims_across.val() {
                self.lever.next = self.levers.val().get_bits::<18>(36);
            } else if self.aims_first.val() {
                self.lever.next = self.levers.val().get_bits::<18>(54);
            } else if self.aims_across.val() {
                self.lever.next = self.levers.val().get_bits::<18>(0);
            } else {
                self.lever.next = self.levers.val().get_bits::<18>(18);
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
