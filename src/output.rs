//! Everything that leaves the program.

mod console;
mod files;
mod interrupt;

pub use self::console::{check_printed, print, print_beside_files};
pub(crate) use self::console::{note, say};
pub use self::files::*;
pub use self::interrupt::{exit_cleanly_on_interrupt, set_last_words, uninterrupted};
