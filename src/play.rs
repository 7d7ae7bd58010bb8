//! `sandgate play`.

mod keys;
mod panel;
mod session;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use minifb::{Key, MouseButton, MouseMode, Scale, ScaleMode, Window, WindowOptions};
use sandgate_model::Picture;
use sandgate_rules::geometry::{HEIGHT, Point};
use sandgate_rules::sand::Element;
use sandgate_sim::{Scene, ToolError};

use self::keys::Keys;
use self::panel::{Status, WINDOW_WIDTH};
use self::session::Session;
use self::watch::RuleFile;
use crate::cli::{BoardOption, Engine, RulesOption};
use crate::output::{self, note, say, unused_name};
use crate::{Outcome, scenes};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[command(after_help = "\
The window lists the keys. Saving the rule file reloads it.

Examples:
  sandgate play garden
  sandgate play --rules mine.toml --record run.toml
  sandgate play candle --engine rtl")]
pub struct Args {
    /// A built-in scene, a scene file or a saved world [default: a blank world]
    scene: Option<PathBuf>,
    /// What runs the game
    #[arg(long, value_enum, ignore_case = true, default_value_t = Engine::Model)]
    engine: Engine,
    #[command(flatten)]
    rules: RulesOption,
    #[command(flatten)]
    board: BoardOption,
    /// Write the run as a scene that `diff` replays exactly
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The folder for saved worlds
    #[arg(long, value_name = "DIR", default_value = "out/play")]
    out: PathBuf,
    /// Open the window at twice the size
    #[arg(long)]
    large: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let rules = args.rules.open()?;
    let scene = match &args.scene {
        Some(scene) => scenes::open(scene, rules.as_ref())?,
        None => Scene::blank(rules.unwrap_or_default()),
    };
    output::protect(args.scene.iter().flat_map(|scene| scenes::files_read(scene, &args.rules)));
    args.record.iter().try_for_each(|path| check_recordable(path))?;
    ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed))?;

    let scale = if args.large { Scale::X2 } else { Scale::X1 };
    let options = WindowOptions { scale, scale_mode: ScaleMode::Stretch, ..WindowOptions::default() };
    let mut window = Window::new("sandgate", WINDOW_WIDTH, HEIGHT, options).map_err(|error| {
        let advice = "Without a display, `sandgate sim --gif` shows a scene";
        ToolError(format!("cannot open a window: {error:?}. {advice}"))
    })?;
    window.set_target_fps(60);

    let mut player = Player {
        args,
        keys: Keys::of(&mut window),
        rule_file: RuleFile::of(args),
        status: Status { element: scene.rules.edge, frozen: false, message: String::new() },
        session: Session::start(scene, args.engine, &args.board.board)?,
        stroke: None,
    };
    // Whatever ends the run, the recording is kept.
    let ending = player.play(&mut window);
    if let Some(path) = &args.record {
        player.save_recording(path)?;
    }
    ending
}

/// An earlier recording may be replaced.
fn check_recordable(path: &Path) -> Result<()> {
    let is_recording = output::is_rewritable(path)
        && scenes::open(path, None).is_ok_and(|old| old.description == session::RECORDED);
    if is_recording { output::check_writable(path) } else { output::check_replaceable(path) }
}

struct Player<'a> {
    args: &'a Args,
    keys: Keys,
    rule_file: Option<RuleFile>,
    status: Status,
    session: Session,
    /// Where the mouse was while its button is down.
    stroke: Option<(i64, i64)>,
}

impl Player<'_> {
    fn play(&mut self, window: &mut Window) -> Result<Outcome> {
        let mut pixels = vec![0; WINDOW_WIDTH * HEIGHT];
        while window.is_open() && !INTERRUPTED.load(Relaxed) {
            self.follow_rule_file()?;
            for (key, is_down) in self.keys.changes() {
                match (key, is_down) {
                    (Key::F2, true) => self.save_world(),
                    (Key::F4, true) => self.session.press_reset(),
                    (Key::F5, true) => self.status.frozen = !self.status.frozen,
                    (Key::F6, true) => {
                        self.status.frozen = true;
                        if !self.step()? {
                            return Ok(Outcome::Failed);
                        }
                    }
                    (Key::F10, true) => return Ok(Outcome::Passed),
                    _ => self.forward(key, is_down),
                }
            }
            self.follow_mouse(window);
            if !self.status.frozen && !self.step()? {
                return Ok(Outcome::Failed);
            }
            panel::draw(&mut pixels, &self.session, &self.status);
            window.update_with_buffer(&pixels, WINDOW_WIDTH, HEIGHT)?;
        }
        Ok(Outcome::Passed)
    }

    /// Runs one update, and says whether the hardware behaved.
    fn step(&mut self) -> Result<bool> {
        let chosen = self.session.controls().element;
        if let Err(violation) = self.session.step()? {
            note!("frame {}: {}", self.session.recording().frames, violation.cause);
            return Ok(false);
        }
        if self.session.controls().element != chosen {
            self.status.element = self.session.controls().element;
        }
        Ok(true)
    }

    fn forward(&mut self, key: Key, is_down: bool) {
        let Some(key) = keys::on_board(key) else { return };
        self.session.type_bytes(if is_down { key.press() } else { key.release() });
        // The game may have this element already, or be stopped, and then no change would tell the mouse.
        let keyed = self.session.recording().rules.select(|spec| is_down && spec.key == Some(key));
        self.status.element = keyed.iter().next().unwrap_or(self.status.element);
    }

    fn follow_mouse(&mut self, window: &Window) {
        let erases = window.get_mouse_down(MouseButton::Right);
        let is_down = erases || window.get_mouse_down(MouseButton::Left);
        let position =
            window.get_mouse_pos(MouseMode::Pass).filter(|_| is_down).map(|(x, y)| (x as i64, y as i64));
        let (before, Some((x, y))) = (self.stroke.take(), position) else { return };
        if before.is_some() || Point::checked(x, y).is_some() {
            let (from_x, from_y) = before.unwrap_or((x, y));
            self.session
                .stroke([from_x, from_y, x, y], if erases { Element::BLANK } else { self.status.element });
            self.stroke = position;
        } else if let Some(element) = panel::element_at(x, y, &self.session.recording().rules) {
            self.status.element = element;
        }
    }

    /// New rules, or a recording as long as a scene may be, start a new session in the same world.
    fn follow_rule_file(&mut self) -> Result<()> {
        let rules = match self.rule_file.as_mut().and_then(RuleFile::changed) {
            Some(Ok(rules)) => {
                self.tell("Reloaded the rules.".to_owned());
                rules
            }
            Some(Err(error)) => {
                self.tell(format!("Kept the old rules. {error}"));
                return Ok(());
            }
            None if self.session.is_full() => self.session.recording().rules.clone(),
            None => return Ok(()),
        };
        if let Some(path) = &self.args.record {
            self.save_recording(&unused_name(path))?;
        }
        let name = self.session.recording().rules.name(self.status.element);
        self.status.element = rules.element(&name).unwrap_or(rules.edge);
        self.session =
            Session::start(self.session.continued_with(rules), self.args.engine, &self.args.board.board)?;
        Ok(())
    }

    fn save_world(&mut self) {
        let path = unused_name(&self.args.out.join("world.png"));
        let saved = output::write_png(
            &path,
            &Picture::of_world(self.session.world(), &self.session.recording().rules),
        );
        self.tell(saved.map_or_else(|error| format!("{error:#}"), |()| format!("Saved {}", path.display())));
    }

    fn save_recording(&self, path: &Path) -> Result<()> {
        output::write(path, self.session.recording().to_string().as_bytes())?;
        say!("Recorded {} frames in {}", self.session.recording().frames, path.display());
        Ok(())
    }

    fn tell(&mut self, message: String) {
        say!("{message}");
        self.status.message = message;
    }
}
