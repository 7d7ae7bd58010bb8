//! A copy of an unsaved game. It outlives a process that gets no chance to save, as when the X server goes away.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::recording::write_numbered;
use crate::output;

pub const DRAFT: &str = "draft.toml";
const INTERVAL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Draft {
    path: Option<PathBuf>,
    /// When the first change that the file lacks was made.
    stale_since: Option<Instant>,
    /// Whether the user has changed the game since it was opened or saved.
    pub is_needed: bool,
}

impl Draft {
    pub fn note_change(&mut self) {
        self.is_needed = true;
        self.stale_since.get_or_insert_with(Instant::now);
    }

    /// Writes the file in this `folder`, if it is time to.
    pub fn tend(&mut self, folder: &Path, text: impl FnOnce() -> String) -> Result<()> {
        match (self.stale_since.take_if(|since| since.elapsed() >= INTERVAL), &self.path) {
            (None, _) => Ok(()),
            (_, Some(path)) => output::write(path, text().as_bytes()),
            (_, None) => {
                write_numbered(folder.join(DRAFT), text().as_bytes()).map(|path| self.path = Some(path))
            }
        }
    }

    /// Call this once the game is safe elsewhere.
    pub fn discard(&mut self) {
        std::mem::take(self).path.into_iter().for_each(|path| _ = output::remove(&path));
    }
}
