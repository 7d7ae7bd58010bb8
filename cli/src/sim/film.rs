//! The pictures that a run leaves.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gif::{Encoder, Frame, Repeat};
use sandgate_base::Picture;
use sandgate_sim::png;

use super::Args;
use crate::output::{self, Folder, Writer, cannot_write};

const SCREEN: &str = "screen.png";
const SERIAL: &str = "serial.txt";
/// Browsers slow down a GIF that asks for more than 50 pictures a second.
const GIF_EVERY: u32 = 2;

/// The pictures and other files of one run. An earlier run's files stay until all of these are on the disk.
pub struct Film<'a> {
    out: &'a Path,
    folder: Folder,
    every: Option<u32>,
    gif: Option<&'a Path>,
    /// The GIF so far, in a temporary file, and the size that its first picture gave it.
    animation: Option<(Encoder<File>, [usize; 2])>,
}

impl<'a> Film<'a> {
    /// Fails now if the pictures could not be written, or would replace one of `inputs` or somebody's own file.
    /// `others` names the files that the run writes beside its pictures.
    pub fn new(args: &'a Args, mut inputs: Vec<PathBuf>, others: &[&str]) -> Result<Self> {
        let [screen, serial] = [SCREEN, SERIAL].map(|name| args.out.join(name));
        let others = Vec::from_iter(others.iter().map(|name| args.out.join(name)));
        let is_input =
            |state: &&PathBuf| inputs.extract_if(.., |input| output::is_same_file(input, state)).count() > 0;
        let continued = Vec::from_iter(others.iter().filter(is_input).cloned());
        output::protect(inputs);
        if let Some(gif) = &args.gif {
            output::check_replaceable(gif, &gif_mark())?;
            output::check_writable(gif)?;
            let clash =
                [&screen, &serial].into_iter().chain(&others).any(|path| output::is_same_file(gif, path));
            ensure!(
                !clash && frame_in(gif).is_none(),
                "--gif names {}, which is one of the run's pictures",
                gif.display()
            );
        }

        let folder = Folder::claim(&args.out, Writer::Sim, output::bears(&screen, &png::mark()))?;
        continued.iter().for_each(|state| folder.keep(state));
        let items = fs::read_dir(&args.out).into_iter().flatten().flatten().map(|item| item.path());
        let frames = Vec::from_iter(items.filter(|path| frame_in(path).is_some()));
        folder.inherit(frames.iter().filter(|path| output::bears(path, &png::mark())).cloned());
        [&screen].into_iter().chain(&others).try_for_each(|path| folder.reserve(path))?;
        let every = args.every.or(args.gif.is_some().then_some(GIF_EVERY));
        Ok(Self { out: &args.out, folder, every, gif: args.gif.as_deref(), animation: None })
    }

    /// Makes the checks of [`new`](Self::new) for the files that only some runs write: the frames up to `last`, and
    /// what a terminal receives.
    pub fn reserve(&self, last: u32, has_terminal: bool) -> Result<()> {
        let items = fs::read_dir(self.out).into_iter().flatten().flatten().map(|item| item.path());
        let is_written = |frame| self.gif.is_none() && frame <= last && self.wants(frame);
        let frames = items.filter(|path| frame_in(path).is_some_and(is_written));
        frames
            .chain(has_terminal.then(|| self.out.join(SERIAL)))
            .try_for_each(|path| self.folder.reserve(&path))
    }

    pub fn wants(&self, frame: u32) -> bool {
        self.choice()(frame)
    }

    /// Returns a function that says whether it [`wants`](Self::wants) a frame.
    pub fn choice(&self) -> impl Fn(u32) -> bool + use<> {
        let every = self.every;
        move |frame| every.is_some_and(|every| frame.is_multiple_of(every))
    }

    pub fn add(&mut self, frame: u32, screen: &Picture) -> Result<()> {
        let (Some(path), Some(every)) = (self.gif, self.every) else {
            // The frames of a long run are worth having, even if it is cut short.
            self.stage(&format!("frame-{frame:07}.png"), &png::png(screen))?;
            self.folder.keep_part_on_interrupt();
            return Ok(());
        };
        let delay = u16::try_from(100 * every / 60).unwrap_or(u16::MAX);
        let (gif, size) = match &mut self.animation {
            Some(animation) => animation,
            none => {
                let file = tempfile::tempfile().with_context(|| cannot_write(path))?;
                none.insert((start_gif(file, screen.size())?, screen.size()))
            }
        };
        // A design may change its video mode.
        let screen = screen.scaled(*size);
        let frame = Frame { delay, ..Frame::from_rgb(size[0] as u16, size[1] as u16, screen.rgb()) };
        gif.write_frame(&frame).with_context(|| cannot_write(path))
    }

    pub fn finish(&mut self, others: &[(&str, &[u8])], serial: &[u8], screen: &Picture) -> Result<()> {
        others.iter().try_for_each(|(name, contents)| self.stage(name, contents))?;
        self.stage(SCREEN, &png::png(screen))?;
        if !serial.is_empty() {
            self.stage(SERIAL, serial)?;
        }
        if let Some((path, (gif, _))) = self.gif.zip(self.animation.take()) {
            let mut file = gif.into_inner().with_context(|| cannot_write(path))?;
            file.rewind().with_context(|| cannot_write(path))?;
            output::check_replaceable(path, &gif_mark())?;
            output::write(path, file)?;
        }
        self.folder.replace()
    }

    /// Ends a run whose hardware has failed. Its frames so far replace the earlier run's files, which would look current.
    pub fn abandon(&self) -> Result<()> {
        self.folder.replace()
    }

    fn stage(&self, name: &str, contents: &[u8]) -> Result<()> {
        self.folder.stage(&self.out.join(name), contents)
    }
}

fn start_gif<File: Write>(file: File, [width, height]: [usize; 2]) -> Result<Encoder<File>> {
    let mut gif = Encoder::new(file, width as u16, height as u16, &[])?;
    gif.set_repeat(Repeat::Infinite)?;
    Ok(gif)
}

/// How every GIF of ours goes on after its size: with no colours but black, and an endless loop.
fn gif_mark() -> Vec<u8> {
    let start = start_gif(Vec::new(), [1, 1]).expect("memory takes every write");
    start.get_ref()["GIF89a".len() + 4..].to_vec()
}

/// Returns the number of the frame if `path` has a name such as `frame-0000060.png`.
fn frame_in(path: &Path) -> Option<u32> {
    let digits = path.file_name()?.to_str()?.strip_prefix("frame-")?.strip_suffix(".png")?;
    digits.parse().ok().filter(|frame| format!("{frame:07}") == digits)
}
