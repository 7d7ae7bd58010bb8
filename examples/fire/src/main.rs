//! Flames on a grid of 160x120 cells. The space bar turns their fuel off and on.

mod hardware;
mod model;
mod noise;

use std::path::Path;
use std::sync::Arc;

use sandgate::document::{InputError, Table};
use sandgate::hdl::Block;
use sandgate::{Color, Design, Layout, Model, Region, Target, scenes};

// The facts that the model and the hardware share. They share no logic.
const COLUMNS: u64 = 160;
const CELLS: u64 = 120 * COLUMNS;
/// The two rows from this cell on are the fuel.
const FUEL: u64 = CELLS - 2 * COLUMNS;
const HOTTEST: u64 = 47;
const SEED: u64 = 0x2545_F491;

/// Black, then red, yellow and white.
fn color_of(heat: u64) -> Color {
    Color(
        [(0, 14), (14, 11), (34, 19)].map(|(from, slope)| (heat.saturating_sub(from) * slope).min(255) as u8),
    )
}

struct Fire;

impl Design for Fire {
    fn name(&self) -> &'static str {
        "fire"
    }

    fn summary(&self) -> &'static str {
        "A fire effect"
    }

    fn core(&self, target: &Target) -> Box<dyn Block> {
        Box::new(hardware::Fire::new(target))
    }

    fn model(&self, _scene: &Table, _folder: &Path) -> Result<Box<dyn Model>, InputError> {
        Ok(Box::new(model::Fire::cold()))
    }

    fn layout(&self) -> Arc<dyn Layout> {
        Arc::new(Fire)
    }

    fn gallery(&self) -> &'static [(&'static str, &'static str)] {
        scenes!["flicker"]
    }
}

impl Layout for Fire {
    fn regions(&self) -> Vec<Region> {
        vec![Region::ram("heat", CELLS as usize, 6)]
    }
}

fn main() -> std::process::ExitCode {
    sandgate::main(vec![Box::new(Fire)])
}
