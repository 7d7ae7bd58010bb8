//! `sandgate sim --serial`: the simulated board, with its serial line on a pseudo-terminal.

use std::io::{Read, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use sandgate_base::Input;
use sandgate_sim::engine::Simulation;
use sandgate_sim::pins::terminal::{self, BAUD, MAX_BYTES_PER_FRAME};
use sandgate_sim::script::Scene;
use sandgate_sim::testbench::{INPUT_START, Request};
use serialport::SerialPort;

use crate::Outcome;
use crate::output::{note, say};

/// After each frame, how long a computer has to answer it. Its next request would otherwise miss a whole frame.
const TIME_TO_ANSWER: Duration = Duration::from_millis(10);

/// Runs the simulation as a board, until frame `last` if one is given. Only the scene's start is used and not its
/// inputs, because a computer on the link may stop the design at any frame.
pub fn offer(mut simulation: Simulation, scene: &Scene, last: Option<u32>) -> Result<Outcome> {
    // The far end is kept open here, or the line would hang up between two of the user's commands.
    let (mut line, far_end) = pseudo_terminal().context("cannot make a pseudo-terminal")?;
    line.set_timeout(TIME_TO_ANSWER)?;
    let patches = scene.model_at(0).state().patches_from(&scene.power_up);
    let mut request = Request { patches, ..Request::delivering(&Input::default(), 0) };
    for frame in 0..=last.map_or(u64::MAX, u64::from) {
        simulation.request(request);
        match simulation.observe()? {
            // As on a real line, what nobody takes is lost.
            Ok(seen) => _ = line.write_all(&seen.serial),
            Err(violation) => {
                note!("frame {frame}: {}", violation.cause);
                return Ok(Outcome::Failed);
            }
        }
        if frame == 0 {
            say!("The simulated board's serial port is {}", far_end.name().unwrap_or_default());
        }
        // A client opens the port for its exclusive use. If it is killed, that claim stays for as long as the far end
        // is open here. Closing any handle withdraws it, and the lock on the file still keeps two live clients apart.
        drop(far_end.try_clone()?);
        let mut bytes = [0; MAX_BYTES_PER_FRAME];
        let count = line.read(&mut bytes).unwrap_or(0);
        request =
            Request { serial: terminal::send(&bytes[..count], INPUT_START, BAUD), ..Request::default() };
    }
    Ok(Outcome::Passed)
}

#[cfg(unix)]
fn pseudo_terminal() -> Result<(Box<dyn SerialPort>, Box<dyn SerialPort>)> {
    let (near, far) = serialport::TTYPort::pair()?;
    Ok((Box::new(near), Box::new(far)))
}

#[cfg(not(unix))]
fn pseudo_terminal() -> Result<(Box<dyn SerialPort>, Box<dyn SerialPort>)> {
    anyhow::bail!("this system has none")
}
