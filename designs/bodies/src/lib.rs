//! The rigid bodies, as a design for sandgate.
//!
//! This crate joins the [`model`] to the [`hardware`], which cannot see each other. Both read the [`facts`].

mod design;
mod editor;
mod golden;
mod joints;
mod layout;
mod random;
mod scene;
mod table;

pub use {bodies_facts as facts, bodies_hardware as hardware, bodies_model as model};

pub use self::design::Bodies;
