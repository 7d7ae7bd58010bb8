//! A scene under way. Everything that reaches it goes through its recording, so a replay cannot differ.

use std::sync::Arc;

use anyhow::Result;
use sandgate_base::{Key, Picture};
use sandgate_sim::Model;
use sandgate_sim::compile::Build;
use sandgate_sim::editor::Editor;
use sandgate_sim::engine::{Simulation, Simulator};
use sandgate_sim::script::{MAX_FRAMES, Script};
use sandgate_sim::testbench::{Request, Upkeep, Violation};

use super::history::History;
use super::keys::Stroke;
use super::pending::Pending;
use crate::cli::EngineName;
use crate::designs::Designs;
use crate::hardware::Hardware;
use crate::scenes::Opened;
use crate::{Design, progress};

/// The description of every recording.
pub const RECORDED: &str = "Recorded by `sandgate play`";
/// Keeps a recording well inside the limits on a scene's size.
const MAX_ENTRIES: usize = 100_000;

pub struct Session {
    /// The scene that was opened. Its own inputs and edits play along with the player's.
    pub opened: Opened,
    recording: Script,
    pub model: Box<dyn Model>,
    pub frame: u32,
    pending: Pending,
    /// The board's keys that are down.
    held: Vec<Key>,
    history: History<Moment>,
    /// The simulated hardware, under `--engine rtl`. The model still runs beside it, for the panel and for saved states.
    rtl: Option<Rtl>,
}

struct Rtl {
    simulator: Simulator,
    simulation: Simulation,
    /// The last picture at the video pins. It is `None` until the first step, which loads the model's memory into the RTL.
    shown: Option<Picture>,
}

/// Everything that undo and redo restore. That includes the recording, so it still replays exactly.
struct Moment {
    recording: Script,
    model: Box<dyn Model>,
    frame: u32,
    pending: Pending,
    held: Vec<Key>,
}

impl Moment {
    fn first(opened: &Opened) -> Self {
        let mut model = opened.scene.model_at(0);
        model.editor().into_iter().for_each(Editor::begin);
        let recording = Script { description: RECORDED.to_owned(), frames: 0, ..Script::default() };
        Self { recording, model, frame: 0, pending: Pending::default(), held: Vec::new() }
    }
}

impl Session {
    pub fn start(opened: Opened, engine: EngineName, hardware: &Hardware) -> Result<Self> {
        let Moment { recording, model, frame, pending, held } = Moment::first(&opened);
        let rtl = match engine {
            EngineName::Model => None,
            EngineName::Rtl => {
                let simulator = progress::build_simulator(
                    &hardware.project(opened.design.as_ref())?,
                    &opened.scene,
                    Build::Fast,
                    Upkeep::default(),
                )?;
                Some(Rtl {
                    simulation: simulator.start(&opened.scene, &model.state())?,
                    simulator,
                    shown: None,
                })
            }
        };
        Ok(Self { opened, recording, model, frame, pending, held, history: History::new(), rtl })
    }

    fn now(&self) -> Moment {
        let Self { recording, model, frame, pending, held, .. } = self;
        Moment {
            recording: recording.clone(),
            model: model.clone(),
            frame: *frame,
            pending: pending.clone(),
            held: held.clone(),
        }
    }

    /// Records the present moment. Call it before a change that can be undone.
    pub fn remember(&mut self) {
        self.history.remember(self.now());
    }

    pub fn undo(&mut self) -> Result<()> {
        self.history.undo(self.now()).map_or(Ok(()), |moment| self.go_to(moment))
    }

    pub fn redo(&mut self) -> Result<()> {
        self.history.redo(self.now()).map_or(Ok(()), |moment| self.go_to(moment))
    }

    pub fn restart(&mut self) -> Result<()> {
        self.remember();
        self.go_to(Moment::first(&self.opened))
    }

    /// Restores a moment. The chosen swatch and the brush's size stay as they are, and a key that has
    /// come up since is released.
    fn go_to(&mut self, moment: Moment) -> Result<()> {
        let before = self.model.editor().map(|editor| editor.panel());
        (self.recording, self.model, self.frame, self.pending) =
            (moment.recording, moment.model, moment.frame, moment.pending);
        self.pending
            .typed
            .extend(moment.held.iter().filter(|key| !self.held.contains(key)).flat_map(|key| key.release()));
        if let (Some(before), Some(editor)) = (before, self.model.editor()) {
            before
                .palette
                .iter()
                .position(|swatch| swatch.is_chosen)
                .into_iter()
                .for_each(|it| editor.choose(it));
            editor.resize(before.brush.unwrap_or(0) - editor.panel().brush.unwrap_or(0));
        }
        if let Some(rtl) = &mut self.rtl {
            (rtl.simulation, rtl.shown) =
                (rtl.simulator.start(&self.opened.scene, &self.model.state())?, None);
        }
        Ok(())
    }

    pub fn toggle_floor(&mut self) {
        if self.model.editor().is_some_and(|editor| editor.panel().brush.is_some()) {
            self.remember();
            self.model.editor().into_iter().for_each(|editor| editor.toggle_floor(self.frame));
        }
    }

    pub fn is_full(&mut self) -> bool {
        let edits = self.model.editor().map_or(0, |editor| editor.edits());
        edits + self.recording.inputs.len() >= MAX_ENTRIES || self.recording.frames >= MAX_FRAMES
    }

    /// Returns how many frames the recording holds, and its text as a scene.
    pub fn recording(&mut self, designs: &Designs) -> (u32, String) {
        let (frames, design) = (self.recording.frames, designs.name_in_scene(self.opened.design.as_ref()));
        let start = || self.opened.scene.model_at(0).state();
        let fields = self.opened.recorded_fields(self.model.as_mut(), frames, start);
        (frames, self.recording.to_toml(design, &fields))
    }

    /// Returns the text of a scene that goes on as this session would if the player did nothing more.
    pub fn saved(&mut self, designs: &Designs) -> String {
        let (own, devices) = (&self.opened.scene.script, self.opened.design.devices());
        let mut script = Script { frames: own.frames, ..self.recording.clone() };
        let (mut pending, mut frame) = (self.pending.clone(), self.frame);
        while pending.waits(devices) {
            frame += 1;
            script.inputs.insert(frame, pending.take(own.input_at(frame), devices));
        }
        script.inputs.insert(frame + 1, own.input_at(frame + 1));
        script.inputs.extend(own.inputs.range(frame + 1..).map(|(frame, input)| (*frame, input.clone())));
        let state = self.model.state();
        self.opened.save(designs, &script, self.model.as_mut(), self.frame, state)
    }

    /// The picture to show. With the RTL, it is a frame or two behind the model's.
    pub fn picture(&self) -> Picture {
        self.rtl.as_ref().and_then(|rtl| rtl.shown.clone()).unwrap_or_else(|| self.model.picture())
    }

    /// A scene for this variant of the design that starts from the present state, if the design has such scenes.
    pub fn continued(&mut self, design: Arc<dyn Design>) -> Result<Option<Opened>> {
        let Some(editor) = self.model.editor() else { return Ok(None) };
        let start = editor.continued(design.variants().map(|variant| variant.source()))?;
        Ok(Some(Opened::new(design, Script::default(), start)?))
    }

    pub fn strike(&mut self, key: Key, stroke: Stroke) {
        if stroke == Stroke::Down && self.opened.design.drastic_keys().contains(&key.name()) {
            self.remember();
        }
        self.pending.typed.extend(if stroke == Stroke::Up { key.release() } else { key.press() });
        self.held.retain(|held| *held != key);
        self.held.extend((stroke != Stroke::Up).then_some(key));
        self.model
            .editor()
            .into_iter()
            .filter(|_| stroke == Stroke::Down)
            .for_each(|editor| editor.press(key));
    }

    pub fn move_mouse(&mut self, by: [i64; 2]) {
        self.pending.move_mouse(by);
    }

    pub fn press_reset(&mut self) {
        self.remember();
        self.pending.resets = true;
    }

    pub fn step(&mut self) -> Result<Result<(), Violation>> {
        let (last, frame) = (self.frame, self.frame + 1);
        let input = self.pending.take(self.opened.scene.script.input_at(frame), self.opened.design.devices());
        if !self.is_full() {
            self.recording
                .inputs
                .extend((input != self.recording.input_at(frame)).then(|| (frame, input.clone())));
            self.recording.frames = frame;
        }
        self.frame = frame;

        if let Some(rtl) = &mut self.rtl {
            let start = || self.model.state().patches_from(&self.opened.scene.power_up);
            let patches = if rtl.shown.is_none() { start() } else { self.model.patches(last) };
            rtl.simulation.request(Request { patches, ..Request::delivering(&input, last) });
            match rtl.simulation.observe()? {
                Ok(seen) => rtl.shown = Some(seen.picture),
                Err(violation) => return Ok(Err(violation)),
            }
        }
        self.model.advance(&input);
        self.model.edit(frame);
        Ok(Ok(()))
    }
}
