//! The manual's worked module is this one, and its Verilog is what the back end prints.

use crate::bench::{assert_lints_clean, files};

mod falling;

#[test]
fn the_worked_module_is_as_the_manual_shows_it() {
    let manual = include_str!("../../../docs/hardware.md");
    let files = files(&falling::Falling::default());
    assert_lints_clean(&files);
    for text in [include_str!("manual/falling.rs"), &files["rtl/Falling_Body.v"]] {
        assert!(manual.contains(text), "docs/hardware.md should show:\n{text}");
    }
}
