//! Presents a model that is in the middle of its scene as frame 0 of a new scene.

use sandgate_base::{Input, Key, Lights, Picture};

use crate::editor::Setting;
use crate::witness::Witness;
use crate::{Model, Patch, State};

#[derive(Clone)]
pub struct Resumed {
    pub model: Box<dyn Model>,
    /// How many frames into its own scene the model is. The edits up to that frame have been made.
    pub frames: u32,
    /// The state that the hardware is to start from, if the model could not be brought to it.
    pub state: Option<State>,
}

impl Model for Resumed {
    fn advance(&mut self, input: &Input) {
        self.model.advance(input);
    }

    fn picture(&self) -> Picture {
        self.model.picture()
    }

    fn state(&self) -> State {
        self.state.clone().unwrap_or_else(|| self.model.state())
    }

    fn restored(&self, state: &State) -> Option<Box<dyn Model>> {
        Some(Box::new(Self { model: self.model.restored(state)?, frames: self.frames, state: None }))
    }

    fn lights(&self) -> Lights {
        self.model.lights()
    }

    fn serial(&self) -> Vec<u8> {
        self.model.serial()
    }

    fn edit(&mut self, frame: u32) {
        if frame > 0 {
            self.model.edit(self.frames + frame);
        }
    }

    fn patches(&self, frame: u32) -> Vec<Patch> {
        if frame > 0 { self.model.patches(self.frames + frame) } else { Vec::new() }
    }

    fn next_edit(&self, frame: u32) -> Option<u32> {
        self.model.next_edit(self.frames + frame).map(|edit| edit - self.frames)
    }

    fn settings(&self) -> Vec<Setting> {
        self.model.settings()
    }

    fn adjust(&mut self, frame: u32, setting: usize, value: f64) -> Vec<Key> {
        self.model.adjust(self.frames + frame, setting, value)
    }

    fn witness(&self) -> Option<&dyn Witness> {
        self.model.witness()
    }
}
