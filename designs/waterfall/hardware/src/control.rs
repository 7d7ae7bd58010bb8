//! From keys, the mouse and the terminal to each frame's settings, and back to the terminal.

mod commands;
mod dial;
mod dials;
pub mod input;
pub mod reporter;
