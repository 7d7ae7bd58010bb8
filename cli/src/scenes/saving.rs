//! Writes a scene that is under way back out as the text of a scene.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use sandgate_sim::saved::{MAX_PAST, Saved};
use sandgate_sim::script::{MAX_FRAMES, Script, own_fields, texts};
use sandgate_sim::{Model, State};

use super::Opened;
use crate::Input;
use crate::designs::Designs;

/// The name of the scene that `sim`, `grab` and a save in `play` write beside the design's own state file.
pub const SAVED: &str = "saved.toml";

impl Opened {
    /// Returns the TOML of the design's own fields of the scene up to `frame`, in a form that needs no other file.
    pub fn own_fields(&self, frame: u32) -> String {
        self.recorded_fields(self.scene.start.clone().as_mut(), frame, || self.scene.start.state())
    }

    /// Returns what [`own_fields`](Self::own_fields) does, with the edits that the player has made to `model`.
    /// `start` gives the state that they were made to.
    pub fn recorded_fields(
        &self,
        model: &mut dyn Model,
        frame: u32,
        start: impl FnOnce() -> State,
    ) -> String {
        match (&self.saved, model.editor()) {
            (None, Some(editor)) => editor.record(frame),
            (None, None) => own_fields(&self.text),
            (Some(saved), _) => {
                let saved = Saved { state: start(), folder: self.folder_of_files(), ..saved.clone() };
                self.changes(model, 0..=frame, 0) + &saved.to_toml()
            }
        }
    }

    /// Returns the text of a scene that starts from `state`. It goes on as this one would from `frame`, with the
    /// inputs of `script` and the edits of `model`.
    pub fn save(
        &self,
        designs: &Designs,
        script: &Script,
        model: &mut dyn Model,
        frame: u32,
        state: State,
    ) -> String {
        let earlier = self.saved.as_ref().and_then(|saved| saved.past.clone());
        let mut past = earlier.unwrap_or(Script { frames: 0, ..Script::default() }).then(script, frame);
        if model.restored(&state).is_some() {
            past.inputs.clear();
        }
        // A design with an editor counts its edits from the new start, so it has no use for the past inputs.
        let past = Some(past).filter(|past| model.editor().is_none() && past.frames <= MAX_PAST);
        let saved = Saved { state, past, folder: self.folder_of_files() };
        let script = Script { description: format!("Saved after {frame} frames"), ..script.after(frame) };
        let fields = self.changes(model, frame + 1..=MAX_FRAMES, frame);
        script.to_toml(designs.name_in_scene(self.design.as_ref()), &fields) + &saved.to_toml()
    }

    /// Returns the text of a scene that starts from a grabbed `state`, whose past is unknown. The
    /// switches stay as they were.
    pub fn save_grabbed(&self, designs: &Designs, state: State) -> String {
        let held = Input::default().with_switches(self.scene.layout.switches(&state));
        let description = "Grabbed from a board".to_owned();
        let script = Script { description, inputs: [(1, held)].into(), ..Script::default() };
        let fields = self.changes(self.scene.start.clone().as_mut(), 0..=0, 0);
        script.to_toml(designs.name_in_scene(self.design.as_ref()), &fields)
            + &Saved { state, ..Saved::default() }.to_toml()
    }

    fn changes(&self, model: &mut dyn Model, frames: RangeInclusive<u32>, earlier_by: u32) -> String {
        model.editor().map_or_else(|| own_fields(&self.text), |editor| editor.changes(frames, earlier_by))
    }

    /// Returns the scene's folder if a saved scene must record it. A design without an editor has its fields copied
    /// as they are, and any of them may name a file relative to that folder.
    fn folder_of_files(&self) -> Option<PathBuf> {
        let names_a_file = self.scene.start.clone().editor().is_none()
            && texts(&own_fields(&self.text)).iter().any(|text| self.folder.join(text).is_file());
        std::path::absolute(self.folder.join(".")).ok().filter(|_| names_a_file)
    }
}
