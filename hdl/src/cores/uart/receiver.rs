use super::{LAST_CYCLE, STOP_BIT};
use crate::cores::stream::FlowOut;
use crate::kit::*;

/// Samples are just over half a microsecond apart, so a glitch can spoil only two of five.
const LAST_BETWEEN_SAMPLES: u64 = 25;
/// The cycles from a start bit's edge to the moment when it is read. This puts the reading of the stop bit halfway
/// between the start of a slow sender's stop bit and the end of a fast one's.
const TO_MIDDLE: u64 = 206;

/// Receives bytes at 115,200 baud. It copes with senders that are 3% fast or slow, with bytes back to back, and with
/// glitches shorter than a microsecond. A byte with no stop bit is dropped, so a line that is held low gives nothing.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct UartReceiver {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// The serial line. It need not be in step with the clock.
    pub rx: Signal<In, Bit>,
    /// The bytes that arrive, each in the middle of its stop bit.
    pub bytes: FlowOut<8>,
    rx_sync: Reg<Bits<2>>,
    /// Cycles since the last sample. The samples need no particular phase, so this runs freely.
    since_sample: Scratch<Bits<5>>,
    samples: Reg<Bits<5>>,
    /// The line's level, by the majority of its last five samples.
    level: Reg<Bit>,
    was_high: Reg<Bit>,
    receiving: Reg<Bit>,
    to_middle: Reg<Bits<9>>,
    bits_seen: Reg<Bits<4>>,
    shifter: Scratch<Bits<8>>,
    done: Reg<Bit>,
    ones: Signal<Local, Bits<3>>,
}
module!(UartReceiver as "UART_Receiver", LAST_CYCLE, STOP_BIT, LAST_BETWEEN_SAMPLES, TO_MIDDLE);

impl Logic for UartReceiver {
    #[hdl_gen]
    fn update(&mut self) {
        self.bytes.valid.next = self.done.q.val();
        self.bytes.data.next = self.shifter.q.val();

        self.rx_sync.d.next = (self.rx_sync.q.val() << 1).replace_bit(0, self.rx.val());
        self.since_sample.d.next = self.since_sample.q.val() + 1;
        if self.since_sample.q.val() >= LAST_BETWEEN_SAMPLES {
            self.since_sample.d.next = 0.into();
            self.samples.d.next = (self.samples.q.val() << 1).replace_bit(0, self.rx_sync.q.val().get_bit(1));
            self.ones.next = 0.into();
            for i in 0..5 {
                self.ones.next = self.ones.val() + self.samples.q.val().get_bit(i);
            }
            self.level.d.next = self.ones.val() >= 3;
        }

        self.was_high.d.next = self.level.q.val();
        self.done.d.next = false;
        if !self.receiving.q.val() {
            self.receiving.d.next = self.was_high.q.val() && !self.level.q.val();
            self.to_middle.d.next = TO_MIDDLE.into();
            self.bits_seen.d.next = 0.into();
        } else if self.to_middle.q.val() != 0 {
            self.to_middle.d.next = self.to_middle.q.val() - 1;
        } else if self.bits_seen.q.val() >= STOP_BIT {
            self.receiving.d.next = false;
            self.done.d.next = self.level.q.val();
        } else {
            comment!("A start bit that has gone again by its middle was noise.");
            self.receiving.d.next = self.bits_seen.q.val() != 0 || !self.level.q.val();
            self.shifter.d.next = (self.shifter.q.val() >> 1).replace_bit(7, self.level.q.val());
            self.bits_seen.d.next = self.bits_seen.q.val() + 1;
            self.to_middle.d.next = LAST_CYCLE.into();
        }

        if self.reset.val() {
            self.since_sample.d.next = 0.into();
            self.samples.d.next = 0.into();
            self.level.d.next = false;
            self.receiving.d.next = false;
        }
    }
}
