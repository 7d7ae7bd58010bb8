//! The tool's commands on the waterfall.

use std::io::{Read, Write};
use std::time::Duration;

use sandgate_hdl::cores::link::protocol::IDLE;

use crate::common::{Desk, PROGRAM, check, design, names, snapshot, wait_until};
use crate::files::{SIM, assert_spares};
use crate::link::trial::assert_each_is_found;
use crate::link::{PATIENT, assert_is_sent_grabbed_and_checked, switch_on};
use crate::play::{assert_recording_agrees, pause, play};
use crate::proofs::{OF_A_CORE, Proof, Search};
use crate::{released, saved};

/// No other design takes a mouse.
const MOUSE: Proof = Proof { files: &["mouse"], modules: &["PS2_Mouse"], ..OF_A_CORE };

#[test]
fn the_mouse_moves_only_by_sound_reports() {
    MOUSE.holds("waterfall");
    MOUSE.reaches("waterfall", &[("it_moves", Search::Solver)]);
}

#[test]
fn broken_mice_are_refuted() {
    for (claim, from, to) in [
        ("is_a_sound_report", "moved <= !overflowed", "moved <= 1'b1"),
        ("gives_its_bytes", "{code_data[5], dy", "{code_data[4], dy"),
        ("enables_a_mouse_alone", " && !lost", ""),
        ("starts_over", " || asked_again", ""),
        ("keeps_its_bytes", "enable <= code_data != ACKNOWLEDGED;", "expects <= 3'd0;"),
    ] {
        MOUSE.refutes("waterfall", claim, ("PS2_Mouse", from, to), Search::Solver);
    }
}

#[test]
fn the_mouse_moves_the_waterfalls_bar_and_its_sliders_and_the_recording_replays() {
    let (desk, mut from) = (Desk::new(), 0);
    desk.write("drip.toml", "design = 'waterfall'\nparticles = 500\nbounce = [0.3, 0.3]");
    // The sliders must also work in a game that has been resumed.
    desk.sandgate("sim drip.toml --engine model --frames 2").exits(0);
    play(&desk, "@out/sim/saved.toml --record @run.toml", |user| {
        from = pause(user);
        // The right button lifts the mouse.
        let saved = user.save_after("to 100 100 to 140 70 down 3 to 400 400 up 3 to 405 400 F6");
        let saved = desk.read(&format!("out/play/saved-{saved}.toml"));
        assert!(saved.contains("\"bar x\" = 345") && saved.contains("\"bar y\" = 170"), "{saved}");
        user.slide("bounce", 0.0);
        user.assert_reaches(2, 0.0);
        user.slide("gravity", 0.0);
        user.assert_reaches(1, 0.0);
        user.slide("bar height", 0.0);
        user.assert_reaches(4, 1.0);
    });
    assert!(desk.read("run.toml").contains("mouse = [45, -30]"), "{}", desk.read("run.toml"));
    assert_recording_agrees(&desk, from);
}

#[test]
fn on_a_full_disk_the_old_result_stays() {
    let desk = Desk::new();
    desk.sandgate("sim waterfall --engine model --frames 2 --every 1 --gif film.gif").exits(0);
    desk.sandgate("sim waterfall --engine model --frames 2 --every 1").exits(0);
    let before = snapshot(&desk.path(""));
    // The disk fills at the first file, or once some frames are on it.
    for (room, options) in [(0, ""), (2000, "--gif film.gif"), (50_000, "--every 1")] {
        let sim = format!("'{PROGRAM}' sim waterfall --engine model --frames 20 {options}");
        desk.shell(&format!("trap '' XFSZ; prlimit --fsize={room} {sim}")).exits(2).says("cannot write");
        assert!(snapshot(&desk.path("")) == before, "with room for {room} bytes");
    }
    assert_eq!(desk.sandgate(SIM).exits(0).stderr, "");
    assert_eq!(names(&desk.path("out/sim")), ["saved.toml", "screen.png", "world.png"]);
}

#[test]
fn what_it_saves_opens_again() {
    saved::assert_resumes_in_a_key("design = 'waterfall'\ngravity = 2\nlaunch = [-3, 5]\nsource = [300, 9]");
    saved::assert_table_opens("pegboard", "particles.csv");
    released::assert_table_opens("particles.csv");
    assert_spares("serial.txt", "sim waterfall --engine model");
}

#[test]
fn a_wrong_table_is_refused_with_its_line() {
    const PARTICLES: &str = "id,x,y,vx,vy,color\r\n\r\n0,1,2,3,4,blue\r\n";
    for (table, cause) in [
        (format!("{PARTICLES}1,700,2,3,4,blue"), "a.csv:4: `x` is `700`, and must be a number from 0 to 640"),
        (format!("{PARTICLES}0,1,2,3,4,blue"), "a.csv:4: an earlier particle has the `id` 0"),
        (format!("{PARTICLES}1,1,5,2,3,4,blue"), "a.csv:4: this row has more cells"),
        (PARTICLES.replace("vy", "speed"), "a.csv:1: there is no column `vy`"),
        ("register,value\nx,1".to_owned(), "saved.toml"),
    ] {
        saved::assert_table_is_refused(&table, cause);
    }
}

#[test]
fn the_waterfall_takes_plain_keys_after_a_session() {
    let desk = Desk::new();
    let board = switch_on(&desk, "--design waterfall");
    desk.sandgate(&format!("send demo --port {} {PATIENT}", board.port))
        .exits(2)
        .says("`--design waterfall`");
    let mut terminal = serialport::new(&board.port, 115_200).timeout(Duration::from_secs(1)).open().unwrap();
    let mut screen = Vec::new();
    // A repeat of the session's last request may still be on its way, and take a key with it.
    wait_until("the waterfall gives its help", || {
        terminal.write_all(b"?").unwrap();
        _ = terminal.read_to_end(&mut screen);
        String::from_utf8_lossy(&screen).contains("w a s d move")
    });
    let ticks = screen.iter().filter(|byte| u64::from(**byte) == IDLE).count();
    assert!(ticks < 8, "the session went on for {ticks} frames");
}

#[test]
#[ignore = "make test-slow"]
fn slow_the_links_trial_finds_a_lost_mouse_or_terminal() {
    let faults = ["moved = «is_given»", "has_letter = «is_given»"]
        .map(|it| ("Link_Player", it, "1'b0", "the serial link fails"));
    assert_each_is_found("waterfall", "design = 'waterfall'", design("waterfall").devices(), &faults);
}

#[test]
#[ignore = "make test-slow"]
fn slow_it_passes_on_lanes_through_the_link_and_with_its_scratch_scrambled() {
    let desk = Desk::new();
    desk.sandgate("diff waterfall-keys --engine lanes").passes_in_slices().says("24 frames agree");
    desk.sandgate("diff waterfall-keys --scramble").exits(0);
    desk.sandgate("diff waterfall-keys --frames 20 --board ulx3s --scramble").exits(0);
    assert_is_sent_grabbed_and_checked("--design waterfall", "waterfall-keys");
}

#[test]
fn check_passes_sound_hardware_and_shrinks_a_fault() {
    check::assert_passes("waterfall");
    check::assert_shrinks("waterfall", ("Particle_Rebound", "if (turns) term = ~term;", ""), "particle");
}
