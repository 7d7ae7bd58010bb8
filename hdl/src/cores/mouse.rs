//! The PS/2 mouse, as Adam Chapweske's "The PS/2 Mouse Interface" describes it. A report is a packet of three bytes,
//! and nothing but the silence before it marks its start. A mouse that is asked to resend starts its packet over, and
//! one that gets any other command drops the rest of it.

use super::stream::FlowIn;
use crate::kit::*;

const SELF_TEST_PASSED: u64 = 0xAA;
const MOUSE_ID: u64 = 0x00;
const ACKNOWLEDGED: u64 = 0xFA;
/// A report is given up after 5 ms without another byte. At 100 reports a second, the silence between two is longer.
const PATIENCE: u64 = 252_000;

/// What the next byte is expected to be.
#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Next {
    ScanCode,
    Acknowledgement,
    Status,
    Across,
    Upward,
    /// What is left of a report that has lost a byte.
    Remainder,
}

/// Tells a mouse from a keyboard in the same socket, and reads the mouse's reports. Both devices announce themselves
/// with the byte AA, but only a mouse follows that with 00. A mouse is then silent until it is enabled.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Mouse {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// High for one cycle when the device answers the reset with AA. That byte does not come as a `code`.
    pub greeted: Signal<In, Bit>,
    /// The bytes from the device.
    pub code: FlowIn<8>,
    /// High with a `code` that only stands in for a lost byte.
    pub lost: Signal<In, Bit>,
    /// High while the device has been asked to resend. A mouse then starts its report over.
    pub asked_again: Signal<In, Bit>,
    /// High for one cycle to send the command that makes a mouse report.
    pub enable: Signal<Out, Bit>,
    /// High while bytes belong to the mouse, and must be kept from the keyboard's decoder.
    pub claims: Signal<Out, Bit>,
    /// High for one cycle after a whole report, unless one of its counts overflowed.
    pub moved: Signal<Out, Bit>,
    /// How far the mouse went to the right, in its own counts. It is valid with `moved`.
    pub dx: Signal<Out, Signed<9>>,
    /// How far the mouse went up, in its own counts. It is valid with `moved`.
    pub dy: Signal<Out, Signed<9>>,
    expects: Reg<Next>,
    /// Set if the last byte was AA. A mouse sends AA and 00 together, so a zero that comes now identifies one.
    announced: Scratch<Bit>,
    waited: Scratch<Bits<18>>,
    overflowed: Scratch<Bit>,
    across: Scratch<Bits<9>>,
    upward: Scratch<Bits<9>>,
    enabling: Reg<Bit>,
    reported: Reg<Bit>,
    in_report: Signal<Local, Bit>,
}
module!(Mouse as "PS2_Mouse", SELF_TEST_PASSED, MOUSE_ID, ACKNOWLEDGED, PATIENCE);

impl Logic for Mouse {
    #[hdl_gen]
    fn update(&mut self) {
        self.in_report.next = self.expects.q.val() == Next::Across
            || self.expects.q.val() == Next::Upward
            || self.expects.q.val() == Next::Remainder;
        self.claims.next = self.expects.q.val() != Next::ScanCode;
        self.enable.next = self.enabling.q.val();
        self.moved.next = self.reported.q.val();
        self.dx.next = signed_cast(self.across.q.val());
        self.dy.next = signed_cast(self.upward.q.val());

        self.enabling.d.next = false;
        self.reported.d.next = false;
        if self.in_report.val() {
            self.waited.d.next = self.waited.q.val() + 1;
            if self.waited.q.val() >= PATIENCE || self.asked_again.val() {
                self.expects.d.next = Next::Status;
            } else if self.code.valid.val() && (self.lost.val() || self.expects.q.val() == Next::Remainder) {
                self.waited.d.next = 0.into();
                self.expects.d.next = Next::Remainder;
            } else if self.code.valid.val() && self.expects.q.val() == Next::Across {
                self.across.d.next = bits_of(self.across.q.val()).replace_bit(0, self.code.data.val());
                self.waited.d.next = 0.into();
                self.expects.d.next = Next::Upward;
            } else if self.code.valid.val() {
                self.upward.d.next = bits_of(self.upward.q.val()).replace_bit(0, self.code.data.val());
                self.reported.d.next = !self.overflowed.q.val();
                self.expects.d.next = Next::Status;
            }
        } else if self.greeted.val() || (self.code.valid.val() && self.code.data.val() == SELF_TEST_PASSED) {
            comment!("As a status this would mean an overflow, so no sound report is lost.");
            self.expects.d.next = Next::ScanCode;
            self.announced.d.next = true;
        } else if self.code.valid.val() && self.expects.q.val() == Next::Status {
            self.waited.d.next = 0.into();
            if self.lost.val() {
                self.expects.d.next = Next::Remainder;
            } else if self.code.data.val().get_bit(3) {
                self.overflowed.d.next = self.code.data.val().get_bits::<2>(6).any();
                self.across.d.next = self.across.q.val().replace_bit(8, self.code.data.val().get_bit(4));
                self.upward.d.next = self.upward.q.val().replace_bit(8, self.code.data.val().get_bit(5));
                self.expects.d.next = Next::Across;
            }
        } else if self.code.valid.val() && self.expects.q.val() == Next::Acknowledgement {
            comment!(
                "Any other byte means that the command or its answer was lost, so the command goes again."
            );
            self.enabling.d.next = self.code.data.val() != ACKNOWLEDGED;
            if self.code.data.val() == ACKNOWLEDGED {
                self.expects.d.next = Next::Status;
            }
        } else if self.code.valid.val() {
            self.expects.d.next = Next::ScanCode;
            self.announced.d.next = false;
            if self.announced.q.val() && self.code.data.val() == MOUSE_ID && !self.lost.val() {
                self.enabling.d.next = true;
                self.expects.d.next = Next::Acknowledgement;
            }
        }

        if self.reset.val() {
            self.announced.d.next = false;
            self.expects.d.next = Next::ScanCode;
            self.enabling.d.next = false;
        }
    }
}
