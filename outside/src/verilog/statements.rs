//! Follows the statements of a block.

use std::ops::Range;

use super::Text;

const BLOCKING: [&str; 15] =
    ["=", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "<<<=", ">>>="];
const CASES: [&str; 3] = ["case", "casez", "casex"];

pub struct Assignment {
    /// The statement, with its semicolon.
    pub words: Range<usize>,
    pub target: Range<usize>,
    /// The indexes of the variables that it assigns.
    pub variables: Vec<usize>,
    pub is_blocking: bool,
}

#[derive(Default)]
pub struct Statements {
    pub assignments: Vec<Assignment>,
    /// The `for` loops, each after any that is inside it.
    pub loops: Vec<Range<usize>>,
    /// The loops of every kind.
    pub repeated: Vec<Range<usize>>,
    /// The other statements, among which are the calls of tasks.
    pub calls: Vec<Range<usize>>,
}

impl Statements {
    /// Those of a block's body, or of a whole task or function.
    pub fn of(text: &Text, words: &Range<usize>) -> Self {
        let (mut found, mut at) = (Self::default(), words.start);
        while at < words.end {
            at = statement(text, at, &mut found);
        }
        found
    }
}

/// Returns the index after the statement that starts `at`, and adds what it holds to `found`.
pub fn statement(text: &Text, mut at: usize, found: &mut Statements) -> usize {
    let label = |at: usize| at + if text.word(at) == ":" { 2 } else { 0 };
    let goes_on = |at: usize, end: &str| at < text.len() && !text.is(at, &[end, "endmodule"]);
    match text.word(at) {
        "begin" => {
            at = label(at + 1);
            while goes_on(at, "end") {
                at = statement(text, at, found);
            }
            label(at + 1)
        }
        "if" => {
            at = statement(text, text.after(at + 1), found);
            if text.word(at) == "else" { statement(text, at + 1, found) } else { at }
        }
        word if CASES.contains(&word) => {
            at = text.after(at + 1);
            while goes_on(at, "endcase") {
                let is_bare = text.word(at) == "default" && text.word(at + 1) != ":";
                at = statement(text, if is_bare { at } else { text.find(at, &[":"]) } + 1, found);
            }
            at + 1
        }
        word @ ("for" | "foreach" | "while" | "repeat") => {
            let end = statement(text, text.after(at + 1), found);
            found.repeated.push(at..end);
            found.loops.extend((word == "for").then_some(at..end));
            end
        }
        "@" | "#" => statement(text, text.after(at + 1), found),
        "unique" | "priority" if text.is(at + 1, &CASES) || text.word(at + 1) == "if" => {
            statement(text, at + 1, found)
        }
        _ => {
            let words = at..text.find(at, &[";"]) + 1;
            match assignment(text, words.clone()) {
                Some(assignment) => found.assignments.push(assignment),
                None => found.calls.push(words.clone()),
            }
            words.end
        }
    }
}

fn assignment(text: &Text, words: Range<usize>) -> Option<Assignment> {
    let operator =
        text.outermost(words.clone()).find(|at| text.is(*at, &BLOCKING) || text.word(*at) == "<=")?;
    let target = words.start..operator;
    let parts = if text.word(words.start) == "{" {
        text.items(text.inside(words.start))
    } else {
        vec![target.clone()]
    };
    // A declaration with a value has two names in a row.
    let is_variable = |part: &Range<usize>| {
        text.is_name(part.start)
            && text.outermost(part.clone()).skip(1).all(|at| !text.is_name(at) || text.before(at) == ".")
    };
    let variables =
        parts.iter().map(|part| is_variable(part).then_some(part.start)).collect::<Option<_>>()?;
    Some(Assignment { words, target, variables, is_blocking: text.word(operator) != "<=" })
}
