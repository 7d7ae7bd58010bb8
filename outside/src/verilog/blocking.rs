//! Rewrites what a clocked block assigns with `=`, so that other blocks see it change only after the edge.
//!
//! Each such assignment is repeated with `<=`, and the block puts the old values back as it ends. How it keeps those
//! depends on what is assigned:
//!
//! - A plain variable is copied as the block starts.
//! - An array would take too long to copy, so a write to one of its words adds the old word to a log.
//! - Any other write to an array copies it, once in an edge, and the words that have changed are repeated at the end.
//!   That is so in a loop, where Verilator takes a `<=` to an array only if it can unroll the loop.
//!
//! All of this is between `` `ifdef `` [`SIMULATED`] and `` `endif ``, so that the structural checks do not see it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Text;
use super::declarations::VARIABLES;
use super::resets::POWERED;
use super::scope::Write;

pub const SIMULATED: &str = "SANDGATE_SIMULATED";

/// The ways to keep an old value, in the order in which they are undone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Keeping {
    Variable,
    Array,
    Log,
}

/// What a block needs for one variable: declarations, and statements to start and to end with.
type Frame = [String; 3];

/// Rewrites the blocks of one module.
pub struct Rewriter<'a> {
    /// The variables that have become a value and an enable.
    floating: BTreeSet<&'a str>,
    /// The places of the writes that have been rewritten, and of the arrays that have been given a log or a copy.
    done: BTreeSet<(usize, Keeping)>,
}

impl<'a> Rewriter<'a> {
    pub fn new(floating: BTreeSet<&'a str>) -> Self {
        Self { floating, done: BTreeSet::new() }
    }

    /// Rewrites the `writes` of one clocked block. Returns what must come before its body, and after it.
    pub fn rewrite(&mut self, text: &mut Text, writes: &[Write]) -> [String; 2] {
        let mut frames = BTreeMap::<_, Frame>::new();
        for write in writes {
            let (name, keeping) = (text.word(write.declared), keeping(text, write));
            let [is_new, is_first] =
                [write.target.start, write.declared].map(|at| self.done.insert((at, keeping)));
            if keeping == Keeping::Variable {
                let suffixes = if self.floating.contains(name) { &["$value", "$driven"][..] } else { &[""] };
                for (path, frame) in suffixes.iter().map(|suffix| keep_variable(text, write, suffix, is_new))
                {
                    frames.entry((keeping, path)).or_insert(frame);
                }
                continue;
            }
            let keep = if keeping == Keeping::Log { keep_word } else { keep_array };
            let (declaration, [before, after], frame) = keep(text, write);
            if is_first {
                declare_beside(text, write.declared, &declaration);
            }
            if is_new {
                let [before, after] = [before, after].map(|it| simulated(&it));
                text.wrap(
                    write.statement.clone(),
                    &format!("begin : write${} {before}", write.target.start),
                    &format!("{after} end "),
                );
            }
            frames.entry((keeping, name.to_owned())).or_insert(frame);
        }
        let [declared, first, last] =
            [0, 1, 2].map(|part| String::from_iter(frames.values().map(|it| &*it[part])));
        [simulated(&(declared + &first)), simulated(&last)]
    }
}

fn keeping(text: &Text, write: &Write) -> Keeping {
    let (dimensions, indexes) = (text.selects(write.declared).len(), text.selects(write.target.start));
    let is_plain = |bracket: &usize| !text.inside(*bracket).any(|at| text.is(at, &[":", "++", "--"]));
    let is_one_word = indexes.get(..dimensions).is_some_and(|indexes| indexes.iter().all(is_plain));
    match () {
        () if dimensions == 0 => Keeping::Variable,
        () if is_one_word && !write.may_repeat && own_type(text, write.declared).is_none() => Keeping::Log,
        () => Keeping::Array,
    }
}

/// Returns the variable's path, and its frame.
fn keep_variable(text: &mut Text, write: &Write, suffix: &str, is_new: bool) -> (String, Frame) {
    let Range { start, end } = write.target;
    let first_select = text.outermost(start..end).find(|at| text.word(*at) == "[").unwrap_or(end);
    let path = format!("{}{suffix} ", text.quote(start..first_select).trim_end());
    // An index may have changed by now, and then the whole variable is repeated.
    let has_moved = (first_select..end).any(|at| text.is(at, &[text.word(start), "++", "--"]));
    let target = path.clone() + &text.quote(if has_moved { end..end } else { first_select..end });
    if is_new {
        text.wrap(
            write.statement.clone(),
            "begin ",
            &format!("{} end ", simulated(&format!("{target} <= {target};"))),
        );
    }
    let kind = own_type(text, write.declared)
        .filter(|_| !path.contains('.'))
        .unwrap_or_else(|| as_wide_as(&path, 0));
    let old = format!("old${start}{suffix}");
    let frame = [format!("{kind} {old}; "), format!("{old} = {path}; "), format!("{path} = {old}; ")];
    (path, frame)
}

/// Returns what to declare beside the array, what to put before the write and after it, and the frame. Each entry of the
/// log is a word and then its indexes, of 32 bits each, with the first index lowest.
fn keep_word(text: &Text, Write { target, declared, .. }: &Write) -> (String, [String; 2], Frame) {
    let (name, count) = (text.word(*declared), text.selects(*declared).len());
    let brackets = &text.selects(target.start)[..count];
    let each = |form: &dyn Fn(usize) -> String| String::from_iter(brackets.iter().map(|at| form(*at)));
    let word = format!("{name} {}", each(&|at| format!("[index${at}]")));
    let indexes = String::from_iter(brackets.iter().rev().map(|at| format!(", index${at}")));
    let logged = format!(
        "{}{} if ({POWERED}) {name}$log.push_back({{{word}{indexes}}});",
        each(&|at| format!("integer index${at}; ")),
        each(&|at| format!("index${at} = $unsigned({}); ", text.quote(text.inside(at)))),
    );
    let part = word + &text.quote(text.after(brackets[count - 1])..target.end);
    let indexes = String::from_iter((0..count).map(|index| format!("[{name}$entry[32*{index}+:32]]")));
    let undone = format!(
        "while ({name}$log.size() != 0) begin {name}$entry = {name}$log.pop_back(); \
         {name} {indexes} = {name}$entry >> 32*{count}; end "
    );
    let entry = as_wide_as(&format!("{name} {}", "[0]".repeat(count)), 32 * count);
    let declaration = format!("{entry} {name}$log [$], {name}$entry;");
    (declaration, [logged, format!("{part} <= {part};")], [String::new(), String::new(), undone])
}

/// Returns the same as [`keep_word`].
fn keep_array(text: &Text, Write { declared, .. }: &Write) -> (String, [String; 2], Frame) {
    let (name, brackets) = (text.word(*declared), text.selects(*declared));
    let each = |form: &dyn Fn(usize) -> String| String::from_iter((1..=brackets.len()).map(form));
    let first_word = format!("{name} {}", "[0]".repeat(brackets.len()));
    let kind = own_type(text, *declared).unwrap_or_else(|| as_wide_as(&first_word, 0));
    let dimensions = text.quote(declared + 1..text.after(brackets[brackets.len() - 1]));
    let declaration = format!("{kind} {name}$old {dimensions}; reg {name}$is_kept = 0;");
    let kept =
        format!("if ({POWERED} && !{name}$is_kept) begin {name}$is_kept = 1; {name}$old = {name}; end");

    let [low, high] = ["$low", "$high"].map(of_system_verilog);
    let loops = each(&|n| {
        format!(
            "for ({name}${n} = {low}({name}, {n}); {name}${n} <= {high}({name}, {n}); {name}${n} = {name}${n} + 1) "
        )
    });
    let [new, old] =
        ["", "$old"].map(|suffix| format!("{name}{suffix} {}", each(&|n| format!("[{name}${n}]"))));
    let undone = format!(
        "if ({name}$is_kept) begin {name}$is_kept = 0; {loops} if ({new} != {old}) begin {new} <= {new}; {new} = {old}; end end "
    );
    (declaration, [kept, String::new()], [each(&|n| format!("integer {name}${n}; ")), String::new(), undone])
}

fn declare_beside(text: &mut Text, array: usize, declaration: &str) {
    let is_port = text.word(text.find(array, &[";", ")"])) == ")";
    let end = text.find(if is_port { text.find(array, &[")"]) } else { array }, &[";"]);
    text.append(end, &simulated(declaration));
}

/// The name of a variable's type, if the user has defined that.
fn own_type(text: &Text, declared: usize) -> Option<String> {
    let at = declared.wrapping_sub(1);
    let is_built_in = text.is(at, &VARIABLES) || text.is(at, &["signed", "unsigned", "output", "wire"]);
    (text.is_name(at) && !is_built_in && text.before(at) != "::").then(|| text.word(at).to_owned())
}

/// The type of a vector with as many bits as `value`, and so many `more`.
fn as_wide_as(value: &str, more: usize) -> String {
    format!("reg [{}({value})+{more}-1:0]", of_system_verilog("$bits"))
}

/// Spells a word of SystemVerilog so that a file of plain Verilog can hold it.
fn of_system_verilog(word: &str) -> String {
    format!("`begin_keywords \"1800-2012\" {word} `end_keywords ")
}

fn simulated(statements: &str) -> String {
    if statements.is_empty() { String::new() } else { format!(" `ifdef {SIMULATED} {statements} `endif ") }
}
