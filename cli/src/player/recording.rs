//! Recordings, and the saving of anything else that cannot be made again.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sandgate_base::Input;
use sandgate_sim::script::Script;

use crate::output::{self, say};

/// The description of every recording.
const RECORDED: &str = "Recorded by `sandgate play`";

/// A game so far, as the text of a scene.
pub struct Recording {
    pub frames: u32,
    pub text: String,
}

pub fn blank() -> Script {
    Script { description: RECORDED.to_owned(), frames: 0, ..Script::default() }
}

pub fn add(script: &mut Script, frame: u32, input: &Input) {
    script.inputs.extend((*input != script.input_at(frame)).then(|| (frame, input.clone())));
    script.frames = frame;
}

/// Fails now if a recording could not be saved at `path`. An earlier recording there will get another name, but any
/// other file suggests a mistyped path.
pub fn check_path(path: &Path) -> Result<()> {
    output::check_replaceable(path, RECORDED.as_bytes())?;
    output::check_writable(path)
}

impl Recording {
    /// With `is_part`, more recordings will follow, so this one's name takes the first free number.
    pub fn save(&self, path: &Path, is_part: bool) -> Result<()> {
        let written = match is_part {
            true => write_numbered(path.to_owned(), self.text.as_bytes()),
            false => output::write_unique(path, self.text.as_bytes()).map(|()| path.to_owned()),
        };
        say!("Recorded {} frames in {}", self.frames, or_spare(written, "recording", &self.text)?.display());
        Ok(())
    }
}

pub fn write_numbered(path: PathBuf, contents: &[u8]) -> Result<PathBuf> {
    Ok(output::write_numbered(&[(path, contents.to_vec())])?.remove(0))
}

/// If a scene's `text` could not be `written`, tries the temporary folder, which may be on a disk with room. The error
/// then says where it went.
pub fn or_spare<T>(written: Result<T>, noun: &str, text: &str) -> Result<T> {
    written.or_else(|error| {
        match write_numbered(std::env::temp_dir().join(format!("sandgate-{noun}.toml")), text.as_bytes()) {
            Ok(spare) => Err(error).context(format!("the {noun} is in {} instead", spare.display())),
            Err(_) => Err(error),
        }
    })
}
