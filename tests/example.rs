//! Each example is a crate of its own, and gets every command through the public interface.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::common::board::Simulated;
use crate::common::{self, Desk, PROGRAM, Run};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The text of each file that an example's author wrote, but for its manifest.
fn sources(example: &str) -> impl Iterator<Item = (String, String)> {
    ["src", "scenes"].into_iter().flat_map(move |part| {
        let files = common::snapshot(&Path::new(ROOT).join("examples").join(example).join(part)).into_iter();
        files.map(move |(file, bytes)| {
            (format!("{part}/{}", file.display()), String::from_utf8(bytes).unwrap())
        })
    })
}

/// A copy of an example, which builds in our own folder with our own versions, to share their compiled code.
fn copy(example: &str) -> Desk {
    let desk = Desk::new();
    sources(example).for_each(|(file, text)| desk.write(&file, text));
    // Outside our workspace our own crates are compiled again, and only the testbench needs to be fast. So that both
    // examples share that build, both leave out the built-in designs and the window. `make lint` compiles each as it stands.
    let levels = [("", 0), ("-base", 0), ("-cli", 0), ("-constraints", 0), ("-gen", 0), ("-sim", 1)];
    let levels = levels.map(|(name, level)| format!("package.sandgate{name}.opt-level = {level}\n"));
    // The window's crate stays, unused, so that the libraries have the features with which they are compiled already.
    let manifest = include_str!("../examples/fire/Cargo.toml")
        .replace(r#", features = ["window"] }"#, " }\nsandgate-window.path = '../../window'")
        .replace("../..", ROOT)
        .replace("\"fire\"", &format!("{example:?}"));
    desk.write("Cargo.toml", manifest + &levels.concat());
    desk.write(".cargo/config.toml", include_str!("../.cargo/config.toml"));
    desk.write("Cargo.lock", include_str!("../Cargo.lock"));
    desk
}

fn cargo(source: &Desk, command: &str) -> Run {
    let target = Path::new(PROGRAM).ancestors().nth(2).unwrap();
    Run::of(source.command(env!("CARGO")).args([command, "--offline"]).env("CARGO_TARGET_DIR", target))
}

/// Builds an `example`, and keeps the program under a `name` of its own.
fn build(source: &Desk, example: &str, name: &str) -> PathBuf {
    cargo(source, "build").exits(0);
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    Run::of(Command::new("cp").arg(Path::new(PROGRAM).with_file_name(example)).arg(&program)).exits(0);
    program
}

/// The logo as it is, and with a fault in its hardware and no `Model::restored`. They are built in turn, as both make one file.
static PROGRAMS: LazyLock<[PathBuf; 2]> = LazyLock::new(|| {
    let source = copy("logo");
    cargo(&source, "test").exits(0).says("1 passed");
    let sound = build(&source, "logo", "logo");
    source.edit("src/hardware.rs", "self.y.q.val() < LAST_Y", "self.y.q.val() <= LAST_Y");
    let model = source.read("src/model.rs");
    source.write("src/model.rs", model.split_once("    fn restored(").unwrap().0.to_owned() + "}");
    [sound, build(&source, "logo", "faulty-logo")]
});

static FIRE: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = copy("fire");
    cargo(&source, "test").exits(0).says("1 passed");
    assert!(!source.read("Cargo.lock").contains("sandgate-sand"), "it needs no built-in design");
    build(&source, "fire", "fire")
});

#[test]
fn without_the_window_play_says_what_is_missing() {
    fire("play").exits(3).says("built without sandgate's `window` feature");
}

fn fire(arguments: &str) -> Run {
    Run::of(Desk::new().command(FIRE.to_str().unwrap()).args(arguments.split(' ')))
}

fn run(desk: &Desk, program: usize, arguments: &str) -> Run {
    Run::of(desk.command(PROGRAMS[program].to_str().unwrap()).args(arguments.split(' ')))
}

fn logo(desk: &Desk, arguments: &str) -> Run {
    run(desk, 0, arguments)
}

#[test]
fn each_is_short_and_only_rust() {
    for example in ["logo", "fire"] {
        let text = String::from_iter(sources(example).map(|(_, text)| text));
        assert!(text.lines().count() < 300, "{example}");
        assert!(!["PIN_", "endmodule", "#include"].iter().any(|word| text.contains(word)), "{example}");
    }
}

#[test]
fn the_fire_agrees_from_power_up_from_mid_scene_and_on_lanes() {
    fire("check --frames 600").passes_in_slices().says("on lanes");
    fire("diff flicker --frames 3").exits(0);
    fire("diff flicker --from 128 --frames 133 --scramble").exits(0).says("(129 to 133)");
}

#[test]
fn the_manual_quotes_the_fire_as_it_is() {
    let source = String::from_iter(sources("fire").map(|(_, text)| text));
    let manual = include_str!("../docs/designs.md");
    let (steps, _) = manual.split_once("\n## Reference").unwrap();
    let quoted = Vec::from_iter(
        steps.split("```rust\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines()),
    );
    assert!(quoted.len() > 50);
    for line in quoted.iter().map(|line| line.trim()).filter(|line| *line != "// ...") {
        assert!(source.contains(line), "examples/fire has no `{line}`");
    }
}

#[test]
fn rust_that_would_be_mistranslated_does_not_compile() {
    let source = copy("fire");
    source.edit("Cargo.toml", "\"fire\"", "\"mistranslated\"");
    let lost = "for _i in 0..=1 { self.value.next = if self.step.val() { 0.into() } else { 1.into() }; }";
    source.edit("src/noise.rs", "self.value.next = self.random.q.val();", lost);
    cargo(&source, "build")
        .exits(101)
        .says("src/noise.rs")
        .says("an inclusive range loses")
        .says("cannot be a value");
}

#[test]
fn its_verilog_agrees_with_its_model() {
    let desk = Desk::new();
    desk.write("blank.toml", "frames = 3\ninput = { frame = 2, tap = 'up' }");
    logo(&desk, "diff corner blank.toml").exits(0).says("24 frames agree").says("3 frames agree");
    // The second slice starts between a key's press and its release.
    logo(&desk, "diff corner --from 6 --frames 14 --slice --jobs 2").passes_in_slices();
    logo(&desk, "gen --board de2-115 --out project").exits(0);
    assert!(
        !desk.read("project/sandgate.qsf").contains("SRAM")
            && desk.read("project/README.md").contains("| arrows | turn |")
    );
    logo(&desk, "diff corner --frames 2 --rtl project").exits(0);
    desk.sandgate("diff demo --rtl project").exits(2).says("unknown design `logo`");
}

#[test]
fn both_engines_save_the_same() {
    let desk = Desk::new();
    for engine in ["rtl", "model"] {
        logo(&desk, &format!("sim corner --frames 9 --engine {engine} --out {engine}")).exits(0);
    }
    assert!(common::snapshot(&desk.path("rtl")) == common::snapshot(&desk.path("model")));
    assert!(desk.read("rtl/registers.csv").ends_with("x,572\ny,415\n"));
}

#[test]
fn it_resumes_whether_or_not_its_model_can_be_restored() {
    for program in [0, 1] {
        let desk = Desk::new();
        let sim = |arguments: &str| run(&desk, program, &format!("sim {arguments} --engine model")).exits(0);
        sim("corner --out whole");
        sim("corner --frames 10");
        sim("out/sim/saved.toml --frames 5");
        sim("out/sim/saved.toml").says("Ran 9 frames");
        for file in ["registers.csv", "screen.png"] {
            assert!(desk.bytes(&format!("whole/{file}")) == desk.bytes(&format!("out/sim/{file}")));
        }
        assert_eq!(desk.read("out/sim/saved.toml").contains("[[saved.input]]"), program == 1);
        logo(&desk, "diff out/sim/saved-2.toml --frames 2").exits(0);
        desk.edit("out/sim/saved.toml", "color = ", "color = 9");
        run(&desk, program, "diff out/sim/saved.toml").exits(2).says("`color` is 9");
    }
}

#[test]
fn it_has_the_serial_link() {
    let desk = Desk::new();
    let board = Simulated::start(desk.command(PROGRAMS[0].to_str().unwrap()), "--board ulx3s");
    for command in ["diff corner --frames 12", "send corner --frame 9 --hold", "grab"] {
        logo(&desk, &format!("{command} --port {} --timeout 300", board.port)).exits(0);
    }
    assert!(desk.read("out/grab/registers.csv").ends_with("x,572\ny,415\n"));

    let first = desk.read("out/grab/saved.toml");
    logo(&desk, &format!("send out/grab/saved.toml --frame 1 --hold --port {} --timeout 300", board.port))
        .exits(0);
    logo(&desk, &format!("grab --port {} --timeout 300", board.port)).exits(0).says("registers-1.csv");
    assert_eq!(desk.read("out/grab/saved-1.toml"), first);
    logo(&desk, "sim out/grab/saved-1.toml --frames 1 --engine model").exits(0);
    assert_eq!(desk.read("out/grab/registers.csv"), desk.read("out/sim/registers.csv"));
    run(&desk, 1, "diff out/grab/saved.toml").exits(2).says("no `Model::restored`");
}

#[test]
fn it_fits() {
    logo(&Desk::new(), "fit").exits(0).says("PS2_Port").says("Estimated Fmax");
}

#[test]
fn a_fault_in_its_hardware_gives_a_report_and_a_waveform() {
    let desk = Desk::new();
    let failed = run(&desk, 1, "diff corner --trace").exits(1).says("Waveform: gtkwave");
    assert!(
        include_str!("../docs/designs.md").contains(failed.stdout.lines().next().unwrap()),
        "{}",
        failed.stdout
    );
    assert!(desk.read("out/diff/report.html").contains("Differences, in red"));
    let waves = Run::of(desk.command("fst2vcd").arg("out/diff/corner/trace.fst")).exits(0).stdout;
    assert!(
        waves.contains(" y [9:0] ") && desk.read("out/diff/corner/trace.gtkw").contains("dut.game.y[9:0]")
    );
}
