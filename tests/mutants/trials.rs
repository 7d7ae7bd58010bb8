//! Faults at the pins that no scene can describe. A mutant must come through them as the sound design does.

use sandgate_base::Input;
use sandgate_sim::Layout;
use sandgate_sim::lanes::{self, Bench, Lane, Sighting};
use sandgate_sim::pins::keyboard::{Keyboard, frame, send, send_bits};
use sandgate_sim::pins::terminal::{self, BAUD, RATES};
use sandgate_sim::pins::{Change, Waveform};
use sandgate_sim::testbench::{INPUT_START, Request};

use crate::common::faulty::{Fault, Switchboard};
use crate::common::pll_outage;

const HZ: u32 = 12_500;
const FRAMES: usize = 11;
/// In these frames every lane's PLL loses its lock.
const OUTAGES: [(usize, u32); 2] = [(6, 100_000), (8, INPUT_START)];
const OUTAGE_CYCLES: u32 = 100;

pub struct Trial {
    keyboard: Keyboard,
    requests: Vec<Request>,
}

/// `keys` are two scan codes with effects that show.
pub fn at_the_keyboard([first, second]: [u8; 2]) -> Vec<Trial> {
    let flipped = |bit: usize| std::array::from_fn::<_, 11, _>(|at| frame(first)[at] ^ (at == bit));
    let glitches = (0..40).flat_map(|number| {
        [(0, false), (20, true)].map(|(at, level)| (INPUT_START + 900 * number + at, Change::Ps2Clock(level)))
    });
    let held = send(&[first], INPUT_START, HZ);
    let faults: [Waveform; 9] = [
        send_bits(&flipped(9), INPUT_START, HZ),
        send_bits(&flipped(10), INPUT_START, HZ),
        [held.clone(), send_bits(&frame(first)[..5], 90_000, HZ)].concat(),
        held.iter().copied().chain(glitches.filter(|(at, _)| (at - INPUT_START) % 4032 < 900)).collect(),
        send_bits(&[true], 195_000, HZ),
        // The keys so far need this frame to show, before the outage.
        Vec::new(),
        held,
        Vec::new(),
        // It starts before the lock has settled.
        send(&[second, 0xF0, second], INPUT_START + OUTAGE_CYCLES, HZ),
    ];
    let requests = faults.map(|fault| on_ps2([fault, send(&[second, 0xF0, second], 200_000, HZ)].concat()));
    let kinds = [Keyboard::Ordinary, Keyboard::Noisy, Keyboard::Late, Keyboard::Mute, Keyboard::Deaf];
    // The key acts a second time only if the trouble in between has released it.
    let unframed = std::array::from_fn::<_, 11, _>(|at| frame(first)[at] ^ (at >= 9));
    let troubles = [
        send(&[0xAA], 90_000, HZ),
        [send_bits(&flipped(9), 90_000, HZ), send(&[0xFE], 300_000, HZ)].concat(),
        send_bits(&unframed, 90_000, HZ),
    ];
    let between_presses = |trouble| {
        on_ps2([send(&[first], INPUT_START, HZ), trouble, send(&[first, 0xF0, first], 400_000, HZ)].concat())
    };
    let releasing = Trial { keyboard: Keyboard::Mute, requests: troubles.map(between_presses).into() };
    kinds
        .map(|keyboard| Trial { keyboard, requests: requests.to_vec() })
        .into_iter()
        .chain([releasing])
        .collect()
}

/// Each has trouble on the serial line too. Every byte of `telling` has an effect that shows.
pub fn with_a_mouse(telling: &[u8]) -> Vec<Trial> {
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

fn on_ps2(waveform: Waveform) -> Request {
    Request { waveform, ..Request::default() }
}

impl Trial {
    fn request(&self, frame: usize) -> Request {
        let mut request = self.requests.get(frame).cloned().unwrap_or_default();
        request.waveform.extend(
            OUTAGES.iter().filter(|(at, _)| *at == frame).flat_map(|(_, at)| pll_outage(*at, OUTAGE_CYCLES)),
        );
        request
    }
}

type Frames = Vec<Result<Sighting, lanes::Fault>>;

/// What each design shows in every frame of every trial. The first one sets the pace.
fn batch(
    board: &Switchboard,
    layout: &dyn Layout,
    trials: &[Trial],
    switches: &[Option<String>],
) -> Vec<Frames> {
    let lanes = switches.iter().flat_map(|switch| {
        trials.iter().map(|trial| Lane { keyboard: trial.keyboard, switch: switch.clone(), values: None })
    });
    let mut bench = Bench::power_up(&board.program, 0, layout, lanes.collect()).unwrap();
    let mut designs = Vec::from_iter(switches.iter().map(|_| Frames::new()));
    for frame in 0..FRAMES {
        let requests = switches.iter().flat_map(|_| trials.iter().map(|trial| trial.request(frame)));
        let mut seen = bench.run_frame(&Vec::from_iter(requests)).into_iter();
        designs.iter_mut().for_each(|frames| frames.extend(seen.by_ref().take(trials.len())));
    }
    designs
}

/// Whether each mutant fails any of the trials. One that is only out of step gets a batch of its own.
pub fn run(board: &Switchboard, layout: &dyn Layout, trials: &[Trial], mutants: &[Fault]) -> Vec<bool> {
    let batches = mutants.chunks(board.program.lanes() / trials.len() - 1).flat_map(|mutants| {
        let switches = Vec::from_iter([None].into_iter().chain(mutants.iter().map(|it| board.switch(it))));
        let designs = batch(board, layout, trials, &switches);
        let sound = &designs[0];
        assert!(sound.iter().all(Result::is_ok), "the sound design must pass: {sound:?}");
        let fails =
            |number: usize| match designs[number].iter().zip(sound).find(|(seen, sound)| seen != sound) {
                Some((Err(lanes::Fault::OutOfStep), _)) => {
                    batch(board, layout, trials, &switches[number..=number])[0] != *sound
                }
                difference => difference.is_some(),
            };
        Vec::from_iter((1..switches.len()).map(fails))
    });
    batches.collect()
}
