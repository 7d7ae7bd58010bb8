//! One frame of physics.

use bodies_facts as facts;
use bodies_facts::memory::Kind;
use bodies_facts::{
    BOUNCE_FRAMES, BOUNCE_SPEEDS, DEEP, LEAST_PASS, Limit, MAX_CONTACTS, MAX_JOINTS, MAX_PAIRS, SUBSTEPS,
    WALLS,
};

use super::body::{Body, Posed};
use super::contact::{Contact, Impulse, contact};
use super::floor::bury;
use super::joint::{Bond, Joint};
use super::pairs::{Pair, pairs};
use super::real::{Fixed, Real};
use super::settle::settle;
use super::solver::{Pass, Surface};
use super::speeds::Motion;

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
    /// The pins and the rods, of which the hardware holds up to [`MAX_JOINTS`].
    pub joints: Vec<Joint<R>>,
    /// The mouse's hold on a body. It does nothing while the world has no such body.
    pub grab: Option<Joint<R>>,
    /// The impulses that the last step ended with, sorted by pair.
    pub impulses: Vec<Impulse<R>>,
    /// Whether the last step had to leave out pairs or contacts, beyond [`MAX_PAIRS`] or [`MAX_CONTACTS`].
    pub is_crowded: bool,
    /// The sum of the [`Limit`]s that have been reached.
    pub reached: u8,
}

impl<R: Real> Default for World<R> {
    fn default() -> Self {
        let [gravity, bounce, friction] = [facts::GRAVITY, facts::BOUNCE, facts::FRICTION].map(R::of);
        let (bodies, joints, impulses) = Default::default();
        Self {
            gravity,
            bounce,
            friction,
            bodies,
            joints,
            grab: None,
            impulses,
            is_crowded: false,
            reached: 0,
        }
    }
}

impl<R: Real> World<R> {
    /// Returns the wall or the body with this index, counted as in a [`Pair`].
    pub fn record(&self, index: usize) -> Option<Body<R>> {
        match index.checked_sub(WALLS.len()) {
            Some(body) => self.bodies.get(body).copied(),
            None => Some(Body { is_fixed: true, ..Body::new(WALLS[index]) }),
        }
    }

    /// Returns a joint's two bodies, if the world has them.
    pub fn bodies_of(&self, joint: &Joint<R>) -> Option<[Body<R>; 2]> {
        Some([self.record(joint.bodies[0])?, self.record(joint.bodies[1])?])
    }

    /// Makes a joint whose anchors are a point of the world. A pin holds both bodies there. A rod holds their centres, and
    /// the point only if it has the world for a body. The joint is lost if a body is missing, or the world has no room.
    pub fn join(&mut self, joint: Joint<R>) {
        let Some(bodies) = self.bodies_of(&joint).filter(|_| self.joints.len() < MAX_JOINTS) else {
            self.reached |= Limit::LostJoint as u8;
            return;
        };
        let anchors = [0, 1].map(|side| match joint.kind == Kind::Pin || joint.bodies[side] == 0 {
            true => bodies[side].local(joint.anchors[side]),
            false => [R::zero(); 2],
        });
        self.joints.push(Joint { anchors, ..joint });
    }

    /// Advances the physics by one frame.
    pub fn step(&mut self) {
        let (mut left, mut load) = (SUBSTEPS, 0);
        self.is_crowded = false;
        while left > 0 {
            left -= self.round(left, &mut load);
        }
    }

    /// Finds the contacts, runs up to `most` substeps with them, and moves the bodies. Returns how many it ran.
    ///
    /// A bounce sends bodies where the contacts did not foresee, so it ends the round if the frame has time for another,
    /// even one that is twice as large. Each wall, body, joint and pair of a round adds one to the frame's `load`, and takes
    /// the time of one pair and one contact from the rounds after it.
    fn round(&mut self, most: u32, load: &mut usize) -> u32 {
        let posed = Vec::from_iter((0..).map_while(|index| self.record(index)).map(Posed::new));
        let pairs = pairs(&posed);
        let mut contacts = self.contacts(&pairs, &posed, *load);
        let own_load = posed.len() + self.joints.len() + pairs.len();
        *load += own_load;
        let has_time = *load + 2 * own_load <= MAX_CONTACTS;

        let mut motions = Vec::from_iter(posed.iter().map(|posed| Motion::new(&posed.body, self.gravity)));
        let bounce_speed = (self.gravity * R::of(BOUNCE_FRAMES)).between(BOUNCE_SPEEDS.map(R::of));
        let surface = Surface { friction: self.friction, bounce: self.bounce, bounce_speed };
        let joints = self.grab.iter_mut().filter(|grab| grab.bodies[1] < posed.len()).chain(&mut self.joints);
        let mut bonds = Vec::from_iter(joints.map(|joint| Bond::start(joint, &posed, &mut motions)));
        // The contacts with fixed bodies are first in the list, so going backward solves them last, and no later contact
        // in the pass can push a body back into a wall.
        contacts.iter().rev().for_each(|contact| contact.warm_start(&mut motions));
        let relaxes = MAX_CONTACTS / contacts.len().max(LEAST_PASS);
        // A repeated pass goes the other way, so that an impact crosses a row of bodies in either direction.
        let mut pass = |pass: Pass, nth: usize, motions: &mut [Motion<R>]| {
            let solve =
                |bounced: bool, contact: &mut Contact<R>| contact.solve(pass, &surface, motions) | bounced;
            if nth.is_multiple_of(2) {
                contacts.iter_mut().rfold(false, solve)
            } else {
                contacts.iter_mut().fold(false, solve)
            }
        };
        let mut substeps = 0;
        loop {
            for bond in &mut bonds {
                self.reached |= u8::from(bond.solve(&mut motions)) * Limit::Stretch as u8;
            }
            pass(Pass::Push, 0, &mut motions);
            motions.iter_mut().for_each(Motion::advance);
            substeps += 1;
            let bounces = (0..relaxes).take_while(|nth| pass(Pass::Relax, *nth, &mut motions)).count();
            if bounces > 0 && has_time || substeps == most {
                break;
            }
            motions.iter_mut().for_each(Motion::repeat_the_last_substep);
        }

        self.impulses = contacts.iter().map(|contact| contact.impulse).collect();
        // A body is held up if it has gained less than half of its weight. Only the last round lets it come to rest.
        let weight = if substeps == most {
            self.gravity * R::of(f64::from(substeps) / f64::from(SUBSTEPS))
        } else {
            R::zero()
        };
        for (index, motion) in motions.iter().enumerate().skip(WALLS.len()) {
            let has_joint = self.grab.iter().chain(&self.joints).any(|joint| joint.bodies.contains(&index));
            self.reached |= settle(&mut self.bodies[index - WALLS.len()], motion, weight, has_joint);
        }
        substeps
    }

    /// Finds a round's contacts. One that the previous round also had starts with the impulse that it ended with.
    fn contacts(&mut self, pairs: &[Pair], posed: &[Posed<R>], load: usize) -> Vec<Contact<R>> {
        let (most_pairs, most_contacts) = (MAX_PAIRS - load, MAX_CONTACTS - load);
        let is_pinned = |pair: &&Pair| {
            let pins = self.joints.iter().filter(|joint| joint.kind == Kind::Pin && joint.bodies[0] != 0);
            pins.into_iter().any(|pin| pair.bodies.iter().all(|body| pin.bodies.contains(body)))
        };
        let examined = pairs.iter().take(most_pairs).filter(|pair| !is_pinned(pair));
        let mut contacts = Vec::from_iter(examined.filter_map(|pair| contact(*pair, posed)));
        if pairs.len() > most_pairs || contacts.len() > most_contacts {
            (self.is_crowded, self.reached) = (true, self.reached | Limit::Crowd as u8);
        }
        contacts.truncate(most_contacts);
        if contacts.iter().flat_map(|contact| contact.gaps).any(|gap| gap < R::of(-DEEP)) {
            self.reached |= Limit::Overlap as u8;
        }
        for Contact { impulse, .. } in &mut contacts {
            if let Ok(old) = self.impulses.binary_search_by_key(&impulse.pair, |old| old.pair) {
                *impulse = self.impulses[old];
            }
        }
        bury(&mut contacts, posed);
        contacts
    }
}
