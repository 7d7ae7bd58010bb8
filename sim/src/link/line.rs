//! Requests and replies over a line that loses and changes bytes.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use sandgate_hdl::cores::link::protocol::{BUSY, DELIMITER, IDLE, PACKET_WORDS, RELEASE};
use serialport::{ClearBuffer, SerialPort};

use super::{instruction, packet};
use crate::ToolError;
use crate::pins::terminal::BAUD;

/// Less the sequence number and the CRC.
const MOST_WORDS: usize = PACKET_WORDS as usize - 3;
/// No packet has more on the line, where a word takes under three.
const MOST_BYTES: usize = 3 * MOST_WORDS;
/// The largest order, with those that pick its page.
const FEWEST_WORDS: usize = 12;
/// After this many idle frames in a row the request or its reply is lost. Fewer may have been on their way already.
const IDLE_FRAMES: u32 = 4;
/// No request takes so long.
const BUSY_FRAMES: u32 = 300;
const MOST_ATTEMPTS: u32 = 50;
/// Outside a session the board gives no clock, and a request is repeated this often.
const CALL_AGAIN: Duration = Duration::from_millis(500);

pub fn open_port(name: &str) -> serialport::Result<Box<dyn SerialPort>> {
    serialport::new(name, BAUD).timeout(CALL_AGAIN).open()
}

pub struct Line {
    port: Box<dyn SerialPort>,
    patience: Duration,
    number: u16,
    /// It halves when a request is lost, since a shorter one is more likely to pass.
    room: usize,
    pub retries: u32,
}

impl Line {
    pub fn new(port: Box<dyn SerialPort>, patience: Duration) -> Self {
        // Replies from an earlier session may still be on the line.
        Self { port, patience, number: fastrand::u16(..), room: MOST_WORDS, retries: 0 }
    }

    /// How many words a request or a reply should have at most.
    pub fn room(&self) -> usize {
        self.room
    }

    /// Begins a session with an empty request, whose number may be the last one of an earlier session.
    pub fn begin(&mut self) -> Result<(), ToolError> {
        self.call(&[])?;
        // A repeat may still be on its way, and the board drops a request that comes while it answers another.
        while self.listen(true)?.map_err(|Silence| self.silent())?.is_some() {}
        Ok(())
    }

    pub fn end(&mut self) -> Result<(), ToolError> {
        self.call(&[instruction(RELEASE, 0)])
    }

    /// A request with no ticks to go by.
    fn call(&mut self, request: &[u16]) -> Result<(), ToolError> {
        self.number = self.number.wrapping_add(1);
        let start = Instant::now();
        while start.elapsed() < self.patience {
            self.write(request)?;
            if let Ok(Some(_)) = self.listen(false)? {
                return Ok(());
            }
        }
        Err(self.silent())
    }

    /// A request that must run only once. It keeps its number, so the board repeats only its reply.
    pub fn exchange(&mut self, request: &[u16]) -> Result<Vec<u16>, ToolError> {
        self.number = self.number.wrapping_add(1);
        self.persist(|line| line.attempt(request))
    }

    /// A request that may run twice. After a loss, `plan` makes it afresh for less room. Gives the last plan's note.
    pub fn transfer<T>(
        &mut self,
        mut plan: impl FnMut(usize) -> (Vec<u16>, T),
    ) -> Result<(Vec<u16>, T), ToolError> {
        self.persist(|line| {
            line.number = line.number.wrapping_add(1);
            let (request, note) = plan(line.room);
            Ok(line.attempt(&request)?.map(|reply| (reply, note)))
        })
    }

    fn persist<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Result<Option<T>, ToolError>,
    ) -> Result<T, ToolError> {
        for _ in 0..MOST_ATTEMPTS {
            if let Some(answer) = attempt(self)? {
                self.room = MOST_WORDS.min(self.room + self.room / 4);
                return Ok(answer);
            }
            (self.room, self.retries) = (FEWEST_WORDS.max(self.room / 2), self.retries + 1);
        }
        Err(self
            .error(format_args!("{MOST_ATTEMPTS} requests in a row were lost or damaged; check the cable")))
    }

    fn attempt(&mut self, request: &[u16]) -> Result<Option<Vec<u16>>, ToolError> {
        self.port.clear(ClearBuffer::Input).map_err(|error| self.error(error))?;
        self.write(request)?;
        self.listen(true)?.map_err(|Silence| self.silent())
    }

    fn write(&mut self, request: &[u16]) -> Result<(), ToolError> {
        match self.port.write_all(&packet::encode(&[&[self.number], request].concat())) {
            // Nothing takes bytes from the other end, which the silence will show.
            Err(error) if error.kind() != ErrorKind::TimedOut => Err(self.error(error)),
            _ => Ok(()),
        }
    }

    /// The reply to the latest request, or nothing once the board's ticks show that none is coming.
    fn listen(&mut self, in_session: bool) -> Result<Result<Option<Vec<u16>>, Silence>, ToolError> {
        let (mut heard, mut groups, mut idle, mut busy) = (Instant::now(), Vec::new(), 0, 0);
        // Noise without end must not keep a call waiting.
        let mut awaited = MOST_BYTES;
        // Ticks that are here already may be older than the request, if this computer was slow to send it.
        let mut backlog = self.port.bytes_to_read().map_err(|error| self.error(error))?;
        while heard.elapsed() < if in_session { self.patience } else { CALL_AGAIN } {
            let mut byte = [0];
            match self.port.read_exact(&mut byte) {
                Err(error) if error.kind() == ErrorKind::TimedOut && in_session => continue,
                Err(error) if error.kind() == ErrorKind::TimedOut => break,
                result => result.map_err(|error| self.error(format_args!("the port has gone ({error})")))?,
            }
            match u64::from(byte[0]) {
                DELIMITER => match packet::decode(&std::mem::take(&mut groups)).as_deref() {
                    Some([number, reply @ ..]) if *number == self.number => {
                        return Ok(Ok(Some(reply.to_vec())));
                    }
                    _ => {}
                },
                0x80.. if groups.len() < MOST_BYTES => {
                    groups.push(byte[0]);
                    if awaited > 0 {
                        (awaited, heard) = (awaited - 1, Instant::now());
                    }
                }
                IDLE if in_session => (idle, heard) = (idle + u32::from(backlog == 0), Instant::now()),
                BUSY if in_session => (idle, busy, heard) = (0, busy + 1, Instant::now()),
                _ => {}
            }
            backlog = backlog.saturating_sub(1);
            if idle == IDLE_FRAMES || busy == BUSY_FRAMES {
                return Ok(Ok(None));
            }
        }
        Ok(Err(Silence))
    }

    fn silent(&self) -> ToolError {
        self.error(format_args!(
            "timed out: no answer for {} s. Check that this is the board's port, that the board is on and programmed \
             from this sandgate's project, and that no terminal has the port open",
            self.patience.as_secs_f64()
        ))
    }

    pub fn garbled(&self) -> ToolError {
        self.error("the board's reply does not fit the request")
    }

    fn error(&self, cause: impl std::fmt::Display) -> ToolError {
        ToolError(format!("{}: {cause}", self.port.name().unwrap_or_default()))
    }
}

struct Silence;

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;
    use std::thread;

    use serialport::TTYPort;

    use super::*;

    /// A line, and the board's end of it. Only a hang runs out its patience.
    fn connected() -> (Line, TTYPort) {
        let (board, port) = TTYPort::pair().unwrap();
        (Line::new(Box::new(port), Duration::from_secs(300)), board)
    }

    #[test]
    fn a_session_begins_only_when_the_board_has_answered_every_repeat_and_rests() {
        let (mut line, mut board) = connected();
        let reply = packet::encode(&[line.number.wrapping_add(1)]);
        board.write_all(&reply.repeat(3)).unwrap();
        let beginning = thread::spawn(move || line.begin().map(|()| line));
        let (idle, busy) = (&[IDLE as u8][..], &[BUSY as u8][..]);
        let until_rest = [idle, idle, busy, idle, idle, &reply, idle, idle, idle];
        let mut frames = 0;
        while !beginning.is_finished() {
            board.write_all(until_rest.get(frames).unwrap_or(&idle)).unwrap();
            frames += 1;
            thread::sleep(Duration::from_millis(20));
        }
        assert!(beginning.join().unwrap().is_ok() && frames > until_rest.len(), "after {frames} frames");
    }

    #[test]
    fn ticks_from_before_a_request_do_not_show_it_lost() {
        let (mut line, mut board) = connected();
        let bytes = [vec![IDLE as u8; 2 * IDLE_FRAMES as usize], packet::encode(&[line.number, 7])].concat();
        board.write_all(&bytes).unwrap();
        while line.port.bytes_to_read().unwrap() < bytes.len() as u32 {
            thread::yield_now();
        }
        assert_eq!(line.listen(true).unwrap().ok(), Some(Some(vec![7])));
    }
}
