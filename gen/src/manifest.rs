//! A project on disk. Its manifest says which files are sandgate's, so that Quartus's and the user's are left alone.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use sandgate_constraints::Board;
use sandgate_rules::{InputError, RuleSet, document};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::project::Project;

const MANIFEST: &str = "sandgate-manifest.json";
const FORMAT: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum ProjectError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{}: not as sandgate wrote it: {}; pass --force to overwrite", folder.display(), files.join(", "))]
    Edited { folder: PathBuf, files: Vec<String> },
}

fn at(path: &Path) -> impl Fn(io::Error) -> ProjectError {
    |cause| ProjectError::Io { path: path.to_owned(), cause }
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    board: String,
    /// The SHA-256 of each file.
    files: BTreeMap<String, String>,
    /// The rule file, line by line.
    rules: Vec<String>,
}

impl Manifest {
    fn read(folder: &Path) -> Result<Self, InputError> {
        let path = folder.join(MANIFEST);
        let damaged = |cause: String| InputError::in_file(path.display(), cause);
        let manifest: Self =
            serde_json::from_str(&document::read_text(&path)?).map_err(|error| damaged(error.to_string()))?;
        if manifest.format > FORMAT {
            return Err(damaged("a newer sandgate wrote this project".into()));
        }
        let escapes =
            |file: &&String| Path::new(file).components().any(|part| !matches!(part, Component::Normal(_)));
        match manifest.files.keys().find(escapes) {
            Some(file) => Err(damaged(format!("`{file}` is outside the project"))),
            None => Ok(manifest),
        }
    }
}

/// Ignores line endings, which checkouts on Windows change.
fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes.iter().copied().filter(|byte| *byte != b'\r').collect::<Vec<_>>()))
}

impl Project {
    /// Reads a project that [`save`](Self::save) wrote, with any edits, modules and ROMs added since.
    pub fn load(folder: &Path) -> Result<Self, InputError> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Err(InputError::in_file(
                folder.display(),
                format!("no {MANIFEST} here; `sandgate gen` writes one"),
            ));
        }
        let manifest = Manifest::read(folder)?;
        let unknown = || InputError::in_file(path.display(), format!("unknown board `{}`", manifest.board));
        let board = Board::named(&manifest.board).ok_or_else(unknown)?;
        let rules = RuleSet::parse(&format!("the rules in {}", path.display()), &manifest.rules.join("\n"))?;
        let present = fs::read_dir(folder.join("rtl")).into_iter().flatten().flatten();
        let added = present
            .map(|entry| format!("rtl/{}", entry.file_name().display()))
            .filter(|file| file.ends_with(".v") || file.ends_with(".mem"));
        let hardware = manifest.files.into_keys().filter(|file| file.starts_with("rtl/")).chain(added);
        let files = hardware.map(|file| Ok((file.clone(), document::read_text(&folder.join(&file))?)));
        Ok(Self { rules, board, files: files.collect::<Result<_, InputError>>()? })
    }

    /// Writes the project into `folder`, replacing only what an earlier save wrote and nobody has edited, unless
    /// `force` is set. Every file is complete on disk before the first one is replaced.
    pub fn save(&self, folder: &Path, force: bool) -> Result<(), ProjectError> {
        let earlier = match Manifest::read(folder) {
            Ok(manifest) => manifest.files,
            Err(_) if force || !folder.join(MANIFEST).exists() => BTreeMap::new(),
            Err(error) => return Err(error.into()),
        };
        let manifest = Manifest {
            format: FORMAT,
            board: self.board.name.clone(),
            files: self.files.iter().map(|(path, text)| (path.clone(), digest(text.as_bytes()))).collect(),
            rules: self.rules.source.split('\n').map(String::from).collect(),
        };
        let stale: Vec<&String> = earlier.keys().filter(|file| !self.files.contains_key(*file)).collect();

        let mut edited = Vec::new();
        for file in self.files.keys().chain(stale.iter().copied()) {
            match fs::read(folder.join(file)).map(|bytes| digest(&bytes)) {
                Ok(found) if [earlier.get(file), manifest.files.get(file)].contains(&Some(&found)) => {}
                Ok(_) => edited.push(file.clone()),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(at(&folder.join(file))(error)),
            }
        }
        if !edited.is_empty() && !force {
            return Err(ProjectError::Edited { folder: folder.to_owned(), files: edited });
        }

        fs::create_dir_all(folder.join("rtl")).map_err(at(folder))?;
        let staging = tempfile::Builder::new().prefix(".sandgate-").tempdir_in(folder).map_err(at(folder))?;
        let json = serde_json::to_string_pretty(&manifest).expect("a manifest is plain data") + "\n";
        let files: Vec<(&str, &String)> =
            self.files.iter().map(|(path, text)| (path.as_str(), text)).chain([(MANIFEST, &json)]).collect();
        let staged = |number: usize| staging.path().join(number.to_string());
        for (number, (file, text)) in files.iter().enumerate() {
            fs::write(staged(number), text).map_err(at(&folder.join(file)))?;
        }
        for (number, (file, _)) in files.iter().enumerate() {
            fs::rename(staged(number), folder.join(file)).map_err(at(&folder.join(file)))?;
        }
        let mut leftovers = stale.into_iter().map(|file| folder.join(file)).filter(|path| path.exists());
        leftovers.try_for_each(|path| fs::remove_file(&path).map_err(at(&path)))
    }
}
