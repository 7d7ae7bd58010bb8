//! A scene under way. Everything that reaches it goes through its recording, so a replay cannot differ.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use sandgate_base::geometry::Point;
use sandgate_base::{Input, Key};
use sandgate_sim::Model;
use sandgate_sim::editor::{Editor, Effect, Gesture, Tool};
use sandgate_sim::script::{MAX_FRAMES, Script};
use sandgate_window::{Action, Game, Image, Kit, Parts, Stroke};

use super::history::History;
use super::pending::Pending;
use super::recording::{self, Recording};
use super::rtl::Rtl;
use super::{Playable, kit};
use crate::Design;
use crate::designs::Designs;
use crate::hardware::Hardware;
use crate::scenes::Opened;

/// Keeps a recording inside the limits on a scene's size, even if its last edit is a fill of a very ragged patch.
const MAX_ENTRIES: usize = 90_000;
const RIGHT_BUTTON: u8 = 0b10;

pub struct Session<'a> {
    designs: &'a Designs,
    /// The scene that was opened. Its own inputs and edits play along with the user's.
    pub opened: Opened,
    pub kit: Arc<Kit>,
    recording: Script,
    pub model: Box<dyn Model>,
    frame: u32,
    pending: Pending,
    /// The board's keys that are down.
    held: Vec<Key>,
    /// The values that sliders have been given, by setting, until the keyboard is free to bring them about.
    wishes: BTreeMap<usize, f64>,
    /// Those that it is bringing about now.
    granted: BTreeMap<usize, f64>,
    pointer: Option<Point>,
    drag: Option<Drag>,
    history: History<Moment>,
    pub rtl: Option<Rtl>,
}

/// A tool whose button is down.
#[derive(Clone, Copy)]
struct Drag {
    tool: usize,
    end: [i64; 2],
    is_left: bool,
    /// The frame in which it was last applied.
    frame: u32,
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
        Self { recording: recording::blank(), model, frame: 0, pending: Pending::default(), held: Vec::new() }
    }
}

impl<'a> Session<'a> {
    pub fn new(title: String, opened: Opened, hardware: &Hardware<'a>) -> Self {
        let Moment { recording, mut model, frame, pending, held } = Moment::first(&opened);
        Self {
            designs: hardware.designs,
            kit: kit::of_design(title, opened.design.as_ref(), model.as_mut(), &hardware.board).into(),
            opened,
            recording,
            model,
            frame,
            pending,
            held,
            wishes: BTreeMap::new(),
            granted: BTreeMap::new(),
            pointer: None,
            drag: None,
            history: History::new(),
            rtl: None,
        }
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
    fn remember(&mut self) {
        self.history.remember(self.now());
    }

    /// Restores a moment, if there is one. The chosen swatch and the brush's size stay as they are, and a key that has
    /// come up since is released.
    fn go_to(&mut self, moment: Option<Moment>) -> Result<()> {
        let Some(moment) = moment else { return Ok(()) };
        let before = self.model.editor().map(|editor| editor.panel()).unwrap_or_default();
        (self.recording, self.model, self.frame) = (moment.recording, moment.model, moment.frame);
        self.pending.rewind(moment.pending);
        let released = moment.held.iter().filter(|key| !self.held.contains(key));
        self.pending.typed.extend(released.flat_map(|key| key.release()));
        (self.wishes, self.granted) = Default::default();
        before.chosen.into_iter().for_each(|swatch| self.edit(|editor| editor.choose(swatch)));
        before.brush.into_iter().for_each(|radius| self.set_radius(radius));
        self.rtl.iter_mut().try_for_each(|rtl| rtl.restart(&self.opened.scene, self.model.as_ref()))
    }

    fn edit(&mut self, change: impl FnOnce(&mut dyn Editor)) {
        self.model.editor().map(change);
    }

    fn set_radius(&mut self, radius: i64) {
        self.edit(|editor| editor.resize(radius - editor.panel().brush.unwrap_or(0)));
    }

    fn tool(&self, index: usize) -> Option<&'static Tool> {
        self.kit.tools.get(index)
    }

    fn apply(&mut self, tool: usize, line @ [_, _, x, y]: [i64; 4], is_left: bool) {
        let (Some(Tool { effect, .. }), frame) = (self.tool(tool), self.frame) else { return };
        if self.drag.replace(Drag { tool, end: [x, y], is_left, frame }).is_none()
            && *effect != Effect::Choice
        {
            self.remember();
        }
        self.edit(|editor| editor.apply(frame, tool, line, is_left));
    }

    fn strike(&mut self, key: Key, stroke: Stroke) {
        if stroke == Stroke::Down {
            if self.opened.design.drastic_keys().contains(&key.name()) {
                self.remember();
            }
            self.edit(|editor| editor.press(key));
        }
        self.held.retain(|held| *held != key);
        self.held.extend((stroke != Stroke::Up).then_some(key));
    }

    /// Turns the sliders' new values into edits and keys.
    fn grant_wishes(&mut self) {
        for (setting, value) in std::mem::take(&mut self.wishes) {
            let mut taps = self.model.adjust(self.frame, setting, value);
            // Keys that are still to be sent may move the same setting, so the taps are counted from after those.
            if !self.pending.typed.is_empty() {
                let mut later = self.model.clone();
                self.waiting(&mut self.pending.clone()).iter().for_each(|(_, input)| later.advance(input));
                taps = later.adjust(self.frame, setting, value);
            }
            self.pending.typed.extend(taps.into_iter().flat_map(|key| [key.press(), key.release()].concat()));
            self.granted.insert(setting, value);
        }
    }

    /// Returns the next frames' numbers and inputs, for as long as anything is `pending`.
    fn waiting(&self, pending: &mut Pending) -> Vec<(u32, Input)> {
        let (own, devices) = (&self.opened.scene.script, self.opened.design.devices());
        let next =
            |frame| pending.waits(devices).then(|| (frame, pending.take(own.input_at(frame), devices)));
        (self.frame + 1..).map_while(next).collect()
    }

    pub fn is_full(&mut self) -> bool {
        let edits = self.model.editor().map_or(0, |editor| editor.edits());
        edits + self.recording.inputs.len() >= MAX_ENTRIES || self.recording.frames >= MAX_FRAMES
    }

    /// Returns the text of a scene that goes on as this session would if the user let go of the board's buttons, and
    /// did nothing more.
    pub fn saved(&mut self) -> String {
        self.grant_wishes();
        let (own, devices) = (&self.opened.scene.script, self.opened.design.devices());
        let (mut script, mut pending) =
            (Script { frames: own.frames, ..self.recording.clone() }, self.pending.clone());
        pending.buttons.hold(0);
        let waiting = self.waiting(&mut pending);
        let next = self.frame + 1 + waiting.len() as u32;
        let later = [next].into_iter().chain(own.inputs.range(next + 1..).map(|(frame, _)| *frame));
        script.inputs.extend(waiting);
        script.inputs.extend(later.map(|frame| (frame, pending.take(own.input_at(frame), devices))));
        let state = self.model.state();
        self.opened.save(self.designs, &script, self.model.as_mut(), self.frame, state)
    }

    /// A scene for this variant of the design that starts from the present state, if the design has such scenes.
    pub fn continued(&mut self, design: Arc<dyn Design>) -> Result<Option<Opened>> {
        let Some(editor) = self.model.editor() else { return Ok(None) };
        let start = editor.continued(design.variants().map(|variant| variant.source()))?;
        Ok(Some(Opened::new(design, Script::default(), start)?))
    }
}

impl Playable for Session<'_> {
    fn act(&mut self, action: Action) -> Result<bool> {
        let frame = self.frame;
        match action {
            // This key went down somewhere else, such as in a dialog.
            Action::Key(key, Stroke::Up) if !self.held.contains(&key) => return Ok(false),
            Action::Key(key, stroke) => self.strike(key, stroke),
            Action::Flip(_) | Action::Reset => self.remember(),
            Action::Buttons(_) => {}
            Action::Point(place, buttons) => {
                self.pointer = place;
                // The right button lifts the board's mouse off the table.
                self.pending.point_at(place.filter(|_| buttons & RIGHT_BUTTON == 0));
            }
            Action::Apply(tool, line, is_left) => self.apply(tool, line, is_left),
            Action::Lift => {
                self.edit(|editor| editor.lift(frame));
                let tool = self.drag.take().and_then(|drag| self.tool(drag.tool));
                return Ok(tool.is_some_and(|tool| tool.effect == Effect::NextFrame));
            }
            Action::Choose(swatch) if swatch < self.kit.palette.len() => {
                self.edit(|editor| editor.choose(swatch))
            }
            Action::Resize(by) => self.edit(|editor| editor.resize(by)),
            Action::Radius(radius) => self.set_radius(radius),
            Action::ToggleFloor
                if self.model.editor().is_some_and(|editor| editor.panel().brush.is_some()) =>
            {
                self.remember();
                self.edit(|editor| editor.toggle_floor(frame));
            }
            Action::Adjust(setting, value) if setting < self.model.settings().len() => {
                self.wishes.insert(setting, value);
                self.pending.has_news = true;
            }
            // The window may have sent these for the game before this one.
            Action::Choose(_) | Action::ToggleFloor | Action::Adjust(..) => {}
            Action::Undo | Action::Redo | Action::Restart if self.drag.is_some() => {}
            Action::Undo | Action::Redo => {
                let travel = if matches!(action, Action::Undo) { History::undo } else { History::redo };
                let now = self.now();
                let moment = travel(&mut self.history, now);
                self.go_to(moment)?;
            }
            Action::Restart => {
                self.remember();
                self.go_to(Some(Moment::first(&self.opened)))?;
            }
        }
        self.pending.follow(action);
        Ok(false)
    }

    fn step(&mut self) -> Result<Result<(), String>> {
        let pours = |drag: &Drag| self.tool(drag.tool).is_some_and(|tool| tool.gesture == Gesture::Stroke);
        if let Some(Drag { tool, end: [x, y], is_left, .. }) =
            self.drag.filter(|it| it.frame < self.frame && pours(it))
        {
            self.apply(tool, [x, y, x, y], is_left);
        }
        // A slider that is being dragged would otherwise pile up keys.
        if self.pending.typed.is_empty() {
            self.grant_wishes();
        }

        let (last, frame) = (self.frame, self.frame + 1);
        let input = self.pending.take(self.opened.scene.script.input_at(frame), self.opened.design.devices());
        if !self.is_full() {
            recording::add(&mut self.recording, frame, &input);
        }
        self.frame = frame;
        if let Some(rtl) = &mut self.rtl
            && let Err(violation) = rtl.step(&self.opened.scene, self.model.as_ref(), last, &input)?
        {
            return Ok(Err(format!("frame {frame}: {}", violation.cause)));
        }
        self.model.advance(&input);
        self.model.edit(frame);
        self.granted.retain(|_, _| !self.pending.typed.is_empty());
        Ok(Ok(()))
    }

    /// With the RTL, the picture and the lights are a frame or two behind the model's.
    fn game(&mut self) -> Game {
        let shown = self.rtl.as_ref().and_then(|rtl| rtl.shown.clone());
        let (picture, lights) = shown.unwrap_or_else(|| (self.model.picture(), self.model.lights()));
        let (switches, buttons) = self.pending.levels(&self.opened.scene.script.input_at(self.frame));
        let mut settings = self.model.settings();
        self.granted
            .iter()
            .chain(&self.wishes)
            .for_each(|(setting, value)| settings[*setting].value = *value);
        let editor = self.model.editor();
        Game {
            kit: self.kit.clone(),
            frame: self.frame,
            screen: Ok(Image::new(&picture)),
            pointed: editor.as_ref().zip(self.pointer).and_then(|(editor, point)| editor.name_at(point)),
            panel: editor.map(|editor| editor.panel()).unwrap_or_default(),
            settings,
            levels: Parts {
                switches,
                buttons,
                leds: lights.leds,
                green_leds: 0,
                segments: lights.segments(),
            },
            history: self.history.reach(),
        }
    }

    /// What the user has done in a pause has yet to reach the design, so the recording runs on until it has.
    fn recording(&mut self) -> Recording {
        self.grant_wishes();
        let mut script = self.recording.clone();
        if !self.is_full() {
            let waiting = self.waiting(&mut self.pending.clone());
            let fitting = waiting.iter().take_while(|(frame, _)| *frame <= MAX_FRAMES);
            fitting.for_each(|(frame, input)| recording::add(&mut script, *frame, input));
        }
        let start = || self.opened.scene.model_at(0).state();
        let fields = self.opened.recorded_fields(self.model.as_mut(), script.frames, start);
        let design = self.designs.name_in_scene(self.opened.design.as_ref());
        Recording { frames: script.frames, text: script.to_toml(design, &fields) }
    }
}
