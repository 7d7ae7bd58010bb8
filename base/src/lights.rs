//! The board's LEDs and 7-segment displays.

use serde::{Deserialize, Serialize};

/// Each character's segments, by their usual letters: a is the top, b to f run clockwise, g is the middle.
#[rustfmt::skip]
const FONT: [(char, &str); 19] = [
    ('0', "abcdef"), ('1', "bc"), ('2', "abdeg"), ('3', "abcdg"), ('4', "bcfg"), ('5', "acdfg"), ('6', "acdefg"),
    ('7', "abc"), ('8', "abcdefg"), ('9', "abcdfg"), ('A', "abcefg"), ('B', "cdefg"), ('C', "adef"),
    ('D', "bcdeg"), ('E', "adefg"), ('F', "aefg"), ('P', "abefg"), ('-', "g"), (' ', ""),
];

/// What the board's red LEDs and its eight 7-segment displays show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lights {
    /// Bit n is set while LEDRn is lit.
    pub leds: u32,
    /// One character for each display, from HEX7 on the left to HEX0. A pattern that is no known character reads as `?`.
    pub text: String,
}

impl Default for Lights {
    /// Every LED and every segment is dark.
    fn default() -> Self {
        Self::from_pins(0, u64::MAX)
    }
}

impl Lights {
    /// Decodes the levels of the pins. `segments_n` has seven bits for each display, with segment a of HEX0 in bit 0.
    /// A segment is lit while its bit is 0.
    pub fn from_pins(leds: u32, segments_n: u64) -> Self {
        let read = |display: u64| {
            let lit: String = ('a'..='g')
                .zip(7 * display..)
                .filter(|(_, pin)| segments_n >> pin & 1 == 0)
                .map(|(name, _)| name)
                .collect();
            FONT.iter().find(|(_, segments)| *segments == lit).map_or('?', |(character, _)| *character)
        };
        Self { leds, text: (0..8).rev().map(read).collect() }
    }

    /// The segments that spell the text, in the order of [`from_pins`](Self::from_pins), with a bit set for each that is
    /// lit. An unknown character has the three horizontal ones.
    pub fn segments(&self) -> u64 {
        self.text.chars().fold(0, |bits, shown| {
            let lit = FONT.iter().find(|(character, _)| *character == shown).map_or("adg", |(_, lit)| lit);
            lit.bytes().fold(bits << 7, |bits, segment| bits | 1 << (segment - b'a'))
        })
    }
}

impl std::fmt::Display for Lights {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\"{}\" with LEDs {:018b}", self.text, self.leds)
    }
}
