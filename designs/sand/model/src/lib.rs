//! The golden model of the sand game. It shares the rule file with the hardware, but no logic.
//!
//! [`Game`] runs it frame by frame. The module `plain` is the definition of an update, and `fast` computes the same
//! cells in less time.

pub mod chances;
mod controls;
mod fast;
mod game;
mod keyboard;
mod lights;
pub mod momentum;
mod picture;
mod plain;
pub mod story;
mod world;

pub use self::controls::Controls;
pub use self::controls::FRAME_COUNT;
pub use self::game::{Game, Method};
pub use self::keyboard::Keyboard;
pub use self::world::World;
