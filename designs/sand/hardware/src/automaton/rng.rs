use sandgate_hdl::kit::*;

/// Four LFSRs side by side, each x^16 + x^5 + x^3 + x^2 + 1, so that one step gives four independent bits.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Rng4b {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Shifts `seed` in. Sixteen such cycles replace the whole state.
    pub load: Signal<In, Bit>,
    /// The next bit of each LFSR's seed.
    pub seed: Signal<In, Bits<4>>,
    /// Moves all four LFSRs on by one bit. It overrides `load`.
    pub step: Signal<In, Bit>,
    /// The four bits that the last step made, from the cycle after it.
    pub draw: Signal<Out, Bits<4>>,
    /// The last sixteen draws, oldest lowest.
    history: Reg<Bits<64>>,
    newest: Signal<Local, Bits<4>>,
}
module!(Rng4b as "RNG_4b");

impl Logic for Rng4b {
    #[hdl_gen]
    fn update(&mut self) {
        self.draw.next = self.history.q.val().get_bits::<4>(60);
        if self.step.val() || self.load.val() {
            self.newest.next = self.seed.val();
            if self.step.val() {
                self.newest.next = self.history.q.val().get_bits::<4>(0)
                    ^ self.history.q.val().get_bits::<4>(8)
                    ^ self.history.q.val().get_bits::<4>(12)
                    ^ self.history.q.val().get_bits::<4>(20);
            }
            self.history.d.next = self.history.q.val() >> 4 | bit_cast::<64, 4>(self.newest.val()) << 60;
        }
    }
}
