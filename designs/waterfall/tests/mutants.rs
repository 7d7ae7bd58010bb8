//! The scenes and trials that must catch each mutant of this design's Verilog.

use sandgate_base::Input;
use sandgate_sim::pins::keyboard::{Keyboard, frame, send, send_bits};
use sandgate_sim::pins::terminal::{self, BAUD, RATES};
use sandgate_sim::testbench::{INPUT_START, Request};

use crate::common::project;
use crate::mutants::trials::{HZ, Trial, at_the_keyboard, on_ps2};
use crate::mutants::{Campaign, draw, leg};

const LISTS: [&str; 2] = [include_str!("mutants/harmless.txt"), include_str!("mutants/undecided.txt")];

/// Each has trouble on the serial line too. Every byte of `telling` has an effect that shows.
fn with_a_mouse(telling: &[u8]) -> Vec<Trial> {
    let bytes = Vec::from_iter(telling.iter().copied().cycle().take(100));
    let glitched = |(cycles, baud): (u32, u32)| {
        let clean = terminal::send(&bytes, INPUT_START, baud);
        let level = |at: u32| clean.iter().rfind(|(from, _)| *from <= at).is_none_or(|(_, level)| *level);
        let starts = (INPUT_START - 3000..600_000).step_by(1013);
        let glitches = starts.flat_map(|at| [(at, !level(at)), (at + cycles, level(at + cycles))]);
        Vec::from_iter(clean.iter().copied().chain(glitches))
    };
    let mut cut_by_a_break = terminal::send(&telling[..1], INPUT_START, BAUD);
    cut_by_a_break.pop();
    let lines = [glitched((1, RATES[0])), glitched((48, BAUD)), cut_by_a_break, glitched((1, RATES[1]))];
    let raw = |bytes: &[u8]| on_ps2(send(bytes, INPUT_START, 16_700));
    let moves = |by| Request::delivering(&Input::default().with_mouse(by), 0);
    let mut half_a_byte = raw(&[0x08, 100]);
    half_a_byte.waveform.extend(send_bits(&frame(7)[..5], 200_000, 16_700));
    let scripts = [
        // As a byte, -86 is a device's announcement.
        (Keyboard::Mouse, [[-86, 9], [70, -5]].repeat(5).into_iter().map(moves).collect()),
        // It announces itself without acknowledging the reset.
        (Keyboard::Mute, vec![on_ps2(send(&[0xAA, 0], 100_000, HZ)), raw(&[0xFA, 0x08, 5, 2])]),
        (
            Keyboard::Ordinary,
            vec![
                raw(&[]),
                raw(&[0xAA, 0]),
                raw(&[0x08, 5, 2, 0x08, 100]),
                raw(&[1, 0x48, 9, 9, 0x38, 0xFF, 0xFE]),
            ],
        ),
        (
            Keyboard::Ordinary,
            vec![raw(&[]), raw(&[0xAA, 0]), half_a_byte, raw(&[0x08, 3, 4, 0xAA, 0x23, 0xF0, 0x23])],
        ),
        (
            Keyboard::Ordinary,
            vec![
                raw(&[]),
                raw(&[0xFA, 0x23, 0xF0, 0x23]),
                raw(&[0xAA, 0]),
                raw(&[0x88, 9, 9, 0x08, 0xAA, 0]),
            ],
        ),
    ];
    let trial = |(keyboard, mut requests): (Keyboard, Vec<Request>)| {
        requests.iter_mut().zip(&lines).for_each(|(request, line)| request.serial = line.clone());
        Trial { keyboard, requests }
    };
    scripts.map(trial).into()
}

#[test]
#[ignore = "takes minutes: make mutants"]
fn waterfall() {
    // They move the bar, and raise the flow.
    let trials = at_the_keyboard([0x23, 0x1E]).into_iter().chain(with_a_mouse(b"dD2aW1sd2Sw"));
    Campaign {
        lists: LISTS,
        name: "waterfall",
        project: project("waterfall", "de2"),
        mutants: draw::of_design("waterfall", &["classic"], 511),
        course: vec![
            leg("designs/waterfall/tests/mutants/waterfall-storm", 11, 13, 1),
            leg("designs/waterfall/tests/mutants/waterfall-corner", 0, 3, 1),
            leg("designs/waterfall/tests/mutants/waterfall-tested", 0, 3, 1),
            leg("designs/waterfall/tests/mutants/waterfall-tested", 15, 21, 2),
            leg("waterfall-keys", 0, 24, 8),
        ],
        trials: trials.collect(),
    }
    .run();
}
