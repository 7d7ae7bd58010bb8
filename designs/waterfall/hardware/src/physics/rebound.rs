use sandgate_hdl::kit::*;

use super::forces::TOP_SPEED;
use super::scaler::{Scaler, WHOLE_BIT};
use crate::buses::BeatIn;

const BOTTOM_SPEED: i64 = -TOP_SPEED - 1;

/// Along one axis, turns a particle round if it has hit something, and adds a share of its kick. It reads its inputs in
/// the last cycle of a beat, and its output is valid in the last cycle of the next.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Rebound {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Where the beat has got to.
    pub beat: BeatIn,
    /// The particle's speed along this axis, in 512ths of a pixel a frame.
    pub speed: Signal<In, Signed<15>>,
    /// High if it has run into a face across this axis.
    pub hit: Signal<In, Bit>,
    /// The share of its speed that it then keeps, in 4,096ths.
    pub bounce: Signal<In, Bits<13>>,
    /// A random speed.
    pub kick: Signal<In, Signed<15>>,
    /// The share of `kick` to add, in 4,096ths.
    pub scatter: Signal<In, Bits<13>>,
    /// The result. It stops at the top speed, and does not wrap round.
    pub new_speed: Signal<Out, Signed<15>>,
    kept: Scaler,
    scattered: Scaler,
    turns: Reg<Bit>,
    sum: Reg<Signed<16>>,
    term: Signal<Local, Bits<16>>,
}
module!(Rebound as "Particle_Rebound", WHOLE_BIT, TOP_SPEED, BOTTOM_SPEED);

impl Logic for Rebound {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, kept, scattered);
        self.kept.advance.next = self.beat.advance.val();
        self.kept.scan.next = self.beat.scan.val();
        self.kept.speed.next = self.speed.val();
        self.kept.share.next =
            self.bounce.val().replace_bit(WHOLE_BIT, self.bounce.val().get_bit(WHOLE_BIT) || !self.hit.val());
        self.scattered.advance.next = self.beat.advance.val();
        self.scattered.scan.next = self.beat.scan.val();
        self.scattered.speed.next = self.kick.val();
        self.scattered.share.next = self.scatter.val();
        self.new_speed.next = self.sum.q.val().get_bits::<15>(0);
        if self.sum.q.val() > TOP_SPEED.into() {
            self.new_speed.next = TOP_SPEED.into();
        } else if self.sum.q.val() < BOTTOM_SPEED.into() {
            self.new_speed.next = BOTTOM_SPEED.into();
        }

        if self.beat.advance.val() {
            self.turns.d.next = self.hit.val();
        }
        if self.beat.settle.val() {
            comment!("One adder serves both ways, as the complement is one less than the negative.");
            self.term.next = unsigned_cast(bit_cast_exact(self.kept.scaled.val()).get_bits::<16>(0));
            if self.turns.q.val() {
                self.term.next = !self.term.val();
            }
            self.sum.d.next = bit_cast_exact(self.scattered.scaled.val()).get_bits::<16>(0)
                + signed_cast(self.term.val() + self.turns.q.val());
        }
    }
}
