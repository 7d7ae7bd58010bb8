//! The pictures that a run leaves.

use std::fs::{self, File};
use std::io::Seek;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gif::{Encoder, Frame, Repeat};
use sandgate_model::Picture;
use sandgate_rules::geometry::{HEIGHT, WIDTH};

use super::Args;
use crate::designs::Designs;
use crate::output::{self, cannot_write, note};

const SCREEN: &str = "screen.png";
const SERIAL: &str = "serial.txt";
/// Browsers slow down a GIF that asks for more than 50 pictures a second.
const GIF_EVERY: u32 = 2;

pub struct Film<'a> {
    out: &'a Path,
    every: Option<u32>,
    gif: Option<(&'a Path, Encoder<File>)>,
    /// What an earlier run left. It goes only when this one has something to show.
    earlier: Vec<PathBuf>,
    /// The earlier run's saved state, if it is where this run starts.
    continued: Option<PathBuf>,
}

impl<'a> Film<'a> {
    /// Fails now if the pictures could not be written, or would replace one of `inputs`.
    pub fn new(args: &'a Args, mut inputs: Vec<PathBuf>, designs: &Designs) -> Result<Self> {
        let states: Vec<PathBuf> =
            designs.iter().map(|design| args.out.join(design.layout().state_file())).collect();
        let mut is_input =
            |state: &&PathBuf| inputs.extract_if(.., |input| output::is_same_file(input, state)).count() > 0;
        let continued = states.iter().find(&mut is_input).cloned();
        output::protect(inputs);
        let frames = fs::read_dir(&args.out).into_iter().flatten().flatten().map(|item| item.path());
        let earlier: Vec<PathBuf> = states
            .into_iter()
            .chain([SCREEN, SERIAL].map(|name| args.out.join(name)))
            .chain(frames.filter(|path| is_frame(path)))
            .collect();
        args.gif.iter().try_for_each(|gif| output::check_replaceable(gif, &output::GIF))?;
        for path in &earlier {
            output::check_writable(path)?;
            let clash = args.gif.as_ref().is_some_and(|gif| output::is_same_file(gif, path));
            ensure!(!clash, "--gif names {}, which is one of the run's pictures", path.display());
        }
        let gif = args
            .gif
            .as_deref()
            .map(|path| anyhow::Ok((path, start_gif().with_context(|| cannot_write(path))?)));
        let every = args.every.or(gif.is_some().then_some(GIF_EVERY));
        Ok(Self { out: &args.out, every, gif: gif.transpose()?, earlier, continued })
    }

    pub fn wants(&self, frame: u32) -> bool {
        self.every.is_some_and(|every| frame.is_multiple_of(every))
    }

    pub fn add(&mut self, frame: u32, screen: &Picture) -> Result<()> {
        let (Some((path, gif)), Some(every)) = (&mut self.gif, self.every) else {
            self.clear()?;
            return output::write_png(&self.out.join(format!("frame-{frame:07}.png")), screen);
        };
        let delay = u16::try_from(100 * every / 60).unwrap_or(u16::MAX);
        let frame = Frame { delay, ..Frame::from_rgb(WIDTH as u16, HEIGHT as u16, screen.rgb()) };
        gif.write_frame(&frame).with_context(|| cannot_write(path))
    }

    pub fn finish(&mut self, state_file: &str, state: &[u8], serial: &[u8], screen: &Picture) -> Result<()> {
        if let Some((path, gif)) = self.gif.take() {
            let mut file = gif.into_inner().with_context(|| cannot_write(path))?;
            file.rewind().with_context(|| cannot_write(path))?;
            output::write(path, file)?;
        }
        self.clear()?;
        output::write(&self.out.join(state_file), state)?;
        if !serial.is_empty() {
            output::write(&self.out.join(SERIAL), serial)?;
        }
        output::write_png(&self.out.join(SCREEN), screen)
    }

    /// Removes the earlier run's pictures, so that the folder never mixes two.
    pub fn clear(&mut self) -> Result<()> {
        if let Some(state) = self.continued.take() {
            let kept = output::unused_name(&state);
            output::write(
                &kept,
                File::open(&state).with_context(|| format!("cannot read {}", state.display()))?,
            )?;
            note!("The state that this run started from is now {}.", kept.display());
        }
        self.earlier.drain(..).try_for_each(|path| output::remove(&path))
    }
}

fn start_gif() -> Result<Encoder<File>> {
    let mut gif = Encoder::new(tempfile::tempfile()?, WIDTH as u16, HEIGHT as u16, &[])?;
    gif.set_repeat(Repeat::Infinite)?;
    Ok(gif)
}

fn is_frame(path: &Path) -> bool {
    let number =
        path.file_name().and_then(|name| name.to_str()?.strip_prefix("frame-")?.strip_suffix(".png"));
    number.is_some_and(|digits| digits.len() == 7 && digits.bytes().all(|digit| digit.is_ascii_digit()))
}
