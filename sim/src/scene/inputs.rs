//! A scene's `input` list.

use std::collections::BTreeMap;

use sandgate_model::Inputs;
use sandgate_rules::InputError;
use sandgate_rules::document::{Table, Value};
use sandgate_rules::sand::controls::{button, switch};

use super::MAX_FRAMES;
use crate::bench::MAX_BYTES_PER_FRAME;

const FIELDS: [&str; 9] = [
    "frame",
    "release",
    "press",
    "tap",
    "bytes",
    "switch_up",
    "switch_down",
    "button_press",
    "button_release",
];

pub(super) fn parse(items: &[Value]) -> Result<BTreeMap<u32, Inputs>, InputError> {
    let mut entries = Vec::new();
    for item in items {
        let table = item.table(&FIELDS)?;
        entries.push((table.read("frame", |value| value.integer(1..=MAX_FRAMES))?.unwrap_or(1), table));
    }
    entries.sort_by_key(|(frame, _)| *frame);

    let mut timeline: BTreeMap<u32, Inputs> = BTreeMap::new();
    let (mut switches, mut buttons) = (0, 0);
    for (frame, table) in entries {
        switches = switches & !mask(&table, "switch_down", switch::COUNT)?
            | mask(&table, "switch_up", switch::COUNT)?;
        buttons = buttons & !mask(&table, "button_release", button::COUNT)?
            | mask(&table, "button_press", button::COUNT)?;
        let keys = |field| table.items(field).into_iter().map(Value::key).collect::<Result<Vec<_>, _>>();
        let (released, pressed, tapped) = (keys("release")?, keys("press")?, keys("tap")?);
        let raw = table
            .items("bytes")
            .into_iter()
            .map(|byte| byte.integer(0..=u8::MAX))
            .collect::<Result<Vec<u8>, _>>()?;

        let presses = pressed.iter().chain(&tapped).flat_map(|key| key.press());
        let now: Vec<u8> = released.iter().flat_map(|key| key.release()).chain(presses).chain(raw).collect();
        let next: Vec<u8> = tapped.iter().flat_map(|key| key.release()).collect();
        for (at, bytes) in [(frame, now), (frame + 1, next)] {
            let inputs = timeline.entry(at).or_default();
            (inputs.switches, inputs.buttons) = (switches, buttons as u8);
            inputs.bytes.extend(bytes);
            if inputs.bytes.len() > MAX_BYTES_PER_FRAME {
                return Err(table.whole.error(format!(
                    "frame {at} would carry {} keyboard bytes, and PS/2 has time for {MAX_BYTES_PER_FRAME}; spread them over more frames",
                    inputs.bytes.len()
                )));
            }
        }
    }
    // No update can follow the last frame, and no scene could name it.
    timeline.remove(&(MAX_FRAMES + 1));
    Ok(timeline)
}

/// A bit for each number in a field that lists switches or buttons.
fn mask(table: &Table, field: &str, count: usize) -> Result<u32, InputError> {
    table.items(field).into_iter().try_fold(0, |mask, number| Ok(mask | 1 << number.integer(0..=count - 1)?))
}
