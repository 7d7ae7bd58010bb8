//! Rewrites what a clocked block assigns with `=`, so that other blocks see it change only after the edge.
//!
//! Each such assignment is repeated with `<=`, and the block puts the old values back as it ends. It saves those of
//! plain variables as it starts. An array would take too long to save, so each write to one adds the old word to a log.
//!
//! All of this is between `` `ifdef `` [`SIMULATED`] and `` `endif ``, so that the structural checks do not see it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Text;
use super::declarations::VARIABLES;
use super::resets::POWERED;
use super::scope::Write;

pub const SIMULATED: &str = "SANDGATE_SIMULATED";
/// `$bits`, in a form that a file of plain Verilog can hold.
const BITS: &str = "`begin_keywords \"1800-2012\" $bits `end_keywords ";

/// Rewrites the blocks of one module.
pub struct Rewriter<'a> {
    /// The variables that have become a value and an enable.
    floating: BTreeSet<&'a str>,
    /// The writes that have been rewritten, and the declarations of the arrays that have a log.
    done: BTreeSet<usize>,
}

impl<'a> Rewriter<'a> {
    pub fn new(floating: BTreeSet<&'a str>) -> Self {
        Self { floating, done: BTreeSet::new() }
    }

    /// Rewrites the `writes` of one clocked block. Returns what must come before its body, and after it.
    pub fn rewrite(&mut self, text: &mut Text, writes: &[Write]) -> [String; 2] {
        let is_by_word = |it: &Write| text.selects(it.target.start).len() >= text.selects(it.declared).len();
        let whole = BTreeSet::from_iter(writes.iter().filter(|it| !is_by_word(it)).map(|it| it.declared));
        let mut saved = BTreeMap::new();
        for write in writes {
            let (name, dimensions) = (text.word(write.declared), text.selects(write.declared));
            let is_new = self.done.insert(write.target.start);
            if !dimensions.is_empty() && !whole.contains(&write.declared) {
                if self.done.insert(write.declared) {
                    declare_log(text, write.declared);
                }
                if is_new {
                    log_and_repeat(text, write);
                }
                saved.insert(name.to_owned(), undo_from_log(name, dimensions.len()));
                continue;
            }
            let suffixes = if self.floating.contains(name) { &["$value", "$driven"][..] } else { &[""] };
            for suffix in suffixes {
                let Range { start, end } = write.target;
                let first_select = text.find(start, &["["]).min(end);
                let path = format!("{}{suffix} ", text.quote(start..first_select).trim_end());
                // An index that reads the variable itself has changed by now, so the whole variable is repeated.
                let has_moved = (first_select..end).any(|at| text.word(at) == name);
                let target = path.clone() + &text.quote(if has_moved { end..end } else { first_select..end });
                if is_new {
                    let repeated = simulated(&format!("{target} <= {target};"));
                    text.wrap(write.statement.clone(), "begin ", &format!("{repeated} end "));
                }
                saved.entry(path.clone()).or_insert_with(|| undo_from_copy(text, write, &path, suffix));
            }
        }
        let [declared, first, last] =
            [0, 1, 2].map(|part| String::from_iter(saved.values().map(|it| &*it[part])));
        [simulated(&(declared + &first)), simulated(&last)]
    }
}

fn simulated(statements: &str) -> String {
    if statements.is_empty() { String::new() } else { format!(" `ifdef {SIMULATED} {statements} `endif ") }
}

/// A declaration, a statement that saves a variable, and one that restores it.
fn undo_from_copy(text: &Text, write: &Write, path: &str, suffix: &str) -> [String; 3] {
    let (old, dimensions) = (format!("old${}{suffix}", write.target.start), text.selects(write.declared));
    let declared = write.declared + 1..dimensions.last().map_or(0, |at| text.after(*at));
    let word = format!("{path}{}", "[0]".repeat(dimensions.len()));
    let own_type = Some(write.declared.wrapping_sub(1)).filter(|at| {
        let is_built_in = text.is(*at, &VARIABLES) || text.is(*at, &["signed", "unsigned", "output", "wire"]);
        text.is_name(*at) && !is_built_in && !path.contains('.') && text.before(*at) != "::"
    });
    let kind = own_type.map_or(format!("reg [{BITS}({word})-1:0]"), |at| text.word(at).to_owned());
    [
        format!("{kind} {old} {}; ", text.quote(declared)),
        format!("{old} = {path}; "),
        format!("{path} = {old}; "),
    ]
}

/// Each entry of an array's log is a word and then its indexes, of 32 bits each, with the first index lowest.
fn declare_log(text: &mut Text, array: usize) {
    let (name, count) = (text.word(array), text.selects(array).len());
    let entry = format!("reg [{BITS}({name} {})+32*{count}-1:0]", "[0]".repeat(count));
    let is_port = text.word(text.find(array, &[";", ")"])) == ")";
    let end = text.find(if is_port { text.find(array, &[")"]) } else { array }, &[";"]);
    text.append(end, &simulated(&format!("{entry} {name}$log [$], {name}$entry;")));
}

fn log_and_repeat(text: &mut Text, Write { statement, target, declared }: &Write) {
    let (name, site) = (text.word(*declared), target.start);
    let brackets = text.selects(site)[..text.selects(*declared).len()].to_vec();
    let each = |form: &dyn Fn(usize) -> String| String::from_iter(brackets.iter().map(|at| form(*at)));
    let word = format!("{name} {}", each(&|at| format!("[index${at}]")));
    let indexes = String::from_iter(brackets.iter().rev().map(|at| format!(", index${at}")));
    let logged = format!(
        "{}{} if ({POWERED}) {name}$log.push_back({{{word}{indexes}}});",
        each(&|at| format!("integer index${at}; ")),
        each(&|at| format!("index${at} = $unsigned({}); ", text.quote(text.inside(at)))),
    );
    let part = word + &text.quote(text.after(brackets[brackets.len() - 1])..target.end);
    text.wrap(
        statement.clone(),
        &format!("begin : write${site} {}", simulated(&logged)),
        &format!("{} end ", simulated(&format!("{part} <= {part};"))),
    );
}

fn undo_from_log(name: &str, count: usize) -> [String; 3] {
    let indexes = String::from_iter((0..count).map(|index| format!("[{name}$entry[32*{index}+:32]]")));
    let undone = format!(
        "while ({name}$log.size() != 0) begin {name}$entry = {name}$log.pop_back(); \
         {name} {indexes} = {name}$entry >> 32*{count}; end "
    );
    [String::new(), String::new(), undone]
}
