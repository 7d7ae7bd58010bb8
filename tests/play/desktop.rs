//! `sandgate play` in a real window, on an X server of its own with no GPU, driven by xdotool.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use sandgate_base::Color;
use sandgate_base::geometry::Point;
use sandgate_sand::facts::{CELLS, RuleSet};

use super::{dry_desk, element, replay};
use crate::common::{Desk, PROGRAM, Run, signal, wait_until};

const WIDTH: usize = 1280;
const HEIGHT: usize = 720;

/// Ends with its test, however that ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            signal("TERM", self.0.id());
            _ = self.0.wait();
        }
    }
}

struct Desktop<'a> {
    desk: &'a Desk,
    display: String,
    play: Process,
    _server: Process,
}

impl<'a> Desktop<'a> {
    fn open(desk: &'a Desk, arguments: &str) -> Self {
        let options = format!("-displayfd 1 -nolisten tcp -noreset -fbdir . -screen 0 {WIDTH}x{HEIGHT}x24");
        let server = desk
            .command("Xvfb")
            .args(options.split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Process(server.expect("these tests need Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb did not start").unwrap());

        let log = File::create(desk.path("log")).unwrap();
        let mut play = desk.command(PROGRAM);
        play.arg("play").args(arguments.split(' ')).env("DISPLAY", &display);
        let play = Process(play.stderr(log.try_clone().unwrap()).stdout(log).spawn().unwrap());
        let mut desktop = Self { desk, display, play, _server: server };
        desktop.wait("the window opens", |screen| screen.iter().any(|color| *color != Color::BLACK));
        // There is no window manager to give it the keyboard.
        desktop.xdotool("search --name sandgate windowmove 0 0 windowfocus --sync");
        desktop
    }

    /// Waits for the screen to pass a test, and returns it. Xvfb keeps it in a file that ends with the pixels.
    fn wait(&mut self, what: &str, has_happened: impl Fn(&[Color]) -> bool) -> Vec<Color> {
        let mut screen = Vec::new();
        wait_until(what, || {
            assert!(
                self.play.0.try_wait().unwrap().is_none(),
                "it ended before {what}:\n{}",
                self.desk.read("log")
            );
            let file = fs::read(self.desk.path("Xvfb_screen0")).unwrap();
            let pixels = file[file.len() - 4 * WIDTH * HEIGHT..].as_chunks().0;
            screen = pixels.iter().map(|pixel| Color::unpack(u32::from_ne_bytes(*pixel))).collect();
            has_happened(&screen)
        });
        screen
    }

    /// Waits until the picture of `dry.toml` shows, and returns where its corner is. It finds the block of wax, which has
    /// exactly the model's pixels if the window neither scales nor tints them.
    fn corner(&mut self) -> Point {
        let (black, wax) = (Color::BLACK, color("wax"));
        let is_block = |row: &[Color]| row == [black, wax, wax, wax, wax, wax, black];
        let screen =
            self.wait("the wax shows", |screen| screen.windows(7).filter(|row| is_block(row)).count() == 4);
        let index = screen.windows(7).position(is_block).unwrap();
        Point::new(index % WIDTH - 9, index / WIDTH - 400)
    }

    fn xdotool(&self, arguments: &str) {
        Run::of(self.desk.command("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display))
            .exits(0);
    }

    fn assert_ends_well(mut self) {
        assert_eq!(self.play.0.wait().unwrap().code(), Some(0), "{}", self.desk.read("log"));
    }
}

fn color(name: &str) -> Color {
    RuleSet::default().palette()[element(name).index()]
}

#[test]
fn without_a_display_it_exits_3_and_writes_nothing() {
    let desk = Desk::new();
    let mut play = desk.command(PROGRAM);
    Run::of(play.args(["play", "--record", "run.toml"]).env_remove("DISPLAY"))
        .exits(3)
        .says("Without a display");
    assert!(!desk.path("run.toml").exists());
}

#[test]
fn the_mouse_draws_and_ctrl_c_keeps_the_recording_of_a_resumed_scene_and_the_earlier_recording() {
    let (desk, earlier, wall) = (dry_desk(), "description = 'Recorded by `sandgate play`'", color("wall"));
    desk.write("run.toml", earlier);
    desk.sandgate("sim dry.toml --engine model --frames 30 --out start").exits(0);
    let mut desktop = Desktop::open(&desk, "start/saved.toml --record run.toml");
    let Point { x, y } = desktop.corner();
    desktop.xdotool(&format!("mousemove {} {} click 1", x + 200, y + 100));
    desktop.wait("the wall shows", |screen| screen[(y + 100) * WIDTH + x + 200] == wall);
    signal("INT", desktop.play.0.id());
    desktop.assert_ends_well();

    let world = replay(&desk, "run.toml");
    assert_eq!(
        [195, 196, 204, 205].map(|x| world.get(Point::new(x, 100)) == element("wall")),
        [false, true, true, false]
    );
    assert_eq!(desk.read("run-1.toml"), earlier);
}

#[test]
fn the_rtl_shows_the_scene_and_obeys_the_keys() {
    let (desk, plant) = (dry_desk(), color("plant"));
    let mut desktop = Desktop::open(&desk, "dry.toml --engine rtl --record run.toml");
    let Point { x, y } = desktop.corner();
    desktop.xdotool("key v Escape");
    desktop.wait("the fill shows", |screen| screen[(y + 400) * WIDTH + x + 10] == plant);
    desktop.xdotool("key F6 c Escape F6 F2 F10");
    desktop.assert_ends_well();

    let world = replay(&desk, "run.toml");
    assert_eq!(world.count(element("wall")), CELLS);
    assert_eq!(replay(&desk, "out/play/saved-1.toml --frames 0"), world);
}
