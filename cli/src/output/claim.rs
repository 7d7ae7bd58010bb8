//! A file that one run has to itself.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use same_file::Handle;

use super::files::{cannot_write, folder_of, plain_file, stage, write};
use super::uninterrupted;

/// A lock on an output file, which keeps other runs from writing it. The system releases the lock when the process
/// ends, however it ends.
pub struct Claim {
    path: PathBuf,
    /// The path of the file at the end of any symbolic links, and the handle that holds its lock. A pipe
    /// or a device has neither.
    held: Option<(PathBuf, File)>,
    /// Whether the file was created only to be locked. If it is never written, it is removed again.
    is_placeholder: bool,
}

impl Claim {
    /// Locks the file at `path`, creating it if need be. Returns `None` if another run has it.
    pub fn new(path: &Path) -> Result<Option<Self>> {
        let claim = || loop {
            let Some(target) = plain_file(path)? else {
                return Ok(Some(Self { path: path.to_owned(), held: None, is_placeholder: false }));
            };
            fs::create_dir_all(folder_of(&target))?;
            let is_placeholder = !target.exists();
            let file = File::options().append(true).create(true).open(&target)?;
            // Some file systems have no locks. The run then goes on without one.
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                return Ok(None);
            }
            // The other run may have replaced the file since it was opened.
            if Handle::from_path(&target).ok() == Some(Handle::from_file(file.try_clone()?)?) {
                let held = Some((target, file));
                return std::io::Result::Ok(Some(Self { path: path.to_owned(), held, is_placeholder }));
            }
        };
        claim().with_context(|| cannot_write(path))
    }

    pub fn write(&mut self, contents: &[u8]) -> Result<()> {
        if self.held.is_some() {
            uninterrupted(|| self.replace(contents))
        } else {
            write(&self.path, contents)
        }
    }

    /// Replaces the file's contents. The new file is locked before it takes the old one's place, so no
    /// other run can slip in.
    pub(super) fn replace(&mut self, contents: &[u8]) -> Result<()> {
        let Some((target, file)) = &mut self.held else { return Ok(()) };
        let replaced = stage(target, contents).and_then(|staged| {
            _ = staged.as_file().try_lock();
            Ok(staged.persist(&target)?)
        });
        (*file, self.is_placeholder) = (replaced.with_context(|| cannot_write(&self.path))?, false);
        Ok(())
    }

    /// Empties the file. On a full disk, this is the only way to withdraw a verdict that is no longer true.
    pub fn empty(&self) {
        self.held.iter().for_each(|(_, file)| _ = file.set_len(0));
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.held.iter().filter(|_| self.is_placeholder).for_each(|(target, _)| _ = fs::remove_file(target));
    }
}
