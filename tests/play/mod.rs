//! `sandgate play`, with its window in egui's test harness and its real player behind it.

mod desktop;
mod drawing;
mod files;
mod hardware;

use std::path::Path;

use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use sandgate_sand::facts::{Element, RuleSet};
use sandgate_sand::image;
use sandgate_sand::model::World;
use sandgate_window::egui::accesskit::{Role, Toggled};
use sandgate_window::egui::{self, Event, Modifiers, PointerButton, Pos2, vec2};
use sandgate_window::{Shared, Status, Window};

use crate::common::{Desk, PROGRAM, wait_until};

/// Somebody who sits at the window.
pub struct User<'a> {
    desk: &'a Desk,
    harness: Harness<'static, Window>,
    shared: Shared,
    at: Pos2,
    modifiers: Modifiers,
    /// Those that saved worlds are read with.
    rules: RuleSet,
}

/// Plays until `script` is over, and then closes the window. An argument that starts with `@` is a path on the desk.
pub fn play(desk: &Desk, arguments: &str, script: impl FnOnce(&mut User)) {
    play_with(desk, PROGRAM.as_ref(), arguments, script);
}

/// The same, with another `program` for the checks that the window starts.
fn play_with(desk: &Desk, program: &Path, arguments: &str, script: impl FnOnce(&mut User)) {
    let arguments = format!("{arguments} --out @out/play").replace('@', &desk.path("").display().to_string());
    let arguments = Vec::from_iter(arguments.split_whitespace());
    let played = sandgate::play_in(sandgate::built_in_designs(), program, &arguments, |window, shared| {
        let harness = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 60.0);
        let harness = harness.build_ui_state(|ui, window: &mut Window| window.ui(ui), window);
        let (modifiers, rules) = Default::default();
        let mut user = User { desk, harness, shared, at: Pos2::ZERO, modifiers, rules };
        user.wait("it starts", |status| status.game.is_some() || status.is_browsing);
        script(&mut user);
    });
    assert!(played.unwrap(), "the hardware misbehaved");
}

impl User<'_> {
    pub fn status(&self) -> Status {
        self.shared.status()
    }

    /// Waits for the player, and then draws the window afresh.
    #[track_caller]
    pub fn wait(&mut self, what: &str, has_happened: impl Fn(&Status) -> bool) {
        wait_until(what, || {
            let status = self.status();
            assert!(!status.is_over, "the player ended before {what}");
            has_happened(&status)
        });
        self.harness.run_steps(2);
    }

    fn wait_for_message(&mut self, text: &str) {
        self.wait(text, |status| status.message.text.contains(text));
        assert!(self.shows(text));
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// The last widget of this name, which is the one in a dialog if there is any.
    #[track_caller]
    fn widget<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.harness.query_all_by_label(label).last().unwrap_or_else(|| panic!("the window has no `{label}`"))
    }

    pub fn is_on(&self, label: &str) -> bool {
        self.widget(label).accesskit_node().toggled() == Some(Toggled::True)
    }

    fn point_at(&mut self, place: Pos2) {
        self.at = place;
        self.send(Event::PointerMoved(place));
    }

    fn click_at(&mut self, place: Pos2) {
        self.point_at(place);
        self.act("down 1 up 1");
        self.harness.step();
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.click_at(self.widget(label).rect().center());
    }

    /// Clicks a slider, so far along it.
    #[track_caller]
    pub fn slide(&mut self, label: &str, share: f32) {
        let slider = self.harness.get_by_role_and_label(Role::Slider, label).rect();
        self.click_at(slider.lerp_inside(vec2(share, 0.5)));
    }

    fn send(&mut self, event: Event) {
        self.harness.input_mut().events.push(event);
        self.harness.step();
    }

    /// Works the mouse and the keys. `to 9 9` goes to a pixel of the picture, `down 1` and `up 1` work the left button and
    /// `3` the right, `wheel -1` turns that, and `hold` and `release` take a key. Any other word is a key to tap.
    pub fn act(&mut self, script: &str) {
        let mut words = script.split_whitespace();
        while let Some(word) = words.next() {
            let mut number = || words.next().unwrap().parse::<f32>().unwrap();
            match word {
                "to" => {
                    let share = vec2((number() + 0.5) / 640.0, (number() + 0.5) / 480.0);
                    self.point_at(self.harness.state().picture_area().lerp_inside(share));
                }
                "down" | "up" => {
                    let button =
                        if number() == 1.0 { PointerButton::Primary } else { PointerButton::Secondary };
                    self.send(Event::PointerButton {
                        pos: self.at,
                        button,
                        pressed: word == "down",
                        modifiers: self.modifiers,
                    });
                }
                "wheel" => self.send(Event::MouseWheel {
                    unit: egui::MouseWheelUnit::Line,
                    delta: vec2(0.0, number()),
                    phase: egui::TouchPhase::Move,
                    source: egui::MouseWheelSource::Unknown,
                    modifiers: self.modifiers,
                }),
                "hold" | "release" => self.strike(words.next().unwrap(), word == "hold"),
                keys => {
                    keys.split('+').for_each(|key| self.strike(key, true));
                    keys.rsplit('+').for_each(|key| self.strike(key, false));
                }
            }
        }
    }

    fn strike(&mut self, name: &str, pressed: bool) {
        match name {
            "ctrl" => (self.modifiers.ctrl, self.modifiers.command) = (pressed, pressed),
            "shift" => self.modifiers.shift = pressed,
            _ => {
                let key = egui::Key::from_name(name).unwrap_or_else(|| panic!("there is no key `{name}`"));
                self.send(Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers: self.modifiers,
                });
            }
        }
    }

    /// Acts, saves, and returns the number of the save. The player has then done all that it was asked.
    pub fn save_after(&mut self, script: &str) -> usize {
        let number =
            (1..).find(|number| !self.desk.path(&format!("out/play/saved-{number}.toml")).exists()).unwrap();
        self.act(&format!("{script} ctrl+s"));
        self.wait_for_message(&format!("saved-{number}.toml"));
        number
    }

    /// The sand game's world after these actions.
    fn after(&mut self, script: &str) -> World {
        let name = format!("out/play/world-{}.png", self.save_after(script));
        image::open(&name, &self.desk.path(""), &self.rules, false).unwrap()
    }

    /// Runs enough frames for a slider's keys to arrive, and checks the setting that the design then has.
    #[track_caller]
    pub fn assert_reaches(&mut self, setting: usize, value: f64) {
        self.save_after("F6 F6 F6 F6");
        // The player has shown the frame of one save by the time that it makes the next.
        self.save_after("");
        assert_eq!(self.status().game.unwrap().settings[setting].value, value);
    }
}

fn element(name: &str) -> Element {
    RuleSet::default().element(name).unwrap()
}

/// A desk with `dry.toml`, a scene whose faucets are off.
fn dry_desk() -> Desk {
    let desk = Desk::new();
    desk.write("dry.toml", "faucets = [0, 0, 0, 0]\npaint = { element = 'wax', rect = [10, 400, 5, 4] }");
    desk
}

fn replay(desk: &Desk, arguments: &str) -> World {
    desk.sandgate(&format!("sim --engine model {arguments}")).exits(0);
    image::open("out/sim/world.png", &desk.path(""), &RuleSet::default(), false).unwrap()
}

/// Checks `run.toml` on the RTL, from the frame at which the user began.
#[track_caller]
pub fn assert_recording_agrees(desk: &Desk, from: u32) {
    desk.sandgate(&format!("diff run.toml --engine verilator --from {}", from.saturating_sub(1))).exits(0);
}

/// Pauses, and returns the frame that the game has reached.
pub fn pause(user: &mut User) -> u32 {
    user.act("F6");
    user.wait("it pauses", |status| status.is_paused);
    user.status().game.unwrap().frame
}
