//! The top module for any core on any board: the PLL, the core, and the board's wiring between it and the pins.

mod dvi;
mod pll;
mod port;
mod tmds;

use ast::VerilogExpression::{self as Expression, Binary, Cast, Literal, Slice, Unary};
use ast::{VerilogLink, VerilogLinkDetails, VerilogOp, VerilogOpUnary, VerilogStatement as Statement};
use sandgate_constraints::{Board, Carried, DVI, Direction, Port, Wire, Wiring, WiringError};

use self::dvi::DviOutput;
pub use self::pll::LOOP_FILTER;
use self::pll::Pll;
use self::port::{PortAtom, ports_of};
use crate::kit::*;

/// The name of the core's instance in the top module.
pub const CORE: &str = "game";
const PLL: &str = "pll";
const ENCODER: &str = "encoder";

/// The top module. Its ports depend on the board and are known only at run time, so it builds by hand the syntax tree
/// that `hdl_gen` would. It can be translated to Verilog, but not simulated in rust-hdl.
pub struct Top {
    /// Which of the board's pins carries each of the core's signals.
    pub wiring: Wiring,
    pll: Pll,
    dvi: Option<DviOutput>,
    core: Box<dyn Block>,
    core_ports: Vec<(Port, String)>,
}

impl Top {
    /// Wires a `core` to a `board`. It fails if the core's ports cannot be matched with what the board has.
    pub fn new(core: Box<dyn Block>, board: &Board) -> Result<Self, WiringError> {
        let core_ports = ports_of(core.as_ref());
        let wiring = Wiring::of(board, &Vec::from_iter(core_ports.iter().map(|(port, _)| port.clone())))?;
        Ok(Self {
            pll: Pll::new(&wiring),
            dvi: wiring.has(DVI.name).then(DviOutput::new),
            wiring,
            core,
            core_ports,
        })
    }

    /// rust-hdl's path to a port of the core.
    fn of_core(&self, signal: &str) -> String {
        let port = self.core_ports.iter().find(|(port, _)| port.name == signal);
        format!("{CORE}${}", port.map_or(signal, |(_, path)| path))
    }

    /// Assigns one of the board's output ports from whatever the wiring puts on each of its bits.
    fn drive_output(&self, port: &Port) -> Statement {
        let parts = self.wiring.wires.iter().filter(|wire| wire.port == port.name).filter_map(|wire| {
            let value = match wire.carries {
                Carried::Signal(signal, low) if DVI.signals.contains(signal) => {
                    slice(format!("{ENCODER}$pairs"), low, wire.bits.len())
                }
                Carried::Signal(signal, low) => {
                    as_wired(wire, slice(self.of_core(signal.name), low, wire.bits.len()))
                }
                Carried::EarlyClock => Expression::Signal(format!("{PLL}$early$0")),
                Carried::Level(true) => Literal(((1_u64 << wire.bits.len()) - 1).into()),
                Carried::Level(false) | Carried::Oscillator => return None,
            };
            Some((value, wire.bits.start))
        });
        assign(port.name.clone(), assemble(parts, port.width))
    }

    /// Connects one of the core's inputs or bidirectional ports to its pins. Bits that have no pin get their idle
    /// level.
    fn feed_core(&self, port: &Port) -> Option<Statement> {
        let signal = sandgate_constraints::Signal::all().find(|signal| signal.name == port.name)?;
        let mut wires = self.wiring.wires_of(signal);
        match port.direction {
            Direction::Output => None,
            Direction::InOut => Some(Statement::Link(vec![VerilogLink::Bidirectional(VerilogLinkDetails {
                my_name: String::new(),
                owner_name: wires.next()?.0.port.clone(),
                other_name: self.of_core(signal.name),
            })])),
            Direction::Input => {
                let part = |(wire, low): (&Wire, usize)| {
                    (as_wired(wire, slice(wire.port.clone(), wire.bits.start, wire.bits.len())), low)
                };
                let unwired = ((1 << signal.width) - 1) & !self.wiring.mask_of(signal);
                let idle =
                    (signal.idles_high && unwired != 0).then(|| (Literal(u64::from(unwired).into()), 0));
                Some(assign(self.of_core(signal.name), assemble(wires.map(part).chain(idle), signal.width)))
            }
        }
    }

    /// Each input of the PLL and of the DVI encoder, and the core's clock, with what drives it.
    fn inner_wires(&self) -> Vec<(String, String)> {
        let mut wires = vec![
            (format!("{PLL}$inclk0"), self.wiring.board.clock.port.clone()),
            (self.of_core("clock"), format!("{PLL}$c0")),
            (self.of_core("locked"), format!("{PLL}$locked")),
        ];
        if self.dvi.is_some() {
            let clocks = [("clock", "c0"), ("fast_clock", "fast"), ("locked", "locked")];
            wires.extend(clocks.map(|(own, clock)| (format!("{ENCODER}${own}"), format!("{PLL}${clock}"))));
            let picture = ["vga_hs_n", "vga_vs_n", "vga_blank_n", "vga_rgb"];
            wires.extend(picture.map(|signal| (format!("{ENCODER}${signal}"), self.of_core(signal))));
        }
        wires
    }
}

fn as_wired(wire: &Wire, value: Expression) -> Expression {
    if wire.is_inverted { Unary(VerilogOpUnary::Not, value.into()) } else { value }
}

fn assign(target: String, value: Expression) -> Statement {
    Statement::Assignment(Expression::Signal(target), value)
}

fn slice(path: String, low: usize, width: usize) -> Expression {
    Slice(Expression::Signal(path).into(), width, Literal(low.into()).into())
}

/// A value of `width` bits, with each part at its lowest bit and zeros between.
fn assemble(parts: impl Iterator<Item = (Expression, usize)>, width: usize) -> Expression {
    parts
        .map(|(part, low)| {
            Binary(Cast(part.into(), width).into(), VerilogOp::Shl, Literal(low.into()).into())
        })
        .reduce(|high, low| Binary(high.into(), VerilogOp::BitOr, low.into()))
        .unwrap_or(Literal(0.into()))
}

impl Logic for Top {
    fn update(&mut self) {}

    fn hdl(&self) -> Verilog {
        let inner = self.inner_wires();
        let has_pins =
            |(port, _): &&(Port, _)| inner.iter().all(|(target, _)| *target != self.of_core(&port.name));
        let inputs = self.core_ports.iter().filter(has_pins).filter_map(|(port, _)| self.feed_core(port));
        let inner =
            inner.iter().map(|(target, source)| assign(target.clone(), Expression::Signal(source.clone())));
        let outputs = self.wiring.ports.iter().filter(|port| port.direction == Direction::Output);
        let outputs = outputs.map(|port| self.drive_output(port));
        Verilog::Combinatorial(inner.chain(inputs).chain(outputs).collect())
    }
}

impl Block for Top {
    fn connect_all(&mut self) {}

    fn update_all(&mut self) {}

    fn has_changed(&self) -> bool {
        false
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        let board = &self.wiring.board;
        probe.visit_start_scope(name, self);
        HandWritten::module(&board.top, &format!("Wires the design to the pins of the {}.", board.title))
            .accept("about", probe);
        for port in &self.wiring.ports {
            probe.visit_atom(&port.name, &PortAtom { port, is_clock: port.name == board.clock.port });
        }
        self.pll.accept(PLL, probe);
        self.core.accept(CORE, probe);
        self.dvi.iter().for_each(|dvi| dvi.accept(ENCODER, probe));
        probe.visit_end_scope(name, self);
    }
}
