//! The first difference between the sand game's model and its RTL.

use std::fmt;

use sandgate_model::{Lights, Picture};
use sandgate_rules::geometry::Point;
use sandgate_rules::sand::RuleSet;
use serde::{Deserialize, Serialize};

use super::bench::Violation;
use crate::{check, sand};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Difference {
    /// In the SRAM. `first` is the earliest in scan order, since later ones may only follow from it.
    Cells {
        first: Point,
        model: String,
        rtl: String,
        before: Box<[[String; 3]; 3]>,
        count: usize,
    },
    /// On the monitor.
    Pixels {
        first: Point,
        model: String,
        rtl: String,
        count: usize,
    },
    Lights {
        model: Lights,
        rtl: Lights,
    },
    Pins(Violation),
}

#[derive(Serialize)]
pub struct Mismatch {
    pub frame: u32,
    /// It was in the frame that clears the SRAM, before the scene began.
    pub while_clearing: bool,
    #[serde(flatten)]
    pub difference: Difference,
    /// The model's and the RTL's.
    #[serde(skip)]
    pub pictures: Option<[Picture; 2]>,
}

impl Mismatch {
    pub fn first_point(&self) -> Option<Point> {
        self.upgrade(&RuleSet::default()).place()
    }

    /// The model's picture dimmed, with every difference in red.
    pub fn difference_picture(&self) -> Option<Picture> {
        self.upgrade(&RuleSet::default()).pictures().map(|[.., marked]| marked)
    }

    pub(super) fn of(mismatch: &check::Mismatch) -> Self {
        let difference = serde_json::to_value(&mismatch.difference).and_then(serde_json::from_value);
        Self {
            frame: mismatch.frame,
            while_clearing: mismatch.while_clearing,
            difference: difference.expect("the JSON of a mismatch is released too"),
            pictures: mismatch.pictures().map(|[model, rtl, _]| [model, rtl]),
        }
    }

    /// Only its moment depends on the `rules`.
    pub(super) fn upgrade(&self, rules: &RuleSet) -> Box<check::Mismatch> {
        let mut difference = match &self.difference {
            Difference::Cells { first, model, rtl, before, count } => {
                sand::cells_differ(rules, *first, [model, rtl], before, *count)
            }
            Difference::Pixels { first, model, rtl, count } => {
                crate::Difference::of_pixels(*first, model, rtl, *count)
            }
            Difference::Lights { model, rtl } => crate::Difference::of_lights(model, rtl),
            Difference::Pins(violation) => crate::Difference::of_pins(violation),
        };
        if let Some([model, rtl]) = self.pictures.clone() {
            difference = difference.showing(model, rtl);
        }
        match self.difference {
            _ if self.while_clearing => check::Mismatch::while_clearing(self.frame, difference),
            Difference::Pixels { .. } => check::Mismatch::on_monitor(self.frame, difference, true),
            _ => check::Mismatch::new(self.frame, difference),
        }
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.upgrade(&RuleSet::default()).fmt(f)
    }
}

impl fmt::Debug for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
