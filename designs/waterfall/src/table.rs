//! Reads and writes `particles.csv`.

use std::path::Path;

use sandgate::csv::{self, Record, Sheet};
use sandgate::document::InputError;
use sandgate::geometry::{HEIGHT, WIDTH};
use waterfall_facts::{PER_PIXEL, PER_SPEED, SLOTS, Settings, TOP_SPEED};
use waterfall_model::{Particle, Waterfall};

use super::layout::columns;

pub fn write(slots: &[Option<Particle>]) -> Vec<u8> {
    let rows = slots.iter().enumerate().filter_map(|(id, particle)| {
        let [x, y, vx, vy, color] = columns(particle.as_ref()?);
        Some([id.to_string(), x, y, vx, vy, color])
    });
    csv::table(["id", "x", "y", "vx", "vy", "color"], rows)
}

/// Reads a table of particles into a waterfall with the default settings. Each particle goes in the slot that its `id`
/// names. Returns `None` if `file` is not such a table.
pub fn from_table(file: &Path) -> Option<Result<Waterfall, InputError>> {
    Some(Sheet::open(file, "color")?.and_then(|sheet| {
        let mut waterfall = Waterfall::new(Settings::DEFAULT, &[]);
        for record in sheet.records(SLOTS, "particles")? {
            let id = record.index("id", SLOTS)?;
            if waterfall.slots[id].replace(particle(record)?).is_some() {
                return Err(record.error(format!("an earlier particle has the `id` {id} too")));
            }
        }
        Ok(waterfall)
    }))
}

fn particle(record: Record) -> Result<Particle, InputError> {
    // A spreadsheet may have rounded the last position on the screen up to the edge, so the edge is accepted and
    // clamped.
    let parts = |column: &str, unit: i32, [least, most]: [i32; 2]| {
        let [from, to] = [least, most].map(|end| (f64::from(end) / f64::from(unit)).round());
        Ok(((record.number(column, from..=to)? * f64::from(unit)).round() as i32).clamp(least, most))
    };
    let place = |column, size: usize| parts(column, PER_PIXEL, [0, size as i32 * PER_PIXEL - 1]);
    let speed = |column| parts(column, PER_SPEED, [-TOP_SPEED, TOP_SPEED]);
    Ok(Particle {
        at: [place("x", WIDTH)?, place("y", HEIGHT)?],
        velocity: [speed("vx")?, speed("vy")?],
        is_blue: record.word("color", &[("blue", true), ("white", false)])?,
    })
}
