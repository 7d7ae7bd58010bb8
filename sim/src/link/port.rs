//! The computer's end of a serial line.

use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use serialport::{ClearBuffer, SerialPort};

use crate::pins::terminal::BAUD;

/// How long a real port waits for a byte.
pub const READ_TIMEOUT: Duration = Duration::from_millis(500);

/// A serial line to a board, which may be a real port or a simulation.
pub trait Port {
    /// Sends bytes. It is not an error if nothing takes them at the other end.
    fn write(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// Returns the next byte, or `None` if none comes within the port's own short timeout.
    fn read(&mut self) -> io::Result<Option<u8>>;

    /// How many bytes have come and are not yet read.
    fn backlog(&self) -> io::Result<u32>;

    /// Drops the bytes that have come and are not yet read.
    fn clear(&mut self) -> io::Result<()>;

    /// Returns the time by which waits are measured. A simulated port has a clock of its own.
    fn now(&self) -> Instant;
}

/// Opens the serial port with this name, such as `/dev/ttyUSB0`, at the link's baud rate.
pub fn open_port(name: &str) -> serialport::Result<impl Port + use<>> {
    serialport::new(name, BAUD).timeout(READ_TIMEOUT).open_native()
}

impl<P: SerialPort> Port for P {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self.write_all(bytes) {
            // The other end is not taking bytes. The missing reply will report that.
            Err(error) if error.kind() == ErrorKind::TimedOut => Ok(()),
            result => result,
        }
    }

    fn read(&mut self) -> io::Result<Option<u8>> {
        let mut byte = [0];
        match self.read_exact(&mut byte) {
            Err(error) if error.kind() == ErrorKind::TimedOut => Ok(None),
            result => result.map(|()| Some(byte[0])),
        }
    }

    fn backlog(&self) -> io::Result<u32> {
        Ok(self.bytes_to_read()?)
    }

    fn clear(&mut self) -> io::Result<()> {
        Ok(SerialPort::clear(self, ClearBuffer::Input)?)
    }

    fn now(&self) -> Instant {
        Instant::now()
    }
}
