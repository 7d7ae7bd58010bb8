use sandgate_hdl::kit::*;
use waterfall_facts as facts;

use super::scaler::{Scaler, WHOLE_BIT};
use crate::buses::{BeatIn, SettingsIn};

pub const TOP_SPEED: i64 = facts::TOP_SPEED as i64;

/// Applies drag and then gravity. It reads its inputs in the last cycle of a beat, and its outputs are valid in the
/// last cycle of the next.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Forces {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Where the beat has got to.
    pub beat: BeatIn,
    /// This frame's settings.
    pub settings: SettingsIn,
    /// High to leave the velocity as it is.
    pub still: Signal<In, Bit>,
    /// The particle's speed to the right, in 512ths of a pixel a frame.
    pub vx: Signal<In, Signed<15>>,
    /// Its speed downward.
    pub vy: Signal<In, Signed<15>>,
    /// Its speed to the right, after drag.
    pub new_vx: Signal<Out, Signed<15>>,
    /// Its speed downward, after drag and gravity. It stops at the top speed, and does not wrap round.
    pub new_vy: Signal<Out, Signed<15>>,
    drag_x: Scaler,
    drag_y: Scaler,
    falls: Reg<Bit>,
    fallen: Reg<Signed<15>>,
    pull: Signal<Local, Bits<16>>,
    sum: Signal<Local, Signed<16>>,
}
module!(Forces as "Particle_Forces", WHOLE_BIT, TOP_SPEED);

impl Logic for Forces {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, drag_x, drag_y);
        self.drag_x.advance.next = self.beat.advance.val();
        self.drag_y.advance.next = self.beat.advance.val();
        self.drag_x.scan.next = self.beat.scan.val();
        self.drag_y.scan.next = self.beat.scan.val();
        self.drag_x.speed.next = self.vx.val();
        self.drag_y.speed.next = self.vy.val();
        self.drag_x.share.next = self.settings.keep_x.val();
        self.drag_y.share.next = self.settings.keep_y.val();
        if self.still.val() {
            self.drag_x.share.next = self.settings.keep_x.val().replace_bit(WHOLE_BIT, true);
            self.drag_y.share.next = self.settings.keep_y.val().replace_bit(WHOLE_BIT, true);
        }
        self.new_vx.next = self.drag_x.scaled.val();
        self.new_vy.next = self.fallen.q.val();

        if self.beat.advance.val() {
            self.falls.d.next = !self.still.val();
        }
        if self.beat.settle.val() {
            self.pull.next = 0.into();
            if self.falls.q.val() {
                self.pull.next = bit_cast::<16, 13>(self.settings.gravity.val());
            }
            self.sum.next =
                bit_cast_exact(self.drag_y.scaled.val()).get_bits::<16>(0) + signed_cast(self.pull.val());
            self.fallen.d.next = self.sum.val().get_bits::<15>(0);
            if self.sum.val() > TOP_SPEED.into() {
                self.fallen.d.next = TOP_SPEED.into();
            }
        }
    }
}
