//! A port or a child that only some builds of a module have.

use std::ops::{Deref, DerefMut};

use rust_hdl::core::ast::VerilogLink;
use rust_hdl::prelude::*;

/// A port or a child that is either present or absent when the hardware is built. The default is absent.
///
/// Logic that uses a field `part` must stand in a loop over `0..self.part.count()`. The back end unrolls that loop, so
/// the logic vanishes along with the part.
#[derive(Default)]
pub struct Optional<T> {
    /// Boxed, to keep a core with many options small on the stack.
    part: Box<T>,
    is_present: bool,
}

impl<T: Default> Optional<T> {
    /// A part that is there, as its `Default` makes it.
    pub fn present() -> Self {
        Self::present_if(true)
    }

    /// A new part, which is there if this one is.
    pub fn twin(&self) -> Self {
        Self::present_if(self.is_present)
    }

    /// A part that is there only if `is_present`.
    pub fn present_if(is_present: bool) -> Self {
        Self { part: Box::default(), is_present }
    }

    /// 1 if the part is there, and 0 if not.
    pub fn count(&self) -> usize {
        self.is_present.into()
    }
}

impl<T: Default> From<Option<T>> for Optional<T> {
    fn from(part: Option<T>) -> Self {
        Self { is_present: part.is_some(), part: Box::new(part.unwrap_or_default()) }
    }
}

impl<T> Deref for Optional<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.part
    }
}

impl<T> DerefMut for Optional<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.part
    }
}

impl<T: Logic> Logic for Optional<T> {
    fn update(&mut self) {}

    fn connect(&mut self) {
        self.part.connect();
    }
}

impl<T: Block> Block for Optional<T> {
    fn connect_all(&mut self) {
        self.part.connect_all();
    }

    fn update_all(&mut self) {
        self.part.update_all();
    }

    fn has_changed(&self) -> bool {
        self.part.has_changed()
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        if self.is_present {
            self.part.accept(name, probe);
        }
    }
}

impl<T: LogicJoin> LogicJoin for Optional<T> {
    fn join_connect(&mut self) {
        self.part.join_connect();
    }
}

impl<T: LogicLink> LogicLink for Optional<T> {
    fn link(&mut self, other: &mut Self) {
        self.part.link(other);
    }

    fn link_hdl(name: &str, this: &str, that: &str) -> Vec<VerilogLink> {
        T::link_hdl(name, this, that)
    }

    fn link_connect_source(&mut self) {
        self.part.link_connect_source();
    }

    fn link_connect_dest(&mut self) {
        self.part.link_connect_dest();
    }
}
