//! A board: its device, its clock and its pins.

mod file;
mod pins;
mod wires;

use serde::Deserialize;

use crate::family::Family;
use crate::pll::{Limits, Pll};
use crate::wiring::Wire;

const ALTERA: [(&str, &str); 2] = [
    (include_str!("../boards/de2.toml"), include_str!("../boards/de2.csv")),
    (include_str!("../boards/de2-115.toml"), include_str!("../boards/de2-115.csv")),
];
const ULX3S: (&str, &str) = (include_str!("../boards/ulx3s.toml"), include_str!("../boards/ulx3s.csv"));
/// It is sold with these too, and a bitstream is for one chip.
const SMALLER_ULX3S: [&str; 3] = ["45F", "25F", "12F"];

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    pub name: String,
    pub title: String,
    /// The top-level module that wires a design to this board.
    pub top: String,
    pub family: String,
    pub device: String,
    /// The edition of Quartus that builds for the device, if one does.
    pub quartus: String,
    pub logic_elements: u32,
    pub ram_block: String,
    pub ram_blocks: u32,
    /// Of 18 by 18 bits.
    #[serde(default)]
    pub multipliers: u32,
    /// Data bits in a RAM block, without parity.
    pub ram_block_bits: u32,
    pub clock: Clock,
    #[serde(skip)]
    pub(crate) details: Details,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Details {
    pub family: Family,
    pub pll: Pll,
    pub ecp5: Option<Ecp5>,
    pub timing: PinTiming,
    pub pins: Vec<Pin>,
    /// Of every peripheral that it has.
    pub wires: Vec<Wire>,
    /// The peripherals that a design must do without.
    pub absent: Vec<&'static str>,
    /// Its file, with the pin list inside.
    pub text: String,
}

/// What the open tools need to know of a chip, beside its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ecp5 {
    /// The device, as nextpnr takes it.
    flag: String,
    package: String,
    speed: u8,
    /// openFPGALoader's name for the board, if it has one.
    pub programmer: Option<String>,
}

impl Ecp5 {
    pub fn nextpnr_arguments(&self) -> [String; 5] {
        [&self.flag, "--package", &self.package, "--speed", &self.speed.to_string()].map(str::to_owned)
    }
}

/// The oscillator, and the PLL that makes the system clock from it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clock {
    pub port: String,
    pub period_ps: u32,
    pub multiply: u32,
    pub divide: u32,
    /// The widths of `altpll`'s `inclk` and `clk` ports in this family.
    pub pll_inputs: u32,
    pub pll_outputs: u32,
}

/// What the timing at the SRAM's and the DAC's pins rests on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PinTiming {
    /// The earliest and the latest that a pin may follow its clock edge. They are under half a cycle apart, so
    /// pins switched by different edges, rising or falling, cannot overtake each other.
    pub clock_to_pin_ns: [f64; 2],
    pub sram_needs_minimum_current: bool,
}

impl Default for PinTiming {
    fn default() -> Self {
        Self { clock_to_pin_ns: [0.0, 9.0], sram_needs_minimum_current: true }
    }
}

impl Clock {
    pub fn system_period_ns(&self) -> f64 {
        f64::from(self.period_ps) * f64::from(self.divide) / f64::from(self.multiply) / 1000.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Input,
    Output,
    InOut,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Pin {
    /// A port's name, with an index if it is a bus.
    pub signal: String,
    pub pin: String,
    pub direction: Direction,
    pub io_standard: String,
}

/// A port of a design's top-level module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Port {
    pub name: String,
    pub width: usize,
    pub direction: Direction,
}

impl Port {
    /// As a constraint file names one of its bits.
    pub fn bit_name(&self, bit: usize) -> String {
        if self.width == 1 { self.name.clone() } else { format!("{}[{bit}]", self.name) }
    }
}

/// Quartus only warns of these, and then picks a pin itself.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PinError {
    #[error("the port {0} has no pin on this board")]
    NoPin(String),
    #[error("the port {0} points the other way from its pin")]
    WrongDirection(String),
}

impl Board {
    /// The built-in boards that Quartus builds for.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::built_in().take(ALTERA.len())
    }

    pub fn built_in() -> impl Iterator<Item = Self> {
        let smaller = SMALLER_ULX3S.map(|size| {
            let name = format!("name = \"ulx3s-{}\"", size.to_lowercase());
            (ULX3S.0.replace("name = \"ulx3s\"", &name).replace("85F", size), ULX3S.1)
        });
        let files = ALTERA.into_iter().chain([ULX3S]).map(|(text, pins)| (text.to_owned(), pins));
        files.chain(smaller).map(|(text, pins)| {
            file::parse("", &text, |name| Ok((name.to_owned(), pins.to_owned())))
                .expect("tests load every board")
        })
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::built_in().find(|board| board.name.eq_ignore_ascii_case(name))
    }

    /// Whether it has pins for this peripheral.
    pub fn has(&self, peripheral: &str) -> bool {
        self.details.wires.iter().any(|wire| wire.peripheral == peripheral)
    }

    pub fn ecp5(&self) -> Option<&Ecp5> {
        self.details.ecp5.as_ref()
    }

    pub fn pll(&self) -> Pll {
        self.details.pll
    }

    pub fn pll_limits(&self) -> &Limits {
        &self.details.family.pll
    }

    /// The pin that the board's list gives one bit of a port.
    pub fn pin_of(&self, port: &str, bit: usize) -> Option<&Pin> {
        pins::find(&self.details.pins, port, bit)
    }

    /// The pins that lead to one of its peripherals.
    pub fn pins_in_use(&self) -> Vec<&Pin> {
        let wires = self.details.wires.iter();
        wires.flat_map(|wire| wire.bits.clone().filter_map(|bit| self.pin_of(&wire.port, bit))).collect()
    }

    /// Its file, with the pin list inside.
    pub fn text(&self) -> &str {
        &self.details.text
    }

    /// Whether its name is enough to find it again, however its file was laid out.
    pub fn is_built_in(&self) -> bool {
        Self::named(&self.name).is_some_and(|mut own| {
            own.details.text.clone_from(&self.details.text);
            own == *self
        })
    }

    /// How many pins the board has for this bus.
    pub fn bus_width(&self, name: &str) -> usize {
        pins::bus_width(&self.details.pins, name)
    }

    /// The pin of each bit of each port.
    pub fn pins_of(&self, ports: &[Port]) -> Result<Vec<&Pin>, PinError> {
        let bits = ports.iter().flat_map(|port| (0..port.width).map(move |bit| (port, bit)));
        bits.map(|(port, bit)| {
            let signal = port.bit_name(bit);
            match pins::find(&self.details.pins, &port.name, bit) {
                None => Err(PinError::NoPin(signal)),
                Some(pin) if pin.direction == port.direction || pin.direction == Direction::InOut => Ok(pin),
                Some(_) => Err(PinError::WrongDirection(signal)),
            }
        })
        .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn port(name: &str, width: usize, direction: Direction) -> [Port; 1] {
        [Port { name: name.to_owned(), width, direction }]
    }

    #[test]
    fn each_built_in_board_gets_the_pll_that_public_projects_use() {
        let ratio = |board: Board| format!("{} {}/{}", board.name, board.clock.multiply, board.clock.divide);
        assert_eq!(
            Vec::from_iter(Board::built_in().map(ratio)).join(", "),
            "de2 28/15, de2-115 126/125, ulx3s 2/1, ulx3s-45f 2/1, ulx3s-25f 2/1, ulx3s-12f 2/1"
        );
    }

    #[test]
    fn a_port_needs_a_pin_that_points_its_way() {
        let de2 = Board::named("DE2").unwrap();
        assert_eq!(de2.pins_of(&port("KEY", 4, Direction::Input)).unwrap()[0].pin, "PIN_G26");
        assert_eq!(
            de2.pins_of(&port("KEY", 5, Direction::Input)).unwrap_err(),
            PinError::NoPin("KEY[4]".into())
        );
        let backwards = de2.pins_of(&port("CLOCK_27", 1, Direction::Output)).unwrap_err();
        assert_eq!(backwards, PinError::WrongDirection("CLOCK_27".into()));
    }
}
