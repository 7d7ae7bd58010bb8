//! Writes files. Each is either as it was or complete, even after Ctrl-C, and none is one that the run reads.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::console::CARRIES_A_FILE;
use super::{note, uninterrupted};

const STANDARD_OUTPUT: [&str; 3] = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
/// Symbolic links under these paths stand for files that are already open, so they are written through and not followed.
const OPEN_FILES: [&str; 3] = ["/dev/stderr", "/dev/fd", "/proc"];
const MOST_LINKS: usize = 40;
/// How many bytes at the start of a file [`bears`] searches for a mark.
const OPENING: u64 = 512;

static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Where a path leads.
enum Destination {
    /// A plain file, or a name that is not yet taken, at the end of any symbolic links.
    File(PathBuf),
    StandardOutput,
    /// A pipe or a device, which can be written once and never replaced.
    Stream,
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            if STANDARD_OUTPUT.iter().any(|name| path == Path::new(name)) {
                CARRIES_A_FILE.store(true, Relaxed);
                return Ok(Self::StandardOutput);
            }
            match fs::read_link(&path) {
                _ if path.is_dir() => return Err(ErrorKind::IsADirectory.into()),
                Ok(_) if OPEN_FILES.iter().any(|folder| path.starts_with(folder)) => return Ok(Self::Stream),
                Ok(next) => path = path.with_file_name(next),
                Err(_) if path.exists() && !path.is_file() => return Ok(Self::Stream),
                Err(_) => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}

/// Returns the path of the file at the end of any symbolic links, or `None` for a pipe or a device.
pub(super) fn plain_file(path: &Path) -> io::Result<Option<PathBuf>> {
    Destination::of(path).map(|target| if let Destination::File(path) = target { Some(path) } else { None })
}

/// Whether writing `path` again would replace what was written, and not add to it.
pub fn is_rewritable(path: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::File(_)))
}

pub fn is_standard_output(path: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::StandardOutput))
}

/// Whether two paths name one file, or would once it is written.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let place = |path: &Path| {
        let Ok(Destination::File(path)) = Destination::of(path) else { return None };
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

pub(super) fn check_is_no_input(path: &Path) -> Result<()> {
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
    let tried = Destination::of(path).and_then(|target| match target {
        Destination::File(path) => uninterrupted(|| stage(&path, io::empty()).map(drop)),
        Destination::StandardOutput | Destination::Stream => Ok(()),
    });
    tried.with_context(|| cannot_write(path))
}

/// Whether writing `path` would replace any bytes.
pub fn holds_anything(path: &Path) -> bool {
    is_rewritable(path) && path.metadata().is_ok_and(|file| file.len() > 0)
}

/// Whether `path` is a file with this `mark` near its start. That is how a file of ours is told from a user's own.
pub fn bears(path: &Path, mark: &[u8]) -> bool {
    let mut bytes = Vec::new();
    _ = is_rewritable(path).then(|| File::open(path)?.take(OPENING).read_to_end(&mut bytes));
    !mark.is_empty() && bytes.windows(mark.len()).any(|found| found == mark)
}

/// Fails if writing `path` would destroy a file that does not bear our `mark`. Use it for an output whose name the
/// user types, so that a slip costs nobody a file.
pub fn check_replaceable(path: &Path, mark: &[u8]) -> Result<()> {
    check_is_no_input(path)?;
    ensure!(
        !holds_anything(path) || bears(path, mark),
        "{} holds something else, and would be lost. Choose another name",
        path.display()
    );
    Ok(())
}

pub fn write(path: &Path, mut contents: impl Read) -> Result<()> {
    check_is_no_input(path)?;
    let written = Destination::of(path).and_then(|target| match target {
        Destination::File(path) => {
            uninterrupted(|| stage(&path, contents)?.persist(path).map(drop).map_err(Into::into))
        }
        Destination::StandardOutput => {
            io::copy(&mut contents, &mut io::stdout()).and_then(|_| io::Write::flush(&mut io::stdout()))
        }
        Destination::Stream => {
            io::copy(&mut contents, &mut File::options().append(true).open(path)?).map(drop)
        }
    });
    written.with_context(|| cannot_write(path))
}

/// Writes a file that cannot be made again. Whatever has its name is [set aside](set_aside).
pub fn write_unique(path: &Path, contents: &[u8]) -> Result<()> {
    check_is_no_input(path)?;
    let Some(target) = plain_file(path).with_context(|| cannot_write(path))? else {
        return write(path, contents);
    };
    uninterrupted(|| {
        let staged = stage(&target, contents).with_context(|| cannot_write(path))?;
        if holds_anything(&target) {
            set_aside(&target)?;
        }
        staged.persist(&target).map(drop).with_context(|| cannot_write(path))
    })
}

/// Writes the `files` with the first number that is free for all of them, as in `saved-1.toml`, and returns their paths.
pub fn write_numbered(files: &[(PathBuf, Vec<u8>)]) -> Result<Vec<PathBuf>> {
    let staged =
        files.iter().map(|(path, bytes)| stage(path, &bytes[..]).with_context(|| cannot_write(path)));
    let staged = staged.collect::<Result<Vec<_>>>()?;
    let mut sets = (1..).map(|number| Vec::from_iter(files.iter().map(|(path, _)| numbered(path, number))));
    // Making the first file takes the number, so that another run cannot choose it too.
    let is_taken =
        |path: &Path| File::create_new(path).is_err_and(|it| it.kind() == ErrorKind::AlreadyExists);
    let paths = sets.find(|paths| paths.iter().all(|path| is_unused(path)) && !is_taken(&paths[0]));
    let paths = paths.expect("the numbers do not end");
    for (staged, path) in staged.into_iter().zip(&paths) {
        staged.persist(path).with_context(|| cannot_write(path))?;
    }
    Ok(paths)
}

/// Gives a file an [unused name](unused_name), and says so.
pub(super) fn set_aside(path: &Path) -> Result<()> {
    let kept = unused_name(path);
    fs::rename(path, &kept).with_context(|| cannot_write(&kept))?;
    note!("The earlier {} is now {}.", path.display(), kept.display());
    Ok(())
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
pub(super) fn unused_name(path: &Path) -> PathBuf {
    (1..).map(|number| numbered(path, number)).find(|name| is_unused(name)).expect("the numbers do not end")
}

fn numbered(path: &Path, number: u64) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    path.with_file_name(format!("{stem}-{number}{extension}"))
}

fn is_unused(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// Writes the `contents` to a temporary file beside `path`, ready to take its place.
pub(super) fn stage(path: &Path, contents: impl Read) -> io::Result<NamedTempFile> {
    stage_as(".sandgate-", path, contents)
}

pub(super) fn stage_as(prefix: &str, path: &Path, mut contents: impl Read) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder_of(path))?;
    // `File::create_new` gives the usual permissions, where a temporary file would be private.
    let mut staged =
        tempfile::Builder::new().prefix(prefix).make_in(folder_of(path), |path| File::create_new(path))?;
    io::copy(&mut contents, staged.as_file_mut())?;
    if let Ok(old) = path.metadata() {
        staged.as_file().set_permissions(old.permissions())?;
    }
    Ok(staged)
}
