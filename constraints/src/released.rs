//! The released interface, which knew only the sand game. Nothing of ours calls it.
#![allow(deprecated)]

use crate::board::{Board, PinError, Port};
use crate::peripheral::{PERIPHERALS, Signal};
use crate::wiring::{Carried, PinRegister, PinRegisters, Wiring};

/// The clock edge that switches SRAM_WE_N.
#[deprecated = "the edge is found in the design"]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteStrobe {
    RisingEdge,
    FallingEdge,
}

#[deprecated = "`sandgate gen` writes it for any design"]
pub fn qsf(project: &str, board: &Board, ports: &[Port], sources: &[&str]) -> Result<String, PinError> {
    // The edge is not given. This one's settings include the other's.
    wiring(board, ports).qsf(project, sources, &registers(WriteStrobe::FallingEdge))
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
    let memory = || level("SRAM_Controller", "memory");
    let strobe = match strobe {
        WriteStrobe::RisingEdge => register(memory(), false),
        WriteStrobe::FallingEdge => register(level("SRAM_Port", "sram_port"), true),
    };
    PinRegisters::from([
        ("SRAM_OE_N".to_owned(), register(memory(), false)),
        ("SRAM_WE_N".to_owned(), strobe),
        ("VGA_CLK".to_owned(), register(level("VGA_Controller", "video"), false)),
    ])
}

impl Board {
    pub(crate) fn with_released_fields(self) -> Self {
        let ports = |peripherals: &[&str], carried: Carried| {
            let wires = self.details.wires.iter().filter(|wire| peripherals.contains(&wire.peripheral));
            Vec::from_iter(wires.filter(|wire| wire.carries == carried).map(|wire| wire.port.clone()))
        };
        let blank = Signal::all().find(|signal| signal.name == "vga_blank_n").expect("VGA has it");
        Self {
            tied_high: ports(&["clock"], Carried::Level(true)),
            tied_low: ports(&["vga", "sram"], Carried::Level(false)),
            vga_blank: ports(&["vga"], Carried::Signal(blank, 0)).concat(),
            ..self
        }
    }
}
