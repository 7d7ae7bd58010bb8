//! Walks a rust-hdl block and records its signals, notes and children.

use num_bigint::BigInt;
use rust_hdl::prelude::{self as hdl, AtomKind, Block, Probe, TypeKind, Verilog, VerilogLiteral};
use sandgate_constraints::Direction;
use sandgate_hdl::cores::SramUse;
use sandgate_hdl::kit::Note;

use super::Purpose;

/// A signal or a constant.
pub struct Atom {
    /// rust-hdl's name for it, with `$` between fields and indexes.
    pub path: String,
    pub kind: AtomKind,
    pub width: usize,
    pub shape: TypeKind,
    pub value: BigInt,
    pub note: Option<Note>,
}

#[derive(Default)]
pub struct Scope {
    pub instance: String,
    pub logic: Verilog,
    pub atoms: Vec<Atom>,
    pub children: Vec<Scope>,
}

pub struct About<'a> {
    pub name: &'a str,
    pub summary: &'a str,
    pub comments: &'a [(String, String)],
}

impl Atom {
    /// Returns the atom's direction if it is a port, and `None` otherwise.
    pub fn direction(&self) -> Option<Direction> {
        match self.kind {
            AtomKind::InputParameter => Some(Direction::Input),
            AtomKind::OutputParameter => Some(Direction::Output),
            AtomKind::InOutParameter => Some(Direction::InOut),
            _ => None,
        }
    }
}

impl Scope {
    pub fn of(top: &dyn Block) -> Self {
        let mut walk = Walk::default();
        top.accept("top", &mut walk);
        // A bare signal is a `Block` too, but opens no scope.
        walk.current.children.pop().unwrap_or_else(|| Self { instance: "top".to_owned(), ..Self::default() })
    }

    pub fn module(&self) -> Option<About<'_>> {
        self.notes().find_map(|note| match note {
            Note::Module { name, summary, comments } => Some(About { name, summary, comments }),
            _ => None,
        })
    }

    /// If this scope is a register, returns whether it takes the falling edge, and whether it powers up as zero.
    pub fn register(&self) -> Option<(bool, bool)> {
        self.notes().find_map(|note| match note {
            Note::Register { falling_edge, powers_up_zero } => Some((*falling_edge, *powers_up_zero)),
            _ => None,
        })
    }

    /// If this register or memory holds part of the design's state, returns the name of that part. A probe, which is
    /// a register kept only for waveforms, has an empty name.
    pub fn label(&self) -> Option<&str> {
        self.notes().find_map(|note| match note {
            Note::Label(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Returns what the design declares about this register or memory. Nothing reads a probe, so it counts as scratch.
    pub fn purpose(&self) -> Purpose {
        match self.label() {
            Some("") => Purpose::Scratch,
            Some(name) => Purpose::State(name.to_owned()),
            None if self.notes().any(|note| *note == Note::Scratch) => Purpose::Scratch,
            None if self.notes().any(|note| *note == Note::Queue) => Purpose::Queue,
            None => Purpose::Undeclared,
        }
    }

    /// Whether this is rust-hdl's `TristateBuffer`.
    pub fn is_tristate(&self) -> bool {
        self.atoms.iter().map(|atom| atom.path.as_str()).eq([
            "bus",
            "write_enable",
            "write_data",
            "read_data",
        ])
    }

    /// If this scope is the kit's `Ram` or `Rom`, returns how many words it has.
    pub fn memory_depth(&self) -> Option<usize> {
        self.constant("depth").filter(|_| matches!(self.logic, Verilog::Empty))
    }

    /// If this scope is the block RAM that stands in for an SRAM, returns the part of the SRAM that it holds.
    pub fn on_chip_sram(&self) -> Option<SramUse> {
        self.module().filter(|about| about.name == SramUse::MODULE)?;
        Some(SramUse::rows(1 << self.constant("row_bits")?, self.constant("row_words")?))
    }

    fn constant(&self, name: &str) -> Option<usize> {
        let atom = self.atoms.iter().find(|atom| atom.path == name && atom.kind == AtomKind::Constant)?;
        atom.value.clone().try_into().ok()
    }

    pub fn data_files(&self) -> impl Iterator<Item = (String, String)> {
        self.notes().filter_map(|note| match note {
            Note::DataFile { path, text } => Some((path.clone(), text.clone())),
            _ => None,
        })
    }

    /// If `path` is a signal of a bus that has a note, returns its name in Verilog and its comment. The first
    /// signal's comment begins with that of the whole port, which says what this bus is for.
    pub fn bus_signal(&self, path: &str) -> Option<(String, String)> {
        let (bus, signal) = path.rsplit_once('$')?;
        self.atoms.iter().find_map(|atom| {
            let Some(Note::Bus { comments, is_prefixed }) = &atom.note else { return None };
            let own_bus = atom.path.rsplit_once('$')?.0;
            let rest = path.strip_prefix(own_bus)?.strip_prefix('$')?;
            let comment = comments.iter().find(|(name, _)| name == signal && bus == own_bus);
            let about = self.module().filter(|_| comment.is_some() && comment == comments.first());
            let lines =
                [about.as_ref().and_then(|it| it.comment(bus)), comment.map(|(_, text)| text.as_str())];
            let lines = Vec::from_iter(lines.into_iter().flatten().filter(|text| !text.is_empty()));
            Some((verilog_name(if *is_prefixed { path } else { rest }), lines.join("\n")))
        })
    }

    pub fn ports(&self) -> impl Iterator<Item = (&Atom, Direction)> {
        self.atoms.iter().filter_map(|atom| Some((atom, atom.direction()?)))
    }

    fn notes(&self) -> impl Iterator<Item = &Note> {
        self.atoms.iter().filter_map(|atom| atom.note.as_ref())
    }
}

impl About<'_> {
    /// The doc comment of the field that holds `path`. An array's comment goes to its first item only.
    pub fn comment(&self, path: &str) -> Option<&str> {
        let field = path.strip_suffix("$0").unwrap_or(path);
        self.comments.iter().find(|(name, _)| name == field).map(|(_, comment)| comment.as_str())
    }
}

pub fn verilog_name(path: &str) -> String {
    path.replace('$', "_")
}

/// A literal's width and value. Only its hex form gives both, and `as_usize` panics above 32 bits.
pub fn literal(literal: &VerilogLiteral) -> (usize, BigInt) {
    let text = format!("{literal:x}");
    let parse =
        |(width, digits): (&str, &str)| width.parse().ok().zip(BigInt::parse_bytes(digits.as_bytes(), 16));
    text.split_once("'h").and_then(parse).expect("rust-hdl prints a width and hex digits")
}

#[derive(Default)]
struct Walk {
    current: Scope,
    parents: Vec<Scope>,
    namespace: Vec<String>,
}

impl Probe for Walk {
    fn visit_start_scope(&mut self, name: &str, node: &dyn Block) {
        let scope = Scope { instance: name.to_owned(), logic: node.hdl(), ..Scope::default() };
        self.parents.push(std::mem::replace(&mut self.current, scope));
    }

    fn visit_end_scope(&mut self, _: &str, _: &dyn Block) {
        let child = std::mem::replace(&mut self.current, self.parents.pop().unwrap_or_default());
        self.current.children.push(child);
    }

    fn visit_start_namespace(&mut self, name: &str, _: &dyn Block) {
        self.namespace.push(format!("{name}$"));
    }

    fn visit_end_namespace(&mut self, _: &str, _: &dyn Block) {
        self.namespace.pop();
    }

    fn visit_atom(&mut self, name: &str, atom: &dyn hdl::Atom) {
        self.current.atoms.push(Atom {
            path: self.namespace.concat() + name,
            kind: atom.kind(),
            width: atom.bits(),
            shape: atom.descriptor().kind,
            value: literal(&atom.verilog()).1,
            note: Note::of(atom),
        });
    }
}
