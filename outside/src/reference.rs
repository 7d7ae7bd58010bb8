//! Where the pictures that a design should show come from: saved frames, or a model in any language.

mod model;

use std::collections::BTreeMap;
use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder};
use sandgate_base::{Input, Picture};
use sandgate_sim::script::MAX_FRAMES;

use self::model::Model;
use crate::folder::{has_extension, stem};

/// More than any mode has along either side.
const LONGEST_SIDE: u32 = 4096;

/// The pictures that a design is checked against.
pub enum Reference {
    /// PNG files, by the number of their frame.
    Saved(BTreeMap<u32, PathBuf>),
    /// A program that draws each frame.
    Model(Box<Model>),
}

impl Reference {
    /// Takes each PNG in `folder` whose name ends in a number.
    pub fn saved(folder: &Path) -> Result<Self> {
        let items =
            fs::read_dir(folder).with_context(|| format!("cannot read the folder {}", folder.display()))?;
        let mut frames = BTreeMap::new();
        for path in items.flatten().map(|item| item.path()).filter(|path| has_extension(path, &["png"])) {
            let stem = stem(&path);
            let digits = &stem[stem.trim_end_matches(|letter: char| letter.is_ascii_digit()).len()..];
            // macOS leaves a hidden twin beside each file on some disks.
            if digits.is_empty() || stem.starts_with('.') {
                continue;
            }
            let frame = digits.parse().ok().filter(|frame| *frame <= MAX_FRAMES);
            let frame = frame
                .with_context(|| format!("{}: no run has more than {MAX_FRAMES} frames", path.display()))?;
            if let Some(other) = frames.insert(frame, path.clone()) {
                bail!("{} and {} are both of frame {frame}", other.display(), path.display());
            }
        }
        ensure!(
            !frames.is_empty(),
            "{} has no PNG whose name ends in a frame's number, as `sim --every` writes them",
            folder.display()
        );
        Ok(Self::Saved(frames))
    }

    /// Starts a `command`, which is split into words as a shell would. Each picture must come within the `timeout`.
    pub fn model(command: &str, timeout: Duration) -> Result<Self> {
        Ok(Self::Model(Model::start(command, timeout)?.into()))
    }

    /// The files that it reads.
    pub fn paths(&self) -> Vec<PathBuf> {
        if let Self::Saved(frames) = self { frames.values().cloned().collect() } else { Vec::new() }
    }

    /// The frames that it has pictures for, up to any `last` one. Without that, a model stops at the `scenes_end`.
    pub fn frames(&self, last: Option<u32>, scenes_end: u32) -> Vec<u32> {
        match self {
            Self::Saved(frames) => {
                frames.range(..=last.unwrap_or(MAX_FRAMES)).map(|(frame, _)| *frame).collect()
            }
            Self::Model(_) => (0..=last.unwrap_or(scenes_end)).collect(),
        }
    }

    /// Returns a frame's picture, with words for where it came from. Ask for each of its [`frames`](Self::frames), in
    /// order. A model is told the frame's `input`, and the `size` of the monitor's picture.
    pub fn picture(&mut self, frame: u32, input: &Input, size: [usize; 2]) -> Result<(Picture, String)> {
        match self {
            Self::Saved(frames) => {
                let path = &frames[&frame];
                Ok((read_png(path)?, path.display().to_string()))
            }
            Self::Model(model) => Ok((model.picture(frame, input, size)?, "the model".to_owned())),
        }
    }
}

/// Reads a picture from a PNG file.
pub fn read_png(path: &Path) -> Result<Picture> {
    let read = || decode(PngDecoder::new(BufReader::new(fs::File::open(path)?))?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn decode(decoder: impl ImageDecoder) -> Result<Picture> {
    let (width, height) = decoder.dimensions();
    ensure!(
        [width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)),
        "no picture has the size {width}x{height}"
    );
    let mut picture = Picture::black([width as usize, height as usize]);
    picture.rgb_mut().copy_from_slice(&DynamicImage::from_decoder(decoder)?.into_rgb8());
    Ok(picture)
}
