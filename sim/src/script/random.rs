//! Scripts of random play.

use fastrand::Rng;
use sandgate_base::{Input, Key};

use super::{Devices, Script};

impl Script {
    /// Makes `frames` frames of random play. Most frames press or release some of `keys`. Now and then the player also
    /// flips a switch, presses a button, or uses one of the `devices`.
    pub fn random(random: &mut Rng, frames: u32, keys: &[Key], devices: Devices) -> Self {
        let mut input = Input::default();
        let inputs = (1..=frames).map(|frame| {
            input = input.held();
            if devices.mouse && random.u8(..8) == 0 {
                input.mouse = [(); 2].map(|()| random.i16(-40..=40));
            }
            while random.u8(..3) > 0
                && input.bytes.len() + 3 <= devices.bytes_per_frame(input.mouse != [0, 0])
            {
                let is_press = random.bool();
                let stroke =
                    random.choice(keys).map(|key| if is_press { key.press() } else { key.release() });
                input.bytes.extend(
                    stroke.unwrap_or_else(|| Key::all().next().map(Key::release).unwrap_or_default()),
                );
            }
            while devices.terminal && random.u8(..3) == 0 {
                input.serial.push(random.u8(b' '..=b'z'));
            }
            input.switches ^= u32::from(random.u8(..10) == 0) << random.usize(..Input::SWITCHES);
            if random.u8(..20) == 0 {
                input.buttons = 1 << random.usize(..=Input::BUTTONS) & 15;
            }
            (frame, input.clone())
        });
        Self { description: "Random play".to_owned(), frames, inputs: inputs.collect() }
    }
}

/// Makes four random scenes with about `frames` frames in all, in the form that
/// [`Design::trials`](crate::Design::trials) returns. `make` is given a generator that `seed` has started and the
/// length of one scene, and returns that scene's text.
pub fn random_trials(
    seed: u16,
    frames: u32,
    make: impl Fn(&mut Rng, u32) -> String,
) -> Vec<(String, String)> {
    const SCENES: u32 = 4;
    let mut random = Rng::with_seed(seed.into());
    (1..=SCENES)
        .map(|number| (format!("random-{number}"), make(&mut random, frames.div_ceil(SCENES))))
        .collect()
}
