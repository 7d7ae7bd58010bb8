//! The commands and replies of a PS/2 keyboard, as Adam Chapweske's "The PS/2 Keyboard Interface" describes them.
//!
//! The keyboard answers a reset (FF) with an acknowledgement (FA), and then with AA once its self-test has passed. The
//! trap is that it also sends AA unasked when it is plugged in. Either end sends FE to ask for the last byte again.

use super::ps2::Ps2Port;
use super::stream::FlowOut;
use crate::kit::*;

const RESET: u64 = 0xFF;
const RESEND: u64 = 0xFE;
const ENABLE: u64 = 0xF4;
const ACKNOWLEDGED: u64 = 0xFA;
const SELF_TEST_PASSED: u64 = 0xAA;
/// What a keyboard itself sends when it has lost a key.
const OVERRUN: u64 = 0;

/// What has become of the reset command.
#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Greeting {
    Pending,
    Missed,
    Over,
}

/// Gets scan codes from a keyboard. Many keyboards send no key until they have had a command, so this resets the
/// keyboard once. One that was absent or still starting is reset again when it announces itself. There is no third try,
/// because a reset ends in the same announcement, and answering every one would loop.
///
/// A byte with the wrong parity is asked for once more. A byte that is lost comes out as the overrun code, because it
/// may have been a key's release.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct ScanCodeReader {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// The level on the PS/2 clock line.
    pub ps2_clk: Signal<In, Bit>,
    /// The level on the PS/2 data line.
    pub ps2_dat: Signal<In, Bit>,
    /// High to pull the clock line low.
    pub pull_clk: Signal<Out, Bit>,
    /// High to pull the data line low.
    pub pull_dat: Signal<Out, Bit>,
    /// The bytes from the device, with 00 in place of one that was lost.
    pub code: FlowOut<8>,
    /// High with a `code` that only stands in for a lost byte.
    pub lost: Signal<Out, Bit>,
    /// High from a request to resend until the byte comes or is given up. A keyboard then repeats one byte, but a mouse
    /// repeats its whole report.
    pub asked_again: Signal<Out, Bit>,
    /// High for one cycle when the device answers the first reset with its announcement, AA.
    pub greeted: Signal<Out, Bit>,
    /// High for one cycle to send the command that makes a mouse report.
    pub enable: Signal<In, Bit>,
    port: Ps2Port,
    was_lost: Reg<Bit>,
    was_greeted: Reg<Bit>,
    greeting: Reg<Greeting>,
    /// Set if the last command asked for a byte again, and that byte has not come yet.
    repeat_is_due: Reg<Bit>,
    send: Reg<Bit>,
    command: Scratch<Bits<8>>,
    done: Reg<Bit>,
    result: Scratch<Bits<8>>,
}
module!(ScanCodeReader as "PS2_ScanCodeReader", RESET, RESEND, ENABLE, ACKNOWLEDGED, SELF_TEST_PASSED, OVERRUN);

impl Logic for ScanCodeReader {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, port);
        self.code.valid.next = self.done.q.val();
        self.code.data.next = self.result.q.val();
        self.lost.next = self.was_lost.q.val();
        self.asked_again.next = self.repeat_is_due.q.val();
        self.greeted.next = self.was_greeted.q.val();
        self.pull_clk.next = self.port.pull_clk.val();
        self.pull_dat.next = self.port.pull_dat.val();
        self.port.reset.next = self.reset.val();
        self.port.ps2_clk.next = self.ps2_clk.val();
        self.port.ps2_dat.next = self.ps2_dat.val();
        self.port.command.valid.next = self.send.q.val();
        self.port.command.data.next = self.command.q.val();

        self.send.d.next = false;
        self.done.d.next = false;
        self.was_lost.d.next = false;
        self.was_greeted.d.next = false;
        if self.port.received.valid.val() {
            self.repeat_is_due.d.next = false;
            self.done.d.next = true;
            self.result.d.next = self.port.received.data.val();
            if self.repeat_is_due.q.val() && self.port.received.data.val() == RESEND {
                comment!("The request was damaged too.");
                self.result.d.next = OVERRUN.into();
                self.was_lost.d.next = true;
            } else if self.greeting.q.val() == Greeting::Pending {
                comment!("The answers to the reset say nothing about keys.");
                self.done.d.next = self.port.received.data.val() != ACKNOWLEDGED
                    && self.port.received.data.val() != SELF_TEST_PASSED;
                self.was_greeted.d.next = self.port.received.data.val() == SELF_TEST_PASSED;
                if self.port.received.data.val() != ACKNOWLEDGED {
                    self.greeting.d.next = Greeting::Over;
                }
            } else if self.greeting.q.val() == Greeting::Missed
                && self.port.received.data.val() == SELF_TEST_PASSED
            {
                self.greeting.d.next = Greeting::Over;
                self.send.d.next = true;
                self.command.d.next = RESET.into();
            }
        } else if self.port.damaged.val() && !self.repeat_is_due.q.val() {
            self.repeat_is_due.d.next = true;
            self.send.d.next = true;
            self.command.d.next = RESEND.into();
        } else if self.port.unanswered.val() && !self.repeat_is_due.q.val() {
            if self.greeting.q.val() == Greeting::Pending {
                self.greeting.d.next = Greeting::Missed;
            }
        } else if self.port.damaged.val() || self.port.broken.val() || self.port.unanswered.val() {
            self.repeat_is_due.d.next = false;
            self.done.d.next = true;
            self.result.d.next = OVERRUN.into();
            self.was_lost.d.next = true;
        }
        if self.enable.val() {
            self.send.d.next = true;
            self.command.d.next = ENABLE.into();
        }

        if self.reset.val() {
            self.greeting.d.next = Greeting::Pending;
            self.repeat_is_due.d.next = false;
            self.send.d.next = true;
            self.command.d.next = RESET.into();
            self.done.d.next = false;
        }
    }
}
