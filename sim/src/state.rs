//! A design's state, in the form that its hardware holds it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The values of the state registers, each under the name that the hardware gives to `Reg::holding`.
pub type Registers = BTreeMap<String, u32>;

/// Everything that one update hands to the next, in the form in which the hardware holds it.
///
/// A model builds one in [`Model::state`](crate::Model::state), starting from the default, as in
/// `State::default().with_registers([("x", 3), ("y", 4)]).with_memory(words)`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct State {
    /// The value of every register that the hardware marks with `Reg::holding`.
    pub registers: Registers,
    /// The words of each of the [`Layout`](crate::Layout)'s regions in turn, row by row. It is empty if there are no
    /// regions.
    pub memory: Vec<u16>,
}

/// A change to some bits of one word of [`State::memory`]. A scene's edits reach the hardware as patches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    pub(crate) word: usize,
    mask: u16,
    bits: u16,
}

impl Patch {
    /// Makes a patch for the word at index `word` of [`State::memory`]. The bits that are set in `mask` take their
    /// values from `bits`, and the others stay as they are.
    pub fn new(word: usize, mask: u16, bits: u16) -> Self {
        Self { word, mask, bits }
    }

    pub(crate) fn apply(self, word: &mut u16) {
        *word = *word & !self.mask | self.bits & self.mask;
    }
}

impl State {
    /// Adds registers from pairs of a name and a value. A pair replaces any register that already has its name.
    pub fn with_registers<Name: Into<String>>(
        mut self,
        registers: impl IntoIterator<Item = (Name, u32)>,
    ) -> Self {
        self.registers.extend(registers.into_iter().map(|(name, value)| (name.into(), value)));
        self
    }

    /// Returns the value of a register, or 0 if there is none of that name.
    pub fn register(&self, name: &str) -> u32 {
        self.registers.get(name).copied().unwrap_or(0)
    }

    /// Replaces the words of the [`memory`](Self::memory).
    pub fn with_memory(self, memory: Vec<u16>) -> Self {
        Self { memory, ..self }
    }

    /// Applies the `patches` to the memory, in order. Panics if one names a word beyond the memory's end.
    pub fn patched(mut self, patches: &[Patch]) -> Self {
        patches.iter().for_each(|patch| patch.apply(&mut self.memory[patch.word]));
        self
    }

    /// Returns the patches that turn the memory of `earlier` into this state's. The two should be equally long.
    pub fn patches_from(&self, earlier: &Self) -> Vec<Patch> {
        let changed =
            self.memory.iter().zip(&earlier.memory).enumerate().filter(|(_, (now, was))| now != was);
        changed.map(|(word, (now, _))| Patch::new(word, u16::MAX, *now)).collect()
    }
}
