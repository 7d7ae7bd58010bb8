//! What every side of a design shares: the screen, the player's inputs, and the reader of TOML files.
//!
//! A design's model and its hardware both depend on this crate, and never on each other.

pub mod buttons;
mod color;
pub mod document;
pub mod geometry;
mod input;
mod keys;
mod lights;
mod picture;
mod scan_codes;
mod self_test;

pub use self::color::Color;
pub use self::document::InputError;
pub use self::input::Input;
pub use self::keys::Key;
pub use self::lights::Lights;
pub use self::picture::Picture;
pub use self::scan_codes::{KeyEvent, ScanCodes};
pub use self::self_test::SelfTest;
