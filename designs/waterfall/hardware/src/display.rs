//! From particles to pixels, by way of two pictures in the SRAM.

pub mod canvas;
pub mod scenery;
pub mod screen;
