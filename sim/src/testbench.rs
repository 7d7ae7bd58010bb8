//! The testbench: a compiled design among its pin models, run a frame at a time.
//!
//! A *hardware frame* ends with the last visible pixel. In hardware frame N the design runs update N, and the input
//! for update N + 1 arrives. The first one follows power-up, and runs no update.

mod backdoor;
mod block;
mod player;
mod sampler;
mod sleep;
mod snapshot;
pub mod taps;
pub(crate) mod wrapper;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use sandgate_base::{Input, Lights, Picture};
use sandgate_constraints::VgaPort;
use sandgate_gen::verilog::{StateRegister, Storage};
use sandgate_verilated_sys::{LoadError, Model};
use serde::{Deserialize, Serialize};

use self::player::PLL_LOCKED;
pub(crate) use self::player::{Player, SLOW_PINS};
use self::sampler::Sampler;
pub use self::sleep::let_link_sleep;
pub use self::snapshot::Upkeep;
pub(crate) use self::snapshot::snapshot_names;
use self::taps::{EACH_CYCLE, LIGHTS, STIMULUS, Tap};
pub use self::wrapper::{TOP, sources};
use crate::layout::Memories;
use crate::pins::hand::Hand;
use crate::pins::keyboard::{self, Keyboard};
use crate::pins::monitor::{self, Monitor, Sight};
use crate::pins::sdram::Sdram;
use crate::pins::sram::{self, Sram, StuckLines};
use crate::pins::terminal::{self, Levels};
use crate::pins::{CYCLES_PER_FRAME, CYCLES_PER_LINE, Change, Waveform, dvi};
use crate::script::Scene;
use crate::seam::Snapshot;
use crate::witness::Probe;
use crate::{Patch, Region, State};

/// The cycle of a hardware frame at which input starts to arrive. By then the design has latched the previous input,
/// and in the first frame its reset and the first vertical sync are over.
pub const INPUT_START: u32 = 15 * CYCLES_PER_LINE;
/// How many keyboard bytes fit in the rest of a frame at the slowest PS/2 clock, even after the keyboard's reset.
pub const MAX_BYTES_PER_FRAME: usize = 12;
/// The most cycles to wait for a picture. A frame in which the PLL loses lock can take as long as two.
pub(crate) const CYCLE_LIMIT: u32 = 3 * CYCLES_PER_FRAME;
pub(crate) const PLL_LOCK_CYCLES: u32 = 16;
/// The PLL takes this much longer to lock at power-up, before time is counted. A design that did not wait for it would
/// be past its reset and its first vertical sync.
pub(crate) const PLL_WARM_UP_CYCLES: u32 = 20 * CYCLES_PER_LINE;

const SRAM_WORD: Tap = STIMULUS.tap("sram_word");
const SDRAM_WORD: Tap = STIMULUS.tap("sdram_word");
const SDRAM_ANSWERS: Tap = STIMULUS.tap("sdram_answers");
const VGA_VS_N: Tap = EACH_CYCLE.tap("vga_vs_n");
const SEGMENTS: Tap = LIGHTS.taps("displays_0", "displays_7");
const LEDS: Tap = LIGHTS.tap("leds");

/// Changes with every simulated cycle in this process, so that another thread can tell a slow simulation from a hung
/// one.
static PROGRESS: AtomicU64 = AtomicU64::new(0);

/// All that the testbench needs to power a design up. The parent process sends it to the child.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    /// The path of the compiled design.
    pub library: PathBuf,
    /// Picks the registers' values at power-up.
    pub seed: u16,
    /// The parts of the memories that hold state, which are read after each frame.
    pub regions: Vec<Region>,
    /// The parts of the memories whose contents between frames do not matter.
    pub scratch: Vec<Region>,
    /// Every register and memory that `gen` wrote.
    pub storage: Vec<Storage>,
    /// What to do with all that storage after each frame.
    pub upkeep: Upkeep,
    /// The design's state registers.
    pub registers: Vec<StateRegister>,
    /// Values to write into those registers at the first vertical sync. With `None`, they stay as reset leaves them.
    pub values: Option<BTreeMap<String, u32>>,
    /// Faults to plant in the SRAM's wiring.
    pub stuck: StuckLines,
    /// Faults to plant in the SDRAM's wiring.
    pub sdram_stuck: StuckLines,
    /// The memories that the design has on its board.
    pub memories: Memories,
    /// Whether the picture leaves by DVI, and not by VGA.
    pub has_dvi: bool,
    /// What the board's video output can show.
    pub port: VgaPort,
    /// What works the buttons and the switches, if the board has a shift switch.
    pub hand: Option<Hand>,
    /// Whether the serial link may hold the design still. A frame then need not write a bank, and the memory is not
    /// read.
    pub may_be_held: bool,
    /// The device in the PS/2 socket.
    pub keyboard: Keyboard,
}

/// What to feed to the design in one hardware frame, and what to record of it. Cycles count from the frame's start.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Request {
    /// The changes of the PS/2 lines, the switches, the buttons and the PLL's lock.
    pub waveform: Waveform,
    /// The changes of the serial line from the terminal.
    pub serial: Levels,
    /// How far the mouse moves right and down, after the keyboard's bytes. It takes the keyboard's socket to report
    /// that.
    pub mouse: [i16; 2],
    /// Changes to make in the memory after the frame, once it has been read.
    pub patches: Vec<Patch>,
    /// The cycles of this frame to record as a waveform, and the FST file to write them to.
    pub trace: Option<(Range<u32>, PathBuf)>,
    /// Signals to sample during the frame. The design must have been compiled with this probe.
    pub probe: Option<Probe>,
    /// An index into the state's memory. The testbench notes the cycle in which that word is last written.
    pub word: Option<usize>,
}

impl Request {
    /// What a scene delivers in the hardware frame that runs its update `frame`.
    pub(crate) fn after(scene: &Scene, frame: u32) -> Self {
        Self::delivering(&scene.script.input_at(frame + 1), frame)
    }

    /// Makes a request that delivers the `input` for the next update. The keyboard's clock and the terminal's baud rate
    /// vary with `frame`, so that a run covers their whole range.
    pub fn delivering(input: &Input, frame: u32) -> Self {
        let hz = keyboard::RATES_HZ[frame as usize % keyboard::RATES_HZ.len()];
        let mut waveform = keyboard::send(&input.bytes, INPUT_START, hz);
        waveform.extend(
            [Change::Switches(input.switches), Change::Buttons(input.buttons)]
                .map(|change| (INPUT_START, change)),
        );
        let serial = terminal::send(
            &input.serial,
            INPUT_START,
            terminal::RATES[frame as usize % terminal::RATES.len()],
        );
        Self { waveform, serial, mouse: input.mouse, ..Self::default() }
    }
}

/// What one hardware frame left at the pins.
#[derive(Serialize, Deserialize)]
pub struct Observation {
    /// The picture that the monitor received.
    pub picture: Picture,
    /// The memory at the frame's end, and the state registers as they were just before the next input arrived.
    pub state: State,
    /// What the LEDs and the displays show.
    pub lights: Lights,
    /// What the design sent to the terminal.
    pub serial: Vec<u8>,
    /// The samples of the request's probe, one after another. A signal that the design lacks gives `None`.
    pub samples: Vec<Option<u32>>,
    /// The cycle of the last write to the request's word.
    pub written_in: Option<u32>,
    /// Both readings of each state register, in the order of [`Setup::registers`].
    pub readings: Readings,
    /// The whole circuit's state, if the [`Upkeep`] asks for it.
    pub snapshot: Option<Snapshot>,
}

/// For each state register, its value just before the next input arrives and its value as the frame ends, or `None` if
/// the Verilog lacks it.
pub type Readings = Vec<Option<[u32; 2]>>;

/// The design broke a rule of its pins, or stopped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Violation {
    /// What went wrong, in words.
    pub cause: String,
    /// The cycle in which it happened, from the start of the hardware frame, if that is known.
    pub cycle: Option<u32>,
}

/// A compiled design, wired to its pin models. Verilog can end the process that runs it, so use a bench only in a child
/// process, as [`Simulation`](crate::engine::Simulation) does.
pub struct Bench {
    model: Model,
    setup: Setup,
    sram: Sram,
    sdram: Option<Sdram>,
    dvi: Option<dvi::Receiver>,
    monitor: Monitor,
    player: Player,
    /// Whether the video ran before the PLL had locked, which the first frame reports.
    is_hasty: bool,
    half_cycles: u64,
    /// Cycles since this hardware frame began.
    cycle: u32,
    /// Cycles from power-up to the start of this hardware frame.
    frame_start: u64,
    /// The state registers, just before the next input arrived.
    early: Vec<Option<u32>>,
    /// The request's word, and the cycle of the last write to it.
    watched: Option<(usize, Option<u32>)>,
}

impl Bench {
    /// Loads the design, and runs it until the PLL locks. The process's current folder must be the library's, so that
    /// `$readmemh` finds its files.
    pub fn power_up(setup: Setup) -> Result<Self, LoadError> {
        #[expect(unsafe_code, reason = "the library is one that `compile` made from our own shim")]
        let mut model = unsafe { Model::load(&setup.library, Some(setup.seed))? };
        if setup.has_dvi {
            model.run_fast_clock();
        }
        let mut bench = Self {
            model,
            sram: Sram::new(setup.stuck),
            sdram: setup.memories.has_sdram.then(|| Sdram::new(setup.sdram_stuck)),
            dvi: setup.has_dvi.then(dvi::Receiver::default),
            monitor: Monitor::new(setup.port),
            player: Player::new(setup.keyboard),
            is_hasty: false,
            half_cycles: 0,
            cycle: 0,
            frame_start: 0,
            early: Vec::new(),
            watched: None,
            setup,
        };
        bench.run_unlocked(PLL_LOCK_CYCLES);
        let stimulus = PLL_LOCKED.write(bench.player.stimulus(), 0);
        let syncs =
            Vec::from_iter((0..PLL_WARM_UP_CYCLES).map(|_| VGA_VS_N.read(bench.model.cycle(stimulus).cycle)));
        bench.is_hasty = syncs.windows(2).any(|pair| pair[0] != pair[1]);
        Ok(bench)
    }

    /// Returns a number that keeps changing while any bench in this process runs a frame.
    pub fn progress() -> u64 {
        PROGRESS.load(Relaxed)
    }

    /// Runs one hardware frame. Fails if the design breaks a rule of its pins, or shows no picture in three frames'
    /// time.
    pub fn run_frame(&mut self, mut request: Request) -> Result<Observation, Violation> {
        if self.is_hasty {
            let cause =
                "the video ran before the PLL had locked; the design must wait for `locked`".to_owned();
            return Err(Violation { cause, cycle: None });
        }
        (self.frame_start, self.cycle) = (self.now(), 0);
        if let Some(hand) = &mut self.setup.hand {
            request.waveform = hand.play(request.waveform);
        }
        self.player.begin(self.frame_start, &request);
        self.watched = request.word.map(|word| (word, None));
        let mut sampler = request.probe.and_then(|probe| Sampler::attach(&mut self.model, &probe));
        let result = self.play(request.trace, sampler.as_mut()).and_then(|()| self.end_frame());
        self.model.stop_trace();
        let result = result.and_then(|serial| {
            let memory = if self.setup.may_be_held { Vec::new() } else { self.read_memory()? };
            request.patches.into_iter().try_for_each(|patch| self.patch(patch)).map(|()| (serial, memory))
        });
        let (serial, memory) = result.map_err(|cause| Violation { cause, cycle: Some(self.cycle) })?;

        let readings =
            self.early.iter().zip(self.read_registers()).map(|(early, late)| Some([(*early)?, late?]));
        let readings = Readings::from_iter(readings);
        let registers = self
            .setup
            .registers
            .iter()
            .zip(&self.early)
            .filter_map(|(it, value)| Some((&it.holds, (*value)?)));
        let state = State::default().with_registers(registers).with_memory(memory);
        let (written_in, snapshot) = (self.watched.and_then(|(_, cycle)| cycle), self.keep_up());
        let lights = lights_of(self.model.on_demand());
        let samples = sampler.map(|sampler| sampler.samples).unwrap_or_default();
        Ok(Observation {
            picture: self.monitor.picture().clone(),
            state,
            lights,
            serial,
            samples,
            written_in,
            readings,
            snapshot,
        })
    }

    fn play(
        &mut self,
        trace: Option<(Range<u32>, PathBuf)>,
        mut sampler: Option<&mut Sampler>,
    ) -> Result<(), String> {
        let trace_edges = trace.as_ref().map_or([CYCLE_LIMIT; 2], |(cycles, _)| [cycles.start, cycles.end]);
        while self.cycle < CYCLE_LIMIT {
            if self.cycle == INPUT_START {
                self.early = self.read_registers();
            }
            match &trace {
                Some((cycles, path)) if cycles.start == self.cycle && !self.model.start_trace(path) => {
                    return Err(format!("cannot write {}", path.display()));
                }
                Some((cycles, _)) if cycles.end == self.cycle => self.model.stop_trace(),
                _ => {}
            }

            let is_watched = sampler.is_some() || self.watched.is_some();
            let rest =
                self.player.act(self.now()).min(if is_watched { 1 } else { CYCLE_LIMIT.into() }) as u32;
            let events = trace_edges.into_iter().chain([INPUT_START, self.cycle + rest]);
            let until = events.filter(|cycle| *cycle > self.cycle).fold(CYCLE_LIMIT, u32::min);
            if !self.player.is_locked() {
                self.run_unlocked(until);
                continue;
            }
            let writes = self.writes();
            let sight = self.run_locked(until)?;
            self.note_write(writes);
            sampler.iter_mut().for_each(|sampler| sampler.look(&self.model));
            match sight {
                Sight::Nothing => {}
                Sight::Synced => self.write_registers()?,
                Sight::Picture => return Ok(()),
            }
        }
        Err("VGA: no vertical sync for three frames".into())
    }

    /// Makes the checks that are due at a frame's end, and returns what the terminal has received.
    fn end_frame(&mut self) -> Result<Vec<u8>, String> {
        self.check_writes()?;
        self.sdram.iter().try_for_each(Sdram::check_deadlines).map_err(from("SDRAM"))?;
        self.player.take_serial(self.now())
    }

    /// Runs to cycle `until`, or to the first thing that the monitor, the keyboard or the terminal sees.
    fn run_locked(&mut self, until: u32) -> Result<Sight, String> {
        let (stimulus, slow_pins) = (self.player.stimulus(), self.player.last_seen());
        while self.cycle < until {
            let answer = self.sdram.as_ref().and_then(Sdram::output);
            let answer = answer.map_or(0, |word| SDRAM_WORD.write(SDRAM_ANSWERS.mask(), word.into()));
            let outputs = self.model.cycle(SRAM_WORD.write(stimulus | answer, self.sram.output().into()));
            self.cycle += 1;
            PROGRESS.store(self.half_cycles, Relaxed);
            for pins in outputs.edges {
                self.half_cycles += 1;
                self.sram.watch(self.half_cycles, pins & sram::PINS).map_err(from("SRAM"))?;
            }
            if let Some(sdram) = &mut self.sdram {
                sdram.watch(outputs.cycle, outputs.edges[0]).map_err(from("SDRAM"))?;
            }
            let sight = match &mut self.dvi {
                None => self.monitor.watch(outputs.cycle & monitor::PINS)?,
                Some(dvi) => self
                    .monitor
                    .watch(dvi.watch(outputs.cycle)?)
                    .map_err(|it| it.replacen("VGA", "DVI", 1))?,
            };
            if sight != Sight::Nothing || SLOW_PINS.read(outputs.cycle ^ slow_pins) != 0 {
                self.player.watch(self.now(), outputs.cycle)?;
                return Ok(sight);
            }
        }
        Ok(Sight::Nothing)
    }

    /// Runs to cycle `until` with the PLL unlocked. The pins mean nothing then, so the pin models start afresh.
    fn run_unlocked(&mut self, until: u32) {
        let stimulus = PLL_LOCKED.write(self.player.stimulus(), 0);
        (self.cycle..until).for_each(|_| _ = self.model.cycle(stimulus));
        self.cycle = until;
        self.sram.interrupt();
        self.sdram.iter_mut().for_each(Sdram::interrupt);
        self.dvi.iter_mut().for_each(|dvi| *dvi = dvi::Receiver::default());
        self.monitor.lose_sync();
        self.player.lose_host(self.now());
    }

    fn now(&self) -> u64 {
        self.frame_start + u64::from(self.cycle)
    }
}

/// Unpacks the LEDs and the displays from the word in which the wrapper packs them.
pub(crate) fn lights_of(pins: u128) -> Lights {
    Lights::from_pins(LEDS.read_wide(pins) as u32, SEGMENTS.read_wide(pins))
}

/// Verilator's name for the instance at this path from the top module. The top module's own path is empty.
fn scope(instance: &str) -> String {
    format!("{TOP}.{instance}").trim_end_matches('.').to_owned()
}

fn from(chip: &str) -> impl Fn(&str) -> String {
    move |cause| format!("{chip}: {cause}")
}
