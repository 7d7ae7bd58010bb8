//! The testbench round the sand game.

use std::ops::Range;
use std::path::PathBuf;

use sandgate_constraints::Board;
use sandgate_gen::Project;
use sandgate_gen::verilog::StateRegister;
use sandgate_model::sand::{Controls, World};
use sandgate_model::{Inputs, Lights, Picture};
use sandgate_rules::geometry::Point;
use sandgate_rules::sand::{CellWidth, Element, RuleSet};
use sandgate_verilated_sys::LoadError;
use serde::{Deserialize, Serialize};

use crate::compile::Files;
use crate::layout::Memories;
use crate::pins::Waveform;
use crate::pins::keyboard::Keyboard;
use crate::pins::sram::StuckLines;
pub use crate::testbench::{INPUT_START, MAX_BYTES_PER_FRAME, Violation};
use crate::{sand, testbench};

pub const PLL: &str = sandgate_gen::project::PLL;

/// The files that are compiled.
pub fn sources(project: &Project) -> Files {
    project.upgrade().map_or_else(|_| project.files.clone(), |project| testbench::sources(&project, None))
}

/// They are the same for all rules and boards.
pub(super) fn state_registers() -> Vec<StateRegister> {
    let project =
        Board::all().find_map(|board| sandgate_gen::sand::project(&RuleSet::default(), &board).ok());
    project.expect("tests generate the default game").state
}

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

impl Setup {
    pub(super) fn upgrade(self) -> testbench::Setup {
        testbench::Setup {
            library: self.library,
            seed: self.seed,
            regions: vec![sand::region(self.cell_width)],
            registers: state_registers(),
            values: self.controls.map(|controls| sand::registers(&controls).registers),
            stuck: self.stuck,
            sdram_stuck: StuckLines::default(),
            memories: Memories::SRAM,
            has_dvi: false,
            may_be_held: false,
            keyboard: Keyboard::default(),
        }
    }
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
    /// Delivers the `inputs` for the next update.
    pub fn delivering(inputs: &Inputs, frame: u32) -> Self {
        Self { waveform: testbench::Request::delivering(&inputs.into(), frame).waveform, ..Self::default() }
    }

    pub(super) fn upgrade(self, width: CellWidth) -> testbench::Request {
        let patches = sand::patches(&self.paint, width);
        testbench::Request { waveform: self.waveform, patches, trace: self.trace, ..Default::default() }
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

    pub(super) fn of(seen: testbench::Observation, width: CellWidth) -> Self {
        Self { picture: seen.picture, cells: sand::unpack(&seen.state.memory, width), lights: seen.lights }
    }
}

pub struct Bench(testbench::Bench, CellWidth);

impl Bench {
    /// The process's current folder must be the library's, for `$readmemh`.
    pub fn power_up(setup: Setup) -> Result<Self, LoadError> {
        let width = setup.cell_width;
        Ok(Self(testbench::Bench::power_up(setup.upgrade())?, width))
    }

    pub fn run_frame(&mut self, request: Request) -> Result<Observation, Violation> {
        Ok(Observation::of(self.0.run_frame(request.upgrade(self.1))?, self.1))
    }
}
