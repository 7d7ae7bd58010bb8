//! Names and comments for the Verilog. rust-hdl's `Probe` sees only signals, so each note rides on a
//! constant, as a custom constraint.

use std::marker::PhantomData;

use documented::{Documented, DocumentedFieldsOpt};
use rust_hdl::prelude::*;
use serde::{Deserialize, Serialize};

use super::constant::Const;

/// What the back end needs to know beyond rust-hdl's syntax tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Note {
    /// The enclosing block is a Verilog module.
    Module {
        /// The module's name in Verilog.
        name: String,
        /// The comment above the module.
        summary: String,
        /// The name of each field that has a doc comment, with that comment.
        comments: Vec<(String, String)>,
    },
    /// The enclosing fields are a bus.
    Bus {
        /// The name of each of its signals, with that signal's comment.
        comments: Vec<(String, String)>,
        /// Whether the bus's name begins the name of each signal in Verilog.
        is_prefixed: bool,
    },
    /// The enclosing block is a register.
    Register {
        /// It takes its value on the clock's falling edge, and not the rising one.
        falling_edge: bool,
        /// It is zero at power-up, and not unknown.
        powers_up_zero: bool,
    },
    /// What the enclosing register or memory holds at the end of a frame does not matter.
    Scratch,
    /// The enclosing memory is a queue's. Only its words from the register `head` up to `tail` matter.
    Queue,
    /// The enclosing module reads this file.
    DataFile {
        /// Where the file goes, from the project's folder.
        path: String,
        /// The file's contents.
        text: String,
    },
    /// This constant is a Rust `const`, which takes the width of whatever it meets.
    Integer,
    /// This constant is a Rust `const` from [`parameters!`](crate::parameters). The text is the source of its value.
    Parameter(String),
    /// This constant's name in Verilog.
    Label(String),
    /// This constant's name in Verilog, for one whose bits each mean something, and so print in binary.
    Mask(String),
    /// This constant is a set. These are the labels of its members, lowest bit first.
    Members(Vec<String>),
}

impl Note {
    /// Makes a [`Note::Bus`] from doc comments as they stand in the source.
    pub fn bus(comments: &[(&str, &str)], is_prefixed: bool) -> Self {
        let trimmed = |text: &str| Vec::from_iter(text.lines().map(str::trim)).join("\n");
        Self::Bus {
            comments: comments.iter().map(|(name, text)| ((*name).to_owned(), trimmed(text))).collect(),
            is_prefixed,
        }
    }

    /// The note that a constant carries, if it has one.
    pub fn of(atom: &dyn Atom) -> Option<Self> {
        match atom.constraints().pop()?.constraint {
            Constraint::Custom(json) => serde_json::from_str(&json).ok(),
            _ => None,
        }
    }

    pub(super) fn to_constraint(&self) -> PinConstraint {
        let json = serde_json::to_string(self).expect("a note is plain data");
        PinConstraint { index: 0, constraint: Constraint::Custom(json) }
    }
}

/// A block that becomes a Verilog module. Implement it with [`module!`](crate::module).
pub trait Described: Documented + DocumentedFieldsOpt {
    /// The module's name in Verilog.
    const NAME: &str;
    /// Each Rust `const` that its logic uses, by name.
    const INTEGERS: &[(&str, i128)];
    /// The name, source text and value of each constant in its [`parameters!`](crate::parameters).
    const PARAMETERS: &[(&str, &str, u64)] = &[];
}

/// Gives a block its Verilog name, and lists the Rust `const`s that its logic uses: rust-hdl passes on
/// only their names.
#[macro_export]
macro_rules! module {
    ($block:ident $(<$($generic:ident),+>)? as $name:literal $(with $parameters:ident)? $(, $integer:expr)* $(,)?) => {
        impl $(<$(const $generic: usize),+>)? $crate::kit::Described for $block $(<$($generic),+>)? {
            const NAME: &str = $name;
            const INTEGERS: &[(&str, i128)] = &[$((stringify!($integer), $integer as i128)),*];
            $(const PARAMETERS: &[(&str, &str, u64)] = $parameters;)?
        }
    };
}

/// Defines constants that reach the Verilog as they are written: in their radix, or as a sum of other constants.
///
/// The first word names the list, for `module!(Block as "Name" with LIST)`. That module's logic can then use them all.
#[macro_export]
macro_rules! parameters {
    ($list:ident: $($(#[$doc:meta])* $visibility:vis const $name:ident: u64 = $value:expr;)+) => {
        $($(#[$doc])* $visibility const $name: u64 = $value;)+
        const $list: &[(&str, &str, u64)] = &[$((stringify!($name), stringify!($value), $name)),+];
    };
}

/// The field that carries a module's name, doc comments and `const`s to the back end.
pub struct About<M> {
    /// The module's name, if it is not the one that `module!` gives.
    name: Option<String>,
    module: PhantomData<M>,
}

impl<M: Described> About<M> {
    /// For a generic module that one design has in several widths. Each needs its own name, so the width is appended.
    pub fn of_width(bits: usize) -> Self {
        Self::named(&format!("{}_{bits}", M::NAME))
    }

    pub(crate) fn named(name: &str) -> Self {
        Self { name: Some(name.to_owned()), module: PhantomData }
    }
}

impl<M> Default for About<M> {
    fn default() -> Self {
        Self { name: None, module: PhantomData }
    }
}

impl<M> Logic for About<M> {
    fn update(&mut self) {}
}

impl<M: Described> Block for About<M> {
    fn connect_all(&mut self) {}

    fn update_all(&mut self) {}

    fn has_changed(&self) -> bool {
        false
    }

    fn accept(&self, field: &str, probe: &mut dyn Probe) {
        let documented =
            M::FIELD_NAMES.iter().filter_map(|name| Some((*name, M::get_field_docs(name).ok()?)));
        let comments = documented.map(|(name, docs)| (name.to_owned(), docs.to_owned())).collect();
        let name = self.name.as_deref().unwrap_or(M::NAME).to_owned();
        Const::noted(false, Note::Module { name, summary: M::DOCS.to_owned(), comments })
            .accept(field, probe);
        for (name, value) in M::INTEGERS {
            let (name, word) = (name.replace("::", "$"), bits::<64>(*value as u64));
            if value.is_negative() {
                Const::noted(signed_cast(word), Note::Integer).accept(&name, probe);
            } else {
                Const::noted(word, Note::Integer).accept(&name, probe);
            }
        }
        for (name, source, value) in M::PARAMETERS {
            Const::noted(bits::<64>(*value), Note::Parameter((*source).to_owned())).accept(name, probe);
        }
    }
}

/// The field that names a module whose Verilog is written by hand.
pub(crate) type HandWritten = Const<Bit>;

impl HandWritten {
    pub(crate) fn module(name: &str, summary: &str) -> Self {
        Self::noted(
            false,
            Note::Module { name: name.to_owned(), summary: summary.to_owned(), comments: Vec::new() },
        )
    }
}
