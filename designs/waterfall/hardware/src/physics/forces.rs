use sandgate_hdl::kit::*;
use waterfall_facts as facts;

use super::scaler::{Scaler, WHOLE_BIT};
use crate::buses::{BeatIn, SettingsIn};

pub const TOP_SPEED: i64 = facts::TOP_SPEED as i64;

/// Applies drag and gravity.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Forces {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub beat: BeatIn,
    pub settings: SettingsIn,
    /// The velocity stays as it is.
    pub still: Signal<In, Bit>,
    pub vx: Signal<In, Signed<15>>,
    pub vy: Signal<In, Signed<15>>,
    pub new_vx: Signal<Out, Signed<15>>,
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
        dff_setup!(self, clock, falls, fallen);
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
