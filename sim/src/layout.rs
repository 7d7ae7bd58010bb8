//! Where a design keeps its state, and how that state is shown to people.

use std::ops::Range;

use sandgate_gen::project::Project;
use sandgate_gen::verilog::{Purpose, Storage, WORDS};
use sandgate_hdl::cores::SramUse;
use sandgate_hdl::cores::pages::PAGE_WORDS;
use serde::{Deserialize, Deserializer, Serialize};

use crate::check::mismatch::Difference;
use crate::coverage::Goal;
use crate::pins::{sdram, sram};
use crate::state::{Registers, State};
use crate::witness::Probe;

pub(crate) const BANK_WORDS: usize = sram::WORDS / 2;

/// The defaults suit a design that keeps everything in registers, and updates them between two pictures.
pub trait Layout: Send + Sync {
    /// Whether a picture reaches the monitor only while the next update runs.
    fn shows_late(&self) -> bool {
        false
    }

    /// The parts of the board's memory that hold state. `diff` compares them in every frame.
    fn regions(&self) -> Vec<Region> {
        Vec::new()
    }

    /// The parts of the SRAM and the SDRAM that are like a `Scratch` register: the design writes them again before it
    /// next uses them.
    fn scratch(&self) -> Vec<Region> {
        Vec::new()
    }

    /// Whether the register of this name takes the model's value only in the frame after, as one that the picture
    /// needs may if the design shows late.
    fn lags(&self, _register: &str) -> bool {
        false
    }

    /// Whether the register of this name means nothing while the others are as they are. It is then not compared.
    fn is_idle(&self, _register: &str, _others: &Registers) -> bool {
        false
    }

    /// Words the difference between two memories, which one update made from `before`.
    fn explain(&self, _before: &State, model: &State, rtl: &State) -> Difference {
        Difference::of_words(&model.memory, &rtl.memory)
    }

    /// The name of the file that [`save`](Self::save) fills.
    fn state_file(&self) -> &'static str {
        "registers.csv"
    }

    /// The state in a form that people can open.
    fn save(&self, state: &State) -> Vec<u8> {
        let rows = state.registers.iter().map(|(name, value)| [name.clone(), value.to_string()]);
        crate::csv::table(["register", "value"], rows)
    }

    /// The switches that were up, if the state shows that.
    fn switches(&self, _state: &State) -> u32 {
        0
    }

    /// What the waveform of a mismatch shows, besides the state registers and the pins.
    fn waves(&self) -> Waves {
        Waves::default()
    }

    /// What coverage is measured against.
    fn goals(&self) -> Vec<Goal> {
        Vec::new()
    }

    /// What the model's witness needs to see of an update, to find a mismatch's cause.
    fn probe(&self) -> Option<Probe> {
        None
    }
}

impl dyn Layout + '_ {
    /// What the hardware's registers must hold in the frame whose update takes the model's from `before` to `after`.
    pub(crate) fn expected_registers(&self, before: &Registers, after: &Registers) -> Registers {
        let meant = after.iter().filter(|(name, _)| !self.is_idle(name, after));
        let value = |name: &String, now| *before.get(name).filter(|_| self.lags(name)).unwrap_or(now);
        meant.map(|(name, now)| (name.clone(), value(name, now))).collect()
    }

    /// A `state` from the hardware, with zero in each register that is idle.
    pub fn tidied(&self, state: State) -> State {
        let idle = state.registers.keys().filter(|name| self.is_idle(name, &state.registers));
        let idle = Vec::from_iter(idle.map(|name| (name.clone(), 0)));
        state.with_registers(idle)
    }
}

/// [`Layout`]'s defaults.
pub struct InRegisters;

impl Layout for InRegisters {}

/// Rows of words in one of the board's memories.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    pub(crate) place: Place,
    rows: usize,
    row_words: usize,
    stride: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Place {
    SramBank,
    Sram(usize),
    Sdram,
    Ram(#[serde(deserialize_with = "leaked")] Name),
}

/// Under its own name, serde would try to borrow it.
type Name = &'static str;

/// A simulator's process is told of its regions once.
fn leaked<'de, D: Deserializer<'de>>(text: D) -> Result<Name, D::Error> {
    Ok(String::deserialize(text)?.leak())
}

impl Region {
    /// How many words each half of the SRAM has.
    pub const BANK_WORDS: usize = BANK_WORDS;

    /// Rows that start `stride` words apart, in whichever half of the SRAM was written last. Every frame must write
    /// each of their words once, and no other.
    pub fn sram_bank(rows: usize, row_words: usize, stride: usize) -> Self {
        Self { place: Place::SramBank, rows, row_words, stride }
    }

    /// Rows that start `stride` words apart, from the word at `start`.
    pub fn sram(start: usize, rows: usize, row_words: usize, stride: usize) -> Self {
        Self { place: Place::Sram(start), rows, row_words, stride }
    }

    /// Its first `words`.
    pub fn sdram(words: usize) -> Self {
        Self { place: Place::Sdram, rows: 1, row_words: words, stride: 0 }
    }

    /// The `Ram` that is `holding` this name, with its `depth` words of so many `bits`. If those are over 16, the state
    /// has the lowest 16 bits of every word, then the next 16 of every word, and so on.
    pub fn ram(name: &'static str, depth: usize, bits: usize) -> Self {
        Self { place: Place::Ram(name), rows: bits.div_ceil(16), row_words: depth, stride: depth }
    }

    /// Whether hardware with these `memories` has all its words.
    pub(crate) fn exists(self, memories: &Memories) -> bool {
        let Memories { has_sram, has_sdram, on_chip, .. } = memories;
        let room = match self.place {
            Place::SramBank => usize::from(*has_sram || *has_sdram) * BANK_WORDS,
            Place::Sram(start) if *has_sram => sram::WORDS.saturating_sub(start),
            Place::Sram(start) => {
                let holds = |word: usize| on_chip.as_ref().is_some_and(|(_, used)| used.holds(start + word));
                return self.rows().flatten().all(holds);
            }
            Place::Sdram => usize::from(*has_sdram) * sdram::WORDS,
            Place::Ram(name) => {
                return memories.ram(name).is_some_and(|ram| self == Self::ram(name, ram.depth, ram.width));
            }
        };
        self.rows().all(|row| row.end <= room)
    }

    /// Its first word's address, in its memory or its bank.
    pub(crate) fn start(self) -> usize {
        if let Place::Sram(start) = self.place { start } else { 0 }
    }

    /// Whether the rest of each of its pages is padding.
    pub(crate) fn has_a_row_to_a_page(self) -> bool {
        self.rows > 1 && self.stride == PAGE_WORDS as usize
    }

    pub(crate) fn words(self) -> usize {
        self.rows * self.row_words
    }

    /// Each word's address in its memory or its bank.
    pub(crate) fn addresses(self) -> impl Iterator<Item = usize> {
        self.rows().flatten().map(move |word| self.start() + word)
    }

    pub(crate) fn rows(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.rows).map(move |row| row * self.stride..row * self.stride + self.row_words)
    }
}

/// Where a design on a board can keep its regions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Memories {
    pub has_sram: bool,
    pub has_sdram: bool,
    /// The instance of the block RAM that stands in for an SRAM, and what it holds.
    pub on_chip: Option<(String, SramUse)>,
    /// The words of each `Ram` that holds state.
    pub rams: Vec<Storage>,
}

impl Memories {
    pub fn of(project: &Project) -> Self {
        let [has_sram, has_sdram] = ["sram", "sdram"].map(|memory| project.wiring.has(memory));
        let blocks = |instance| project.instance(&format!("{instance}.{}", SramUse::BLOCKS[1])).to_owned();
        let on_chip = project.on_chip_sram.as_ref().map(|(instance, used)| (blocks(instance), *used));
        let rams =
            project.storage.iter().filter(|it| it.name == WORDS && matches!(it.purpose, Purpose::State(_)));
        Self { has_sram, has_sdram, on_chip, rams: rams.cloned().collect() }
    }

    pub(crate) fn ram(&self, name: &str) -> Option<&Storage> {
        self.rams.iter().find(|ram| matches!(&ram.purpose, Purpose::State(own) if own == name))
    }
}

/// The region that holds a word of a state's memory, and the word's address from the region's start.
pub(crate) fn locate(regions: &[Region], mut word: usize) -> Option<(Region, usize)> {
    regions.iter().find_map(|region| match word.checked_sub(region.words()) {
        Some(beyond) => {
            word = beyond;
            None
        }
        None => Some((*region, word / region.row_words * region.stride + word % region.row_words)),
    })
}

/// How many words of the SRAM every frame must write, or 0 if it may write any number.
pub(crate) fn bank_words(regions: &[Region]) -> usize {
    regions.iter().filter(|region| region.place == Place::SramBank).map(|region| region.words()).sum()
}

#[derive(Clone, Debug, Default)]
pub struct Waves {
    /// Lines of a GTKWave save file, in which `GAME` stands for the core's path and `FOLDER` for the waveform's.
    pub signals: String,
    /// The name and text of each file to put beside it, such as a table of names for values.
    pub files: Vec<(&'static str, String)>,
}
