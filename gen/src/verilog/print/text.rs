//! Lines of Verilog: comments, indents and breaks.

const LINE_WIDTH: usize = 116;
/// Some tool takes a comment that starts with one of these words for a directive.
const PRAGMAS: [&str; 9] =
    ["altera", "ambit", "cadence", "exemplar", "pragma", "quartus", "synopsys", "synthesis", "verilator"];

pub type Lines = Vec<String>;

pub fn range(width: usize) -> String {
    if width == 1 { String::new() } else { format!("[{}:0] ", width - 1) }
}

pub fn comment(text: &str) -> Lines {
    text.lines().map(remark).collect()
}

/// Makes one line of comment from any text, in a form that no tool can take for code or for a directive.
pub fn remark(text: &str) -> String {
    // Yosys rewrites each line comment as a block comment, so a block's delimiters are not safe in one. Nor is a
    // backslash at the end, which can join the next line on.
    let text =
        text.replace(|letter| !(' '..='~').contains(&letter), "?").replace("*/", "* /").replace("/*", "/ *");
    let text = text.trim_end_matches([' ', '\\']).replace("translate_o", "translate o");
    let is_pragma = PRAGMAS.iter().any(|word| text.trim_start().to_lowercase().starts_with(word));
    format!("// {}{text}", if is_pragma { "- " } else { "" }).trim_end().to_owned()
}

/// Puts a comma after each item but the last.
pub fn list(mut items: Lines) -> Lines {
    items.iter_mut().rev().skip(1).for_each(|item| item.push(','));
    items
}

pub fn indent(lines: Lines) -> Lines {
    lines.into_iter().map(|line| if line.is_empty() { line } else { format!("    {line}") }).collect()
}

/// Breaks a long line of code before an operator or after a comma. Comments stay whole.
pub fn wrap(line: &str) -> String {
    let margin = " ".repeat(line.len() - line.trim_start().len() + 4);
    let (mut wrapped, mut rest) = (String::new(), line.to_owned());
    while rest.len() > LINE_WIDTH && line.is_ascii() && !line.contains("//") {
        let last = |mark: &str| {
            rest[..LINE_WIDTH]
                .rfind(mark)
                .filter(|at| *at > margin.len())
                .map(|at| at + mark.find(' ').unwrap_or(0))
        };
        let Some(at) = [" : ", " || ", " && ", ", ", " "].into_iter().find_map(last) else { break };
        wrapped += &format!("{}\n", &rest[..at]);
        rest = format!("{margin}{}", &rest[at + 1..]);
    }
    wrapped + &rest
}
