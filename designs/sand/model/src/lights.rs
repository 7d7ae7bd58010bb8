//! The game's settings on the board's lights.

use sand_facts::controls::switch::{SW_BOARD, SW_DRAW, SW_PAUSE, SW_RADIUS};
use sandgate_base::Lights;

use crate::controls::Controls;

impl Controls {
    pub(crate) fn lights(&self) -> Lights {
        let (element, radius, paused) = (self.element.0, self.radius, self.stands_still());
        let [a, b, c, d] = self.faucets;
        let settings = || format!("{element:02X}{}{radius:X}{a}{b}{c}{d}", if paused { 'P' } else { ' ' });
        let text = self.self_test.text().unwrap_or_else(settings);
        let flags = [(SW_PAUSE, paused), (SW_BOARD, self.switch_is_up(SW_BOARD)), (SW_DRAW, self.drawing)];
        let flags: u32 = flags.into_iter().map(|(led, lit)| u32::from(lit) << led).sum();
        Lights { leds: flags | u32::from(radius) << SW_RADIUS | u32::from(element), text }
    }
}
