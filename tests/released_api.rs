//! A program written against the released libraries still works.
#![allow(deprecated)]

use std::ops::ControlFlow;

use sandgate_constraints::{Board, WriteStrobe, qsf, sdc};
use sandgate_gen::Project;
use sandgate_gen::verilog::translate;
use sandgate_model::{Inputs, self_test_signature};
use sandgate_rules::RuleSet;
use sandgate_rules::geometry::Point;
use sandgate_sim::Scene;
use sandgate_sim::bench::Request;
use sandgate_sim::compile::Build;
use sandgate_sim::diff::{Playback, Span, Verdict, diff};
use sandgate_sim::mismatch::Difference;
use sandgate_sim::rtl::Simulator;

use crate::common::{self, Desk, PROGRAM, replace};

const GRAIN: &str = "frames = 2\nfaucets = [0, 0, 0, 0]\ninput = { frame = 1, tap = '=' }
    paint = { element = 'sand', rect = [100, 50, 1, 1] }";
const SPAN: Span = Span { from: 0, to: 2 };

fn grain() -> Scene {
    Scene::parse("grain.toml".as_ref(), GRAIN, None).unwrap()
}

fn classic() -> Project {
    Project::generate(&RuleSet::default(), &Board::named("de2").unwrap()).unwrap()
}

fn simulator(project: &Project) -> Simulator {
    Simulator::build(PROGRAM.as_ref(), project, Build::Fast).unwrap()
}

#[test]
fn it_writes_the_project_that_gen_writes() {
    for (rules, board) in [("classic", "de2"), ("pyro", "de2-115")] {
        let desk = Desk::new();
        desk.sandgate(&format!("gen --rules {rules} --board {board} --out by-gen")).exits(0);
        let (rules, board) = (RuleSet::built_in(rules).unwrap(), Board::named(board).unwrap());
        let project = Project::generate(&rules, &board).unwrap().with_readme(self_test_signature(&rules));
        project.save(&desk.path("by-hand"), false).unwrap();
        assert!(common::snapshot(&desk.path("by-hand")) == common::snapshot(&desk.path("by-gen")));
        assert_eq!(Project::load(&desk.path("by-gen")).unwrap().rules, rules);

        let design = sandgate_hdl::design(&rules, &board).unwrap();
        let ports = translate(design.top.as_ref()).unwrap().ports;
        let settings = qsf("sandgate", &board, &ports, &Vec::from_iter(project.sources())).unwrap();
        let is_needed =
            |line: &&str| design.write_strobe == WriteStrobe::FallingEdge || !line.contains("|SRAM_Port:");
        assert!(settings.lines().filter(is_needed).eq(project.files["sandgate.qsf"].lines()));
        assert_eq!(sdc(&board, &ports, design.write_strobe), project.files["sandgate.sdc"]);
        assert_eq!(design.write_strobe == WriteStrobe::FallingEdge, board.tied_high.is_empty());
        assert!(board.vga_blank.starts_with("VGA_BLANK") && board.tied_low.len() == 4);
    }
}

#[test]
fn it_drives_the_rtl_a_frame_at_a_time() {
    let (scene, simulator) = (grain(), simulator(&classic()));
    assert_eq!(
        Scene::parse("again".as_ref(), &scene.to_string(), None).unwrap().inputs_at(2),
        scene.inputs_at(2)
    );
    let mut playback = Playback::start(&simulator, &scene, &scene.game_at(0), SPAN).unwrap();
    let seen = [(); 4].map(|()| playback.observe().unwrap());
    assert!(
        seen[2].world(&scene.rules) == *scene.game_at(2).world()
            && seen[3].picture == scene.game_at(2).picture()
    );

    let game = scene.game_at(0);
    let mut rtl = simulator.start(Some(game.controls().clone())).unwrap();
    rtl.request(Request {
        paint: game.world().filled_cells(),
        ..Request::delivering(&scene.inputs_at(1), 0)
    });
    rtl.request(Request::delivering(&Inputs::default(), 1));
    let [_, first] = [(); 2].map(|()| rtl.observe().unwrap());
    assert!(first.cells == seen[1].cells && first.lights == scene.game_at(1).lights());
}

#[test]
fn it_gets_a_verdict() {
    let (mut scene, simulator) = (grain(), simulator(&classic()));
    let verdict = |scene: &Scene| diff(&simulator, scene, SPAN, |_| ControlFlow::Continue(())).unwrap();
    assert!(matches!(verdict(&scene), Verdict::Agreed(_)));

    let sticky = replace(&scene.rules.source, "motion = \"grain\", sinks_in = [\"water\"], ", "");
    scene.rules = RuleSet::parse("sticky", &sticky).unwrap();
    scene.paints.get_mut(&0).unwrap()[0].element = scene.rules.element("sand").unwrap();
    let Verdict::Differed(mismatch) = verdict(&scene) else { panic!("the grain fell in both") };
    assert!(matches!(&mismatch.difference, Difference::Cells { count: 2, rtl, .. } if rtl == "sand"));
    assert!(mismatch.to_string().contains("in the RTL; 2 cells differ\nthe 3x3"), "{mismatch}");
    assert!(
        mismatch.first_point().is_some_and(|Point { y, .. }| y == 51)
            && mismatch.difference_picture().is_some()
    );
}
