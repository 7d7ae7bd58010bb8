//! Reads a share that the hardware can draw, which must be a whole number of equal steps.

use sandgate_base::document::{InputError, Value};

use crate::chance::Chance;

/// Reads a share in steps of 1/`steps`. One between two steps is refused, since rounding would hide the change.
pub(super) fn fraction(value: Value, steps: u32) -> Result<Chance, InputError> {
    let count = value.share()? * f64::from(steps);
    let [below, above] = [count.floor(), count.ceil()].map(|count| (count as u32).max(1));
    Chance::new(below, steps).filter(|_| f64::from(below) == count).ok_or_else(|| {
        let nearest = if below == above {
            format!("the least is \"1/{steps}\"")
        } else {
            format!("the nearest are \"{below}/{steps}\" and \"{above}/{steps}\"")
        };
        value.must_be(format!("in steps of 1/{steps}; {nearest}"))
    })
}
