use sandgate_hdl::cores::vga::{H_VISIBLE, V_VISIBLE};
use sandgate_hdl::kit::*;

use super::shove::Shove;
use crate::buses::{BeatIn, RectIn, RectOut};

/// Moves the bar along x and then along y, and pushes any particle that is in its way. It reads the position in the
/// last cycle of a beat, and its outputs are valid in the last cycle of the next.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Plough {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Where the beat has got to.
    pub beat: BeatIn,
    /// Where the bar was in the frame before.
    pub was_bar: RectIn,
    /// Where it is in this frame.
    pub bar: RectIn,
    /// The particle's distance from the left of the screen, in 64ths of a pixel.
    pub x: Signal<In, Bits<16>>,
    /// Its distance from the top.
    pub y: Signal<In, Bits<16>>,
    /// `x` after the push.
    pub new_x: Signal<Out, Bits<16>>,
    /// `y` after the push.
    pub new_y: Signal<Out, Bits<16>>,
    /// The smallest rectangle that holds both where the particle was and where it is.
    pub path: RectOut,
    /// High if it began inside the bar, or has been pushed off the screen.
    pub is_lost: Signal<Out, Bit>,
    across: Shove,
    down: Shove,
    old_x: Reg<Bits<16>>,
    old_y: Reg<Bits<16>>,
    is_in_columns: Reg<Bit>,
    lost: Reg<Bit>,
    column: Signal<Local, Bits<10>>,
}
module!(Plough as "Bar_Plough", H_VISIBLE, V_VISIBLE);

impl Logic for Plough {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, across, down);
        self.across.enable.next = self.beat.scan.val();
        self.across.from.next = self.old_x.q.val();
        self.across.in_line.next = self.down.was_covered.val();
        self.across.was_first.next = self.was_bar.left.val();
        self.across.was_last.next = self.was_bar.right.val();
        self.across.first.next = self.bar.left.val();
        self.across.last.next = self.bar.right.val();
        self.down.enable.next = self.beat.scan.val();
        self.down.from.next = self.old_y.q.val();
        self.down.in_line.next = self.is_in_columns.q.val();
        self.down.was_first.next = self.was_bar.top.val();
        self.down.was_last.next = self.was_bar.bottom.val();
        self.down.first.next = self.bar.top.val();
        self.down.last.next = self.bar.bottom.val();
        self.new_x.next = self.across.to.val();
        self.new_y.next = self.down.to.val();
        self.path.left.next = self.across.least.val();
        self.path.right.next = self.across.most.val();
        self.path.top.next = self.down.least.val();
        self.path.bottom.next = self.down.most.val();
        self.is_lost.next = self.lost.q.val();
        self.column.next = self.new_x.val().get_bits::<10>(6);

        if self.beat.advance.val() {
            self.old_x.d.next = self.x.val();
            self.old_y.d.next = self.y.val();
        }
        if self.beat.scan.val() {
            comment!("The two shoves have settled after four cycles.");
            self.is_in_columns.d.next =
                self.column.val() >= self.bar.left.val() && self.column.val() <= self.bar.right.val();
        }
        if self.beat.settle.val() {
            self.lost.d.next = (self.across.was_covered.val() && self.down.was_covered.val())
                || self.column.val() >= H_VISIBLE
                || self.new_y.val().get_bits::<10>(6) >= V_VISIBLE;
        }
    }
}
