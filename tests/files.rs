//! No output costs a user a file, and none is lost in silence.

use std::fs;
use std::os::unix::fs::{FileTypeExt, symlink};

use crate::common::{self, Desk, PROGRAM, Run, names, signal, snapshot, wait_until};

pub const SIM: &str = "sim demo --engine model --frames 4";

#[test]
fn a_world_that_is_continued_is_kept() {
    let desk = Desk::new();
    desk.sandgate(SIM).exits(0);
    desk.write("next.toml", "image = 'out/sim/world.png'");
    for (scene, kept) in
        [("./out/sim/world.png", "out/sim/world-1.png"), ("next.toml", "out/sim/world-2.png")]
    {
        let before = desk.bytes("out/sim/world.png");
        desk.sandgate(&format!("sim {scene} --engine model --frames 4")).exits(0).says(kept);
        assert!(desk.bytes(kept) == before && desk.bytes("out/sim/world.png") != before);
    }
}

#[test]
fn files_of_the_users_with_our_names_are_left_alone() {
    let desk = Desk::new();
    let own = [
        "bodies.csv",
        "serial.txt",
        "frame-0000001.png",
        "demo/shrunk.toml",
        "demo/trace.fst",
        "scenes/a.toml",
    ];
    own.iter().for_each(|file| desk.write(file, "mine"));
    for _ in 0..2 {
        desk.sandgate(&format!("{SIM} --every 2 --out .")).exits(0);
        desk.sandgate("diff demo --frames 1 --out .").exits(0);
    }
    assert!(own.iter().all(|file| desk.read(file) == "mine") && desk.path("frame-0000004.png").exists());

    for (file, command) in [
        ("screen.png", SIM),
        ("saved.toml", SIM),
        ("world.png", SIM),
        ("frame-0000003.png", "sim demo --engine model --every 3"),
        ("report.html", "diff demo"),
        ("demo/screen.png", "diff demo"),
        ("scenes/play.toml", "check"),
    ] {
        assert_spares(file, command);
    }
}

/// The `command` would write this `file`, so it must refuse a folder where that is the user's own.
pub fn assert_spares(file: &str, command: &str) {
    let desk = Desk::new();
    desk.write(file, "<p>mine");
    for _ in 0..2 {
        desk.sandgate(&format!("{command} --out .")).exits(2).says(file).says("would be lost");
    }
    assert_eq!(desk.read(file), "<p>mine");
}

#[test]
fn results_that_have_no_ledger_are_moved_out_of_the_way() {
    let desk = Desk::new();
    for (command, out) in
        [(format!("{SIM} --every 1"), "out/sim"), ("diff demo --frames 1".to_owned(), "out/diff")]
    {
        desk.sandgate(&command).exits(0);
        fs::remove_file(desk.path(&format!("{out}/.sandgate-files.json"))).unwrap();
        desk.write(&format!("{out}/bodies.csv"), "mine");
        desk.write(&format!("{out}/demo/shrunk.toml"), "stale");
    }
    let before = desk.bytes("out/sim/frame-0000003.png");
    desk.sandgate(SIM).exits(0).says("out/sim/earlier-1");
    desk.sandgate("diff demo --frames 1").exits(0).says("out/diff/earlier-1");
    assert!(desk.bytes("out/sim/earlier-1/frame-0000003.png") == before);
    assert_eq!(names(&desk.path("out/diff/earlier-1")), ["demo/screen.png", "demo/shrunk.toml"]);
    assert!(!desk.path("out/sim/frame-0000003.png").exists() && desk.read("out/sim/bodies.csv") == "mine");
    assert_eq!(desk.sandgate(SIM).exits(0).stderr, "");
}

#[test]
fn a_second_run_is_refused_the_folder_and_an_interrupted_one_keeps_its_frames() {
    let desk = Desk::new();
    desk.sandgate(SIM).exits(0);
    let endless = "sim demo --engine model --frames 1000000 --every 1000000";
    let first = common::start(desk.command(PROGRAM).args(endless.split(' ')));
    let has_staged = || names(&desk.path("out/sim")).iter().any(|name| name.starts_with(".sandgate-staged"));
    wait_until("the first frame is on the disk", has_staged);
    let second = desk.sandgate(SIM);
    signal("INT", first.id());
    Run::ending(first).exits(130);
    second.exits(2).says("another run is writing to out/sim");
    assert_eq!(names(&desk.path("out/sim")), ["frame-0000000.png"]);

    desk.write("out/sim/.sandgate-staged-killed", "half a fi");
    desk.sandgate(SIM).exits(0);
    assert_eq!(names(&desk.path("out/sim")), ["saved.toml", "screen.png", "world.png"]);
}

#[test]
fn no_other_input_is_replaced() {
    let desk = Desk::new();
    desk.sandgate(SIM).exits(0);
    desk.sandgate("gen --out project").exits(0);
    for copy in ["start.png", "a/screen.png", "b/frame-0000002.png", "screen/screen.png"] {
        desk.write(copy, desk.bytes("out/sim/world.png"));
    }
    desk.write("scene.toml", "image = 'a/screen.png'");
    symlink("start.png", desk.path("link.gif")).unwrap();
    desk.write("report.html", "");
    let before = snapshot(&desk.path(""));
    for arguments in [
        "sim start.png --engine model --gif start.png",
        "sim start.png --engine model --gif link.gif",
        "sim scene.toml --engine model --gif a/screen.png",
        "sim scene.toml --engine model --out a",
        "sim b/frame-0000002.png --engine model --every 2 --out b",
        "play start.png --record start.png",
        "diff start.png --out . --junit start.png",
        "diff demo --out . --rtl project --junit project/rtl/DE2_TOP.v",
        "diff screen/screen.png --frames 1 --out .",
    ] {
        desk.sandgate(arguments).exits(2).says("would be lost");
    }
    desk.write("report.html", "");
    assert!(snapshot(&desk.path("")) == before);
}

#[test]
fn a_slip_costs_no_file_of_another_kind() {
    let desk = Desk::new();
    desk.write("typo.toml", b"# caf\xe9\nelement = sand");
    desk.write("mine.v", "module Mine; endmodule");
    desk.write("project/.sandgate-backup/notes.txt", "mine");
    desk.write("kept.png", "mine");
    fs::create_dir(desk.path("run")).unwrap();
    symlink("../kept.png", desk.path("run/frame-0000009.png")).unwrap();
    desk.write("holiday.gif", b"GIF89a\x10\0\x10\0");
    desk.write("pom.xml", "<?xml version=\"1.0\"?>\n<testsuites/>");
    let files =
        ["typo.toml", "mine.v", "holiday.gif", "pom.xml", "project/.sandgate-backup/notes.txt", "kept.png"];
    let before = files.map(|file| desk.bytes(file));
    for file in &files[..4] {
        for command in ["diff --junit", "diff demo --junit", "sim demo --gif", "play --record"] {
            desk.sandgate(&format!("{command} {file}")).exits(2);
        }
    }
    desk.sandgate("gen --out project").exits(0);
    desk.sandgate(&format!("{SIM} --out run")).exits(0);
    assert_eq!(files.map(|file| desk.bytes(file)), before);
}

#[test]
fn two_outputs_cannot_share_a_name() {
    let desk = Desk::new();
    desk.sandgate(&format!("{SIM} --gif out/sim/world.png")).exits(2).says("one of the run's pictures");
    desk.sandgate("diff demo --junit out/diff/report.html").exits(2).says("the HTML report");
}

#[test]
fn a_folder_holds_the_frames_of_one_run() {
    let desk = Desk::new();
    desk.sandgate("sim demo --engine model --frames 10 --every 5 --out run").exits(0);
    desk.write("run/frame-mine.png", "");
    desk.sandgate("sim demo --engine model --frames 3 --every 3 --out run").exits(0);
    let kept =
        ["frame-0000000.png", "frame-0000003.png", "frame-mine.png", "saved.toml", "screen.png", "world.png"];
    assert_eq!(names(&desk.path("run")), kept);
}

#[test]
fn links_pipes_and_standard_output_are_written_through() {
    let desk = Desk::new();
    desk.sandgate(&format!("{SIM} --gif plain.gif")).exits(0);
    desk.sandgate("sim demo --engine model --frames 0 --gif films/old.gif").exits(0);
    for (link, target) in [("old.gif", "films/old.gif"), ("new.gif", "films/new.gif")] {
        symlink(target, desk.path(link)).unwrap();
        desk.sandgate(&format!("{SIM} --gif {link}")).exits(0);
        assert!(desk.path(link).is_symlink() && desk.bytes(target) == desk.bytes("plain.gif"));
    }
    // Through a link of our own, so that a fault cannot replace the machine's.
    symlink("/dev/stdout", desk.path("stdout")).unwrap();
    for script in [
        "mkfifo pipe; cat pipe >got & sandgate SIM --gif pipe; wait",
        "sandgate SIM --gif stdout | cat >got",
        "sandgate SIM --gif stdout >got",
    ] {
        desk.shell(&script.replace("SIM", SIM)).exits(0);
        assert!(desk.bytes("got") == desk.bytes("plain.gif"), "{script}");
    }
    assert!(desk.path("pipe").metadata().unwrap().file_type().is_fifo());
    let junit = desk.sandgate("diff demo --frames 1 --junit stdout").exits(0).stdout;
    assert!(
        junit.starts_with("<?xml")
            && junit.ends_with("</testsuites>\n")
            && junit.matches("<?xml").count() == 1
    );
}

#[test]
fn a_gif_that_cannot_be_finished_is_an_error_that_names_it() {
    let desk = Desk::new();
    // It must be the run's largest file.
    const SIM: &str = "sim demo --engine model --frames 20";
    desk.sandgate(&format!("{SIM} --gif whole.gif")).exits(0);
    for missing in [1, 2000] {
        let room = desk.bytes("whole.gif").len() - missing;
        let run =
            desk.shell(&format!("trap '' XFSZ; prlimit --fsize={room} '{PROGRAM}' {SIM} --gif short.gif"));
        run.exits(2).says("cannot write short.gif");
        assert!(!desk.path("short.gif").exists());
    }
}

#[test]
fn printing_into_a_full_disk_is_an_error_but_a_reader_may_leave() {
    let desk = Desk::new();
    for arguments in ["rules pyro --source", "scenes demo", "rules", "completions bash", "--help"] {
        desk.shell(&format!("sandgate {arguments} >/dev/full")).exits(2).says("No space left");
    }
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Run::of(desk.command(PROGRAM).args(["rules", "pyro"]).stdout(writer)).exits(0);
}

#[test]
fn gens_at_once_leave_one_whole_project() {
    let desk = Desk::new();
    let options = ["--rules starter", "--rules starter --board de2-115"];
    let whole = options.map(|options| {
        desk.sandgate(&format!("gen {options} --out alone")).exits(0);
        snapshot(&desk.path("alone"))
    });
    fs::create_dir(desk.path("project")).unwrap();
    for _ in 0..3 {
        // Both wait here, so that they set off together.
        let gate = fs::File::open(desk.path("project")).unwrap();
        gate.lock().unwrap();
        let before = snapshot(&desk.path("project"));
        let runs = options.map(|options| {
            common::start(desk.command(PROGRAM).args(format!("gen {options} --out project").split(' ')))
        });
        common::wait_until("both wait for the folder", || {
            assert!(snapshot(&desk.path("project")) == before, "gen did not wait");
            let locks = fs::read_to_string("/proc/locks").unwrap();
            runs.iter().all(|run| locks.contains(&format!(" {} ", run.id())))
        });
        drop(gate);
        runs.into_iter().for_each(|run| _ = Run::ending(run).exits(0));
        assert!(whole.contains(&snapshot(&desk.path("project"))));
    }
}

#[test]
fn the_next_gen_mends_what_a_killed_one_left() {
    let desk = Desk::new();
    for (rules, out) in [("classic", "project"), ("pyro", "killed"), ("starter", "fresh")] {
        desk.sandgate(&format!("gen --rules {rules} --out {out}")).exits(0);
    }
    // One was killed as it staged its files, and one once it had moved two.
    desk.write("project/.sandgate-early/0", "half a fi");
    desk.write("project/.sandgate-late/sandgate-manifest.json", desk.read("killed/sandgate-manifest.json"));
    for file in ["rtl/ColorROM.v", "rtl/Risen_RAM.v"] {
        desk.write(&format!("project/{file}"), desk.read(&format!("killed/{file}")));
    }
    desk.sandgate("diff demo --rtl project").exits(2).says("`sandgate gen` was stopped");
    desk.sandgate("gen --rules starter --out project").exits(0);
    assert!(snapshot(&desk.path("project")) == snapshot(&desk.path("fresh")));
}
