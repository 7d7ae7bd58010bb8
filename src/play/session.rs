//! A scene under way. Everything that reaches it goes through its recording, so a replay cannot differ.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use sandgate_model::Picture;
use sandgate_sim::compile::Build;
use sandgate_sim::editor::Editor;
use sandgate_sim::engine::Simulation;
use sandgate_sim::script::{MAX_FRAMES, Script, own_fields};
use sandgate_sim::testbench::{Request, Violation};
use sandgate_sim::{Devices, Model};

use crate::cli::EngineName;
use crate::designs::Designs;
use crate::hardware::Hardware;
use crate::scenes::Opened;
use crate::{Design, progress};

/// The description of every recording.
pub const RECORDED: &str = "Recorded by `sandgate play`";
/// Keeps a recording well inside the limits on a scene's size.
const MAX_ENTRIES: usize = 100_000;
/// KEY0 with KEY3.
const RESET_BUTTONS: u8 = 0b1001;

pub struct Session {
    /// Its own inputs and edits play along with the player's.
    pub opened: Opened,
    recording: Script,
    pub model: Box<dyn Model>,
    pub frame: u32,
    /// Bytes that PS/2 has not had time for yet.
    typed: VecDeque<u8>,
    /// How far the mouse has moved since it last reported.
    moved: [i64; 2],
    resets: bool,
    /// With the RTL, the model still runs, for the panel and for saved states.
    rtl: Option<Simulation>,
    shown: Option<Picture>,
}

impl Session {
    pub fn start(opened: Opened, engine: EngineName, hardware: &Hardware) -> Result<Self> {
        let mut model = opened.scene.model_at(0);
        model.editor().into_iter().for_each(Editor::begin);
        let rtl = match engine {
            EngineName::Model => None,
            EngineName::Rtl => {
                let simulator =
                    progress::build_simulator(&hardware.project(opened.design.as_ref())?, Build::Fast)?;
                Some(simulator.start(&opened.scene, &model.state())?)
            }
        };
        let recording = Script { description: RECORDED.to_owned(), frames: 0, ..Script::default() };
        Ok(Self {
            opened,
            recording,
            model,
            frame: 0,
            typed: VecDeque::new(),
            moved: [0, 0],
            resets: false,
            rtl,
            shown: None,
        })
    }

    pub fn is_full(&mut self) -> bool {
        let edits = self.model.editor().map_or(0, |editor| editor.edits());
        edits + self.recording.inputs.len() >= MAX_ENTRIES || self.recording.frames >= MAX_FRAMES
    }

    /// How many frames the recording holds, and its scene file.
    pub fn recording(&mut self, designs: &Designs) -> (u32, String) {
        let (frames, design) = (self.recording.frames, self.opened.design.name());
        let fields =
            self.model.editor().map_or_else(|| own_fields(&self.opened.text), |editor| editor.record(frames));
        (frames, self.recording.to_toml((design != designs.default().name()).then_some(design), &fields))
    }

    /// The RTL's is a frame or two behind the model's.
    pub fn picture(&self) -> Picture {
        self.shown.clone().unwrap_or_else(|| self.model.picture())
    }

    /// A scene for this variant of the design that starts from the present state, if the design has such scenes.
    pub fn continued(&mut self, design: Arc<dyn Design>) -> Result<Option<Opened>> {
        let Some(editor) = self.model.editor() else { return Ok(None) };
        let start = editor.continued(design.variants().map(|variant| variant.source()))?;
        Ok(Some(Opened::new(design, Script::default(), start)?))
    }

    pub fn type_bytes(&mut self, bytes: Vec<u8>) {
        self.typed.extend(bytes);
    }

    pub fn move_mouse(&mut self, [dx, dy]: [i64; 2]) {
        self.moved = [self.moved[0] + dx, self.moved[1] + dy];
    }

    pub fn press_reset(&mut self) {
        self.resets = true;
    }

    pub fn step(&mut self) -> Result<Result<(), Violation>> {
        let (last, frame) = (self.frame, self.frame + 1);
        let mut input = self.opened.scene.script.input_at(frame);
        self.typed.extend(&input.bytes);
        self.move_mouse(input.mouse.map(i64::from));
        let devices = self.opened.design.devices();
        // The mouse waits for its turn in the socket, as it must not cut a key's bytes in two.
        let has_turn = devices.mouse && self.typed.len() <= devices.bytes_per_frame(true);
        let reach = if has_turn { Devices::MAX_MOVE.into() } else { 0 };
        input.mouse = self.moved.map(|distance| distance.clamp(-reach, reach) as i16);
        self.move_mouse(input.mouse.map(|distance| -i64::from(distance)));
        input.bytes = self.typed.drain(..self.typed.len().min(devices.bytes_per_frame(false))).collect();
        input.buttons |= if std::mem::take(&mut self.resets) { RESET_BUTTONS } else { 0 };
        if !self.is_full() {
            self.recording
                .inputs
                .extend((input != self.recording.input_at(frame)).then(|| (frame, input.clone())));
            self.recording.frames = frame;
        }
        self.frame = frame;

        if let Some(rtl) = &mut self.rtl {
            let start = || self.model.state().patches_from(&self.opened.scene.power_up);
            let patches = if last == 0 { start() } else { self.model.patches(last) };
            rtl.request(Request { patches, ..Request::delivering(&input, last) });
            match rtl.observe()? {
                Ok(seen) => self.shown = Some(seen.picture),
                Err(violation) => return Ok(Err(violation)),
            }
        }
        self.model.advance(&input);
        self.model.edit(frame);
        Ok(Ok(()))
    }
}
