//! Slices and lanes never pass what an unsliced run fails, and never fail what it passes.

mod tally;

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

use sandgate_gen::project::Project;
use sandgate_gen::verilog::Purpose;
use sandgate_sim::check::{self, Finish, Part, Verdict, diff_in_slices};
use sandgate_sim::compile::Build;
use sandgate_sim::coverage::Reached;
use sandgate_sim::engine::{Simulator, Span};
use sandgate_sim::lanes::{Lanes, Program, Vectors};
use sandgate_sim::structure::Circuit;
use sandgate_sim::testbench::Upkeep;

use crate::common::trace::Trace;
use crate::common::{Desk, PROGRAM, edited, project, with_edits};

fn simulator(project: &Project, build: Build) -> Simulator {
    let upkeep = Upkeep { takes_snapshots: true, scrambles: false };
    Simulator::with_probe(PROGRAM.as_ref(), project, build, None, upkeep).unwrap()
}

fn unsliced(simulator: &Simulator, span: Span) -> Verdict {
    let scene = tally::scene();
    check::diff(simulator, &scene, scene.model_at(span.from), span, |_, _| Continue(())).unwrap()
}

fn in_words<Failure>(finish: Finish<Failure>) -> String {
    match finish {
        Finish::Agreed(_) => "agreed".to_owned(),
        Finish::Failed(slice, _) => format!("failed after frame {}", slice.from),
        Finish::Hidden(history) => history.to_string(),
        Finish::Stopped => "stopped".to_owned(),
    }
}

/// What Verilator's slices come to, and what lanes do.
fn sliced(project: &Project, part: Part) -> [String; 2] {
    let (scene, reached) = (tally::scene(), &mut Reached::default());
    let program = Program::build(project, Vectors::widest().unwrap().suiting(&scene, 1)).unwrap();
    let slices = if part.is_continued { 1 } else { 3 };
    [
        in_words(
            diff_in_slices(&simulator(project, Build::Fast), &scene, part, slices, reached, |_| Continue(()))
                .unwrap(),
        ),
        in_words(
            Lanes { program, seed: 0, threads: 1 }.diff(&scene, part, reached, |_| Continue(())).unwrap(),
        ),
    ]
}

const WHOLE: Part = Part { span: Span { from: 0, to: 9 }, is_continued: false };
const FIRST_SHARD: Part = Part { span: Span { from: 0, to: 1 }, is_continued: true };

#[test]
fn state_in_the_sram_and_in_a_ram_starts_anywhere_without_showing_late() {
    let project = tally::project(0);
    assert!(matches!(
        unsliced(&simulator(&project, Build::Fast), Span { from: 1001, to: 1006 }),
        Verdict::Agreed(_)
    ));
    assert_eq!([WHOLE, FIRST_SHARD].map(|part| sliced(&project, part)), [["agreed"; 2]; 2]);
}

#[test]
fn a_counter_that_the_model_lacks_is_named_however_long_it_takes_to_show() {
    let project = tally::project(8);
    let Verdict::Differed(mismatch) = unsliced(&simulator(&project, Build::Fast), WHOLE.span) else {
        panic!()
    };
    assert_eq!(mismatch.frame, 8);
    assert_eq!([WHOLE, FIRST_SHARD].map(|part| sliced(&project, part)), [["game.age"; 2]; 2]);
}

#[test]
fn scrambling_fails_a_register_that_is_wrongly_called_scratch() {
    let mut project = tally::project(0);
    let scrambled = |project: &Project| {
        let upkeep = Upkeep { scrambles: true, ..Upkeep::default() };
        unsliced(&Simulator { upkeep, ..simulator(project, Build::Fast) }, Span { from: 0, to: 4 })
    };
    assert!(matches!(scrambled(&project), Verdict::Agreed(_)));
    project.storage.iter_mut().find(|it| it.path() == "game.step").unwrap().purpose = Purpose::Scratch;
    assert!(matches!(scrambled(&project), Verdict::Differed(_)));
}

#[test]
fn the_waveform_of_a_wrong_word_is_marked_at_its_write() {
    // The SRAM's word is wrong in frame 2 alone, and the tally's in frame 3.
    let edits = [
        ("Tally", "drive ? count :", "drive ? count ^ {15'd0, count == 16'd2} :"),
        ("Tally", ".write_data(tally)", ".write_data(tally ^ {count == 16'd3, 19'd0})"),
    ];
    let (traced, scene) = (simulator(&with_edits(tally::project(0), &edits), Build::Traced), tally::scene());
    for (from, step) in [(1, 11), (2, 6)] {
        let Verdict::Differed(mismatch) = unsliced(&traced, Span { from, to: from + 1 }) else { panic!() };
        let desk = Desk::new();
        let marker = check::trace(&traced, &scene, from, &mismatch, [1, 1], &desk.path("trace.fst")).unwrap();
        desk.write("trace.gtkw", format!("*-16.5 {marker}"));
        assert_eq!(Trace::read(&desk.path("")).at_marker("step[3:0]"), step, "{mismatch}");
    }
}

/// Verilator's front end is the second opinion. It also lists the variables inside `always` blocks, which hold nothing.
#[test]
fn a_snapshot_leaves_out_no_register_or_memory() {
    let project = project("classic", "de2");
    let listed = BTreeSet::from_iter(project.storage.iter().map(|it| it.path()));
    let found = Circuit::of(&project).unwrap().storage();
    let found = found.iter().filter(|it| !it.instance.contains(".update"));
    assert_eq!(BTreeSet::from_iter(found.map(|it| format!("{}.{}", it.instance, it.name))), listed);
}

/// The top module inverts its LEDs once it has seen four vertical syncs.
fn with_a_hidden_counter() -> Desk {
    let counter = "reg [2:0] syncs = 3'd0;
        reg was_syncing = 1'b0;
        always @(posedge pll_c0) begin
            was_syncing <= !VGA_VS;
            if (pll_locked && was_syncing && VGA_VS && syncs != 3'd7) syncs <= syncs + 3'd1;
        end
        wire [17:0] leds;
        assign LEDR = syncs == 3'd7 ? ~leds : leds;
        endmodule";
    edited(&[("DE2_TOP", ".leds(LEDR)", ".leds(leds)"), ("DE2_TOP", "endmodule", counter)])
}

#[test]
fn a_hidden_counter_in_an_edited_project_fails_slices_and_shards() {
    let desk = with_a_hidden_counter();
    let run = desk.sandgate("diff demo --frames 8 --rtl project --slice --jobs 2 --shard 2/2").exits(1);
    run.says("the board shows").says("It ran in Verilator.");
}

#[test]
#[ignore = "make test-slow"]
fn slow_a_hidden_counter_in_an_edited_project_is_named_on_lanes_and_then_fails() {
    let desk = with_a_hidden_counter();
    let run = desk.sandgate("diff demo --frames 8 --rtl project --engine lanes --junit r.xml").exits(1);
    run.says("the board shows").says("It ran in Verilator, unsliced because of hidden history (syncs");
    assert!(desk.read("r.xml").contains(r#"<property name="hidden_history" value="syncs"#));
    desk.sandgate("check --rtl project --frames 600").exits(1).says("hidden history (syncs");
}

#[test]
#[ignore = "make test-slow"]
fn slow_a_state_register_that_never_shows_at_the_pins_fails_every_engine() {
    let desk = edited(&[("Troll_Controller", "ticks <= ticks + ", "ticks <= ticks - ")]);
    desk.write("troll.toml", "frames = 3\ninput = { frame = 1, tap = 't' }");
    for engine in ["", "--engine lanes", "--netlist"] {
        let run = desk.sandgate(&format!("diff troll.toml --rtl project {engine}")).exits(1);
        run.says("frame 2: `troll ticks` is 1 in the model but");
    }
}

#[test]
fn the_console_the_report_the_json_and_the_junit_file_say_which_engine_ran() {
    let desk = Desk::new();
    for (engine, place, caption) in [
        ("verilator", "in Verilator", "The last picture at the video pins"),
        ("lanes", "on lanes", "The model's last picture"),
    ] {
        let run =
            desk.sandgate(&format!("diff demo --frames 2 --engine {engine} --junit r.xml --json")).exits(0);
        assert!(run.stdout.contains(&format!(r#""engine": "{engine}""#)), "{}", run.stdout);
        assert!(desk.read("r.xml").contains(&format!(r#"<property name="engine" value="{engine}"/>"#)));
        let report = desk.read("out/diff/report.html");
        assert!(report.contains(&format!("It ran {place}.")) && report.contains(caption));
    }
}

#[test]
fn the_classic_games_scratch_does_not_matter() {
    let desk = Desk::new();
    desk.sandgate("diff troll --frames 8 --scramble").exits(0);
    desk.sandgate("diff troll --scramble --engine lanes").exits(2).says("--scramble is for Verilator");
}

#[test]
#[ignore = "make test-slow"]
fn slow_no_rule_sets_scratch_matters_on_either_kind_of_board() {
    let desk = Desk::new();
    desk.sandgate("diff pyro-keys momentum-random --scramble").exits(0);
    desk.sandgate("diff keyboard --frames 20 --board ulx3s --scramble").exits(0);
}
