//! What a model can tell beyond its state: which goals it has reached, and what lies behind a mismatch.

use sandgate_base::Input;
use serde::{Deserialize, Serialize};

use crate::coverage::Reached;
use crate::{Difference, Model};

/// An optional part of a model that makes reports more useful. It measures coverage, traces a mismatch to its cause,
/// and helps to shrink a failing scene. Implement it on the model, and return it from [`Model::witness`].
pub trait Witness {
    /// Returns which of [`Layout::goals`](crate::Layout::goals) the last update reached, and which limits the run has reached
    /// so far. The limits must follow from the state, because `sim` asks a model that it has
    /// [restored](Model::restored) from the hardware's last one.
    fn reached(&self) -> Reached {
        Reached::default()
    }

    /// Finds the first step of an update in which the RTL departs from the model. Returns `None` if it finds none.
    ///
    /// It is called after a mismatch in the memory, on the model as it was before the failing update, with that
    /// update's input. The samples come from running the same update on the RTL with the layout's [`Probe`]. There is
    /// one slice for each time that the probe was triggered. It has a value for each of [`Probe::signals`] in order, or
    /// `None` for a signal that the Verilog lacks.
    fn cause(
        &self,
        _input: &Input,
        _samples: &mut dyn Iterator<Item = &[Option<u32>]>,
    ) -> Option<Difference> {
        None
    }

    /// Proposes small starting states for a scene that might fail in the same way, the smallest first.
    ///
    /// It is called on the model as it was at most two frames before the `difference` showed. Each result is the
    /// design's own fields of a scene, as TOML, holding just the part of this state that is near the difference.
    /// Shrinking tries them in turn, and falls back on the scene's own start, so the list may be empty.
    fn stills(&self, difference: &Difference) -> Vec<String>;
}

/// Returns the goals that a model's last update reached. A model without a witness reaches none.
pub fn reached(model: &dyn Model) -> Reached {
    model.witness().map(Witness::reached).unwrap_or_default()
}

/// Signals inside the core to sample during an update, for [`Witness::cause`]. They are sampled in the cycle after each
/// cycle in which `trigger` is high.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Probe {
    /// A one-bit signal that marks each step of the update. If the Verilog lacks it, there are no samples.
    pub trigger: Signal,
    /// The signals to sample, each of at most 32 bits.
    pub signals: Vec<Signal>,
}

/// One signal inside the core, by its names in the generated Verilog.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signal {
    /// The name of the module that declares the signal, such as `CA_Walker`.
    pub module: String,
    /// The path from the core to that module's instance, joined by dots, such as `automaton.walker`.
    pub instance: String,
    /// The signal's name within the module.
    pub name: String,
}
