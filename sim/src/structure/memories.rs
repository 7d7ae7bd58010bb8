//! Checks each `$readmemh` or `$readmemb` file against its memory. Where a file falls short, simulation and the board
//! fill the rest in different ways.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use sandgate_gen::inspect::inside;
use sandgate_gen::project::Project;

use super::circuit::{Circuit, Load, Net, Source, first_gap, overlap};
use crate::ToolError;

pub fn faults(circuit: &Circuit, project: &Project) -> Vec<String> {
    let mut faults = Vec::new();
    for loads in by_memory(circuit) {
        let net = &circuit.nets[loads[0].net];
        match loads.iter().map(|load| filled_by(load, net, project)).collect::<Result<Vec<_>, _>>() {
            Ok(filled) => faults.extend(unfilled(loads[0], net, filled.concat())),
            Err(fault) => faults.push(fault),
        }
    }
    faults.extend(overruled(circuit, project).filter(|_| project.board().ecp5().is_some()));
    faults
}

/// Fails if Yosys would give a memory other initial contents than Verilator does. Call it before simulating from
/// Yosys's netlist.
pub fn require_yosys_agrees(project: &Project) -> Result<(), ToolError> {
    let cause = overruled(&Circuit::of(project)?, project);
    cause.map_or(Ok(()), |cause| Err(ToolError(format!("{cause}. `--engine verilator` can check it"))))
}

fn by_memory(circuit: &Circuit) -> Vec<Vec<&Load>> {
    let mut loads = Vec::from_iter(&circuit.loads);
    loads.sort_by_key(|load| load.net);
    loads.chunk_by(|a, b| a.net == b.net).map(<[_]>::to_vec).collect()
}

/// Finds a word that both a file and an assignment fill, where the tools differ on which wins. Yosys gives a file the
/// lowest priority, wherever the load stands among the assignments.
fn overruled(circuit: &Circuit, project: &Project) -> Option<String> {
    circuit.loads.iter().find_map(|load| {
        let net = &circuit.nets[load.net];
        let others = net.drives.iter().enumerate().filter(|(count, drive)| {
            drive.source == Source::Initial && (*count < load.drives_before || drive.process != load.process)
        });
        let others = Vec::from_iter(others.map(|(_, drive)| &drive.bits));
        let filled = if others.is_empty() { None } else { filled_by(load, net, project).ok() }?;
        filled.iter().any(|bits| others.iter().any(|other| overlap(bits, other).is_some())).then(|| {
            format!(
                "{}: the tools differ on {}, which is filled by assignments and then from a file. Verilator lets the \
                 file win, and Yosys the assignments; fill each word in one way",
                load.place,
                net.path()
            )
        })
    })
}

fn unfilled(load: &Load, net: &Net, filled: Vec<Range<u64>>) -> Option<String> {
    let (depth, first) = net.words?;
    let assigned = net.drives.iter().filter(|it| it.source == Source::Initial).map(|it| it.bits.clone());
    let address =
        first + (first_gap(&(0..depth * net.width), assigned.chain(filled))? / net.width).cast_signed();
    let (file, name) = (load.file.as_ref()?, net.path());
    Some(format!("{file} is short: {name} has {depth} words, and nothing fills the one at address {address}"))
}

/// The bits of the memory that the file fills.
fn filled_by(load: &Load, net: &Net, project: &Project) -> Result<Vec<Range<u64>>, String> {
    static COMMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"//.*|/\*(?s:.*?)\*/").expect("the pattern is valid"));
    let (place, name) = (&load.place, net.path());
    let (Some(file), Some((depth, lowest))) = (&load.file, net.words) else {
        return Err(format!(
            "{place}: {name} must be an array, loaded in an `initial` block from a constant file name"
        ));
    };
    let text = inside(file.as_ref()).and_then(|path| project.files.get(&path));
    let text = text.ok_or_else(|| format!("{place}: {file}, which fills {name}, is missing"))?;
    let text = COMMENT.replace_all(text, |found: &regex::Captures| {
        " ".to_owned() + &"\n".repeat(found[0].matches('\n').count())
    });

    let highest = lowest + depth.cast_signed() - 1;
    let [first, last] =
        [(0, lowest), (1, highest)].map(|(at, own)| load.addresses.get(at).copied().unwrap_or(own));
    let (mut address, mut filled) = (first, Vec::<Range<u64>>::new());
    for (line, word) in
        (1..).zip(text.lines()).flat_map(|(line, it)| it.split_whitespace().map(move |it| (line, it)))
    {
        let wrong = |cause: String| format!("{file}:{line}: `{}` {cause}", word.escape_debug());
        if let Some(digits) = word.strip_prefix('@') {
            address = u32::from_str_radix(digits, 16).map_err(|_| wrong("is no address".to_owned()))?.into();
            continue;
        }
        let bits = bits_needed(word, load.radix)
            .ok_or_else(|| wrong(format!("is no number in base {}", load.radix)))?;
        if bits > net.width {
            return Err(wrong(format!("is too wide for {name}, whose words have {} bits", net.width)));
        }
        if !(first.max(lowest)..=last.min(highest)).contains(&address) {
            return Err(wrong(format!(
                "would go to address {address}, but {name} is loaded from {first} to {last}"
            )));
        }
        let start = (address - lowest).cast_unsigned() * net.width;
        match filled.last_mut() {
            Some(run) if run.end == start => run.end += net.width,
            _ => filled.push(start..start + net.width),
        }
        address += 1;
    }
    Ok(filled)
}

fn bits_needed(word: &str, radix: u32) -> Option<u64> {
    let mut digits =
        word.chars().filter(|letter| *letter != '_').map(|letter| letter.to_digit(radix)).peekable();
    digits.peek()?;
    digits.try_fold(0, |bits, digit| {
        let own = u32::BITS - digit?.leading_zeros();
        Some(bits + u64::from(if bits == 0 { own } else { radix.ilog2() }))
    })
}
