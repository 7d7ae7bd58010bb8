//! Draws the bodies a line at a time, with no frame buffer.

mod crossing;
mod edge;
pub mod screen;
pub mod shapes;
pub mod spans;
