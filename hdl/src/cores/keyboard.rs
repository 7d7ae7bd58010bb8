//! A PS/2 keyboard, as Adam Chapweske's "The PS/2 Keyboard Interface" describes it.
//!
//! The work is split into layers, and each layer's file lists the traps that it deals with. `ps2.rs` moves single
//! bytes, `scan_code_reader.rs` resets the device and recovers from errors, `scan_code.rs` turns scan codes into key
//! events, and `mouse.rs` takes over if the device turns out to be a mouse.

use super::link::Ps2In;
use super::mouse::Mouse;
use super::scan_code::ScanCodeToEvent;
use super::scan_code_reader::ScanCodeReader;
use super::stream::FlowOut;
use crate::kit::*;

/// A PS/2 keyboard, from its two pins to key events. If it is built for that, a mouse can take the keyboard's place.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Keyboard {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// The PS/2 clock line. It is open drain, so it is only ever pulled low or let go.
    pub ps2_clk: Signal<InOut, Bit>,
    /// The PS/2 data line, which is open drain too.
    pub ps2_dat: Signal<InOut, Bit>,
    /// High for one cycle when `key` goes down, and again each time that it repeats.
    pub pressed: Signal<Out, Bit>,
    /// High for one cycle when `key` comes up.
    pub released: Signal<Out, Bit>,
    /// The key's scan code in set 2, with bit 8 set for an extended key. It is valid with `pressed` or `released`.
    pub key: Signal<Out, Bits<9>>,
    /// High when no key can be trusted to be down: in reset, when a keyboard is plugged in, and when a byte is lost.
    pub all_up: Signal<Out, Bit>,
    /// High for one cycle when the mouse reports. It stays low in a build that takes no mouse.
    pub moved: Signal<Out, Bit>,
    /// How far the mouse went to the right, in its own counts. It is valid with `moved`.
    pub dx: Signal<Out, Signed<9>>,
    /// How far the mouse went up, in its own counts. It is valid with `moved`.
    pub dy: Signal<Out, Signed<9>>,
    /// The scan codes and the moves that a computer plays over the serial link, in place of the real device's.
    pub link: Ps2In,
    mouse: Vec<Mouse>,
    clk_line: TristateBuffer<Bit>,
    dat_line: TristateBuffer<Bit>,
    reader: ScanCodeReader,
    decoder: ScanCodeToEvent,
}
module!(Keyboard as "PS2_Keyboard");

impl Keyboard {
    /// A port that takes only a keyboard.
    pub fn new() -> Self {
        Self { decoder: ScanCodeToEvent::new(), ..Self::default() }
    }

    /// A port that takes a keyboard or a mouse, and finds out for itself which is plugged in.
    pub fn or_mouse() -> Self {
        Self { mouse: vec![Mouse::default()], ..Self::new() }
    }
}

impl Logic for Keyboard {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, reader, decoder);
        Signal::<InOut, Bit>::link(&mut self.ps2_clk, &mut self.clk_line.bus);
        Signal::<InOut, Bit>::link(&mut self.ps2_dat, &mut self.dat_line.bus);
        self.clk_line.write_enable.next = self.reader.pull_clk.val();
        self.dat_line.write_enable.next = self.reader.pull_dat.val();
        self.clk_line.write_data.next = false;
        self.dat_line.write_data.next = false;
        self.reader.reset.next = self.reset.val();
        self.reader.ps2_clk.next = self.clk_line.read_data.val();
        self.reader.ps2_dat.next = self.dat_line.read_data.val();

        self.reader.enable.next = false;
        FlowOut::<8>::join(&mut self.reader.code, &mut self.decoder.code);
        self.moved.next = false;
        self.dx.next = 0.into();
        self.dy.next = 0.into();
        for i in 0..self.mouse.len() {
            self.mouse[i].clock.next = self.clock.val();
            self.mouse[i].reset.next = self.reset.val();
            self.mouse[i].greeted.next = self.reader.greeted.val();
            self.mouse[i].code.valid.next = self.reader.code.valid.val();
            self.mouse[i].code.data.next = self.reader.code.data.val();
            self.mouse[i].lost.next = self.reader.lost.val();
            self.mouse[i].asked_again.next = self.reader.asked_again.val();
            self.reader.enable.next = self.mouse[i].enable.val();
            self.decoder.code.valid.next = self.reader.code.valid.val() && !self.mouse[i].claims.val();
            self.moved.next = self.mouse[i].moved.val();
            self.dx.next = self.mouse[i].dx.val();
            self.dy.next = self.mouse[i].dy.val();
        }
        if self.link.plays.val() {
            self.decoder.code.valid.next = self.link.typed.val();
            self.decoder.code.data.next = self.link.code.val();
            self.moved.next = self.link.moved.val();
            self.dx.next = self.link.dx.val();
            self.dy.next = self.link.dy.val();
        }

        self.decoder.reset.next = self.reset.val();
        self.pressed.next = self.decoder.changed.val() && !self.decoder.is_up.val();
        self.released.next = self.decoder.changed.val() && self.decoder.is_up.val();
        self.key.next = self.decoder.key.val();
        self.all_up.next = self.decoder.all_up.val();
    }
}
