//! A simulated board on a pseudo-terminal.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// It is switched off when it is dropped.
pub struct Simulated {
    process: Child,
    pub port: String,
}

impl Simulated {
    /// `hardware` holds the flags that choose it.
    pub fn start(mut program: Command, hardware: &str) -> Self {
        program.args(["sim", "--serial"]).args(hardware.split_whitespace()).stdout(Stdio::piped());
        let mut board = Self { process: program.spawn().unwrap(), port: String::new() };
        let said = BufReader::new(board.process.stdout.as_mut().unwrap()).lines().next();
        let said = said.expect("the board starts").unwrap();
        board.port = said.strip_prefix("The simulated board's serial port is ").unwrap().to_owned();
        board
    }
}

impl Drop for Simulated {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
