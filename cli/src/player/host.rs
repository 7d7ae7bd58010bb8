//! Opens, saves and reloads the games of designs that have a model.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use sandgate_window::{Action, Command, Message, Shelf, Source, Stroke};

use super::draft::Draft;
use super::recording::or_spare;
use super::rtl::Rtl;
use super::session::Session;
use super::watch::WatchedFile;
use super::{Host, Playable, Player, gallery};
use crate::Design;
use crate::cli::EngineName;
use crate::hardware::Hardware;
use crate::output::{self, Folder};
use crate::play::Args;
use crate::scenes::{self, Opened, SAVED};

pub struct SessionHost<'scope, 'env> {
    player: Player<'scope, 'env>,
    /// The flags choose the design of the first scene only, so this has just their board.
    hardware: Arc<Hardware<'env>>,
    session: Option<Session<'env>>,
    variant_file: Option<WatchedFile>,
    draft: Draft,
    built_in: Vec<Arc<Shelf>>,
}

/// Opens the scene that the arguments ask for, and gives it a title. Returns `None` if they leave that to the gallery.
pub fn first_scene(args: &Args, hardware: &Hardware) -> Result<Option<(String, Opened)>> {
    let first = match &args.scene {
        Some(scene) => Some((Source::Scene(scene.clone()).title(), scenes::open(scene, hardware)?)),
        None if hardware.design.is_none() && args.record.is_none() => None,
        None => Some((hardware.design().name().to_owned(), Opened::blank(hardware.design().clone())?)),
    };
    let inputs =
        Vec::from_iter(args.scene.iter().flat_map(|scene| scenes::files_read(scene, hardware.designs)));
    inputs.iter().for_each(|input| Folder::keep_where_it_is(input));
    output::protect(inputs);
    output::protect(args.hardware.files(hardware.designs));
    Ok(first)
}

impl<'scope, 'env> SessionHost<'scope, 'env> {
    pub fn start(
        player: Player<'scope, 'env>,
        hardware: &Hardware<'env>,
        first: Option<(String, Opened)>,
    ) -> Result<Self> {
        let named = player.args.hardware.variant_file(hardware.designs);
        let file = named.or(first.as_ref().and_then(|(_, opened)| opened.variant_file.clone()));
        player.shared.update(|status| status.blanks = gallery::blanks(hardware.designs));
        let mut host = Self {
            player,
            hardware: hardware.board_alone().into(),
            session: None,
            variant_file: file.map(WatchedFile::new),
            draft: Draft::default(),
            built_in: gallery::built_in(hardware.designs),
        };
        match first {
            Some((title, opened)) => host.session = Some(host.begin(title, opened)?),
            None => host.browse(),
        }
        Ok(host)
    }

    fn begin(&self, title: String, opened: Opened) -> Result<Session<'env>> {
        let mut session = Session::new(title, opened, &self.hardware);
        if self.player.args.engine == EngineName::Rtl {
            let Session { opened, model, .. } = &session;
            let project = self.hardware.project(opened.design.as_ref())?;
            let start = || Rtl::start(self.player.program, &project, &opened.scene, model.as_ref());
            session.rtl = Some(self.player.busy(start)?);
        }
        Ok(session)
    }

    fn browse(&self) {
        let shelves = [&[gallery::saves(&self.player.args.out)], &self.built_in[..]].concat();
        self.player.shared.update(|status| (status.gallery, status.is_browsing) = (shelves, true));
        let (shared, hardware) = (self.player.shared.clone(), self.hardware.clone());
        self.player.threads.spawn(move || gallery::paint(&shared, &hardware));
    }

    /// If this fails, the present game goes on.
    fn open(&mut self, source: &Source) -> Result<()> {
        let opened = gallery::open(source, &self.hardware)?;
        let file = opened.variant_file.clone();
        let mut session = self.begin(source.title(), opened)?;
        self.player.shared.update(|status| status.message = Message::default());
        self.leave(true)?;
        let game = Arc::new(session.game());
        (self.session, self.variant_file) = (Some(session), file.map(WatchedFile::new));
        self.player.shared.update(|status| {
            (status.game, status.report, status.is_browsing, status.is_paused) =
                (Some(game), None, false, false);
        });
        Ok(())
    }

    /// Keeps the game that is about to end: as its recording if one was asked for, or else as a save if the user has
    /// changed it. `is_part` says that another game follows.
    pub fn leave(&mut self, is_part: bool) -> Result<()> {
        let Some(session) = &mut self.session else { return Ok(()) };
        if let Some(path) = &self.player.args.record {
            session.recording().save(path, is_part)?;
            self.draft.discard();
        } else if self.draft.is_needed {
            let text = session.saved();
            let news = or_spare(self.save(), "drawing", &text)?;
            self.player.tell(Ok(news));
        }
        Ok(())
    }

    fn save(&mut self) -> Result<String> {
        let session = self.session.as_mut().ok_or_else(|| anyhow!("there is no game to save"))?;
        let (layout, out) = (session.opened.scene.layout.clone(), &self.player.args.out);
        let files: [(PathBuf, _); 2] = [
            (out.join(layout.state_file()), layout.save(&session.model.state())),
            (out.join(SAVED), session.saved().into_bytes()),
        ];
        let paths = output::write_numbered(&files)?;
        self.draft.discard();
        Ok(format!("Saved {} and {}", paths[0].display(), paths[1].display()))
    }

    /// Starts a new session and a new recording from the present state, and says whether the design could write that as
    /// a scene. If not, the session goes on but its recording has ended.
    fn continue_with(&mut self, design: Arc<dyn Design>, news: String) -> Result<bool> {
        let Some(session) = &mut self.session else { return Ok(false) };
        let Some(opened) = session.continued(design)? else {
            let text = "The recording is as long as a scene may be, and has ended.".to_owned();
            self.player.shared.update(|status| status.message = Message { text, is_error: false });
            return Ok(false);
        };
        let title = session.kit.title.clone();
        // Undo cannot reach back past here, and other rules may lack some of what has been drawn.
        self.leave(true)?;
        self.player.tell(Ok(news));
        self.session = Some(self.begin(title, opened)?);
        Ok(true)
    }
}

impl Host for SessionHost<'_, '_> {
    fn playable(&mut self) -> Option<&mut dyn Playable> {
        self.session.as_mut().map(|session| session as _)
    }

    fn obey(&mut self, command: &Command) -> Result<()> {
        match command {
            Command::Browse(true) => self.browse(),
            Command::Browse(false) => self.player.shared.update(|status| status.is_browsing = false),
            Command::Open(source) => self.open(source).unwrap_or_else(|error| self.player.tell(Err(error))),
            Command::Save => {
                let news = self.save();
                self.player.tell(news);
            }
            Command::Act(action) if changes_the_game(*action) => self.draft.note_change(),
            _ => {}
        }
        Ok(())
    }

    fn tend(&mut self) -> Result<bool> {
        let Some(session) = &mut self.session else { return Ok(false) };
        if let Err(error) = self.draft.tend(&self.player.args.out, || session.saved()) {
            self.player.tell(Err(error));
        }
        let design = session.opened.design.clone();
        if let (Some(file), Some(variants)) = (&mut self.variant_file, design.variants())
            && let Some(text) = file.changed()
        {
            let name = variants.kind().name;
            match text.and_then(|text| variants.parse(&file.path.display().to_string(), &text)) {
                Ok(design) => return self.continue_with(design, format!("Reloaded the {name}.")),
                Err(error) => self.player.tell(Err(anyhow!("Kept the old {name}. {error}"))),
            }
        }
        let news = || {
            "The game is as long as a scene may be, so Undo, Restart and a check now start from here."
                .to_owned()
        };
        if session.is_full() { self.continue_with(design, news()) } else { Ok(false) }
    }
}

fn changes_the_game(action: Action) -> bool {
    use Action::{Choose, Key, Point, Radius, Resize};
    !matches!(action, Point(..) | Choose(_) | Resize(_) | Radius(_) | Key(_, Stroke::Up))
}
