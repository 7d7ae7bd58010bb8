//! What a model can tell beyond its state: for coverage, and on the way from a mismatch to its cause.

use sandgate_base::Input;
use serde::{Deserialize, Serialize};

use crate::coverage::Reached;
use crate::{Difference, Model};

pub trait Witness {
    /// By the last update.
    fn reached(&self) -> Reached {
        Reached::default()
    }

    /// Where the RTL first departs from the next update, going by the `samples` of its layout's probe in that update.
    fn cause(
        &self,
        _input: &Input,
        _samples: &mut dyn Iterator<Item = &[Option<u32>]>,
    ) -> Option<Difference> {
        None
    }

    /// The design's fields of scenes that start from the part of this state round a `difference`, the smallest first.
    fn stills(&self, difference: &Difference) -> Vec<String>;
}

/// What the last update of a `model` reached. A model without a witness reaches nothing.
pub fn reached(model: &dyn Model) -> Reached {
    model.witness().map(Witness::reached).unwrap_or_default()
}

/// Signals inside the core, to be sampled in the cycle after each one in which `trigger` is high.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Probe {
    pub trigger: Signal,
    pub signals: Vec<Signal>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signal {
    pub module: String,
    /// From the core, with dots.
    pub instance: String,
    pub name: String,
}
