use sandgate_hdl::kit::*;

const GRAVITY: i64 = -40;

/// The speed of a falling body.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Falling {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub tick: Signal<In, Bit>,
    /// The share of its speed that it keeps, in 256ths.
    pub keep: Signal<In, Bits<8>>,
    pub speed: Signal<Out, Signed<18>>,
    now: Reg<Signed<18>>,
}
module!(Falling as "Falling_Body", GRAVITY);

impl Logic for Falling {
    #[hdl_gen]
    fn update(&mut self) {
        self.speed.next = self.now.q.val();
        if self.reset.val() {
            self.now.d.next = 0.into();
        } else if self.tick.val() {
            comment!("Drag, then gravity.");
            self.now.d.next =
                (bit_cast_exact(self.now.q.val()) * self.keep.val()).get_bits::<18>(8) + GRAVITY.into();
        }
    }
}
