//! Everything that leaves the program: files, and what it prints. docs/files.md has the rules for replacing a file.

mod claim;
mod console;
mod files;
mod folder;
mod interrupt;
mod ledger;

pub use self::claim::Claim;
pub use self::console::{check_printed, print, print_beside_files};
pub(crate) use self::console::{note, say};
pub use self::files::*;
pub use self::folder::Folder;
pub use self::interrupt::{exit_cleanly_on_interrupt, set_last_words, uninterrupted};
pub use self::ledger::Writer;

/// The name of a file of waveforms.
pub const WAVES: &str = "trace.fst";
