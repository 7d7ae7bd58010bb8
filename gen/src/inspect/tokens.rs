//! Just enough of Verilog to see which files, modules and ports a source names.

use std::sync::LazyLock;

use regex::Regex;

/// Follows the name of a bus whose bounds are not plain numbers.
pub const UNKNOWN_BITS: &str = "[*]";

/// A word, a string with its quotes, or one other character.
#[derive(Clone, Copy)]
pub struct Token<'a>(pub &'a str);

impl<'a> Token<'a> {
    pub fn string(self) -> Option<&'a str> {
        self.0.strip_prefix('"')?.strip_suffix('"')
    }

    pub fn is_name(self) -> bool {
        self.0.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
    }
}

/// Leaves out comments and attributes.
pub fn tokens(verilog: &str) -> Vec<Token<'_>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"//.*|/\*(?s:.*?)\*/|\(\*\s*[a-zA-Z](?s:.*?)\*\)|("(?:[^"\\\n]|\\.)*"|[`$a-zA-Z0-9_]+|\S)"#,
        )
        .expect("the pattern is valid")
    });
    TOKEN.captures_iter(verilog).filter_map(|found| Some(Token(found.get(1)?.as_str()))).collect()
}

pub fn declared_modules<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.windows(2).filter(|pair| pair[0].0 == "module").map(|pair| pair[1].0)
}

/// The modules that stand as `Name instance (` or `Name #(`, among other words that do.
pub fn used_modules<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    let is_instance = |words: &&[Token]| words[1].0 == "#" || (words[1].is_name() && words[2].0 == "(");
    tokens.windows(3).filter(|words| words[0].is_name()).filter(is_instance).map(|words| words[0].0)
}

/// Each bit of each port of `module`, named as Quartus names pins.
pub fn port_bits(tokens: &[Token], module: &str) -> Vec<String> {
    let words: Vec<&str> = tokens.iter().map(|token| token.0).collect();
    let Some(start) = words.windows(2).position(|pair| pair == ["module", module]) else { return Vec::new() };
    let head = words[start..].split(|word| ["endmodule", "function", "task"].contains(word)).next();
    let declarations =
        head.unwrap_or_default().split(|word| ["input", "output", "inout"].contains(word)).skip(1);
    declarations.flat_map(declared_bits).collect()
}

fn declared_bits(mut words: &[&str]) -> Vec<String> {
    while let ["wire" | "reg" | "logic" | "tri" | "signed", rest @ ..] = words {
        words = rest;
    }
    let bounds = |high: &str, low: &str| Some((high.parse::<u16>().ok()?, low.parse::<u16>().ok()?));
    let (indexes, rest): (Vec<String>, _) = match words {
        ["[", high, ":", low, "]", rest @ ..] if let Some((high, low)) = bounds(high, low) => {
            ((high.min(low)..=high.max(low)).map(|bit| format!("[{bit}]")).collect(), rest)
        }
        ["[", ..] => {
            (vec![UNKNOWN_BITS.to_owned()], words.splitn(2, |word| *word == "]").last().unwrap_or_default())
        }
        _ => (vec![String::new()], words),
    };
    let names =
        rest.iter().take_while(|word| Token(word).is_name() || **word == ",").filter(|word| **word != ",");
    names.flat_map(|name| indexes.iter().map(move |index| format!("{name}{index}"))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ports_are_read_in_either_style() {
        for verilog in [
            "module A (input x); endmodule module B (input wire [1:0] a, b, /* output no, */ (* useioff = 1 *) output reg c);",
            "module B (a, b, c); input [0:1] a, b; output c; // input no\n function f; input no; endfunction endmodule",
        ] {
            assert_eq!(port_bits(&tokens(verilog), "B"), ["a[0]", "a[1]", "b[0]", "b[1]", "c"]);
        }
    }
}
