//! What a design listens to, and how much of that fits a frame.

use sandgate_base::Input;

use crate::pins::terminal;
use crate::testbench::MAX_BYTES_PER_FRAME;

/// A keyboard's time, less that for plugging in a mouse and for its report.
const BYTES_BESIDE_MOUSE: usize = 4;

/// What a design listens to besides a keyboard, switches and buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Devices {
    pub mouse: bool,
    pub terminal: bool,
}

impl Devices {
    /// How far one report of a mouse can go.
    pub const MAX_MOVE: i16 = 255;

    pub fn with_mouse(self) -> Self {
        Self { mouse: true, ..self }
    }

    pub fn with_terminal(self) -> Self {
        Self { terminal: true, ..self }
    }

    /// The keyboard's bytes that a frame has time for. After a mouse, a keyboard must announce itself.
    pub fn bytes_per_frame(self, mouse_moves: bool) -> usize {
        if mouse_moves { BYTES_BESIDE_MOUSE } else { MAX_BYTES_PER_FRAME - usize::from(self.mouse) }
    }

    /// Says what of one frame's `input` cannot be delivered.
    pub(super) fn check(self, input: &Input) -> Result<(), String> {
        let spread = |count: usize, kind: &str, most: usize| {
            format!("would carry {count} {kind} bytes, and has time for {most}; spread them over more frames")
        };
        let most = self.bytes_per_frame(input.mouse != [0, 0]);
        if input.bytes.len() > most {
            Err(spread(input.bytes.len(), "keyboard", most))
        } else if input.serial.len() > terminal::MAX_BYTES_PER_FRAME {
            Err(spread(input.serial.len(), "serial", terminal::MAX_BYTES_PER_FRAME))
        } else if input.mouse.iter().any(|distance| distance.abs() > Self::MAX_MOVE) {
            Err(format!("would move the mouse by more than {}", Self::MAX_MOVE))
        } else if self.mouse && input.bytes.contains(&0) {
            Err("would carry the keyboard byte 0, by which this design knows a mouse".to_owned())
        } else {
            Ok(())
        }
    }
}
