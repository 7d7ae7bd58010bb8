//! The board's LEDs and 7-segment displays.

use sandgate_rules::controls::switch::{SW_BOARD, SW_DRAW, SW_PAUSE, SW_RADIUS};
use serde::{Deserialize, Serialize};

use crate::controls::{Controls, Mode};

/// Each character's segments, by their usual letters: a is the top, b to f run clockwise, g is the middle.
#[rustfmt::skip]
const FONT: [(char, &str); 19] = [
    ('0', "abcdef"), ('1', "bc"), ('2', "abdeg"), ('3', "abcdg"), ('4', "bcfg"), ('5', "acdfg"), ('6', "acdefg"),
    ('7', "abc"), ('8', "abcdefg"), ('9', "abcdfg"), ('A', "abcefg"), ('B', "cdefg"), ('C', "adef"),
    ('D', "bcdeg"), ('E', "adefg"), ('F', "aefg"), ('P', "abefg"), ('-', "g"), (' ', ""),
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lights {
    /// Bit n is set while LEDRn is lit.
    pub leds: u32,
    /// HEX7 to HEX0.
    pub text: String,
}

impl Lights {
    pub(crate) fn of(controls: &Controls) -> Self {
        let (element, radius, paused) = (controls.element.0, controls.radius, controls.stands_still());
        let [a, b, c, d] = controls.faucets;
        let text = match controls.mode {
            Mode::Playing => format!("{element:02X}{}{radius:X}{a}{b}{c}{d}", if paused { 'P' } else { ' ' }),
            Mode::Testing => "-".repeat(8),
            Mode::Tested => format!("{:08X}", controls.signature),
        };
        let flags =
            [(SW_PAUSE, paused), (SW_BOARD, controls.switch_is_up(SW_BOARD)), (SW_DRAW, controls.drawing)];
        let flags: u32 = flags.into_iter().map(|(led, lit)| u32::from(lit) << led).sum();
        Self { leds: flags | u32::from(radius) << SW_RADIUS | u32::from(element), text }
    }

    /// Reads the pins: seven to a display with HEX0 lowest, each lighting its segment on 0.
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
}

impl std::fmt::Display for Lights {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\"{}\" with LEDs {:018b}", self.text, self.leds)
    }
}
