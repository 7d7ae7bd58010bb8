//! Holds a project's settings against its board. The testbench connects ports by name, so it cannot see these faults.

use std::collections::BTreeMap;

use sandgate_constraints::{Board, Direction, Pin, Port};

use super::settings::{Setting, Settings};
use super::tokens::UNKNOWN_BITS;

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

    let usual_standard = settings.all("STRATIX_DEVICE_IO_STANDARD").next_back();
    let mut taken = BTreeMap::new();
    for bit in bits.iter().flat_map(|bit| spelled_out(board, bit)) {
        let Some(Setting { value: location, place, .. }) = settings.for_pin("LOCATION", &bit) else {
            faults.push(format!("{qsf}: {bit} has no pin, so Quartus would pick one"));
            continue;
        };
        let other = taken.insert(location.to_uppercase(), bit.clone());
        match (pin_of(board, &bit), settings.for_pin("IO_STANDARD", &bit).or(usual_standard), other) {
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

/// The settings of pins that `written` has and `settings` lack. They keep the timing, which no simulation sees.
pub fn lost(settings: &Settings, written: &Settings) -> Vec<String> {
    let mut lost: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for Setting { name, value, to, .. } in
        written.iter().filter(|it| !["LOCATION", "IO_STANDARD"].contains(&&*it.name))
    {
        if let Some(to) =
            to.as_ref().filter(|to| settings.for_pin(name, to).is_none_or(|it| !same(&it.value, value)))
        {
            lost.entry(name).or_default().push(to);
        }
    }
    let warning = |(name, pins): (_, Vec<&str>)| {
        format!("{name} is not as sandgate sets it, first on {}, and simulation cannot check that", pins[0])
    };
    lost.into_iter().map(warning).collect()
}

/// A bus whose bounds could not be read is taken to have all the board's bits.
fn spelled_out(board: &Board, bit: &str) -> Vec<String> {
    match bit.strip_suffix(UNKNOWN_BITS) {
        Some(bus) => (0..board.bus_width(bus).max(1)).map(|index| format!("{bus}[{index}]")).collect(),
        None => vec![bit.to_owned()],
    }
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
