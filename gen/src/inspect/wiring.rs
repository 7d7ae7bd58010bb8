//! Holds a project's settings against its board. The testbench connects ports by name, so it cannot see these faults.

use std::collections::BTreeMap;

use sandgate_constraints::{Board, Direction, Pin, Port};

use super::settings::{Setting, Settings};

/// What is wrong, for a top module with these port `bits`. `qsf` is blamed for what is missing.
pub fn faults(settings: &Settings, board: &Board, bits: &[String], qsf: &str) -> Vec<String> {
    let mut faults = Vec::new();
    let globals = [
        ("FAMILY", board.family.as_str()),
        ("DEVICE", &board.device),
        ("TOP_LEVEL_ENTITY", &board.top),
        ("RESERVE_ALL_UNUSED_PINS", "AS INPUT TRI-STATED"),
    ];
    for (name, needed) in globals {
        match settings.all(name).next_back() {
            Some(setting) if same(&setting.value, needed) => {}
            Some(Setting { value, place, .. }) => {
                faults.push(format!("{place}: {name} is {value}, but the {} needs {needed}", board.title));
            }
            None => faults.push(format!("{qsf}: {name} is missing, and must be {needed}")),
        }
    }
    if settings.all("SDC_FILE").next().is_none() {
        faults.push(format!("{qsf}: no SDC_FILE is listed, so Quartus would not meet the pins' timing"));
    }

    let (locations, standards) = (by_signal(settings, "LOCATION"), by_signal(settings, "IO_STANDARD"));
    let mut taken = BTreeMap::new();
    for bit in bits {
        let Some(Setting { value: location, place, .. }) = locations.get(&bit.to_uppercase()) else {
            faults.push(format!("{qsf}: {bit} has no pin, so Quartus would pick one"));
            continue;
        };
        let other = taken.insert(location.to_uppercase(), bit);
        match (pin_of(board, bit), standards.get(&bit.to_uppercase()), other) {
            (Some(Pin { pin, .. }), ..) if !same(location, pin) => {
                faults.push(format!(
                    "{place}: {bit} is on {location}, but the {} has it on {pin}",
                    board.title
                ));
            }
            (Some(Pin { io_standard, .. }), Some(Setting { value, place, .. }), _)
                if !same(value, io_standard) =>
            {
                faults
                    .push(format!("{place}: {bit} is {value}, but the {} needs {io_standard}", board.title));
            }
            (.., Some(other)) => faults.push(format!("{place}: {bit} and {other} are both on {location}")),
            _ => {}
        }
    }
    faults
}

/// Of two for one signal, the later counts.
fn by_signal<'a>(settings: &'a Settings, name: &'a str) -> BTreeMap<String, &'a Setting> {
    settings.all(name).filter_map(|setting| Some((setting.to.as_ref()?.to_uppercase(), setting))).collect()
}

fn pin_of<'a>(board: &'a Board, signal: &str) -> Option<&'a Pin> {
    let port = |direction| [Port { name: signal.to_owned(), width: 1, direction }];
    [Direction::Input, Direction::Output]
        .into_iter()
        .find_map(|direction| board.pins_of(&port(direction)).ok()?.pop())
}

/// Quartus changes letter case and spacing as it saves.
fn same(found: &str, needed: &str) -> bool {
    found.replace(' ', "").eq_ignore_ascii_case(&needed.replace(' ', ""))
}
