//! Reads an .lpf as nextpnr does: a command may span lines, and ends with a semicolon.

use super::settings::{LOCATION, Setting, Settings};

/// The name of the setting that gives a port's frequency, in MHz.
const FREQUENCY: &str = "FREQUENCY";

pub fn parse(file: &str, text: &str) -> Settings {
    let (mut settings, mut pending) = (Settings { is_literal: true, ..Settings::default() }, String::new());
    for (number, line) in (1..).zip(text.lines()) {
        pending += line.split('#').next().and_then(|line| line.split("//").next()).unwrap_or_default();
        pending.push(' ');
        while let Some((command, rest)) = pending.split_once(';') {
            let place = format!("{file}:{number}");
            let words = Vec::from_iter(command.split_whitespace().map(|word| word.trim_matches('"')));
            match assignments(&words) {
                Some(pairs) => settings.list.extend(pairs.into_iter().map(|(name, value)| Setting {
                    name: name.to_owned(),
                    value,
                    to: Some(words[2].to_owned()),
                    hdl_version: None,
                    place: place.clone(),
                })),
                None => settings.unread.push(place),
            }
            pending = rest.to_owned();
        }
    }
    settings.unread.extend((!pending.trim().is_empty()).then(|| format!("{file}:{}", text.lines().count())));
    settings
}

/// Returns the settings that a command makes for the port in its third word, or `None` if the command is not understood.
fn assignments<'a>(words: &[&'a str]) -> Option<Vec<(&'a str, String)>> {
    match *words {
        // nextpnr ignores these two.
        [] | ["BLOCK", "RESETPATHS" | "ASYNCPATHS"] => Some(Vec::new()),
        ["LOCATE", "COMP", _, "SITE", pin] => Some(vec![(LOCATION, pin.to_owned())]),
        ["IOBUF", "PORT", _, ref options @ ..] => options
            .iter()
            .map(|it| it.split_once('=').map(|(name, value)| (name, value.to_owned())))
            .collect(),
        [FREQUENCY, "PORT", _, number, unit] => {
            let units = [("MHZ", 1.0), ("KHZ", 1e3), ("HZ", 1e6)];
            let (_, to_a_megahertz) = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
            Some(vec![(FREQUENCY, format!("{} MHz", number.parse::<f64>().ok()? / to_a_megahertz))])
        }
        _ => None,
    }
}
