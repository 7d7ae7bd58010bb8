//! What a simulated board needs to know of a circuit that sandgate did not write.

use std::collections::{BTreeMap, BTreeSet};

use sandgate_constraints::Direction;

use super::circuit::{Bit, Circuit, Net, Slice, Source};
use super::{loops, nets};

/// Nobody passes a clock round in a wider vector, and to follow every bit of one would take long.
const WIDEST_WITH_A_CLOCK: u64 = 32;

/// The place where a signal starts, with all the plain wires that carry it left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin(Bit);

/// An instance of a module.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    circuit: &'a Circuit,
    id: usize,
}

/// A port of the top module.
pub struct TopPort {
    /// Its name.
    pub name: String,
    /// Which way it points.
    pub direction: Direction,
    /// The index of each bit, from the least significant. For `[0:6]` that is 6 down to 0.
    pub indexes: Vec<i64>,
    /// Whether the design can drive each of those bits.
    pub is_driven: Vec<bool>,
}

/// A memory that is loaded from a file.
pub struct Loaded<'a> {
    /// The instance that has the memory.
    pub part: Part<'a>,
    /// The file and line of the `$readmemh` or `$readmemb`.
    pub place: &'a str,
    /// The file's name, if that is a constant.
    pub file: Option<&'a str>,
    /// 16 or 2.
    pub radix: u32,
    /// The bits in a word.
    pub width: u64,
    /// The words in the memory.
    pub depth: u64,
    /// How many words the load has room for, which is fewer if it gives addresses.
    pub room: u64,
}

/// What the structural checks find.
pub struct Findings {
    /// Nets with two drivers, and combinational loops. A simulation cannot say what the board would do with these.
    pub faults: Vec<String>,
    /// The rest, such as latches and undriven nets, which designs that work often have.
    pub doubts: Vec<String>,
}

impl Circuit {
    /// Every instance, with the top module first and each other after its parent.
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        (0..self.instances.len()).map(|id| Part { circuit: self, id })
    }

    /// The top module's ports, apart from any that is an array.
    pub fn top_ports(&self) -> Vec<TopPort> {
        let port = |net: &Net| {
            let (high, low) = net.range;
            let step = if high < low { -1 } else { 1 };
            let indexes = (0..net.width.cast_signed()).map(|bit| low + step * bit).collect();
            let is_driven =
                |bit| net.drives.iter().any(|it| it.source != Source::Pin && it.bits.contains(&bit));
            let is_driven = (0..net.width).map(is_driven).collect();
            Some(TopPort { name: net.name.clone(), direction: net.direction?, indexes, is_driven })
        };
        let ports = self.top().ports.values().map(|slice| &self.nets[slice.net]);
        ports.filter(|net| net.words.is_none()).filter_map(port).collect()
    }

    /// The origins of the signals that clock a block or reach logic, each with whether only its rising edges matter.
    /// One that only goes out to a pin is not among them.
    pub fn origins_in_use(&self) -> BTreeMap<Origin, bool> {
        let reads = self.reads.iter().filter(|read| !read.is_wire).map(|read| &read.slice);
        let narrow =
            BTreeSet::from_iter(reads.filter(|it| it.bits.end - it.bits.start <= WIDEST_WITH_A_CLOCK));
        let clocks =
            self.processes.iter().flat_map(|it| it.clocks.iter().flatten().map(|bit| (*bit, !it.is_falling)));
        let levels = narrow.into_iter().flat_map(Slice::each_bit).map(|bit| (bit, false));
        let mut origins = BTreeMap::new();
        for (bit, rises) in BTreeSet::from_iter(levels.chain(clocks)) {
            let (origin, _, is_inverted) = self.trace(bit);
            *origins.entry(Origin(origin)).or_insert(true) &= rises && !is_inverted;
        }
        origins
    }

    /// The memories that are loaded from files.
    pub fn loaded(&self) -> impl Iterator<Item = Loaded<'_>> {
        self.loads.iter().map(|load| {
            let net = &self.nets[load.net];
            let (depth, lowest) = net.words.unwrap_or((1, 0));
            let room = match load.addresses[..] {
                [first, last] => first.abs_diff(last) + 1,
                [first] => depth.saturating_sub(first.abs_diff(lowest)),
                _ => depth,
            };
            let (part, file) = (Part { circuit: self, id: net.instance }, load.file.as_deref());
            Loaded { part, place: &load.place, file, radix: load.radix, width: net.width, depth, room }
        })
    }

    /// Runs the checks that need no board. Drivers that take turns by letting go of a net are allowed.
    pub fn findings(&self) -> Findings {
        let is_bus = |net: &Net| {
            let floats =
                |source| matches!(source, Source::Wire(from, _) if self.nets[self.trace(from).0.net].floats);
            net.floats
                || net.direction == Some(Direction::InOut)
                || net.drives.iter().any(|it| floats(it.source))
        };
        let plain = (0..self.nets.len()).filter(|net| !is_bus(&self.nets[*net]));
        let faults = plain.filter_map(|net| nets::contested(self, net)).chain(loops::faults(self)).collect();
        Findings { faults, doubts: [self.faults.clone(), nets::misread(self)].concat() }
    }
}

impl<'a> Part<'a> {
    /// Its path from the top module, whose own is empty.
    pub fn path(self) -> &'a str {
        &self.circuit.instances[self.id].path
    }

    /// The name of its module.
    pub fn module(self) -> &'a str {
        &self.circuit.instances[self.id].module
    }

    /// The file and line that instantiate it.
    pub fn place(self) -> &'a str {
        &self.circuit.instances[self.id].place
    }

    /// A parameter's value, read as a number.
    pub fn number(self, parameter: &str) -> Option<i64> {
        self.circuit.instances[self.id].parameters.get(parameter)?.number
    }

    /// A parameter's value, read as a string.
    pub fn text(self, parameter: &str) -> Option<&'a str> {
        self.circuit.instances[self.id].parameters.get(parameter)?.text.as_deref()
    }

    /// Whether a port is tied to a level, or to nothing.
    pub fn is_constant(self, port: &str) -> bool {
        let is_fixed = |origin: Origin| {
            matches!(self.circuit.trace(origin.0).1, None | Some(Source::Level(_) | Source::Initial))
        };
        self.origins(port).into_iter().all(is_fixed)
    }

    /// Where the signal on each bit of a port starts, from the least significant bit.
    pub fn origins(self, port: &str) -> Vec<Origin> {
        let bits = self.circuit.instances[self.id].ports.get(port).into_iter().flat_map(Slice::each_bit);
        bits.map(|bit| Origin(self.circuit.trace(bit).0)).collect()
    }
}
