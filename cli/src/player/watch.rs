//! Notices when a file is saved.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use sandgate_base::{InputError, document};

const INTERVAL: Duration = Duration::from_millis(250);

/// A file that is polled for changes. Its contents are compared, because editors replace files in ways that defeat
/// the system's notifications and may keep the timestamp.
pub struct WatchedFile {
    pub path: PathBuf,
    text: Result<String, InputError>,
    looked: Instant,
}

impl WatchedFile {
    pub fn new(path: PathBuf) -> Self {
        Self { text: document::read_text(&path), path, looked: Instant::now() }
    }

    pub fn changed(&mut self) -> Option<Result<String, InputError>> {
        if self.looked.elapsed() < INTERVAL {
            return None;
        }
        self.looked = Instant::now();
        let before = std::mem::replace(&mut self.text, document::read_text(&self.path));
        (before != self.text).then(|| self.text.clone())
    }
}
