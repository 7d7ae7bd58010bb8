//! The board's panel, and the check against the RTL.

use sandgate_base::Lights;
use sandgate_sand::facts::CELLS;
use sandgate_window::Status;

use super::{assert_recording_agrees, dry_desk, element, pause, play, play_with, replay};
use crate::common::{PROGRAM, edited, scene, wait_until};

#[test]
fn the_switches_and_buttons_work_the_game_and_are_saved_and_recorded() {
    let (desk, mut from) = (dry_desk(), 0);
    play(&desk, "@dry.toml --record @run.toml", |user| {
        from = pause(user);
        // These take the controls, choose the wall, pause the game and fill the screen.
        let wall = element("wall");
        let code = (0..6).filter(|bit| wall.0 >> bit & 1 == 1);
        code.chain([16, 14]).for_each(|switch| user.click(&format!("SW{switch}")));
        user.act("F6");
        user.click("KEY0");
        user.click("SW15");
        let (saved, filled) = (user.save_after(""), user.after("F6 F6"));
        assert_eq!(filled.count(wall), CELLS);
        assert!(desk.read(&format!("out/play/saved-{}.toml", saved + 1)).contains("\"cursor x\" = 321"));
        assert_eq!(replay(&desk, &format!("out/play/saved-{saved}.toml --frames 2")), filled);

        let text =
            |status: &Status| Lights::from_pins(0, !status.game.as_ref().unwrap().levels.segments).text;
        user.wait("the displays show the pause", |status| {
            text(status).starts_with(&format!("{:02X}P", wall.0))
        });
        assert!(user.is_on("SW15") && !user.is_on("SW17") && !user.is_on("KEY0"));
        assert_ne!(user.after("ctrl+z F6"), filled);
    });
    assert_recording_agrees(&desk, from);
}

#[test]
fn what_is_done_in_a_pause_is_saved_and_recorded_but_a_latched_button_is_let_go() {
    let desk = dry_desk();
    play(&desk, "@dry.toml --record @run.toml", |user| {
        pause(user);
        for (faucet, share) in [("faucet 1", 1.0), ("faucet 2", 1.0), ("faucet 1", 0.3)] {
            user.slide(faucet, share);
            user.save_after("");
        }
        user.click("SW3");
        user.point_at(user.widget("KEY1").rect().center());
        let saved = user.save_after("down 3 up 3");
        user.wait("it latches", |status| status.game.as_ref().unwrap().levels.buttons == 0b10);
        assert!(user.is_on("KEY1"));
        desk.sandgate(&format!("sim out/play/saved-{saved}.toml --engine model --frames 9 --out later"))
            .exits(0);
    });
    desk.sandgate("sim run.toml --engine model").exits(0);
    for (scene, is_held) in [("later/saved.toml", false), ("out/sim/saved.toml", true)] {
        let text = desk.read(scene);
        assert!(
            ["\"faucet 0\" = 2", "\"faucet 1\" = 7", "switches = 8"].iter().all(|it| text.contains(it)),
            "{text}"
        );
        assert_eq!(scene::parse(&text).script.input_at(1).buttons != 0, is_held);
    }
}

#[test]
fn the_panel_is_the_chosen_boards_with_its_shift_switch() {
    play(&dry_desk(), "@dry.toml --board de10-lite", |user| {
        let has = |user: &super::User| ["SW8", "SW17", "KEY0", "KEY1"].map(|part| user.shows(part));
        assert_eq!(has(user), [true, false, true, false]);
        user.click("Shift");
        assert_eq!(has(user), [false, true, false, true]);
    });
}

#[test]
fn a_mismatch_is_shown_with_its_pictures() {
    let desk =
        edited(&[("Particle_Movement", "target <= NEIGHBOUR_BELOW;", "target <= NEIGHBOUR_BELOW_AHEAD;")]);
    desk.write("dry.toml", "faucets = [0, 0, 0, 0]");
    let project = desk.path("project").display().to_string();
    desk.script("faulty", &format!("shift; exec '{PROGRAM}' diff --rtl '{project}' \"$@\""));
    play_with(&desk, &desk.path("faulty"), "@dry.toml", |user| {
        user.act("F6 F3 F6");
        user.click("sand");
        // No frame is played after this, and only falling sand meets the fault.
        user.act("to 300 200 down 1 up 1");
        user.click("Check on the RTL");
        user.wait("the verdict", |status| status.report.is_some());
        assert!(user.shows("dry.toml: the RTL does not agree") && user.shows("To reproduce it"));
        assert!(user.shows("cells differ"), "{}", user.status().report.unwrap().text);
        assert!(user.shows("Where they differ") && user.status().report.unwrap().pictures.len() == 3);
    });
}

#[test]
fn a_check_that_hangs_shows_its_progress_leaves_the_game_running_and_can_be_cancelled() {
    let desk = dry_desk();
    let pid = desk.path("pid");
    let report = "echo '0.5 frame 5 of 10' > \"$SANDGATE_PROGRESS\"";
    desk.script("slow", &format!("echo $$ > '{}'; {report}; exec sleep 600", pid.display()));
    play_with(&desk, &desk.path("slow"), "@dry.toml", |user| {
        user.click("Check on the RTL");
        user.wait("its progress", |status| {
            status.job.as_ref().is_some_and(|job| job.lock().unwrap().share == 0.5)
        });
        assert!(user.shows("Checking: frame 5 of 10"));
        assert_ne!(user.after("to 9 9 down 1 up 1").count(element("wall")), 0);
        user.click("Cancel");
        wait_until("the child ends", || {
            !std::path::Path::new("/proc").join(desk.read("pid").trim()).exists()
        });
        assert!(user.status().report.is_none());
    });
}

#[test]
fn a_check_that_cannot_run_says_why_and_gives_no_verdict() {
    let desk = dry_desk();
    desk.script("bare", &format!("VERILATOR=absent YOSYS=absent exec '{PROGRAM}' \"$@\""));
    play_with(&desk, &desk.path("bare"), "@dry.toml", |user| {
        user.click("Check on the RTL");
        user.wait("the report", |status| status.report.is_some());
        assert!(user.shows("The check could not be run") && user.shows("absent") && !user.shows("agree"));
    });
}
