//! A logo that bounces round the screen, and that the arrow keys turn.

mod hardware;
mod model;

use std::path::Path;

use sandgate::document::{InputError, Table};
use sandgate::hdl::Block;
use sandgate::{Design, Model, Target, scenes};

// The facts that the model and the hardware share. They share no logic.
const SIZE: u64 = 64;
const LAST_X: u64 = 640 - SIZE;
const LAST_Y: u64 = 480 - SIZE;
/// It takes the next at each bounce.
const COLORS: [u32; 4] = [0xeecc80, 0x4080ff, 0xff6040, 0x40c060];

struct Logo;

impl Design for Logo {
    fn name(&self) -> &'static str {
        "logo"
    }

    fn summary(&self) -> &'static str {
        "A bouncing logo"
    }

    fn core(&self, target: &Target) -> Box<dyn Block> {
        Box::new(hardware::Logo::new(target))
    }

    fn model(&self, scene: &Table, _: &Path) -> Result<Box<dyn Model>, InputError> {
        let x = scene.read("x", |x| x.integer(0..=LAST_X))?.unwrap_or(0);
        let y = scene.read("y", |y| y.integer(0..=LAST_Y))?.unwrap_or(0);
        Ok(Box::new(model::Logo::at(x, y)))
    }

    fn fields(&self) -> &'static [&'static str] {
        &["x", "y"]
    }

    fn gallery(&self) -> &'static [(&'static str, &'static str)] {
        scenes!["corner"]
    }

    fn controls(&self) -> &'static [(&'static str, &'static str)] {
        &[("arrows", "turn")]
    }
}

fn main() -> std::process::ExitCode {
    sandgate::main(vec![Box::new(Logo)])
}

#[test]
fn the_hardware_keeps_to_what_rust_hdl_translates() {
    sandgate::hdl::check_subset("src").unwrap();
}
