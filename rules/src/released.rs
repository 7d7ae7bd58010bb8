//! The paths that released items had.

pub mod root {
    pub use crate::sand::{
        BUILT_IN, Brush, CellWidth, Element, ElementSet, ElementSpec, Motion, Place, Places, Rule, RuleSet,
        Trigger, chance, controls, troll,
    };
}

pub mod geometry {
    pub use crate::sand::{CELLS, FAUCET_X};
}
