//! What the tool needs of a golden model.

use dyn_clone::DynClone;
use sandgate_base::{Input, Lights, Picture};

use crate::editor::Editor;
use crate::state::{Patch, State};
use crate::witness::Witness;

/// A design in plain Rust, a frame at a time. It must share no logic with the hardware.
pub trait Model: DynClone + Send + Sync {
    /// One update, after `input` has arrived.
    fn advance(&mut self, input: &Input);

    fn picture(&self) -> Picture;

    /// All that one update hands to the next, as the hardware holds it. The hardware starts from this in mid-scene.
    fn state(&self) -> State;

    /// This model, with its scene's edits, in a `state` that the hardware held. Without it, a saved scene is resumed by
    /// playing its past again, which a state from a board does not have.
    ///
    /// The result's own state is compared with the one given, so a value that is out of range need only be limited.
    fn restored(&self, _state: &State) -> Option<Box<dyn Model>> {
        None
    }

    fn lights(&self) -> Lights {
        Lights::default()
    }

    /// What this update sent on the serial line. The hardware must send the same within its frame.
    fn serial(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Makes the changes that the scene has for this frame, once its update is over.
    fn edit(&mut self, _frame: u32) {}

    /// The same changes, as they reach the hardware's memory.
    fn patches(&self, _frame: u32) -> Vec<Patch> {
        Vec::new()
    }

    /// The first frame after this one that the scene has changes for.
    fn next_edit(&self, _frame: u32) -> Option<u32> {
        None
    }

    fn editor(&mut self) -> Option<&mut dyn Editor> {
        None
    }

    fn witness(&self) -> Option<&dyn Witness> {
        None
    }
}

dyn_clone::clone_trait_object!(Model);
