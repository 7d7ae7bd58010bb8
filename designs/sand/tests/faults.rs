//! Faults at the board's pins. The testbench fails any frame that breaks the video's or the SRAM's timing.

use sandgate_base::Input;
use sandgate_sand::facts::controls::switch::{SW_BOARD, SW_STEP};
use sandgate_sim::pins::keyboard::{frame, send, send_bits};
use sandgate_sim::pins::{CYCLES_PER_FRAME, CYCLES_PER_SECOND, Change, Waveform};
use sandgate_sim::testbench::INPUT_START;

use crate::common::pll_outage;
use crate::sand::pair::*;

const BIT: u32 = CYCLES_PER_SECOND / FASTEST_HZ;

const BOARD_MODE: u32 = 1 << SW_BOARD;
const STEP_RAISED: u32 = BOARD_MODE | 1 << SW_STEP;

fn switched(switches: u32) -> Input {
    Input::default().with_switches(switches)
}

/// Switches that go to and fro between `from` and `to` at each of `cycles`, and then settle.
fn bounce(from: u32, to: u32, cycles: impl Iterator<Item = u32>) -> Waveform {
    let mut waveform: Waveform = cycles.zip([to, from].map(Change::Switches).into_iter().cycle()).collect();
    waveform.push((waveform[waveform.len() - 1].0 + 1, Change::Switches(to)));
    waveform
}

#[test]
fn both_ends_of_the_ps2_clock_range_work() {
    let mut pair = Pair::power_up();
    for (hz, arrow) in [(SLOWEST_HZ, "up"), (FASTEST_HZ, "right")] {
        let bytes = [tap("="), tap("1"), press(arrow)].concat();
        pair.plays(send(&bytes, INPUT_START, hz), typed(&bytes));
    }
    pair.takes_a_clean_key();
}

#[test]
fn clock_glitches_are_ignored() {
    let mut pair = Pair::drawing();
    // From one cycle to just under a microsecond.
    for width in [1, 48] {
        let clean = send(&tap("="), INPUT_START, FASTEST_HZ);
        let glitches = clean.iter().flat_map(|&(cycle, change)| match change {
            Change::Ps2Clock(level) => {
                let start = cycle + BIT / 8;
                vec![(start, Change::Ps2Clock(!level)), (start + width, change)]
            }
            _ => Vec::new(),
        });
        pair.plays(glitches.chain(clean.clone()).collect(), typed(&tap("=")));
    }
    pair.takes_a_clean_key();
}

/// The keyboard has no sound byte to send again, and answers the request with the overrun code.
#[test]
fn a_wrong_data_parity_or_stop_bit_drops_the_byte_and_releases_every_key() {
    let mut pair = Pair::power_up();
    for wrong in [1, 9, 10] {
        let mut bits = frame(press("p")[0]);
        bits[wrong] ^= true;
        pair.plays_cleanly(typed(&press("space")));
        pair.plays(send_bits(&bits, INPUT_START, FASTEST_HZ), typed(&[OVERRUN]));
    }
    pair.takes_a_clean_key();
}

#[test]
fn a_cut_off_byte_does_not_spoil_the_next() {
    let mut pair = Pair::drawing();
    let quarter_millisecond = CYCLES_PER_SECOND / 4000;
    for length in [1, 5, 10] {
        let cut_off = send_bits(&frame(press("p")[0])[..length], INPUT_START, FASTEST_HZ);
        let next = send(&tap("="), INPUT_START + length as u32 * BIT + quarter_millisecond, FASTEST_HZ);
        pair.plays([cut_off, next].concat(), typed(&[vec![OVERRUN], tap("=")].concat()));
    }
    pair.takes_a_clean_key();
}

#[test]
fn replugging_releases_a_held_key() {
    let mut pair = Pair::drawing();
    pair.hears(&[PLUGGED_IN], &[release("space"), release("left")].concat());
    // Pulled out between a prefix and its key.
    pair.hears(&[EXTENDED, RELEASED, PLUGGED_IN], &[]);
    pair.takes_a_clean_key();
}

#[test]
fn fake_shifts_are_ignored() {
    let mut pair = Pair::drawing();
    for shift in [0x12, 0x59] {
        let (down, up) = (vec![EXTENDED, shift], vec![EXTENDED, RELEASED, shift]);
        pair.hears(&[down, press("up")].concat(), &press("up"));
        pair.hears(&[release("up"), up].concat(), &release("up"));
    }
    pair.takes_a_clean_key();
}

#[test]
fn pause_and_print_screen_are_ignored() {
    let mut pair = Pair::drawing();
    pair.hears(&[0xE1, 0x14, 0x77, 0xE1, 0xF0, 0x14, 0xF0, 0x77], &[]);
    pair.hears(&[0xE0, 0x12, 0xE0, 0x7C, 0xE0, 0xF0, 0x7C, 0xE0, 0xF0, 0x12], &[]);
    pair.takes_a_clean_key();
}

#[test]
fn a_repeating_key_acts_once() {
    let mut pair = Pair::power_up();
    for key in ["=", "1", "p"] {
        pair.hears(&press(key).repeat(2), &press(key));
        pair.hears(&[press(key).repeat(3), release(key)].concat(), &release(key));
    }
    pair.takes_a_clean_key();
}

#[test]
fn a_bouncing_switch_acts_once() {
    let mut pair = Pair::power_up();
    let five_milliseconds = (INPUT_START..INPUT_START + CYCLES_PER_SECOND / 200).step_by(997);
    for (from, to) in [(0, STEP_RAISED), (STEP_RAISED, BOARD_MODE)] {
        pair.plays(bounce(from, to, five_milliseconds.clone()), switched(to));
    }
    pair.takes_a_clean_key();
}

#[test]
fn a_switch_that_bounces_across_the_latch_acts_once() {
    let mut pair = Pair::power_up();
    pair.plays_cleanly(switched(BOARD_MODE));
    // The switch changes in every cycle, so of two bounces a cycle apart the latch must catch just one.
    let caught = [0, 1].map(|start| {
        pair.plays_cleanly(switched(BOARD_MODE));
        let seen = pair.observe(bounce(BOARD_MODE, STEP_RAISED, start..1000));
        let is_caught = seen.lights != pair.game.lights();
        if is_caught {
            pair.heard = switched(STEP_RAISED);
        }
        pair.follows(&seen, switched(STEP_RAISED));
        pair.plays_cleanly(switched(STEP_RAISED));
        // Either level at the latch has the same effect on the way down.
        pair.plays(bounce(STEP_RAISED, BOARD_MODE, start..1000), switched(BOARD_MODE));
        is_caught
    });
    assert_ne!(caught[0], caught[1], "the bounces missed the latch");
    pair.takes_a_clean_key();
}

#[test]
fn losing_the_pll_lock_starts_a_new_game() {
    let mut pair = Pair::drawing();
    for outage in [16, CYCLES_PER_FRAME / 8] {
        pair.plays_cleanly(typed(&[tap("="), press("space")].concat()));
        pair.plays_cleanly(Input::default());
        pair.restarts(pll_outage(CYCLES_PER_FRAME / 2, outage));
    }
    pair.takes_a_clean_key();
}

#[test]
fn losing_the_pll_lock_in_a_command_does_no_harm() {
    let mut pair = Pair::power_up();
    // While the host holds the clock, while the keyboard clocks the command in, and in each of its two answers.
    for delay in [6_000, 25_000, 60_000, 100_000] {
        pair.restarts([pll_outage(0, 16), pll_outage(delay, 16)].concat());
    }
    pair.takes_a_clean_key();
}
