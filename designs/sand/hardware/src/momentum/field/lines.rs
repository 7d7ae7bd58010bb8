//! Counts a link's open lines, and compares two such counts.

use sandgate_hdl::kit::*;

/// Counts the ones in a byte, within the cycle.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Ones {
    about: About<Self>,
    /// The bits to count.
    pub mask: Signal<In, Bits<8>>,
    /// How many are set.
    pub count: Signal<Out, Bits<4>>,
    pairs: [Signal<Local, Bits<4>>; 4],
}
module!(Ones as "Count_Ones");

impl Logic for Ones {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..4 {
            self.pairs[i].next = bits::<4>(0)
                .replace_bit(0, self.mask.val().get_bit(2 * i) != self.mask.val().get_bit(2 * i + 1))
                .replace_bit(1, self.mask.val().get_bit(2 * i) && self.mask.val().get_bit(2 * i + 1));
        }
        self.count.next =
            (self.pairs[0].val() + self.pairs[1].val()) + (self.pairs[2].val() + self.pairs[3].val());
    }
}

/// Compares the widths of two links, within the cycle.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Narrower {
    about: About<Self>,
    /// The number of open lines of the link in question.
    pub own: Signal<In, Bits<4>>,
    /// That of the other link.
    pub other: Signal<In, Bits<4>>,
    /// High if the first is open, and has at most four fifths of the other's lines.
    pub is_narrower: Signal<Out, Bit>,
}
module!(Narrower as "Link_Narrower");

impl Logic for Narrower {
    #[hdl_gen]
    fn update(&mut self) {
        // Among the counts up to 8, one line fewer is enough only up to 4 of 5.
        self.is_narrower.next = self.own.val() != 0
            && self.own.val() < self.other.val()
            && (self.own.val() <= 4 || self.own.val() + 1 != self.other.val());
    }
}
