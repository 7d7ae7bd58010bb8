//! From cells to colours.

mod color_rom;
pub mod color_selector;
mod shader;
pub mod troll;
