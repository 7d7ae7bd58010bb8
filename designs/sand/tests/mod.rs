//! The sand game, from its rule files and scenes to its Verilog.

mod agreement;
mod check;
pub mod draft;
mod fast_model;
mod faults;
mod images;
mod keyboard;
mod limits;
mod momentum;
mod mutants;
mod paints;
pub mod pair;
mod palettes;
mod patterns;
mod project;
mod proofs;
pub mod random;
mod scenes;
mod self_test;
mod soak;
