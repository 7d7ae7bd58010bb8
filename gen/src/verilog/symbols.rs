//! What each name in a block's logic stands for.

use std::collections::HashMap;
use std::rc::Rc;

use rust_hdl::prelude::{AtomKind, TypeKind};
use sandgate_hdl::kit::Note;

use super::Fault;
use super::expr::{Expr, Kind, Label, NetId};
use super::hierarchy::{Atom, Scope, verilog_name};

const MAX_WIDTH: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Output,
    InOut,
    Local,
    /// Reading it gives `q`, and assigning it sets `d`.
    Register {
        clock: NetId,
        falling_edge: bool,
        powers_up_zero: bool,
    },
    /// A register's clock input.
    Clock,
    ChildInput,
    ChildOutput,
}

#[derive(Debug)]
pub struct Net {
    pub path: String,
    pub name: String,
    pub width: usize,
    pub role: Role,
}

/// A number that has no width yet, or bits.
#[derive(Clone, Debug)]
pub enum Value {
    Integer(u128, Option<Rc<Label>>),
    Bits(Expr),
}

#[derive(Default)]
pub struct Symbols {
    pub nets: Vec<Net>,
    pub readable: HashMap<String, Value>,
    pub writable: HashMap<String, NetId>,
}

impl Symbols {
    pub fn of(scope: &Scope) -> Result<Self, Fault> {
        let mut symbols = Self::default();
        for atom in &scope.atoms {
            symbols.add_type(atom, &atom.path)?;
            match atom.kind {
                AtomKind::Constant => symbols.add_constant(atom),
                AtomKind::InputParameter => symbols.add_signal(&atom.path, atom.width, Role::Input),
                AtomKind::OutputParameter => symbols.add_signal(&atom.path, atom.width, Role::Output),
                AtomKind::InOutParameter => symbols.add_signal(&atom.path, atom.width, Role::InOut),
                _ => symbols.add_signal(&atom.path, atom.width, Role::Local),
            }
        }
        for child in &scope.children {
            for (_, atom) in child.ports() {
                let path = format!("{}${}", child.instance, atom.path);
                symbols.add_type(atom, &path)?;
                match (child.register(), atom.kind) {
                    (None, AtomKind::OutputParameter) => {
                        symbols.add_signal(&path, atom.width, Role::ChildOutput)
                    }
                    (None, _) => symbols.add_signal(&path, atom.width, Role::ChildInput),
                    (Some(kind), AtomKind::OutputParameter) => {
                        symbols.add_register(&child.instance, atom.width, kind)
                    }
                    (Some(_), _) => {}
                }
            }
        }
        Ok(symbols)
    }

    fn add_net(&mut self, path: &str, width: usize, role: Role) -> NetId {
        self.nets.push(Net { path: path.to_owned(), name: verilog_name(path), width, role });
        self.nets.len() - 1
    }

    fn add_signal(&mut self, path: &str, width: usize, role: Role) {
        let id = self.add_net(path, width, role);
        if !matches!(role, Role::ChildInput | Role::Clock) {
            self.readable.insert(path.to_owned(), Value::Bits(Expr::net(id, width)));
        }
        if !matches!(role, Role::Input | Role::InOut | Role::ChildOutput) {
            self.writable.insert(path.to_owned(), id);
        }
    }

    fn add_register(&mut self, path: &str, width: usize, (falling_edge, powers_up_zero): (bool, bool)) {
        let clock = self.nets.len();
        self.add_signal(&format!("{path}$clock"), 1, Role::Clock);
        let id = self.add_net(path, width, Role::Register { clock, falling_edge, powers_up_zero });
        self.readable.insert(format!("{path}$q"), Value::Bits(Expr::net(id, width)));
        self.writable.insert(format!("{path}$d"), id);
    }

    fn add_constant(&mut self, atom: &Atom) {
        let Some(value) = atom.value else { return };
        let name = verilog_name(atom.path.trim_start_matches("Self$")).to_uppercase();
        let bits = |label| Value::Bits(Expr { width: atom.width, kind: Kind::Const(value, Some(label)) });
        let constant = match &atom.note {
            Some(Note::Integer) => Value::Integer(value, Some(Label::new(name))),
            Some(Note::Label(label)) => bits(Label::new(label)),
            Some(Note::Members(members)) => {
                bits(Rc::new(Label { name, members: Some(members.clone()), inline: false }))
            }
            _ => bits(Rc::new(Label { name, members: None, inline: atom.path.contains('$') })),
        };
        self.readable.insert(atom.path.clone(), constant);
    }

    /// Checks that the type can be translated, and learns an enum's states.
    fn add_type(&mut self, atom: &Atom, path: &str) -> Result<(), Fault> {
        match &atom.shape {
            _ if !(1..=MAX_WIDTH).contains(&atom.width) => {
                return Err(Fault::new(path, format!("a signal must be 1 to {MAX_WIDTH} bits wide")));
            }
            TypeKind::Signed(_) => return Err(Fault::new(path, "signed values are not supported")),
            TypeKind::Enum(states) => {
                for (code, state) in (0..).zip(states) {
                    let kind = Kind::Const(code, Some(Label::new(upper_snake(state))));
                    self.readable
                        .insert(state.replace("::", "$"), Value::Bits(Expr { width: atom.width, kind }));
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// `Target::BelowAhead` becomes `TARGET_BELOW_AHEAD`.
fn upper_snake(state: &str) -> String {
    let letters = state.chars().filter(|letter| *letter != ':');
    let spaced: String =
        letters.flat_map(|letter| letter.is_uppercase().then_some('_').into_iter().chain([letter])).collect();
    spaced.trim_start_matches('_').to_uppercase()
}
