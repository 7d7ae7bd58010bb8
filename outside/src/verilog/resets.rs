//! Rewrites asynchronous resets, so that they act at power-up as the chip's do.
//!
//! - A reset acts on its level, so one that is already active gets an edge as the board is [`POWERED`].
//! - An Altera register can only be cleared, and powers up clear. Quartus makes a reset to 1 by inverting the register's
//!   input and output, so every register powers up at its reset value, whatever first value the Verilog gives it. See
//!   "Register Power-Up Values" in Intel's Design Recommendations. So each block's first reset acts once before that.

use std::ops::Range;

use super::Text;
use super::statements::{Statements, statement};

/// The name of a variable that the bench sets once the inputs have their first levels.
pub const POWERED: &str = "sandgate$powered";
/// The module in prelude.sv that makes a reset act once. The bench tells it if its `level` is a constant.
pub const PRESET: &str = "sandgate$preset";

/// Rewrites the resets of the clocked block that starts at `always`, and makes its `body` wait for power.
pub fn rewrite(text: &mut Text, always: usize, body: &Range<usize>, has_presets: bool) {
    // The resets are the edges that the first conditions test. One edge is left, which is the clock.
    let edges = Vec::from_iter(text.inside(always + 2).filter(|at| text.is(*at, &["posedge", "negedge"])));
    let next_if =
        |at: usize| Some(text.find(at, &["if", "end", "endmodule"])).filter(|at| text.word(*at) == "if");
    let in_else = |at: &usize| {
        let end = statement(text, text.after(at + 1), &mut Statements::default());
        next_if(end).filter(|_| text.word(end) == "else")
    };
    let tests = std::iter::successors(next_if(body.start), in_else).take(edges.len().saturating_sub(1));
    let tests = Vec::from_iter(tests.map(|at| text.inside(at + 1)));

    let (preset, mut source) = (format!("preset${always}"), None);
    for edge in edges {
        let signal = edge + 1..text.find(edge + 1, &["or", ",", ")"]);
        let is_read_at =
            |at: usize| signal.clone().zip(at..).all(|(own, at)| text.word(own) == text.word(at));
        let read = tests
            .iter()
            .enumerate()
            .find_map(|(test, words)| Some((test, words.clone().find(|at| is_read_at(*at))?)));
        let Some((test, read)) = read else { continue };
        let is_preset = has_presets && test == 0 && source.is_none();
        let (or_preset, sign) = (
            if is_preset { format!(" || {preset}") } else { String::new() },
            if text.word(edge) == "posedge" { "" } else { "!" },
        );
        text.wrap(signal.clone(), &format!("({sign}({sign}("), &format!(") && {POWERED}{or_preset}))"));
        if is_preset {
            text.wrap(read..read + signal.len(), &format!("({sign}({sign}("), &format!("){or_preset}))"));
            source =
                Some(format!("wire {preset}; {PRESET} source${always} ({}, {preset});", text.quote(signal)));
        }
    }
    let or_preset = source.as_ref().map(|_| format!(" || {preset}")).unwrap_or_default();
    text.wrap(body.clone(), &format!("begin if ({POWERED}{or_preset}) "), " end ");
    if let Some(source) = source {
        // A block that is all of a `generate`'s branch needs `begin` and `end`, now that it is not alone.
        let is_branch = [")", "else", ":", "default"].contains(&text.before(always));
        let [begin, end] = if is_branch { ["begin", "end"] } else { [""; 2] };
        text.wrap(always..body.end, &format!("{begin} {source} "), end);
    }
}
