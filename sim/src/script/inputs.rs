//! A scene's `input` list.

use std::collections::BTreeMap;

use sandgate_model::Input;
use sandgate_rules::InputError;
use sandgate_rules::document::{Table, Value};

use super::MAX_FRAMES;
use crate::testbench::MAX_BYTES_PER_FRAME;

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

pub(super) fn parse(items: &[Value]) -> Result<BTreeMap<u32, Input>, InputError> {
    let mut entries = Vec::new();
    for item in items {
        let table = item.table(&FIELDS)?;
        entries.push((table.read("frame", |value| value.integer(1..=MAX_FRAMES))?.unwrap_or(1), table));
    }
    entries.sort_by_key(|(frame, _)| *frame);

    let mut timeline: BTreeMap<u32, Input> = BTreeMap::new();
    let (mut switches, mut buttons) = (0, 0);
    for (frame, table) in entries {
        switches = switches & !mask(&table, "switch_down", Input::SWITCHES)?
            | mask(&table, "switch_up", Input::SWITCHES)?;
        buttons = buttons & !mask(&table, "button_release", Input::BUTTONS)?
            | mask(&table, "button_press", Input::BUTTONS)?;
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
            let input = timeline.entry(at).or_default();
            (input.switches, input.buttons) = (switches, buttons as u8);
            input.bytes.extend(bytes);
            if input.bytes.len() > MAX_BYTES_PER_FRAME {
                return Err(table.whole.error(format!(
                    "frame {at} would carry {} keyboard bytes, and PS/2 has time for {MAX_BYTES_PER_FRAME}; spread them over more frames",
                    input.bytes.len()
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

pub(super) fn to_toml(timeline: &BTreeMap<u32, Input>) -> String {
    let (mut text, mut before) = (String::new(), &Input::default());
    for (frame, now) in timeline {
        let numbers = |mask: u32| {
            (0..u32::BITS).filter(|bit| mask >> bit & 1 == 1).map(|bit| bit.to_string()).collect()
        };
        let lists: [(&str, Vec<String>); _] = [
            ("bytes", now.bytes.iter().map(|byte| format!("{byte:#04X}")).collect()),
            ("switch_up", numbers(now.switches & !before.switches)),
            ("switch_down", numbers(before.switches & !now.switches)),
            ("button_press", numbers((now.buttons & !before.buttons).into())),
            ("button_release", numbers((before.buttons & !now.buttons).into())),
        ];
        let fields = lists.iter().filter(|(_, items)| !items.is_empty());
        let fields: String =
            fields.map(|(field, items)| format!("{field} = [{}]\n", items.join(", "))).collect();
        text.extend((!fields.is_empty()).then(|| format!("\n[[input]]\nframe = {frame}\n{fields}")));
        before = now;
    }
    text
}
