//! The tests are one program, so that they compile once and keep every core busy.
//!
//! The modules here test the tool itself, with the sand game as their specimen. Each design brings its own tests.

mod boards;
mod build;
mod cli;
mod common;
mod edited_project;
mod endings;
mod engines;
mod example;
mod files;
mod generic;
mod lanes;
mod link;
mod mismatch;
mod mutants;
mod outside;
mod pin_lists;
mod play;
mod project;
mod proofs;
mod released;
mod saved;
mod sizes;
mod slices;
mod small_boards;
mod structure;
mod tmds;
mod tools;
mod ulx3s;
mod wiring;

#[path = "../designs/bodies/tests/mod.rs"]
mod bodies;
#[path = "../designs/sand/tests/mod.rs"]
mod sand;
#[path = "../designs/waterfall/tests/mod.rs"]
mod waterfall;

/// The designs and rule sets whose Verilog differs most, for the tests that look at each project.
const HARDWARE: [&str; 5] = ["classic", "pyro", "momentum", "waterfall", "bodies"];
