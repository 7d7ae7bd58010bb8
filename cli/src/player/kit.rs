//! What the window offers for a design on a board.

use sandgate_constraints::{Board, Signal};
use sandgate_outside::Controls;
use sandgate_sim::Model;
use sandgate_window::{Kit, Parts};

use crate::Design;

const SEGMENTS: usize = 7;
const DISPLAYS: usize = 8;

pub fn of_design(title: String, design: &dyn Design, model: &mut dyn Model, board: &Board) -> Kit {
    let parts = |is_shifted: bool| {
        let mask = |name: &str| board.mask_when(Signal::named(name), is_shifted);
        let displays = (0..DISPLAYS).map(|it| u64::from(mask(&format!("displays_{it}"))) << (SEGMENTS * it));
        Parts {
            switches: mask("switches"),
            buttons: mask("buttons_n"),
            leds: mask("leds"),
            green_leds: 0,
            segments: displays.sum(),
        }
    };
    let (tools, palette) =
        model.editor().map(|editor| (editor.tools(), editor.palette())).unwrap_or_default();
    Kit {
        title,
        is_outside: false,
        tools,
        palette,
        keys: design.controls(),
        board: board.title.clone(),
        parts: parts(false),
        shifted: Some(parts(true)).filter(|shifted| *shifted != parts(false)),
    }
}

pub fn of_outside(title: String, controls: Controls) -> Kit {
    let lowest = |count: usize| (1_u64 << count) - 1;
    let [switches, buttons, leds, green_leds] =
        [controls.switches, controls.buttons, controls.leds, controls.green_leds]
            .map(|count| lowest(count) as u32);
    let parts = Parts { switches, buttons, leds, green_leds, segments: lowest(SEGMENTS * controls.displays) };
    Kit { title, is_outside: true, parts, ..Kit::default() }
}
