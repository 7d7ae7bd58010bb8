//! The simulated RTL as a port. Its time passes only while the computer waits, so every run of a session is the same.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use super::Port;
use crate::Patch;
use crate::engine::{Failure, Simulation};
use crate::pins::terminal::{self, BAUD, MAX_BYTES_PER_FRAME};
use crate::pins::{CYCLES_PER_FRAME, keyboard};
use crate::testbench::{INPUT_START, Observation, Request};

pub const FRAME_TIME: Duration = Duration::from_micros(16_667);
/// A working session is far shorter than this. Without a limit, a broken one would use up all the retries that are
/// meant for a bad cable.
const MOST_FRAMES: u32 = 100;

pub struct Board {
    simulation: Simulation,
    switched_on: Instant,
    /// How many hardware frames the board has run.
    pub frames: u32,
    /// Patches to make in the board's memory after the next frame.
    pub patches: Vec<Patch>,
    /// Bytes for the board's own keyboard to send in the middle of the next frame, when any short request has been
    /// answered.
    pub keys: Vec<u8>,
    /// What the last frame left at the pins.
    pub seen: Option<Observation>,
    /// Why the simulation cannot go on.
    pub failure: Option<Failure>,
    /// Every byte that the board has sent.
    pub sent: Vec<u8>,
    /// How many of those the computer has taken.
    taken: usize,
    /// The computer's bytes that are still on their way.
    incoming: VecDeque<u8>,
}

impl Board {
    pub fn new(simulation: Simulation) -> Self {
        Self {
            simulation,
            switched_on: Instant::now(),
            frames: 0,
            patches: Vec::new(),
            keys: Vec::new(),
            seen: None,
            failure: None,
            sent: Vec::new(),
            taken: 0,
            incoming: VecDeque::new(),
        }
    }

    pub fn run_frame(&mut self) -> io::Result<()> {
        if self.frames == MOST_FRAMES {
            return Err(io::ErrorKind::TimedOut.into());
        }
        let bytes = Vec::from_iter(self.incoming.drain(..self.incoming.len().min(MAX_BYTES_PER_FRAME)));
        let (serial, patches) =
            (terminal::send(&bytes, INPUT_START, BAUD), std::mem::take(&mut self.patches));
        let waveform =
            keyboard::send(&std::mem::take(&mut self.keys), CYCLES_PER_FRAME / 2, keyboard::RATES_HZ[0]);
        self.simulation.request(Request { waveform, serial, patches, ..Request::default() });
        self.failure = Some(match self.simulation.observe() {
            Ok(Ok(seen)) => {
                self.sent.extend(&seen.serial);
                (self.frames, self.seen) = (self.frames + 1, Some(seen));
                return Ok(());
            }
            Ok(Err(violation)) => Failure::Violation(self.frames, violation),
            Err(error) => Failure::Tool(error),
        });
        Err(io::ErrorKind::BrokenPipe.into())
    }
}

/// The port to a simulated board. It only borrows the board, so that a check can look inside during a session.
pub struct Cable<'a>(pub &'a RefCell<Board>);

impl Port for Cable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.borrow_mut().incoming.extend(bytes);
        Ok(())
    }

    fn read(&mut self) -> io::Result<Option<u8>> {
        let mut board = self.0.borrow_mut();
        if board.taken == board.sent.len() {
            board.run_frame()?;
        }
        let byte = board.sent.get(board.taken).copied();
        board.taken += usize::from(byte.is_some());
        Ok(byte)
    }

    fn backlog(&self) -> io::Result<u32> {
        let board = self.0.borrow();
        Ok((board.sent.len() - board.taken) as u32)
    }

    fn clear(&mut self) -> io::Result<()> {
        let mut board = self.0.borrow_mut();
        board.taken = board.sent.len();
        Ok(())
    }

    fn now(&self) -> Instant {
        let board = self.0.borrow();
        board.switched_on + FRAME_TIME * board.frames
    }
}
