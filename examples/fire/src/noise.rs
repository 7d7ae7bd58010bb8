//! A module, with a test of it alone.

use sandgate::hdl::*;

use crate::SEED;

/// Marsaglia's xorshift generator of random numbers.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Noise {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Moves on to the next `value`.
    pub step: Signal<In, Bit>,
    pub value: Signal<Out, Bits<32>>,
    random: Reg<Bits<32>>,
    first: Signal<Local, Bits<32>>,
    second: Signal<Local, Bits<32>>,
}
module!(Noise as "Fire_Noise", SEED);

impl Noise {
    pub fn new() -> Self {
        Self { random: Reg::holding("random"), ..Self::default() }
    }
}

impl Logic for Noise {
    #[hdl_gen]
    fn update(&mut self) {
        self.value.next = self.random.q.val();
        self.first.next = self.random.q.val() ^ (self.random.q.val() << 13);
        self.second.next = self.first.val() ^ (self.first.val() >> 17);
        if self.reset.val() {
            self.random.d.next = SEED.into();
        } else if self.step.val() {
            self.random.d.next = self.second.val() ^ (self.second.val() << 5);
        }
    }
}

#[test]
fn it_starts_from_the_seed_and_moves_only_when_asked() {
    let mut noise = Noise::new();
    let values = [(true, false), (false, false), (false, true)].map(|(reset, step)| {
        (noise.reset.next, noise.step.next) = (reset, step);
        tick(&mut noise, |noise| &mut noise.clock);
        noise.value.val().to_u64()
    });
    assert_eq!(values, [SEED, SEED, 0xE124_B63A]);
}
