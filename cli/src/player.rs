//! The player, which runs a game on a thread of its own, obeys the window's commands and tells it what to show.

mod draft;
mod gallery;
mod history;
mod host;
mod job;
mod kit;
mod outside;
mod pace;
mod pending;
mod recording;
mod rtl;
mod session;
mod watch;

use std::path::Path;
use std::sync::mpsc::Receiver;
use std::thread;

use anyhow::Result;
use sandgate_window::{Action, Command, Game, Shared, Window};

use self::host::SessionHost;
use self::outside::OutsideSession;
use self::pace::Player;
use self::recording::Recording;
use crate::Outcome;
use crate::designs::Designs;
use crate::output::note;
use crate::play::Args;

/// A game under way, on a model or on outside Verilog.
trait Playable {
    /// Returns whether the action needs a frame to be run now.
    fn act(&mut self, action: Action) -> Result<bool>;

    /// Runs one frame. The inner error says how the hardware misbehaved.
    fn step(&mut self) -> Result<Result<(), String>>;

    /// What the window is to show.
    fn game(&mut self) -> Game;

    fn recording(&mut self) -> Recording;
}

/// What the player does differently for a design of ours and for outside Verilog.
trait Host {
    /// The game, unless the gallery has yet to be left for the first time.
    fn playable(&mut self) -> Option<&mut dyn Playable>;

    /// Hears every command first, and obeys those that open and save games.
    fn obey(&mut self, command: &Command) -> Result<()>;

    /// Called between frames. Returns whether the game has changed.
    fn tend(&mut self) -> Result<bool> {
        Ok(false)
    }
}

/// Reads the input, and then plays for as long as `show` keeps the window. `program` is the executable for child processes.
pub fn run(
    args: &Args,
    designs: &Designs,
    program: &Path,
    show: impl FnOnce(Window, Shared) -> Result<()>,
) -> Result<Outcome> {
    if args.hardware.rtl.is_some() {
        let script = crate::outside::script(args.scene.as_deref())?;
        let mut outside = args.outside.open(&args.hardware, args.seed)?;
        outside.program = program.to_owned();
        return beside_window(args, program, show, |player, commands| {
            let mut session = OutsideSession::start(player.clone(), &outside, script)?;
            let ending = player.play(&mut session, commands);
            args.record.iter().try_for_each(|path| session.recording().save(path, false))?;
            Ok(args.outside.judge(&outside.design, &session.log, ending?.err()))
        });
    }
    let hardware = args.hardware.open(designs)?;
    let first = host::first_scene(args, &hardware)?;
    beside_window(args, program, show, |player, commands| {
        let mut host = SessionHost::start(player.clone(), &hardware, first)?;
        // Whatever ends the run, the drawing and the recording are kept.
        let ending = player.play(&mut host, commands);
        host.leave(false)?;
        Ok(Outcome::passed_if(ending?.inspect_err(|cause| note!("{cause}")).is_ok()))
    })
}

/// Runs `play` on another thread, once the window has opened. The window closes when that ends, however it does.
fn beside_window<'env>(
    args: &'env Args,
    program: &'env Path,
    show: impl FnOnce(Window, Shared) -> Result<()>,
    play: impl for<'scope> FnOnce(Player<'scope, 'env>, &Receiver<Command>) -> Result<Outcome> + Send + 'env,
) -> Result<Outcome> {
    struct Closer(Shared);
    impl Drop for Closer {
        fn drop(&mut self) {
            self.0.update(|status| (status.is_over, status.is_browsing, status.job) = (true, false, None));
        }
    }

    args.record.iter().try_for_each(|path| recording::check_path(path))?;
    let (window, shared, commands) = Window::new();
    shared.update(|status| status.speed = 1.0);
    thread::scope(|threads| {
        let player = Player { args, program, shared: shared.clone(), threads };
        let thread = threads.spawn(move || {
            let _closer = Closer(player.shared.clone());
            commands.recv().map_or(Ok(Outcome::Passed), |_| play(player, &commands))
        });
        let shown = show(window, shared);
        let played = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        played.and_then(|outcome| shown.map(|()| outcome))
    })
}
