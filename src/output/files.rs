//! Writes files. Each is either as it was or complete, even after Ctrl-C, and none is one that the run reads.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use sandgate_model::Picture;
use sandgate_sim::png::png;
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

pub fn is_standard_output(path: &Path) -> bool {
    matches!(Target::of(path), Ok(Target::StandardOutput))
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

/// A kind of output whose name the user types.
pub struct Kind {
    extension: &'static str,
    starts_with: &'static [u8],
}

pub const GIF: Kind = Kind { extension: "gif", starts_with: b"GIF8" };
pub const HTML: Kind = Kind { extension: "html", starts_with: b"<" };
pub const XML: Kind = Kind { extension: "xml", starts_with: b"<" };

/// A slip must not cost anybody a file of another kind, whether or not it is one that we could read.
pub fn check_expendable(path: &Path, kind: &Kind) -> Result<()> {
    check_is_no_input(path)?;
    let is_alike = path
        .canonicalize()
        .unwrap_or_default()
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(kind.extension))
        || first_bytes(path).iter().zip(kind.starts_with).all(|(found, wanted)| found == wanted);
    ensure!(is_alike, "{}", would_be_lost(path));
    Ok(())
}

pub fn check_replaceable(path: &Path, kind: &Kind) -> Result<()> {
    check_expendable(path, kind).and_then(|()| check_writable(path))
}

/// None, unless writing `path` would replace them.
pub fn first_bytes(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    _ = is_rewritable(path).then(|| File::open(path)?.take(8).read_to_end(&mut bytes));
    bytes
}

pub fn would_be_lost(path: &Path) -> String {
    format!("{} holds something else, and would be lost. Choose another name", path.display())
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
    write(path, png(picture).as_slice())
}

/// Removes what an earlier run wrote at `path`. A link or a pipe stays, to be written through.
pub fn remove(path: &Path) -> Result<()> {
    check_is_no_input(path)?;
    if path.symlink_metadata().is_ok_and(|found| found.is_file()) {
        fs::remove_file(path).with_context(|| format!("cannot replace {}", path.display()))?;
    }
    Ok(())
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
