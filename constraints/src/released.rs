//! The released interface, which knew only the sand game. Nothing of ours calls it.
#![allow(deprecated)]

use crate::board::{Board, PinError, Port};
use crate::peripheral::PERIPHERALS;
use crate::wiring::{PinRegister, PinRegisters, Wiring};

/// The clock edge that switches SRAM_WE_N.
#[deprecated = "the edge is found in the design"]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteStrobe {
    RisingEdge,
    FallingEdge,
}

#[deprecated = "`sandgate gen` writes it for any design"]
pub fn qsf(project: &str, board: &Board, ports: &[Port], sources: &[&str]) -> Result<String, PinError> {
    wiring(board, ports).qsf(project, sources, &registers(WriteStrobe::RisingEdge))
}

#[deprecated = "`sandgate gen` writes it for any design"]
pub fn sdc(board: &Board, ports: &[Port], strobe: WriteStrobe) -> String {
    wiring(board, ports).sdc(&registers(strobe))
}

/// A board that its user deserialized has no pins, and borrows the DE2's names for them.
fn wiring(board: &Board, ports: &[Port]) -> Wiring {
    let whole = Board::all()
        .find_map(|de2| Wiring::with(board, PERIPHERALS).or(Wiring::with(&de2, PERIPHERALS)).ok());
    Wiring { board: board.clone(), ports: ports.to_vec(), ..whole.expect("tests wire every board") }
}

fn registers(strobe: WriteStrobe) -> PinRegisters {
    let level = |module: &str, instance: &str| (module.to_owned(), instance.to_owned());
    let register = |driver, falls| PinRegister::new(vec![level("Sand_Game", "game"), driver], falls);
    PinRegisters::from([
        (
            "SRAM_WE_N".to_owned(),
            register(level("SRAM_Controller", "memory"), strobe == WriteStrobe::FallingEdge),
        ),
        ("VGA_CLK".to_owned(), register(level("VGA_Controller", "video"), false)),
    ])
}

impl Board {
    pub(crate) fn with_released_fields(self) -> Self {
        let pins = |peripheral: &str, name: &str| {
            let pins = self.wiring.get(peripheral).and_then(|pins| pins.get(name));
            Vec::from_iter(pins.into_iter().flat_map(|pins| pins.split_whitespace()).map(String::from))
        };
        Self {
            tied_high: pins("clock", "high"),
            tied_low: [pins("vga", "low"), pins("sram", "low")].concat(),
            vga_blank: pins("vga", "vga_blank_n").concat(),
            ..self
        }
    }
}
