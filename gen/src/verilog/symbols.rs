//! The symbol table: what each name in a block's logic stands for.

use std::collections::HashMap;

use rust_hdl::prelude::{AtomKind, TypeKind};
use sandgate_constraints::Direction::{InOut, Input, Output};
use sandgate_hdl::kit::Note;

use super::Refusal;
use super::constant::{Label, MAX_WIDTH, Radix, Spelling, Word, as_signed, mask_radix};
use super::design::{Module, Net, Role};
use super::expr::{Expr, Kind, NetId};
use super::hierarchy::{About, Atom, Scope, verilog_name};
use super::lower::{Sign, Value};

#[derive(Default)]
pub struct Symbols {
    /// Every name that logic may read, by its path.
    pub readable: HashMap<String, Value>,
    /// Every signal, whether or not it may be assigned.
    pub signals: HashMap<String, (NetId, Sign)>,
}

impl Symbols {
    /// Builds the table for one block, and adds a net to `module` for each of its signals.
    pub fn declare(scope: &Scope, about: &About, module: &mut Module) -> Result<Self, Refusal> {
        let mut symbols = Self::default();
        for atom in &scope.atoms {
            symbols.add_type(module, atom, &atom.path)?;
            match atom.kind {
                AtomKind::Constant => symbols.add_constant(atom),
                _ => symbols.add_signal(
                    module,
                    &atom.path,
                    atom,
                    atom.direction().map_or(Role::Local, Role::Port),
                ),
            }
        }
        for child in &scope.children {
            for (atom, direction) in child.ports() {
                let path = format!("{}${}", child.instance, atom.path);
                symbols.add_type(module, atom, &path)?;
                match (child.register(), direction) {
                    (None, _) => symbols.add_signal(module, &path, atom, Role::Pin(direction)),
                    (Some(kind), Output) => symbols.add_register(module, &child.instance, atom, kind),
                    (Some(_), _) => {}
                }
            }
        }
        for net in &mut module.nets {
            net.comment = about.comment(&net.path).unwrap_or_default().to_owned();
            let child = net.path.split_once('$').and_then(|(instance, port)| {
                let child = scope.children.iter().find(|child| child.instance == instance)?;
                Some(format!("{instance}_{}", child.bus_signal(port)?.0))
            });
            if let Some(signal) = scope.bus_signal(&net.path) {
                (net.name, net.comment) = signal;
            } else if let Some(name) = child {
                net.name = name;
            }
        }
        Ok(symbols)
    }

    /// The net of a signal that is known to be there.
    pub fn net(&self, path: &str) -> NetId {
        self.signals[path].0
    }

    fn add_signal(&mut self, module: &mut Module, path: &str, atom: &Atom, role: Role) {
        let id = add_net(module, path, atom.width, role);
        if !matches!(role, Role::Pin(Input | InOut)) {
            self.readable.insert(path.to_owned(), Value::Bits(module.whole(id), sign(atom)));
        }
        self.signals.insert(path.to_owned(), (id, sign(atom)));
    }

    fn add_register(&mut self, module: &mut Module, path: &str, q: &Atom, kind: (bool, bool)) {
        let (falling_edge, powers_up_zero) = kind;
        let clock = add_net(module, &format!("{path}$clock"), 1, Role::Pin(Input));
        let id = add_net(module, path, q.width, Role::Register { clock, falling_edge, powers_up_zero });
        self.readable.insert(format!("{path}$q"), Value::Bits(module.whole(id), sign(q)));
        self.signals.insert(format!("{path}$clock"), (clock, Sign::Unsigned));
        self.signals.insert(format!("{path}$d"), (id, sign(q)));
    }

    fn add_constant(&mut self, atom: &Atom) {
        let name = verilog_name(atom.path.trim_start_matches("Self$")).to_uppercase();
        let (value, width) = (atom.value.clone(), atom.width);
        let bits = |radix, label| {
            let spelling = Spelling { radix: Some(radix), ..Spelling::labelled(label) };
            Value::Bits(Expr { width, kind: Kind::Const(value.clone(), spelling) }, sign(atom))
        };
        // A value that is made at run time has no radix in the source to follow. One of three or more whole bytes is
        // probably a colour or a checksum and not a count, so it prints in hex.
        let radix = if width > 16 && width.is_multiple_of(8) { Radix::Hex } else { Radix::Decimal };
        let constant = match (&atom.note, sign(atom)) {
            (Some(Note::Integer), Sign::Unsigned) => Value::Integer(value, Spelling::named(name)),
            (Some(Note::Integer), Sign::Signed) => {
                Value::Integer(as_signed(&value, width), Spelling::named(name))
            }
            (Some(Note::Parameter(source)), _) => Value::Integer(value, self.spelling(name, source)),
            (Some(Note::Label(name)), _) => bits(radix, Label { name: name.clone(), ..Label::default() }),
            (Some(Note::Mask(name)), _) => {
                bits(mask_radix(width), Label { name: name.clone(), ..Label::default() })
            }
            (Some(Note::Members(members)), _) => {
                bits(mask_radix(width), Label { name, members: Some(members.clone()), ..Label::default() })
            }
            _ => bits(radix, Label { name, inline: atom.path.contains('$'), ..Label::default() }),
        };
        self.readable.insert(atom.path.clone(), constant);
    }

    /// How to write a constant from `parameters!`. It keeps the radix of its `source`. It keeps the formula too, if
    /// that only adds, subtracts and multiplies numbers and the constants declared before it.
    fn spelling(&self, name: String, source: &str) -> Spelling {
        let word = |word: &str| match self.readable.get(word) {
            Some(Value::Integer(value, spelling)) => Some(Word::Number(value.clone(), spelling.clone())),
            _ if ["+", "-", "*"].contains(&word) => Some(Word::Operator(word.to_owned())),
            _ => Some(Word::Number(word.parse().ok()?, Spelling::default())),
        };
        let formula = source.split_whitespace().map(word).collect::<Option<_>>();
        let formula = formula.filter(|_| source.contains(char::is_uppercase)).unwrap_or_default();
        let radix = match source.get(..2) {
            Some("0b") => Radix::Binary,
            Some("0x") => Radix::Hex,
            _ => Radix::Decimal,
        };
        Spelling { radix: Some(radix), ..Spelling::labelled(Label { name, formula, ..Label::default() }) }
    }

    /// Checks that a signal's width is allowed. If its type is an enum, this also adds a constant for each variant.
    fn add_type(&mut self, module: &Module, atom: &Atom, path: &str) -> Result<(), Refusal> {
        if !(1..=MAX_WIDTH).contains(&atom.width) {
            let cause = format!("it is {} bits wide, and a value must be 1 to {MAX_WIDTH}", atom.width);
            return Err(Refusal::new(&module.name, path, cause));
        }
        if let TypeKind::Enum(states) = &atom.shape {
            for (code, state) in states.iter().enumerate() {
                let kind = Kind::Const(code.into(), Spelling::named(upper_snake(state)));
                self.readable.insert(state.replace("::", "$"), Expr { width: atom.width, kind }.into());
            }
        }
        Ok(())
    }
}

fn add_net(module: &mut Module, path: &str, width: usize, role: Role) -> NetId {
    let (path, name) = (path.to_owned(), verilog_name(path));
    module.nets.push(Net { path, name, comment: String::new(), width, role, live: true });
    module.nets.len() - 1
}

fn sign(atom: &Atom) -> Sign {
    if let TypeKind::Signed(_) = atom.shape { Sign::Signed } else { Sign::Unsigned }
}

/// `Phase::SendBit` becomes `PHASE_SEND_BIT`.
fn upper_snake(state: &str) -> String {
    let letters = state.chars().filter(|letter| *letter != ':');
    let spaced: String =
        letters.flat_map(|letter| letter.is_uppercase().then_some('_').into_iter().chain([letter])).collect();
    spaced.trim_start_matches('_').to_uppercase()
}
