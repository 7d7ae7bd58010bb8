//! A bad cable between a computer and a board.

use std::io::{Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use fastrand::Rng;
use serialport::{SerialPort, TTYPort};

/// Gives `work` a port that leads to the `board`'s. Each way, one byte in `rate` is lost and one has a bit flipped.
/// The result is the number of faults in each direction.
pub fn through(board: &str, rate: usize, work: impl FnOnce(&str) + Send) -> [usize; 2] {
    let (computer, port) = TTYPort::pair().unwrap();
    let board = serialport::new(board, 115_200).open_native().unwrap();
    let is_done = &AtomicBool::new(false);
    std::thread::scope(|scope| {
        let wires = [(1, &computer, &board), (2, &board, &computer)].map(|(seed, from, to)| {
            let [from, to] = [from, to].map(|end| end.try_clone_native().unwrap());
            scope.spawn(move || carry(from, to, Rng::with_seed(seed), rate, is_done))
        });
        // On a thread of its own, so that the wires stop if it fails.
        let worked = scope.spawn(|| work(&port.name().unwrap())).join();
        is_done.store(true, Ordering::Relaxed);
        worked.unwrap();
        wires.map(|wire| wire.join().unwrap())
    })
}

fn carry(mut from: TTYPort, mut to: TTYPort, mut rng: Rng, rate: usize, is_done: &AtomicBool) -> usize {
    from.set_timeout(Duration::from_millis(50)).unwrap();
    let (mut buffer, mut faults) = ([0; 1024], 0);
    while !is_done.load(Ordering::Relaxed) {
        let count = from.read(&mut buffer).unwrap_or(0);
        let spoil = |byte: &u8| {
            let fate = rng.usize(..rate);
            faults += usize::from(fate < 2);
            (fate > 0).then(|| byte ^ u8::from(fate == 1) << rng.usize(..8))
        };
        _ = to.write_all(&Vec::from_iter(buffer[..count].iter().filter_map(spoil)));
    }
    faults
}
