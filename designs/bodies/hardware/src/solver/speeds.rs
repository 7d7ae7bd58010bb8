use bodies_facts::MAX_BODIES;
use sandgate_hdl::kit::*;

use super::speed_part::SpeedPart;
use crate::ports::{PUT_BODY_DONE, PUT_FALLING_VY, PUT_KICK, PUT_PICK_BODY, PUT_RIM, PUT_VX, PUT_VY, PutIn};

const LAST_BODY: u64 = MAX_BODIES as u64 - 1;

/// Holds each body's speed along x, along y and round its rim, in 28 bits each from the lowest, with 16 bits of
/// fraction. A body is numbered by the low seven bits of its record's number. So the last four bodies overwrite the
/// walls, whose speeds are never used.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Speeds {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// The numbers that the engine puts, which include each body's first speed, the joints' kicks and its pick of a body.
    pub put: PutIn,
    /// High for one cycle to begin a sweep that adds every body's speed to its travel.
    pub moves: Signal<In, Bit>,
    /// High for one cycle to begin a sweep that changes every speed by as much as the last substep did.
    pub repeats: Signal<In, Bit>,
    /// High from the cycle after either of those until the sweep is done.
    pub is_sweeping: Signal<Out, Bit>,
    /// Reads the body at `read_body`.
    pub read: Signal<In, Bit>,
    /// The body to read.
    pub read_body: Signal<In, Bits<7>>,
    /// That body's speed, or that of the one that the engine picked. It is valid from the next cycle until the next
    /// read.
    pub speed: Signal<Out, Bits<84>>,
    /// How far the same body has moved in this round.
    pub travel: Signal<Out, Bits<84>>,
    /// Sets the speed of the body at `write_body`.
    pub write: Signal<In, Bit>,
    /// The body to write.
    pub write_body: Signal<In, Bits<7>>,
    /// Its new speed.
    pub written: Signal<In, Bits<84>>,
    /// High with `write` to keep the change from being repeated. The body must have been read two cycles ago.
    pub happens_once: Signal<In, Bit>,
    parts: [SpeedPart; 3],
    vx: Scratch<Signed<32>>,
    vy: Scratch<Signed<32>>,
    falling_vy: Scratch<Signed<28>>,
    rim: Scratch<Signed<32>>,
    sweeping: Reg<Bit>,
    repeating: Scratch<Bit>,
    swept: Scratch<Bits<7>>,
    /// A sweep writes each body two cycles after it reads it. This and `finishing` mark those two cycles.
    working: Reg<Bit>,
    finishing: Reg<Bit>,
    /// The same two cycles of a kick, in its two bits.
    kicking: Reg<Bits<2>>,
    /// The body that was read one cycle ago, and two cycles ago.
    worked_on: Scratch<Bits<7>>,
    finished: Scratch<Bits<7>>,
    from: Signal<Local, Bits<7>>,
    to: Signal<Local, Bits<7>>,
}
module!(Speeds as "Body_Speeds", PUT_BODY_DONE, PUT_FALLING_VY, PUT_KICK, PUT_PICK_BODY, PUT_RIM, PUT_VX, PUT_VY, LAST_BODY);

impl Speeds {
    pub fn new() -> Self {
        Self { parts: std::array::from_fn(|_| SpeedPart::new()), ..Self::default() }
    }
}

impl Logic for Speeds {
    #[hdl_gen]
    fn update(&mut self) {
        self.is_sweeping.next = self.sweeping.q.val() || self.working.q.val() || self.finishing.q.val();
        self.from.next = self.put.value.val().get_bits::<7>(21);
        if self.sweeping.q.val() {
            self.from.next = self.swept.q.val();
        } else if self.read.val() {
            self.from.next = self.read_body.val();
        }
        self.to.next = self.put.value.val().get_bits::<7>(21);
        if self.finishing.q.val() || self.kicking.q.val().get_bit(1) {
            self.to.next = self.finished.q.val();
        } else if self.write.val() {
            self.to.next = self.write_body.val();
        }
        for i in 0..3 {
            self.parts[i].clock.next = self.clock.val();
            self.parts[i].read.next = self.sweeping.q.val()
                || self.read.val()
                || self.put.port.val() == PUT_PICK_BODY
                || self.put.port.val() == PUT_KICK;
            self.parts[i].from.next = self.from.val();
            self.parts[i].to.next = self.to.val();
            self.parts[i].begins.next = self.put.port.val() == PUT_BODY_DONE;
            self.parts[i].moves.next = self.finishing.q.val() && !self.repeating.q.val();
            self.parts[i].repeats.next = self.finishing.q.val() && self.repeating.q.val();
            self.parts[i].takes_kick.next = self.kicking.q.val().get_bit(0);
            self.parts[i].kicks.next = self.kicking.q.val().get_bit(1);
            self.parts[i].happens_once.next = self.happens_once.val();
            self.parts[i].write.next = self.write.val();
            self.parts[i].written.next = signed_cast(self.written.val().get_bits::<28>(28 * i));
        }
        self.parts[0].first.next = self.vx.q.val();
        self.parts[0].falling.next = self.vx.q.val().get_bits::<28>(0);
        self.parts[1].first.next = self.vy.q.val();
        self.parts[1].falling.next = self.falling_vy.q.val();
        self.parts[2].first.next = self.rim.q.val();
        self.parts[2].falling.next = self.rim.q.val().get_bits::<28>(0);
        self.speed.next = bit_cast::<84, 28>(self.parts[2].speed.val()) << 56
            | bit_cast::<84, 28>(self.parts[1].speed.val()) << 28
            | bit_cast::<84, 28>(self.parts[0].speed.val());
        self.travel.next = bit_cast::<84, 28>(self.parts[2].travel.val()) << 56
            | bit_cast::<84, 28>(self.parts[1].travel.val()) << 28
            | bit_cast::<84, 28>(self.parts[0].travel.val());

        if self.put.port.val() == PUT_VX {
            self.vx.d.next = signed_cast(self.put.value.val());
        } else if self.put.port.val() == PUT_VY {
            self.vy.d.next = signed_cast(self.put.value.val());
        } else if self.put.port.val() == PUT_FALLING_VY {
            self.falling_vy.d.next = signed_cast(self.put.value.val().get_bits::<28>(0));
        } else if self.put.port.val() == PUT_RIM {
            self.rim.d.next = signed_cast(self.put.value.val());
        }
        self.working.d.next = self.sweeping.q.val();
        self.finishing.d.next = self.working.q.val();
        self.kicking.d.next = (self.kicking.q.val() << 1).replace_bit(0, self.put.port.val() == PUT_KICK);
        self.worked_on.d.next = self.from.val();
        self.finished.d.next = self.worked_on.q.val();
        if self.reset.val() {
            self.sweeping.d.next = false;
        } else if self.moves.val() || self.repeats.val() {
            self.sweeping.d.next = true;
            self.repeating.d.next = self.repeats.val();
            self.swept.d.next = 0.into();
        } else if self.sweeping.q.val() {
            self.sweeping.d.next = self.swept.q.val() != LAST_BODY;
            self.swept.d.next = self.swept.q.val() + 1;
        }
    }
}
