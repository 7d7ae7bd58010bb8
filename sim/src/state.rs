//! A design's state, in the form that its hardware holds it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Values by the names that the hardware gives to `Reg::holding`.
pub type Registers = BTreeMap<String, u32>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct State {
    pub registers: Registers,
    /// The words of each of the [`Layout`](crate::Layout)'s regions in turn.
    pub memory: Vec<u16>,
}

/// A change to some bits of one word of [`State::memory`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    pub(crate) word: usize,
    mask: u16,
    bits: u16,
}

impl Patch {
    /// The bits that are set in `mask` take their values in `bits`.
    pub fn new(word: usize, mask: u16, bits: u16) -> Self {
        Self { word, mask, bits }
    }

    pub(crate) fn apply(self, word: &mut u16) {
        *word = *word & !self.mask | self.bits & self.mask;
    }
}

impl State {
    pub fn with_registers<Name: Into<String>>(
        mut self,
        registers: impl IntoIterator<Item = (Name, u32)>,
    ) -> Self {
        self.registers.extend(registers.into_iter().map(|(name, value)| (name.into(), value)));
        self
    }

    /// Its value, or 0 if there is none of that name.
    pub fn register(&self, name: &str) -> u32 {
        self.registers.get(name).copied().unwrap_or(0)
    }

    pub fn with_memory(self, memory: Vec<u16>) -> Self {
        Self { memory, ..self }
    }

    pub fn patched(mut self, patches: &[Patch]) -> Self {
        patches.iter().for_each(|patch| patch.apply(&mut self.memory[patch.word]));
        self
    }

    /// What turns the memory of `earlier` into this one's.
    pub fn patches_from(&self, earlier: &Self) -> Vec<Patch> {
        let changed =
            self.memory.iter().zip(&earlier.memory).enumerate().filter(|(_, (now, was))| now != was);
        changed.map(|(word, (now, _))| Patch::new(word, u16::MAX, *now)).collect()
    }
}
