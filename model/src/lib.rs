//! The golden model: the game in plain Rust, a frame at a time, with no clocks.
//!
//! It shares the rule file with the hardware and no logic. `plain` is the definition of an update, and `fast`
//! gives the same cells sooner.

pub mod chances;
mod controls;
mod fast;
mod game;
mod keyboard;
mod lights;
mod picture;
mod plain;
mod world;

pub use controls::{Controls, Inputs, Mode};
pub use game::{Game, Method, self_test_signature};
pub use keyboard::Keyboard;
pub use lights::Lights;
pub use picture::Picture;
pub use world::World;
