//! Resolves what rust-hdl passes on as bare text: names, array indexes and patterns.

use num_bigint::BigInt;

use super::{Lowered, Lowering, Value};
use crate::verilog::constant::{Radix, Spelling};
use crate::verilog::expr::{Expr, Kind};

impl Lowering<'_> {
    /// The value that a name stands for: a loop variable, a number in a pattern or an index, a constant or a signal.
    pub(super) fn read(&mut self, text: &str) -> Lowered<Value> {
        if let Some((_, turn)) = self.loops.iter().rfind(|(name, _)| name == text) {
            return Ok(Value::integer(*turn));
        }
        if let Some(number) = parse_number(text) {
            return Ok(number);
        }
        self.subject = self.path(text)?;
        match self.symbols.readable.get(&self.subject) {
            Some(Value::Bits(Expr { kind: Kind::Net { id, .. }, .. }, sign))
                if self.known.contains_key(id) =>
            {
                Ok(Value::Bits(self.known[id].clone(), *sign))
            }
            Some(value) => Ok(value.clone()),
            None => Err(format!(
                "`{}` cannot be read here; a Rust const must be listed in `module!`, and a child's input kept in a `Local`",
                self.subject.replace('$', ".")
            )),
        }
    }

    /// The path of a signal, with its indexes worked out. For example, `rows[i + 1].d.next` becomes `rows$3$d` when `i`
    /// is 2.
    pub(super) fn path(&mut self, text: &str) -> Lowered<String> {
        // A long name comes with the line breaks that the compiler printed it with.
        let text = text.replace(char::is_whitespace, "");
        let mut path = text.strip_suffix("$next").unwrap_or(&text).to_owned();
        // An index may have indexes of its own, so the innermost goes first.
        while let Some(end) = path.find(']') {
            let start = path[..end].rfind('[').ok_or("an array index is too complex")?;
            let index = self.index(&path[start + 1..end])?;
            path.replace_range(start..=end, &format!("${index}"));
        }
        Ok(path)
    }

    /// Works out an array index. It may add, subtract and multiply numbers, loop variables, `const`s and the
    /// `val().index()` of a `Const`.
    fn index(&mut self, text: &str) -> Lowered<BigInt> {
        let Some(at) = text.rfind(['+', '-']).or(text.rfind('*')) else {
            let text = text.strip_suffix("$val()$index()").unwrap_or(text);
            return self.read(text)?.number().cloned().ok_or("an array index must be constant".into());
        };
        let (a, b) = (self.index(&text[..at])?, self.index(&text[at + 1..])?);
        Ok(match &text[at..=at] {
            "+" => a + b,
            "-" => a - b,
            _ => a * b,
        })
    }
}

fn parse_number(text: &str) -> Option<Value> {
    let (digits, base, radix) = match text.split_at_checked(2) {
        _ if text == "false" || text == "true" => return Some(Value::integer(text == "true")),
        Some(("0x", digits)) => (digits, 16, Radix::Hex),
        Some(("0b", digits)) => (digits, 2, Radix::Binary),
        _ => (text, 10, Radix::Decimal),
    };
    let number = BigInt::parse_bytes(digits.trim_start_matches('_').as_bytes(), base)?;
    Some(Value::Integer(number, Spelling { radix: Some(radix), label: None }))
}
