//! Rebuilds the model from the state that the hardware holds. A value that is out of range is replaced by one in range.

use sandgate::geometry::{HEIGHT, WIDTH};
use sandgate::{ScanCodes, State};
use waterfall_facts::controls::{MAX_FLOW, MAX_GRAVITY, REPORT};
use waterfall_facts::{Rect, SLOTS, SPOUT, Settings, WHOLE};
use waterfall_model::Waterfall;

use super::layout::{on_screen, words};
use super::scene::MAX_LAUNCH;

pub fn restore(state: &State) -> Waterfall {
    let mut waterfall = Waterfall::new(settings(state), &[]);
    let (register, controls) = (|name: &str| state.register(name), &mut waterfall.controls);
    controls.is_paused = register("paused") != 0;
    controls.decoder = ScanCodes::restored(register);
    controls.held = register("held keys") as u8 & 0b1111;
    waterfall.slots = words(state).iter().map(on_screen).collect();
    waterfall.self_test = waterfall.self_test.restored(register);
    waterfall.random = register("random");
    waterfall.is_odd_frame = register("bank") != 0;
    waterfall.report_line = REPORT.len().min(register("report line") as usize);
    waterfall
}

fn settings(state: &State) -> Settings {
    let up_to = |name: &str, most: i32| state.register(name).min(most as u32) as i32;
    let pair = |name: &str, most: i32| ["x", "y"].map(|axis| up_to(&format!("{name} {axis}"), most));
    let rect = |name: &str| {
        let edge = |edge: &str| up_to(&format!("{name} {edge}"), i32::MAX);
        let [left, top, right, bottom] = ["left", "top", "right", "bottom"].map(edge);
        let is_on_screen = left <= right && right < WIDTH as i32 && top <= bottom && bottom < HEIGHT as i32;
        is_on_screen.then_some(Rect { left, top, right, bottom })
    };
    let placed = up_to("first slot", SLOTS as i32);
    Settings {
        placed,
        particles: (up_to("end slot", SLOTS as i32) - placed).max(0),
        flow: up_to("flow", MAX_FLOW),
        gravity: up_to("gravity", MAX_GRAVITY),
        keep: pair("keep", WHOLE),
        bounce: pair("bounce", WHOLE),
        scatter: up_to("scatter", WHOLE),
        source: [up_to("source x", WIDTH as i32 - SPOUT[0]), up_to("source y", HEIGHT as i32 - SPOUT[1])],
        // The register holds a signed speed in 15 bits, so the shifts extend its sign.
        launch: pair("launch", 0x7FFF).map(|speed| (speed << 17 >> 17).clamp(-MAX_LAUNCH, MAX_LAUNCH)),
        bar: rect("bar").unwrap_or(Settings::DEFAULT.bar),
        solids: std::array::from_fn(|solid| rect(&format!("solid {solid}")).unwrap_or(Rect::EMPTY)),
    }
}
