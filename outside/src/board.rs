//! The simulated board: it makes the clocks, and plays the devices round the design. Time is in picoseconds.
//!
//! Each device accepts whatever the real one would, and notes what is irregular as a *departure*.

mod modes;
mod monitor;
mod oscillators;
mod player;
mod raster;
mod sdram;
mod sram;
mod terminal;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sandgate_base::{Input, Lights, Picture};
use sandgate_constraints::VgaPort;
use sandgate_sim::testbench::taps::Tap;
use sandgate_verilated_sys::{Model, Settled};
use serde::{Deserialize, Serialize};

use self::monitor::Monitor;
use self::oscillators::Oscillators;
use self::player::Player;
pub use self::raster::Signal;
use self::sdram::Sdram;
use self::sram::Sram;
use self::terminal::Terminal;
use crate::bench::{EACH_CYCLE, EACH_EDGE, INPUTS, LIGHTS, MOST_CLOCKS, STIMULUS};
use crate::clocks::Clock;

const MICROSECOND: u64 = 1_000_000;
const MILLISECOND: u64 = 1000 * MICROSECOND;
/// How long frame 0 waits for a picture. Many designs hold themselves in reset for a while.
const FIRST_WAIT: u64 = 1000 * MILLISECOND;
/// A picture that is this late is not coming.
const LONGEST_FRAME: u64 = 50 * MILLISECOND;
/// While there is no picture, frames still pass, so that a scene's inputs can start the design.
const BLANK_FRAME: u64 = 1000 * MILLISECOND / 60;

const VIDEO: Tap = EACH_CYCLE.tap("video");
const SRAM_PINS: u64 = !VIDEO.mask();
const SLOW_PINS: u64 = EACH_EDGE.taps("ps2_clk", "uart_tx").mask();
const PS2: Tap = EACH_EDGE.taps("ps2_clk", "ps2_dat");
const UART_TX: Tap = EACH_EDGE.tap("uart_tx");
const SDRAM_CLK: u64 = EACH_EDGE.tap("sdram_clk").mask();
const SRAM_WORD: Tap = STIMULUS.tap("sram_word");
const SDRAM_BUS: Tap = STIMULUS.taps("sdram_word", "sdram_answers");

static PROGRESS: AtomicU64 = AtomicU64::new(0);

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub library: PathBuf,
    pub clocks: Vec<Clock>,
    pub falling: u16,
    pub port: VgaPort,
    pub sdram_address_bits: usize,
    pub seed: Option<u16>,
    pub baud: u32,
    pub has_mouse: bool,
}

/// What to do in one frame.
#[derive(Serialize, Deserialize)]
pub struct Request {
    /// What the player does as the frame begins.
    pub input: Input,
    /// Whether to return the picture. A frame runs a little sooner without.
    pub wants_picture: bool,
    /// The FST file to write the frame's waveforms to. A run can trace one frame, if it was compiled for that.
    pub trace: Option<PathBuf>,
}

/// What the board showed in one frame. A frame ends with the vertical sync that follows its picture.
#[derive(Serialize, Deserialize)]
pub struct Frame {
    /// The signal that the monitor found, or why it found none.
    pub signal: Result<Signal, String>,
    /// The picture, if there was one and it was asked for.
    pub picture: Option<Picture>,
    /// The lights as the frame ended.
    pub panel: Panel,
    /// What the design sent on the serial line.
    pub serial: Vec<u8>,
    /// The departures, of kinds that no earlier frame had.
    pub departures: Vec<String>,
}

/// The levels of the lights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Panel {
    /// Bit n is set while LEDRn is lit.
    pub leds: u32,
    /// Bit n is set while LEDGn is lit.
    pub green_leds: u32,
    /// Seven bits for each display, with segment a of HEX0 in bit 0. A bit is set while its segment is lit.
    pub segments: u64,
}

impl Panel {
    /// What so many displays read, with `?` for a pattern that is no digit.
    pub fn text(&self, displays: usize) -> String {
        Lights::from_pins(0, !self.segments).text.split_off(8 - displays)
    }
}

/// The departures that have been noted, with only the first of each kind.
#[derive(Default)]
struct Departures {
    kinds: BTreeSet<&'static str>,
    new: Vec<String>,
}

impl Departures {
    #[cold]
    fn note(&mut self, kind: &'static str, words: impl FnOnce() -> String) {
        self.new.extend(self.kinds.insert(kind).then(words));
    }
}

pub struct Board {
    model: Model,
    port: VgaPort,
    oscillators: Oscillators,
    monitor: Monitor,
    sram: Sram,
    sdram: Sdram,
    player: Player,
    terminal: Terminal,
    departures: Departures,
    now: u64,
    stimulus: u64,
    pins: Settled,
    /// When the player or the SDRAM next has something to do.
    due: u64,
    /// How long the next frame may take.
    patience: u64,
}

impl Board {
    /// Loads the design. The process's current folder must be the library's, so that `$readmemh` finds its files.
    pub fn new(setup: Setup) -> Result<Self, String> {
        #[expect(unsafe_code, reason = "the library is one that `compile` made from our own shim")]
        let model = unsafe { Model::load(&setup.library, setup.seed) }.map_err(|error| error.to_string())?;
        Ok(Self {
            model,
            port: setup.port,
            oscillators: Oscillators::new(&setup.clocks, setup.falling),
            monitor: Monitor::new(&setup.clocks),
            sram: Sram::new(setup.seed),
            sdram: Sdram::new(setup.sdram_address_bits, setup.seed),
            player: Player::new(setup.has_mouse, setup.baud),
            terminal: Terminal::new(setup.baud),
            departures: Departures::default(),
            now: 0,
            stimulus: 0,
            pins: Settled::default(),
            due: 0,
            patience: FIRST_WAIT,
        })
    }

    /// Returns a number that keeps changing while a frame runs.
    pub fn progress() -> u64 {
        PROGRESS.load(Relaxed)
    }

    pub fn run_frame(&mut self, request: Request) -> Frame {
        request.trace.iter().for_each(|path| _ = self.model.start_trace(path));
        self.player.begin(self.now, &request.input);
        if self.now == 0 {
            let unpowered = INPUTS.tap("is_powered").write(self.player.levels(0), 0);
            self.load(INPUTS.tap("is_starting").write(unpowered, 1));
        }
        self.act();
        let deadline = self.now + self.patience;
        let mut has_ended = false;
        while !has_ended && self.now < deadline {
            self.monitor.forget_before(self.now.saturating_sub(LONGEST_FRAME));
            has_ended = self.run_until(deadline.min(self.now + LONGEST_FRAME));
        }
        self.patience = if has_ended { LONGEST_FRAME } else { BLANK_FRAME };

        let flag = |name| EACH_EDGE.tap(name).read(self.pins.each_edge) == 1;
        let (is_dac_stopped, never_blanks) =
            (self.port.has_clock && !flag("dac_has_run"), self.port.has_blank && !flag("dac_has_blanked"));
        let seen = match () {
            () if has_ended => self.monitor.take_frame(request.wants_picture, &mut self.departures),
            () if is_dac_stopped => Err("VGA_CLK never rises, and the board's video DAC needs it".to_owned()),
            () => Err(self.monitor.complaint()),
        };
        if seen.is_ok() && never_blanks {
            self.departures
                .note("blank", || "VGA: BLANK is never low, so it does not mark the picture".to_owned());
        }
        self.load(self.player.levels(self.now));
        self.model.stop_trace();
        let lights = |first, last| LIGHTS.taps(first, last).read_wide(self.model.on_demand());
        let segments = !lights("displays_0", "displays_7") & LIGHTS.taps("displays_0", "displays_7").mask();
        let (signal, picture) =
            seen.map_or_else(|cause| (Err(cause), None), |(signal, picture)| (Ok(signal), picture));
        Frame {
            signal,
            picture,
            panel: Panel {
                leds: lights("leds", "leds") as u32,
                green_leds: lights("green_leds", "green_leds") as u32,
                segments,
            },
            serial: self.terminal.take(self.now, &mut self.departures),
            departures: std::mem::take(&mut self.departures.new),
        }
    }

    /// Steps from clock edge to clock edge. Returns early, with true, if a frame ends.
    fn run_until(&mut self, end: u64) -> bool {
        while self.now < end {
            let (time, toggled) = self.oscillators.next_edge();
            self.now = time;
            PROGRESS.store(time, Relaxed);
            if time >= self.due {
                self.act();
            }
            self.stimulus ^= toggled;
            let pins = self.model.step(false, self.stimulus, time);
            if self.watch(pins) {
                return true;
            }
        }
        false
    }

    /// Does what the devices have to do by now, just before a clock edge.
    #[inline(never)]
    fn act(&mut self) {
        self.sdram
            .answer(self.now)
            .into_iter()
            .for_each(|bus| self.stimulus = SDRAM_BUS.write(self.stimulus, bus));
        if self.now >= self.player.due {
            self.player.act(self.now);
            self.load(self.player.levels(self.now));
        }
        self.due = self.player.due.min(self.sdram.due());
    }

    /// Loads the bench's rare inputs.
    fn load(&mut self, levels: u64) {
        let clocks = STIMULUS.tap("clocks").read(self.stimulus);
        self.model.step(true, levels << MOST_CLOCKS | clocks, self.now);
        let pins = self.model.step(false, self.stimulus, self.now);
        self.player.watch(self.now, PS2.read(pins.each_edge) as u8, &mut self.departures);
        // The monitor waits for the next step, as only that can end a frame.
        self.watch(Settled {
            each_cycle: VIDEO.write(pins.each_cycle, VIDEO.read(self.pins.each_cycle)),
            ..pins
        });
    }

    /// Shows the devices the pins that have changed, and says whether a frame has ended.
    #[inline(always)]
    fn watch(&mut self, pins: Settled) -> bool {
        let before = std::mem::replace(&mut self.pins, pins);
        let (fast, slow) = (before.each_cycle ^ pins.each_cycle, before.each_edge ^ pins.each_edge);
        if fast & SRAM_PINS != 0 {
            let word = self.sram.watch(before.each_cycle, pins.each_cycle, &mut self.departures);
            self.stimulus = SRAM_WORD.write(self.stimulus, word.into());
        }
        if slow & pins.each_edge & SDRAM_CLK != 0 {
            self.sdram.clock(self.now, before.each_edge, &mut self.departures);
            self.due = self.due.min(self.sdram.due());
        }
        if slow & SLOW_PINS != 0 {
            self.player.watch(self.now, PS2.read(pins.each_edge) as u8, &mut self.departures);
            self.terminal.watch(self.now, UART_TX.read(pins.each_edge) == 1);
            self.due = self.due.min(self.player.due);
        }
        fast & VIDEO.mask() != 0 && self.monitor.watch(self.now, VIDEO.read(pins.each_cycle) as u32)
    }
}

/// What a word of a memory holds at power-up.
fn garbage(address: usize, seed: Option<u16>) -> u32 {
    seed.map_or(0, |seed| {
        ((address as u64 + 1 + (u64::from(seed) << 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 29) as u32
    })
}
