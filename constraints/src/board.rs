//! A board: its device, its clock and its pins.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;

const BOARDS: [(&str, &str); 2] = [
    (include_str!("../boards/de2.toml"), include_str!("../boards/de2.csv")),
    (include_str!("../boards/de2-115.toml"), include_str!("../boards/de2-115.csv")),
];

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    pub name: String,
    pub title: String,
    /// The top-level module that wires a design to this board.
    pub top: String,
    pub family: String,
    pub device: String,
    /// The edition of Quartus that builds for the device.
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
    #[serde(default)]
    pub(crate) timing: PinTiming,
    /// For each peripheral, the pins of each of its signals, and any to tie `high` or `low` or to give an
    /// `early_clock` while it is in use.
    #[serde(default)]
    pub(crate) wiring: BTreeMap<String, BTreeMap<String, String>>,
    #[deprecated = "it is part of the wiring"]
    #[serde(default)]
    pub tied_high: Vec<String>,
    #[deprecated = "it is part of the wiring"]
    #[serde(default)]
    pub tied_low: Vec<String>,
    #[deprecated = "it is part of the wiring"]
    #[serde(default)]
    pub vga_blank: String,
    #[serde(skip)]
    pub(crate) pins: Vec<Pin>,
}

/// The oscillator, and the PLL that makes the system clock from it.
#[derive(Clone, Debug, Deserialize)]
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
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PinTiming {
    /// The earliest and the latest that a pin may follow its clock edge. They are under half a cycle apart, so
    /// pins switched by different edges, rising or falling, cannot overtake each other.
    pub clock_to_pin_ns: [f64; 2],
    pub sram_needs_minimum_current: bool,
    /// Whether Quartus has a model of this family's jitter.
    pub has_clock_uncertainty: bool,
}

impl Default for PinTiming {
    fn default() -> Self {
        Self { clock_to_pin_ns: [0.0, 9.0], sram_needs_minimum_current: true, has_clock_uncertainty: true }
    }
}

impl Clock {
    pub fn system_period_ns(&self) -> f64 {
        f64::from(self.period_ps * self.divide) / f64::from(self.multiply * 1000)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Input,
    Output,
    InOut,
}

#[derive(Clone, Debug, Deserialize)]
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

/// Quartus only warns of these, and then picks a pin itself.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PinError {
    #[error("the port {0} has no pin on this board")]
    NoPin(String),
    #[error("the port {0} points the other way from its pin")]
    WrongDirection(String),
}

impl Board {
    pub fn all() -> impl Iterator<Item = Self> {
        BOARDS.into_iter().map(|(facts, pins)| {
            let pins = csv::Reader::from_reader(pins.as_bytes()).into_deserialize().collect::<Result<_, _>>();
            Self {
                pins: pins.expect("tests load every board"),
                ..toml::from_str(facts).expect("tests load every board")
            }
            .with_released_fields()
        })
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|board| board.name.eq_ignore_ascii_case(name))
    }

    /// How many pins the board has for this bus.
    pub fn bus_width(&self, name: &str) -> usize {
        self.pins.iter().filter(|pin| pin.signal.split('[').next() == Some(name)).count()
    }

    /// The port and the bits that `pins` names, as `NAME`, `NAME[3]` or `NAME[9:2]`.
    pub(crate) fn slice<'a>(&self, pins: &'a str) -> (&'a str, Range<usize>) {
        let part = pins.strip_suffix(']').and_then(|pins| pins.split_once('[')).and_then(|(port, bits)| {
            let (high, low) = bits.split_once(':').unwrap_or((bits, bits));
            Some((port, low.parse().ok()?..high.parse::<usize>().ok()? + 1))
        });
        part.unwrap_or((pins, 0..self.bus_width(pins)))
    }

    /// The pin of each bit of each port.
    pub fn pins_of(&self, ports: &[Port]) -> Result<Vec<&Pin>, PinError> {
        let bits = ports.iter().flat_map(|port| (0..port.width).map(move |bit| (port, bit)));
        bits.map(|(port, bit)| {
            let signal = if port.width == 1 { port.name.clone() } else { format!("{}[{bit}]", port.name) };
            match self.pins.iter().find(|pin| pin.signal == signal) {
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
    fn every_board_makes_50_4_mhz_and_uses_no_pin_twice() {
        for board in Board::all() {
            assert!((1000.0 / board.clock.system_period_ns() - 50.4).abs() < 0.001, "{}", board.name);
            let pins: std::collections::HashSet<_> = board.pins.iter().map(|pin| &pin.pin).collect();
            assert_eq!(pins.len(), board.pins.len(), "{}", board.name);
        }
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
