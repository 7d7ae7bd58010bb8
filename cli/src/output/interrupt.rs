//! Ctrl-C, and the signals like it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

const INTERRUPTED: i32 = 130;

/// What to print if the program is interrupted. The handler takes this lock first, so holding it makes an interrupt wait.
static LAST_WORDS: Mutex<Option<String>> = Mutex::new(None);
/// What to do if the program is interrupted, before the last words are printed.
static LAST_DEEDS: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());

fn last_words() -> MutexGuard<'static, Option<String>> {
    LAST_WORDS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn exit_cleanly_on_interrupt() -> Result<()> {
    Ok(ctrlc::set_handler(|| {
        let words = last_words();
        LAST_DEEDS.lock().unwrap_or_else(PoisonError::into_inner).drain(..).for_each(|deed| deed());
        words.iter().for_each(super::print);
        std::process::exit(INTERRUPTED)
    })?)
}

pub fn set_last_words(words: Option<String>) {
    *last_words() = words;
}

/// Has `deed` run if the program is interrupted. It must not call [`uninterrupted`], which would wait for ever.
pub(super) fn on_interrupt(deed: impl FnOnce() + Send + 'static) {
    LAST_DEEDS.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(deed));
}

/// Makes Ctrl-C wait until `write` is over.
pub fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    let _waiting = last_words();
    write()
}
