//! The player's loop, which keeps time, obeys commands and starts jobs.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread::Scope;
use std::time::{Duration, Instant};

use anyhow::Result;
use sandgate_window::{Command, Job, Message, Report, Shared};

use super::job::Runner;
use super::recording::Recording;
use super::{Host, Playable};
use crate::output::say;
use crate::play::Args;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// How long a player with no frames to run waits for a command, before it looks at the files that it watches.
const IDLE: Duration = Duration::from_millis(100);

/// What every part of the player works with.
#[derive(Clone)]
pub struct Player<'scope, 'env> {
    pub args: &'env Args,
    pub program: &'env Path,
    pub shared: Shared,
    pub threads: &'scope Scope<'scope, 'env>,
}

impl Player<'_, '_> {
    /// Runs until the window closes. The inner error says how the hardware misbehaved before that.
    pub fn play(&self, host: &mut dyn Host, commands: &Receiver<Command>) -> Result<Result<(), String>> {
        let (mut due, mut shown, mut is_stale) = (Instant::now(), Instant::now() - FRAME, true);
        loop {
            let status = self.shared.status();
            let is_running = !status.is_paused && !status.is_browsing;
            let period = FRAME.div_f32(status.speed);
            // The window need not be drawn more often than a monitor would be.
            if is_stale && (shown.elapsed() >= FRAME / 2 || status.speed <= 1.0 || !is_running) {
                let game = host.playable().map(|playable| Arc::new(playable.game()));
                self.shared.update(|status| status.game = game);
                (shown, is_stale) = (Instant::now(), false);
            }
            drop(status);

            let wait =
                if is_running { due.saturating_duration_since(Instant::now()).min(IDLE) } else { IDLE };
            let first = match commands.recv_timeout(wait) {
                Err(RecvTimeoutError::Disconnected) => return Ok(Ok(())),
                first => first.ok(),
            };
            for command in Vec::from_iter(first.into_iter().chain(commands.try_iter())) {
                if self.obey(host, command)?
                    && let Err(cause) = step(host)?
                {
                    return Ok(Err(cause));
                }
                host.tend()?;
                is_stale = true;
            }
            let status = self.shared.status();
            if !status.is_paused && !status.is_browsing && due <= Instant::now() {
                // An engine that has fallen behind does not hurry to catch up.
                (due, is_stale) = ((due + period).max(Instant::now()), true);
                if let Err(cause) = step(host)? {
                    return Ok(Err(cause));
                }
            }
            is_stale |= host.tend()?;
        }
    }

    /// Returns whether the command needs a frame to be run now.
    fn obey(&self, host: &mut dyn Host, command: Command) -> Result<bool> {
        host.obey(&command)?;
        let Some(playable) = host.playable() else { return Ok(false) };
        match command {
            Command::Act(action) => return playable.act(action),
            Command::TogglePause => self.shared.update(|status| status.is_paused ^= true),
            Command::Step => self.shared.update(|status| status.is_paused = true),
            Command::Speed(speed) => self.shared.update(|status| status.speed = speed),
            Command::Check => self.start_job("Checking", playable.recording(), |player, runner| {
                let report = runner.check().unwrap_or_else(|error| Report {
                    is_good: false,
                    headline: "The check could not be run".to_owned(),
                    text: format!("{error:#}"),
                    pictures: Vec::new(),
                });
                if runner.job.strong_count() > 0 {
                    say!("{}", report.text);
                    player.shared.update(|status| status.report = Some(report.into()));
                }
            }),
            Command::Film => self.start_job("Filming", playable.recording(), |player, runner| {
                let film = runner.film(player.args.hardware.rtl.is_some());
                if runner.job.strong_count() > 0 {
                    player.tell(film.map(|path| format!("Saved {}", path.display())));
                }
            }),
            Command::Begin | Command::Browse(_) | Command::Open(_) | Command::Save => return Ok(false),
        }
        Ok(matches!(command, Command::Step))
    }

    fn start_job(&self, title: &'static str, recording: Recording, work: fn(&Player, &Runner)) {
        let job = Arc::new(Mutex::new(Job { title, activity: "starting".to_owned(), share: 0.0 }));
        let (args, program, player) = (self.args, self.program, self.clone());
        // A recording names its own design and rules.
        let is_needed = |(flag, _): &(String, PathBuf)| ["rtl", "board"].contains(&flag.as_str());
        let seed = args.seed.map(|seed| ("seed".to_owned(), seed.to_string().into()));
        let flags =
            args.hardware.flags().into_iter().filter(is_needed).chain(args.outside.flags()).chain(seed);
        let runner = Runner {
            program,
            flags: flags.collect(),
            out: &args.out,
            title: self.shared.status().game.map(|game| game.kit.title.clone()).unwrap_or_default(),
            recording,
            job: Arc::downgrade(&job),
            shared: self.shared.clone(),
        };
        self.shared.update(|status| (status.job, status.report) = (Some(job), None));
        self.threads.spawn(move || {
            work(&player, &runner);
            player
                .shared
                .update(|status| _ = status.job.take_if(|job| runner.job.ptr_eq(&Arc::downgrade(job))));
        });
    }

    /// Gives news in the window and on the terminal.
    pub fn tell(&self, news: Result<String>) {
        let message =
            Message { is_error: news.is_err(), text: news.unwrap_or_else(|error| format!("{error:#}")) };
        say!("{}", message.text);
        self.shared.update(|status| status.message = message);
    }

    /// Says in the window that it waits for `compile`.
    pub fn busy<T>(&self, compile: impl FnOnce() -> T) -> T {
        let before = self.shared.status().message;
        let text = "Compiling the Verilog…".to_owned();
        self.shared.update(|status| status.message = Message { text, is_error: false });
        let compiled = compile();
        self.shared.update(|status| status.message = before);
        compiled
    }
}

fn step(host: &mut dyn Host) -> Result<Result<(), String>> {
    host.playable().map_or(Ok(Ok(())), Playable::step)
}
