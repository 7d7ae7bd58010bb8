//! The computer's end of the serial link. docs/link.md has the protocol.

mod check;
mod error;
mod line;
mod memory;
pub mod packet;
mod pages;
mod port;
mod registers;
pub mod shape;
mod simulated;
mod trial;

use std::time::Duration;

use sandgate_base::Input;
use sandgate_hdl::cores::link::protocol::*;

pub use self::check::diff;
pub use self::error::LinkError;
use self::line::Line;
pub use self::port::{Port, open_port};
pub use self::shape::Shape;
pub use self::trial::trial;
use crate::State;

/// The PS/2 byte that a newly plugged-in device sends. It makes the design release every key.
const PLUGGED_IN: u8 = 0xAA;
/// A design has done all that the keys asked of it within this many frames.
const SETTLING_FRAMES: usize = 2;

/// A session with a board. The design is held still until [`release`](Self::release) is called.
pub struct Link<'a> {
    line: Line<'a>,
    /// The number that identifies the design and the variant that the board was built from.
    pub identity: u32,
    /// The board's checksum of where its design keeps its state. See [`shape::is_alike`].
    pub shape: u32,
    /// The switches and buttons as last played.
    held: Input,
}

impl<'a> Link<'a> {
    /// Begins a session, and asks the board what it was built from. This and every later request fails once the board
    /// has been silent for `patience`.
    pub fn greet(port: &'a mut dyn Port, patience: Duration) -> Result<Self, LinkError> {
        // The first sequence number is random, because replies from an earlier session may still be on the line.
        Self::on(Line::new(port, patience, fastrand::u16(..)))
    }

    fn on(mut line: Line<'a>) -> Result<Self, LinkError> {
        line.begin()?;
        let reply = line.exchange(&[report(IDENTITY), report(SHAPE)].concat())?;
        let [identity, shape] = numbers(&reply)[..] else { return Err(LinkError::Garbled) };
        Ok(Self { line, identity, shape, held: Input::default() })
    }

    /// How many requests had to be sent again.
    pub fn retries(&self) -> u32 {
        self.line.retries
    }

    /// Takes over the board's controls, and loads this `state`. `progress` is told the share of the memory that has
    /// been sent, from 0 to 1.
    pub fn send(&mut self, shape: &Shape, state: &State, progress: impl FnMut(f64)) -> Result<(), LinkError> {
        self.held = Input::default();
        // Picking a page waits until the design is held, so the steps after it are whole frames.
        let mut request = vec![instruction(PLAY, 0), instruction(PAGE, 0), 0, input(KEY, PLUGGED_IN.into())];
        request.extend(controls(&self.held).chain([instruction(STEP, 0); SETTLING_FRAMES]));
        // All of the state is about to be replaced, so if the board has timed out and run on, a new session does no
        // harm.
        if let Err(error) = self.line.exchange(&request) {
            let LinkError::Ended = error else { return Err(error) };
            self.line.begin()?;
            self.line.exchange(&request)?;
        }
        memory::write(&mut self.line, &pages::of(&shape.regions, |_| true), &state.memory, progress)?;
        registers::write(&mut self.line, &shape.registers, &state.registers)
    }

    /// Reads the board's state. `progress` is told the share of the memory that has been read, from 0 to 1.
    pub fn grab(&mut self, shape: &Shape, progress: impl FnMut(f64)) -> Result<State, LinkError> {
        let memory = memory::read(&mut self.line, &pages::of(&shape.regions, |_| true), progress)?;
        Ok(State::default()
            .with_memory(memory)
            .with_registers(registers::read(&mut self.line, &shape.registers)?))
    }

    /// Ends the session, and lets the design run on under the board's own controls.
    pub fn release(&mut self) -> Result<(), LinkError> {
        self.line.end()
    }

    /// Runs one frame after each of the `inputs`, and returns the signature of each frame's picture.
    fn step(&mut self, inputs: &[Input]) -> Result<Vec<u32>, LinkError> {
        let mut orders: Vec<Vec<u16>> = Vec::new();
        for now in inputs {
            orders.extend(
                events(now).chain(controls(now).filter(|_| now.held() != self.held)).map(|word| vec![word]),
            );
            orders.push([&[instruction(STEP, 0)], &report(SIGNATURE)[..]].concat());
            self.held = now.held();
        }
        let mut signatures = Vec::new();
        let mut orders = orders.into_iter().peekable();
        while orders.peek().is_some() {
            let mut request = Vec::new();
            while let Some(order) = orders.next_if(|order| request.len() + order.len() <= self.line.room) {
                request.extend(order);
            }
            signatures.extend(numbers(&self.line.exchange(&request)?));
        }
        if signatures.len() == inputs.len() { Ok(signatures) } else { Err(LinkError::Garbled) }
    }
}

/// Returns the word of an instruction, from its `code` and its `argument`.
pub fn instruction(code: u64, argument: usize) -> u16 {
    (code << 12) as u16 | argument as u16
}

fn report(what: u64) -> [u16; 2] {
    [0, 1].map(|half| instruction(REPORT, what as usize + half))
}

/// Joins the pairs of words that [`report`] asked for into 32-bit numbers.
fn numbers(reply: &[u16]) -> Vec<u32> {
    reply.as_chunks().0.iter().map(|[low, high]| u32::from(*high) << 16 | u32::from(*low)).collect()
}

fn input(kind: u64, value: usize) -> u16 {
    instruction(INPUT, (kind as usize) << 8 | value)
}

fn events(now: &Input) -> impl Iterator<Item = u16> {
    let [right, down] = now.mouse;
    let distance = |pixels: i16| usize::from(pixels.cast_unsigned() & 0x1FF);
    let mouse =
        [input(KEY, PLUGGED_IN.into()), input(ACROSS, distance(right)), input(UPWARD, distance(-down))];
    let bytes = |kind| move |byte: &u8| input(kind, (*byte).into());
    let keys = now.bytes.iter().map(bytes(KEY));
    keys.chain(mouse.into_iter().filter(|_| now.mouse != [0, 0])).chain(now.serial.iter().map(bytes(LETTER)))
}

fn controls(now: &Input) -> impl Iterator<Item = u16> + use<> {
    let switches = [12, 6, 0].map(|low| input(SWITCHES, now.switches as usize >> low & 0x3F));
    switches.into_iter().chain([input(BUTTONS, now.buttons.into())])
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::{Read, Write};
    use std::thread;

    use serialport::TTYPort;

    use super::*;

    #[test]
    fn a_reply_that_the_board_repeats_from_an_earlier_session_is_not_taken_for_its_identity() {
        let (mut board, mut port) = TTYPort::pair().unwrap();
        let greeting =
            thread::spawn(move || Link::greet(&mut port, Duration::from_secs(300)).map(|link| link.identity));
        let (mut groups, mut byte, mut earlier_number) = (Vec::new(), [0], None);
        while !greeting.is_finished() {
            if board.read_exact(&mut byte).is_err() {
                _ = board.write_all(&[IDLE as u8]);
            } else if u64::from(byte[0]) != DELIMITER {
                groups.push(byte[0]);
            } else if let Some(request) = packet::decode(&std::mem::take(&mut groups)) {
                let is_repeat = *earlier_number.get_or_insert(request[0]) == request[0];
                let reply = [request[0], if is_repeat { 0xBAD } else { 7 }, 0, 1, 0];
                board.write_all(&packet::encode(&reply)).unwrap();
            }
        }
        assert_eq!(greeting.join().unwrap().unwrap(), 7);
    }
}
