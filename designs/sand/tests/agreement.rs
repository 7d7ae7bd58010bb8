//! The RTL agrees with the model.

use fastrand::Rng;
use sandgate::Input;
use sandgate_sand::facts::controls::{Control, switch};
use sandgate_sand::facts::{ElementSet, RuleSet};

use crate::common::Desk;
use crate::sand::draft::Draft;
use crate::sand::random;

const ALIEN: &str = include_str!("data/alien.toml");

#[test]
fn on_the_classic_scenes() {
    Desk::new().sandgate("diff reactions random power-up self-test").exits(0).says("18 of 18 rules");
}

/// CI runs these on lanes.
#[test]
#[ignore = "make test-slow"]
fn slow_on_the_long_classic_scenes() {
    Desk::new().sandgate("diff keyboard board troll demo").exits(0).says("keyboard: 350 frames agree");
}

#[test]
fn on_the_pyro_scenes() {
    let desk = Desk::new();
    desk.sandgate("diff pyro-reactions pyro-random pyro-keys").exits(0).says("74 of 74 rules");
    desk.sandgate("diff demolition volcano fireworks fountain --from 250 --frames 255").exits(0);
}

#[test]
fn the_control_scenes_use_every_key_switch_and_button() {
    let parse = |text| Draft::parse(text).unwrap();
    let [keyboard, pyro_keys, board] = [
        include_str!("../scenes/keyboard.toml"),
        include_str!("../scenes/pyro-keys.toml"),
        include_str!("../scenes/board.toml"),
    ]
    .map(parse);

    let sent: Vec<u8> = keyboard.script.inputs.values().flat_map(|inputs| inputs.bytes.clone()).collect();
    for (control, name) in Control::ALL {
        let press = control.key().press();
        assert!(sent.windows(press.len()).any(|bytes| bytes == press), "{name} is never pressed");
    }
    for scene in [keyboard, pyro_keys] {
        let mut game = scene.game_at(0);
        let choose = |frame| {
            scene.advance(&mut game, frame);
            game.controls().element
        };
        let chosen: ElementSet = (1..=scene.script.frames).map(choose).collect();
        for (element, spec) in
            scene.stage.rules.iter().filter(|(element, _)| scene.stage.rules.key_for(*element).is_some())
        {
            assert!(chosen.contains(element), "{} is never chosen", spec.name);
        }
    }
    let in_board_mode =
        board.script.inputs.values().filter(|inputs| inputs.switches >> switch::SW_BOARD & 1 == 1);
    let used = in_board_mode.fold((0, 0), |used, inputs| (used.0 | inputs.switches, used.1 | inputs.buttons));
    assert_eq!(used, ((1 << Input::SWITCHES) - 1, (1 << Input::BUTTONS) - 1));
}

fn diff_random_play(rules: &RuleSet, rng: &mut Rng, frames: u32) {
    let desk = Desk::new();
    let (image, mut scene) = (random::world(rng, rules), random::play(rng, rules, frames));
    scene.stage.image = image;
    desk.write("play.toml", scene.to_toml());
    desk.sandgate("diff play.toml").exits(0);
}

#[test]
fn on_rules_that_are_nothing_like_classic() {
    diff_random_play(&RuleSet::parse("alien", ALIEN).unwrap(), &mut Rng::with_seed(1), 40);
}

/// Each has a seed, and a count of elements.
fn diff_random_rules(files: &[(u64, usize)]) {
    for (seed, count) in files {
        let rng = &mut Rng::with_seed(*seed);
        diff_random_play(&random::rules(rng, *count), rng, 8);
    }
}

#[test]
fn on_random_rule_files() {
    diff_random_rules(&[(2, 16), (3, 17), (4, 64)]);
}

#[test]
#[ignore = "make test-slow"]
fn slow_on_random_rule_files_with_few_elements() {
    diff_random_rules(&[(1, 3), (5, 8), (6, 9)]);
}

fn diff_random_rules_with_momentum(seed: u64, count: usize) {
    let rng = &mut Rng::with_seed(seed);
    diff_random_play(&random::rules_with_momentum(rng, count), rng, 6);
}

#[test]
fn on_random_rules_with_momentum() {
    diff_random_rules_with_momentum(2, 32);
}

#[test]
#[ignore = "make test-slow"]
fn slow_on_random_rules_with_momentum_and_few_elements() {
    diff_random_rules_with_momentum(1, 8);
}

#[test]
fn on_the_de2_115() {
    let desk = Desk::new();
    desk.sandgate("diff random power-up --frames 6 --board de2-115").exits(0);
    desk.sandgate("diff pyro-random --frames 4 --board de2-115").exits(0);
}

#[test]
fn whatever_the_registers_hold_at_power_up() {
    let desk = Desk::new();
    for seed in 1..=6 {
        desk.sandgate(&format!("diff power-up pyro-random --frames 2 --seed {seed}")).exits(0);
    }
}

#[test]
#[ignore = "make test-slow"]
fn slow_as_a_synthesized_netlist() {
    Desk::new().sandgate("diff random power-up pyro-random --frames 2 --netlist").exits(0);
}

/// Each start is chosen so that different state registers must carry over.
#[test]
fn when_started_in_mid_scene() {
    let desk = Desk::new();
    desk.write(
        "prefix.toml",
        "input = [{ frame = 1, press = 'left', bytes = [0xE0, 0xF0] }, { frame = 2, bytes = [0x6B] }]",
    );
    for (scene, from) in
        [("keyboard", 50), ("troll", 12), ("troll", 33), ("board", 14), ("self-test", 15), ("prefix.toml", 1)]
    {
        desk.sandgate(&format!("diff {scene} --from {from} --frames {}", from + 3)).exits(0);
    }
}

#[test]
fn far_into_a_scene_without_simulating_up_to_it() {
    let desk = Desk::new();
    desk.write(
        "calm.toml",
        "faucets = [0, 0, 0, 0]\npaint = [{ element = 'torch', rect = [9, 9, 9, 9] }]\nframes = 2",
    );
    desk.sandgate("diff calm.toml --from 100000").exits(0).says("(100001 to 100002)");
}

#[test]
fn slices_and_shards_cover_every_frame_once() {
    let desk = Desk::new();
    desk.sandgate("diff demo --frames 7 --slice --jobs 3").passes_in_slices().says("7 frames agree (1 to 7)");
    desk.sandgate("diff demo --frames 5 --shard 1/2").passes_in_slices().says("(1 to 2)");
    desk.sandgate("diff demo --frames 5 --shard 2/2").passes_in_slices().says("(3 to 5)");
    let dealt =
        desk.sandgate("diff demo random troll --frames 1 --shard 2/2").passes_in_slices().says("random");
    assert!(!dealt.stdout.contains("demo") && !dealt.stdout.contains("troll"));
    desk.sandgate("diff demo --frames 1 --shard 2/2").exits(2).says("zero frames");
    desk.sandgate("diff demo --shard 3/2").exits(2);
}

#[test]
fn sim_draws_the_same_pictures_on_either_engine() {
    let desk = Desk::new();
    for engine in ["rtl", "model"] {
        desk.sandgate(&format!("sim troll --frames 4 --engine {engine} --out {engine}")).exits(0);
    }
    let read = |path: String| std::fs::read(desk.path(&path)).unwrap();
    let [rtl, model] =
        ["rtl", "model"].map(|engine| ["world", "screen"].map(|name| read(format!("{engine}/{name}.png"))));
    assert!(rtl == model && rtl[0] != rtl[1]);
}
