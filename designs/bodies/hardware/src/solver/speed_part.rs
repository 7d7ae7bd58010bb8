use bodies_facts::{FRACTION_BITS, MAX_BODIES, SOLVER_RANGE};
use sandgate_hdl::kit::*;

pub const LEAST_SPEED: i64 = -((SOLVER_RANGE as i64) << FRACTION_BITS);
pub const MOST_SPEED: i64 = -LEAST_SPEED - 1;
/// The same two limits, as a RAM holds them.
const MOST_WORD: u64 = MOST_SPEED as u64;
const LEAST_WORD: u64 = MOST_WORD + 1;

/// Holds one of the three parts of every body's speed, in three forms: as it is, as the substep before left it, and
/// summed over the substeps. Numbers have 16 bits of fraction.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SpeedPart {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Reads the body at `from`.
    pub read: Signal<In, Bit>,
    /// The body to read.
    pub from: Signal<In, Bits<7>>,
    /// That body's speed, from the cycle after `read` until the next read.
    pub speed: Signal<Out, Bits<28>>,
    /// How far it has moved in this round. That is an eighth of the sum, since a frame has eight substeps.
    pub travel: Signal<Out, Bits<28>>,
    /// The body that `begins`, `moves`, `repeats`, `kicks` and `write` change.
    pub to: Signal<In, Bits<7>>,
    /// High to set a body up for a new round, with no travel.
    pub begins: Signal<In, Bit>,
    /// Its speed as the round starts, or the change that a kick makes.
    pub first: Signal<In, Signed<32>>,
    /// The same with one substep's gravity added, which the first substep starts from.
    pub falling: Signal<In, Signed<28>>,
    /// High to add the speed that was read two cycles ago to the body's sum.
    pub moves: Signal<In, Bit>,
    /// High to change the speed that was read two cycles ago by as much as the last substep did. That applies the next
    /// substep's gravity and the last one's impulses in one go.
    pub repeats: Signal<In, Bit>,
    /// High in the cycle after a read, to prepare for `kicks`.
    pub takes_kick: Signal<In, Bit>,
    /// High in the cycle after that, to add `first` to the speed.
    pub kicks: Signal<In, Bit>,
    /// High to set the body's speed to `written`.
    pub write: Signal<In, Bit>,
    /// The new speed.
    pub written: Signal<In, Signed<28>>,
    /// High with `write` to keep the change from being repeated. The body must have been read two cycles ago.
    pub happens_once: Signal<In, Bit>,
    now: Ram<28, 7>,
    earlier: Ram<28, 7>,
    sums: Ram<31, 7>,
    /// This and the next three are worked out from what was read, and are ready two cycles after the read.
    was: Scratch<Bits<28>>,
    again: Scratch<Signed<33>>,
    lag: Scratch<Signed<30>>,
    summed: Scratch<Bits<31>>,
    has_read: Scratch<Bit>,
    new_speed: Signal<Local, Signed<28>>,
    lagging: Signal<Local, Signed<30>>,
}
module!(SpeedPart as "Speed_Part", LEAST_SPEED, MOST_SPEED, LEAST_WORD, MOST_WORD);

impl SpeedPart {
    pub fn new() -> Self {
        let speeds = || Ram::new("SpeedRAM", "One part of each body's speed.", MAX_BODIES).scratch();
        let sums =
            Ram::new("TravelRAM", "One part of each body's speed, summed over the substeps.", MAX_BODIES)
                .scratch();
        Self { now: speeds(), earlier: speeds(), sums, ..Self::default() }
    }
}

impl Logic for SpeedPart {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, now, earlier, sums);
        self.now.read.next = self.read.val();
        self.earlier.read.next = self.read.val();
        self.sums.read.next = self.read.val();
        self.now.read_address.next = self.from.val();
        self.earlier.read_address.next = self.from.val();
        self.sums.read_address.next = self.from.val();
        self.now.write_address.next = self.to.val();
        self.earlier.write_address.next = self.to.val();
        self.sums.write_address.next = self.to.val();
        self.speed.next = self.now.data.val();
        self.travel.next = self.sums.data.val().get_bits::<28>(3);

        self.has_read.d.next = self.read.val();
        if self.has_read.q.val() {
            self.was.d.next = self.now.data.val();
            self.summed.d.next = self.sums.data.val()
                + unsigned_cast(bit_cast_exact(signed_cast(self.now.data.val())).get_bits::<31>(0));
            self.lag.d.next = bit_cast_exact(signed_cast(self.earlier.data.val())).get_bits::<30>(0)
                - bit_cast_exact(signed_cast(self.now.data.val())).get_bits::<30>(0);
            self.again.d.next = (bit_cast_exact(signed_cast(self.now.data.val())) << 1).get_bits::<33>(0)
                - bit_cast_exact(signed_cast(self.earlier.data.val())).get_bits::<33>(0);
            if self.takes_kick.val() {
                self.again.d.next = bit_cast_exact(signed_cast(self.now.data.val())).get_bits::<33>(0)
                    + bit_cast_exact(self.first.val()).get_bits::<33>(0);
            }
        }
        if self.begins.val() {
            self.new_speed.next = self.falling.val();
        } else if self.write.val() {
            self.new_speed.next = self.written.val();
        } else if self.again.q.val() > MOST_SPEED.into() {
            self.new_speed.next = MOST_SPEED.into();
        } else if self.again.q.val() < LEAST_SPEED.into() {
            self.new_speed.next = LEAST_SPEED.into();
        } else {
            self.new_speed.next = self.again.q.val().get_bits::<28>(0);
        }
        self.now.write.next = self.begins.val() || self.write.val() || self.repeats.val() || self.kicks.val();
        self.now.write_data.next = unsigned_cast(self.new_speed.val());
        self.earlier.write.next =
            self.begins.val() || self.repeats.val() || (self.write.val() && self.happens_once.val());
        self.lagging.next = bit_cast_exact(self.written.val()).get_bits::<30>(0) + self.lag.q.val();
        self.earlier.write_data.next = self.was.q.val();
        self.sums.write.next = self.begins.val() || self.moves.val();
        self.sums.write_data.next = self.summed.q.val();
        if self.begins.val() {
            self.earlier.write_data.next = unsigned_cast(self.first.val()).get_bits::<28>(0);
            self.sums.write_data.next = 0.into();
        } else if self.write.val() {
            self.earlier.write_data.next = unsigned_cast(self.lagging.val()).get_bits::<28>(0);
            if self.lagging.val() > MOST_SPEED.into() {
                self.earlier.write_data.next = MOST_WORD.into();
            } else if self.lagging.val() < LEAST_SPEED.into() {
                self.earlier.write_data.next = LEAST_WORD.into();
            }
        }
    }
}
