//! From rules and a board to a Quartus project.

mod folder;
mod inspect;
mod manifest;
mod project;
mod readme;
pub mod verilog;

pub use inspect::Inspection;
pub use manifest::ProjectError;
pub use project::{GenError, Project};
