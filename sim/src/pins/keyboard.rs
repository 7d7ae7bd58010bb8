//! A PS/2 keyboard.

use super::{CYCLES_PER_SECOND, Change, Waveform};

/// The slowest and fastest clocks that PS/2 allows, and a usual one.
pub const RATES_HZ: [u32; 3] = [10_000, 16_700, 12_500];
/// Eleven bits, and a pause of two.
const BITS_PER_BYTE: u32 = 13;

/// Start bit, eight data bits from the lowest, odd parity, stop bit.
pub fn frame(byte: u8) -> [bool; 11] {
    std::array::from_fn(|bit| match bit {
        0 => false,
        1..=8 => byte >> (bit - 1) & 1 == 1,
        9 => byte.count_ones().is_multiple_of(2),
        _ => true,
    })
}

/// Clocks out `bits` from cycle `start`. Data changes in the middle of the clock's high time.
pub fn send_bits(bits: &[bool], start: u32, hz: u32) -> Waveform {
    let period = CYCLES_PER_SECOND / hz;
    let edges = (0..).zip(bits).flat_map(|(number, bit)| {
        let at = start + number * period;
        [
            (at, Change::Ps2Data(*bit)),
            (at + period / 4, Change::Ps2Clock(false)),
            (at + 3 * period / 4, Change::Ps2Clock(true)),
        ]
    });
    edges.chain([(start + bits.len() as u32 * period, Change::Ps2Data(true))]).collect()
}

pub fn send(bytes: &[u8], start: u32, hz: u32) -> Waveform {
    let spacing = BITS_PER_BYTE * (CYCLES_PER_SECOND / hz);
    (0..)
        .zip(bytes)
        .flat_map(|(number, byte)| send_bits(&frame(*byte), start + number * spacing, hz))
        .collect()
}
