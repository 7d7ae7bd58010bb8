//! The waterfall, as a design for sandgate.
//!
//! This crate joins the [`model`] to the [`hardware`], which cannot see each other. Both read the [`facts`].

mod design;
mod golden;
mod layout;
mod record;
mod restore;
mod scene;
mod sliders;
mod table;

pub use {waterfall_facts as facts, waterfall_hardware as hardware, waterfall_model as model};

pub use self::design::Waterfall;
pub use self::golden::Golden;
pub use self::layout::Particles;
