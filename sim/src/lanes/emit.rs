//! Prints a schedule as C++, which builds on kernel.h.

use std::collections::BTreeSet;

use super::circuit::{Action, Circuit, Effect, Net, Node, TRUE, Test};
use super::formula::formula;
use super::guards::ROOT;
use super::places::{Place, Places, STEPS_IN_A_FUNCTION, is_vector};
use super::schedule::{Schedule, Step, Work};
use super::sharing::{Sharing, Storage};
use super::vectors::Vectors;

/// A memory that is stored by words splits each word into parts of at most this many bits.
const PART_BITS: usize = 32;

/// Returns how many bytes each part of a word takes, and how many parts a word of this width has.
pub fn parts(width: usize) -> (usize, usize) {
    (width.min(PART_BITS).div_ceil(8).next_power_of_two(), width.div_ceil(PART_BITS))
}

pub struct Emitter<'a> {
    pub circuit: &'a Circuit,
    pub sharing: &'a Sharing,
    pub schedule: &'a Schedule,
    pub places: &'a Places,
    pub vectors: Vectors,
}

impl Emitter<'_> {
    /// Returns the C++ source. It exports one function, `run`, which runs up to a given number of cycles, stops after
    /// any that sets `attention`, and returns how many it ran.
    pub fn source(&self) -> String {
        let (mut functions, mut reopened) = (Vec::new(), BTreeSet::new());
        // The first pass only finds the guards that are entered more than once, whose outcome must be kept.
        for _ in 0..2 {
            let chunks = self.schedule.steps.chunks(STEPS_IN_A_FUNCTION);
            functions = chunks.map(|steps| self.body(steps, &mut reopened)).collect();
        }
        let calls =
            String::from_iter((0..functions.len()).map(|part| {
                format!("part{part}(v, s, m, passed, flags[cycle % 2], flags[1 - cycle % 2]);\n")
            }));
        let functions = functions
            .iter()
            .enumerate()
            .map(|(part, body)| format!("APART void part{part}(STATE) {{\n{body}}}\n"));
        // Every island runs in the first cycle, since the bench may have changed any state.
        let islands = self.schedule.islands.next_multiple_of(64).max(64);
        format!(
            "#define LANES {}\n{}\n{}\n\
             extern \"C\" uint32_t run(V* v, S* s, void* const* m, uint32_t cycles) {{\n\
             bool flags[2][{islands}];\n__builtin_memset(flags, true, sizeof flags);\n\
             for (uint32_t cycle = 1; cycle <= cycles; ++cycle) {{\n\
             bool passed[{}] = {{}};\n__builtin_memset(flags[1 - cycle % 2], false, {islands});\n\
             {calls}if (any({})) return cycle;\n}}\nreturn cycles;\n}}\n",
            self.vectors.lanes,
            include_str!("kernel.h"),
            String::from_iter(functions),
            self.schedule.guards.tree.len(),
            self.vector(self.circuit.signals["attention"][0]),
        )
    }

    fn body(&self, steps: &[Step], reopened: &mut BTreeSet<usize>) -> String {
        let (mut text, mut open) = (String::new(), vec![ROOT]);
        for step in steps {
            let path = self.schedule.path(step);
            let kept = open.iter().zip(&path).take_while(|(guard, wanted)| guard == wanted).count();
            text += &"}\n".repeat(open.len() - kept);
            text.extend(path[kept..].iter().map(|guard| format!("if (SELDOM(passed[{guard}])) {{\n")));
            reopened.extend(&path[kept..]);
            open = path;
            text += &match &step.work {
                Work::Test => {
                    open.push(step.guard);
                    self.test(step.guard, reopened.contains(&step.guard))
                }
                Work::Compute(net) => self.compute(*net, step.guard),
                Work::Act(action) => self.act(action),
            };
        }
        text + &"}\n".repeat(open.len() - 1)
    }

    fn test(&self, guard: usize, is_kept: bool) -> String {
        let test @ (net, _) = self.schedule.guards.tree[guard].test;
        let bits = self.passing(test);
        let condition = if self.sharing.varies(net) { format!("any({bits})") } else { bits };
        let note = if is_kept { format!(" passed[{guard}] = true;") } else { String::new() };
        let outdated = self.schedule.guards.tree[guard]
            .outdates
            .iter()
            .map(|flag| format!(" next_{} = true;", self.value(*flag)));
        format!("if (SELDOM({condition})) {{{note}{}\n", String::from_iter(outdated))
    }

    fn passing(&self, (net, level): Test) -> String {
        format!("{}{}", if level { "" } else { "~" }, self.value(net))
    }

    fn value(&self, net: Net) -> String {
        match self.places.get(net) {
            Place::Constant(level) => if level { "~0u" } else { "0u" }.to_owned(),
            Place::Scalar(slot) => format!("s[{slot}]"),
            Place::Vector(slot) => format!("v[{slot}]"),
            Place::Stale(island) => format!("stale[{island}]"),
            Place::Local => format!("n{}", net.0),
        }
    }

    fn vector(&self, net: Net) -> String {
        if self.sharing.varies(net) { self.value(net) } else { format!("all({})", self.value(net)) }
    }

    /// Returns the expression for `net`, widened to a vector if `like` is one.
    fn operand(&self, net: Net, like: Net) -> String {
        if self.sharing.varies(like) { self.vector(net) } else { self.value(net) }
    }

    fn array(&self, name: &str, nets: impl IntoIterator<Item = Net>) -> String {
        let bits = Vec::from_iter(nets.into_iter().map(|net| self.vector(net)));
        format!("const V {name}[] = {{{}}};", bits.join(", "))
    }

    fn define(&self, net: Net, value: String) -> String {
        let kind = if is_vector(net, self.circuit, self.sharing) { "const V " } else { "const S " };
        format!(
            "{}{} = {value};\n",
            if self.places.get(net) == Place::Local { kind } else { "" },
            self.value(net)
        )
    }

    fn compute(&self, net: Net, guard: usize) -> String {
        match &self.circuit[net] {
            Node::Gate { table, inputs } => self.define(net, self.gate(net, *table, inputs)),
            Node::Read { memory, address } => match self.sharing.storage[*memory] {
                Storage::Shared | Storage::Sliced => self.define(net, self.number(address)),
                Storage::Words | Storage::Table => self.gather(net, *memory, address, guard),
            },
            Node::Bit { word, index } => match (&self.circuit[*word], self.places.get(*word)) {
                (Node::Read { memory, .. }, Place::Scalar(_) | Place::Local) => {
                    self.define(net, self.stored_bit(*memory, &self.value(*word), *index))
                }
                _ => String::new(),
            },
            Node::Product { factors: [a, b], is_signed, width } => format!(
                "{{ {} {} multiply<{}, {}, {width}, {is_signed}>(a, b, &{}); }}\n",
                self.array("a", a.clone()),
                self.array("b", b.clone()),
                a.len(),
                b.len(),
                self.value(net)
            ),
            Node::Constant(_) | Node::Register(_) | Node::Stale(_) => unreachable!("they are given"),
        }
    }

    fn gate(&self, net: Net, table: u8, inputs: &[Net]) -> String {
        let operands = Vec::from_iter(inputs.iter().map(|input| self.operand(*input, net)));
        match &operands[..] {
            [low, middle, high] if self.vectors.has_ternary_logic() && self.sharing.varies(net) => {
                format!("GATE({table:#04x}, {high}, {middle}, {low})")
            }
            _ => formula(table, &operands),
        }
    }

    fn number(&self, bits: &[Net]) -> String {
        let terms =
            bits.iter().enumerate().map(|(bit, net)| format!("({} & {})", self.value(*net), 1_u32 << bit));
        Vec::from_iter(terms).join(" | ")
    }

    fn stored_bit(&self, memory: usize, address: &str, index: usize) -> String {
        let kind = if self.sharing.storage[memory] == Storage::Shared { "S" } else { "V" };
        format!(
            "(({kind}*)m[{memory}] + uint64_t{{{address}}} * {})[{index}]",
            self.circuit.memories[memory].width
        )
    }

    /// Opens a block in which `at` has each lane's address, and `data` has room for so many `parts` of its word.
    fn addresses(&self, address: &[Net], parts: usize) -> String {
        format!(
            "{{ Numbers at, data[{parts}]; {} to_numbers<{}>(a, &at);\n",
            self.array("a", address.to_vec()),
            address.len()
        )
    }

    /// Only the lanes that pass every test round a word can make use of it.
    fn gather(&self, word: Net, memory: usize, address: &[Net], guard: usize) -> String {
        let (width, is_table) =
            (self.circuit.memories[memory].width, self.sharing.storage[memory] == Storage::Table);
        let (bytes, count) = parts(width);
        let (kind, first) = (format!("uint{}_t", 8 * bytes), self.value(word));
        let tests = self.schedule.guards.tests(guard).filter(|(net, _)| self.sharing.varies(*net));
        let when = tests.map(|test| format!(" & {}", self.passing(test)));
        let bits = (0..count).map(|part| {
            let low = part * PART_BITS;
            format!("to_bits<{}>(data + {part}, &{first} + {low});\n", PART_BITS.min(width - low))
        });
        format!(
            "{}gather<{kind}, {count}, {is_table}>(({kind}*)m[{memory}], &at, data, all(~0u){});\n{}}}\n",
            self.addresses(address, count),
            String::from_iter(when),
            String::from_iter(bits)
        )
    }

    fn scatter(&self, memory: usize, address: &[Net], data: &[Option<Net>], when: Net) -> String {
        let (bytes, count) = parts(data.len());
        let (kind, when) = (format!("uint{}_t", 8 * bytes), self.vector(when));
        let writes = data.chunks(PART_BITS).enumerate().map(|(part, bits)| {
            // Bits above the word may be written too, which saves a read.
            let mask = bits.iter().rfold(u32::MAX, |mask, bit| mask << 1 | u32::from(bit.is_some()));
            format!(
                "{{ {} to_numbers<{}>(d, data); }} \
                 scatter<{kind}, {count}, {mask}u>(({kind}*)m[{memory}] + {part}, &at, data, {when});\n",
                self.array("d", bits.iter().map(|bit| bit.unwrap_or(TRUE))),
                bits.len()
            )
        });
        format!("{}{}}}\n", self.addresses(address, 1), String::from_iter(writes))
    }

    fn act(&self, Action { when, effect, .. }: &Action) -> String {
        match effect {
            Effect::Load { register, value } => {
                format!("{} = {};\n", self.value(*register), self.operand(*value, *register))
            }
            Effect::Reset { register, level } => {
                let operator = if *level { "|= " } else { "&= ~" };
                format!("{} {operator}{};\n", self.value(*register), self.operand(*when, *register))
            }
            Effect::Write { memory, address, data, .. }
                if self.sharing.storage[*memory] == Storage::Words =>
            {
                self.scatter(*memory, address, data, *when)
            }
            Effect::Write { memory, address, data, .. } => {
                let is_shared = self.sharing.storage[*memory] == Storage::Shared;
                let operand = |net| if is_shared { self.value(net) } else { self.vector(net) };
                let writes = data.iter().enumerate().filter_map(|(index, bit)| {
                    let (stored, new) = (self.stored_bit(*memory, "at", index), operand((*bit)?));
                    Some(match *when {
                        TRUE => format!("{stored} = {new};\n"),
                        when => format!("{stored} ^= ({stored} ^ {new}) & {};\n", operand(when)),
                    })
                });
                format!("{{ const S at = {};\n{}}}\n", self.number(address), String::from_iter(writes))
            }
        }
    }
}
