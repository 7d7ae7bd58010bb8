use sandgate_hdl::kit::*;

use crate::buses::BeatIn;

/// The pipeline's last stage. It gives back a slot's four words, which are all zero if the slot is empty, and counts
/// the live particles. The inputs from `is_slot` on are read in a beat's last cycle.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Store {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High for one cycle at the start of each update, to begin a new count.
    pub start: Signal<In, Bit>,
    /// Where the beat has got to.
    pub beat: BeatIn,
    /// High if there is a slot to store, and low in an idle beat.
    pub is_slot: Signal<In, Bit>,
    /// High if the slot holds a particle.
    pub is_live: Signal<In, Bit>,
    /// High if the particle is blue, and low if it is white.
    pub is_blue: Signal<In, Bit>,
    /// Its distance from the left of the screen, in 64ths of a pixel.
    pub x: Signal<In, Bits<16>>,
    /// Its distance from the top.
    pub y: Signal<In, Bits<15>>,
    /// Its speed to the right, in 512ths of a pixel a frame.
    pub vx: Signal<In, Signed<15>>,
    /// Its speed downward.
    pub vy: Signal<In, Signed<15>>,
    /// High in the first four cycles of the next beat, to send the slot's words to the SDRAM.
    pub push: Signal<Out, Bit>,
    /// The word to send.
    pub pushed: Signal<Out, Bits<16>>,
    /// How many particles were alive at the end of the frame before. It changes after `start`.
    pub live_count: Signal<Out, Bits<17>>,
    pushing: Reg<Bit>,
    live: Reg<Bit>,
    words: [Reg<Bits<16>>; 4],
    counted: Reg<Bits<17>>,
    last_count: Reg<Bits<17>>,
}
module!(Store as "Particle_Store");

impl Store {
    pub fn new() -> Self {
        Self { counted: Reg::holding("live"), ..Self::default() }
    }
}

impl Logic for Store {
    #[hdl_gen]
    fn update(&mut self) {
        self.push.next = self.pushing.q.val();
        self.live_count.next = self.last_count.q.val();
        self.pushed.next = 0.into();
        for i in 0..4 {
            if self.live.q.val() && self.beat.cycle.val().get_bits::<2>(0).index() == i {
                self.pushed.next = self.words[i].q.val();
            }
        }

        if self.beat.advance.val() {
            self.pushing.d.next = self.is_slot.val();
            self.live.d.next = self.is_live.val();
            self.words[0].d.next = self.x.val();
            self.words[1].d.next = bit_cast::<16, 15>(self.y.val()).replace_bit(15, true);
            self.words[2].d.next =
                bit_cast::<16, 15>(unsigned_cast(self.vx.val())).replace_bit(15, self.is_blue.val());
            self.words[3].d.next = bit_cast::<16, 15>(unsigned_cast(self.vy.val()));
        } else if self.beat.cycle.val() == 3 {
            self.pushing.d.next = false;
        }

        if self.start.val() || self.reset.val() {
            self.last_count.d.next = self.counted.q.val();
            self.counted.d.next = 0.into();
        } else if self.beat.settle.val() && self.live.q.val() {
            self.counted.d.next = self.counted.q.val() + 1;
        }
    }
}
