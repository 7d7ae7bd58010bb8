use crate::kit::*;

/// The polynomial of Ethernet's CRC-32, with its bits reversed because data goes lowest bit first.
const POLYNOMIAL: u64 = 0xEDB8_8320;

/// Works out a CRC-32, one bit at a time.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Crc {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Starts a new checksum, by setting the remainder to all ones. It overrides `step`.
    pub clear: Signal<In, Bit>,
    /// Takes in `data` in this cycle.
    pub step: Signal<In, Bit>,
    /// The message's next bit.
    pub data: Signal<In, Bit>,
    /// The remainder of the bits taken in before this cycle. The checksum is its complement.
    pub remainder: Signal<Out, Bits<32>>,
    so_far: Scratch<Bits<32>>,
}
module!(Crc as "Link_CRC", POLYNOMIAL);

impl Logic for Crc {
    #[hdl_gen]
    fn update(&mut self) {
        self.remainder.next = self.so_far.q.val();
        if self.clear.val() {
            self.so_far.d.next = !bits::<32>(0);
        } else if self.step.val() {
            self.so_far.d.next = self.so_far.q.val() >> 1;
            if self.so_far.q.val().get_bit(0) != self.data.val() {
                self.so_far.d.next = (self.so_far.q.val() >> 1) ^ POLYNOMIAL;
            }
        }
    }
}
