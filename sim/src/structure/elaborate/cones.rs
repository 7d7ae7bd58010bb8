//! Which inputs of a combinational block reach which of its outputs.

use std::collections::{BTreeMap, BTreeSet};

use crate::structure::circuit::{Read, Slice};

/// What the statements so far have assigned, each with the signals from outside the block that its value depends on.
#[derive(Clone, Default)]
pub struct Cones {
    pub assigned: BTreeMap<Slice, BTreeSet<Slice>>,
    /// What the enclosing `if`s and `case`s depend on.
    pub conditions: BTreeSet<Slice>,
}

impl Cones {
    /// Returns the signals from outside the block that these reads depend on. A read of something that the block has
    /// already assigned stands for the inputs of that assignment.
    pub fn inputs(&self, reads: &[Read]) -> BTreeSet<Slice> {
        let mut inputs = self.conditions.clone();
        for Read { slice, .. } in reads {
            let earlier = Vec::from_iter(self.assigned.iter().filter(|(it, _)| it.common(slice).is_some()));
            if earlier.is_empty() {
                inputs.insert(slice.clone());
            }
            inputs.extend(earlier.into_iter().flat_map(|(_, inputs)| inputs).cloned());
        }
        inputs
    }

    /// An assignment that `is_certain` to reach all of `target` replaces those before it.
    pub fn assign(&mut self, target: &Slice, inputs: &BTreeSet<Slice>, is_certain: bool) {
        self.assigned.retain(|earlier, _| !is_certain || earlier.common(target).as_ref() != Some(earlier));
        self.assigned.entry(target.clone()).or_default().extend(inputs.iter().cloned());
    }

    /// Takes in another path through the block.
    pub fn merge(&mut self, other: Self) {
        other.assigned.iter().for_each(|(target, inputs)| self.assign(target, inputs, false));
    }
}
