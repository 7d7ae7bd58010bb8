use sandgate_hdl::kit::*;
use waterfall_facts as facts;

use crate::buses::{BeatIn, SettingsIn};

const SLOTS: u64 = facts::SLOTS as u64;
const SEED: u64 = facts::SEED as u64;

/// The pipeline's first stage. It takes the four words of the next slot, which is the place of one particle in the
/// SDRAM. It fills an empty slot with a new particle, while the frame's flow lasts. The outputs from `is_slot` on are
/// valid in a beat's last cycle.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Source {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High for one cycle to begin a frame's update from the first slot.
    pub start: Signal<In, Bit>,
    /// Where the beat has got to.
    pub beat: BeatIn,
    /// This frame's settings.
    pub settings: SettingsIn,
    /// High if the next slot's four words are waiting, and there is room for its result.
    pub has_particle: Signal<In, Bit>,
    /// Takes a word from the SDRAM's queue, in each of a beat's first four cycles.
    pub pop: Signal<Out, Bit>,
    /// That word, from the cycle after `pop`.
    pub popped: Signal<In, Bits<16>>,
    /// High if this beat has taken a slot, and low if it is idle.
    pub is_slot: Signal<Out, Bit>,
    /// High if the slot holds a particle.
    pub is_live: Signal<Out, Bit>,
    /// High if the particle is blue, and low if it is white.
    pub is_blue: Signal<Out, Bit>,
    /// High if it must not move in this frame, because it has just been born or the design is paused.
    pub is_still: Signal<Out, Bit>,
    /// Its distance from the left of the screen, in 64ths of a pixel.
    pub x: Signal<Out, Bits<16>>,
    /// Its distance from the top.
    pub y: Signal<Out, Bits<16>>,
    /// Its speed to the right, in 512ths of a pixel a frame.
    pub vx: Signal<Out, Signed<15>>,
    /// Its speed downward.
    pub vy: Signal<Out, Signed<15>>,
    /// Random bits for its bounce.
    pub noise: Signal<Out, Bits<16>>,
    slot: Reg<Bits<17>>,
    births_left: Reg<Bits<13>>,
    /// A xorshift generator. It steps once for every slot, whatever the slot holds.
    random: Reg<Bits<32>>,
    taking: Reg<Bit>,
    is_due: Reg<Bit>,
    born: Reg<Bit>,
    live: Reg<Bit>,
    blue: Reg<Bit>,
    at_x: Reg<Bits<16>>,
    at_y: Reg<Bits<15>>,
    speed_x: Reg<Signed<15>>,
    speed_y: Reg<Signed<15>>,
    mixed: Signal<Local, Bits<32>>,
}
module!(Source as "Particle_Source", SLOTS, SEED);

impl Source {
    pub fn new() -> Self {
        Self { random: Reg::holding("random"), ..Self::default() }
    }
}

impl Logic for Source {
    #[hdl_gen]
    fn update(&mut self) {
        self.pop.next = self.taking.q.val() && self.beat.cycle.val() < 4;
        self.is_slot.next = self.taking.q.val();
        self.is_live.next = self.live.q.val();
        self.is_blue.next = self.blue.q.val();
        self.is_still.next = self.born.q.val() || self.settings.paused.val();
        self.x.next = self.at_x.q.val();
        self.y.next = bit_cast::<16, 15>(self.at_y.q.val());
        self.vx.next = self.speed_x.q.val();
        self.vy.next = self.speed_y.q.val();
        self.noise.next = self.random.q.val().get_bits::<16>(0);

        if self.beat.advance.val() {
            self.taking.d.next = self.has_particle.val() && self.slot.q.val() != SLOTS;
            self.live.d.next = false;
        } else if self.taking.q.val() {
            match self.beat.cycle.val().index() {
                0 => {
                    self.mixed.next = self.random.q.val() ^ (self.random.q.val() << 13);
                    self.mixed.next = self.mixed.val() ^ (self.mixed.val() >> 17);
                    self.random.d.next = self.mixed.val() ^ (self.mixed.val() << 5);
                    self.slot.d.next = self.slot.q.val() + 1;
                    self.is_due.d.next = self.slot.q.val() >= self.settings.first_slot.val()
                        && self.slot.q.val() < self.settings.end_slot.val()
                        && (self.births_left.q.val() != 0 || self.settings.testing.val());
                }
                1 => self.at_x.d.next = self.popped.val(),
                2 => {
                    self.live.d.next = self.popped.val().get_bit(15) && !self.settings.restart.val();
                    self.at_y.d.next = self.popped.val().get_bits::<15>(0);
                }
                3 => {
                    self.blue.d.next = self.popped.val().get_bit(15);
                    self.speed_x.d.next = signed_cast(self.popped.val().get_bits::<15>(0));
                }
                4 => {
                    self.speed_y.d.next = signed_cast(self.popped.val().get_bits::<15>(0));
                    self.born.d.next = self.is_due.q.val()
                        && !self.live.q.val()
                        && !self.settings.paused.val()
                        && !self.settings.restart.val();
                }
                5 => {
                    if self.born.q.val() {
                        self.births_left.d.next = self.births_left.q.val() - 1;
                        self.live.d.next = true;
                        self.blue.d.next = true;
                        self.at_x.d.next = (bit_cast::<16, 10>(self.settings.source_x.val()) << 6)
                            + (bit_cast::<16, 6>(self.random.q.val().get_bits::<6>(0)) << 4);
                        self.at_y.d.next = (bit_cast::<15, 9>(self.settings.source_y.val()) << 6)
                            + (bit_cast::<15, 7>(self.random.q.val().get_bits::<7>(6)) << 4);
                        if self.settings.testing.val() {
                            self.at_x.d.next = self.random.q.val().get_bits::<16>(0);
                            self.at_y.d.next = self.random.q.val().get_bits::<15>(16);
                        }
                        self.speed_x.d.next = self.settings.launch_x.val() - 1024.into()
                            + signed_cast(bit_cast::<15, 10>(self.random.q.val().get_bits::<10>(13)) << 1);
                        self.speed_y.d.next = self.settings.launch_y.val() - 512.into()
                            + signed_cast(bit_cast::<15, 9>(self.random.q.val().get_bits::<9>(23)) << 1);
                    }
                }
                _ => {}
            }
        }

        if self.reset.val() {
            self.slot.d.next = SLOTS.into();
        } else if self.start.val() {
            self.births_left.d.next = self.settings.flow.val();
            if !self.settings.fresh.val() {
                self.slot.d.next = 0.into();
            }
            if self.settings.restart.val() {
                self.random.d.next = SEED.into();
            }
        }
    }
}
