//! A project for Quartus or for the open tools, in memory.

use std::collections::BTreeMap;
use std::path::Path;

use rust_hdl::prelude::Block;
use sandgate_constraints::{Board, Resources, Toolchain, Wiring, WiringError, qpf};
use sandgate_hdl::Target;
use sandgate_hdl::cores::SramUse;
use sandgate_hdl::top::Top;

use crate::fusesoc::core_file;
use crate::inspect::sof_in;
use crate::readme::readme;
use crate::verilog::{Purpose, Refusal, StateRegister, Storage, Translation, WORDS};

pub(crate) const NAME: &str = "sandgate";
pub(crate) const QPF: &str = "sandgate.qpf";
pub(crate) const QSF: &str = "sandgate.qsf";
pub(crate) const SDC: &str = "sandgate.sdc";
/// The name of the constraints file in a project for an ECP5.
pub const LPF: &str = "sandgate.lpf";
/// The name of the bitstream that `build` writes into a project for an ECP5.
pub const BITSTREAM: &str = "sandgate.bit";
/// The file that holds the vendor's PLL primitive. Simulators and Yosys swap it for a stand-in.
pub const PLL: &str = "rtl/VGA_PLL.v";
/// A number that goes into each manifest, and is raised whenever a correction changes the frames of a built-in design.
///
/// A project from before its design's correction would differ from the model through no fault of its own. The edition
/// lets a command say so, and not report a mismatch.
pub const EDITION: u32 = 3;
/// A memory of fewer bits may be built from logic, so it cannot be counted on to take a block of RAM.
const SMALLEST_IN_A_BLOCK: usize = 2048;

/// The text of each file, keyed by its path relative to the project's folder.
pub type Files = BTreeMap<String, String>;

/// A fault in the hardware description itself.
#[derive(Debug, thiserror::Error)]
pub enum HardwareError {
    /// The hardware has no faithful translation into Verilog.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The core cannot be wired to the board.
    #[error(transparent)]
    Wiring(#[from] WiringError),
}

/// What a project's hardware is made from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The design's name, such as `sand`.
    pub design: String,
    /// The texts that the design was made from, keyed by their kind, such as `rules`.
    pub texts: BTreeMap<String, String>,
}

impl Origin {
    /// The checksum by which hardware from this origin identifies itself over the serial link.
    pub fn identity(&self) -> u32 {
        Target::identity(self.parts())
    }

    fn parts(&self) -> impl Iterator<Item = &str> {
        [&self.design].into_iter().chain(self.texts.values()).map(String::as_str)
    }
}

/// A design's Verilog and constraints for one board, with what a simulation needs to know of them.
#[derive(Clone, Debug)]
pub struct Project {
    /// What the hardware was made from.
    pub origin: Origin,
    /// How the core is connected to the board's pins.
    pub wiring: Wiring,
    /// The registers that hold the design's state from frame to frame.
    pub state: Vec<StateRegister>,
    /// A checksum of where the state lies in registers and memory, which the serial link reports. It is `None` if the
    /// design has no link.
    pub shape: Option<u32>,
    /// Every register and memory that `gen` wrote.
    pub storage: Vec<Storage>,
    /// The depth and the width of every RAM and ROM that `gen` wrote.
    pub memories: Vec<[usize; 2]>,
    /// How many multiplications `gen` wrote, of any width.
    pub multipliers: usize,
    /// Whether the Verilog differs from what `gen` writes today. If so, it may have registers and memories that
    /// `storage` does not list, and those declared as scratch may matter.
    pub is_edited: bool,
    /// If block RAM stands in for an SRAM, the path of its instance and the part of the SRAM that it holds.
    pub on_chip_sram: Option<(String, SramUse)>,
    /// The project's files: its Verilog, the data for its memories, its constraints and any README.
    pub files: Files,
    /// What the settings on disk say is to be compiled. `None` stands for every .v file, as in a project
    /// straight from `gen`.
    pub listed: Option<Listing>,
    /// The new path of each instance that an edit has renamed or moved, keyed by the path that `gen` gave it.
    pub renamed: BTreeMap<String, String>,
}

/// The Verilog that the board's tool compiles, and how it reads it.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The files to compile, in order.
    pub sources: Vec<Source>,
    /// The paths of the files that the sources bring in with `include`.
    pub includes: Vec<String>,
    /// The macros that the settings define, each as `NAME` or `NAME=VALUE`.
    pub macros: Vec<String>,
    /// The folders in which Quartus looks for modules and files that are not listed.
    pub search_path: Vec<String>,
}

/// One file that the board's tool compiles.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file's path, relative to the project's folder.
    pub path: String,
    /// The language that the tool reads it as.
    pub language: Language,
}

/// The language of a source file. The project's settings can choose it, so the file's name alone does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Verilog-2001, which is what `gen` writes.
    Verilog,
    /// SystemVerilog, which a file's `.sv` or a setting in the .qsf selects.
    SystemVerilog,
}

impl Listing {
    /// The .v files among the `paths`.
    pub(crate) fn of_verilog(paths: impl IntoIterator<Item = String>) -> Self {
        let paths = paths.into_iter().filter(|path| path.ends_with(".v"));
        Self {
            sources: paths.map(|path| Source { path, language: Language::Verilog }).collect(),
            ..Self::default()
        }
    }
}

impl Project {
    /// Builds the `core`, wires it to the `board`, and generates its Verilog and constraints. The same
    /// input gives the same bytes.
    ///
    /// `layout` describes where in its memories the design keeps its state. It goes into the checksum
    /// [`shape`](Self::shape).
    pub fn generate(
        origin: Origin,
        layout: &str,
        core: impl FnOnce(&Target) -> Box<dyn Block> + Send,
        board: &Board,
    ) -> Result<Self, HardwareError> {
        let (translation, wiring) = on_a_large_stack(|| {
            let top = Top::new(core(&Target::new(board, origin.parts())), board)?;
            Ok::<_, HardwareError>((Translation::with_layout(&top, layout)?, top.wiring))
        })?;
        let Translation {
            mut files,
            registers,
            state,
            shape,
            storage,
            memories,
            multipliers,
            on_chip_sram,
            ..
        } = translation;
        wiring.check(&registers)?;
        match board.toolchain {
            Toolchain::Quartus(_) => {
                let qsf = wiring
                    .qsf(NAME, &Vec::from_iter(verilog(&files)), &registers)
                    .map_err(WiringError::from)?;
                let texts = [(QPF, qpf(NAME)), (QSF, qsf), (SDC, wiring.sdc(&registers))];
                files.extend(texts.map(|(file, text)| (file.to_owned(), text)));
            }
            Toolchain::Open(_) => _ = files.insert(LPF.to_owned(), wiring.lpf().map_err(WiringError::from)?),
            Toolchain::Unknown => {}
        }
        let (is_edited, listed, renamed) = (false, None, BTreeMap::new());
        let mut project = Self {
            origin,
            wiring,
            state,
            shape,
            storage,
            memories,
            multipliers,
            is_edited,
            on_chip_sram,
            files,
            listed,
            renamed,
        };
        project.files.insert(format!("{NAME}.core"), core_file(&project));
        Ok(project)
    }

    /// If the design's memories alone are too many for the board's chip, says so in a sentence. How much logic a
    /// design takes is known only after synthesis.
    pub fn shortage(&self) -> Option<String> {
        let block = &self.board().family.ram_block;
        let large = self.memories.iter().filter(|[depth, width]| depth * width >= SMALLEST_IN_A_BLOCK);
        let ram_blocks = large.map(|[depth, width]| block.needed_for(*depth as u32, *width as u32)).sum();
        self.board().shortage(Resources { ram_blocks, ..Resources::default() })
    }

    /// Records that the `instance` of block RAM at this path holds a copy of one bank of the SRAM, in so many `words`.
    /// Up to release 0.2.0, a design could keep such a copy where today's has none.
    pub fn add_copy_of_bank(&mut self, instance: &str, words: usize) {
        const ROWS: usize = 512;
        let [module, blocks] = SramUse::BLOCKS.map(String::from);
        let parent = instance.trim_end_matches(&format!(".{blocks}")).to_owned();
        self.on_chip_sram = Some((parent, SramUse::rows(ROWS, words / ROWS)));
        let (instance, name) = (instance.to_owned(), WORDS.to_owned());
        self.storage.push(Storage {
            module,
            instance,
            name,
            width: 16,
            depth: words,
            purpose: Purpose::Undeclared,
        });
    }

    /// The memories that hold the words of a queue. Edited Verilog gives none, since its queues may work in another way.
    pub fn queues(&self) -> impl Iterator<Item = &Storage> {
        self.storage.iter().filter(|it| it.purpose == Purpose::Queue && !self.is_edited)
    }

    /// The board that the project is for.
    pub fn board(&self) -> &Board {
        &self.wiring.board
    }

    /// Adds a README, which has the steps to build the project between the design's `summary` and its
    /// `manual`. Both are Markdown.
    pub fn with_readme(mut self, summary: &str, manual: &str) -> Self {
        self.files.insert("README.md".to_owned(), readme(NAME, &self, summary, manual));
        self
    }

    /// What the board's tool compiles: the files that the settings on disk list, or else every .v file.
    pub fn listing(&self) -> Listing {
        self.listed.clone().unwrap_or_else(|| Listing::of_verilog(self.files.keys().cloned()))
    }

    /// The paths of the files to compile, in order.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        let listed =
            self.listed.iter().flat_map(|listing| &listing.sources).map(|source| source.path.as_str());
        listed.chain(verilog(&self.files).filter(|_| self.listed.is_none()))
    }

    /// The paths of the files that give the memories their initial contents.
    pub fn data(&self) -> impl Iterator<Item = &str> {
        let is_included =
            |path: &str| self.listed.iter().flat_map(|it| &it.includes).any(|file| file == path);
        let is_verilog = move |path: &str| is_included(path) || self.sources().any(|source| source == path);
        let is_about = |path: &str| [QPF, QSF, SDC, LPF, "sandgate.core", "README.md"].contains(&path);
        self.files.keys().map(String::as_str).filter(move |path| !is_verilog(path) && !is_about(path))
    }

    /// Returns the present path of the instance that `gen` wrote at `path`. They differ only if an edit
    /// has renamed or moved it.
    pub fn instance<'a>(&'a self, path: &'a str) -> &'a str {
        self.renamed.get(path).map_or(path, String::as_str)
    }

    /// Records the instances that an edit has [`renamed`](Self::renamed), and updates the paths of the registers and
    /// memories in them.
    pub fn rename_instances(&mut self, renamed: BTreeMap<String, String>) {
        let state = self.state.iter_mut().map(|register| &mut register.instance);
        for instance in state.chain(self.storage.iter_mut().map(|storage| &mut storage.instance)) {
            renamed.get(instance).into_iter().for_each(|moved| instance.clone_from(moved));
        }
        self.renamed = renamed;
    }
}

/// Returns the shell command that programs a board from the project that was built in `folder`. An empty path gives
/// the command to run inside a newly generated project, as its README shows it. A generic board has none.
pub fn program_command(board: &Board, folder: &Path) -> String {
    match &board.toolchain {
        Toolchain::Open(chip) => {
            let cable =
                chip.programmer.as_ref().map_or("--cable CABLE".to_owned(), |name| format!("--board {name}"));
            format!("openFPGALoader {cable} {}", quoted(folder.join(BITSTREAM).display().to_string()))
        }
        Toolchain::Quartus(chip) => {
            let sof =
                if folder.as_os_str().is_empty() { format!("{NAME}.sof").into() } else { sof_in(folder) };
            let position = chip.jtag_position.map_or(String::new(), |position| format!("@{position}"));
            let operation = format!("p;{}{position}", folder.join(sof).display());
            format!("quartus_pgm -c {} -m JTAG -o {}", chip.programmer, quoted(operation))
        }
        Toolchain::Unknown => String::new(),
    }
}

/// Quotes one word of a command, if it needs that. Double quotes are preferred, because cmd.exe and Unix shells both
/// take them. A word that a Unix shell would expand between double quotes gets that shell's own quoting.
fn quoted(word: String) -> String {
    if word.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter)) {
        word
    } else if cfg!(windows) || !word.contains(['"', '$', '`', '\\', '!']) {
        format!("\"{word}\"")
    } else {
        shlex::try_quote(&word).map_or(word.clone(), String::from)
    }
}

fn verilog(files: &Files) -> impl Iterator<Item = &str> {
    files.keys().map(String::as_str).filter(|path| path.ends_with(".v"))
}

/// Runs `work` on a thread with a large stack. rust-hdl builds a core by value, which takes more than the 1 or 2 MB
/// that a caller's thread may have.
pub fn on_a_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, work);
        thread.expect("a thread can start").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
