//! Reads single values. Any spelling that can mean only one thing is accepted, with quotes or without.

use std::fmt::Display;
use std::ops::RangeInclusive;

use toml::de::DeValue;

use super::{InputError, Value};

/// Up to here, an `f64` holds every whole number.
const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

impl<'a> Value<'a> {
    /// Reads a string. Fails for anything else, even a number.
    pub fn text(self) -> Result<&'a str, InputError> {
        self.value.get_ref().as_str().ok_or_else(|| self.must_be("text in quotes"))
    }

    /// Reads `true` or `false`. In quotes, either may be in any letter case.
    pub fn flag(self) -> Result<bool, InputError> {
        let quoted = || self.spelling()?.to_ascii_lowercase().parse().ok();
        self.value.get_ref().as_bool().or_else(quoted).ok_or_else(|| self.must_be("true or false"))
    }

    /// Reads a whole number within `range`. `12`, `"12"` and `12.0` are all accepted.
    pub fn integer<T: TryFrom<i64> + PartialOrd + Display>(
        self,
        range: RangeInclusive<T>,
    ) -> Result<T, InputError> {
        self.whole()
            .and_then(|number| T::try_from(number).ok())
            .filter(|number| range.contains(number))
            .ok_or_else(|| self.must_be(format!("a whole number from {} to {}", range.start(), range.end())))
    }

    /// Reads a number from 0 to 1, such as 0.75, "3/4" or "75%".
    pub fn share(self) -> Result<f64, InputError> {
        self.ratio()
            .filter(|share| (0.0..=1.0).contains(share))
            .ok_or_else(|| self.must_be("from 0 to 1, such as 0.75, \"3/4\" or \"75%\""))
    }

    /// Reads a number within `range`, such as -1.5 or "1/3".
    pub fn number(self, range: RangeInclusive<f64>) -> Result<f64, InputError> {
        self.ratio()
            .filter(|number| range.contains(number))
            .ok_or_else(|| self.must_be(format!("a number from {} to {}", range.start(), range.end())))
    }

    /// Reads one of the `words`, in any letter case, and returns the value that is paired with it. `kind` says in an
    /// error what the words name, such as "family".
    pub fn word<T: Copy>(self, kind: &str, words: &[(&str, T)]) -> Result<T, InputError> {
        let text = self.spelling().map_or_else(|| self.text(), Ok)?;
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
        found
            .map(|(_, meaning)| *meaning)
            .ok_or_else(|| self.unknown(kind, words.iter().map(|(word, _)| *word)))
    }

    /// Returns the text of a string, or the digits of a decimal number. Any other value gives `None`.
    pub fn spelling(self) -> Option<&'a str> {
        match self.value.get_ref() {
            DeValue::String(text) => Some(text),
            DeValue::Float(number) => Some(number.as_str()),
            DeValue::Integer(number) if number.radix() == 10 => Some(number.as_str()),
            _ => None,
        }
    }

    fn whole(self) -> Option<i64> {
        if let Some(number) = self.value.get_ref().as_integer() {
            return i64::from_str_radix(number.as_str(), number.radix()).ok();
        }
        // In much of the world 1.000 means a thousand, so it is refused and not read as 1.
        let number = decimal(self.spelling().filter(|digits| !digits.trim().ends_with(".000"))?)?;
        (number.fract() == 0.0 && number.abs() < EXACT).then_some(number as i64)
    }

    fn ratio(self) -> Option<f64> {
        let Some(text) = self.spelling() else { return self.whole().map(|number| number as f64) };
        let percentage = || Some((text.trim_end().strip_suffix('%')?, "100"));
        let (numerator, denominator) = text.split_once('/').or_else(percentage).unwrap_or((text, "1"));
        Some(decimal(numerator)? / decimal(denominator)?)
    }
}

fn decimal(text: &str) -> Option<f64> {
    text.trim().parse().ok()
}
