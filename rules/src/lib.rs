//! Rule files, and the facts that the model and the hardware share: geometry, keys and pictures.
//!
//! Nothing here updates a cell. The two sides each do that in their own way, which is what makes
//! comparing them worthwhile.

mod builtin;
pub mod chance;
pub mod controls;
pub mod document;
mod element;
pub mod geometry;
mod keys;
mod parse;
mod rule;
mod rule_set;
pub mod troll;

pub use builtin::BUILT_IN;
pub use document::InputError;
pub use element::{Brush, Color, Element, ElementSet, ElementSpec, Motion};
pub use keys::Key;
pub use rule::{Place, Places, Rule, Trigger};
pub use rule_set::{CellWidth, RuleSet};
