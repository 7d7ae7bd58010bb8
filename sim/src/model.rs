//! The [`Model`] trait, which a design's golden model implements.

use dyn_clone::DynClone;
use sandgate_base::{Input, Key, Lights, Picture};

use crate::editor::{Editor, Setting};
use crate::state::{Patch, State};
use crate::witness::Witness;

/// A design's behaviour in plain Rust, one frame at a time: the reference that the hardware is checked against.
///
/// It must share no logic with the hardware, because a check finds only what the two get wrong differently. It must
/// also be deterministic, and implement `Clone`, since runs are repeated and are started from copies.
///
/// Frame 0 is a scene's starting state, and frame N is the result of the Nth call of [`advance`](Self::advance). Only
/// `advance`, [`picture`](Self::picture) and [`state`](Self::state) are required.
///
/// A scene may also change the state directly, as when it paints sand in frame 10. Such a change is an *edit*. A design
/// whose scenes have edits implements [`edit`](Self::edit), [`patches`](Self::patches) and
/// [`next_edit`](Self::next_edit) together.
pub trait Model: DynClone + Send + Sync {
    /// Runs one update. `input` is what has arrived since the last one.
    fn advance(&mut self, input: &Input);

    /// Draws the present frame, as the monitor must show it.
    fn picture(&self) -> Picture;

    /// Returns everything that one update hands to the next, in the form in which the hardware holds it.
    ///
    /// It is compared with the hardware's state in every frame, and is loaded into the hardware to start a run in the
    /// middle of a scene. It must have one register for each `Reg::holding`, and the words of each of the
    /// [`Layout`](crate::Layout)'s regions.
    fn state(&self) -> State;

    /// Returns a copy of this model that is in the given state, and keeps the scene's edits. It is the inverse of
    /// [`state`](Self::state).
    ///
    /// The default returns `None`. A saved scene is then resumed by playing its inputs again, which is not possible for
    /// a state that was grabbed from a board.
    ///
    /// There is no need to report a value that is out of range: just clamp it. The caller compares the result's state
    /// with the one given, and refuses it if they differ.
    fn restored(&self, _state: &State) -> Option<Box<dyn Model>> {
        None
    }

    /// Returns what the LEDs and the seven-segment displays must show in this frame. By default they are all dark.
    fn lights(&self) -> Lights {
        Lights::default()
    }

    /// Returns the bytes that the last update sent on the serial line. The hardware must send the same within that
    /// frame.
    fn serial(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Makes the scene's edits for this frame. It is called after the frame's update, and also once for frame 0.
    fn edit(&mut self, _frame: u32) {}

    /// Returns the same edits as [`edit`](Self::edit) makes, as changes to the hardware's memory. It may be called on
    /// the model at frame 0, so the result must depend on the scene alone, and not on the present state.
    fn patches(&self, _frame: u32) -> Vec<Patch> {
        Vec::new()
    }

    /// Returns the first frame after this one for which the scene has edits, if there is one.
    fn next_edit(&self, _frame: u32) -> Option<u32> {
        None
    }

    /// Returns `Some(self)` if the model implements [`Editor`], so that the player can draw on it in `play`.
    fn editor(&mut self) -> Option<&mut dyn Editor> {
        None
    }

    /// The settings that `play` shows as sliders.
    fn settings(&self) -> Vec<Setting> {
        Vec::new()
    }

    /// Brings the entry with this index in [`settings`](Self::settings) to a `value`, while `frame` is on the screen.
    ///
    /// A recording must be able to do the same to the hardware. So either return the keys that change the setting,
    /// which `play` then taps in order, or make the change as one of an [`Editor`]'s edits and return none.
    fn adjust(&mut self, _frame: u32, _setting: usize, _value: f64) -> Vec<Key> {
        Vec::new()
    }

    /// Returns `Some(self)` if the model implements [`Witness`], for coverage and for finding the cause of a mismatch.
    fn witness(&self) -> Option<&dyn Witness> {
        None
    }
}

dyn_clone::clone_trait_object!(Model);
