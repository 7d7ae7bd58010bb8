use bodies_facts::{MAX_BODIES, WALLS};
use sandgate_hdl::kit::*;

use super::ports::{PUT_BOUND, PUT_BOUNDS_DONE, PUT_FIND_PAIRS, PUT_NEXT_PAIR, PutIn};

const RECORDS: usize = WALLS.len() + MAX_BODIES;
/// The most that a frame's search can keep the engine waiting. It goes twice over every pair and every first body.
pub const SEARCH_CYCLES: usize = RECORDS * (RECORDS + 1) + 4;

/// Finds the pairs whose bounds overlap, and tests one in each cycle. First come those with one fixed body, and then those
/// with none. It looks for the next while the engine works on the last.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct PairFinder {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub start: Signal<In, Bit>,
    pub put: PutIn,
    pub seeking: Signal<Out, Bit>,
    /// Whether both move, the first record and the second, or zero after the last pair.
    pub pair: Signal<Out, Bits<17>>,
    /// Whether it is fixed, and then left, right, top and bottom.
    bounds: Ram<41, 8>,
    staged: Scratch<Bits<40>>,
    records: Reg<Bits<8>>,
    is_seeking: Reg<Bit>,
    /// The place that is being read, the one that is leaving the RAM, and the one that is being tested. Each is like `pair`,
    /// below a bit for whether the search is over. Where its two records are the same, it fetches the first's bounds.
    asked: Scratch<Bits<18>>,
    arriving: Scratch<Bits<18>>,
    tested: Scratch<Bits<18>>,
    one: Scratch<Bits<41>>,
    other: Scratch<Bits<41>>,
    found: Scratch<Bits<17>>,
    fixed: Signal<Local, Bits<2>>,
}
module!(PairFinder as "Pair_Finder", PUT_BOUND, PUT_BOUNDS_DONE, PUT_FIND_PAIRS, PUT_NEXT_PAIR);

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
        dff_setup!(self, clock, staged, records, is_seeking, asked, arriving, tested, one, other, found);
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

        if self.start.val() {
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
