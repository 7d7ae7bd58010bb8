//! Between rust-hdl's signals and ports that are known only at run time.

use sandgate_constraints::{Direction, Port};

use crate::kit::*;

/// The shell's pins ask for peripherals just as ports of the core's own would.
const SHELL_PINS: &str = "pins$";

const KINDS: [(Direction, AtomKind); 3] = [
    (Direction::Input, AtomKind::InputParameter),
    (Direction::Output, AtomKind::OutputParameter),
    (Direction::InOut, AtomKind::InOutParameter),
];

/// A block's own ports, by the names that the wiring knows, each with rust-hdl's path to it.
pub fn ports_of(block: &dyn Block) -> Vec<(Port, String)> {
    let mut finder = PortFinder::default();
    block.accept("", &mut finder);
    finder.ports
}

#[derive(Default)]
struct PortFinder {
    depth: usize,
    namespace: Vec<String>,
    ports: Vec<(Port, String)>,
}

impl Probe for PortFinder {
    fn visit_start_scope(&mut self, _: &str, _: &dyn Block) {
        self.depth += 1;
    }

    fn visit_end_scope(&mut self, _: &str, _: &dyn Block) {
        self.depth -= 1;
    }

    fn visit_start_namespace(&mut self, name: &str, _: &dyn Block) {
        self.namespace.push(format!("{name}$"));
    }

    fn visit_end_namespace(&mut self, _: &str, _: &dyn Block) {
        self.namespace.pop();
    }

    fn visit_atom(&mut self, name: &str, atom: &dyn Atom) {
        if let Some((direction, _)) =
            KINDS.into_iter().find(|(_, kind)| self.depth == 1 && *kind == atom.kind())
        {
            let path = self.namespace.concat() + name;
            let name = path.strip_prefix(SHELL_PINS).unwrap_or(&path).replace('$', "_");
            self.ports.push((Port { name, width: atom.bits(), direction }, path));
        }
    }
}

/// Presents a port of the top module to rust-hdl as if it were a signal.
pub struct PortAtom<'a> {
    pub port: &'a Port,
    pub is_clock: bool,
}

impl Atom for PortAtom<'_> {
    fn bits(&self) -> usize {
        self.port.width
    }

    fn connected(&self) -> bool {
        true
    }

    fn changed(&self) -> bool {
        false
    }

    fn kind(&self) -> AtomKind {
        KINDS.into_iter().find(|(direction, _)| *direction == self.port.direction).expect("all are listed").1
    }

    fn descriptor(&self) -> TypeDescriptor {
        let bits = TypeDescriptor { name: "Bits".to_owned(), kind: TypeKind::Bits(self.port.width) };
        if self.is_clock { Clock::descriptor() } else { bits }
    }

    fn vcd(&self) -> VCDValue {
        false.vcd()
    }

    fn id(&self) -> usize {
        0
    }

    fn verilog(&self) -> VerilogLiteral {
        false.into()
    }

    fn constraints(&self) -> Vec<PinConstraint> {
        Vec::new()
    }
}
