//! Everything that leaves the program. A file is either as it was or complete, even after Ctrl-C.

use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use sandgate_model::Picture;
use sandgate_rules::document::{self, Document};
use sandgate_sim::scene::image;
use tempfile::NamedTempFile;

const INTERRUPTED: i32 = 130;

static WRITING: Mutex<()> = Mutex::new(());

/// Prints a line of results. Unlike `println!`, it does not panic when the reader has gone.
macro_rules! say {
    ($($argument:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stdout(), $($argument)*);
    }};
}

/// Prints a line that is not a result.
macro_rules! note {
    ($($argument:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stderr(), $($argument)*);
    }};
}

pub(crate) use {note, say};

pub fn exit_cleanly_on_interrupt() -> Result<()> {
    Ok(ctrlc::set_handler(|| uninterrupted(|| std::process::exit(INTERRUPTED)))?)
}

/// Makes Ctrl-C wait until `write` is over.
pub fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    write()
}

/// Fails now if `path` could not be written at the end of a long run.
pub fn check_writable(path: &Path) -> Result<()> {
    uninterrupted(|| stage(path).map(drop)).with_context(|| format!("cannot write {}", path.display()))
}

/// Like [`check_writable`], for a name that the user typed. A slip must not cost them a scene or a rule file.
pub fn check_replaceable(path: &Path) -> Result<()> {
    let is_toml = |text: String| !text.trim().is_empty() && Document::parse("", &text).is_ok();
    ensure!(
        !(path.is_file() && document::read_text(path).is_ok_and(is_toml)),
        "{} holds a scene or rules, and would be lost. Choose another name",
        path.display()
    );
    check_writable(path)
}

pub fn write(path: &Path, mut contents: impl Read) -> Result<()> {
    let written = uninterrupted(|| {
        let mut staged = stage(path)?;
        io::copy(&mut contents, &mut staged)?;
        staged.persist(path).map(drop).map_err(|failure| failure.error)
    });
    written.with_context(|| format!("cannot write {}", path.display()))
}

pub fn write_png(path: &Path, picture: &Picture) -> Result<()> {
    write(path, image::png(picture).as_slice())
}

fn stage(path: &Path) -> io::Result<NamedTempFile> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, where a temporary file would be private.
    tempfile::Builder::new().prefix(".sandgate-").make_in(folder, |path| fs::File::create_new(path))
}
