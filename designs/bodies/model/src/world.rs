//! One frame of physics.

use bodies_facts as facts;
use bodies_facts::{CALM, CREEP, INSIDE, MAX_CONTACTS, MAX_PAIRS, STILL, TOP_SPEED, WALLS};

use super::body::{Body, Posed, wrapped};
use super::contact::{Contact, Impulse, contacts};
use super::pairs::pairs;
use super::real::{Fixed, Real};
use super::solver::Solver;

/// The bodies inside the four walls, and the settings of their physics. The default has no bodies.
#[derive(Clone, Debug, PartialEq)]
pub struct World<R = Fixed> {
    /// The downward speed that a body gains in each frame, from 0 to 2 pixels a frame.
    pub gravity: R,
    /// The restitution, from 0 to 1: the share of its closing speed that a bounce gives back.
    pub bounce: R,
    /// The coefficient of friction, from 0 to 2.
    pub friction: R,
    /// The bodies, without the walls. The hardware holds up to [`MAX_BODIES`](facts::MAX_BODIES).
    pub bodies: Vec<Body<R>>,
    /// The impulses that the last step ended with, sorted by pair and then by point.
    pub impulses: Vec<Impulse<R>>,
    /// Whether the last step had to leave out pairs or contacts, beyond [`MAX_PAIRS`] or [`MAX_CONTACTS`].
    pub is_crowded: bool,
}

impl<R: Real> Default for World<R> {
    fn default() -> Self {
        let [gravity, bounce, friction] = [facts::GRAVITY, facts::BOUNCE, facts::FRICTION].map(R::of);
        Self { gravity, bounce, friction, bodies: Vec::new(), impulses: Vec::new(), is_crowded: false }
    }
}

impl<R: Real> World<R> {
    /// Advances the physics by one frame: finds the contacts, solves them, and moves the bodies.
    pub fn step(&mut self) {
        let walls = WALLS.map(|wall| Body { is_fixed: true, ..Body::new(wall) });
        let posed: Vec<Posed<R>> = walls.iter().chain(&self.bodies).copied().map(Posed::new).collect();
        let mut solver = Solver::new(&posed, self.contacts(&posed), self.gravity, self.friction);
        solver.run_substeps();
        // The impulses are saved before the bounces, because a bounce happens once and would be a bad warm start.
        self.impulses = solver.impulses();
        solver.bounce();
        for (number, body) in self.bodies.iter_mut().enumerate().filter(|(_, body)| !body.is_fixed) {
            let (travel, speed) = solver.outcome(WALLS.len() + number);
            *body = moved(*body, travel, speed, self.gravity);
        }
    }

    /// Finds this frame's contacts. One that the previous frame also had starts with the impulse that it ended with.
    fn contacts(&mut self, posed: &[Posed<R>]) -> Vec<Contact<R>> {
        let pairs = pairs(posed);
        let examined = pairs.iter().take(MAX_PAIRS);
        let mut contacts: Vec<Contact<R>> =
            examined.flat_map(|pair| contacts(*pair, posed, self.bounce)).collect();
        self.is_crowded = pairs.len() > MAX_PAIRS || contacts.len() > MAX_CONTACTS;
        contacts.truncate(MAX_CONTACTS);
        for Contact { impulse, .. } in &mut contacts {
            if let Ok(old) = self
                .impulses
                .binary_search_by_key(&(impulse.pair, impulse.point), |old| (old.pair, old.point))
            {
                impulse.parts = self.impulses[old].parts;
            }
        }
        contacts
    }
}

/// Returns a body after its frame, with its speed limited, and slowed or stopped if it is nearly at rest. `travel` and
/// `speed` are along x, along y and round the radius of gyration.
fn moved<R: Real>(body: Body<R>, travel: [R; 3], speed: [R; 3], gravity: R) -> Body<R> {
    let tops = [R::of(TOP_SPEED), R::of(TOP_SPEED), body.top_rim()];
    let [travel, speed] = [travel, speed].map(|parts| [0, 1, 2].map(|part| parts[part].within(tops[part])));
    let is_held_up = speed[1] - body.velocity[1] < gravity * R::of(0.5) && R::zero() < gravity;
    let is_under =
        |parts: [R; 3], limit: f64| is_held_up && parts.iter().all(|part| part.abs() < R::of(limit));
    if is_under(speed, STILL) && is_under(travel, STILL) {
        return Body { velocity: [R::zero(); 2], rim: R::zero(), ..body };
    }
    let [vx, vy, rim] = if is_under(speed, CREEP) { speed.map(|part| part * R::of(CALM)) } else { speed };
    Body {
        // Contacts normally keep a body inside the walls. The clamp is for a frame too crowded to keep them all.
        at: [0, 1].map(|axis| (body.at[axis] + travel[axis]).between(INSIDE[axis].map(R::of))),
        angle: wrapped(body.angle + travel[2] * body.turning() * R::of(1.0_f64.to_degrees())),
        velocity: [vx, vy],
        rim,
        ..body
    }
}
