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
/// The ULX3S is also sold with these smaller chips. A bitstream suits only one chip, so each counts as a board.
const SMALLER_ULX3S: [&str; 3] = ["45F", "25F", "12F"];

/// An FPGA board, as its file describes it. Get one from [`Board::named`] or [`Board::open`].
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    /// The short name that `--board` takes, such as `de2`.
    pub name: String,
    /// The name that messages and generated files use, such as `Altera DE2`.
    pub title: String,
    /// The name of the top-level module that wires a design to this board.
    pub top: String,
    /// The FPGA's family, such as `Cyclone II` or `ECP5`.
    pub family: String,
    /// The FPGA's part number, such as `EP2C35F672C6` or `LFE5U-85F`.
    pub device: String,
    /// The edition of Quartus that builds for the device. It is empty for an ECP5.
    pub quartus: String,
    /// How many logic elements the device has. Each holds one LUT and one register.
    pub logic_elements: u32,
    /// The vendor's name for the device's RAM blocks, such as `M4K`.
    pub ram_block: String,
    /// How many RAM blocks the device has.
    pub ram_blocks: u32,
    /// How many multipliers of 18 by 18 bits the device has.
    #[serde(default)]
    pub multipliers: u32,
    /// How many data bits one RAM block holds, not counting parity.
    pub ram_block_bits: u32,
    /// The board's oscillator, and how the system clock is made from it.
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
    /// The wires of every peripheral that the board has.
    pub wires: Vec<Wire>,
    /// The peripherals that the file gives as `none`. A design that has one of them runs without it.
    pub absent: Vec<&'static str>,
    /// The text of the board's file, with the pin list written into it.
    pub text: String,
}

/// What Yosys, nextpnr and openFPGALoader need to know of an ECP5 board, beside the device's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ecp5 {
    /// The flag that selects the device in nextpnr, such as `--85k`.
    flag: String,
    package: String,
    speed: u8,
    /// openFPGALoader's name for the board, if it has one.
    pub programmer: Option<String>,
}

impl Ecp5 {
    /// The arguments that give nextpnr-ecp5 the device, its package and its speed grade.
    pub fn nextpnr_arguments(&self) -> [String; 5] {
        [&self.flag, "--package", &self.package, "--speed", &self.speed.to_string()].map(str::to_owned)
    }
}

/// The oscillator, and the PLL that makes the system clock from it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clock {
    /// The top-level port that the oscillator drives, such as `CLOCK_27`.
    pub port: String,
    /// The oscillator's period, in picoseconds.
    pub period_ps: u32,
    /// The system clock's frequency is the oscillator's times `multiply`, divided by `divide`.
    pub multiply: u32,
    /// The denominator of that ratio, which is in lowest terms.
    pub divide: u32,
    /// The width of the PLL's port for clocks in, which is `inclk` on an `altpll`. It depends on the family.
    pub pll_inputs: u32,
    /// The width of the PLL's port for clocks out, which is `clk` on an `altpll`.
    pub pll_outputs: u32,
}

/// The figures from which the constraints on the SRAM's and the video DAC's pins are made.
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
    /// The period of the system clock that the PLL really makes on this board, in nanoseconds.
    pub fn system_period_ns(&self) -> f64 {
        f64::from(self.period_ps) * f64::from(self.divide) / f64::from(self.multiply) / 1000.0
    }
}

/// Which way a port or a pin points, as seen from the module or the FPGA that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// It is driven from outside.
    Input,
    /// It is driven from inside.
    Output,
    /// Either side may drive it, as on a memory's data bus.
    InOut,
}

/// One row of a board's pin list.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Pin {
    /// A port's name, with an index if it is a bus.
    pub signal: String,
    /// The pin of the package, as the board's tool names it: `PIN_G26` for Quartus, or `G2` on an ECP5.
    pub pin: String,
    /// Which way the board lets this pin point. An `InOut` pin may serve any port.
    pub direction: Direction,
    /// The I/O standard, such as `3.3-V LVTTL`. On an ECP5 the pin's other settings follow it, as in `LVCMOS33 DRIVE=4`.
    pub io_standard: String,
}

/// A port of a design's top-level module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Port {
    /// The port's name, without any index.
    pub name: String,
    /// The port's width, in bits.
    pub width: usize,
    /// Which way the port points.
    pub direction: Direction,
}

impl Port {
    /// Returns the name of one bit in a constraint file: `KEY[2]` for a bus, and the bare name for a port of one bit.
    pub fn bit_name(&self, bit: usize) -> String {
        if self.width == 1 { self.name.clone() } else { format!("{}[{bit}]", self.name) }
    }
}

/// A port that cannot go on the board's pins. Quartus would only warn, and then pick a pin itself.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PinError {
    /// The pin list has no row for the named bit of a port.
    #[error("the port {0} has no pin on this board")]
    NoPin(String),
    /// The named bit is an input on an output's pin, or the other way round, or is bidirectional on a pin that is not.
    #[error("the port {0} points the other way from its pin")]
    WrongDirection(String),
}

impl Board {
    /// Every built-in board, with the Altera boards first.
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

    /// Finds a built-in board by its name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::built_in().find(|board| board.name.eq_ignore_ascii_case(name))
    }

    /// Whether the board has pins for the peripheral of this name, such as `sram`.
    pub fn has(&self, peripheral: &str) -> bool {
        self.details.wires.iter().any(|wire| wire.peripheral == peripheral)
    }

    /// What the open tools need to build for this board. It is `None` for a board that Quartus builds for.
    pub fn ecp5(&self) -> Option<&Ecp5> {
        self.details.ecp5.as_ref()
    }

    /// The PLL's setting that makes the system clock from this board's oscillator.
    pub fn pll(&self) -> Pll {
        self.details.pll
    }

    /// The frequencies and dividers that the PLL of this board's family allows.
    pub fn pll_limits(&self) -> &Limits {
        &self.details.family.pll
    }

    /// The pin that the board's list gives one bit of a port.
    pub fn pin_of(&self, port: &str, bit: usize) -> Option<&Pin> {
        pins::find(&self.details.pins, port, bit)
    }

    /// The pins that the board's `wiring` gives to any peripheral, whether or not a design uses that peripheral.
    pub fn pins_in_use(&self) -> Vec<&Pin> {
        let wires = self.details.wires.iter();
        wires.flat_map(|wire| wire.bits.clone().filter_map(|bit| self.pin_of(&wire.port, bit))).collect()
    }

    /// The text of the board's file, with the pin list written into it, so that it needs no other file.
    pub fn text(&self) -> &str {
        &self.details.text
    }

    /// Whether this board equals the built-in one of its name, apart from the layout of its file. If so, a project
    /// need record only the name.
    pub fn is_built_in(&self) -> bool {
        Self::named(&self.name).is_some_and(|mut own| {
            own.details.text.clone_from(&self.details.text);
            own == *self
        })
    }

    /// Returns the width of the bus of this name in the pin list, or 0 if it is not listed.
    pub fn bus_width(&self, name: &str) -> usize {
        pins::bus_width(&self.details.pins, name)
    }

    /// Returns the pin of each bit of each port, in order and from bit 0. Fails at the first bit that has no suitable pin.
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
