//! The falling-sand game, as a design for sandgate.
//!
//! This crate joins the [`model`] to the [`hardware`], which cannot see each other. Both read the [`facts`].

mod cause;
mod design;
mod editor;
mod field;
mod flood;
mod goals;
mod golden;
pub mod image;
mod layout;
mod manual;
mod overlay;
mod paint;
mod palette;
mod pattern;
mod record;
mod restore;
mod shape;
mod stage;
mod states;
mod table;
mod trials;
mod witness;

pub use {sand_facts as facts, sand_hardware as hardware, sand_model as model};

pub use self::design::Sand;
pub use self::layout::Cells;
pub use self::paint::Paint;
pub use self::shape::Shape;
pub use self::stage::Stage;
