//! Writes files. Each is either as it was or complete, even after Ctrl-C, and none is one that the run reads.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use sandgate_model::Picture;
use sandgate_rules::document::{self, Document};
use sandgate_sim::scene::image;
use tempfile::NamedTempFile;

use super::console::CARRIES_A_FILE;
use super::uninterrupted;

const STANDARD_OUTPUT: [&str; 3] = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
/// Links in these stand for files that are already open.
const OPEN_FILES: [&str; 3] = ["/dev/stderr", "/dev/fd", "/proc"];
const MOST_LINKS: usize = 40;

static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Where a path leads.
enum Target {
    /// A plain file or nothing yet, at the end of any links.
    File(PathBuf),
    StandardOutput,
    /// A pipe or a device, which can be written once and never replaced.
    Stream,
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            if STANDARD_OUTPUT.iter().any(|name| path == Path::new(name)) {
                CARRIES_A_FILE.store(true, Relaxed);
                return Ok(Self::StandardOutput);
            }
            match fs::read_link(&path) {
                _ if path.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
                Ok(_) if OPEN_FILES.iter().any(|folder| path.starts_with(folder)) => return Ok(Self::Stream),
                Ok(next) => path = path.with_file_name(next),
                Err(_) if path.exists() && !path.is_file() => return Ok(Self::Stream),
                Err(_) => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}

/// Whether writing `path` again would replace what was written, and not add to it.
pub fn is_rewritable(path: &Path) -> bool {
    matches!(Target::of(path), Ok(Target::File(_)))
}

/// Whether two paths name one file, or would once it is written.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let place = |path: &Path| {
        let Ok(Target::File(path)) = Target::of(path) else { return None };
        Some(folder_of(&path).canonicalize().ok()?.join(path.file_name()?))
    };
    match (a.is_file(), b.is_file()) {
        (true, true) => same_file::is_same_file(a, b).unwrap_or(false),
        _ => place(a).is_some_and(|a| Some(a) == place(b)),
    }
}

/// From now on, refuses to replace or remove these files.
pub fn protect(inputs: impl IntoIterator<Item = PathBuf>) {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).extend(inputs);
}

fn check_is_no_input(path: &Path) -> Result<()> {
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    ensure!(
        !(path.is_file() && inputs.iter().any(|input| is_same_file(input, path))),
        "{} is an input of this run, and would be lost. Choose another name or folder",
        path.display()
    );
    Ok(())
}

/// Fails now if `path` could not be written at the end of a long run.
pub fn check_writable(path: &Path) -> Result<()> {
    check_is_no_input(path)?;
    let tried = Target::of(path).and_then(|target| match target {
        Target::File(path) => uninterrupted(|| stage(&path).map(drop)),
        Target::StandardOutput | Target::Stream => Ok(()),
    });
    tried.with_context(|| cannot_write(path))
}

/// For a name that the user typed. A slip must not cost them a scene, a rule file, a saved world or a project.
pub fn check_expendable(path: &Path) -> Result<()> {
    check_is_no_input(path)?;
    let is_toml = |text: String| !text.trim().is_empty() && Document::parse("", &text).is_ok();
    let is_precious = is_rewritable(path)
        && (document::read_text(path).is_ok_and(is_toml)
            || document::read_bytes(path).is_ok_and(|bytes| bytes.starts_with(b"\x89PNG")));
    ensure!(
        !is_precious,
        "{} holds a scene, rules or a picture, and would be lost. Choose another name",
        path.display()
    );
    Ok(())
}

pub fn check_replaceable(path: &Path) -> Result<()> {
    check_expendable(path).and_then(|()| check_writable(path))
}

pub fn write(path: &Path, mut contents: impl Read) -> Result<()> {
    check_is_no_input(path)?;
    let written = Target::of(path).and_then(|target| match target {
        Target::File(path) => uninterrupted(|| {
            let mut staged = stage(&path)?;
            io::copy(&mut contents, &mut staged)?;
            if let Ok(old) = path.metadata() {
                staged.as_file().set_permissions(old.permissions())?;
            }
            staged.persist(path).map(drop).map_err(|failure| failure.error)
        }),
        Target::StandardOutput => {
            io::copy(&mut contents, &mut io::stdout()).and_then(|_| io::Write::flush(&mut io::stdout()))
        }
        Target::Stream => io::copy(&mut contents, &mut File::options().append(true).open(path)?).map(drop),
    });
    written.with_context(|| cannot_write(path))
}

pub fn write_png(path: &Path, picture: &Picture) -> Result<()> {
    write(path, image::png(picture).as_slice())
}

/// Removes what an earlier run wrote at `path`. A link or a pipe stays, to be written through.
pub fn remove(path: &Path) -> Result<()> {
    check_is_no_input(path)?;
    match Target::of(path) {
        Ok(Target::File(file)) if file.exists() => {
            fs::remove_file(file).with_context(|| format!("cannot replace {}", path.display()))
        }
        _ => Ok(()),
    }
}

/// `run.toml` gives the first free name of `run-1.toml`, `run-2.toml` and so on.
pub fn unused_name(path: &Path) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let mut names = (1..).map(|number| path.with_file_name(format!("{stem}-{number}{extension}")));
    names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not end")
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn stage(path: &Path) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder_of(path))?;
    // `File::create_new` gives the usual permissions, where a temporary file would be private.
    tempfile::Builder::new().prefix(".sandgate-").make_in(folder_of(path), |path| File::create_new(path))
}
