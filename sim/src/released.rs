//! The released interface, which knew only the sand game. Nothing of ours calls it.
#![allow(deprecated)]

#[deprecated = "implement `sandgate::Design`, and run the program"]
pub mod bench;
#[deprecated = "implement `sandgate::Design`, and run the program"]
pub mod diff;
#[deprecated = "implement `sandgate::Design`, and run the program"]
pub mod mismatch;
#[deprecated = "implement `sandgate::Design`, and run the program"]
pub mod rtl;
#[deprecated = "implement `sandgate::Design`, and run the program"]
pub mod scene;
#[deprecated = "implement `sandgate::Design`, and run the program"]
pub mod synthesis;

pub use self::scene::Scene;
