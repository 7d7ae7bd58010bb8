//! Rewrites `always` blocks, so that they simulate as the hardware that synthesis makes of them.
//!
//! - Synthesis ignores a list of levels, so each becomes `@*`. Verilator also runs that far faster.
//! - A chip sees no edges as it powers up, though simulated signals do change then. So clocked blocks wait for power.
//! - Verilator must unroll a loop that gives an array's words values with `<=`, and cannot unroll one that may end early.

use std::collections::BTreeSet;
use std::ops::Range;

use super::blocking::Rewriter;
use super::modules::Module;
use super::scope::Scope;
use super::statements::{Assignment, Statements, statement};
use super::{Text, floating, resets};

struct Block {
    always: usize,
    body: Range<usize>,
    assignments: Vec<Assignment>,
}

/// With `has_presets`, registers power up at their reset values.
pub fn rewrite(text: &mut Text, module: &Module, has_presets: bool) {
    let block = |always: usize| {
        let start = if text.word(always + 1) == "@" { text.after(always + 2) } else { always + 1 };
        let mut found = Statements::default();
        Block { always, body: start..statement(text, start, &mut found), assignments: found.assignments }
    };
    let starts = module.words.clone().filter(|at| text.is(*at, &["always", "always_ff", "always_comb"]));
    let blocks = Vec::from_iter(starts.map(block));
    let floating =
        floating::rewrite(text, module, &Vec::from_iter(blocks.iter().flat_map(|it| &it.assignments)));
    let bodies = Vec::from_iter(blocks.iter().map(|block| block.body.clone()));
    let scope = Scope::of(text, module.words.clone(), &bodies);
    let (mut blocking, mut bounded) = (Rewriter::new(floating), BTreeSet::new());

    for Block { always, body, assignments } in blocks {
        if (always..body.start).any(|at| text.is(at, &["posedge", "negedge"])) {
            let reached = scope.reached(text, &body);
            let writes = Vec::from_iter(reached.iter().flat_map(|words| scope.writes(text, words)));
            let [first, last] = blocking.rewrite(text, &writes);
            for words in reached.iter().filter(|words| bounded.insert(words.start)) {
                let Statements { assignments, loops, .. } = Statements::of(text, words);
                loops.into_iter().for_each(|words| bound(text, words, &assignments));
            }
            text.wrap(body.clone(), &format!("begin : block${always} {first}"), &format!("{last} end "));
            resets::rewrite(text, always, &body, has_presets);
            continue;
        }
        if text.word(always) == "always" && text.word(always + 1) != "#" {
            text.remove(always + 1..body.start);
            text.append(always, "@*");
        }
        // `x = x` only says that a latch keeps its value, and would look like a loop.
        for Assignment { words, target, .. } in assignments {
            if text.quote(target.clone()) == text.quote(target.end + 1..words.end - 1) {
                text.remove(words.clone());
                text.replace(words.start, "begin end");
            }
        }
    }
}

/// Makes a `for` loop that may end early, and has a `<=`, run its whole count. A second index does the counting, and
/// the body runs only while the loop's own index keeps up with that.
fn bound(text: &mut Text, words: Range<usize>, assignments: &[Assignment]) {
    let header = text.inside(words.start + 1);
    let first = text.find(header.start, &[";"]);
    let second = text.find(first + 1, &[";"]);
    let (at, limit) = (text.find(header.start, &["="]).wrapping_sub(1), text.find(first + 1, &["&&", ";"]));
    let own = Vec::from_iter(assignments.iter().filter(|it| words.contains(&it.words.start)));
    let jumps = own.iter().flat_map(|it| &it.variables).any(|it| text.word(*it) == text.word(at));
    let is_counted = text.find(first + 1, &["||", "?", ";"]) == second
        && second < header.end
        && text.word(first + 1) == text.word(at);
    if !is_counted || own.iter().all(|it| it.is_blocking) || (limit == second && !jumps) {
        return;
    }
    let (index, count) = (text.current(at).to_owned(), format!("count${at}"));
    let declared = if at > header.start { text.quote(header.start..at + 1) + ";" } else { String::new() };
    let [start, rest, step] =
        [at..first, limit..second, second + 1..header.end].map(|it| text.quote_changed(it));
    text.remove(header.start..at);
    text.remove(limit..second);
    for word in header.clone().filter(|word| !(limit..second).contains(word)) {
        if text.word(word) == text.word(at) {
            text.replace(word, &count);
        }
    }
    text.append(header.end, &format!("if ({index} == {count} {rest}) begin "));
    text.wrap(
        words,
        &format!("begin : loop${at} integer {count}; {declared} {start};"),
        &format!(" {step}; end end "),
    );
}
