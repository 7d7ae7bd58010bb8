//! Writes scenes from settings and particles: small ones that reproduce a mismatch, and random ones.

use fastrand::Rng;
use sandgate::geometry::{HEIGHT, WIDTH};
use sandgate::witness::Witness;
use sandgate::{Devices, Difference, Key, Script};
use waterfall_facts::controls::{MAX_FLOW, MAX_GRAVITY};
use waterfall_facts::{
    MAX_SOLIDS, PER_PIXEL, PER_SCATTER, PER_SPEED, Rect, SPOUT, Settings, TOP_SPEED, WHOLE,
};
use waterfall_model::Particle;

use super::golden::Golden;
use super::layout::columns;

/// How many copies of the faulty particle each reproducing scene has. A particle's random kick depends on its slot, so
/// it may take many copies before one gets the kick that showed the fault.
const COPIES: [usize; 2] = [1, 200];
/// The number of particles that a random scene places.
const PLACED: usize = 500;

impl Witness for Golden {
    fn stills(&self, difference: &Difference) -> Vec<String> {
        let slot = difference.fact("first").as_u64().and_then(|slot| *self.0.slots.get(slot as usize)?);
        let dry = Settings { particles: 0, flow: 0, ..self.0.controls.settings };
        slot.into_iter()
            .flat_map(|particle| COPIES.map(|copies| to_toml(&dry, &vec![particle; copies])))
            .collect()
    }
}

/// Writes a scene with random settings, solids, particles and input.
pub fn random_scene(random: &mut Rng, frames: u32, devices: Devices) -> String {
    let screen = [WIDTH, HEIGHT].map(|size| size as i32);
    let rect = |random: &mut Rng| {
        let [width, height] = [(); 2].map(|()| random.i32(1..=120));
        Rect::new([random.i32(0..=screen[0] - width), random.i32(0..=screen[1] - height), width, height])
    };
    let settings = Settings {
        flow: random.i32(0..=MAX_FLOW),
        gravity: random.i32(0..=MAX_GRAVITY),
        keep: [(); 2].map(|()| WHOLE - random.i32(0..=WHOLE / 8)),
        bounce: [(); 2].map(|()| random.i32(0..=WHOLE)),
        scatter: random.i32(0..=WHOLE),
        source: [0, 1].map(|axis| random.i32(0..=screen[axis] - SPOUT[axis])),
        launch: [(); 2].map(|()| random.i32(-12 * PER_SPEED..=12 * PER_SPEED)),
        bar: rect(random),
        solids: [(); MAX_SOLIDS].map(|()| if random.bool() { rect(random) } else { Rect::EMPTY }),
        ..Settings::DEFAULT
    };
    let particle = |_| Particle {
        at: screen.map(|size| random.i32(0..size * PER_PIXEL)),
        velocity: [(); 2].map(|()| random.i32(-TOP_SPEED..=TOP_SPEED)),
        is_blue: random.bool(),
    };
    let fields = to_toml(&settings, &Vec::from_iter((0..PLACED).map(particle)));
    Script::random(random, frames, &Vec::from_iter(Key::all()), devices).to_toml(Some("waterfall"), &fields)
}

/// Writes a scene's fields for these settings and particles. Every number is written exactly.
fn to_toml(settings: &Settings, placed: &[Particle]) -> String {
    let Settings { particles, flow, source, .. } = settings;
    let ratio = |parts: i32, unit: i32| f64::from(parts) / f64::from(unit);
    let numbers = |rect: &Rect| [rect.left, rect.top, rect.right - rect.left + 1, rect.bottom - rect.top + 1];
    let (gravity, scatter) = (ratio(settings.gravity, PER_SPEED), ratio(settings.scatter, PER_SCATTER));
    let drag = settings.keep.map(|keep| ratio(WHOLE - keep, WHOLE));
    let bounce = settings.bounce.map(|bounce| ratio(bounce, WHOLE));
    let launch = settings.launch.map(|speed| ratio(speed, PER_SPEED));
    let solids = Vec::from_iter(settings.solids.iter().filter(|solid| **solid != Rect::EMPTY).map(numbers));
    let placed = placed.iter().map(|particle| {
        let [x, y, vx, vy, color] = columns(particle);
        format!("    {{ at = [{x}, {y}], velocity = [{vx}, {vy}], color = \"{color}\" }},\n")
    });
    format!(
        "particles = {particles}\nflow = {flow}\ngravity = {gravity}\ndrag = {drag:?}\nbounce = {bounce:?}\n\
         scatter = {scatter}\nsource = {source:?}\nlaunch = {launch:?}\nbar = {:?}\nsolids = {solids:?}\nparticle = [\n{}]\n",
        numbers(&settings.bar),
        String::from_iter(placed)
    )
}
