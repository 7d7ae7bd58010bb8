//! Reads a project as Quartus would: by its .qsf, with whatever its user has changed.

mod settings;
mod sources;
mod tokens;
mod wiring;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use sandgate_constraints::Board;
use sandgate_rules::{InputError, document};

use self::settings::Settings;
use crate::folder;
use crate::manifest::{MANIFEST, Manifest, digest};
use crate::project::{Files, Origin, PLL, Project, QSF, SDC, listing};

/// Kinds of design file that only Quartus can read.
const FOREIGN: [&str; 7] =
    ["VHDL_FILE", "AHDL_FILE", "BDF_FILE", "EDIF_FILE", "VQM_FILE", "QSYS_FILE", "QXP_FILE"];

/// Words that make Quartus compile other Verilog than Verilator does.
const FOR_ONE_TOOL: [&str; 6] = [
    "translate_off",
    "read_comments_as_hdl",
    "ALTERA_RESERVED_QIS",
    "SYNTHESIS",
    "VERILATOR",
    "`ifdef verilator",
];

/// A project on disk.
pub struct Inspection {
    pub origin: Origin,
    pub board: Board,
    /// What Quartus would compile, with any edits, modules and ROMs added since `gen`.
    pub files: Files,
    settings: Settings,
    faults: Vec<String>,
    unchecked: Vec<String>,
}

/// A project on disk, ready to simulate.
pub struct Saved {
    pub project: Project,
    /// Why it would not work on its board, whatever its Verilog does.
    pub faults: Vec<String>,
    /// Changes that no simulation can check.
    pub unchecked: Vec<String>,
}

impl Inspection {
    /// `generated` is what `gen` makes of its origin today, which says where its pins and its state are.
    pub fn beside(self, generated: Project) -> Saved {
        let written = Settings::parse(&generated.files[QSF]).expect("tests read the .qsf that `gen` writes");
        let unchecked = [self.unchecked, wiring::lost(&self.settings, &written)].concat();
        Saved { project: Project { files: self.files, ..generated }, faults: self.faults, unchecked }
    }
}

impl Project {
    /// How many bits a port of one of its modules has.
    pub fn port_width(&self, module: &str, port: &str) -> usize {
        let bits =
            self.sources().flat_map(|file| tokens::port_bits(&tokens::tokens(&self.files[file]), module));
        bits.filter(|bit| bit.split('[').next() == Some(port)).count()
    }
}

/// The files in `folder` that make up a project: sandgate's own, and any beside them in `rtl/`.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let own = Manifest::read(folder).into_iter().flat_map(|manifest| manifest.files.into_keys());
    let added = fs::read_dir(folder.join("rtl")).into_iter().flatten().flatten().map(|item| item.path());
    own.chain([MANIFEST.to_owned()]).map(|file| folder.join(file)).chain(added).collect()
}

pub fn inspect(folder: &Path) -> Result<Inspection, InputError> {
    let _loading = folder::lock(folder, File::lock_shared);
    let refuse = |cause: &str| InputError::in_file(folder.display(), cause);
    if folder::leftovers(folder).iter().any(|staging| staging.join(MANIFEST).exists()) {
        return Err(refuse("`sandgate gen` was stopped while it wrote here; run it again"));
    }
    let path = folder.join(MANIFEST);
    if !path.exists() {
        return Err(refuse(&format!("no {MANIFEST} here; `sandgate gen` writes one")));
    }
    let manifest = Manifest::read(folder)?;
    let unknown = || InputError::in_file(path.display(), format!("unknown board `{}`", manifest.board));
    let board = Board::named(&manifest.board).ok_or_else(unknown)?;

    let qsf = current_revision(folder);
    let settings = Settings::read(folder, &qsf)?;
    let sources::Sources { mut files, order } = sources::gather(folder, &settings, &manifest.files)?;
    if !order.iter().any(|file| file == PLL) {
        return Err(refuse(&format!(
            "the PLL must stay in {PLL}, which is the one file that simulation swaps"
        )));
    }
    let top = order.iter().flat_map(|file| tokens::port_bits(&tokens::tokens(&files[file]), &board.top));
    let mut faults =
        wiring::faults(&settings, &board, &top.collect::<Vec<_>>(), &folder.join(qsf).display().to_string());
    let absent = settings.all("SDC_FILE").filter(|sdc| !folder.join(&sdc.value).is_file());
    faults.extend(absent.map(|sdc| format!("{}: {} is missing", sdc.place, sdc.value)));

    let unchecked = unchecked(folder, &settings, &files, &manifest.files);
    files.insert(QSF.to_owned(), listing(&order));
    Ok(Inspection { origin: manifest.origin(), board, files, settings, faults, unchecked })
}

/// The .qsf of the revision that the .qpf lists first, which is the one that Quartus opens.
fn current_revision(folder: &Path) -> String {
    let qpf = read_lossy(&folder.join(QSF).with_extension("qpf")).unwrap_or_default();
    let revision =
        qpf.lines().find_map(|line| line.trim().strip_prefix("PROJECT_REVISION")?.split('"').nth(1));
    revision.map_or(QSF.to_owned(), |name| format!("{name}.qsf"))
}

fn unchecked(
    folder: &Path,
    settings: &Settings,
    files: &Files,
    digests: &BTreeMap<String, String>,
) -> Vec<String> {
    let is_edited = |file: &str| {
        fs::read(folder.join(file)).is_ok_and(|bytes| Some(&digest(&bytes)) != digests.get(file))
    };
    let edits = [(PLL, "simulation swaps this file for a stand-in"), (SDC, "simulation has no delays")]
        .into_iter()
        .filter(|(file, _)| is_edited(file))
        .map(|(file, why)| format!("{}: your edit is unchecked, because {why}", folder.join(file).display()));
    let hidden = files.iter().filter(|(file, _)| is_edited(file)).filter_map(|(file, text)| {
        let word = FOR_ONE_TOOL.iter().find(|word| text.contains(*word))?;
        Some(format!(
            "{}: with `{word}`, Quartus may compile other Verilog than is checked",
            folder.join(file).display()
        ))
    });
    let timing =
        settings.all("SDC_FILE").filter(|sdc| Path::new(&sdc.value).file_name() != Some(SDC.as_ref()));
    let timing = timing
        .map(|sdc| format!("{}: {} is unchecked, because simulation has no delays", sdc.place, sdc.value));
    let foreign = settings.iter().filter(|setting| FOREIGN.contains(&setting.name.as_str()));
    let foreign =
        foreign.map(|file| format!("{}: {} is unchecked, as it is not Verilog", file.place, file.value));
    let unread = settings.unread.iter().map(|place| format!("{place}: this command is unchecked"));
    edits.chain(hidden).chain(timing).chain(foreign).chain(unread).collect()
}

/// Bytes that are not UTF-8 can stand only in comments and messages, where losing them does no harm.
fn read_lossy(path: &Path) -> Result<String, InputError> {
    Ok(encoding_rs::UTF_8.decode(&document::read_bytes(path)?).0.into_owned())
}
