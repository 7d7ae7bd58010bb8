//! The released interface. Nothing of ours calls it.

use std::path::Path;

use crate::{LoadError, Model};

impl Model {
    #[deprecated = "this runs whatever the library holds, and should have been unsafe; use `load`"]
    pub fn open(library: &Path, seed: u16) -> Result<Self, LoadError> {
        unsafe { Self::load(library, seed) }
    }
}
