//! One particle's frame.

use sandgate_rules::waterfall::{
    CRAWL, PER_PIXEL, PER_SPEED, Rect, STEPS_AGAINST, Settings, TOP_SPEED, WHOLE,
};

use super::obstacles::{Extent, Obstacles, SCREEN, extent};
use super::{Particle, draw};

const X: usize = 0;
const Y: usize = 1;

/// What is the same for every particle in a frame.
pub struct Frame<'a> {
    settings: &'a Settings,
    was_bar: Extent,
    bar: Extent,
    solids: Obstacles,
    solids_and_bar: Obstacles,
}

impl<'a> Frame<'a> {
    pub fn new(settings: &'a Settings, was_bar: Rect) -> Self {
        Self {
            settings,
            was_bar: extent(was_bar),
            bar: extent(settings.bar),
            solids: Obstacles::new(settings.solids),
            solids_and_bar: Obstacles::new(settings.solids.into_iter().chain([settings.bar])),
        }
    }

    /// Nothing, if the particle is gone.
    #[inline]
    pub fn moved(&self, particle: Particle, random: u32) -> Option<Particle> {
        let mut at = particle.at;
        let (Settings { keep, gravity, .. }, [vx, vy]) = (self.settings, particle.velocity);
        let velocity = [share(vx, keep[X]), limited(share(vy, keep[Y]) + gravity)];
        let hits = [self.travel(&mut at, X, velocity[X])?, self.travel(&mut at, Y, velocity[Y])?];
        if hits == [false; 2] {
            return Some(Particle { at, velocity, ..particle });
        }
        let has_come_to_rest = hits[Y] && (0..=*gravity).contains(&velocity[Y]) && velocity[X].abs() < CRAWL;
        let velocity = self.bounced(velocity, hits, random);
        (!has_come_to_rest).then_some(Particle { at, velocity, is_blue: !particle.is_blue })
    }

    /// The bar moves along x and then along y, and pushes what it meets. A particle is gone if it began inside anything,
    /// or is pushed off the screen or at a solid.
    #[inline]
    pub fn pushed(&self, particle: Particle) -> Option<Particle> {
        let [x, y] = particle.at;
        let within = |[first, last]: [i32; 2], at: i32| (first..=last).contains(&pixel(at));
        let shoved = |axis: usize, at: i32| {
            let ([was_first, was_last], [first, last]) = (self.was_bar[axis], self.bar[axis]);
            if (first..was_first).contains(&pixel(at)) {
                before(first)
            } else if (was_last + 1..=last).contains(&pixel(at)) {
                after(last)
            } else {
                at
            }
        };
        let was_level = within(self.was_bar[Y], y);
        let new_x = if was_level { shoved(X, x) } else { x };
        let new_y = if within(self.bar[X], new_x) { shoved(Y, y) } else { y };
        let [from, to] = [[x, y], [new_x, new_y]].map(|at| at.map(pixel));
        let is_free = !(was_level && within(self.was_bar[X], x))
            && is_on_screen(X, new_x)
            && is_on_screen(Y, new_y)
            && self.solids.between(to, from).next().is_none();
        is_free.then_some(Particle { at: [new_x, new_y], ..particle })
    }

    /// Moves along one axis, up to the first face in the way, and says whether there was one. Nothing, if it leaves.
    #[inline]
    fn travel(&self, at: &mut [i32; 2], axis: usize, speed: i32) -> Option<bool> {
        const FINER: i32 = PER_SPEED / PER_PIXEL;
        let mut to = *at;
        to[axis] += (speed + speed.signum() * FINER / 2) / FINER;
        let met = self.solids_and_bar.between(at.map(pixel), to.map(pixel)).map(|extent| extent[axis]);
        let stop = if speed < 0 {
            met.map(|[_, last]| after(last)).max()
        } else {
            met.map(|[first, _]| before(first)).min()
        };
        at[axis] = stop.unwrap_or(to[axis]);
        is_on_screen(axis, at[axis]).then_some(stop.is_some())
    }

    /// Every bounce also kicks the particle sideways, mostly along its way, and lifts it, now and then by a lot.
    fn bounced(&self, velocity: [i32; 2], hits: [bool; 2], random: u32) -> [i32; 2] {
        let goes_left = (velocity[X] < 0) != hits[X];
        let hit_a_ceiling = hits[Y] && velocity[Y] < 0;
        let sideways = (2 * (draw(random, 0, 7) - STEPS_AGAINST) + 1) * 32;
        let lift = (2 * (draw(random, 7, 7) >> draw(random, 14, 2)) + 1) * 64;
        let kicks = [if goes_left { -sideways } else { sideways }, if hit_a_ceiling { lift } else { -lift }];
        [X, Y].map(|axis| {
            let kept =
                if hits[axis] { -share(velocity[axis], self.settings.bounce[axis]) } else { velocity[axis] };
            limited(kept + share(kicks[axis], self.settings.scatter))
        })
    }
}

/// Rounds toward zero, so that neither way is favoured and any drag stops a particle in the end.
fn share(speed: i32, share: i32) -> i32 {
    speed * share / WHOLE
}

fn limited(speed: i32) -> i32 {
    speed.clamp(-TOP_SPEED - 1, TOP_SPEED)
}

pub fn pixel(position: i32) -> i32 {
    position.div_euclid(PER_PIXEL)
}

/// The last position short of this pixel.
fn before(pixel: i32) -> i32 {
    pixel * PER_PIXEL - 1
}

/// The first position past this pixel.
fn after(pixel: i32) -> i32 {
    (pixel + 1) * PER_PIXEL
}

fn is_on_screen(axis: usize, position: i32) -> bool {
    (0..SCREEN[axis]).contains(&pixel(position))
}
