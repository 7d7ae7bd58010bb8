//! Faults on the serial line, in the PS/2 socket and in the clock.

use sandgate_base::Input;
use sandgate_sim::engine::Simulator;
use sandgate_sim::pins::CYCLES_PER_SECOND;
use sandgate_sim::pins::keyboard::{self, Keyboard};
use sandgate_sim::pins::terminal::{BAUD, Levels, MAX_BYTES_PER_FRAME, RATES, send};
use sandgate_sim::testbench::{INPUT_START, Request};

use super::rig::Rig;
use crate::common::pll_outage;

/// Each panics if the design fails it.
pub const TRIALS: [fn(&Simulator); 8] = [
    the_uart_takes_bytes_back_to_back_from_fast_and_slow_senders,
    the_uart_ignores_glitches,
    unknown_bytes_and_a_break_do_no_harm,
    a_mouse_works_from_power_up_and_an_empty_socket_does_no_harm,
    a_mouse_that_is_unplugged_in_mid_report_does_no_harm,
    a_mouse_resends_its_whole_packet_whichever_byte_was_damaged,
    a_mouse_whose_acknowledgement_or_status_is_lost_types_no_key,
    after_a_loss_of_lock_both_memories_start_afresh,
];

const BYTE_CYCLES: u32 = 4375;

fn on_the_line(serial: Levels) -> Request {
    Request { serial, ..Request::default() }
}

/// These bytes come from the PS/2 socket, whatever the host says.
fn raw(bytes: &[u8]) -> Request {
    Request { waveform: keyboard::send(bytes, INPUT_START, 16_700), ..Request::default() }
}

fn typed(bytes: &[u8]) -> Input {
    Input::default().with_serial(bytes)
}

fn moved(by: [i16; 2]) -> Input {
    Input::default().with_mouse(by)
}

/// A lost or garbled byte would show in the bar or the flow.
fn telling_bytes() -> Vec<u8> {
    b"dD2aW1sd2Sw".iter().copied().cycle().take(MAX_BYTES_PER_FRAME).collect()
}

fn the_uart_takes_bytes_back_to_back_from_fast_and_slow_senders(simulator: &Simulator) {
    let (mut rig, bytes) = (Rig::power_up(simulator), telling_bytes());
    for baud in RATES {
        rig.plays(on_the_line(send(&bytes, INPUT_START, baud)), typed(&bytes));
    }
    rig.plays_cleanly(Input::default());
}

fn the_uart_ignores_glitches(simulator: &Simulator) {
    let (mut rig, bytes) = (Rig::power_up(simulator), &telling_bytes()[..100]);
    // They last 20 and 950 ns, and drift through every part of a bit and of the idle line.
    for (cycles, baud) in [(1, RATES[0]), (48, BAUD)] {
        let clean = send(bytes, INPUT_START, baud);
        let level = |at: u32| clean.iter().rfind(|(from, _)| *from <= at).is_none_or(|(_, level)| *level);
        let starts = (INPUT_START - 3000..600_000).step_by(1013);
        let glitches = starts.flat_map(|at| [(at, !level(at)), (at + cycles, level(at + cycles))]);
        rig.plays(on_the_line(clean.iter().copied().chain(glitches).collect()), typed(bytes));
    }
    rig.plays_cleanly(Input::default());
}

fn unknown_bytes_and_a_break_do_no_harm(simulator: &Simulator) {
    let mut rig = Rig::power_up(simulator);
    let unknown: Vec<u8> = (0..=255).filter(|byte| !b"wasdWASDbBpPrR123456-=[]?".contains(byte)).collect();
    for bytes in unknown.chunks(MAX_BYTES_PER_FRAME) {
        rig.plays(on_the_line(send(bytes, INPUT_START, BAUD)), Input::default());
    }
    // The break cuts a `d` short of its stop bit, and lasts through a whole frame.
    let mut cut = send(b"d", INPUT_START, BAUD);
    cut.pop();
    rig.plays(on_the_line(cut), Input::default());
    rig.plays(Request::default(), Input::default());
    rig.plays(
        on_the_line([vec![(INPUT_START, true)], send(b"w", INPUT_START + BYTE_CYCLES, BAUD)].concat()),
        typed(b"w"),
    );
    rig.plays_cleanly(Input::default());
}

fn a_mouse_works_from_power_up_and_an_empty_socket_does_no_harm(simulator: &Simulator) {
    for (keyboard, heard) in [(Keyboard::Mouse, [-7, 9]), (Keyboard::Absent, [0, 0])] {
        let mut rig = Rig::power_up(&Simulator { keyboard, ..simulator.clone() });
        for _ in 0..2 {
            rig.plays(
                Request::delivering(&moved([-7, 9]).with_serial(b"d"), 0),
                moved(heard).with_serial(b"d"),
            );
        }
        rig.plays_cleanly(Input::default());
    }
}

fn a_mouse_that_is_unplugged_in_mid_report_does_no_harm(simulator: &Simulator) {
    let mut rig = Rig::power_up(simulator);
    rig.plays_cleanly(Input::default());
    rig.plays(raw(&[0xAA, 0x00]), Input::default());
    rig.plays(raw(&[0x08, 5, 2]), moved([5, -2]));
    rig.plays(raw(&[0x08, 100]), Input::default());
    // A byte that is no status, a report that overflowed, and a sound one.
    rig.plays(raw(&[0x01, 0x48, 9, 9, 0x38, 0xFF, 0xFE]), moved([-1, 2]));
    let mut half_a_byte = raw(&[0x08, 100]);
    half_a_byte.waveform.extend(keyboard::send_bits(&keyboard::frame(7)[..5], 200_000, 16_700));
    rig.plays(half_a_byte, Input::default());
    // A keyboard takes its place.
    rig.plays(raw(&[0xAA, 0x23, 0xF0, 0x23]), typed(b"d"));
    // An acknowledgement that nobody waits for does not make it a mouse.
    rig.plays(raw(&[0xFA, 0x23, 0xF0, 0x23]), typed(b"d"));
    rig.plays_cleanly(Input::default());
}

/// Each byte of these moves could pass for a status.
fn a_mouse_resends_its_whole_packet_whichever_byte_was_damaged(simulator: &Simulator) {
    let mut rig = Rig::power_up(&Simulator { keyboard: Keyboard::Noisy, ..simulator.clone() });
    rig.plays_cleanly(Input::default());
    [[8, -9], [10, -11], [12, -13]].into_iter().for_each(|by| rig.plays_cleanly(moved(by)));
    rig.plays_cleanly(Input::default());
}

fn a_mouse_whose_acknowledgement_or_status_is_lost_types_no_key(simulator: &Simulator) {
    const D: u8 = 0x23;
    let mut rig = Rig::power_up(&Simulator { keyboard: Keyboard::Mute, ..simulator.clone() });
    rig.plays(raw(&[0xFA, 0xAA, 0x00]), Input::default());
    rig.plays(raw(&[0x08, D, D]), Input::default());
    rig.plays(raw(&[0xFA, 0x08, 5, 2]), moved([5, -2]));
    // A status has no stop bit, and the next byte is what a keyboard would announce itself with.
    let mut headless = raw(&[0x18, 0xAA, D]);
    headless.waveform.retain(|(cycle, _)| *cycle >= INPUT_START + 13 * (CYCLES_PER_SECOND / 16_700));
    let mut status = keyboard::frame(0x18);
    status[10] = false;
    headless.waveform.extend(keyboard::send_bits(&status, INPUT_START, 16_700));
    rig.plays(headless, Input::default());
    rig.plays(raw(&[0x08, 5, 2]), moved([5, -2]));
    rig.plays_cleanly(Input::default());
}

fn after_a_loss_of_lock_both_memories_start_afresh(simulator: &Simulator) {
    let mut rig = Rig::power_up(simulator);
    (0..2).for_each(|_| rig.plays_cleanly(typed(b"d2")));
    rig.restarts(Request { waveform: pll_outage(100_000, 100), ..Request::default() });
    (0..2).for_each(|_| rig.plays_cleanly(typed(b"a")));
}
