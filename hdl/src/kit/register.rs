//! The register.

use rust_hdl::prelude::*;

use super::constant::Const;
use super::note::Note;

/// A register with no power-up value, so that simulators can prove that reset alone is enough.
/// The back end inlines it into its module's clocked block.
#[derive(LogicBlock)]
pub struct Reg<T: Synth, const IS_SCRATCH: bool = false> {
    /// The value that it takes at the next clock edge. That is its present value, unless the logic
    /// assigns another.
    pub d: Signal<In, T>,
    /// The value that it holds.
    pub q: Signal<Out, T>,
    /// Its clock.
    pub clock: Signal<In, Clock>,
    about: Const<Bit>,
    holds: Const<Bit>,
    _falling_edge: bool,
}

/// A register whose value at the end of a frame does not matter, because it is written again before it is next used. A
/// long run that is checked in slices may then start each slice with any value here. `check --scramble` tests that
/// claim.
pub type Scratch<T> = Reg<T, true>;

impl<T: Synth> Reg<T> {
    /// A register that takes its value on the clock's falling edge.
    pub fn falling_edge() -> Self {
        Self::new(true, false)
    }

    /// A register that is zero at power-up. It is for logic that has no reset to rely on, such as the reset generator.
    pub fn powering_up_zero() -> Self {
        Self::new(false, true)
    }

    /// A register that is part of the design's state, and lasts from frame to frame. A run that starts in the middle of
    /// a scene sets it to the value that the model gives under this name. The link can read and write it too.
    pub fn holding(state: &str) -> Self {
        Self { holds: Const::noted(false, Note::Label(state.to_owned())), ..Self::default() }
    }

    /// A register that stays in the Verilog although nothing reads it, to be seen in waveforms. Synthesis drops it.
    pub fn probe() -> Self {
        Self::holding("")
    }
}

impl<T: Synth, const IS_SCRATCH: bool> Reg<T, IS_SCRATCH> {
    fn new(falling_edge: bool, powers_up_zero: bool) -> Self {
        Self {
            d: Signal::default(),
            q: Signal::default(),
            clock: Signal::default(),
            about: Const::noted(false, Note::Register { falling_edge, powers_up_zero }),
            holds: if IS_SCRATCH { Const::noted(false, Note::Scratch) } else { Const::default() },
            _falling_edge: falling_edge,
        }
    }
}

impl<T: Synth, const IS_SCRATCH: bool> Default for Reg<T, IS_SCRATCH> {
    fn default() -> Self {
        Self::new(false, false)
    }
}

impl<T: Synth, const IS_SCRATCH: bool> Logic for Reg<T, IS_SCRATCH> {
    fn update(&mut self) {
        if if self._falling_edge { self.clock.neg_edge() } else { self.clock.pos_edge() } {
            self.q.next = self.d.val();
        }
    }

    fn connect(&mut self) {
        self.q.connect();
    }
}
