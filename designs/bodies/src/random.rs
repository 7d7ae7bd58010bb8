//! Scenes made at random.

use bodies_facts::MAX_BODIES;
use bodies_facts::editor::KEYS;
use fastrand::Rng;
use sandgate::{Devices, Key, Script};

/// Writes a scene with bodies of any size, some fixed and many overlapping. About half of the scenes also press random
/// keys.
pub fn random_scene(random: &mut Rng, frames: u32) -> String {
    let count = random.usize(1..=MAX_BODIES);
    let mut between = |least: f64, most: f64| least + (most - least) * random.f64();
    let (gravity, bounce, friction) = (between(0.0, 1.0), between(0.0, 1.0), between(0.0, 2.0));
    let mut text = format!("gravity = {gravity}\nbounce = {bounce}\nfriction = {friction}\n");
    let largest = between(20.0, 128.0);
    for _ in 0..count {
        let [width, height] = [(); 2].map(|()| between(8.0, largest));
        let room = 8.0 + width.max(height) * 0.71;
        let (x, y) = (between(room, 640.0 - room), between(room, 480.0 - room));
        text += &match between(0.0, 1.0) < 0.5 {
            true => format!("[[body]]\nbox = {:?}\n", [x, y, width, height]),
            false => format!("[[body]]\ncircle = {:?}\n", [x, y, width / 2.0]),
        };
        text += &format!("angle = {}\n", between(-360.0, 360.0));
        text += &match between(0.0, 1.0) < 0.1 {
            true => "fixed = true\n".to_owned(),
            false => format!(
                "velocity = {:?}\nspin = {}\n",
                [(); 2].map(|()| between(-16.0, 16.0)),
                between(-40.0, 40.0)
            ),
        };
    }
    // Some keys are listed again to make them likelier. Enter is among them, because little moves if pauses last long.
    let names = KEYS
        .iter()
        .map(|(key, _)| *key)
        .chain(["0", "3", "9", "z", "n", "c", "space", "space", "enter", "enter"]);
    let mut script =
        Script::random(random, frames, &Vec::from_iter(names.filter_map(Key::named)), Devices::default());
    if random.bool() {
        script.inputs.clear();
    }
    script.to_toml(Some("bodies"), &text)
}
