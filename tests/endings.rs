//! However `diff` ends, what it leaves on disk speaks of that run.

use crate::common::{self, Desk, PROGRAM, Run, children_of, names, signal, wait_until};

const REPORTS: &str = "--junit r.xml --json";

/// A project, and the reports of a run that passed.
fn green() -> Desk {
    let desk = Desk::new();
    desk.sandgate("gen --out project").exits(0);
    desk.sandgate(&format!("diff demo --frames 1 {REPORTS}")).exits(0).says("\"passed\": true");
    assert!(says_passed(&desk) == [true; 2]);
    desk
}

fn says_passed(desk: &Desk) -> [bool; 2] {
    [
        desk.read("r.xml").contains("failures=\"0\" errors=\"0\""),
        ["RTL agrees", "agree."].iter().any(|words| desk.read("out/diff/report.html").contains(words)),
    ]
}

#[track_caller]
fn all_say(desk: &Desk, json: &str, cause: &str) {
    assert_eq!(says_passed(desk), [false; 2]);
    let json: serde_json::Value = serde_json::from_str(json).unwrap();
    assert_eq!(json["passed"], false);
    for text in [json.to_string(), desk.read("r.xml"), desk.read("out/diff/report.html")] {
        assert!(text.contains(cause), "no `{cause}` in {text}");
    }
}

#[test]
fn an_error_replaces_a_pass() {
    let desk = green();
    let passes = ["r.xml", "out/diff/report.html"].map(|file| (file, desk.read(file)));
    desk.edit("project/rtl/Reset_Delay.v", "endmodule", "this is not Verilog");
    for (arguments, code, cause) in [
        ("demo --rtl project", 3, "Reset_Delay.v"),
        ("dmeo", 2, "no such file"),
        ("demo --frames 0", 2, "zero frames"),
        ("demo --frames many", 2, "invalid value"),
        ("--no-such-flag", 2, "unexpected argument"),
    ] {
        passes.iter().for_each(|(file, text)| desk.write(file, text));
        all_say(&desk, &desk.sandgate(&format!("diff {arguments} {REPORTS}")).exits(code).stdout, cause);
    }
}

#[test]
fn so_does_a_command_line_that_is_garbled() {
    let desk = green();
    let passes = ["r.xml", "out/diff/report.html"].map(|file| (file, desk.read(file)));
    for arguments in ["--json diff demo --junit r.xml", "diff demo --junit other.xml --junit=r.xml"] {
        passes.iter().for_each(|(file, text)| desk.write(file, text));
        desk.sandgate(arguments).exits(2);
        assert_eq!(says_passed(&desk), [false; 2], "{arguments}");
    }
    desk.sandgate("diff demo --json --junit /dev/stdout").exits(2).says("--json needs");
}

#[test]
fn a_report_that_cannot_be_written_does_not_leave_the_other_green() {
    let desk = green();
    desk.sandgate("diff demo --frames 1 --junit project").exits(2).says("cannot write project");
    assert_eq!(says_passed(&desk), [true, false]);
    desk.sandgate("diff demo --frames 1 --junit /dev/full").exits(2).says("cannot write /dev/full");
    assert_eq!(says_passed(&desk), [true, false]);
    desk.shell(&format!("sandgate diff demo --frames 1 {REPORTS} >/dev/full")).exits(2);
    assert_eq!(says_passed(&desk), [false; 2]);
}

fn start(desk: &Desk, flags: &str) -> std::process::Child {
    common::start(desk.command(PROGRAM).args(format!("diff demo {flags} {REPORTS}").split(' ')))
}

/// Starts a long run, and gives it to `stop` with its simulator's process.
fn stopped(desk: &Desk, stop: impl FnOnce(u32, u32)) -> Run {
    let run = start(desk, "--frames 199 --engine verilator");
    let simulator =
        || children_of(run.id()).into_iter().find(|(_, line)| line.contains("internal-rtl-worker"));
    wait_until("the simulator starts", || simulator().is_some());
    stop(run.id(), simulator().unwrap().0);
    Run::ending(run)
}

#[test]
fn an_interrupt_replaces_a_pass() {
    for name in ["INT", "TERM"] {
        let desk = green();
        all_say(
            &desk,
            &stopped(&desk, |sandgate, _| signal(name, sandgate)).exits(130).stdout,
            "interrupted",
        );
    }
}

#[test]
fn an_interrupt_ends_a_run_on_lanes_too() {
    let desk = green();
    desk.sandgate("diff demo --frames 1 --engine lanes --out built").exits(0);
    let run = start(&desk, "--frames 100000");
    wait_until("the run starts", || !says_passed(&desk)[0]);
    // The verdict is the same at any moment, but the moment of interest is after start-up.
    std::thread::sleep(std::time::Duration::from_secs(1));
    signal("INT", run.id());
    all_say(&desk, &Run::ending(run).exits(130).stdout, "interrupted");
}

#[test]
fn a_second_run_gets_neither_the_folder_nor_the_junit_file() {
    let desk = green();
    let run = stopped(&desk, |sandgate, _| {
        signal("STOP", sandgate);
        let unfinished = ["r.xml", "out/diff/report.html"].map(|file| desk.read(file));
        let others =
            ["diff demo --junit own.xml", "diff demo --junit r.xml --out own", "sim demo --out out/diff"];
        let others = others.map(|command| desk.sandgate(&format!("{command} --frames 1")));
        let now = ["r.xml", "out/diff/report.html"].map(|file| desk.read(file));
        ["INT", "CONT"].into_iter().for_each(|name| signal(name, sandgate));
        others.into_iter().for_each(|run| _ = run.exits(2).says("another run is writing"));
        assert_eq!(now, unfinished);
    });
    run.exits(130);
    assert!(
        ["own.xml", "own/report.html"].iter().all(|file| desk.read(file).contains("another run is writing"))
    );
}

#[test]
fn nothing_stale_outlives_a_run() {
    let desk = Desk::new();
    desk.write("one.toml", "frames = 1");
    desk.sandgate("gen --out project").exits(0);
    // The manifest's rules are the model's, so this makes a mismatch with no second build.
    desk.edit("project/sandgate-manifest.json", "#2020ff", "#2020fe");
    desk.sandgate("check --rtl project --frames 1 --out run").exits(1).says("shrunk.toml");
    let shrunk = names(&desk.path("run")).into_iter().find(|name| name.ends_with("shrunk.toml")).unwrap();
    let again = shrunk.replace("shrunk.toml", "again");
    desk.sandgate(&format!("diff one.toml --out run/{again}")).exits(0);

    desk.sandgate(&format!("diff run/{shrunk} --out run")).exits(0);
    assert_eq!(names(&desk.path("run")).len(), 3, "an input stays");
    desk.sandgate("diff one.toml --out run").exits(0);
    assert_eq!(names(&desk.path("run")), ["one/screen.png", "report.html"]);
}

#[test]
fn a_kill_replaces_a_pass() {
    let desk = green();
    assert_eq!(stopped(&desk, |sandgate, _| signal("KILL", sandgate)).code, None);
    assert_eq!(says_passed(&desk), [false; 2]);
}

#[test]
fn a_killed_simulator_is_no_mismatch() {
    let desk = green();
    let run = stopped(&desk, |_, simulator| signal("KILL", simulator)).exits(3);
    all_say(&desk, &run.stdout, "memory runs out");
}

#[test]
fn shards_of_one_scene_name_their_tests_apart() {
    let desk = Desk::new();
    for (shard, name) in [("1/2", "demo (frames 1 to 2)"), ("2/2", "demo (frames 3 to 3)"), ("1/1", "demo")] {
        desk.sandgate(&format!("diff demo --frames 3 --shard {shard} --junit r.xml")).passes_in_slices();
        assert!(desk.read("r.xml").contains(&format!(" name=\"{name}\" ")));
    }
}

#[test]
fn jobs_are_capped() {
    let most = 2 * std::thread::available_parallelism().unwrap().get();
    let run = Desk::new().sandgate("diff demo --frames 9 --slice --jobs 65535").passes_in_slices();
    run.says(&format!("running {most} jobs at once")).says("9 frames agree");
}

#[test]
fn what_a_run_never_reaches_draws_a_warning() {
    let desk = Desk::new();
    for (event, warning) in [
        (
            "paint = { frame = 2, element = 'sand', rect = [0, 0, 1, 1] }",
            "a change in frame 2 is never reached",
        ),
        ("input = { frame = 2, tap = 'p' }", "an input in frame 2 is never reached"),
        ("input = { frame = 9, switch_up = 3 }", "an input in frame 9 is never reached"),
    ] {
        desk.write("late.toml", format!("frames = 1\n{event}"));
        desk.sandgate("sim late.toml --engine model").exits(0).says(warning);
        assert_eq!(desk.sandgate("sim late.toml --engine model --frames 9").exits(0).stderr, "");
    }
    desk.sandgate("diff late.toml --json").exits(0).says("\"late.toml: an input in frame 9");
    desk.write("tap.toml", "frames = 1\ninput = { frame = 1, tap = ['p', 'up'] }");
    assert_eq!(desk.sandgate("sim tap.toml --engine model").exits(0).stderr, "");
}
