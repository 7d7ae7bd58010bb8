//! Turns Yosys's netlist into a [`Circuit`]. Only logic that can affect what the bench sees is taken, and anything that
//! lanes cannot run is refused.

use std::collections::{BTreeMap, HashMap, HashSet};

use sandgate_gen::project::Project;
use sandgate_gen::verilog::{Purpose, StateRegister, Storage};

use super::circuit::{Action, Circuit, Effect, FALSE, Memory, Net, Node, Register, TRUE};
use super::synthesis::{Bit, Cell, DESIGN, Module, Wire};
use crate::layout::Memories;

/// The one input that is the same in every lane.
pub const LOCKED: &str = "pll_locked";
const PAD: &str = "sandgate$pad";
const GATE: &str = "sandgate$gate";
const BOTH: u8 = 0b1000;
const NAMELESS: &str = "a net with no name";
const FIRST_TWO_ONLY: u8 = 0b1000;
const LARGEST_MEMORY_BITS: usize = 1 << 22;

/// The error names what lanes cannot run.
type Imported<T> = Result<T, String>;

/// The halves of a clock cycle. A register on the falling edge has a different value in each. Its second value is a
/// function of the state in the first half, so the circuit needs only the rising edge.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Half {
    First,
    Second,
}

struct Importer<'a> {
    module: &'a Module,
    circuit: Circuit,
    clock: Bit,
    /// The cells that drive each bit, each with its output port and the index within that port.
    drivers: HashMap<Bit, Vec<(&'a Cell, &'a str, usize)>>,
    pads: HashMap<Bit, &'a Cell>,
    initial: HashMap<Bit, bool>,
    flags: HashSet<Bit>,
    /// The net of each bit in each half. It is `None` while the net is being worked out, which reveals a loop.
    nets: HashMap<(Bit, Half), Option<Net>>,
    registers: HashMap<Bit, Net>,
    memories: HashMap<&'a str, usize>,
    /// Flip-flops and write ports that matter, and have no action yet.
    pending: Vec<&'a Cell>,
}

pub fn import(module: &Module, project: &Project) -> Imported<Circuit> {
    let mut importer = Importer::new(module);
    for (name, wire) in module.ports.iter().filter(|(name, _)| *name != "clock") {
        importer.expose(name, wire)?;
    }
    for wire in module.netnames.values() {
        wire.attributes.get("lanes_output").into_iter().try_for_each(|name| importer.expose(name, wire))?;
    }
    for StateRegister { instance, name, .. } in &project.state {
        let path = format!("{DESIGN}{instance}.{name}");
        let Some(wire) = module.netnames.get(&path) else { continue };
        importer.expose(&path, wire)?;
        for net in importer.circuit.signals[&path].clone() {
            match importer.circuit[net] {
                Node::Register(index) => importer.circuit.registers[index].is_set_by_lane = true,
                _ => return Err(format!("`{instance}.{name}` must be a register, to start a slice from")),
            }
        }
    }
    for path in project.queues().filter_map(Storage::ends).flatten().map(|end| format!("{DESIGN}{end}")) {
        module.netnames.get(&path).into_iter().try_for_each(|wire| importer.expose(&path, wire))?;
    }
    while let Some(cell) = importer.pending.pop() {
        importer.act(cell)?;
    }
    importer.name_flip_flops(&project.storage);
    let holds_state = |it: &&Storage| matches!(it.purpose, Purpose::State(_));
    let on_chip = Memories::of(project).on_chip.map(|(storage, _)| storage);
    let state =
        Vec::from_iter(project.storage.iter().filter(holds_state).chain(on_chip.as_ref()).map(Storage::path));
    importer
        .circuit
        .memories
        .iter_mut()
        .for_each(|memory| memory.is_set_by_lane |= state.contains(&memory.name));
    Ok(importer.circuit)
}

impl<'a> Importer<'a> {
    fn new(module: &'a Module) -> Self {
        let mut importer = Self {
            module,
            circuit: Circuit::new(),
            clock: module.ports["clock"].bits[0],
            drivers: HashMap::new(),
            pads: HashMap::new(),
            initial: HashMap::new(),
            flags: HashSet::new(),
            nets: HashMap::new(),
            registers: HashMap::new(),
            memories: HashMap::new(),
            pending: Vec::new(),
        };
        for cell in module.cells.values() {
            for (port, _) in cell.port_directions.iter().filter(|(_, direction)| *direction == "output") {
                for (index, bit) in cell.port(port).iter().enumerate() {
                    importer.drivers.entry(*bit).or_default().push((cell, port, index));
                }
            }
            importer
                .pads
                .extend(cell.port("pad").iter().map(|line| (*line, cell)).filter(|_| cell.kind == PAD));
        }
        module.netnames.iter().for_each(|(name, wire)| importer.note(name, wire));
        importer
    }

    fn note(&mut self, name: &str, Wire { bits, attributes }: &Wire) {
        let levels = attributes.get("init").into_iter().flat_map(|levels| levels.chars().rev());
        self.initial
            .extend(bits.iter().zip(levels).filter_map(|(bit, level)| Some((*bit, level.to_digit(2)? == 1))));
        self.flags.extend(bits.iter().filter(|_| bits.len() == 1 && !name.starts_with('$')));
        if let Some(input) = attributes.get("lanes_input") {
            let register = Register { initial: Some(false), is_set_by_lane: input != LOCKED, is_flag: false };
            let known = self.circuit.signals.get(input).cloned();
            let nets =
                known.unwrap_or_else(|| bits.iter().map(|_| self.circuit.register(register)).collect());
            self.registers.extend(bits.iter().copied().zip(nets.clone()));
            self.circuit.signals.insert(input.clone(), nets);
        }
    }

    fn expose(&mut self, name: &str, wire: &Wire) -> Imported<()> {
        let nets = self.bus(&wire.bits, Half::Second)?;
        self.circuit.signals.insert(name.to_owned(), nets);
        Ok(())
    }

    /// Returns the shortest name that the design has for a bit, for an error message.
    fn name(&self, bit: Bit) -> String {
        let wires = self.module.netnames.iter().filter(|(_, wire)| wire.bits.contains(&bit));
        let names = wires.filter_map(|(name, _)| name.strip_prefix(DESIGN));
        names.min_by_key(|name| name.len()).map_or(NAMELESS.to_owned(), |name| format!("`{name}`"))
    }

    /// Names the design's flip-flops, for snapshots. A flip-flop has the name of every wire that it drives, so this
    /// prefers the name of a register that `gen` wrote, and then the shortest. One that has only the bench's names is
    /// left out.
    fn name_flip_flops(&mut self, storage: &[Storage]) {
        let written = HashSet::<String>::from_iter(storage.iter().map(Storage::path));
        let mut names: HashMap<Bit, Vec<&str>> = HashMap::new();
        for (name, wire) in self.module.netnames.iter().filter(|(name, _)| !name.starts_with('$')) {
            wire.bits.iter().for_each(|bit| names.entry(*bit).or_default().push(name));
        }
        let flip_flops = self.registers.iter().filter(|(bit, _)| self.drivers.contains_key(bit));
        for (net, bit) in BTreeMap::from_iter(flip_flops.map(|(bit, net)| (*net, bit))) {
            let name = names.get(bit).map_or(Some(NAMELESS), |names| {
                let own = names.iter().filter_map(|name| name.strip_prefix(DESIGN));
                own.min_by_key(|name| (!written.contains(*name), name.len()))
            });
            name.into_iter()
                .for_each(|name| self.circuit.flip_flops.entry(name.to_owned()).or_default().push(net));
        }
    }

    fn driver(&self, bit: Bit) -> Imported<Option<(&'a Cell, &'a str, usize)>> {
        match self.drivers.get(&bit).map_or(&[][..], Vec::as_slice) {
            [_, _, ..] => Err(format!("{} has two drivers", self.name(bit))),
            drivers => Ok(drivers.first().copied()),
        }
    }

    fn bus(&mut self, bits: &[Bit], half: Half) -> Imported<Vec<Net>> {
        bits.iter().map(|bit| self.net(*bit, half)).collect()
    }

    fn pin(&mut self, cell: &Cell, port: &str, half: Half) -> Imported<Net> {
        self.net(cell.port(port)[0], half)
    }

    fn net(&mut self, bit: Bit, half: Half) -> Imported<Net> {
        if let Bit::Level(level) = bit {
            return Ok(if level == '1' { TRUE } else { FALSE });
        }
        if let Some(known) = self.nets.get(&(bit, half)) {
            return known
                .ok_or_else(|| format!("{} is in a combinational loop", self.name_in_loop(bit, half)));
        }
        self.nets.insert((bit, half), None);
        let net = self.work_out(bit, half)?;
        self.nets.insert((bit, half), Some(net));
        Ok(net)
    }

    /// Most nets lose their names in synthesis, so this looks round the loop for one that has not.
    fn name_in_loop(&self, start: Bit, half: Half) -> String {
        let unfinished = |bit: &Bit| self.nets.get(&(*bit, half)) == Some(&None);
        let upstream = |bit: &Bit| {
            let (cell, ..) = self.drivers.get(bit)?[0];
            cell.connections.values().flatten().copied().find(|input| input != bit && unfinished(input))
        };
        let names = std::iter::successors(Some(start), upstream).map(|bit| self.name(bit));
        names.take(100).find(|name| name.starts_with('`')).unwrap_or_else(|| self.name(start))
    }

    fn work_out(&mut self, bit: Bit, half: Half) -> Imported<Net> {
        if bit == self.clock {
            return Err("the clock is used as data".to_owned());
        }
        let driver = self.driver(bit)?;
        if let Some(pad) =
            self.pads.get(&bit).filter(|_| driver.is_none_or(|(cell, ..)| cell.kind == "$_TBUF_"))
        {
            return self.pin(pad, "level", half);
        }
        let Some((cell, port, index)) = driver else { return Ok(self.register(bit, None)) };
        match cell.kind.as_str() {
            "$lut" => {
                let inputs = self.bus(cell.port("A"), half)?;
                Ok(self.circuit.gate(cell.number("LUT") as u8, &inputs))
            }
            "$mul" => self.product(cell, index, half),
            "$memrd" | "$memrd_v2" => {
                let (memory, address) = self.addressed(cell, half)?;
                let word = self.circuit.add(Node::Read { memory, address });
                Ok(self.circuit.add(Node::Bit { word, index }))
            }
            PAD => self.driven(cell.port("pad")[0], port == "driven", half),
            "$_DFF_N_" if half == Half::Second => {
                self.ticks(cell.port("C")[0], |it| it.name(bit))?;
                self.pin(cell, "D", Half::First)
            }
            "$_DFF_P_" | "$_DFF_N_" | "$_DFFE_PP_" => Ok(self.register(bit, Some(cell))),
            kind if kind.starts_with("$_SDFF") => Ok(self.register(bit, Some(cell))),
            kind => Err(format!("{} is {}", self.name(bit), describe(kind))),
        }
    }

    /// Returns the register for a bit. Without a `flip_flop` the bit has no driver, and keeps its value from power-up.
    fn register(&mut self, bit: Bit, flip_flop: Option<&'a Cell>) -> Net {
        *self.registers.entry(bit).or_insert_with(|| {
            self.pending.extend(flip_flop);
            let (initial, is_flag) = (self.initial.get(&bit).copied(), self.flags.contains(&bit));
            self.circuit.register(Register { initial, is_flag, is_set_by_lane: false })
        })
    }

    /// With `asks_whether`, returns a net that says whether the design drives a pad's line. Without it, returns the
    /// level that the design drives.
    fn driven(&mut self, line: Bit, asks_whether: bool, half: Half) -> Imported<Net> {
        match self.driver(line)? {
            Some((cell, ..)) if cell.kind == "$_TBUF_" => {
                self.pin(cell, if asks_whether { "E" } else { "A" }, half)
            }
            None if !matches!(line, Bit::Level('0' | '1')) => Ok(FALSE),
            _ if asks_whether => Ok(TRUE),
            _ => self.net(line, half),
        }
    }

    fn product(&mut self, cell: &Cell, index: usize, half: Half) -> Imported<Net> {
        let mut factors = [self.bus(cell.port("A"), half)?, self.bus(cell.port("B"), half)?];
        factors.sort_by_key(Vec::len);
        let is_signed = cell.number("A_SIGNED") == 1;
        let width = cell.port("Y").len().min(factors[0].len() + factors[1].len());
        if index >= width && !is_signed {
            return Ok(FALSE);
        }
        let word = self.circuit.add(Node::Product { factors, is_signed, width });
        Ok(self.circuit.add(Node::Bit { word, index: index.min(width - 1) }))
    }

    /// Returns the memory that a port belongs to, and the port's address, cut or padded to that memory's address width.
    fn addressed(&mut self, port: &'a Cell, half: Half) -> Imported<(usize, Vec<Net>)> {
        let memory = self.memory(port.memory().unwrap_or_default())?;
        let mut address = self.bus(port.port("ADDR"), half)?;
        address.resize(self.circuit.memories[memory].address_bits, FALSE);
        Ok((memory, address))
    }

    fn memory(&mut self, id: &'a str) -> Imported<usize> {
        if let Some(known) = self.memories.get(id) {
            return Ok(*known);
        }
        let array = &self.module.memories[id];
        let (chip, width) = (array.attributes.get("lanes_memory"), array.width);
        let name = chip.map_or(id.trim_start_matches(DESIGN), String::as_str).to_owned();
        let depth = array.start_offset.max(0) as usize + array.size;
        let words = depth.next_power_of_two().max(2);
        if chip.is_none() && words * width > LARGEST_MEMORY_BITS {
            return Err(format!("`{name}` has over {LARGEST_MEMORY_BITS} bits"));
        }
        let mut ports = Vec::from_iter(self.module.cells.values().filter(|cell| cell.memory() == Some(id)));
        ports.sort_by_key(|port| port.number("PRIORITY"));
        let of_kind = |kind| ports.iter().copied().filter(move |port| port.kind.starts_with(kind));
        self.pending.extend(of_kind("$memwr"));
        let contents = of_kind("$meminit").flat_map(contents).filter(|(at, _)| *at < words * width).collect();
        let (is_chip, address_bits) = (chip.is_some(), words.ilog2() as usize);
        self.circuit.memories.push(Memory {
            name,
            is_chip,
            is_the_designs: id.starts_with(DESIGN),
            is_set_by_lane: is_chip,
            width,
            depth,
            address_bits,
            contents,
        });
        Ok(*self.memories.entry(id).or_insert(self.circuit.memories.len() - 1))
    }

    /// Returns a net that says whether a `clock` has an edge in this cycle.
    fn ticks(&mut self, clock: Bit, user: impl Fn(&Self) -> String) -> Imported<Net> {
        match self.driver(clock)? {
            _ if clock == self.clock => Ok(TRUE),
            Some((gate, ..)) if gate.kind == GATE => self.pin(gate, "enable", Half::Second),
            _ => Err(format!("{} has a second clock, {}", user(self), self.name(clock))),
        }
    }

    fn act(&mut self, cell: &'a Cell) -> Imported<()> {
        if cell.memory().is_some() {
            return self.write(cell);
        }
        let [clock, output] = ["C", "Q"].map(|port| cell.port(port)[0]);
        let ticks = self.ticks(clock, |it| it.name(output))?;
        let register = self.registers[&output];
        let half = if cell.kind == "$_DFF_N_" { Half::First } else { Half::Second };
        let value = self.pin(cell, "D", half)?;
        let when = self.bus(cell.port("E"), half)?.pop().unwrap_or(TRUE);
        let when = self.circuit.gate(BOTH, &[when, ticks]);
        self.circuit.actions.push(Action::new(when, Effect::Load { register, value }));
        for when in self.bus(cell.port("R"), half)? {
            let (when, level) = (self.circuit.gate(BOTH, &[when, ticks]), cell.kind.contains('1'));
            self.circuit.actions.push(Action::new(when, Effect::Reset { register, level }));
        }
        Ok(())
    }

    /// Adds the actions of a write port, one for each distinct enable among its bits.
    fn write(&mut self, port: &'a Cell) -> Imported<()> {
        let name = format!("`{}`", port.memory().unwrap_or_default().trim_start_matches(DESIGN));
        if port.number("CLK_ENABLE") == 0 || port.number("CLK_POLARITY") == 0 {
            return Err(format!("{name} is written other than on the rising edge"));
        }
        let ticks = self.ticks(port.port("CLK")[0], |_| name.clone())?;
        let (memory, address) = self.addressed(port, Half::Second)?;
        let (enables, bits) =
            (self.bus(port.port("EN"), Half::Second)?, self.bus(port.port("DATA"), Half::Second)?);
        let array = &self.module.memories[port.memory().unwrap_or_default()];
        let first = array.start_offset.max(0) as usize;
        let ends = [first, first + array.size].map(|end| self.circuit.at_least(&address, end));
        let mut parts: BTreeMap<Net, Vec<Option<Net>>> = BTreeMap::new();
        for (index, enable) in enables.into_iter().enumerate() {
            let enable = self.circuit.gate(BOTH, &[enable, ticks]);
            // A write to an address outside the array has no effect.
            let when = self.circuit.gate(FIRST_TWO_ONLY, &[enable, ends[0], ends[1]]);
            parts.entry(when).or_insert_with(|| vec![None; bits.len()])[index] = Some(bits[index]);
        }
        let write =
            |data| Effect::Write { memory, port: port.number("PORTID"), address: address.clone(), data };
        self.circuit.actions.extend(parts.into_iter().map(|(when, data)| Action::new(when, write(data))));
        Ok(())
    }
}

/// The bits that one `initial` statement gives a memory.
fn contents(cell: &Cell) -> impl Iterator<Item = (usize, bool)> {
    let word =
        cell.port("ADDR").iter().rfold(0, |word, bit| word << 1 | usize::from(*bit == Bit::Level('1')));
    let enables = cell.port("EN").iter().cycle();
    let bits = (word * cell.number("WIDTH")..).zip(cell.port("DATA")).zip(enables);
    bits.filter(|(_, enable)| **enable == Bit::Level('1')).map(|((at, bit), _)| (at, *bit == Bit::Level('1')))
}

fn describe(kind: &str) -> String {
    match kind {
        "$_TBUF_" => "a tristate that is not at a pin".to_owned(),
        _ if kind.contains("LATCH") || kind.starts_with("$_SR") => "a latch".to_owned(),
        _ if kind.contains("DFF") => "a register with an asynchronous reset or load".to_owned(),
        _ => format!("driven by a cell of the kind `{kind}`"),
    }
}
