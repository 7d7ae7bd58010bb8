//! The testbench: a compiled design among its pin models, run a frame at a time.
//!
//! A *hardware frame* ends with the last visible pixel. In hardware frame N the design runs update N while it shows
//! picture N - 1, and the inputs for update N + 1 arrive. The first one clears the SRAM.

mod layout;
mod sources;
mod state;

use std::ops::Range;
use std::path::PathBuf;

use sandgate_model::sand::{Controls, World};
use sandgate_model::{Inputs, Lights, Picture};
use sandgate_rules::geometry::Point;
use sandgate_rules::sand::{CELLS, CellWidth, Element, RuleSet};
use sandgate_verilated_sys::{LoadError, Model};
use serde::{Deserialize, Serialize};

pub use self::sources::{PLL, sources};
use crate::pins::keyboard::{Device, Keyboard};
use crate::pins::monitor::{Monitor, Sight};
use crate::pins::sram::{Sram, StuckLines};
use crate::pins::{CYCLES_PER_FRAME, CYCLES_PER_LINE, Change, Waveform, keyboard};

/// Inputs start here: after the latch, and in the first frame also after the reset and the first vertical sync.
pub const INPUT_START: u32 = 15 * CYCLES_PER_LINE;
/// As many as fit the rest of a frame at the slowest PS/2 clock, even after the keyboard's reset.
pub const MAX_BYTES_PER_FRAME: usize = 12;
/// A frame in which the PLL loses lock can take two.
const CYCLE_LIMIT: u32 = 3 * CYCLES_PER_FRAME;
const PLL_LOCK_CYCLES: u32 = 16;
const GAME_SCOPE: &str = "TOP.bench.dut.game";

/// The fields of bench.v's `stimulus`, by their lowest bit.
const SWITCHES: u32 = 16;
const BUTTONS: u32 = 34;
const PS2_LINES: u32 = 38;
const PLL_LOCKED: u32 = 40;
/// `each_cycle` has the VGA pins below this bit, and the PS/2 pins from it on.
const PS2_PINS: u32 = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub library: PathBuf,
    pub cell_width: CellWidth,
    /// Picks the registers' values at power-up.
    pub seed: u16,
    /// Written into the state registers at the first vertical sync. Without it, the run uses the pins alone.
    pub controls: Option<Controls>,
    pub stuck: StuckLines,
}

/// One hardware frame's work.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Request {
    pub waveform: Waveform,
    /// Written into the SRAM after the frame, once its cells have been read.
    pub paint: Vec<(Point, Element)>,
    /// Cycles of this frame to write to an FST file.
    pub trace: Option<(Range<u32>, PathBuf)>,
}

impl Request {
    /// Delivers the `inputs` for the next update. The keyboard's clock changes with `frame`, over its whole range.
    pub fn delivering(inputs: &Inputs, frame: u32) -> Self {
        let hz = keyboard::RATES_HZ[frame as usize % keyboard::RATES_HZ.len()];
        let mut waveform = keyboard::send(&inputs.bytes, INPUT_START, hz);
        waveform.extend(
            [Change::Switches(inputs.switches), Change::Buttons(inputs.buttons)]
                .map(|change| (INPUT_START, change)),
        );
        Self { waveform, ..Self::default() }
    }
}

/// What one hardware frame left at the pins.
#[derive(Serialize, Deserialize)]
pub struct Observation {
    pub picture: Picture,
    /// The codes in the SRAM bank just written, in reading order.
    #[serde(with = "serde_bytes")]
    pub cells: Vec<u8>,
    pub lights: Lights,
}

impl Observation {
    pub fn world(&self, rules: &RuleSet) -> World {
        World::from_fn(rules.edge, |point| Element(self.cells[point.index()]))
    }
}

/// The design broke a rule of its pins, or stopped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Violation {
    pub cause: String,
    /// From the start of the hardware frame, where that is known.
    pub cycle: Option<u32>,
}

pub struct Bench {
    model: Model,
    setup: Setup,
    sram: Sram,
    monitor: Monitor,
    keyboard: Device,
    /// The stimulus, without the SRAM's word and the keyboard's lines.
    inputs: u64,
    half_cycles: u64,
    /// Cycles since this hardware frame began.
    cycle: u32,
    /// Cycles from power-up to the start of this hardware frame.
    frame_start: u64,
}

impl Bench {
    /// The process's current folder must be the library's, for `$readmemh`.
    pub fn power_up(setup: Setup) -> Result<Self, LoadError> {
        Self::power_up_with(Keyboard::default(), setup)
    }

    pub(crate) fn power_up_with(keyboard: Keyboard, setup: Setup) -> Result<Self, LoadError> {
        let mut bench = Self {
            model: Model::open(&setup.library, setup.seed)?,
            sram: Sram::new(setup.stuck),
            monitor: Monitor::default(),
            keyboard: Device::new(keyboard),
            inputs: 0,
            half_cycles: 0,
            cycle: 0,
            frame_start: 0,
            setup,
        };
        bench.run_unlocked(PLL_LOCK_CYCLES);
        bench.apply(Change::PllLocked(true));
        Ok(bench)
    }

    pub fn run_frame(&mut self, request: Request) -> Result<Observation, Violation> {
        (self.frame_start, self.cycle) = (self.now(), 0);
        let result = self.play(request.waveform, request.trace);
        self.model.stop_trace();
        result.map_err(|cause| Violation { cause, cycle: Some(self.cycle) })?;

        let start = self.sram.last_written() / layout::BANK_WORDS * layout::BANK_WORDS;
        let bank = &mut self.sram.words()[start..];
        let cells = layout::read(bank, self.setup.cell_width);
        request
            .paint
            .into_iter()
            .for_each(|(point, element)| layout::write(bank, self.setup.cell_width, point, element));
        let lights = self.model.on_demand();
        Ok(Observation {
            picture: self.monitor.picture().clone(),
            cells,
            lights: Lights::from_pins((lights >> 64) as u32, lights as u64),
        })
    }

    fn play(&mut self, mut waveform: Waveform, trace: Option<(Range<u32>, PathBuf)>) -> Result<(), String> {
        waveform.sort_by_key(|(cycle, _)| *cycle);
        self.keyboard.type_in(self.frame_start, &waveform);
        let mut changes = waveform.into_iter().peekable();
        let trace_edges = trace.as_ref().map_or([CYCLE_LIMIT; 2], |(cycles, _)| [cycles.start, cycles.end]);
        while self.cycle < CYCLE_LIMIT {
            while let Some((_, change)) = changes.next_if(|(cycle, _)| *cycle <= self.cycle) {
                self.apply(change);
            }
            match &trace {
                Some((cycles, path)) if cycles.start == self.cycle && !self.model.start_trace(path) => {
                    return Err(format!("cannot write {}", path.display()));
                }
                Some((cycles, _)) if cycles.end == self.cycle => self.model.stop_trace(),
                _ => {}
            }

            let rest = self.keyboard.act(self.now()).min(CYCLE_LIMIT.into()) as u32;
            let events = changes
                .peek()
                .map(|(cycle, _)| *cycle)
                .into_iter()
                .chain(trace_edges)
                .chain([self.cycle + rest]);
            let until = events.filter(|cycle| *cycle > self.cycle).fold(CYCLE_LIMIT, u32::min);
            if self.inputs >> PLL_LOCKED & 1 == 0 {
                self.run_unlocked(until);
                continue;
            }
            match self.run_locked(until)? {
                Sight::Nothing => {}
                Sight::Synced => self.write_state()?,
                Sight::Picture => return self.check_writes(),
            }
        }
        Err("VGA: no vertical sync for three frames".into())
    }

    /// Runs to cycle `until`, or to the first thing that the monitor or the keyboard sees.
    fn run_locked(&mut self, until: u32) -> Result<Sight, String> {
        let (stimulus, ps2_pins) = (self.stimulus(), self.keyboard.last_seen());
        while self.cycle < until {
            let outputs = self.model.cycle(stimulus | u64::from(self.sram.output()));
            self.cycle += 1;
            for pins in outputs.edges {
                self.half_cycles += 1;
                self.sram.watch(self.half_cycles, pins).map_err(|cause| format!("SRAM: {cause}"))?;
            }
            let sight = self.monitor.watch(outputs.cycle & ((1 << PS2_PINS) - 1))?;
            let pins = (outputs.cycle >> PS2_PINS) as u8;
            if sight != Sight::Nothing || pins != ps2_pins {
                self.keyboard.watch(self.now(), pins).map_err(|cause| format!("PS/2: {cause}"))?;
                return Ok(sight);
            }
        }
        Ok(Sight::Nothing)
    }

    /// A stray write beside the world would never show in its cells.
    fn check_writes(&mut self) -> Result<(), String> {
        let (writes, words) = (self.sram.take_writes(), CELLS * self.setup.cell_width.bits() / 16);
        if writes == words {
            Ok(())
        } else {
            Err(format!("SRAM: {writes} words were written, and a world has {words}"))
        }
    }

    /// Without a lock the pins mean nothing.
    fn run_unlocked(&mut self, until: u32) {
        let stimulus = self.stimulus();
        (self.cycle..until).for_each(|_| _ = self.model.cycle(stimulus));
        self.cycle = until;
        self.sram.interrupt();
        self.monitor.lose_sync();
        self.keyboard.lose_host(self.now());
    }

    fn now(&self) -> u64 {
        self.frame_start + u64::from(self.cycle)
    }

    fn stimulus(&self) -> u64 {
        self.inputs | u64::from(self.keyboard.lines()) << PS2_LINES
    }

    fn apply(&mut self, change: Change) {
        let (low, bits, value) = match change {
            Change::Switches(up) => (SWITCHES, BUTTONS - SWITCHES, up.into()),
            Change::Buttons(pressed) => (BUTTONS, PS2_LINES - BUTTONS, pressed.into()),
            // The keyboard has these, and chooses their moment.
            Change::Ps2Clock(_) | Change::Ps2Data(_) => return,
            Change::PllLocked(locked) => (PLL_LOCKED, 1, u64::from(locked)),
        };
        let mask = ((1 << bits) - 1) << low;
        self.inputs = self.inputs & !mask | value << low & mask;
    }

    fn write_state(&mut self) -> Result<(), String> {
        for register in self.setup.controls.take().iter().flat_map(state::registers) {
            if !self.model.poke(&format!("{GAME_SCOPE}.{}", register.instance), register.name, register.value)
            {
                return Err(format!(
                    "the design has no register {}.{} to start the scene with",
                    register.instance, register.name
                ));
            }
        }
        Ok(())
    }
}
