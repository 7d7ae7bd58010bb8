//! Single-point edits of the generated Verilog.

use std::ops::Range;

use sandgate_gen::project::{PLL, Project};
use sha2::{Digest, Sha256};

use crate::common::faulty::Fault;
use crate::common::{design, project};

const EDITS: [(&str, &str); 20] = [
    (" == ", " != "),
    (" != ", " == "),
    (" && ", " || "),
    (" || ", " && "),
    (" + ", " - "),
    (" - ", " + "),
    (" ^ ", " | "),
    (" & ", " | "),
    (" | ", " & "),
    (" < ", " <= "),
    (" <= ", " < "),
    (" > ", " >= "),
    (" >= ", " > "),
    (" >> ", " << "),
    (" << ", " >> "),
    (" * ", " + "),
    ("1'b0", "1'b1"),
    ("1'b1", "1'b0"),
    ("!(", "("),
    ("~", ""),
];

/// No scene stirs the link, so it has a campaign of its own.
const LINK_MODULES: [&str; 4] = ["Link_", "Serial_Link", "SRAM_Pager", "SDRAM_Port"];
const LINK_SIGNALS: [&str; 7] =
    ["link_", "pager_", "_lent", "state_shift", "state_in", "state_out", "state_shape"];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Condition,
    Value,
    Connection,
}

pub fn module(file: &str) -> &str {
    file.trim_start_matches("rtl/").trim_end_matches(".v")
}

/// So many edits of a design. It leaves out the link, and the files that the `earlier` designs have too.
pub fn of_design(name: &str, earlier: &[&str], count: usize) -> Vec<Fault> {
    let earlier = earlier.iter().filter(|name| crate::HARDWARE.contains(name));
    let (project, others) = (project(name, "de2"), Vec::from_iter(earlier.map(|it| project(it, "de2"))));
    let is_own = |file: &&str| {
        // Elsewhere the UART serves only the link.
        if module(file).starts_with("UART_") {
            return design(name).devices().terminal;
        }
        *file != PLL && others.iter().all(|it| it.files.get(*file) != project.files.get(*file))
    };
    of_files(&project, project.sources().filter(is_own), count)
}

/// So many edits of these `files`, apart from the link.
pub fn of_files<'a>(project: &Project, files: impl Iterator<Item = &'a str>, count: usize) -> Vec<Fault> {
    sample(
        files.filter(|file| !is_links(file)).flat_map(|file| edits(project, file, &LINK_SIGNALS)).collect(),
        count,
    )
}

pub fn of_link(project: &Project, count: usize) -> Vec<Fault> {
    sample(
        project.sources().filter(|file| is_links(file)).flat_map(|file| edits(project, file, &[])).collect(),
        count,
    )
}

/// Their names alone choose them, so a change elsewhere leaves the choice as it was.
pub fn sample(mut all: Vec<Fault>, count: usize) -> Vec<Fault> {
    all.sort_by_cached_key(|mutant| Sha256::digest(&mutant.name));
    println!("{count} drawn from {} edits", all.len());
    all.truncate(count);
    all
}

fn is_links(file: &str) -> bool {
    LINK_MODULES.iter().any(|name| module(file).starts_with(name))
}

/// `spared` are the signals whose lines are left alone.
fn edits(project: &Project, file: &str, spared: &[&str]) -> Vec<Fault> {
    let (code, mut found) = (without_fixed_parts(&project.files[file], spared), Vec::<Fault>::new());
    for (role, expression) in expressions(project, &code, spared) {
        let text = &code[expression.clone()];
        let swaps = EDITS.iter().flat_map(|(from, to)| {
            text.match_indices(from).map(move |(at, _)| [&text[..at], to, &text[at + from.len()..]].concat())
        });
        let whole = match role {
            Role::Condition => Some("1'b0".to_owned()),
            _ => (!["1'b0", "1'b1"].contains(&text)).then(|| format!("~({text})")),
        };
        let line = &code[code[..expression.start].rfind('\n').unwrap_or(0)..expression.start];
        for replacement in swaps.chain(whole) {
            let name = format!("{}: {line}«{text}» to {replacement}", module(file));
            let name = Vec::from_iter(name.split_whitespace()).join(" ");
            let twins = found.iter().filter(|other| other.name.split(" #").next() == Some(&name)).count();
            let name = if twins == 0 { name } else { format!("{name} #{}", twins + 1) };
            found.push(Fault { name, file: file.to_owned(), expression: expression.clone(), replacement });
        }
    }
    found
}

/// Blanks comments, constants, tristates, the line that spoils a read of the word being written, what only
/// waveforms show, and any `spared` signals' lines and blocks.
fn without_fixed_parts(verilog: &str, spared: &[&str]) -> String {
    let mut end_of_link = None;
    let blanked = verilog.split_inclusive('\n').map(|line| {
        let code = line.trim_end().split("//").next().unwrap();
        let mentions = |words: &[&str]| words.iter().any(|word| code.contains(word));
        let is_fixed = end_of_link.is_some()
            || mentions(&["localparam", "initial", "(*", "'bz", "<= ~words[", "rule_line"])
            || mentions(spared);
        end_of_link.take_if(|end| end == code);
        if !spared.is_empty() && (code.ends_with("(state_shift) begin") || code.ends_with("is_lent) begin")) {
            end_of_link = Some(code.replace(code.trim_start(), "end"));
        } else if code.trim_start().starts_with("SRAM_Pager ") {
            end_of_link = Some(code.replace(code.trim_start(), ");"));
        }
        let kept = if is_fixed { "" } else { code };
        format!("{kept}{}\n", " ".repeat(line.len() - kept.len() - 1))
    });
    blanked.collect()
}

fn expressions(project: &Project, code: &str, spared: &[&str]) -> Vec<(Role, Range<usize>)> {
    let openers = [
        ("if (", Role::Condition),
        (" <= ", Role::Value),
        (" = ", Role::Value),
        ("        .", Role::Connection),
    ];
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some((start, (opener, role))) = openers
        .into_iter()
        .filter_map(|it| Some((at + code[at..].find(it.0)?, it)))
        .min_by_key(|(start, _)| *start)
    {
        let after = start + opener.len();
        let first =
            if role == Role::Connection { after + code[after..].find('(').unwrap() + 1 } else { after };
        let mut depth = 0;
        let length = code[first..].find(|letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth < 0 || letter == ';'
        });
        at = first + length.unwrap();
        if role != Role::Connection || is_data_input(project, &code[..start], &code[after..first - 1], spared)
        {
            found.push((role, first..at));
        }
    }
    found
}

/// Whether `port` is one, in the instance that `code` ends in.
fn is_data_input(project: &Project, code: &str, port: &str, spared: &[&str]) -> bool {
    let instance = code.lines().rfind(|line| line.trim_end().ends_with(" (")).unwrap();
    let child = &project.files[&format!("rtl/{}.v", instance.split_whitespace().next().unwrap())];
    let declares = |line: &str| {
        line.trim_start().starts_with("input") && line.split([' ', ',']).any(|word| word == port)
    };
    !["clock", "inclk0"].contains(&port) && without_fixed_parts(child, spared).lines().any(declares)
}
