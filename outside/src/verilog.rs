//! Just enough of Verilog's syntax to find modules and to rewrite them.
//!
//! Nothing here refuses a text. What it cannot follow it leaves alone, for Verilator to judge. No rewrite adds or
//! removes a line, so Verilator's messages point at the user's own.

pub mod blocking;
pub mod blocks;
mod declarations;
mod floating;
pub mod modules;
pub mod resets;
mod scope;
pub mod slips;
mod statements;

use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::pattern;

/// A text cut into words, with the changes that have been made to it. Reading always gives the words as they were.
pub struct Text<'a> {
    text: &'a str,
    words: Vec<Word>,
}

struct Word {
    span: Range<usize>,
    /// The index of the word after this one, or after its closing bracket if it opens one.
    end: usize,
    change: Option<Box<Change>>,
}

#[derive(Default)]
struct Change {
    before: String,
    instead: Option<String>,
    after: String,
}

impl<'a> Text<'a> {
    pub fn new(text: &'a str) -> Self {
        static WORD: LazyLock<Regex> = LazyLock::new(|| {
            let skipped = r"//.*|/\*(?s:.*?)\*/|\(\*\s*[a-zA-Z_](?s:.*?)\*\)";
            let number = r"(?:[0-9][0-9_]*[ \t]*)?'[sS]?[bodhBODH][ \t]*[0-9a-fA-FxXzZ?_]+";
            let real = r"[0-9][0-9_]*\.[0-9][0-9_]*";
            let operator = r"<<<?=|>>>?=|[=!]==?|[<>]=|::|&&|\|\||\+\+|--|[-+*/%&|^]=";
            pattern(&format!(
                r#"{skipped}|"(?:[^"\\\n]|\\.)*"|\\\S+|{number}|{real}|`?[a-zA-Z0-9_$]+|{operator}|\S"#
            ))
        });
        let (mut words, mut open) = (Vec::<Word>::new(), Vec::new());
        for found in WORD.find_iter(text) {
            let end = words.len() + 1;
            match found.as_str() {
                word if ["//", "/*", "(*"].iter().any(|start| word.starts_with(start)) => continue,
                "(" | "[" | "{" => open.push(words.len()),
                ")" | "]" | "}" => open.pop().into_iter().for_each(|start| words[start].end = end),
                _ => {}
            }
            words.push(Word { span: found.range(), end, change: None });
        }
        Self { text, words }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// The word at this index, which is empty past either end.
    pub fn word(&self, at: usize) -> &'a str {
        self.words.get(at).map_or("", |word| &self.text[word.span.clone()])
    }

    pub fn before(&self, at: usize) -> &'a str {
        self.word(at.wrapping_sub(1))
    }

    pub fn is(&self, at: usize, words: &[&str]) -> bool {
        words.contains(&self.word(at))
    }

    pub fn is_name(&self, at: usize) -> bool {
        self.word(at).starts_with(|letter: char| letter.is_ascii_alphabetic() || "_\\".contains(letter))
    }

    /// The index after a word, or after the brackets that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.words.get(at).map_or(at + 1, |word| word.end)
    }

    /// The words between the bracket at this index and its partner.
    pub fn inside(&self, bracket: usize) -> Range<usize> {
        bracket + 1..(self.after(bracket) - 1).max(bracket + 1)
    }

    /// The indexes in `range` that are not inside brackets.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        let end = range.end.min(self.len());
        std::iter::successors(Some(range.start), |at| Some(self.after(*at))).take_while(move |at| *at < end)
    }

    /// The first of these `words` from `start` on that is not inside brackets, or else the end of the text.
    pub fn find(&self, start: usize, words: &[&str]) -> usize {
        self.outermost(start..self.len()).find(|at| self.is(*at, words)).unwrap_or(self.len())
    }

    /// The opening brackets of the indexes or dimensions that follow a name.
    pub fn selects(&self, name: usize) -> Vec<usize> {
        self.outermost(name + 1..self.len()).take_while(|at| self.word(*at) == "[").collect()
    }

    /// Cuts a range at its outermost commas.
    pub fn items(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let ends = self.outermost(range.clone()).filter(|at| self.word(*at) == ",").chain([range.end]);
        ends.scan(range.start, |start, end| Some(std::mem::replace(start, end + 1)..end)).collect()
    }

    /// The words of a range as they were, on one line.
    pub fn quote(&self, range: Range<usize>) -> String {
        range.flat_map(|at| [self.word(at), " "]).collect()
    }

    /// The words of a range as they now stand, without what has been put round them.
    pub fn quote_changed(&self, range: Range<usize>) -> String {
        range.flat_map(|at| [self.current(at), " "]).collect()
    }

    /// A word as it now stands.
    pub fn current(&self, at: usize) -> &str {
        let instead = self.words.get(at).and_then(|word| word.change.as_ref()?.instead.as_deref());
        instead.unwrap_or(self.word(at))
    }

    pub fn line(&self, at: usize) -> usize {
        self.text[..self.words.get(at).map_or(0, |word| word.span.start)].matches('\n').count() + 1
    }

    pub fn replace(&mut self, at: usize, instead: impl Into<String>) {
        self.change(at, |change| change.instead = Some(instead.into()));
    }

    pub fn remove(&mut self, range: Range<usize>) {
        range.for_each(|at| self.replace(at, ""));
    }

    /// Removes an item of a list, with the comma that follows it.
    pub fn remove_item(&mut self, item: Range<usize>) {
        self.remove(item.start..item.end + usize::from(self.word(item.end) == ","));
    }

    /// Puts text round a range, outside anything that was put round it before.
    pub fn wrap(&mut self, range: Range<usize>, before: &str, after: &str) {
        self.change(range.start, |change| change.before.insert_str(0, before));
        self.append(range.end.wrapping_sub(1), after);
    }

    pub fn append(&mut self, at: usize, after: &str) {
        self.change(at, |change| change.after += after);
    }

    fn change(&mut self, at: usize, change: impl FnOnce(&mut Change)) {
        if let Some(word) = self.words.get_mut(at) {
            change(word.change.get_or_insert_default());
        }
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut copied = 0;
        for (at, Word { span, change, .. }) in self.words.iter().enumerate() {
            let Some(change) = change else { continue };
            write!(
                f,
                "{} {} {} {} ",
                &self.text[copied..span.start],
                change.before,
                self.current(at),
                change.after
            )?;
            copied = span.end;
        }
        f.write_str(&self.text[copied..])
    }
}
