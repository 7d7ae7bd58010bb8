//! A model in another program. For each frame it reads a line of JSON, and writes a binary PPM picture.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use image::codecs::pnm::PnmDecoder;
use sandgate_base::{Input, Key, KeyEvent, Picture, ScanCodes};
use sandgate_sim::ToolError;
use sandgate_sim::process::tether;
use serde_json::json;

/// A running model.
pub struct Model {
    child: Child,
    lines: Sender<String>,
    pictures: Receiver<Result<Picture>>,
    timeout: Duration,
    scan_codes: ScanCodes,
    /// The keys that are down, in the order in which they were pressed.
    keys: Vec<Key>,
}

impl Model {
    pub(super) fn start(command: &str, timeout: Duration) -> Result<Self> {
        let words = shlex::split(command).unwrap_or_default();
        let (program, arguments) =
            words.split_first().context("--model needs a command, with its quotes closed")?;
        let failed = |error| ToolError(format!("cannot start the model `{program}`: {error}"));
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = tether(&mut command).and_then(Command::spawn).map_err(failed)?;
        let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");

        // Each pipe has a thread, so that a model which stops reading or writing cannot hang this one.
        let ((lines, unsent), (sender, pictures)) = (mpsc::channel::<String>(), mpsc::sync_channel(0));
        thread::Builder::new()
            .spawn(move || unsent.iter().try_for_each(|line| writeln!(stdin, "{line}")))
            .map_err(failed)?;
        let mut stdout = BufReader::new(stdout);
        let read =
            move || std::iter::from_fn(|| read_picture(&mut stdout)).try_for_each(|it| sender.send(it));
        thread::Builder::new().spawn(read).map_err(failed)?;
        Ok(Self { child, lines, pictures, timeout, scan_codes: ScanCodes::default(), keys: Vec::new() })
    }

    pub(super) fn picture(
        &mut self,
        frame: u32,
        input: &Input,
        [width, height]: [usize; 2],
    ) -> Result<Picture, ToolError> {
        self.follow_keys(&input.bytes);
        let Input { bytes, mouse, mouse_buttons, serial, switches, buttons, .. } = input;
        let keys = Vec::from_iter(self.keys.iter().map(|key| key.name()));
        let line = json!({
            "frame": frame, "width": width, "height": height, "switches": switches, "buttons": buttons,
            "keys": keys, "bytes": bytes, "mouse": mouse, "mouse_buttons": mouse_buttons, "serial": serial,
        });
        _ = self.lines.send(line.to_string());
        let cause = match self.pictures.recv_timeout(self.timeout) {
            Ok(Ok(picture)) => return Ok(picture),
            Ok(Err(error)) => format!("wrote no whole binary PPM picture for frame {frame}: {error}"),
            Err(RecvTimeoutError::Timeout) => format!(
                "has not written all of frame {frame} in {} seconds. It must flush its output after each picture, which has \
                 3 bytes for each pixel. --timeout gives a slow model longer",
                self.timeout.as_secs()
            ),
            Err(RecvTimeoutError::Disconnected) => {
                format!("ended before it wrote frame {frame}{}", self.status())
            }
        };
        Err(ToolError(format!("the model {cause}")))
    }

    /// Its exit status in brackets. A program that has closed its output is given a moment to end.
    fn status(&mut self) -> String {
        let mut looks = (0..100).map(|_| thread::sleep(Duration::from_millis(10)));
        looks
            .find_map(|()| self.child.try_wait().ok()?)
            .map(|status| format!(" ({status})"))
            .unwrap_or_default()
    }

    fn follow_keys(&mut self, bytes: &[u8]) {
        for event in bytes.iter().filter_map(|byte| self.scan_codes.receive(*byte)) {
            match event {
                KeyEvent::Down(key) => self.keys.extend((!self.keys.contains(&key)).then_some(key)),
                KeyEvent::Up(key) => self.keys.retain(|held| *held != key),
                KeyEvent::AllUp => self.keys.clear(),
            }
        }
    }
}

/// Returns `None` once the model has closed its output.
fn read_picture(output: &mut BufReader<ChildStdout>) -> Option<Result<Picture>> {
    let start = output.fill_buf().ok().filter(|bytes| !bytes.is_empty())?;
    let start = start[..start.len().min(20)].to_vec();
    let mut read = || {
        ensure!(
            start.starts_with(b"P6") || start == b"P",
            "it starts with \"{}\" and not with P6. Was the last one too long, or does the model print to standard output?",
            start.escape_ascii()
        );
        super::decode(PnmDecoder::new(&mut *output)?)
    };
    Some(read())
}

impl Drop for Model {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
