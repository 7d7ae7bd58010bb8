//! Reads a board's pin list, which is a CSV table with a row for each pin.

use std::collections::HashMap;

use csv::{ReaderBuilder, StringRecord, Trim};
use sandgate_base::InputError;

use super::{Direction, Pin};

pub const A_NAME: &str = "a Verilog name: a letter, and then letters, digits and `_`";
const COLUMNS: [&str; 4] = ["signal", "pin", "direction", "io_standard"];
const DIRECTIONS: [(&str, Direction); 3] =
    [("input", Direction::Input), ("output", Direction::Output), ("inout", Direction::InOut)];
/// A spreadsheet may save CSV with any of these between the columns.
const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// A limit on the list's length, well above the pin count of any supported chip.
const MOST_PINS: usize = 2000;

pub struct PinList {
    pub file: String,
    pub pins: Vec<Pin>,
}

impl PinList {
    /// Reads a pin list. It may stand inside a board's `file`, so `lines_before` says how many lines come before `text`.
    pub fn parse(file: &str, text: &str, lines_before: usize, is_ecp5: bool) -> Result<Self, InputError> {
        let at = |line: usize, cause: String| InputError { file: file.to_owned(), line: Some(line), cause };
        let lines = (lines_before + 1..).zip(text.lines().flat_map(|line| line.split('\r')));
        let mut lines = lines.filter(|(_, line)| !is_blank(line));
        let (first, header) = lines.next().unwrap_or((lines_before + 1, ""));
        let separator = SEPARATORS.into_iter().find(|mark| header.contains(*mark)).unwrap_or(',');
        let header = fields(header, separator);
        let [Some(signal), Some(pin), Some(direction), Some(standard)] =
            COLUMNS.map(|name| header.iter().position(|title| title.eq_ignore_ascii_case(name)))
        else {
            return Err(at(first, format!("a pin list must begin with the line `{}`", COLUMNS.join(","))));
        };

        let (mut pins, mut signals, mut places) = (Vec::new(), HashMap::new(), HashMap::new());
        for (line, text) in lines {
            let row = fields(text, separator);
            let row = [signal, pin, direction, standard].map(|column| row.get(column).unwrap_or_default());
            let found = read_pin(row, is_ecp5).map_err(|cause| at(line, cause))?;
            let Pin { signal, pin, .. } = &found;
            if let Some(earlier) = signals.insert(signal.clone(), line) {
                return Err(at(line, format!("`{signal}` is listed twice: here, and on line {earlier}")));
            }
            if let Some((other, earlier)) = places.insert(pin.clone(), (signal.clone(), line)) {
                let cause =
                    format!("{pin} is used twice: for `{signal}` here, and for `{other}` on line {earlier}");
                return Err(at(line, cause));
            }
            if pins.len() == MOST_PINS {
                return Err(at(line, format!("a board has at most {MOST_PINS} pins")));
            }
            pins.push(found);
        }
        if pins.is_empty() {
            return Err(at(first, "the pin list has no pins".to_owned()));
        }
        Ok(Self { file: file.to_owned(), pins })
    }

    pub fn to_csv(&self) -> String {
        let row = |Pin { signal, pin, direction, io_standard }: &Pin| {
            format!("{signal},{pin},{},{io_standard}\n", direction_name(*direction))
        };
        COLUMNS.join(",") + "\n" + &String::from_iter(self.pins.iter().map(row))
    }
}

/// Whether a line is a comment or is empty. A spreadsheet saves an empty row as separators alone.
fn is_blank(line: &str) -> bool {
    line.trim_start().starts_with('#')
        || line.chars().all(|letter| SEPARATORS.contains(&letter) || letter.is_whitespace())
}

fn fields(line: &str, separator: char) -> StringRecord {
    let mut format = ReaderBuilder::new();
    format.delimiter(separator as u8).has_headers(false).trim(Trim::All);
    format.from_reader(line.as_bytes()).into_records().flatten().next().unwrap_or_default()
}

fn read_pin([signal, pin, direction, standard]: [&str; 4], is_ecp5: bool) -> Result<Pin, String> {
    let (port, bit) = split(signal).filter(|(port, _)| is_name(port)).ok_or_else(|| {
        format!(
            "the signal `{}` must be {A_NAME}, with its bit in brackets if it is one of a bus",
            signal.escape_debug()
        )
    })?;
    let pin = pin.to_uppercase();
    let place = pin.strip_prefix("PIN_").unwrap_or(&pin);
    if place.is_empty() || !place.chars().all(|letter| letter.is_ascii_alphanumeric()) {
        return Err(format!("the pin of `{signal}` is missing: it must be letters and digits, such as G2"));
    }
    let direction = DIRECTIONS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(direction));
    let (_, direction) =
        direction.ok_or(format!("the direction of `{signal}` must be input, output or inout"))?;
    let is_plain = standard.chars().all(|it| it.is_ascii_alphanumeric() || " .-_=".contains(it));
    let mut words = standard.split_whitespace();
    let is_lpf = words.next().is_some_and(is_name) && words.all(|setting| setting.contains('='));
    if standard.is_empty() || !is_plain || (is_ecp5 && !is_lpf) {
        let example = if is_ecp5 { "LVCMOS33 PULLMODE=UP" } else { "3.3-V LVTTL" };
        return Err(format!("`{signal}` needs an I/O standard such as `{example}`"));
    }
    Ok(Pin {
        signal: bit.map_or(port.to_owned(), |bit| format!("{port}[{bit}]")),
        pin: if is_ecp5 { place.to_owned() } else { format!("PIN_{place}") },
        direction,
        io_standard: standard.to_owned(),
    })
}

pub fn direction_name(direction: Direction) -> &'static str {
    DIRECTIONS.into_iter().find(|(_, own)| *own == direction).expect("all are listed").0
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

/// Splits `NAME` or `NAME[3]` into the port and its bit, if it has one.
fn split(signal: &str) -> Option<(&str, Option<usize>)> {
    let Some((port, bit)) = signal.split_once('[') else { return Some((signal, None)) };
    Some((port, Some(bit.strip_suffix(']')?.parse().ok().filter(|bit| *bit < MOST_PINS)?)))
}

fn bits_of<'a>(pins: &'a [Pin], port: &str) -> impl Iterator<Item = (usize, &'a Pin)> {
    pins.iter().filter_map(move |pin| {
        split(&pin.signal).filter(|(own, _)| *own == port).map(|(_, bit)| (bit.unwrap_or(0), pin))
    })
}

/// Returns one more than the port's highest listed bit, or 0 if the port is not listed.
pub fn bus_width(pins: &[Pin], port: &str) -> usize {
    bits_of(pins, port).map(|(bit, _)| bit + 1).max().unwrap_or(0)
}

/// Finds the pin of one bit of a port. For bit 0, `port` may itself name a bit of a bus, such as `btn[5]`.
pub fn find<'a>(pins: &'a [Pin], port: &str, bit: usize) -> Option<&'a Pin> {
    let own = bits_of(pins, port).find(|(own, _)| *own == bit).map(|(_, pin)| pin);
    own.or_else(|| pins.iter().find(|pin| bit == 0 && pin.signal == port))
}
