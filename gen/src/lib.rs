//! From rules and a board to a Quartus project.

mod manifest;
mod project;
mod readme;
pub mod verilog;

pub use manifest::ProjectError;
pub use project::{GenError, Project};
