//! Checks a recording, or films it, by running `diff` or `sim` in a child process. The verdict is therefore the one that
//! the user would get on the command line, and cancelling needs only to end the child.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError, Weak};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use sandgate_outside::read_png;
use sandgate_sim::process::tether;
use sandgate_window::{Image, Job, Report, Shared};
use tempfile::TempDir;

use super::recording::{Recording, write_numbered};
use crate::scenes::SAVED;
use crate::{CHECK_FAILED, progress};

/// An animation shows the last ten seconds.
const FILM_FRAMES: u32 = 600;
const POLL: Duration = Duration::from_millis(50);

pub struct Runner<'a> {
    pub program: &'a Path,
    /// The flags that choose the hardware, with their values.
    pub flags: Vec<(String, PathBuf)>,
    pub out: &'a Path,
    /// The game's title. Another may have been opened by the time that the job ends.
    pub title: String,
    pub recording: Recording,
    /// The window drops the job to cancel it.
    pub job: Weak<Mutex<Job>>,
    pub shared: Shared,
}

impl Runner<'_> {
    /// It runs one frame more than was played, so that the RTL also works on what was drawn last. The recording stays
    /// in the folder, so that the command in a mismatch's report can be run.
    pub fn check(&self) -> Result<Report> {
        let scene = write_numbered(self.out.join("played.toml"), self.recording.text.as_bytes())?;
        let (frames, out) = (self.recording.frames + 1, self.out.join("check"));
        let (is_good, text) = self.run("diff", &scene, frames, &[("out", &out)])?;
        let folder = out.join(scene.file_stem().unwrap_or_default());
        let picture = |(caption, name): (&'static str, &str)| {
            Some((caption, Image::new(&read_png(&folder.join(name)).ok()?)))
        };
        let pictures =
            [("The model", "model.png"), ("The RTL", "rtl.png"), ("Where they differ", "difference.png")];
        let headline = match is_good {
            true => format!("{}: the RTL agrees with the model up to frame {frames}", self.title),
            false => format!("{}: the RTL does not agree with the model", self.title),
        };
        Ok(Report { is_good, headline, text, pictures: pictures.into_iter().filter_map(picture).collect() })
    }

    /// Returns the path of the GIF. Outside Verilog cannot start from a saved state, so it is filmed from power-up.
    pub fn film(&self, is_outside: bool) -> Result<PathBuf> {
        let scratch = TempDir::new()?;
        let [mut scene, start, end, gif] =
            ["played.toml", "start", "end", "film.gif"].map(|it| scratch.path().join(it));
        fs::write(&scene, &self.recording.text)?;
        let engine = ("engine", Path::new(if is_outside { "rtl" } else { "model" }));
        let skipped = if is_outside { 0 } else { self.recording.frames.saturating_sub(FILM_FRAMES) };
        if skipped > 0 {
            self.run("sim", &scene, skipped, &[engine, ("out", &start)])?;
            scene = start.join(SAVED);
        }
        let (_, text) = self.run(
            "sim",
            &scene,
            self.recording.frames - skipped,
            &[engine, ("out", &end), ("gif", &gif)],
        )?;
        ensure!(gif.exists(), "{text}");
        write_numbered(self.out.join("film.gif"), &fs::read(gif)?)
    }

    /// Returns whether the command passed, and what it printed. It is an error if it came to no verdict.
    fn run(&self, command: &str, scene: &Path, frames: u32, own: &[(&str, &Path)]) -> Result<(bool, String)> {
        let scratch = TempDir::new()?;
        let [log, report] = ["log", "progress"].map(|name| scratch.path().join(name));
        let flags = self
            .flags
            .iter()
            .map(|(flag, value)| (flag.as_str(), value.as_path()))
            .chain(own.iter().copied());
        let flags = flags
            .map(|(flag, value)| OsString::from_iter([format!("--{flag}=").as_ref(), value.as_os_str()]));
        let (mut child, printed) = (Command::new(self.program), File::create(&log)?);
        child.arg(command).args(flags).arg(format!("--frames={frames}")).arg("--").arg(scene);
        child
            .env(progress::REPORT, &report)
            .stdin(Stdio::null())
            .stdout(printed.try_clone()?)
            .stderr(printed);
        let mut child = tether(&mut child)?.spawn()?;

        let ending = loop {
            if let Some(ending) = child.try_wait()? {
                break ending;
            }
            if !self.follow(&report) {
                child.kill()?;
                child.wait()?;
                bail!("it was cancelled");
            }
            std::thread::sleep(POLL);
        };
        let text = String::from_utf8_lossy(&fs::read(log)?).trim_end().to_owned();
        let has_verdict = ending.success() || ending.code() == Some(CHECK_FAILED.into());
        ensure!(has_verdict, "{}", if text.is_empty() { ending.to_string() } else { text });
        Ok((ending.success(), text))
    }

    /// Passes on the child's progress, and says whether the job is still wanted.
    fn follow(&self, report: &Path) -> bool {
        let Some(job) = self.job.upgrade() else { return false };
        if let Some((share, activity)) = fs::read_to_string(report).unwrap_or_default().split_once(' ') {
            self.shared.update(|_| {
                let mut job = job.lock().unwrap_or_else(PoisonError::into_inner);
                (job.share, job.activity) = (share.parse().unwrap_or(job.share), activity.to_owned());
            });
        }
        true
    }
}
