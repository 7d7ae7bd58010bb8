//! Reads a project as Quartus would: by its .qsf, with whatever its user has changed.

mod settings;
mod sources;
mod tokens;
mod wiring;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use sandgate_constraints::Board;
use sandgate_rules::sand::RuleSet;
use sandgate_rules::{InputError, document};

use self::settings::Settings;
use crate::folder;
use crate::manifest::{MANIFEST, Manifest, digest};
use crate::project::{PLL, Project, QSF, SDC};

/// Kinds of design file that only Quartus can read.
const FOREIGN: [&str; 7] =
    ["VHDL_FILE", "AHDL_FILE", "BDF_FILE", "EDIF_FILE", "VQM_FILE", "QSYS_FILE", "QXP_FILE"];

/// A project on disk, and what its settings say of it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Inspection {
    pub project: Project,
    /// Why it would not work on its board, whatever its Verilog does.
    pub faults: Vec<String>,
    /// Changes that no simulation can check.
    pub unchecked: Vec<String>,
}

impl Project {
    /// Reads a project that [`save`](Self::save) wrote, with any edits, modules and ROMs added since.
    pub fn load(folder: &Path) -> Result<Self, InputError> {
        Ok(Self::inspect(folder)?.project)
    }

    /// The files in `folder` that make up a project: sandgate's own, and any beside them in `rtl/`.
    pub fn files_in(folder: &Path) -> Vec<PathBuf> {
        let own = Manifest::read(folder).into_iter().flat_map(|manifest| manifest.files.into_keys());
        let added = fs::read_dir(folder.join("rtl")).into_iter().flatten().flatten().map(|item| item.path());
        own.chain([MANIFEST.to_owned()]).map(|file| folder.join(file)).chain(added).collect()
    }

    /// Like [`load`](Self::load), and also checks the project's settings.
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
        let rules = RuleSet::parse(&format!("the rules in {}", path.display()), &manifest.rules.join("\n"))?;

        let settings = Settings::read(folder, QSF)?;
        let sources::Sources { mut files, order } = sources::gather(folder, &settings, &manifest.files)?;
        if !order.iter().any(|file| file == PLL) {
            return Err(refuse(&format!(
                "the PLL must stay in {PLL}, which is the one file that simulation swaps"
            )));
        }
        let top = order.iter().flat_map(|file| tokens::port_bits(&tokens::tokens(&files[file]), &board.top));
        let mut faults = wiring::faults(
            &settings,
            &board,
            &top.collect::<Vec<_>>(),
            &folder.join(QSF).display().to_string(),
        );
        let absent = settings.all("SDC_FILE").filter(|sdc| !folder.join(&sdc.value).is_file());
        faults.extend(absent.map(|sdc| format!("{}: {} is missing", sdc.place, sdc.value)));

        let unchecked = unchecked(folder, &settings, &manifest.files);
        files.insert(QSF.to_owned(), Self::listing(&order));
        Ok(Inspection { project: Self { rules, board, files }, faults, unchecked })
    }
}

fn unchecked(folder: &Path, settings: &Settings, digests: &BTreeMap<String, String>) -> Vec<String> {
    let is_edited = |file: &str| {
        fs::read(folder.join(file)).is_ok_and(|bytes| Some(&digest(&bytes)) != digests.get(file))
    };
    let edits = [(PLL, "simulation swaps this file for a stand-in"), (SDC, "simulation has no delays")]
        .into_iter()
        .filter(|(file, _)| is_edited(file))
        .map(|(file, why)| format!("{}: your edit is unchecked, because {why}", folder.join(file).display()));
    let foreign = settings.iter().filter(|setting| FOREIGN.contains(&setting.name.as_str()));
    let foreign =
        foreign.map(|file| format!("{}: {} is unchecked, as it is not Verilog", file.place, file.value));
    let unread = settings.unread.iter().map(|place| format!("{place}: this command is unchecked"));
    edits.chain(foreign).chain(unread).collect()
}

/// Bytes that are not UTF-8 can stand only in comments and messages, where losing them does no harm.
fn read_lossy(path: &Path) -> Result<String, InputError> {
    Ok(encoding_rs::UTF_8.decode(&document::read_bytes(path)?).0.into_owned())
}
