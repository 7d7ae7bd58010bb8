//! Replaces a set of files in a folder as one step. Another sandgate process never sees a mix of old and new files,
//! and a save that is killed halfway leaves a mark that the next one finds.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::manifest::{MANIFEST, ProjectError, at};

const STAGING_PREFIX: &str = ".sandgate-";

/// Locks a folder, so that other saves and loads wait until the result is dropped. Some file systems cannot lock a
/// folder. The result is then `None`, and the caller goes on without a lock.
pub fn lock(folder: &Path, how: fn(&File) -> io::Result<()>) -> Option<File> {
    File::open(folder).ok().filter(|folder| how(folder).is_ok())
}

/// Returns the staging folders that killed saves left behind. If one holds a manifest, its save had begun to replace files.
pub fn leftovers(folder: &Path) -> Vec<PathBuf> {
    let items = fs::read_dir(folder).into_iter().flatten().flatten();
    let staged =
        items.filter(|item| item.file_name().as_encoded_bytes().starts_with(STAGING_PREFIX.as_bytes()));
    staged.map(|item| item.path()).filter(|path| holds_only_staged_files(path)).collect()
}

/// Checks the contents too, because a user's own folder might have a name like a staging folder's.
fn holds_only_staged_files(folder: &Path) -> bool {
    let is_staged =
        |name: OsString| name == MANIFEST || name.as_encoded_bytes().iter().all(u8::is_ascii_digit);
    fs::read_dir(folder)
        .is_ok_and(|mut items| items.all(|item| item.is_ok_and(|item| is_staged(item.file_name()))))
}

/// Writes the `files`, removes the `stale` ones, and writes the `manifest`. Every file is complete in a staging
/// folder before the first is replaced, and the manifest moves last.
pub fn replace(
    folder: &Path,
    files: &BTreeMap<String, String>,
    stale: &BTreeSet<&String>,
    manifest: &str,
) -> Result<(), ProjectError> {
    let staging = tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(folder).map_err(at(folder))?;
    let mut moves = Vec::new();
    for (number, (file, text)) in files.iter().enumerate() {
        let (staged, target) = (staging.path().join(number.to_string()), folder.join(file));
        fs::create_dir_all(target.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&staged, text))
            .map_err(at(&target))?;
        moves.push((staged, target));
    }
    let (staged_manifest, own_manifest) = (staging.path().join(MANIFEST), folder.join(MANIFEST));
    fs::write(&staged_manifest, manifest).map_err(at(&own_manifest))?;

    // From here on, a failure must leave the staging folder behind, to show that the project is half replaced.
    _ = staging.keep();
    moves.iter().try_for_each(|(staged, target)| install(staged, target))?;
    for path in stale.iter().map(|file| folder.join(file)).filter(|path| path.exists()) {
        fs::remove_file(&path).map_err(at(&path))?;
    }
    install(&staged_manifest, &own_manifest)?;
    leftovers(folder).iter().try_for_each(|path| fs::remove_dir_all(path).map_err(at(path)))
}

fn install(staged: &Path, target: &Path) -> Result<(), ProjectError> {
    if target.is_symlink() { fs::copy(staged, target).map(drop) } else { fs::rename(staged, target) }
        .map_err(at(target))
}
