use sandgate_hdl::kit::*;

/// A setting that turns up and down between zero and a limit.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Dial {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Sets the value to `usual`. It overrides `turn`.
    pub restore: Signal<In, Bit>,
    /// The value at power-up.
    pub usual: Signal<In, Bits<13>>,
    /// The highest value that a turn may leave.
    pub most: Signal<In, Bits<13>>,
    /// High for one cycle to add `by` to the value.
    pub turn: Signal<In, Bit>,
    /// How much to add. It is negative to turn the setting down.
    pub by: Signal<In, Signed<10>>,
    /// The setting. It changes in the cycle after `restore` or `turn`.
    pub value: Signal<Out, Bits<13>>,
    setting: Reg<Bits<13>>,
    sum: Signal<Local, Bits<14>>,
}
module!(Dial as "Setting_Dial");

impl Dial {
    /// A dial whose value is part of the design's state, under this name.
    pub fn holding(name: &str) -> Self {
        Self { setting: Reg::holding(name), ..Self::default() }
    }
}

impl Logic for Dial {
    #[hdl_gen]
    fn update(&mut self) {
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
