//! The benchmark's sections on sand's models.

#[path = "tests/draft.rs"]
#[allow(dead_code, reason = "the tests use the rest of it")]
mod draft;

use sandgate_base::Input;
use sandgate_sand::model::{Game, Method};

use self::draft::Draft;
use crate::{RULE_SETS, TURNS, fastest, time};

/// 30% of the cells hold sand or water, over a floor.
const FALLING: &str = r#"paint = [
    { element = "sand",  rect = [0, 0, 640, 479], density = 0.1765 },
    { element = "water", rect = [0, 0, 640, 479], density = 0.15 },
    { element = "wall",  rect = [0, 479, 640, 1] },
]
"#;
/// A third of the screen is a column of water, which collapses.
const SURGING: &str = r#"rules = "momentum"
paint = [{ element = "water", rect = [0, 159, 320, 320] }, { element = "wall", rect = [0, 479, 640, 1] }]
"#;
const SETTLING_FRAMES: u32 = 6000;

pub fn falling(rules: &str) -> Draft {
    Draft::parse(&format!("rules = '{rules}'\n{FALLING}")).unwrap()
}

/// The seconds that a frame takes by each method, over 100 frames of a scene's world from `frame` on.
fn time_methods(mut scene: Draft, frame: u32) -> [f64; 3] {
    const FRAMES: u32 = 100;
    scene.stage.faucets = [0; 4];
    let (world, mut endings) = (scene.game_at(frame).world().clone(), Vec::new());
    let seconds = fastest(TURNS, |contestant| {
        let method = [Method::Plain, Method::Fast, Method::Portable][contestant];
        let mut game = Game::new(&scene.stage.rules, world.clone(), [0; 4]).using(method);
        let elapsed = time(|| (0..FRAMES).for_each(|_| game.advance(&Input::default())));
        endings.push(game.world().clone());
        elapsed / FRAMES
    });
    assert!(endings.iter().all(|ending| *ending == endings[0]), "the methods disagree");
    seconds
}

pub fn model() {
    for rules in RULE_SETS {
        for (state, frame) in [("falling", 0), ("settled", SETTLING_FRAMES)] {
            let [plain, fast, portable] = time_methods(falling(rules), frame);
            println!(
                "model    {rules:8}{state}: {:.1}x the plain loop ({:.2} ms against {:.3} ms a frame); portable {:.1}x",
                plain / fast,
                plain * 1e3,
                fast * 1e3,
                plain / portable
            );
        }
    }
}

pub fn momentum() {
    let surging = Draft::parse(SURGING).unwrap();
    for (state, scene) in [("falling", falling("momentum")), ("surging", surging)] {
        let [plain, fast, portable] = time_methods(scene, 0);
        println!(
            "model    momentum, {state}: {:.1}x the plain loop, or {:.0} frames a second; portable {:.0}",
            plain / fast,
            1.0 / fast,
            1.0 / portable
        );
    }
}
