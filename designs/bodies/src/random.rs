//! Scenes made at random.

use bodies_facts::editor::KEYS;
use bodies_facts::{MAX_BODIES, MAX_JOINTS};
use fastrand::Rng;
use sandgate::{Devices, Key, Script};

/// Writes a scene with bodies of any size, some fixed and many overlapping, and with joints and grabs. About half of the scenes also press random
/// keys.
pub fn random_scene(random: &mut Rng, frames: u32) -> String {
    // Only a frame with few bodies has time for several rounds.
    let most = if random.bool() { MAX_BODIES } else { 16 };
    let count = random.usize(1..=most);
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
        text += &format!(
            "angle = {}\ndensity = {}\n",
            between(-360.0, 360.0),
            10.0_f64.powf(between(-0.99, 0.99))
        );
        text += &match between(0.0, 1.0) < 0.1 {
            true => "fixed = true\n".to_owned(),
            false => format!(
                "velocity = {:?}\nspin = {}\n",
                [(); 2].map(|()| between(-16.0, 16.0)),
                between(-40.0, 40.0)
            ),
        };
    }
    text += &joints(random, count, frames);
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

/// Writes joints of every kind between any of so many `bodies`, of which some are made later, and a few grabs.
fn joints(random: &mut Rng, bodies: usize, frames: u32) -> String {
    let mut text = String::new();
    for number in 0..random.usize(0..=MAX_JOINTS.min(2 * bodies)) {
        let mut named = Vec::from_iter([(); 2].map(|()| random.usize(..bodies)));
        named.truncate(if random.bool() && named[0] != named[1] { 2 } else { 1 });
        let (point, scale) = ([random.u32(..=640), random.u32(..=480)], 10_u32.pow(random.u32(..6)));
        let (kind, extras) = match random.bool() {
            true => (
                format!("pin = {named:?}\nat = {point:?}"),
                format!("motor = {}\ntorque = {}\n", random.i32(-28..=28), 100 * scale),
            ),
            false if named.len() == 1 => {
                (format!("rod = {named:?}\nto = {point:?}"), format!("stiffness = {scale}\n"))
            }
            false => (
                format!("rod = {named:?}"),
                format!("stiffness = {scale}\nlength = {}\n", random.u32(1..300)),
            ),
        };
        let frame = if random.u8(..4) == 0 { number } else { 0 };
        text += &format!("[[joint]]\n{kind}\nframe = {frame}\n{}", if random.bool() { &extras } else { "" });
    }
    for frame in (1..=frames.min(200)).step_by(5) {
        let (by, to) = ([(); 2].map(|()| random.i32(-64..=64)), [random.u32(..=640), random.u32(..=480)]);
        let hold = format!("body = {}\nby = {by:?}\nto = {to:?}\n", random.usize(..bodies));
        text += &format!("[[grab]]\nframe = {frame}\n{}", if random.bool() { &hold } else { "" });
    }
    text
}
