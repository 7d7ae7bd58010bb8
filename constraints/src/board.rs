//! A board: its device, its clock and its pins.

mod chip;
mod file;
mod pins;
mod wires;

use std::collections::BTreeMap;

pub use self::chip::{Ecp5, Quartus, Toolchain};
use crate::family::{Family, PllKind};
use crate::pll::Pll;
use crate::resources::Resources;
use crate::sdram::SDRAM_LEAD_NS;
use crate::settings::plain;
use crate::wiring::Wire;

const ALTERA: [(&str, &str); 4] = [
    (include_str!("../boards/de2.toml"), include_str!("../boards/de2.csv")),
    (include_str!("../boards/de2-115.toml"), include_str!("../boards/de2-115.csv")),
    (include_str!("../boards/de10-lite.toml"), include_str!("../boards/de10-lite.csv")),
    (include_str!("../boards/de1-soc.toml"), include_str!("../boards/de1-soc.csv")),
];
const GENERIC: (&str, &str) = (include_str!("../boards/generic.toml"), "");
const ULX3S: (&str, &str) = (include_str!("../boards/ulx3s.toml"), include_str!("../boards/ulx3s.csv"));
/// The ULX3S is also sold with these smaller chips. A bitstream suits only one chip, so each counts as a board.
const SMALLER_ULX3S: [&str; 3] = ["45F", "25F", "12F"];

/// An FPGA board, as its file describes it. Get one from [`Board::named`] or [`Board::open`].
#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    /// The short name that `--board` takes, such as `de2`.
    pub name: String,
    /// The name that messages and generated files use, such as `Altera DE2`.
    pub title: String,
    /// The name of the top-level module that wires a design to this board.
    pub top: String,
    /// The FPGA's family.
    pub family: &'static Family,
    /// The FPGA's part number, such as `EP2C35F672C6` or `LFE5U-85F`. It is empty for a generic board.
    pub device: String,
    /// How much the device holds. A generic board sets no limit.
    pub capacity: Option<Resources>,
    /// The tools that build for the device.
    pub toolchain: Toolchain,
    /// The board's oscillator, and how the system clock is made from it.
    pub clock: Clock,
    pub(crate) details: Details,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Details {
    pub timing: PinTiming,
    pub pins: Vec<Pin>,
    /// The wires of every peripheral that the board has.
    pub wires: Vec<Wire>,
    /// The peripherals that the file gives as `none`. A design that has one of them runs without it.
    pub absent: Vec<&'static str>,
    /// What the file tells the user about some of the peripherals.
    pub notes: BTreeMap<&'static str, String>,
    /// The text of the board's file, with the pin list written into it.
    pub text: String,
}

/// The oscillator, and the PLL that makes the system clock from it.
#[derive(Clone, Debug, PartialEq)]
pub struct Clock {
    /// The top-level port that the oscillator drives, such as `CLOCK_27`.
    pub port: String,
    /// The PLL's setting.
    pub pll: Pll,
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
    /// The oscillator's period, in whole picoseconds, as Quartus takes it.
    pub fn period_ps(&self) -> u32 {
        (1e6 / self.pll.oscillator_mhz).round() as u32
    }

    /// The period of the system clock that the PLL really makes on this board, in nanoseconds.
    pub fn system_period_ns(&self) -> f64 {
        let [multiply, divide] = self.pll.ratio().map(f64::from);
        f64::from(self.period_ps()) * divide / multiply / 1000.0
    }
}

/// Which way a port or a pin points, as seen from the module or the FPGA that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// It is driven from outside.
    Input,
    /// It is driven from inside.
    Output,
    /// Either side may drive it, as on a memory's data bus.
    InOut,
}

/// One row of a board's pin list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pin {
    /// A port's name, with an index if it is a bus.
    pub signal: String,
    /// The pin of the package, as the board's tool names it: `PIN_G26` for Quartus, or `G2` on an ECP5.
    pub pin: String,
    /// Which way the board lets this pin point, if the list says. An `InOut` pin may serve any port.
    pub direction: Option<Direction>,
    /// The I/O standard, such as `3.3-V LVTTL`. On an ECP5 the pin's other settings follow it, as in `LVCMOS33 DRIVE=4`.
    pub io_standard: String,
    /// Whether the pin needs the chip's own weak pull-up.
    pub is_pulled_up: bool,
}

impl Pin {
    fn can_be(&self, direction: Direction) -> bool {
        self.direction.is_none_or(|own| own == direction || own == Direction::InOut)
    }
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
        files.chain(smaller).chain([(GENERIC.0.to_owned(), GENERIC.1)]).map(|(text, pins)| {
            file::parse("", &text, |name| Ok((name.to_owned(), pins.to_owned())), false)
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

    /// What the board's file tells the user about a peripheral, such as how to connect it.
    pub fn note(&self, peripheral: &str) -> Option<&str> {
        self.details.notes.get(peripheral).map(String::as_str)
    }

    /// What the open tools need to build for this board, if it has an ECP5.
    pub fn ecp5(&self) -> Option<&Ecp5> {
        if let Toolchain::Open(chip) = &self.toolchain { Some(chip) } else { None }
    }

    /// Whether Quartus builds for this board.
    pub fn is_for_quartus(&self) -> bool {
        matches!(self.toolchain, Toolchain::Quartus(_))
    }

    /// Whether this is no real board, but a set of ports that the user wires into a project of their own.
    pub fn is_generic(&self) -> bool {
        self.toolchain == Toolchain::Unknown
    }

    /// How far the SDRAM's clock leads the system clock, in nanoseconds.
    ///
    /// Quartus refuses a phase that a Cyclone V's PLL cannot make exactly, and picks the VCO's frequency itself. An
    /// eighth of a cycle can be made from any.
    pub fn sdram_lead_ns(&self) -> f64 {
        if self.family.pll == PllKind::AlteraPll {
            125.0 / self.clock.pll.system_mhz()
        } else {
            SDRAM_LEAD_NS
        }
    }

    /// The pin that the board's list gives one bit of a port.
    pub fn pin_of(&self, port: &str, bit: usize) -> Option<&Pin> {
        pins::find(&self.details.pins, port, bit)
    }

    /// The board's pin list.
    pub fn pins(&self) -> &[Pin] {
        &self.details.pins
    }

    /// The wires of every peripheral that the board has.
    pub fn wires(&self) -> &[Wire] {
        &self.details.wires
    }

    /// Returns a mask of the bits of `signal` that have pins, with the shift switch in this position.
    pub fn mask_when(&self, signal: &crate::Signal, is_shifted: bool) -> u32 {
        crate::wiring::mask_of(self.wires(), signal, is_shifted)
    }

    /// Whether this part number is the board's chip in the board's package, at any grade of speed or temperature.
    pub fn has_device(&self, part: &str) -> bool {
        pins::in_its_package(&plain(part)).is_some_and(|chip| self.device.starts_with(chip))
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

    /// Whether this board equals the built-in one of its name, apart from the layout of its files and the directions in
    /// its pin list. If so, a project need record only the name.
    pub fn is_built_in(&self) -> bool {
        let essence = |mut board: Self| {
            board.details.text.clear();
            board.details.pins.iter_mut().for_each(|pin| pin.direction = None);
            board.details.pins.sort_by(|one, other| one.signal.cmp(&other.signal));
            board
        };
        Self::named(&self.name).is_some_and(|own| essence(own) == essence(self.clone()))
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
                Some(pin) if pin.can_be(port.direction) => Ok(pin),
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
        let ratio = |board: Board| format!("{} {:?}", board.name, board.clock.pll.ratio());
        assert_eq!(
            Vec::from_iter(Board::built_in().map(ratio)).join(", "),
            "de2 [28, 15], de2-115 [126, 125], de10-lite [126, 125], de1-soc [126, 125], ulx3s [2, 1], \
             ulx3s-45f [2, 1], ulx3s-25f [2, 1], ulx3s-12f [2, 1], generic [1, 1]"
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
