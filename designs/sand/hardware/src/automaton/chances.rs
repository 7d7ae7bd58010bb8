use sandgate_hdl::kit::*;

use super::rng::Rng4b;

/// The mixer runs 16 rounds to stir its input, and then 16 more to seed each pair of generators.
const ROUNDS_PER_PAIR: usize = 16;

fn last_round(draws: usize) -> usize {
    ROUNDS_PER_PAIR * (1 + draws.div_ceil(2))
}

/// The cycles from `start` to `seeded`: one to load the mixer, and one for each round from 0.
pub fn cycles_to_seed(draws: usize) -> usize {
    1 + (last_round(draws) + 1)
}

/// Gives each visit its draws, which are random numbers of four bits. They depend on the frame, the row and the column
/// alone, so any frame can be repeated without running those before it.
///
/// Before each row, an add-rotate-xor mixer turns {frame, row} into the generators' seeds. It must be nonlinear: with
/// xor alone, neighbouring rows and frames would cancel exactly.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct ChanceSource {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High for one cycle to begin seeding the generators for a row.
    pub start: Signal<In, Bit>,
    /// The frame's number. It is read only in the cycle of `start`.
    pub frame: Signal<In, Bits<23>>,
    /// The row's number. It is read only in the cycle of `start`.
    pub row: Signal<In, Bits<9>>,
    /// High for one cycle when seeding is over.
    pub seeded: Signal<Out, Bit>,
    /// High for one cycle to move on to the next visit's draws.
    pub step: Signal<In, Bit>,
    /// The visit's draws. They are valid from the cycle after a `step` until the next.
    pub draws: Vec<Signal<Out, Bits<4>>>,
    last_round: Const<Bits<9>>,
    generators: Vec<Rng4b>,
    pairs: Vec<Const<Bits<5>>>,
    mixing: Reg<Bit>,
    done: Reg<Bit>,
    round: Reg<Bits<9>>,
    high: Reg<Bits<16>>,
    low: Reg<Bits<16>>,
    /// The pair of generators that is being seeded, counting from 1. It is 0 while none is.
    loading: Reg<Bits<5>>,
    even_seed: Reg<Bits<4>>,
    odd_seed: Reg<Bits<4>>,
    sum: Signal<Local, Bits<16>>,
}
module!(ChanceSource as "Chance_Source");

impl ChanceSource {
    pub fn new(draws: usize) -> Self {
        Self {
            draws: (0..draws).map(|_| Signal::default()).collect(),
            generators: (0..draws).map(|_| Rng4b::default()).collect(),
            pairs: (0..draws).map(|draw| Const::number(1 + draw / 2)).collect(),
            last_round: Const::number(last_round(draws)),
            ..Self::default()
        }
    }

    /// A second source in the same design. It has another number of draws, so its Verilog module needs a name of its
    /// own.
    pub fn apart(draws: usize) -> Self {
        Self { about: About::of_width(draws), ..Self::new(draws) }
    }
}

impl Logic for ChanceSource {
    #[hdl_gen]
    fn update(&mut self) {
        self.seeded.next = self.done.q.val();
        for i in 0..self.generators.len() {
            self.generators[i].clock.next = self.clock.val();
            self.generators[i].step.next = self.step.val();
            self.generators[i].load.next = self.loading.q.val() == self.pairs[i].val();
            self.generators[i].seed.next = self.even_seed.q.val();
            if i & 1 == 1 {
                self.generators[i].seed.next = self.odd_seed.q.val();
            }
            self.draws[i].next = self.generators[i].draw.val();
        }

        self.done.d.next = false;
        if self.start.val() {
            self.mixing.d.next = true;
            self.round.d.next = 0.into();
            self.high.d.next = self.frame.val().get_bits::<16>(7);
            self.low.d.next = bit_cast::<16, 23>(self.frame.val()) << 9 | bit_cast::<16, 9>(self.row.val());
        } else if self.mixing.q.val() {
            self.sum.next = ((self.high.q.val() >> 7 | self.high.q.val() << 9) + self.low.q.val())
                ^ bit_cast::<16, 9>(self.round.q.val());
            self.high.d.next = self.sum.val();
            self.low.d.next = (self.low.q.val() << 2 | self.low.q.val() >> 14) ^ self.sum.val();
            self.round.d.next = self.round.q.val() + 1;

            self.loading.d.next = self.round.q.val().get_bits::<5>(4);
            self.even_seed.d.next = self.high.q.val().get_bits::<4>(0);
            self.odd_seed.d.next = self.low.q.val().get_bits::<4>(8);
            if self.round.q.val().get_bits::<4>(0) == 0 {
                comment!("Each seed starts with a 1, because an LFSR never leaves zero.");
                self.even_seed.d.next = 0xF.into();
                self.odd_seed.d.next = 0xF.into();
            }
            if self.round.q.val() == self.last_round.val() {
                self.mixing.d.next = false;
                self.loading.d.next = 0.into();
                self.done.d.next = true;
            }
        }
        if self.reset.val() {
            self.mixing.d.next = false;
        }
    }
}
