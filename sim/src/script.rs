//! A scene: where a design starts, and what the player does frame by frame. docs/scenes.md has the format.

mod devices;
pub(crate) mod inputs;
mod random;
mod self_test;

use std::collections::BTreeMap;
use std::sync::Arc;

use sandgate_base::document::{FORMAT, Table, Value};
use sandgate_base::{Input, InputError};
use sandgate_constraints::Wiring;

pub use self::devices::Devices;
pub use self::random::random_trials;
use crate::{Layout, Model, State};

/// Four and a half hours of play.
pub const MAX_FRAMES: u32 = 1_000_000;
const DEFAULT_FRAMES: u32 = 120;

#[derive(Clone)]
pub struct Scene {
    pub script: Script,
    /// Frame 0, before its edits.
    pub start: Box<dyn Model>,
    /// What the hardware holds once its first frame is over.
    pub power_up: State,
    pub layout: Arc<dyn Layout>,
}

impl Scene {
    /// Takes the model from the frame before `frame` to it.
    pub fn advance(&self, model: &mut dyn Model, frame: u32) {
        model.advance(&self.script.input_at(frame));
        model.edit(frame);
    }

    pub fn model_at(&self, frame: u32) -> Box<dyn Model> {
        let mut model = self.start.clone();
        model.edit(0);
        (1..=frame).for_each(|frame| self.advance(model.as_mut(), frame));
        model
    }

    /// What the state registers need, to start from `state`. Nothing, if they power up so.
    pub(crate) fn registers_to_write(&self, state: &State) -> Option<BTreeMap<String, u32>> {
        Some(state.registers.clone()).filter(|values| *values != self.power_up.registers)
    }

    /// Whether a run from `state` shows that state's picture. A design that does not show late has drawn it before
    /// its memory can be loaded.
    pub(crate) fn shows_its_start(&self, state: &State) -> bool {
        self.layout.shows_late() || state.memory == self.power_up.memory
    }

    /// Whether its hardware can be run through its pins alone.
    pub fn starts_as_at_power_up(&self) -> bool {
        self.start.state().registers == self.power_up.registers
    }
}

/// The part of a scene that is the same for every design.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    pub description: String,
    pub frames: u32,
    /// By the frame whose update they arrive before. Switches and buttons stay as the last entry left them.
    pub inputs: BTreeMap<u32, Input>,
}

impl Default for Script {
    fn default() -> Self {
        Self { description: String::new(), frames: DEFAULT_FRAMES, inputs: BTreeMap::new() }
    }
}

impl Script {
    pub const FIELDS: [&str; 5] = ["design", "description", "frames", "input", "saved"];

    pub fn read(scene: &Table, devices: Devices) -> Result<Self, InputError> {
        Ok(Self {
            description: scene.read("description", Value::text)?.unwrap_or_default().to_owned(),
            frames: scene.read("frames", |value| value.integer(0..=MAX_FRAMES))?.unwrap_or(DEFAULT_FRAMES),
            inputs: inputs::parse(&scene.items("input"), devices, MAX_FRAMES)?,
        })
    }

    pub fn input_at(&self, frame: u32) -> Input {
        match self.inputs.range(..=frame).next_back() {
            Some((latest, input)) if *latest == frame => input.clone(),
            Some((_, input)) => input.held(),
            None => Input::default(),
        }
    }

    /// What is left of it after `frame`, counted from there. Once it is over, that is as long as the whole was.
    pub fn after(&self, frame: u32) -> Self {
        let later = self.inputs.range(frame + 1..).map(|(at, input)| (at - frame, input.clone()));
        Self {
            description: self.description.clone(),
            frames: if frame < self.frames { self.frames - frame } else { self.frames },
            inputs: [(1, self.input_at(frame + 1))].into_iter().chain(later).collect(),
        }
    }

    /// This one to its end, and then the first `frames` of the `next`.
    pub fn then(mut self, next: &Self, frames: u32) -> Self {
        let later = next.inputs.iter().map(|(frame, input)| (*frame, input.clone()));
        let played =
            [(1, next.input_at(1))].into_iter().chain(later).take_while(|(frame, _)| *frame <= frames);
        self.inputs.retain(|frame, _| *frame <= self.frames);
        self.inputs.extend(played.map(|(frame, input)| (self.frames + frame, input)));
        Self { frames: self.frames + frames, ..self }
    }

    /// Takes out the input that a board has no pins for, and names it.
    pub fn keep_to(&mut self, wiring: &Wiring) -> Vec<String> {
        let lacked = |name: &str| {
            let signal = wiring.unwired.iter().find(|signal| signal.name == name);
            signal.map_or(0, |signal| !wiring.mask_of(signal))
        };
        let [switches, buttons, serial] = ["switches", "buttons_n", "uart_rx"].map(lacked);
        let (mut lost_switches, mut lost_buttons, mut lost_serial) = (0, 0, false);
        for input in self.inputs.values_mut() {
            lost_switches |= input.switches & switches;
            lost_buttons |= u32::from(input.buttons) & buttons;
            (input.switches, input.buttons) = (input.switches & !switches, input.buttons & !buttons as u8);
            lost_serial |= serial != 0 && !std::mem::take(&mut input.serial).is_empty();
        }
        let named = |kind: &'static str, bits: u32| {
            (0..32).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| format!("{kind}{bit}"))
        };
        let serial = lost_serial.then(|| "serial line".to_owned());
        named("SW", lost_switches).chain(named("KEY", lost_buttons)).chain(serial).collect()
    }

    /// What arrives before this frame's update, if anything does.
    pub(crate) fn input_in_words(&self, frame: u32) -> Option<String> {
        Some(inputs::in_words(&self.input_at(frame))).filter(|words| !words.is_empty())
    }

    /// A scene file with the `design`'s own `fields` in it.
    pub fn to_toml(&self, design: Option<&str>, fields: &str) -> String {
        let design = design.map(|name| format!("design = {}\n", toml::Value::from(name))).unwrap_or_default();
        let (description, frames) = (toml::Value::from(self.description.as_str()), self.frames);
        let inputs = inputs::to_toml(&self.inputs, "input");
        format!("format = {FORMAT}\n{design}description = {description}\nframes = {frames}\n{fields}{inputs}")
    }
}

/// The design's own fields in the text of a scene, as TOML.
pub fn own_fields(scene: &str) -> String {
    let mut table: toml::Table = scene.parse().unwrap_or_default();
    table.retain(|field, _| {
        !Script::FIELDS.iter().chain(&["format"]).any(|own| own.eq_ignore_ascii_case(field))
    });
    table.to_string()
}

/// Every text in some `fields`, however deep it lies.
pub fn texts(fields: &str) -> Vec<String> {
    let (mut values, mut texts) = (vec![toml::Value::Table(fields.parse().unwrap_or_default())], Vec::new());
    while let Some(value) = values.pop() {
        match value {
            toml::Value::String(text) => texts.push(text),
            toml::Value::Array(items) => values.extend(items),
            toml::Value::Table(table) => values.extend(table.into_iter().map(|(_, value)| value)),
            _ => {}
        }
    }
    texts
}
