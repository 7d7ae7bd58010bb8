//! Rebuilds the game from the state that the hardware holds. A value that is out of range is replaced by one in range.

use sand_facts::controls::{Control, MAX_FAUCET_SIZE, MAX_RADIUS};
use sand_facts::troll::{FRAMES, FRAMES_PER_PICTURE};
use sand_facts::{Element, RuleSet};
use sand_model::momentum::Physics;
use sand_model::{Controls, FRAME_COUNT, Game, Keyboard};
use sandgate::geometry::{HEIGHT, Point, WIDTH};
use sandgate::{Input, ScanCodes, State};

use super::{Cells, field};

pub fn restore(rules: &RuleSet, state: &State) -> Game {
    let mut world = Cells(rules.clone()).world(state);
    if let Some(physics) = rules.momentum().map(Physics::new) {
        Point::all().for_each(|point| world.put(point, physics.tamed(world.cell(point), Some)));
    }
    let field = rules.momentum().map(|_| field::read(&state.memory)).unwrap_or_default();
    Game::new(rules, world, [0; 4]).with_controls(controls(rules, state)).with_field(field)
}

fn controls(rules: &RuleSet, state: &State) -> Controls {
    let up_to = |name: &str, most: usize| most.min(state.register(name) as usize);
    let byte = |name: &str, most: u8| up_to(name, most.into()) as u8;
    let flag = |name: &str| state.register(name) != 0;
    let troll_age = byte("troll changes", FRAMES / FRAMES_PER_PICTURE - 1) * FRAMES_PER_PICTURE
        + byte("troll ticks", FRAMES_PER_PICTURE - 1);
    Controls {
        frame: state.register("frame") % FRAME_COUNT,
        self_test: Controls::at_power_up(rules).self_test.restored(|name| state.register(name)),
        cursor: Point::new(up_to("cursor x", WIDTH - 1), up_to("cursor y", HEIGHT - 1)),
        radius: byte("radius", MAX_RADIUS),
        element: Element(up_to("element", rules.elements.len() - 1) as u8),
        faucets: std::array::from_fn(|faucet| byte(&format!("faucet {faucet}"), MAX_FAUCET_SIZE)),
        // `drawing` is not part of the state, because each update works it out from the keys and switches.
        drawing: false,
        paused: flag("paused"),
        troll_age: flag("troll runs").then_some(troll_age),
        troll_waits: flag("troll waits"),
        switches: up_to("switches", (1 << Input::SWITCHES) - 1) as u32,
        keyboard: Keyboard {
            decoder: ScanCodes::restored(|name| state.register(name)),
            held: up_to("held controls", (1 << Control::ALL.len()) - 1) as u16,
            // A key's code has nine bits: a byte, and a bit that says whether the key is extended.
            held_element_key: Some(up_to("held element key", 0x1FF) as u16).filter(|code| *code != 0),
        },
    }
}
