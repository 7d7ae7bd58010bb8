//! What every design needs round it, wired once.

mod ports;

pub use self::ports::{BeamIn, BeamOut, KeyEventsIn, KeyEventsOut, MouseIn, MouseOut, Pins};
use super::pages::{PagesIn, PagesOut};
use super::self_test::{SelfTest, SelfTestOut};
use super::sram::SramIn;
use super::stream::{FlowOut, StreamIn};
use super::{
    FramesOut, Keyboard, Link, Ps2Out, ResetDelay, SdramPins, SdramPort, SramPins, SramPort, SramUse,
    VgaController,
};
use crate::Target;
use crate::kit::*;

const PIN_COMMENTS: [(&str, &str); 5] = [
    ("locked", "From the PLL: high while the clock is steady."),
    ("switches", "A bit is 1 while its switch is up."),
    ("buttons_n", "A bit is 0 while its button is pressed."),
    ("ps2_clk", "Open drain: the two PS/2 lines are only ever pulled low."),
    ("vga_rgb", "0xRRGGBB."),
];

/// Owns the reset, the monitor, the keyboard, the serial link, the self-test and the pins of the memories.
/// The design round it gets a beam position, keys and memory ports, and gives back a colour.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Shell {
    about: About<Self>,
    /// 50.4 MHz.
    pub clock: Signal<In, Clock>,
    /// The board's pins.
    pub pins: Pins,
    /// High until the PLL has settled, and again whenever it loses its lock.
    pub reset: Signal<Out, Bit>,
    /// Where the monitor's beam is.
    pub beam: BeamOut,
    /// 0xRRGGBB for the pixel that the beam's `x` named four pixels ago.
    pub color: Signal<In, Bits<24>>,
    /// What happens on the keyboard.
    pub keys: KeyEventsOut,
    /// What a mouse in the keyboard's socket reports.
    pub mouse: MouseOut,
    /// A bit is 1 while its switch is up. They are in step with the clock.
    pub switches: Optional<Signal<Out, Bits<18>>>,
    /// A bit is 1 while its button is pressed. They are in step with the clock.
    pub buttons: Optional<Signal<Out, Bits<4>>>,
    /// The bytes that are typed on a terminal at the other end of the serial line.
    pub terminal_rx: Optional<FlowOut<8>>,
    /// The bytes to send to that terminal.
    pub terminal_tx: Optional<StreamIn<8>>,
    /// The chords that restart and test the design, and the words that go into the test's signature.
    pub test: Optional<SelfTestOut>,
    /// What the SRAM's pins do next, and the word that they read.
    pub sram: Optional<SramIn>,
    /// The link's requests for the SRAM's pages, where the design keeps those somewhere else.
    pub sram_pages: Optional<PagesOut>,
    /// Reads and writes the SDRAM, a page at a time.
    pub sdram: Optional<PagesIn>,
    power: ResetDelay,
    video: VgaController,
    keyboard: Keyboard,
    link: Link,
    self_test: Optional<SelfTest>,
    sram_port: Optional<SramPort>,
    sdram_port: Optional<SdramPort>,
    sdram_starts_early: Const<Bit>,
    /// Two registers in a row keep a pin that changes on the clock's edge from reaching the design half-changed.
    switches_raw: Optional<Reg<Bits<18>>>,
    switches_sync: Optional<Reg<Bits<18>>>,
    buttons_raw: Optional<Reg<Bits<4>>>,
    buttons_sync: Optional<Reg<Bits<4>>>,
}
module!(Shell as "Shell");

impl Shell {
    /// A shell with the monitor, the keyboard and the link. Its `with_` methods add the ports that are `Optional`.
    pub fn new(target: &Target) -> Self {
        Self {
            power: ResetDelay::new(),
            keyboard: Keyboard::new(),
            link: Link::new(target),
            ..Self::default()
        }
    }

    /// The core's port `pins`, for this shell as it now is.
    pub fn pins(&self) -> Pins {
        let Pins { switches, buttons_n, sram, sdram, .. } = &self.pins;
        Pins {
            about: Const::noted(false, Note::bus(&PIN_COMMENTS, false)),
            switches: switches.twin(),
            buttons_n: buttons_n.twin(),
            sram: sram.twin(),
            sdram: sdram.twin(),
            ..Pins::default()
        }
    }

    /// Lets a mouse take the keyboard's place. Without this, `mouse` never moves.
    pub fn with_mouse(self) -> Self {
        Self { keyboard: Keyboard::or_mouse(), ..self }
    }

    /// Adds `switches`.
    pub fn with_switches(mut self) -> Self {
        (self.pins.switches, self.switches) = (Optional::present(), Optional::present());
        (self.switches_raw, self.switches_sync) = (Optional::present(), Optional::present());
        Self { link: self.link.with_switches(), ..self }
    }

    /// Adds `buttons`.
    pub fn with_buttons(mut self) -> Self {
        (self.pins.buttons_n, self.buttons) = (Optional::present(), Optional::present());
        (self.buttons_raw, self.buttons_sync) = (Optional::present(), Optional::present());
        Self { link: self.link.with_buttons(), ..self }
    }

    /// Adds `terminal_rx` and `terminal_tx`.
    pub fn with_terminal(mut self) -> Self {
        (self.terminal_rx, self.terminal_tx) = (Optional::present(), Optional::present());
        Self { link: self.link.with_terminal(), ..self }
    }

    /// Adds `test`, for a self-test of so many `frames`, and the `buttons` that start it.
    pub fn with_self_test(self, frames: u32) -> Self {
        Self {
            test: Optional::present(),
            self_test: Some(SelfTest::lasting(frames)).into(),
            ..self.with_buttons()
        }
    }

    /// Adds `sram`. On a board that has no SRAM, block RAM stands in for the part of it that is `used`.
    pub fn with_sram(self, target: &Target, used: SramUse) -> Self {
        self.with_sram_port(SramPort::new(target, used).with_late_strobe())
    }

    /// Adds `sram`, through a `port` that the design has made itself.
    pub fn with_sram_port(mut self, port: SramPort) -> Self {
        self.pins.sram = port.pins.twin();
        Self { sram: Optional::present(), sram_port: Some(port).into(), link: self.link.with_sram(), ..self }
    }

    /// Adds `sram_pages` in place of `sram`, for a design that needs more than block RAM can stand in for.
    pub fn with_sram_pages(self) -> Self {
        Self { sram_pages: Optional::present(), link: self.link.with_sram(), ..self }
    }

    /// Adds `sdram`.
    pub fn with_sdram(mut self) -> Self {
        (self.pins.sdram, self.sdram) = (Optional::present(), Optional::present());
        Self { sdram_port: Some(SdramPort::new()).into(), link: self.link.with_sdram(), ..self }
    }

    /// Adds `sdram`, which begins its own wait of 200 us as soon as the PLL locks, and so is ready sooner after `reset`.
    pub fn with_early_sdram(self) -> Self {
        Self { sdram_starts_early: Const::new(true), ..self.with_sdram() }
    }
}

impl Logic for Shell {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, power, video, keyboard, link);
        self.power.locked.next = self.pins.locked.val();
        self.reset.next = self.power.reset.val();

        self.link.reset.next = self.power.reset.val();
        self.link.rx.next = self.pins.uart_rx.val();
        self.pins.uart_tx.next = self.link.tx.val();
        FramesOut::join(&mut self.video.link, &mut self.link.video);
        Ps2Out::join(&mut self.link.keyboard, &mut self.keyboard.link);
        for _terminal in 0..self.terminal_rx.count() {
            FlowOut::<8>::link(&mut self.terminal_rx, &mut self.link.terminal_rx);
            StreamIn::<8>::link(&mut self.terminal_tx, &mut self.link.terminal_tx);
        }

        self.video.reset.next = self.power.reset.val();
        self.video.color.next = self.color.val();
        self.beam.pixel.next = self.video.pixel.val();
        self.beam.x.next = self.video.x.val();
        self.beam.y.next = self.video.y.val();
        self.beam.next_y.next = self.video.next_y.val();
        self.beam.line_end.next = self.video.line_end.val();
        self.beam.new_frame.next = self.video.new_frame.val();
        self.pins.vga_clk.next = self.video.vga_clk.val();
        self.pins.vga_hs_n.next = self.video.hs_n.val();
        self.pins.vga_vs_n.next = self.video.vs_n.val();
        self.pins.vga_blank_n.next = self.video.blank_n.val();
        self.pins.vga_rgb.next = self.video.rgb.val();

        self.keyboard.reset.next = self.power.reset.val();
        Signal::<InOut, Bit>::link(&mut self.pins.ps2_clk, &mut self.keyboard.ps2_clk);
        Signal::<InOut, Bit>::link(&mut self.pins.ps2_dat, &mut self.keyboard.ps2_dat);
        self.keys.pressed.next = self.keyboard.pressed.val();
        self.keys.released.next = self.keyboard.released.val();
        self.keys.key.next = self.keyboard.key.val();
        self.keys.all_up.next = self.keyboard.all_up.val();
        self.mouse.moved.next = self.keyboard.moved.val();
        self.mouse.dx.next = self.keyboard.dx.val();
        self.mouse.dy.next = self.keyboard.dy.val();

        for _switches in 0..self.switches.count() {
            dff_setup!(self, clock, switches_raw, switches_sync);
            self.link.board_switches.next = self.pins.switches.val();
            self.switches_raw.d.next = self.link.switches.val();
            self.switches_sync.d.next = self.switches_raw.q.val();
            self.switches.next = self.switches_sync.q.val();
        }
        for _buttons in 0..self.buttons.count() {
            dff_setup!(self, clock, buttons_raw, buttons_sync);
            self.link.board_buttons_n.next = self.pins.buttons_n.val();
            self.buttons_raw.d.next = self.link.buttons_n.val();
            self.buttons_sync.d.next = !self.buttons_raw.q.val();
            self.buttons.next = self.buttons_sync.q.val();
        }
        for _test in 0..self.self_test.count() {
            clock!(self, clock, self_test);
            self.self_test.reset.next = self.power.reset.val();
            self.self_test.new_frame.next = self.video.new_frame.val();
            self.self_test.buttons.next = self.buttons_sync.q.val();
            SelfTestOut::link(&mut self.test, &mut self.self_test.test);
        }

        for _sram in 0..self.sram_port.count() {
            clock!(self, clock, sram_port);
            self.sram_port.reset.next = self.power.reset.val();
            SramIn::link(&mut self.sram, &mut self.sram_port.access);
            PagesOut::join(&mut self.link.sram, &mut self.sram_port.link);
        }
        for _chip in 0..self.pins.sram.count() {
            SramPins::link(&mut self.pins.sram, &mut self.sram_port.pins);
        }
        for _elsewhere in 0..self.sram_pages.count() {
            PagesOut::link(&mut self.sram_pages, &mut self.link.sram);
        }
        for _sdram in 0..self.sdram_port.count() {
            clock!(self, clock, sdram_port);
            self.sdram_port.reset.next = self.power.reset.val();
            if self.sdram_starts_early.val() {
                self.sdram_port.reset.next = self.power.short_reset.val();
            }
            PagesIn::link(&mut self.sdram, &mut self.sdram_port.own);
            PagesOut::join(&mut self.link.sdram, &mut self.sdram_port.link);
            SdramPins::link(&mut self.pins.sdram, &mut self.sdram_port.pins);
        }
    }
}
