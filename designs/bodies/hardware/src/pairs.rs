use bodies_facts::{MAX_BODIES, WALLS};
use sandgate_hdl::kit::*;

use super::ports::{PUT_BOUND, PUT_BOUNDS_DONE, PUT_FIND_PAIRS, PUT_NEXT_PAIR, PUT_ROUND, PutIn};

const RECORDS: usize = WALLS.len() + MAX_BODIES;
/// The most cycles that a round's search can keep the engine waiting. It makes two passes, and each takes a cycle for
/// every pair and one more for every first body.
pub const SEARCH_CYCLES: usize = RECORDS * (RECORDS + 1) + 4;

/// Finds the pairs of bodies whose bounding boxes overlap, testing one pair in each cycle. The pairs with one fixed
/// body come first, and then those in which both move. It looks for the next pair while the engine works on the last.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct PairFinder {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle at the start of each frame, to forget the bounds.
    pub start: Signal<In, Bit>,
    /// The numbers that the engine puts, which include the bounds and its requests for pairs.
    pub put: PutIn,
    /// High from the cycle after a request until a pair is found or none is left.
    pub seeking: Signal<Out, Bit>,
    /// The pair that was found, or 0 after the last. The top bit is set if both bodies move, and below it are the
    /// numbers of their two records. It is valid while `seeking` is low.
    pub pair: Signal<Out, Bits<17>>,
    /// For each record, from the top bit down: whether it is fixed, and its left, right, top and bottom.
    bounds: Ram<41, 8>,
    staged: Scratch<Bits<40>>,
    records: Reg<Bits<8>>,
    is_seeking: Reg<Bit>,
    /// The search's three stages: the pair that is being read, the one that is leaving the RAM, and the one that is
    /// being tested. Each is like `pair`, under one more bit that is set when the search is over. A pair of a record
    /// with itself is not tested, but fetches the first body's bounds for the pairs that follow.
    asked: Scratch<Bits<18>>,
    arriving: Scratch<Bits<18>>,
    tested: Scratch<Bits<18>>,
    one: Scratch<Bits<41>>,
    other: Scratch<Bits<41>>,
    found: Scratch<Bits<17>>,
    fixed: Signal<Local, Bits<2>>,
}
module!(PairFinder as "Pair_Finder", PUT_BOUND, PUT_BOUNDS_DONE, PUT_FIND_PAIRS, PUT_NEXT_PAIR, PUT_ROUND);

impl PairFinder {
    pub fn new() -> Self {
        Self {
            bounds: Ram::new("BoundsRAM", "The pixels that each body may reach in this frame.", RECORDS)
                .scratch(),
            ..Self::default()
        }
    }
}

impl Logic for PairFinder {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, bounds);
        self.seeking.next = self.is_seeking.q.val();
        self.pair.next = self.found.q.val();
        self.bounds.write.next = self.put.port.val() == PUT_BOUNDS_DONE;
        self.bounds.write_address.next = self.records.q.val();
        self.bounds.write_data.next =
            bit_cast::<41, 40>(self.staged.q.val()).replace_bit(40, self.put.value.val().get_bit(16));
        self.bounds.read.next = self.is_seeking.q.val();
        self.bounds.read_address.next = self.asked.q.val().get_bits::<8>(0);

        if self.is_seeking.q.val() {
            if self.asked.q.val().get_bits::<8>(0) + 1 != self.records.q.val() {
                self.asked.d.next = self.asked.q.val() + 1;
            } else if self.asked.q.val().get_bits::<8>(8) + 1 != self.records.q.val() {
                self.asked.d.next = bits_of(
                    bits_of(self.asked.q.val()).replace_bit(8, self.asked.q.val().get_bits::<8>(8) + 1),
                )
                .replace_bit(0, self.asked.q.val().get_bits::<8>(8) + 1);
            } else {
                self.asked.d.next = bit_cast::<18, 2>(self.asked.q.val().get_bits::<2>(16) + 1) << 16;
            }
            self.arriving.d.next = self.asked.q.val();
            self.tested.d.next = self.arriving.q.val();
            self.other.d.next = self.bounds.data.val();

            self.fixed.next =
                bit_cast::<2, 1>(self.one.q.val().get_bits::<1>(40)) + self.other.q.val().get_bit(40);
            if self.tested.q.val().get_bit(17) {
                self.found.d.next = 0.into();
                self.is_seeking.d.next = false;
            } else if self.tested.q.val().get_bits::<8>(0) == self.tested.q.val().get_bits::<8>(8) {
                self.one.d.next = self.other.q.val();
            } else if self.fixed.val() + self.tested.q.val().get_bit(16) == 1
                && self.one.q.val().get_bits::<10>(30) <= self.other.q.val().get_bits::<10>(20)
                && self.other.q.val().get_bits::<10>(30) <= self.one.q.val().get_bits::<10>(20)
                && self.one.q.val().get_bits::<10>(10) <= self.other.q.val().get_bits::<10>(0)
                && self.other.q.val().get_bits::<10>(10) <= self.one.q.val().get_bits::<10>(0)
            {
                self.found.d.next = self.tested.q.val().get_bits::<17>(0);
                self.is_seeking.d.next = false;
            }
        }

        if self.start.val() || self.put.port.val() == PUT_ROUND {
            self.records.d.next = 0.into();
            self.is_seeking.d.next = false;
        } else if self.put.port.val() == PUT_BOUND {
            self.staged.d.next =
                self.staged.q.val() << 10 | bit_cast::<40, 10>(self.put.value.val().get_bits::<10>(16));
        } else if self.put.port.val() == PUT_BOUNDS_DONE {
            self.records.d.next = self.records.q.val() + 1;
        } else if self.put.port.val() == PUT_FIND_PAIRS {
            self.asked.d.next = 0.into();
            self.arriving.d.next = 0.into();
            self.tested.d.next = 0.into();
            self.is_seeking.d.next = true;
        } else if self.put.port.val() == PUT_NEXT_PAIR {
            self.is_seeking.d.next = true;
        }
    }
}
