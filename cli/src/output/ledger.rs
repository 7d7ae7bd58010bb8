//! The ledger, a hidden file that lists what runs have written in a folder. A name alone cannot tell our `screen.png`
//! from somebody's own.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub const FILE: &str = ".sandgate-files.json";

/// The command that wrote a file. Several commands may share a folder, and each clears away only its own files.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Writer {
    Sim,
    /// `diff` or `check`. They count as one, since they write the same report.
    Diff,
    Grab,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    /// The files that runs wrote, keyed by their paths relative to the folder.
    pub files: BTreeMap<String, Entry>,
    /// When the folder was found to hold a result but no ledger.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inherited: Option<SystemTime>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub by: Writer,
    pub origin: Origin,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The same command would write the file again. The text is the SHA-256 of what it wrote, which shows up a later edit.
    Repeatable(String),
    /// The file came from a board, or a run started from it, so it must never be lost.
    Unique,
    /// The file was there before the ledger, so nothing is known of it but its name.
    Inherited,
}

impl Origin {
    pub fn repeatable(file: &Path) -> io::Result<Self> {
        let mut hash = Sha256::new();
        io::copy(&mut File::open(file)?, &mut hash)?;
        Ok(Self::Repeatable(format!("{:x}", hash.finalize())))
    }
}

impl Ledger {
    /// Reads the ledger in `folder`, or returns `None` if it has none that can be read. Files that have gone are left out.
    pub fn read(folder: &Path) -> Option<Self> {
        let mut ledger: Self = serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()?;
        let is_inside = |name: &Path| name.components().all(|part| matches!(part, Component::Normal(_)));
        ledger.files.retain(|name, _| is_inside(name.as_ref()) && folder.join(name).is_file());
        Some(ledger)
    }

    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(self).expect("a ledger is plain data")
    }
}
