//! Puts one experiment in several places, since the pressure field's blocks could favour some.

use crate::lab::{Lab, Rect};
use crate::mirrored;

/// A shift to the right and down, and then perhaps a mirror.
#[derive(Clone, Copy, Debug)]
pub struct Placing(pub usize, pub usize, pub bool);

pub const PLACINGS: [Placing; 3] = [Placing(0, 0, false), Placing(3, 5, true), Placing(6, 2, false)];

impl Placing {
    pub fn of(self, [left, top, width, height]: Rect) -> Rect {
        let shifted = [left + self.0, top + self.1, width, height];
        if self.2 { mirrored(shifted) } else { shifted }
    }

    pub fn paints<'a>(self, paints: &[(&'a str, Rect)]) -> Vec<(&'a str, Rect)> {
        paints.iter().map(|(name, rect)| (*name, self.of(*rect))).collect()
    }

    pub fn lab(self, paints: &[(&str, Rect)]) -> Lab {
        Lab::new(&self.paints(paints))
    }

    /// The mean depth of a liquid in a rectangle.
    pub fn depth(self, lab: &Lab, name: &str, rect: Rect) -> f64 {
        lab.volume(name, self.of(rect)) as f64 / rect[2] as f64
    }
}
