//! Faults at the pins that no scene can describe. A mutant must come through them as the sound design does.

use sandgate_sim::Layout;
use sandgate_sim::lanes::{self, Bench, Lane, Sighting};
use sandgate_sim::pins::keyboard::{Keyboard, frame, send, send_bits};
use sandgate_sim::pins::{Change, Waveform};
use sandgate_sim::testbench::{INPUT_START, Request};

use crate::common::faulty::{Fault, Switchboard};
use crate::common::pll_outage;

pub const HZ: u32 = 12_500;
/// A trial lasts at least this long.
const FRAMES: usize = 11;
/// In these frames every lane's PLL loses its lock.
const OUTAGES: [(usize, u32); 2] = [(6, 100_000), (8, INPUT_START)];
const OUTAGE_CYCLES: u32 = 100;

pub struct Trial {
    pub keyboard: Keyboard,
    pub requests: Vec<Request>,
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

pub fn on_ps2(waveform: Waveform) -> Request {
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
    for frame in 0..trials.iter().map(|trial| trial.requests.len()).fold(FRAMES, usize::max) {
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
