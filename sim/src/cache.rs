//! Build results, kept by a hash of everything that went into them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::tools::ToolError;

/// Holds the hash of an entry's product. It is written last, so an entry without it is unfinished.
const SEAL: &str = "seal";

/// `SANDGATE_CACHE`, or else `sandgate` in the user's cache folder.
fn folder() -> Result<PathBuf, ToolError> {
    let folder = std::env::var_os("SANDGATE_CACHE")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("sandgate")));
    let folder = folder.ok_or_else(|| ToolError("there is no cache folder; set SANDGATE_CACHE".into()))?;
    std::path::absolute(folder).map_err(ToolError::during("use SANDGATE_CACHE"))
}

/// The path of `product` in the entry for `inputs`. If that is missing or damaged, `build` makes it in the empty
/// folder it is given. A lock makes a second builder wait, and is released however its process ends.
pub fn get_or_build<'a>(
    product: &str,
    inputs: impl IntoIterator<Item = &'a str>,
    build: impl FnOnce(&Path) -> Result<(), ToolError>,
) -> Result<PathBuf, ToolError> {
    let key = inputs
        .into_iter()
        .fold(Sha256::new_with_prefix(product), |hash, input| hash.chain_update(Sha256::digest(input)));
    let cache = folder()?;
    let entry = cache.join(&format!("{:x}", key.finalize())[..32]);
    let failed = ToolError::during(format!("use the cache {}", cache.display()));

    fs::create_dir_all(&cache).map_err(&failed)?;
    let lock = File::create(entry.with_extension("lock")).map_err(&failed)?;
    lock.lock().map_err(&failed)?;
    let seal = || fs::read(entry.join(product)).map(Sha256::digest);
    if !matches!((seal(), fs::read(entry.join(SEAL))), (Ok(found), Ok(sealed)) if found[..] == sealed[..]) {
        if entry.exists() {
            fs::remove_dir_all(&entry).map_err(&failed)?;
        }
        fs::create_dir(&entry).map_err(&failed)?;
        build(&entry)?;
        seal().and_then(|hash| fs::write(entry.join(SEAL), hash)).map_err(&failed)?;
    }
    Ok(entry.join(product))
}
