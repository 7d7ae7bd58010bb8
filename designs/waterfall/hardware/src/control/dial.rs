use sandgate_hdl::kit::*;

/// A setting that turns up and down between zero and a limit.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Dial {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub restore: Signal<In, Bit>,
    pub usual: Signal<In, Bits<13>>,
    pub most: Signal<In, Bits<13>>,
    pub turn: Signal<In, Bit>,
    pub by: Signal<In, Signed<10>>,
    pub value: Signal<Out, Bits<13>>,
    setting: Reg<Bits<13>>,
    sum: Signal<Local, Bits<14>>,
}
module!(Dial as "Setting_Dial");

impl Dial {
    pub fn holding(name: &str) -> Self {
        Self { setting: Reg::holding(name), ..Self::default() }
    }
}

impl Logic for Dial {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, setting);
        self.value.next = self.setting.q.val();
        if self.restore.val() {
            self.setting.d.next = self.usual.val();
        } else if self.turn.val() {
            self.sum.next = bit_cast::<14, 13>(self.value.val())
                + unsigned_cast(bit_cast_exact(self.by.val()).get_bits::<14>(0));
            if self.sum.val().get_bit(13) {
                self.setting.d.next = 0.into();
            } else if self.sum.val().get_bits::<13>(0) > self.most.val() {
                self.setting.d.next = self.most.val();
            } else {
                self.setting.d.next = self.sum.val().get_bits::<13>(0);
            }
        }
    }
}
