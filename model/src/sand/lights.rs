//! The game's settings on the board's lights.

use sandgate_rules::sand::controls::switch::{SW_BOARD, SW_DRAW, SW_PAUSE, SW_RADIUS};

use crate::Lights;
use crate::sand::controls::{Controls, Mode};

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
}
