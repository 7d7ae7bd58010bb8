use sandgate_hdl::kit::*;
use waterfall_facts as facts;

use super::rebound::Rebound;
use crate::buses::{BeatIn, SettingsIn};

const CRAWL: i64 = facts::CRAWL as i64;
const CRAWL_BACK: i64 = -CRAWL;
/// The kick that is furthest against the particle's way. Every kick is an odd number of half steps, so that negating it
/// only inverts its upper bits.
const LEAST_SIDEWAYS: i64 = 32 - 64 * facts::STEPS_AGAINST as i64;
/// The least kick for a particle that has no sideways speed, whose kicks are centred on zero.
const LEAST_CENTRED: i64 = 32 - 64 * 64;
const LEAST_LIFT: u64 = 64;

/// Bounces a particle, kicks it at random, and finds whether it has come to rest. It reads its inputs in the last cycle
/// of a beat, and its outputs are valid in the last cycle of the next.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Bounce {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Where the beat has got to.
    pub beat: BeatIn,
    /// This frame's settings.
    pub settings: SettingsIn,
    /// The particle's speed to the right, in 512ths of a pixel a frame.
    pub vx: Signal<In, Signed<15>>,
    /// Its speed downward.
    pub vy: Signal<In, Signed<15>>,
    /// High if it has run into an upright face.
    pub hit_x: Signal<In, Bit>,
    /// High if it has run into a level face.
    pub hit_y: Signal<In, Bit>,
    /// Random bits for the kick.
    pub noise: Signal<In, Bits<16>>,
    /// Its speed to the right after the bounce. That is `vx` if it hit nothing.
    pub new_vx: Signal<Out, Signed<15>>,
    /// Its speed downward after the bounce.
    pub new_vy: Signal<Out, Signed<15>>,
    /// High if it hit a face of either kind.
    pub has_bounced: Signal<Out, Bit>,
    /// High if it has come to rest on a solid, and so must be removed.
    pub rests: Signal<Out, Bit>,
    across: Rebound,
    down: Rebound,
    bounced: Reg<Bit>,
    resting: Reg<Bit>,
    steps: Signal<Local, Signed<15>>,
    sideways: Signal<Local, Signed<15>>,
    lift: Signal<Local, Signed<15>>,
}
module!(Bounce as "Particle_Bounce", CRAWL, CRAWL_BACK, LEAST_SIDEWAYS, LEAST_CENTRED, LEAST_LIFT);

impl Logic for Bounce {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, across, down);
        BeatIn::link(&mut self.beat, &mut self.across.beat);
        BeatIn::link(&mut self.beat, &mut self.down.beat);
        self.across.speed.next = self.vx.val();
        self.down.speed.next = self.vy.val();
        self.across.hit.next = self.hit_x.val();
        self.down.hit.next = self.hit_y.val();
        self.across.bounce.next = self.settings.bounce_x.val();
        self.down.bounce.next = self.settings.bounce_y.val();
        self.new_vx.next = self.across.new_speed.val();
        self.new_vy.next = self.down.new_speed.val();
        self.has_bounced.next = self.bounced.q.val();
        self.rests.next = self.resting.q.val();

        self.steps.next = signed_cast(bit_cast::<15, 7>(self.noise.val().get_bits::<7>(0)) << 6);
        self.sideways.next = self.steps.val() + LEAST_SIDEWAYS.into();
        self.across.kick.next = self.sideways.val();
        if unsigned_cast(self.vx.val()) == 0 {
            self.across.kick.next = self.steps.val() + LEAST_CENTRED.into();
        } else if self.vx.val().get_bit(14) != self.hit_x.val() {
            self.across.kick.next = -self.sideways.val();
        }
        self.lift.next = signed_cast(
            bit_cast::<15, 7>(self.noise.val().get_bits::<7>(7) >> self.noise.val().get_bits::<2>(14)) << 7
                | LEAST_LIFT,
        );
        self.down.kick.next = -self.lift.val();
        if self.hit_y.val() && self.vy.val().get_bit(14) {
            self.down.kick.next = self.lift.val();
        }
        self.across.scatter.next = 0.into();
        self.down.scatter.next = 0.into();
        if self.hit_x.val() || self.hit_y.val() {
            self.across.scatter.next = self.settings.scatter.val();
            self.down.scatter.next = self.settings.scatter.val();
        }

        if self.beat.advance.val() {
            self.bounced.d.next = self.hit_x.val() || self.hit_y.val();
            comment!(
                "It lands no faster than one frame's fall. Taken without its sign, a rising speed is large."
            );
            self.resting.d.next = self.hit_y.val()
                && unsigned_cast(self.vy.val()) <= bit_cast::<15, 13>(self.settings.gravity.val())
                && self.vx.val() < CRAWL.into()
                && self.vx.val() > CRAWL_BACK.into();
        }
    }
}
