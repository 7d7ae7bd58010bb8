//! Where a design keeps its state, and how that state is shown to people.

use std::ops::Range;

use sandgate_gen::project::Project;
use sandgate_gen::verilog::{Purpose, Storage, WORDS};
use sandgate_hdl::cores::SramUse;
use sandgate_hdl::cores::pages::{PAGE_WORDS, SRAM_IN_SDRAM};
use serde::{Deserialize, Deserializer, Serialize};

use crate::check::mismatch::Difference;
use crate::coverage::Goal;
use crate::pins::{sdram, sram};
use crate::state::{Registers, State};
use crate::witness::Probe;

pub(crate) const BANK_WORDS: usize = sram::WORDS / 2;
/// The SDRAM's address at which it stands in for the SRAM, on a board that has none.
pub(crate) const STAND_IN: usize = (SRAM_IN_SDRAM * PAGE_WORDS) as usize;

/// Says where a design's hardware keeps its state, when that state can be compared, and how to show it to people.
///
/// Every method has a default. The defaults suit a design that keeps everything in registers, and finishes each update
/// between two pictures. A design that keeps state in a memory needs at least [`regions`](Self::regions).
///
/// Registers are named here as they are in `Reg::holding` and in [`State::registers`].
pub trait Layout: Send + Sync {
    /// Whether the picture of update N reaches the monitor only while update N + 1 runs. That is so for a design whose
    /// update takes a whole frame. Its first picture after power-up must be black.
    fn shows_late(&self) -> bool {
        false
    }

    /// The parts of the memories that hold state, in the order in which [`State::memory`] has their words. `diff`
    /// compares them with the model's in every frame.
    fn regions(&self) -> Vec<Region> {
        Vec::new()
    }

    /// The parts of the SRAM and the SDRAM whose contents at the end of a frame do not matter, because the design
    /// writes them again before it next reads them.
    ///
    /// This is to memory what `Scratch` is to a register. It lets a long run be checked in slices, which may then
    /// differ in these words. `check --scramble` tests the claim.
    fn scratch(&self) -> Vec<Region> {
        Vec::new()
    }

    /// Whether this register takes the model's value one frame late. A design that [shows late](Self::shows_late) may
    /// delay a register that the picture depends on.
    fn lags(&self, _register: &str) -> bool {
        false
    }

    /// Whether this register's value means nothing while the `others` are as they are, like the count of a timer that
    /// is stopped. An idle register is not compared.
    fn is_idle(&self, _register: &str, _others: &Registers) -> bool {
        false
    }

    /// Describes how the `model`'s memory differs from the `rtl`'s, after both ran one update from `before`.
    ///
    /// It is called only if they do differ. The default names the first wrong word. Override it to name the cell or the
    /// particle that the word belongs to.
    fn explain(&self, _before: &State, model: &State, rtl: &State) -> Difference {
        Difference::of_words(&self.regions(), &model.memory, &rtl.memory)
    }

    /// The name of the file that `sim`, `grab` and `play` write the result of [`save`](Self::save) to.
    fn state_file(&self) -> &'static str {
        "registers.csv"
    }

    /// Returns the state as a file that people can open in other programs. The default is a CSV table of the registers.
    /// [`Design::resume`](crate::Design::resume) may read the file back.
    fn save(&self, state: &State) -> Vec<u8> {
        let rows = state.registers.iter().map(|(name, value)| [name.clone(), value.to_string()]);
        crate::csv::table(["register", "value"], rows)
    }

    /// Returns the switches that were up in this state, with bit n for SWn, if the state records them. A scene that is
    /// grabbed from a board keeps those switches up.
    fn switches(&self, _state: &State) -> u32 {
        0
    }

    /// The signals that the waveform of a mismatch shows, besides the state registers and the pins.
    fn waves(&self) -> Waves {
        Waves::default()
    }

    /// The things that scenes should make the design do, against which [coverage](crate::coverage) is measured.
    fn goals(&self) -> Vec<Goal> {
        Vec::new()
    }

    /// The signals to sample while a failing update is run again. [`Witness::cause`](crate::witness::Witness::cause)
    /// gets the samples, and finds the first step that went wrong.
    fn probe(&self) -> Option<Probe> {
        None
    }
}

impl dyn Layout + '_ {
    /// Returns what the hardware's registers must hold after an update that takes the model's from `before` to `after`.
    /// Idle registers are left out, and those that lag keep their value from `before`.
    pub(crate) fn expected_registers(&self, before: &Registers, after: &Registers) -> Registers {
        let meant = after.iter().filter(|(name, _)| !self.is_idle(name, after));
        let value = |name: &String, now| *before.get(name).filter(|_| self.lags(name)).unwrap_or(now);
        meant.map(|(name, now)| (name.clone(), value(name, now))).collect()
    }

    /// Returns a `state` that was read from the hardware, with each idle register set to zero.
    pub fn tidied(&self, state: State) -> State {
        let idle = state.registers.keys().filter(|name| self.is_idle(name, &state.registers));
        let idle = Vec::from_iter(idle.map(|name| (name.clone(), 0)));
        state.with_registers(idle)
    }
}

/// The layout of a design that keeps all its state in registers. It has every one of [`Layout`]'s defaults.
pub struct InRegisters;

impl Layout for InRegisters {}

/// A part of a memory that a [`Layout`] names, as rows of 16-bit words.
///
/// In [`State::memory`] a region's rows follow each other, without the gaps that they may have in the hardware.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    pub(crate) place: Place,
    rows: usize,
    row_words: usize,
    stride: usize,
}

/// The memory that a region lies in. `Sram` has the address of the region's first word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Place {
    SramBank,
    Sram(usize),
    Sdram,
    Ram(#[serde(deserialize_with = "leaked")] Name),
}

/// The alias hides the reference from serde, which would otherwise try to borrow it from the input.
type Name = &'static str;

/// Leaking the name is harmless, because a simulator's process receives its regions only once.
fn leaked<'de, D: Deserializer<'de>>(text: D) -> Result<Name, D::Error> {
    Ok(String::deserialize(text)?.leak())
}

impl Region {
    /// How many words each half of the SRAM has.
    pub const BANK_WORDS: usize = BANK_WORDS;

    /// A region that is double-buffered in the two halves, or *banks*, of the SRAM. The state is in whichever bank was
    /// written last.
    ///
    /// It has `rows` rows of `row_words` words, which start `stride` words apart from the start of the bank. Every
    /// frame must write each of those words once, and no other word.
    pub fn sram_bank(rows: usize, row_words: usize, stride: usize) -> Self {
        Self { place: Place::SramBank, rows, row_words, stride }
    }

    /// A region at a fixed place in the SRAM. It has `rows` rows of `row_words` words, which start `stride` words apart
    /// from the word address `start`.
    pub fn sram(start: usize, rows: usize, row_words: usize, stride: usize) -> Self {
        Self { place: Place::Sram(start), rows, row_words, stride }
    }

    /// A region that is the first `words` words of the SDRAM.
    pub fn sdram(words: usize) -> Self {
        Self { place: Place::Sdram, rows: 1, row_words: words, stride: 0 }
    }

    /// A region that is the whole of a block RAM, the one made with `Ram::new(...).holding(name)`. `depth` is its
    /// number of words and `bits` their width. The serial link cannot reach such a region.
    ///
    /// Words of over 16 bits are split. [`State::memory`] then has the lowest 16 bits of every word, then the next 16
    /// bits of every word, and so on.
    pub fn ram(name: &'static str, depth: usize, bits: usize) -> Self {
        Self { place: Place::Ram(name), rows: bits.div_ceil(16), row_words: depth, stride: depth }
    }

    /// Whether every word of the region exists in hardware that has these `memories`.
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

    /// The address of the region's first word, within its memory or its bank.
    pub(crate) fn start(self) -> usize {
        if let Place::Sram(start) = self.place { start } else { 0 }
    }

    /// Whether each row has a page to itself, so that the rest of the page is padding.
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

/// The memories in which a design can keep its regions on a given board.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Memories {
    pub has_sram: bool,
    pub has_sdram: bool,
    /// The block RAM that stands in for an SRAM, and what it holds.
    pub on_chip: Option<(Storage, SramUse)>,
    /// The words of each `Ram` that holds state.
    pub rams: Vec<Storage>,
}

impl Memories {
    pub fn of(project: &Project) -> Self {
        let [has_sram, has_sdram] = ["sram", "sdram"].map(|memory| project.wiring.has(memory));
        let on_chip = project.on_chip_sram.as_ref().and_then(|(instance, used)| {
            let path = format!("{instance}.{}", SramUse::BLOCKS[1]);
            let is_its = |it: &&Storage| it.instance == project.instance(&path) && it.name == WORDS;
            Some((project.storage.iter().find(is_its)?.clone(), *used))
        });
        let rams =
            project.storage.iter().filter(|it| it.name == WORDS && matches!(it.purpose, Purpose::State(_)));
        Self { has_sram, has_sdram, on_chip, rams: rams.cloned().collect() }
    }

    /// How many writes a frame must make to fill its bank: words of the SRAM, or rows of the SDRAM that stands in for it.
    pub(crate) fn bank_writes(&self, regions: &[Region]) -> usize {
        let banks = regions.iter().filter(|region| region.place == Place::SramBank);
        banks.map(|region| if self.has_sram { region.words() } else { region.rows().count() }).sum()
    }

    /// The SDRAM's addresses that follow each row of a bank in its page, if it stands in for the SRAM. A burst fills them
    /// with leftovers, which nothing reads.
    pub(crate) fn padding(&self, regions: &[Region]) -> impl Iterator<Item = usize> {
        let banks = regions.iter().filter(|region| region.place == Place::SramBank && !self.has_sram);
        let ends = banks
            .flat_map(|region| region.rows())
            .flat_map(|row| row.end..row.end.next_multiple_of(PAGE_WORDS as usize));
        ends.flat_map(|word| [STAND_IN + word, STAND_IN + BANK_WORDS + word])
    }

    pub(crate) fn ram(&self, name: &str) -> Option<&Storage> {
        self.rams.iter().find(|ram| matches!(&ram.purpose, Purpose::State(own) if own == name))
    }
}

/// Takes an index into [`State::memory`], and returns the region that holds that word and its address from the region's
/// start.
pub(crate) fn locate(regions: &[Region], mut word: usize) -> Option<(Region, usize)> {
    regions.iter().find_map(|region| match word.checked_sub(region.words()) {
        Some(beyond) => {
            word = beyond;
            None
        }
        None => Some((*region, word / region.row_words * region.stride + word % region.row_words)),
    })
}

/// A design's additions to the GTKWave view of a mismatch. See [`Layout::waves`].
#[derive(Clone, Debug, Default)]
pub struct Waves {
    /// Lines of a GTKWave save file, each ending in a newline. `GAME` is replaced by the core's instance path, and
    /// `FOLDER` by the folder that holds the waveform.
    pub signals: String,
    /// The name and text of each file to write beside the waveform, such as a table that gives names to a signal's
    /// values.
    pub files: Vec<(&'static str, String)>,
}
