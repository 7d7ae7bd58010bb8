//! A scene's `saved` table: the whole state that it starts from. docs/scenes.md has the format.

mod resumed;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use sandgate_base::InputError;
use sandgate_base::document::Value;

use self::resumed::Resumed;
use crate::script::{MAX_FRAMES, Script, inputs};
use crate::{Devices, Model, State};

/// The most frames that a saved state's [past](Saved::past) may have.
pub const MAX_PAST: u32 = 10 * MAX_FRAMES;
/// This zlib level compresses nearly as well as the slower ones, in a fraction of their time.
const COMPRESSION: u8 = 3;
/// This many bytes make a line of 100 characters in base64.
const BYTES_PER_LINE: usize = 75;

/// A scene's `saved` table: a complete state to start from, in place of the one that the design's own fields give.
///
/// To write a scene that starts from some `state`, as [`Design::trials`](crate::Design::trials) may want to, append
/// `Saved { state, ..Saved::default() }.to_toml()` to the scene's text.
#[derive(Clone, Debug, Default)]
pub struct Saved {
    /// The registers and the memory at the scene's frame 0.
    pub state: State,
    /// The run that led to the state, from the start that the design's own fields give. Frame numbers in those fields
    /// still count from that start. The run's inputs are needed only by a model that cannot be
    /// [restored](Model::restored).
    pub past: Option<Script>,
    /// The folder that paths in the design's own fields are relative to, if that is not the scene file's folder.
    pub folder: Option<PathBuf>,
}

/// The result of starting a model from a saved state.
pub enum Start {
    /// The model is in exactly the saved state, so any engine can go on from it.
    Whole(Box<dyn Model>),
    /// The model could not be brought to the saved state, for the reason given. It can still hand the state and the
    /// scene's edits to the hardware, but its own updates would be wrong.
    ForHardware(Box<dyn Model>, String),
}

impl Saved {
    /// Reads a scene's `saved` table. `power_up` is the design's state at power-up, which gives the names of the
    /// registers and the size of the memory. `devices` says which inputs the past may have.
    ///
    /// A register that the table leaves out keeps its value from `power_up`, so that a file still opens after the
    /// design has gained registers. An unknown register, or a memory that is damaged or of the wrong size, is an error.
    pub fn read(table: Value, power_up: &State, devices: Devices) -> Result<Self, InputError> {
        let table = table.table(&["registers", "memory", "frame", "input", "folder"])?;
        let names = Vec::from_iter(power_up.registers.keys().map(String::as_str));
        let (given, mut state) = (table.require("registers")?.table(&names)?, power_up.clone());
        for (name, value) in &mut state.registers {
            *value = given.read(name, |value| value.integer(0..=u32::MAX))?.unwrap_or(*value);
        }
        if !state.memory.is_empty() {
            state.memory = words(table.require("memory")?, state.memory.len())?;
        }
        let past = table.read("frame", |frame| {
            let inputs = inputs::parse(&table.items("input"), devices, MAX_PAST)?;
            Ok(Script { frames: frame.integer(0..=MAX_PAST)?, inputs, ..Script::default() })
        })?;
        Ok(Self { state, past, folder: table.read("folder", Value::text)?.map(PathBuf::from) })
    }

    /// Returns the `[saved]` table as TOML. Put it after the scene's top-level fields.
    pub fn to_toml(&self) -> String {
        let mut text = "\n[saved]\n".to_owned();
        text.extend(self.past.iter().map(|past| format!("frame = {}\n", past.frames)));
        let folder = self.folder.iter().map(|folder| toml::Value::from(folder.display().to_string()));
        text.extend(folder.map(|folder| format!("folder = {folder}\n")));
        if !self.state.memory.is_empty() {
            let bytes = Vec::from_iter(self.state.memory.iter().flat_map(|word| word.to_le_bytes()));
            let packed = compress_to_vec_zlib(&bytes, COMPRESSION);
            let lines = packed.chunks(BYTES_PER_LINE).map(|line| BASE64_STANDARD.encode(line) + "\n");
            _ = writeln!(text, "memory = '''\n{}'''", String::from_iter(lines));
        }
        _ = write!(text, "\n[saved.registers]\n{}", table(&self.state.registers));
        text.extend(self.past.iter().map(|past| inputs::to_toml(&past.inputs, "saved.input")));
        text
    }

    /// Brings `model`, which the design's own fields gave, to the saved state. It uses [`Model::restored`] if the model
    /// has that, and otherwise plays the past again. The result is always compared with the saved state, so no model
    /// can resume inexactly without notice.
    pub fn start(&self, mut model: Box<dyn Model>) -> Start {
        let frames = self.past.as_ref().map_or(0, |past| past.frames);
        let fault = match (model.restored(&self.state), &self.past) {
            (Some(restored), _) => {
                model = restored;
                self.departure(&model.state()).map(|it| format!("the model cannot be in this state: {it}"))
            }
            (None, Some(past)) => {
                model.edit(0);
                for frame in 1..=frames {
                    model.advance(&past.input_at(frame));
                    model.edit(frame);
                }
                self.departure(&model.state()).map(|it| format!("its past does not lead to this state: {it}"))
            }
            (None, None) => {
                Some("it has no past to play again, and the model has no `Model::restored`".into())
            }
        };
        match fault {
            Some(fault) => Start::ForHardware(
                Box::new(Resumed { model, frames, state: Some(self.state.clone()) }),
                fault,
            ),
            None if self.past.is_some() => Start::Whole(Box::new(Resumed { model, frames, state: None })),
            None => Start::Whole(model),
        }
    }

    /// Describes the first way in which `state` differs from the saved one, if it does.
    fn departure(&self, state: &State) -> Option<String> {
        let mut registers = self.state.registers.iter();
        let register = registers.find(|(name, value)| state.register(name) != **value);
        let word = self.state.memory.iter().zip(&state.memory).position(|(saved, word)| saved != word);
        register
            .map(|(name, value)| format!("`{name}` is {value}, where it would have {}", state.register(name)))
            .or(word.map(|word| format!("word {word} of the memory differs")))
    }
}

fn table(registers: &BTreeMap<String, u32>) -> toml::Table {
    registers.iter().map(|(name, value)| (name.clone(), (*value).into())).collect()
}

fn words(memory: Value, count: usize) -> Result<Vec<u16>, InputError> {
    let packed = BASE64_STANDARD.decode(String::from_iter(memory.text()?.split_whitespace())).ok();
    let bytes = packed.and_then(|packed| decompress_to_vec_zlib_with_limit(&packed, 2 * count).ok());
    let bytes = bytes.filter(|bytes| bytes.len() == 2 * count).ok_or_else(|| {
        memory.error(format!("`memory` is damaged, or is not the {count} words that this hardware has"))
    })?;
    Ok(bytes.as_chunks().0.iter().map(|word| u16::from_le_bytes(*word)).collect())
}
