//! The gallery, and opening, saving and reloading.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sandgate_base::geometry::Point;
use sandgate_sand::facts::RuleSet;
use sandgate_window::egui::{DroppedFile, Event};

use super::{User, dry_desk, element, pause, play, replay};
use crate::common::{Desk, names, scene};

fn wait_for_game(user: &mut User, title: &str) {
    user.wait(title, |status| {
        !status.is_browsing && status.game.as_ref().is_some_and(|game| game.kit.title == title)
    });
}

#[test]
fn a_newcomer_draws_undoes_saves_reopens_and_checks_with_the_mouse_alone() {
    let desk = Desk::new();
    play(&desk, "", |user| {
        user.click("candle");
        wait_for_game(user, "candle");
        user.click("Pause");
        user.act("to 50 50 down 1 to 90 50 up 1 to 50 90 down 1 to 90 90 up 1");
        user.wait("there is something to undo", |status| status.game.as_ref().unwrap().history[0]);
        user.click("Undo");
        user.click("Save");
        user.wait_for_message("saved-1.toml");
    });
    let saved = replay(&desk, "out/play/saved-1.toml --frames 0");
    assert_eq!([50, 90].map(|y| saved.get(Point::new(70, y))), ["wall", "blank"].map(element));
    assert_eq!(names(&desk.path("out/play")), ["saved-1.toml", "world-1.png"]);

    play(&desk, "", |user| {
        user.click("saved-1.toml");
        wait_for_game(user, "saved-1.toml");
        user.click("Pause");
        user.click("Restart");
        assert_eq!(user.after(""), saved);
        (0..3).for_each(|_| user.click("Step"));
        user.click("Check on the RTL");
        user.wait("the verdict", |status| status.report.is_some());
        assert!(user.shows("the RTL agrees with the model up to frame 4") && user.shows("4 frames agree"));
        user.click("Close");
        assert!(!user.shows("agrees"));
    });
}

#[test]
fn the_gallery_pictures_every_built_in_scene() {
    play(&Desk::new(), "", |user| {
        let shelves = user.status().gallery;
        let cards = || shelves.iter().flat_map(|shelf| &shelf.cards);
        user.wait("every picture", |_| cards().all(|card| card.picture.get().is_some()));
        scene::built_in().for_each(|(name, _)| _ = user.widget(name));
        user.click("New");
        user.click("sand: life");
        wait_for_game(user, "sand: life");
        assert!(user.shows("alive"));
    });
}

#[test]
fn a_drawing_is_saved_when_its_game_is_left_and_a_scene_that_was_only_watched_is_not() {
    let desk = dry_desk();
    play(&desk, "@dry.toml", |user| user.act("to 9 9 F5"));
    assert!(!desk.path("out/play").exists());

    play(&desk, "@dry.toml", |user| {
        user.act("to 100 100 down 1 up 1");
        user.click("Gallery");
        user.wait("the gallery", |status| status.is_browsing);
        user.click("garden");
        wait_for_game(user, "garden");
        // The window closes in the middle of this stroke.
        user.act("F6 c to 200 100 down 1");
    });
    for (save, x) in [(1, 100), (2, 200)] {
        let world = replay(&desk, &format!("out/play/saved-{save}.toml --frames 0"));
        assert_eq!(world.get(Point::new(x, 100)), element("wall"));
    }
}

#[test]
fn a_drawing_is_kept_in_a_draft_until_it_is_saved_and_is_saved_before_a_reload() {
    let desk = dry_desk();
    desk.write("mine.toml", RuleSet::default().source);
    play(&desk, "@dry.toml --rules @mine.toml", |user| {
        user.act("to 100 100 down 1 up 1");
        user.wait("a draft", |_| holds_anything(&desk, "out/play/draft-1.toml"));
        let draft = replay(&desk, "out/play/draft-1.toml --frames 0");
        assert_eq!(draft.get(Point::new(100, 100)), element("wall"));

        desk.write("mine.toml", desk.read("mine.toml").replace("\"wall\"", "\"brick\""));
        user.wait_for_message("Reloaded");
        assert_eq!(names(&desk.path("out/play")), ["saved-1.toml", "world-1.png"]);
        assert_eq!(replay(&desk, "out/play/saved-1.toml --frames 0"), draft);
    });
}

fn holds_anything(desk: &Desk, file: &str) -> bool {
    desk.path(file).metadata().is_ok_and(|file| file.len() > 0)
}

#[test]
fn a_game_whose_drawing_cannot_be_saved_is_not_left() {
    let desk = dry_desk();
    desk.write("out/play", "a file is in the way");
    play(&desk, "@dry.toml", |user| {
        user.act("to 100 100 down 1 up 1");
        user.wait_for_message("draft.toml");
        drop_file(user, "garden".into());
        user.wait_for_message("the drawing is in");
        let message = user.status().message.text;
        std::fs::remove_file(message.split(' ').nth(4).unwrap()).expect("the message names the spare copy");
        assert_eq!(user.status().game.unwrap().kit.title, "dry.toml");
        std::fs::remove_file(desk.path("out/play")).unwrap();
    });
    assert!(desk.path("out/play/saved-1.toml").exists());
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn drop_file(user: &mut User, path: PathBuf) {
    user.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    user.harness.step();
}

#[test]
fn files_open_from_the_dialog_and_by_a_drop_and_each_game_is_recorded() {
    let desk = dry_desk();
    desk.write("patterns/blinker.cells", "OOO");
    desk.write("bad.toml", "frames = 'many'");
    desk.write("void.toml", "design = 'bodies'\nbody = []");
    play(&desk, "@dry.toml --rules classic --record @run.toml", |user| {
        user.act("ctrl+o");
        user.harness.run_steps(3);
        user.act("q ctrl+a");
        user.send(Event::Text(desk.path("").display().to_string()));
        user.act("Enter");
        user.harness.run_steps(2);
        user.click("patterns/");
        user.click("blinker.cells");
        wait_for_game(user, "blinker.cells");
        assert!(user.shows("alive"));

        drop_file(user, desk.path("bad.toml"));
        user.wait_for_message("bad.toml:1");
        drop_file(user, desk.path("void.toml"));
        wait_for_game(user, "void.toml");
    });
    assert!(!desk.read("run-1.toml").contains("[[input]]"), "the dialog's keys reached the game");
    for (file, text) in [("run-1.toml", "salt"), ("run-2.toml", "Conway"), ("run.toml", "bodies")] {
        assert!(desk.read(file).contains(text), "{file}");
    }
}

#[test]
fn a_gif_shows_the_last_ten_seconds() {
    use image::AnimationDecoder;

    let desk = dry_desk();
    play(&desk, "@dry.toml", |user| {
        user.click("Speed");
        user.click("4×");
        user.wait("it has run for long", |status| status.game.as_ref().unwrap().frame > 620);
        pause(user);
        user.act("to 100 100 down 1 up 1 F6 F6");
        user.click("Save a GIF");
        user.wait_for_message("film-1.gif");
    });
    let gif =
        image::codecs::gif::GifDecoder::new(std::io::Cursor::new(desk.bytes("out/play/film-1.gif"))).unwrap();
    let is_drawn =
        Vec::from_iter(gif.into_frames().map(|frame| frame.unwrap().buffer()[(100, 100)].0[..3] != [0; 3]));
    assert_eq!((is_drawn.len(), is_drawn[290], is_drawn[300]), (301, false, true));
}

#[test]
fn a_saved_rule_file_is_reloaded_unless_it_is_wrong() {
    let desk = dry_desk();
    desk.write("mine.toml", RuleSet::default().source);
    desk.write("board.toml", desk.sandgate("boards de2").stdout);
    play(&desk, "@dry.toml --rules @mine.toml --board @board.toml --record @run.toml", |user| {
        desk.edit("mine.toml", "rule = [", "rule = [{ cell = 'wax', becomes = 'plnt' },");
        user.wait_for_message("unknown element `plnt`");
        assert_eq!(user.after("F6").count(element("wax")), 20);

        // The new element moves every later code, so the world has to follow names.
        desk.edit(
            "mine.toml",
            "{ name = \"fire3\"",
            "{ name = 'moss', color = '#008000' }, { name = \"fire3\"",
        );
        desk.edit("mine.toml", "plnt", "moss");
        user.wait_for_message("Reloaded the rules.");
        user.rules = RuleSet::parse("", &desk.read("mine.toml")).unwrap();
        assert_eq!(user.after("F6").count(user.rules.element("moss").unwrap()), 20);
    });
    assert!(!desk.read("run-1.toml").contains("moss") && desk.read("run.toml").contains("moss"));
}
