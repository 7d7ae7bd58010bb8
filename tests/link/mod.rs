//! `send`, `grab` and `diff --port`, against the RTL on a pseudo-terminal.

mod cable;
mod sleep;
pub mod trial;

use std::io::{Read, Write};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::time::Duration;

use sandgate_hdl::cores::link::protocol::{DELIMITER, IDLE};
use sandgate_sand::Cells;
use sandgate_sand::facts::RuleSet;
use sandgate_sim::link::{Link, LinkError, Shape, open_port};
use serialport::{SerialPort, TTYPort};

use crate::common::board::Simulated;
use crate::common::{Desk, PROGRAM, Run, project, saved, signal, snapshot, start, wait_until, with_edits};

/// The simulation may be starved of time by the other tests.
pub const PATIENT: &str = "--timeout 300";

/// Noise in every bit of the first words or the last, which takes several packets but few frames of the line's time.
const CORNERS: &str = "paint = [
    { element = 'sand', rect = [0, 0, 60, 12], density = 0.5 },
    { element = 'oil', rect = [580, 468, 60, 12], density = 0.5 },
]";

pub fn switch_on(desk: &Desk, hardware: &str) -> Simulated {
    Simulated::start(desk.command(PROGRAM), hardware)
}

/// Sends a frame of a scene and grabs it, which must give the file that the model saves. The result is what was noted.
#[track_caller]
fn round_trip(desk: &Desk, port: &str, scene: &str, frame: u32) -> String {
    let sent =
        desk.sandgate(&format!("send {scene} --frame {frame} --hold --port {port} {PATIENT}")).exits(0);
    _ = std::fs::remove_dir_all(desk.path("out/grab"));
    let grabbed = desk.sandgate(&format!("grab --port {port} {PATIENT}")).exits(0);
    desk.sandgate(&format!("sim {scene} --frames {frame} --engine model --out model")).exits(0);
    let [saved, wanted] = ["out/grab", "model"].map(|folder| desk.read(&format!("{folder}/saved.toml")));
    assert!(saved.ends_with(&wanted[wanted.find("memory = ").unwrap()..]), "{scene} came back changed");
    let mut files = snapshot(&desk.path("out/grab")).into_iter();
    let (name, state) = files.find(|(name, _)| !name.ends_with("saved.toml")).unwrap();
    assert!(snapshot(&desk.path("model"))[&name] == state, "{scene} came back changed");
    sent.stderr + &grabbed.stderr
}

#[test]
fn a_world_comes_back_whole_from_the_sdram() {
    let desk = Desk::new();
    desk.write("corners.toml", CORNERS);
    let board = switch_on(&desk, "--board ulx3s");
    let notes = round_trip(&desk, &board.port, "corners.toml", 5);
    assert!(!notes.contains("sent again"), "{notes}");
}

#[test]
fn a_world_comes_back_whole_through_a_bad_cable_and_the_board_agrees_with_the_model() {
    let desk = Desk::new();
    desk.write("corners.toml", CORNERS);
    let board = switch_on(&desk, "");
    let faults = cable::through(&board.port, 1000, |port| {
        assert!(round_trip(&desk, port, "corners.toml", 1).contains("packets, which were sent again"));
    });
    assert!(faults.iter().all(|count| *count >= 3), "{faults:?}");
    let on_the_board = |command: &str| desk.sandgate(&format!("{command} --port {} {PATIENT}", board.port));
    on_the_board("diff troll --frames 20").exits(0).says("20 frames agree");
    for command in ["send volcano", "diff downfall", "grab --rules pyro"] {
        on_the_board(command).exits(2).says("the board was built with `--rules classic`");
    }
}

#[test]
fn a_silent_port_times_out_and_a_missing_one_is_named() {
    let (desk, (_board, port)) = (Desk::new(), TTYPort::pair().unwrap());
    let port = port.name().unwrap();
    for command in ["send demo", "grab", "diff demo"] {
        let silent = desk.sandgate(&format!("{command} --port {port} --timeout 1")).exits(3);
        silent.says(&port).says("timed out: no answer for 1 s");
        desk.sandgate(&format!("{command} --port absent"))
            .exits(2)
            .says("cannot open the serial port absent");
    }
    assert!(!desk.path("out/grab").exists());
}

#[test]
fn a_greeting_is_repeated_when_its_reply_breaks_off() {
    let (mut board, port) = TTYPort::pair().unwrap();
    let grab = format!("grab --port {} {PATIENT}", port.name().unwrap());
    let desk = Desk::new();
    let mut grabbing = desk.command(PROGRAM).args(grab.split(' ')).spawn().unwrap();
    let (mut delimiters, mut byte) = (0, [0]);
    while delimiters < 4 {
        assert!(grabbing.try_wait().unwrap().is_none(), "it gave up after {delimiters} delimiters");
        let answer: &[u64] = match board.read_exact(&mut byte) {
            Ok(()) if u64::from(byte[0]) != DELIMITER => continue,
            Ok(()) => &[DELIMITER, 0x80, 0x81],
            Err(_) => &[IDLE],
        };
        delimiters += u32::from(answer != [IDLE]);
        board.write_all(&Vec::from_iter(answer.iter().map(|byte| *byte as u8))).unwrap();
    }
    grabbing.kill().unwrap();
    grabbing.wait().unwrap();
}

/// Sand that lies still shows the wrong colour, and sand that falls also goes the wrong way.
#[test]
fn a_fault_in_the_rtl_fails_a_diff_against_the_board() {
    let edits = [
        ("Particle_Movement", "target <= NEIGHBOUR_BELOW;", "target <= NEIGHBOUR_BELOW_AHEAD;"),
        ("ColorROM", "EL_WALL: color <= 24'h808080", "EL_WALL: color <= 24'h808081"),
    ];
    let desk = saved(&with_edits(project("classic", "de2"), &edits));
    desk.write("falling.toml", CORNERS);
    desk.write("still.toml", "faucets = [0, 0, 0, 0]\npaint = [{ element = 'wall', rect = [8, 9, 3, 2] }]");
    let board = switch_on(&desk, "--rtl .");
    for (scene, names_a_cell) in [("falling.toml", true), ("still.toml", false)] {
        let run = desk.sandgate(&format!("diff {scene} --frames 3 --port {} {PATIENT}", board.port));
        assert_eq!(run.exits(1).says("the picture's signature is").stdout.contains("cell"), names_a_cell);
    }
}

#[test]
fn a_line_that_echoes_and_a_port_that_is_unplugged_are_named() {
    for (echoes, cause) in [(true, "the line echoes"), (false, "was unplugged")] {
        let (desk, (inherited, port)) = (Desk::new(), TTYPort::pair().unwrap());
        // A child process would keep the first handle open, but does not get a copy of it.
        let mut board = inherited.try_clone_native().unwrap();
        drop(inherited);
        let grab = format!("grab --port {} {PATIENT}", port.name().unwrap());
        std::thread::scope(|scope| {
            let grabbing = scope.spawn(|| desk.sandgate(&grab));
            let mut bytes = [0; 4];
            wait_until("it calls the board", || board.read_exact(&mut bytes).is_ok());
            if echoes {
                board.write_all(&bytes).unwrap()
            } else {
                drop(board)
            }
            grabbing.join().unwrap().exits(3).says(cause);
        });
    }
}

#[test]
fn a_killed_client_leaves_the_port_free_and_a_session_that_has_ended_is_noticed() {
    const NOBODY: u32 = 65_534;
    let desk = Desk::new();
    let board = switch_on(&desk, "");
    let grab = format!("grab --port {} {PATIENT}", board.port);
    let mut grabbing = desk.command(PROGRAM).args(grab.split(' ')).spawn().unwrap();
    // It takes this lock just after it has claimed the port.
    wait_until("it has the port", || {
        std::fs::read_to_string("/proc/locks").unwrap().contains(&format!(" WRITE {} ", grabbing.id()))
    });
    grabbing.kill().unwrap();
    grabbing.wait().unwrap();
    let mut open = desk.command("stty");
    open.args(["--file", &board.port]).current_dir("/");
    // No port is busy to root.
    if desk.path("").metadata().unwrap().uid() == 0 {
        std::os::unix::fs::chown(&board.port, Some(NOBODY), None).unwrap();
        open.uid(NOBODY);
    }
    wait_until("an ordinary user can open the port", || open.output().unwrap().status.success());

    let mut port = open_port(&board.port).unwrap();
    let mut link = Link::greet(&mut port, Duration::from_secs(300)).unwrap();
    link.release().unwrap();
    let shape = Shape::of(&project("classic", "de2"), &Cells(RuleSet::default()));
    assert!(matches!(link.grab(&shape, drop), Err(LinkError::Ended)));
}

#[test]
#[ignore = "make test-slow"]
fn slow_a_send_that_is_suspended_until_the_board_runs_on_says_so() {
    let impatient = ("Link_Executor", "PATIENCE = 10'd1023", "PATIENCE = 10'd12");
    let desk = saved(&with_edits(project("classic", "de2"), &[impatient]));
    let board = switch_on(&desk, "--rtl .");
    let mut send = desk.command(PROGRAM);
    send.args(format!("send random --port {} --timeout 30", board.port).split(' '));
    let sending = start(&mut send);
    let written = || {
        let counts = std::fs::read_to_string(format!("/proc/{}/io", sending.id())).unwrap();
        counts.lines().find_map(|line| line.strip_prefix("wchar: ")?.parse::<u32>().ok())
    };
    wait_until("the memory is on its way", || written() > Some(1000));
    signal("STOP", sending.id());
    // All that the board says until its patience is over is lost, as it is to a computer that sleeps.
    let mut line = std::fs::File::open(&board.port).unwrap();
    let mut ticks = 0;
    wait_until("the session ends", || {
        let mut byte = [0];
        ticks += u32::from(line.read(&mut byte).is_ok_and(|count| count == 1 && u64::from(byte[0]) == IDLE));
        ticks == 12
    });
    signal("CONT", sending.id());
    Run::ending(sending).exits(3).says("the board has ended the session");
}

pub fn assert_is_sent_grabbed_and_checked(hardware: &str, scene: &str) {
    ["de2", "ulx3s"]
        .into_iter()
        .for_each(|board| assert_is_sent_grabbed_and_checked_on(board, hardware, scene));
}

pub fn assert_is_sent_grabbed_and_checked_on(board: &str, hardware: &str, scene: &str) {
    let desk = Desk::new();
    let board = switch_on(&desk, &format!("{hardware} --board {board}"));
    round_trip(&desk, &board.port, scene, 9);
    desk.sandgate(&format!("diff {scene} --frames 30 --port {} {PATIENT}", board.port)).exits(0);
}

#[test]
#[ignore = "make test-slow"]
fn slow_the_plain_rule_sets_are_sent_grabbed_and_checked_on_either_kind_of_board() {
    assert_is_sent_grabbed_and_checked("--rules classic", "keyboard");
    assert_is_sent_grabbed_and_checked("--rules pyro", "pyro-keys");
}

#[test]
#[ignore = "make test-slow"]
fn slow_so_is_momentum() {
    assert_is_sent_grabbed_and_checked("--rules momentum", "downfall");
}
