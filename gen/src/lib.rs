//! Turns a core and a board into a project for Quartus or for the open tools, and reads such a project back.

mod folder;
mod fusesoc;
pub mod inspect;
mod manifest;
pub mod project;
mod readme;
pub mod verilog;

pub use manifest::ProjectError;
pub use readme::{escape_markdown, self_test_section};
