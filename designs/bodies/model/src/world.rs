//! One frame of physics.

use bodies_facts as facts;
use bodies_facts::{CALM, CREEP, INSIDE, MAX_CONTACTS, MAX_PAIRS, STILL, TOP_SPEED, WALLS};

use super::body::{Body, Posed, wrapped};
use super::contact::{Contact, Impulse, contacts};
use super::pairs::pairs;
use super::real::{Fixed, Real};
use super::solver::Solver;

#[derive(Clone, Debug, PartialEq)]
pub struct World<R = Fixed> {
    pub gravity: R,
    pub bounce: R,
    pub friction: R,
    pub bodies: Vec<Body<R>>,
    /// The last frame's, in order. In their pairs, the walls come before the bodies.
    pub impulses: Vec<Impulse<R>>,
    /// The last frame had to leave out pairs or contacts.
    pub is_crowded: bool,
}

impl<R: Real> Default for World<R> {
    fn default() -> Self {
        let [gravity, bounce, friction] = [facts::GRAVITY, facts::BOUNCE, facts::FRICTION].map(R::of);
        Self { gravity, bounce, friction, bodies: Vec::new(), impulses: Vec::new(), is_crowded: false }
    }
}

impl<R: Real> World<R> {
    pub fn step(&mut self) {
        let walls = WALLS.map(|wall| Body { is_fixed: true, ..Body::new(wall) });
        let posed: Vec<Posed<R>> = walls.iter().chain(&self.bodies).copied().map(Posed::new).collect();
        let mut solver = Solver::new(&posed, self.contacts(&posed), self.gravity, self.friction);
        solver.run_substeps();
        // A bounce's impulse is no guide to the next frame's.
        self.impulses = solver.impulses();
        solver.bounce();
        for (number, body) in self.bodies.iter_mut().enumerate().filter(|(_, body)| !body.is_fixed) {
            let (travel, speed) = solver.outcome(WALLS.len() + number);
            *body = moved(*body, travel, speed, self.gravity);
        }
    }

    /// Each starts with the impulse that it ended the last frame with.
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

/// `travel` and `speed` are along x, along y and round the rim.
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
        // Contacts keep it inside the walls. This is for a frame too crowded to have them all.
        at: [0, 1].map(|axis| (body.at[axis] + travel[axis]).between(INSIDE[axis].map(R::of))),
        angle: wrapped(body.angle + travel[2] * body.turning() * R::of(1.0_f64.to_degrees())),
        velocity: [vx, vy],
        rim,
        ..body
    }
}
