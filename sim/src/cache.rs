//! A cache of build results on disk, keyed by a hash of everything that went into them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use crate::compile::Files;
use crate::tools::{self, ToolError};

/// The file that holds the hash of every other file in an entry. It is written last, so an entry without it is
/// unfinished. Its modification time records the entry's last use.
const SEAL: &str = "seal";
/// The version of an entry's format. It is part of every key, so that different formats can share a folder.
const LAYOUT: &str = "2";
const MARK: &str = "mark";
const KEY_DIGITS: usize = 32;
const DEFAULT_MEGABYTES: u64 = 500;

/// Holds a shared lock on the seal of each entry that this process uses, so that no other process evicts it.
static IN_USE: Mutex<BTreeMap<PathBuf, File>> = Mutex::new(BTreeMap::new());

/// The cache's folder: `SANDGATE_CACHE`, or else `sandgate` in the user's cache folder.
fn folder() -> Result<PathBuf, ToolError> {
    let folder = tools::variable("SANDGATE_CACHE")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("sandgate")));
    let folder = folder.ok_or_else(|| ToolError("there is no cache folder; set SANDGATE_CACHE".into()))?;
    std::path::absolute(folder).map_err(ToolError::during("use SANDGATE_CACHE"))
}

/// Returns the path of the file `product` in the entry for `inputs`. If the entry is missing or damaged, `build` makes
/// it in the empty folder that it is given. Using a sound entry needs no write, so a read-only cache works too.
pub fn get_or_build<'a>(
    product: &str,
    inputs: impl IntoIterator<Item = &'a str>,
    build: impl FnOnce(&Path) -> Result<(), ToolError>,
) -> Result<PathBuf, ToolError> {
    let limit = tools::number("SANDGATE_CACHE_MB")?.unwrap_or(DEFAULT_MEGABYTES).saturating_mul(1_000_000);
    let cache = folder()?;
    let entry = Entry::of(&cache, product, inputs);
    let failed = ToolError::during(format!("use the cache {}", cache.display()));

    if !entry.take(product) {
        let building = fs::create_dir_all(&cache).and_then(|()| entry.build_lock()).map_err(&failed)?;
        building.lock().map_err(&failed)?;
        if !entry.take(product) {
            entry.empty().map_err(&failed)?;
            build(&entry.0)?;
            entry.seal().map_err(&failed)?;
            if !entry.take(product) {
                return Err(failed(io::Error::other(format!("the build left no {product}"))));
            }
            evict(&cache, limit);
        }
    }
    Ok(entry.0.join(product))
}

/// Records that these `files` have been built for an `engine`. To find that from the build's own key would take the first
/// steps of the build. It only steers the choice of an engine, so it may be lost, or outlive the build.
pub fn mark_built(engine: &str, files: &Files) {
    let write =
        |folder: &Path| fs::write(folder.join(MARK), "").map_err(ToolError::during("write to the cache"));
    _ = get_or_build(MARK, mark(engine, files), write);
}

/// Whether [`mark_built`] has been called with the same.
pub fn is_marked(engine: &str, files: &Files) -> bool {
    folder().is_ok_and(|cache| Entry::of(&cache, MARK, mark(engine, files)).take(MARK))
}

fn mark<'a>(engine: &'a str, files: &'a Files) -> impl Iterator<Item = &'a str> {
    [env!("CARGO_PKG_VERSION"), engine].into_iter().chain(files.values().map(String::as_str))
}

struct Entry(PathBuf);

impl Entry {
    fn of<'a>(cache: &Path, product: &str, inputs: impl IntoIterator<Item = &'a str>) -> Self {
        let first = Sha256::new_with_prefix([LAYOUT, product].concat());
        let key = inputs.into_iter().fold(first, |hash, input| hash.chain_update(Sha256::digest(input)));
        Self(cache.join(&format!("{:x}", key.finalize())[..KEY_DIGITS]))
    }

    /// Says whether the entry is complete and undamaged. If so, it is protected from eviction until this process ends.
    fn take(&self, product: &str) -> bool {
        let Ok(seal) = File::open(self.0.join(SEAL)) else { return false };
        _ = seal.lock_shared();
        let hashes: BTreeMap<PathBuf, String> =
            serde_json::from_reader(io::BufReader::new(&seal)).unwrap_or_default();
        let is_sound = hashes.contains_key(Path::new(product))
            && hashes.iter().all(|(file, sealed)| self.hash(file).is_ok_and(|found| found == *sealed));
        if is_sound {
            _ = seal.set_modified(SystemTime::now());
            IN_USE.lock().unwrap_or_else(PoisonError::into_inner).insert(self.0.clone(), seal);
        }
        is_sound
    }

    /// Opens the file whose lock makes a second builder wait. The system releases the lock however its process ends.
    fn build_lock(&self) -> io::Result<File> {
        File::create(self.0.with_extension("lock"))
    }

    fn empty(&self) -> io::Result<()> {
        if self.0.exists() {
            fs::remove_dir_all(&self.0)?;
        }
        fs::create_dir(&self.0)
    }

    fn seal(&self) -> io::Result<()> {
        let hashes = self.files().map(|file| {
            let name = file.path().strip_prefix(&self.0).map_err(io::Error::other)?;
            Ok((name.to_owned(), self.hash(name)?))
        });
        fs::write(self.0.join(SEAL), serde_json::to_vec(&hashes.collect::<io::Result<BTreeMap<_, _>>>()?)?)
    }

    fn hash(&self, file: &Path) -> io::Result<String> {
        Ok(format!("{:x}", Sha256::digest(fs::read(self.0.join(file))?)))
    }

    fn files(&self) -> impl Iterator<Item = walkdir::DirEntry> {
        walkdir::WalkDir::new(&self.0).into_iter().flatten().filter(|file| file.file_type().is_file())
    }

    fn bytes(&self) -> u64 {
        self.files().filter_map(|file| Some(file.metadata().ok()?.len())).sum()
    }

    /// Returns `None` for an entry that was never finished, which therefore sorts first for eviction.
    fn last_used(&self) -> Option<SystemTime> {
        self.0.join(SEAL).metadata().and_then(|seal| seal.modified()).ok()
    }

    /// Fails if the entry is being built or used.
    fn remove(&self) -> io::Result<()> {
        let locks = [Some(self.build_lock()?), File::open(self.0.join(SEAL)).ok()];
        locks.iter().flatten().try_for_each(File::try_lock)?;
        fs::remove_dir_all(&self.0)?;
        fs::remove_file(self.0.with_extension("lock"))
    }
}

/// Removes entries, longest unused first, until the rest fit in `limit` bytes. Other files in the folder are left
/// alone.
fn evict(cache: &Path, limit: u64) {
    let is_key = |name: &[u8]| name.len() == KEY_DIGITS && name.iter().all(u8::is_ascii_hexdigit);
    let mut entries: Vec<(Entry, u64)> = fs::read_dir(cache)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|item| {
            is_key(item.file_name().as_encoded_bytes()) && item.path().with_extension("lock").exists()
        })
        .map(|item| (Entry(item.path()), Entry(item.path()).bytes()))
        .collect();
    entries.sort_by_cached_key(|(entry, _)| entry.last_used());
    let mut total: u64 = entries.iter().map(|(_, bytes)| bytes).sum();
    for (entry, bytes) in entries {
        if total > limit && entry.remove().is_ok() {
            total -= bytes;
        }
    }
}
