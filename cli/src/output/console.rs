//! Standard output and standard error. Unlike `println!`, nothing here panics.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, bail};

static FAILURE: OnceLock<io::Error> = OnceLock::new();
pub(super) static CARRIES_A_FILE: AtomicBool = AtomicBool::new(false);

/// Prints a line of results, on standard output.
macro_rules! say {
    ($($argument:tt)*) => { $crate::output::print_beside_files(format_args!($($argument)*)) };
}

/// Prints a line that is not a result, such as a warning, on standard error.
macro_rules! note {
    ($($argument:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stderr(), $($argument)*);
    }};
}

pub(crate) use {note, say};

/// Prints a line on standard output, and keeps any error for [`check_printed`]. It is no error if the reader has
/// closed the pipe, as `head` does.
pub fn print(line: impl Display) {
    if let Err(error) = writeln!(io::stdout(), "{line}")
        && error.kind() != ErrorKind::BrokenPipe
    {
        _ = FAILURE.set(error);
    }
}

/// Prints a line of results. If a file is being written to standard output, the line goes to standard error, so as
/// not to corrupt it.
pub fn print_beside_files(line: impl Display) {
    if CARRIES_A_FILE.load(Relaxed) { note!("{line}") } else { print(line) }
}

/// Fails if any line could not be written to standard output.
pub fn check_printed() -> Result<()> {
    FAILURE.get().map_or(Ok(()), |error| bail!("cannot write to standard output: {error}"))
}
