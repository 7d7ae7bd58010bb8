//! A constant of the hardware whose value is chosen when the Rust runs, such as one that comes from a rule file.

use rust_hdl::prelude::*;

use super::note::Note;

/// Like rust-hdl's `Constant`, but it has a default, can carry a [`Note`], and can be grouped with
/// others by deriving `LogicInterface`.
#[derive(Clone, Debug, Default)]
pub struct Const<T: Synth> {
    value: T,
    note: Option<Note>,
}

impl<T: Synth> Const<T> {
    /// A constant with no note, which the Verilog names after its field if it needs a name.
    pub fn new(value: T) -> Self {
        Self { value, note: None }
    }

    /// A constant with a note for the back end, such as the [`Note::Label`] that names it in the Verilog.
    pub fn noted(value: T, note: Note) -> Self {
        Self { value, note: Some(note) }
    }

    /// The value. Logic reads a constant just as it reads a signal.
    pub fn val(&self) -> T {
        self.value
    }
}

impl<const N: usize> Const<Bits<N>> {
    /// A constant from any unsigned integer, which must fit in `N` bits.
    pub fn number(value: impl ToBits) -> Self {
        Self::new(value.to_bits())
    }
}

impl<T: Synth> Atom for Const<T> {
    fn bits(&self) -> usize {
        T::BITS
    }

    fn connected(&self) -> bool {
        true
    }

    fn changed(&self) -> bool {
        false
    }

    fn kind(&self) -> AtomKind {
        AtomKind::Constant
    }

    fn descriptor(&self) -> TypeDescriptor {
        T::descriptor()
    }

    fn vcd(&self) -> VCDValue {
        self.value.vcd()
    }

    fn id(&self) -> usize {
        0
    }

    fn verilog(&self) -> VerilogLiteral {
        self.value.verilog()
    }

    fn constraints(&self) -> Vec<PinConstraint> {
        self.note.iter().map(Note::to_constraint).collect()
    }
}

impl<T: Synth> Logic for Const<T> {
    fn update(&mut self) {}
}

impl<T: Synth> Block for Const<T> {
    fn connect_all(&mut self) {}

    fn update_all(&mut self) {}

    fn has_changed(&self) -> bool {
        false
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        probe.visit_atom(name, self);
    }
}

impl<T: Synth> LogicJoin for Const<T> {}

impl<T: Synth> LogicLink for Const<T> {
    fn link(&mut self, _: &mut Self) {}

    fn link_hdl(_: &str, _: &str, _: &str) -> Vec<ast::VerilogLink> {
        Vec::new()
    }

    fn link_connect_source(&mut self) {}

    fn link_connect_dest(&mut self) {}
}
