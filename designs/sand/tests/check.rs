//! From an invented rule to verified hardware, and from a mismatch to its cause.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use sandgate::Design;
use sandgate_base::Input;
use sandgate_base::document::Document;
use sandgate_base::geometry::Point;
use sandgate_sand::facts::{Element, RuleSet};
use sandgate_sand::{Cells, Sand};
use sandgate_sim::Devices;
use sandgate_sim::saved::{Saved, Start};
use serde_json::Value;

use crate::common::{Desk, Edit, in_folder, project, scene, with_edits};

#[test]
fn sound_hardware_passes_with_everything_covered() {
    let desk = Desk::new();
    desk.sandgate("check --rules pyro --frames 6 --require-coverage --junit results.xml")
        .exits(0)
        .says("74 of 74 rules and 39 of 39")
        .says("troll-2.toml: 3 frames agree")
        .says("self-test.toml: 20 frames agree")
        .says("ok      link: ");
    assert!(
        desk.read("results.xml").contains("name=\"link\"")
            && desk.read("out/check/report.html").contains(">link passed<")
    );
}

#[test]
fn rules_that_can_never_fire_are_named_and_are_no_gap() {
    let desk = Desk::new();
    let dead = "{ cell = 'glass', count = { of = 'sand', at_least = 4 }, becomes = 'blank' },
        { cell = 'glass', count = { of = 'sand', exactly = 6 }, becomes = 'wall' },
        { cell = 'wall', count = [{ of = 'sand', at_least = 5 }, { of = 'wall', at_least = 4 }], becomes = 'blank' },
    ]";
    let workshop = include_str!("data/workshop.toml");
    desk.write("mine.toml", format!("{}{dead}", workshop.trim_end().trim_end_matches(']')));
    desk.sandgate("check --rules mine.toml --frames 6 --require-coverage")
        .exits(0)
        .says("2 of 4 rules and 7 of 7")
        .says("line 21: glass with exactly 6 of its 8 neighbours sand -> wall: can never be used, as earlier rules")
        .says("can never be used, as its counts cannot all hold");
}

/// The name of the scene that `check` stops at, and its mismatch.
fn failure(design: &str, fault: Edit) -> (String, Value) {
    let results =
        in_folder(&with_edits(project(design, "de2"), &[fault])).json("check --rtl project --frames 1", 1);
    let failed = results["scenes"].as_array().unwrap().last().unwrap();
    assert!(failed["passed"] == false && results["passed"] == false && failed["reproduce"].is_string());
    (failed["scene"].as_str().unwrap().to_owned(), failed["mismatch"].clone())
}

#[test]
fn a_deaf_serial_port_fails() {
    let (scene, mismatch) = failure("classic", ("DE2_TOP", ".uart_rx(UART_RXD)", ".uart_rx(1'b1)"));
    assert_eq!([&*scene, mismatch["cause"].as_str().unwrap()], ["link", "the board does not answer"]);
}

/// A wrong ink would change some pixel of each word, and so would a word that is wrongly clear.
#[test]
fn the_trials_show_each_of_the_trolls_pictures_over_two_colours() {
    for name in ["classic", "momentum", "life"] {
        let (rules, mut shown) = (RuleSet::built_in(name).unwrap(), BTreeSet::new());
        for (_, text) in Sand(rules.clone()).trials(0, 1).iter().filter(|(name, _)| name.starts_with("troll"))
        {
            let (mut scene, document) = (scene::parse(text), Document::parse("troll", text).unwrap());
            let saved =
                Saved::read(document.peek("saved").unwrap().unwrap(), &scene.power_up, Devices::default());
            let Start::Whole(start) = saved.unwrap().start(scene.start) else {
                panic!("{name}: the model refuses it")
            };
            scene.start = start;
            for state in (0..=scene.script.frames).map(|frame| scene.model_at(frame).state()) {
                let world = Cells(rules.clone()).world(&state);
                let is_striped = Point::all().all(|it| (world.get(it) == Element::BLANK) == (it.y % 2 == 1));
                let picture = state.register("troll changes") % 4;
                shown.extend((is_striped && state.register("troll runs") == 1).then_some(picture));
            }
        }
        assert_eq!(shown, [0, 1, 2, 3].into(), "{name}");
    }
}

#[test]
#[ignore = "make test-slow"]
fn slow_a_wrong_word_of_the_troll_or_a_broken_self_test_fails() {
    // Black in place of clear, in the first run of the first picture.
    let mut project = project("classic", "de2");
    let words = project.files.get_mut("rtl/TrollROM.mem").unwrap();
    *words = words.replacen("7f", "ff", 1);
    in_folder(&project)
        .sandgate("check --rtl project --frames 1")
        .exits(1)
        .says("troll-2.toml")
        .says("pixel (0, 0)");
    let (scene, _) = failure("classic", ("SelfTest_Signature", "32'h04c11db7", "32'h04c11db5"));
    assert!(scene.ends_with("self-test.toml"), "{scene}");
}

#[test]
fn diff_names_what_a_scene_leaves_out() {
    let desk = Desk::new();
    desk.write(
        "<i>.toml",
        "frames = 2\nfaucets = [1, 0, 0, 0]\npaint = { element = 'fire0', rect = [9, 9, 1, 1] }",
    );
    desk.sandgate("diff '<i>.toml'")
        .exits(0)
        .says("Coverage: 2 of 18 rules and 1 of 10 motions")
        .says("by line: 29, 30,");
    let gap = "line 29: blank near spout (around) -> water with chance 1/16: not used";
    desk.sandgate("diff '<i>.toml' --require-coverage --junit results.xml").exits(1).says(gap);
    let (page, junit) = (desk.read("out/diff/report.html"), desk.read("results.xml"));
    assert!(
        junit.contains("name=\"coverage\"")
            && junit.contains("failures=\"1\"")
            && junit.contains("line 29: blank")
    );
    assert!(page.contains("<td>29</td>") && page.contains("leave gaps") && !page.contains("<i>"));

    let [verilator, lanes] =
        ["verilator", "lanes"].map(|it| desk.json(&format!("diff '<i>.toml' --engine {it}"), 0));
    assert_eq!(verilator["coverage"], lanes["coverage"]);
    let goals = verilator["coverage"][0]["goals"].as_array().unwrap();
    let used = Vec::from_iter(goals.iter().filter(|goal| goal["reached"] == true).map(|goal| &goal["line"]));
    assert_eq!(used, [40, 44, 16]);
    desk.sandgate("diff reactions --require-coverage --frames 1").exits(1);
}

/// It holds for the Verilog too, which the make target shows in many minutes.
#[test]
fn no_rule_can_go_without_its_scenes_showing_it() {
    for name in ["classic", "pyro"] {
        let rules = RuleSet::built_in(name).unwrap();
        let drafts = Vec::from_iter(
            Sand(rules.clone())
                .trials(0, 1)
                .iter()
                .filter(|(name, _)| name.starts_with("rules"))
                .map(|(_, text)| super::draft::Draft::parse(text).unwrap()),
        );
        for (number, rule) in rules.rules.iter().enumerate() {
            let shows = drafts.iter().any(|draft| {
                let mut without = draft.clone();
                without.stage.rules.rules.remove(number);
                draft.game_at(1).world() != without.game_at(1).world()
            });
            assert!(shows, "{name}: line {}", rule.line);
        }
    }
}

fn assert_each_disabled_rule_is_named(name: &str, step: usize) {
    let lines =
        Vec::from_iter(RuleSet::built_in(name).unwrap().rules.iter().step_by(step).map(|rule| rule.line));
    sandgate_sim::pool::map(2, lines.iter(), |line| {
        let mut project = project(name, "de2");
        let text = project.files.get_mut("rtl/Particle_Reaction.v").unwrap();
        let comment = text.find(&format!("// Line {line}: ")).unwrap();
        text.insert_str(comment + text[comment..].find("if (").unwrap() + "if (".len(), "1'b0 && ");
        let results = in_folder(&project).json("check --rtl project --jobs 1", 1);
        let failed = results["scenes"].as_array().unwrap().last().unwrap();
        for found in [failed, &failed["shrunk"]] {
            assert_eq!(found["mismatch"]["visit"]["model_rule_line"], *line, "{name}: {failed}");
        }
    });
}

#[test]
fn some_disabled_rules_are_named() {
    assert_each_disabled_rule_is_named("classic", 18);
    assert_each_disabled_rule_is_named("pyro", 74);
}

#[test]
#[ignore = "compiles a design for each rule: make faults"]
fn every_disabled_rule_is_named() {
    ["classic", "pyro"].into_iter().for_each(|name| assert_each_disabled_rule_is_named(name, 1));
}

#[test]
fn a_movement_fault_late_in_a_long_scene_shrinks_to_a_few_cells() {
    let fault = ("Particle_Movement", "step_behind = window_behind == EL_BLANK;", "step_behind = 1'b0;");
    let desk = in_folder(&with_edits(project("classic", "de2"), &[fault]));
    let run = desk.sandgate("diff default --from 590 --rtl project --shrink").exits(1);
    let run = run
        .says("no rule fires, and the cell stays; nothing changes")
        .says("Shrunk to out/diff/default/shrunk.toml");
    let shrunk = super::draft::Draft::parse(&desk.read("out/diff/default/shrunk.toml")).unwrap();
    assert!(shrunk.script.frames <= 2 && shrunk.game_at(0).world().filled_cells().len() <= 20);
    desk.shell(
        run.stdout.lines().rfind(|line| line.ends_with("--trace")).unwrap().trim_end_matches("--trace"),
    )
    .exits(1);
    desk.sandgate("diff out/diff/default/shrunk.toml").exits(0);
}

#[test]
fn a_cause_tells_wrong_draws_from_a_wrong_window_and_from_the_memory() {
    let faults = [
        (("Chance_Source", "even_seed <= high[3:0];", "even_seed <= high[4:1];"), "but in the RTL draw 0 is"),
        (("Row_Store", ".write_data(was_above)", ".write_data(was_above & 4'd14)"), "in its window"),
        (
            ("Row_Writer", "{gathered[11:0], element}", "{gathered[11:0], element & 4'd14}"),
            "every visit agreed",
        ),
    ];
    for (fault, words) in faults {
        let desk = in_folder(&with_edits(project("classic", "de2"), &[fault]));
        desk.write(
            "pile.toml",
            "frames = 1\ninput = { press = ['left', 'v'], switch_up = 3 }\npaint = { element = 'sand', rect = [9, 9, 40, 40] }",
        );
        desk.sandgate("diff pile.toml --rtl project")
            .exits(1)
            .says(words)
            .says("input: press left, press v, SW3 up");
    }
}

/// The worlds of a built-in scene, from frame 0.
fn watch(name: &str, rules: &str, mut look: impl FnMut(u32, sandgate_sand::model::World) -> ControlFlow<()>) {
    let (scene, cells) = (scene::open(name), Cells(RuleSet::built_in(rules).unwrap()));
    let mut model = scene.model_at(0);
    _ = (0..).try_for_each(|frame| {
        look(frame, cells.world(&model.state())).map_continue(|()| model.advance(&Input::default()))
    });
}

#[test]
fn gospers_gun_has_period_30_and_the_diode_works_one_way() {
    let mut guns = Vec::new();
    watch("glider-gun", "life", |frame, world| {
        let cells = Vec::from_iter(world.filled_cells().into_iter().map(|(point, _)| point));
        assert!(frame % 30 != 0 || cells.len() as u32 == 36 + 5 * (frame / 30));
        guns.push(Vec::from_iter(cells.into_iter().filter(|point| point.y < 69)));
        if frame < 120 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert!((0..=120).all(|frame| (guns[frame] == guns[0]) == (frame % 30 == 0)));

    let (head, mut passed) = (RuleSet::built_in("wireworld").unwrap().element("head").unwrap(), [0, 0]);
    watch("diodes", "wireworld", |frame, world| {
        for (count, y) in passed.iter_mut().zip([220, 260]) {
            *count += usize::from(world.get(Point::new(330, y)) == head);
        }
        if frame < 300 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert!(passed[0] > 10 && passed[1] == 0, "{passed:?}");
}

#[test]
fn the_rtl_plays_life_and_wireworld() {
    let desk = Desk::new();
    desk.sandgate("diff glider-gun --from 26 --frames 31").exits(0);
    desk.sandgate("diff diodes --from 110 --frames 125 --require-coverage").exits(0);
}

#[test]
#[ignore = "make test-slow"]
fn slow_the_rtl_plays_the_r_pentomino_to_its_end() {
    Desk::new()
        .sandgate("diff r-pentomino --engine lanes --require-coverage")
        .passes_in_slices()
        .says("1103 frames agree");
}
