//! Finds inputs that have a visible effect, so that the trial would notice if the link lost them.

use std::collections::BTreeMap;

use fastrand::Rng;
use sandgate_base::{Input, Key, Picture, SelfTest};

use crate::{Devices, Model};

/// An input, and the same input without the part that is being tested.
pub type Candidate = [Input; 2];

/// For each kind of device, some ways to use it.
pub fn candidates(devices: Devices) -> [Vec<Candidate>; 4] {
    let letters = (b' '..=b'z').filter(|_| devices.terminal);
    [
        controls(),
        keys(),
        letters.map(|letter| alone(Input::default().with_serial(&[letter]))).collect(),
        Vec::from_iter(devices.mouse.then(|| alone(Input::default().with_mouse([-7, 9])))),
    ]
}

pub fn keys() -> Vec<Candidate> {
    Key::all().map(|key| alone(Input::default().with_bytes(&key.press()))).collect()
}

/// Returns candidates for the buttons, each under several settings of the switches, since a switch may have to enable
/// them. The switches alone come last, for a design that ignores the buttons.
fn controls() -> Vec<Candidate> {
    let mut random = Rng::with_seed(0);
    let switches = [(); 8].map(|()| Input::default().with_switches(random.u32(..1 << Input::SWITCHES)));
    let buttons = (0..Input::BUTTONS).map(|button| 1 << button).chain([SelfTest::RESET_CHORD]);
    let both = buttons.flat_map(|pressed| switches.clone().map(|up| [up.clone().with_buttons(pressed), up]));
    both.chain(switches.clone().map(alone)).collect()
}

fn alone(input: Input) -> Candidate {
    [input, Input::default()]
}

/// The picture and the registers after the model's next update.
pub fn outcome(model: &(dyn Model + 'static), input: &Input) -> (Picture, BTreeMap<String, u32>) {
    let mut model = dyn_clone::clone_box(model);
    model.advance(input);
    (model.picture(), model.state().registers)
}

/// Returns the first of the `candidates` whose tested part changes the model's [`outcome`].
pub fn telling(model: &(dyn Model + 'static), candidates: Vec<Candidate>) -> Option<Input> {
    let mut tellers =
        candidates.into_iter().filter(|[with, without]| outcome(model, with) != outcome(model, without));
    tellers.next().map(|[input, _]| input)
}
