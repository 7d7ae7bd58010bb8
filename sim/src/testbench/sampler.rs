//! Takes a probe's samples.

use sandgate_hdl::top::CORE;
use sandgate_verilated_sys::Model;

use super::TOP;
use crate::witness::{Probe, Signal};

pub struct Sampler {
    trigger: usize,
    signals: Vec<Option<usize>>,
    is_due: bool,
    /// The samples one after another, with `None` for a signal that the design lacks.
    pub samples: Vec<Option<u32>>,
}

impl Sampler {
    /// Finds the probe's signals in the design. Returns `None` if it lacks the trigger.
    pub fn attach(model: &mut Model, probe: &Probe) -> Option<Self> {
        let mut watch = |it: &Signal| model.watch(&format!("{TOP}.{CORE}.{}", it.instance), &it.name);
        let (trigger, signals) = (watch(&probe.trigger)?, probe.signals.iter().map(watch).collect());
        Some(Self { trigger, signals, is_due: false, samples: Vec::new() })
    }

    /// Takes a sample if the trigger was high in the previous cycle. Call it after every cycle.
    pub fn look(&mut self, model: &Model) {
        if std::mem::replace(&mut self.is_due, model.watched(self.trigger) == 1) {
            self.samples.extend(self.signals.iter().map(|signal| signal.map(|it| model.watched(it))));
        }
    }
}
