use super::{LAST_CYCLE, STOP_BIT};
use crate::cores::stream::StreamIn;
use crate::kit::*;

/// Sends bytes at 115,200 baud, one at a time.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct UartTransmitter {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// The bytes to send. It is ready while it sends none.
    pub bytes: StreamIn<8>,
    /// The serial line. It is high when idle.
    pub tx: Signal<Out, Bit>,
    resting: Reg<Bit>,
    cycle: Scratch<Bits<9>>,
    bits_sent: Scratch<Bits<4>>,
    shifter: Scratch<Bits<8>>,
    line: Reg<Bit>,
}
module!(UartTransmitter as "UART_Transmitter", LAST_CYCLE, STOP_BIT);

impl Logic for UartTransmitter {
    #[hdl_gen]
    fn update(&mut self) {
        self.bytes.ready.next = self.resting.q.val();
        self.tx.next = self.line.q.val();

        if self.resting.q.val() {
            if self.bytes.valid.val() {
                self.resting.d.next = false;
                self.cycle.d.next = 0.into();
                self.bits_sent.d.next = 0.into();
                self.shifter.d.next = self.bytes.data.val();
                self.line.d.next = false;
            }
        } else if self.cycle.q.val() < LAST_CYCLE {
            self.cycle.d.next = self.cycle.q.val() + 1;
        } else {
            comment!("The ones that are shifted in make the stop bit.");
            self.resting.d.next = self.bits_sent.q.val() >= STOP_BIT;
            self.cycle.d.next = 0.into();
            self.bits_sent.d.next = self.bits_sent.q.val() + 1;
            self.shifter.d.next = (self.shifter.q.val() >> 1).replace_bit(7, true);
            self.line.d.next = self.shifter.q.val().get_bit(0);
        }

        if self.reset.val() {
            self.resting.d.next = true;
            self.line.d.next = true;
        }
    }
}
