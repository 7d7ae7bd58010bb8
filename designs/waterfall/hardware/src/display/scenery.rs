use sandgate_hdl::kit::*;

use crate::buses::{BeatIn, LANES, ScanIn};

/// Finds which of a word's four pixels are inside a solid.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Scenery {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Where the beat has got to.
    pub beat: BeatIn,
    /// The three rectangles that are passing in this cycle.
    pub group: ScanIn,
    /// The word's row. It must stand still in cycles 0 to 5 of the beat.
    pub row: Signal<In, Bits<9>>,
    /// The word's place in its row, for the same time.
    pub word: Signal<In, Bits<8>>,
    /// A bit for each pixel that is inside a solid, with the leftmost lowest. It is valid from cycle 6 to the beat's
    /// end.
    pub solid: Signal<Out, Bits<4>>,
    covered: Reg<Bits<4>>,
    so_far: Signal<Local, Bits<4>>,
    own: Signal<Local, Bits<4>>,
    left: Signal<Local, Bits<10>>,
    right: Signal<Local, Bits<10>>,
}
module!(Scenery as "Solids_Scenery", LANES);

impl Logic for Scenery {
    #[hdl_gen]
    fn update(&mut self) {
        self.solid.next = self.covered.q.val();
        if self.beat.advance.val() {
            self.covered.d.next = 0.into();
        } else if self.beat.scan.val() {
            self.so_far.next = self.covered.q.val();
            for lane in 0..LANES {
                self.left.next = self.group.lefts.val().get_bits::<10>(10 * lane);
                self.right.next = self.group.rights.val().get_bits::<10>(10 * lane);
                if self.group.fixed.val().get_bit(lane)
                    && self.group.tops.val().get_bits::<9>(10 * lane) <= self.row.val()
                    && self.group.bottoms.val().get_bits::<9>(10 * lane) >= self.row.val()
                    && self.left.val().get_bits::<8>(2) <= self.word.val()
                    && self.right.val().get_bits::<8>(2) >= self.word.val()
                {
                    self.own.next = 0b1111.into();
                    if self.right.val().get_bits::<8>(2) == self.word.val() {
                        self.own.next = self.own.val() >> !self.right.val().get_bits::<2>(0);
                    }
                    if self.left.val().get_bits::<8>(2) == self.word.val() {
                        self.own.next = self.own.val() >> self.left.val().get_bits::<2>(0)
                            << self.left.val().get_bits::<2>(0);
                    }
                    self.so_far.next = self.so_far.val() | self.own.val();
                }
            }
            self.covered.d.next = self.so_far.val();
        }
    }
}
