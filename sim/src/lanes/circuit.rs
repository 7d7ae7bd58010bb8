//! A design and its bench as gates, registers and memories on one clock edge.

use std::collections::{BTreeMap, HashMap};
use std::ops::Index;

/// The index of a node, which stands for its value. A node comes after those that it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Net(pub usize);

pub const FALSE: Net = Net(0);
pub const TRUE: Net = Net(1);

/// The truth table of a gate that passes its one input on. In a truth table, bit n is the output for row n, and the
/// first input is the lowest bit of a row's number.
pub const BUFFER: u8 = 0b10;
pub const INVERTER: u8 = 0b01;
/// The truth table of a multiplexer. It gives the second input if the first is high, and the third otherwise.
pub const CHOICE: u8 = 0b1101_1000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(bool),
    /// One of [`Circuit::registers`].
    Register(usize),
    /// Whether the island with this number must run in this cycle.
    Stale(usize),
    /// Any function of up to three inputs.
    Gate {
        table: u8,
        inputs: Vec<Net>,
    },
    /// A whole word from a memory. Like a product, it is read only through [`Node::Bit`].
    Read {
        memory: usize,
        address: Vec<Net>,
    },
    Product {
        factors: [Vec<Net>; 2],
        is_signed: bool,
        width: usize,
    },
    Bit {
        word: Net,
        index: usize,
    },
}

impl Node {
    /// Whether it has its value as a cycle begins.
    pub fn is_given(&self) -> bool {
        matches!(self, Self::Constant(_) | Self::Register(_) | Self::Stale(_))
    }

    pub fn inputs(&self) -> Vec<Net> {
        match self {
            Self::Constant(_) | Self::Register(_) | Self::Stale(_) => Vec::new(),
            Self::Gate { inputs, .. } | Self::Read { address: inputs, .. } => inputs.clone(),
            Self::Product { factors, .. } => factors.concat(),
            Self::Bit { word, .. } => vec![*word],
        }
    }
}

/// One bit of state. An input is one that only the bench writes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Register {
    /// Its value at power-up, or `None` if that is random.
    pub initial: Option<bool>,
    /// Whether the bench gives each lane its own value.
    pub is_set_by_lane: bool,
    /// Whether it is a one-bit signal by itself, and so likely to control other logic.
    pub is_flag: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Memory {
    /// Its path in the design, or the bench's name for a chip.
    pub name: String,
    /// Whether it is the SRAM or the SDRAM, which the bench fills itself.
    pub is_chip: bool,
    /// Whether it is inside the design, and not part of a pin model.
    pub is_the_designs: bool,
    /// Whether the bench gives each lane its own words.
    pub is_set_by_lane: bool,
    pub width: usize,
    pub depth: usize,
    pub address_bits: usize,
    /// The bits that have a value at power-up, by their place in the whole memory.
    pub contents: Vec<(usize, bool)>,
}

/// A net and a level. The test passes if the net has that level in any lane.
pub type Test = (Net, bool);

/// What a clock edge does in the lanes where `when` holds.
#[derive(Clone, Debug)]
pub struct Action {
    pub when: Net,
    pub effect: Effect,
    pub case: Case,
}

/// One of the alternatives that a load has been split into. No two of a register's can apply in the same cycle.
#[derive(Clone, Debug)]
pub struct Case {
    /// The enable of the whole load.
    pub enable: Net,
    /// Tests of scalars. The action must not run unless they all pass.
    pub tests: Vec<Test>,
}

#[derive(Clone, Debug)]
pub enum Effect {
    Load {
        register: Net,
        value: Net,
    },
    /// A synchronous reset, which takes priority over a load.
    Reset {
        register: Net,
        level: bool,
    },
    /// A write to a memory. Bits without data keep their values, and a higher port takes priority over a lower one.
    Write {
        memory: usize,
        port: usize,
        address: Vec<Net>,
        data: Vec<Option<Net>>,
    },
}

/// What an action changes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Store {
    Register(Net),
    Memory(usize),
}

impl Action {
    pub fn new(when: Net, effect: Effect) -> Self {
        Self { when, effect, case: Case { enable: TRUE, tests: Vec::new() } }
    }

    pub fn target(&self) -> Store {
        match self.effect {
            Effect::Load { register, .. } | Effect::Reset { register, .. } => Store::Register(register),
            Effect::Write { memory, .. } => Store::Memory(memory),
        }
    }

    pub fn operands(&mut self) -> Vec<&mut Net> {
        let own = match &mut self.effect {
            Effect::Load { value, .. } => vec![value],
            Effect::Reset { .. } => Vec::new(),
            Effect::Write { address, data, .. } => {
                address.iter_mut().chain(data.iter_mut().flatten()).collect()
            }
        };
        own.into_iter().chain([&mut self.when]).collect()
    }

    pub fn inputs(&self) -> Vec<Net> {
        self.clone().operands().into_iter().map(|net| *net).collect()
    }
}

pub struct Circuit {
    pub nodes: Vec<Node>,
    known: HashMap<Node, Net>,
    pub registers: Vec<Register>,
    pub memories: Vec<Memory>,
    pub actions: Vec<Action>,
    /// The registers and constants that the bench reads and writes by name, from the lowest bit.
    pub signals: BTreeMap<String, Vec<Net>>,
    /// The design's own flip-flops, by the path of the register that each belongs to.
    pub flip_flops: BTreeMap<String, Vec<Net>>,
}

impl Index<Net> for Circuit {
    type Output = Node;

    fn index(&self, net: Net) -> &Node {
        &self.nodes[net.0]
    }
}

impl Circuit {
    pub fn new() -> Self {
        Self {
            nodes: vec![Node::Constant(false), Node::Constant(true)],
            known: HashMap::new(),
            registers: Vec::new(),
            memories: Vec::new(),
            actions: Vec::new(),
            signals: BTreeMap::new(),
            flip_flops: BTreeMap::new(),
        }
    }

    pub fn is_written(&self, memory: usize) -> bool {
        self.actions.iter().any(|action| action.target() == Store::Memory(memory))
    }

    pub fn nets(&self) -> impl DoubleEndedIterator<Item = Net> + use<> {
        (0..self.nodes.len()).map(Net)
    }

    /// Adds a node, or returns the existing net if an equal node is there already.
    pub fn add(&mut self, node: Node) -> Net {
        *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            Net(self.nodes.len() - 1)
        })
    }

    pub fn register(&mut self, register: Register) -> Net {
        self.registers.push(register);
        self.add(Node::Register(self.registers.len() - 1))
    }

    /// Returns a new net that keeps the value which `net` had when the copy was computed, even if `net` changes later.
    pub fn copy(&mut self, net: Net) -> Net {
        self.nodes.push(Node::Gate { table: BUFFER, inputs: vec![net] });
        Net(self.nodes.len() - 1)
    }

    /// Returns a net that is high when the number in `bits`, lowest bit first, is `bound` or more.
    pub fn at_least(&mut self, bits: &[Net], bound: usize) -> Net {
        let (and, or, fits) = (0b1000, 0b1110, if bound >> bits.len() == 0 { TRUE } else { FALSE });
        let low_bits = bits.iter().enumerate().fold(TRUE, |so_far, (at, bit)| {
            self.gate(if bound >> at & 1 == 1 { and } else { or }, &[so_far, *bit])
        });
        self.gate(and, &[low_bits, fits])
    }

    /// The test of whether a net is high, with any inverter left out.
    pub fn is_high(&self, net: Net) -> Test {
        match &self[net] {
            Node::Gate { table: INVERTER, inputs } if inputs.len() == 1 => (inputs[0], false),
            _ => (net, true),
        }
    }

    /// Adds a gate in its simplest form. Inputs that are constant, repeated or of no effect are dropped, and an
    /// inverter at an input is folded into the truth table.
    ///
    /// Few processors have a NAND, a NOR or an XNOR. So a gate that is high while all its inputs are low becomes its
    /// opposite and an inverter, which the next gates fold in.
    pub fn gate(&mut self, table: u8, inputs: &[Net]) -> Net {
        let sources = Vec::from_iter(inputs.iter().map(|net| self.is_high(*net)));
        let output = |kept: &[Net], row: usize| {
            let level =
                |net: Net| kept.iter().position(|it| *it == net).map_or(net == TRUE, |at| row >> at & 1 == 1);
            let row = sources.iter().rfold(0, |row, (net, high)| row << 1 | u8::from(level(*net) == *high));
            table >> row & 1
        };
        let mut all = Vec::from_iter(sources.iter().map(|(net, _)| *net).filter(|net| *net > TRUE));
        all.sort();
        all.dedup();
        let matters = |at: &usize| (0..8).any(|row| output(&all, row) != output(&all, row ^ 1 << at));
        let inputs = Vec::from_iter((0..all.len()).filter(matters).map(|at| all[at]));
        let table = (0..1 << inputs.len()).rfold(0, |table, row| table << 1 | output(&inputs, row));
        match inputs[..] {
            [] => Net(table.into()),
            [only] if table == BUFFER => only,
            [_, _, ..] if table & 1 == 1 => {
                let opposite =
                    self.add(Node::Gate { table: !table & u8::MAX >> (8 - (1 << inputs.len())), inputs });
                self.add(Node::Gate { table: INVERTER, inputs: vec![opposite] })
            }
            _ => self.add(Node::Gate { table, inputs }),
        }
    }
}
