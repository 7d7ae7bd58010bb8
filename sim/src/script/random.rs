//! A restless player.

use fastrand::Rng;
use sandgate_base::{Input, Key};

use super::{Devices, Script};

impl Script {
    /// In most frames it presses or releases some of `keys`, and now and then uses all else that the design has.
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

/// The name and text of each of a few scenes from `make`, which have about `frames` in all.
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
