//! From keys, switches and buttons to each frame's commands, and back to the board's lights.

pub mod commands;
pub mod input;
pub mod keyboard;
pub mod lights;
mod settings;
