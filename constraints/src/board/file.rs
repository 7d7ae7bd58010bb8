//! Reads a board's file. docs/board-files.md has the format.

use std::path::{Path, PathBuf};

use sandgate_base::InputError;
use sandgate_base::document::{self, Document, Table, Value};

use super::pins::{self, PinList};
use super::{Board, Clock, Details, Ecp5, PinTiming, wires};
use crate::family::{ECP5, ECP5_PACKAGES, ECP5_SIZES, FAMILIES, Family};
use crate::peripheral::DVI;
use crate::pll::{Pll, SYSTEM_MHZ, TOLERANCE};

const FIELDS: [&str; 8] = ["name", "title", "top", "family", "device", "clock", "pins", "wiring"];
const SIZES: [&str; 3] = ["logic_elements", "ram_blocks", "multipliers"];
const ECP5_FIELDS: [&str; 3] = ["package", "speed", "programmer"];
/// The marks that a title may hold. It is copied into Verilog, Tcl and YAML, and none of these marks has a meaning
/// there inside quotes or a comment.
const IN_A_TITLE: &str = " -_.,+/()";
const LONGEST_TEXT: usize = 80;

impl Board {
    /// Opens the built-in board called `name`, or else the board file at that path.
    pub fn open(name: &Path) -> Result<Self, InputError> {
        if let Some(board) = name.to_str().and_then(Self::named) {
            return Ok(board);
        }
        if !name.exists() {
            let names = Vec::from_iter(Self::built_in().map(|board| board.name));
            return Err(document::not_found(name, "board", names.iter().map(String::as_str)));
        }
        parse(&name.display().to_string(), &document::read_text(name)?, |list| {
            let path = name.with_file_name("").join(list);
            Ok((path.display().to_string(), document::read_text(&path)?))
        })
    }

    /// The files that [`open`](Self::open) reads.
    pub fn files(name: &Path) -> Vec<PathBuf> {
        let Ok(text) = document::read_text(name) else { return Vec::new() };
        let list = |document: Document| {
            Some(name.with_file_name("").join(document.peek("pins").ok()??.text().ok()?))
        };
        Document::parse("", &text).ok().and_then(list).into_iter().chain([name.to_owned()]).collect()
    }

    /// Reads a board back from its [`text`](Self::text), which must hold the pin list. Errors give `file` as its name.
    pub fn from_text(file: &str, text: &str) -> Result<Self, InputError> {
        parse(file, text, |_| Err(InputError::in_file(file, "its pin list is missing")))
    }
}

/// Reads the `text` of a board's file. If that names a separate pin list, `read_list` is asked for the list's path and text.
pub fn parse(
    file: &str,
    text: &str,
    read_list: impl FnOnce(&str) -> Result<(String, String), InputError>,
) -> Result<Board, InputError> {
    let document = Document::parse(file, text)?;
    let any = document.root(&[&FIELDS[..], &SIZES, &["timing"], &ECP5_FIELDS].concat())?;
    let families = FAMILIES.each_ref().map(|family| (family.name, family));
    let family = any.require("family")?.word("family", &families)?.clone();
    let is_ecp5 = family == ECP5;
    let own = if is_ecp5 { ECP5_FIELDS.to_vec() } else { [&SIZES[..], &["timing"]].concat() };
    let root = document.root(&[&FIELDS[..], &own].concat())?;

    let named_list = root.require("pins")?;
    let (list, text) = match named_list.text()? {
        // TOML drops the line break after the opening quotes, so the list starts on the line below `pins`.
        inline if inline.contains('\n') => {
            (PinList::parse(file, inline, named_list.line(), is_ecp5)?, text.to_owned())
        }
        name => {
            let (name, csv) = read_list(name).map_err(|error| named_list.error(error))?;
            let list = PinList::parse(&name, &csv, 0, is_ecp5)?;
            let text = with_list_inside(text, named_list.line(), &list);
            (list, text)
        }
    };
    let clock = root.require("clock")?.table(&["port", "mhz"])?;
    let (wires, absent) = wires::parse(root.require("wiring")?, clock.require("port")?, &list, is_ecp5)?;
    let pll = pll(clock.require("mhz")?, &family, wires.iter().any(|wire| wire.peripheral == DVI.name))?;
    let device = plain(root.require("device")?, "-")?.to_uppercase();
    let (ecp5, [logic_elements, ram_blocks, multipliers]) = if is_ecp5 {
        ecp5(&root, &device).map(|(chip, sizes)| (Some(chip), sizes))?
    } else {
        let size = |field| root.require(field)?.integer(0..=10_000_000);
        (None, [size(SIZES[0])?, size(SIZES[1])?, size(SIZES[2])?])
    };
    let ([multiply, divide], [pll_inputs, pll_outputs]) = (pll.ratio(), family.pll_ports);
    let (name, top) = (plain(root.require("name")?, "-_")?, root.require("top")?);
    Ok(Board {
        title: root.read("title", |title| plain(title, IN_A_TITLE))?.unwrap_or(name.clone()),
        name,
        top: Some(top.text()?)
            .filter(|top| pins::is_name(top))
            .ok_or_else(|| top.must_be(pins::A_NAME))?
            .to_owned(),
        family: family.name.to_owned(),
        device,
        quartus: family.quartus.to_owned(),
        logic_elements,
        ram_block: family.ram_block.to_owned(),
        ram_blocks,
        multipliers,
        ram_block_bits: family.ram_block_bits,
        clock: Clock {
            port: wires[0].port.clone(),
            period_ps: (1e6 / pll.oscillator_mhz).round() as u32,
            multiply,
            divide,
            pll_inputs,
            pll_outputs,
        },
        details: Details {
            timing: root.read("timing", timing)?.unwrap_or_default(),
            family,
            pll,
            ecp5,
            pins: list.pins,
            wires,
            absent,
            text,
        },
    })
}

/// Returns the board's `text` with the pin list itself in place of the `line` that names the list's file.
fn with_list_inside(text: &str, line: usize, list: &PinList) -> String {
    let inline =
        format!("# Or the name of a file that holds this list.\npins = \"\"\"\n{}\"\"\"", list.to_csv());
    let lines = (1..).zip(text.lines()).map(|(number, own)| if number == line { &inline } else { own });
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// Reads a text that starts with a letter or a digit, and holds only letters, digits and these `marks`.
fn plain(value: Value, marks: &str) -> Result<String, InputError> {
    let text = value.text()?.trim();
    let is_plain = text.starts_with(|letter: char| letter.is_ascii_alphanumeric())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || marks.contains(letter));
    if is_plain && text.len() <= LONGEST_TEXT {
        Ok(text.to_owned())
    } else {
        Err(value.must_be(format!(
            "up to {LONGEST_TEXT} plain letters and digits, or after the first any of `{marks}`"
        )))
    }
}

fn pll(mhz: Value, family: &Family, has_dvi: bool) -> Result<Pll, InputError> {
    let oscillator = mhz.number(1.0..=400.0)?;
    Pll::nearest(oscillator, &family.pll, has_dvi).ok_or_else(|| {
        mhz.error(format!(
            "the PLL of the {} cannot come within {}% of {SYSTEM_MHZ} MHz from {oscillator} MHz{}",
            family.name,
            TOLERANCE * 100.0,
            if has_dvi { ", and also make DVI's clock" } else { "" }
        ))
    })
}

fn ecp5(root: &Table, device: &str) -> Result<(Ecp5, [u32; 3]), InputError> {
    let kinds = [("U", ""), ("UM", "um-"), ("UM5G", "um5g-")];
    let chips = kinds.iter().flat_map(|(kind, flag)| {
        let sizes = ECP5_SIZES.iter().filter(|(size, _)| flag.is_empty() || *size > 12);
        sizes.map(move |(size, holds)| (format!("LFE5{kind}-{size}F"), format!("--{flag}{size}k"), *holds))
    });
    let chips = Vec::from_iter(chips);
    let unknown =
        || root.require("device").map(|it| it.unknown("device", chips.iter().map(|chip| chip.0.as_str())));
    let Some((_, flag, holds)) = chips.iter().find(|chip| chip.0 == device).cloned() else {
        return Err(unknown()?);
    };
    let chip = Ecp5 {
        flag,
        package: root
            .require("package")?
            .word("package", &ECP5_PACKAGES.map(|name| (name, name)))?
            .to_owned(),
        speed: root.require("speed")?.integer(6..=8)?,
        programmer: root.read("programmer", |name| plain(name, "-_"))?,
    };
    Ok((chip, holds))
}

fn timing(value: Value) -> Result<PinTiming, InputError> {
    let (table, usual) =
        (value.table(&["clock_to_pin_ns", "sram_needs_minimum_current"])?, PinTiming::default());
    let window = |window: Value| match window.array(|time| time.number(0.0..=15.0))? {
        [earliest, latest] if earliest < latest && latest - earliest <= 9.0 => Ok([earliest, latest]),
        _ => Err(window.must_be("an earlier time and a later one, at most 9 ns apart")),
    };
    Ok(PinTiming {
        clock_to_pin_ns: table.read("clock_to_pin_ns", window)?.unwrap_or(usual.clock_to_pin_ns),
        sram_needs_minimum_current: table
            .read("sram_needs_minimum_current", Value::flag)?
            .unwrap_or(usual.sram_needs_minimum_current),
    })
}
