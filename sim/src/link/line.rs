//! Exchanges requests and replies over a line that loses and changes bytes.
//!
//! During a session the board sends a *tick* in every frame, a byte that says whether it is busy or idle. Counting
//! ticks, and not seconds, shows that a request was lost however slowly a simulated board runs.

use std::time::Duration;

use sandgate_hdl::cores::link::protocol::{BUSY, DELIMITER, IDLE, PACKET_WORDS, REFUSED, RELEASE};

use super::port::{Port, READ_TIMEOUT};
use super::{LinkError, instruction, packet};

/// The most words in a packet's body, which leaves out the sequence number and the CRC.
const MOST_WORDS: usize = PACKET_WORDS as usize - 3;
/// No packet takes more bytes than this on the line, where a word takes under three.
const MOST_BYTES: usize = 3 * MOST_WORDS;
/// Packets never shrink below this, which holds the largest instruction with those that pick its page.
const FEWEST_WORDS: usize = 12;
/// After this many idle ticks in a row, the request or its reply is lost. Fewer may have been on their way already.
const IDLE_FRAMES: u32 = 4;
/// No request keeps the board busy for this many frames.
const BUSY_FRAMES: u32 = 300;
const MOST_ATTEMPTS: u32 = 50;
/// Outside a session the board sends no ticks, so a request is repeated at this interval.
const CALL_AGAIN: Duration = READ_TIMEOUT;
/// A board ignores these bytes, which are no packet, so they come back only on a line that echoes.
const ECHO_PROBE: [u8; 4] = [0xE5, 0xE3, 0xE8, 0xEF];

pub struct Line<'a> {
    port: &'a mut dyn Port,
    patience: Duration,
    number: u16,
    /// The present limit on a packet's words. It halves when a request is lost, since a shorter one is more likely to
    /// pass.
    pub room: usize,
    pub retries: u32,
}

impl<'a> Line<'a> {
    /// Makes a line whose first request has the sequence number after `number`.
    pub fn new(port: &'a mut dyn Port, patience: Duration, number: u16) -> Self {
        Self { port, patience, number, room: MOST_WORDS, retries: 0 }
    }

    /// Begins a session. The request is empty, so it does no harm if the board takes its number for a repeat from an
    /// earlier session.
    pub fn begin(&mut self) -> Result<(), LinkError> {
        self.port.write(&ECHO_PROBE)?;
        self.call(&[])?;
        // A repeat may still be on its way, and the board drops a request that comes while it answers another.
        while self.listen(true)?.is_some() {}
        Ok(())
    }

    pub fn end(&mut self) -> Result<(), LinkError> {
        match self.call(&[instruction(RELEASE, 0)]) {
            // If the first request has ended the session, this is how the board answers a repeat of it.
            Err(LinkError::Ended) => Ok(()),
            result => result,
        }
    }

    /// Sends a request when there may be no ticks to go by, and repeats it by the clock until it is answered.
    fn call(&mut self, request: &[u16]) -> Result<(), LinkError> {
        self.number = self.number.wrapping_add(1);
        let start = self.port.now();
        while self.port.now() - start < self.patience {
            self.write(request)?;
            if self.listen(false)?.is_some() {
                return Ok(());
            }
        }
        Err(LinkError::Silent(self.patience))
    }

    /// Sends a request that must run only once. A retry keeps its number, so the board repeats only its reply.
    pub fn exchange(&mut self, request: &[u16]) -> Result<Vec<u16>, LinkError> {
        self.number = self.number.wrapping_add(1);
        self.repeat(request)
    }

    /// Sends the last `request` under its own number, until it is answered.
    pub fn repeat(&mut self, request: &[u16]) -> Result<Vec<u16>, LinkError> {
        self.persist(|line| line.attempt(request))
    }

    /// Sends a request that does no harm if it runs twice. `plan` makes the request for a given room, and is called
    /// again with less room after each loss. It also returns a value of its own, which comes back with the reply.
    pub fn transfer<T>(
        &mut self,
        mut plan: impl FnMut(usize) -> (Vec<u16>, T),
    ) -> Result<(Vec<u16>, T), LinkError> {
        self.persist(|line| {
            line.number = line.number.wrapping_add(1);
            let (request, note) = plan(line.room);
            Ok(line.attempt(&request)?.map(|reply| (reply, note)))
        })
    }

    fn persist<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Result<Option<T>, LinkError>,
    ) -> Result<T, LinkError> {
        for _ in 0..MOST_ATTEMPTS {
            if let Some(answer) = attempt(self)? {
                self.room = MOST_WORDS.min(self.room + self.room / 4);
                return Ok(answer);
            }
            (self.room, self.retries) = (FEWEST_WORDS.max(self.room / 2), self.retries + 1);
        }
        Err(LinkError::Lost(MOST_ATTEMPTS))
    }

    fn attempt(&mut self, request: &[u16]) -> Result<Option<Vec<u16>>, LinkError> {
        self.port.clear()?;
        self.write(request)?;
        match self.listen(true) {
            // A board that has ended the session sends no more ticks, and says why only if it is asked again.
            Err(LinkError::Silent(_)) => self.write(request).and_then(|()| self.listen(true)),
            heard => heard,
        }
    }

    fn write(&mut self, request: &[u16]) -> Result<(), LinkError> {
        Ok(self.port.write(&packet::encode(&[&[self.number], request].concat()))?)
    }

    /// Waits for the reply to the latest request. Returns `None` once the board's ticks show that no reply is coming
    /// or, outside a session, once it is time to repeat the request.
    fn listen(&mut self, in_session: bool) -> Result<Option<Vec<u16>>, LinkError> {
        let (mut heard, mut groups, mut idle, mut busy) = (self.port.now(), Vec::new(), 0, 0);
        // Only this many bytes count as signs of life, so that endless noise cannot keep a call waiting.
        let mut awaited = MOST_BYTES;
        // Ticks that are here already may be older than the request, if this computer was slow to send it.
        let mut backlog = self.port.backlog()?;
        let patience = if in_session { self.patience } else { CALL_AGAIN.min(self.patience) };
        while self.port.now() - heard < patience {
            let before = self.port.now();
            let byte = self.port.read()?;
            // An overlong read means that this program was suspended, and that time is not the board's silence.
            heard += (self.port.now() - before).saturating_sub(READ_TIMEOUT);
            let Some(byte) = byte else { continue };
            match u64::from(byte) {
                DELIMITER => match packet::decode(&std::mem::take(&mut groups)).as_deref() {
                    Some([number, reply @ ..]) if *number == self.number => return Ok(Some(reply.to_vec())),
                    Some([number]) if *number == self.number ^ 1 << REFUSED => return Err(LinkError::Ended),
                    _ => {}
                },
                0x80.. if groups.len() < MOST_BYTES => {
                    groups.push(byte);
                    if !in_session && groups.ends_with(&ECHO_PROBE) {
                        return Err(LinkError::Echo);
                    }
                    if awaited > 0 {
                        (awaited, heard) = (awaited - 1, self.port.now());
                    }
                }
                IDLE if in_session => (idle, heard) = (idle + u32::from(backlog == 0), self.port.now()),
                BUSY if in_session => (idle, busy, heard) = (0, busy + 1, self.port.now()),
                _ => {}
            }
            backlog = backlog.saturating_sub(1);
            if idle == IDLE_FRAMES || busy == BUSY_FRAMES {
                return Ok(None);
            }
        }
        if in_session { Err(LinkError::Silent(self.patience)) } else { Ok(None) }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;
    use std::thread;

    use serialport::TTYPort;

    use super::*;

    const NUMBER: u16 = 5;

    /// Makes a line whose patience is so long that only a hang runs it out.
    fn line(port: &mut TTYPort) -> Line<'_> {
        Line::new(port, Duration::from_secs(300), NUMBER)
    }

    #[test]
    fn a_session_begins_only_when_the_board_has_answered_every_repeat_and_rests() {
        let (mut board, mut port) = TTYPort::pair().unwrap();
        let reply = packet::encode(&[NUMBER + 1]);
        board.write_all(&reply.repeat(3)).unwrap();
        let beginning = thread::spawn(move || line(&mut port).begin().map(|()| port));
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
        let (mut board, mut port) = TTYPort::pair().unwrap();
        let bytes = [vec![IDLE as u8; 2 * IDLE_FRAMES as usize], packet::encode(&[NUMBER, 7])].concat();
        board.write_all(&bytes).unwrap();
        while port.backlog().unwrap() < bytes.len() as u32 {
            thread::yield_now();
        }
        assert_eq!(line(&mut port).listen(true).unwrap(), Some(vec![7]));
    }
}
