//! What happens to one particle in one frame.
//!
//! Neighbouring slots hold unrelated particles, so a processor cannot predict which of them will bounce. The common
//! choices are therefore made without branches.

use std::hint::select_unpredictable as select;

use waterfall_facts::{CRAWL, PER_PIXEL, PER_SPEED, Rect, STEPS_AGAINST, Settings, TOP_SPEED, WHOLE};

use super::obstacles::{Extent, Faces, Overlaps, SCREEN, extent};
use super::{Particle, draw};

const X: usize = 0;
const Y: usize = 1;

/// The settings and look-up tables that all particles share in one frame.
pub struct Frame<'a> {
    settings: &'a Settings,
    was_bar: Extent,
    bar: Extent,
    solids: Overlaps,
    /// The solids, and the box that the bar sweeps in this frame. A particle outside them all is not pushed.
    dangers: Overlaps,
    /// The faces that can be hit, indexed by axis and then by direction: forward first, backward second.
    faces: [[Faces; 2]; 2],
}

impl<'a> Frame<'a> {
    pub fn new(settings: &'a Settings, was_bar: Rect) -> Self {
        let (was_bar, bar, solids) = (extent(was_bar), extent(settings.bar), settings.solids.map(extent));
        let way = [X, Y].map(|axis| [was_bar[axis][0].min(bar[axis][0]), was_bar[axis][1].max(bar[axis][1])]);
        let solids_and = |other: Extent| [&solids[..], &[other]].concat();
        Self {
            settings,
            was_bar,
            bar,
            solids: Overlaps::new(&solids),
            dangers: Overlaps::new(&solids_and(way)),
            faces: [X, Y]
                .map(|axis| [false, true].map(|is_backward| Faces::new(&solids_and(bar), axis, is_backward))),
        }
    }

    /// Lets the bar push a particle, applies drag and gravity, moves it and bounces it. Returns `None` if it is crushed,
    /// leaves the screen or comes to rest.
    #[inline]
    pub fn moved(&self, particle: Particle, random: u32) -> Option<Particle> {
        let (Settings { keep, gravity, .. }, Particle { at: [x, y], velocity: [vx, vy], .. }) =
            (self.settings, particle);
        let velocity = [share(vx, keep[X]), limited(share(vy, keep[Y]) + gravity)];
        let to = [x + stride(velocity[X]), y + stride(velocity[Y])];
        if self.is_clear([x, y], to) {
            return Some(Particle { at: to, velocity, ..particle });
        }
        let mut at = self.pushed(particle)?.at;
        let hits = [self.travel(&mut at, X, velocity[X])?, self.travel(&mut at, Y, velocity[Y])?];
        let has_come_to_rest = hits[Y] & (0..=*gravity).contains(&velocity[Y]) & (velocity[X].abs() < CRAWL);
        let is_blue = particle.is_blue ^ (hits[X] | hits[Y]);
        (!has_come_to_rest).then_some(Particle {
            at,
            velocity: self.bounced(velocity, hits, random),
            is_blue,
        })
    }

    /// Lets the bar push a particle. The bar moves along x and then along y. Returns `None` if the particle began
    /// inside the bar or a solid, or if it is pushed off the screen or into a solid.
    #[inline]
    pub fn pushed(&self, particle: Particle) -> Option<Particle> {
        let [x, y] = particle.at;
        if self.is_clear(particle.at, particle.at) {
            return Some(particle);
        }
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
        let is_free = !(was_level && within(self.was_bar[X], x))
            && is_on_screen(X, new_x)
            && is_on_screen(Y, new_y)
            && !self.solids.any_between([x, y].map(pixel), [new_x, new_y].map(pixel));
        is_free.then_some(Particle { at: [new_x, new_y], ..particle })
    }

    /// Whether the box with these opposite corners is on the screen, and out of every obstacle's way. Most particles' paths are.
    #[inline(always)]
    fn is_clear(&self, [x, y]: [i32; 2], [to_x, to_y]: [i32; 2]) -> bool {
        let is_inside =
            is_on_screen(X, x) & is_on_screen(Y, y) & is_on_screen(X, to_x) & is_on_screen(Y, to_y);
        is_inside && !self.dangers.any_between([pixel(x), pixel(y)], [pixel(to_x), pixel(to_y)])
    }

    /// Moves `at` along one axis, up to the first face in the way. Returns whether it hit a face, or `None` if it left
    /// the screen.
    #[inline(always)]
    fn travel(&self, at: &mut [i32; 2], axis: usize, speed: i32) -> Option<bool> {
        let to = at[axis] + stride(speed);
        let face = self.faces[axis][usize::from(speed < 0)].first(pixel(at[axis]), pixel(at[1 - axis]));
        at[axis] = select(speed < 0, to.max(after(face)), to.min(before(face)));
        is_on_screen(axis, at[axis]).then_some(at[axis] != to)
    }

    /// Returns the velocity after any bounce. A bounce also kicks the particle sideways, usually in its direction of
    /// travel, and lifts it, now and then by a lot.
    #[inline]
    fn bounced(&self, velocity: [i32; 2], hits: [bool; 2], random: u32) -> [i32; 2] {
        let goes_left = (velocity[X] < 0) != hits[X];
        let hit_a_ceiling = hits[Y] & (velocity[Y] < 0);
        let against = select(velocity[X] == 0, 128 / 2, STEPS_AGAINST);
        let sideways = (2 * (draw(random, 0, 7) - against) + 1) * 32;
        let lift = (2 * (draw(random, 7, 7) >> draw(random, 14, 2)) + 1) * 64;
        let kicks = [select(goes_left, -sideways, sideways), select(hit_a_ceiling, lift, -lift)];
        let scatter = select(hits[X] | hits[Y], self.settings.scatter, 0);
        [X, Y].map(|axis| {
            let kept = select(hits[axis], -share(velocity[axis], self.settings.bounce[axis]), velocity[axis]);
            limited(kept + share(kicks[axis], scatter))
        })
    }
}

/// Multiplies a speed by a share. It rounds toward zero, so that neither direction is favoured and any drag stops a
/// particle in the end.
fn share(speed: i32, share: i32) -> i32 {
    speed * share / WHOLE
}

/// The distance that a speed covers in a frame, to the nearest step of position.
fn stride(speed: i32) -> i32 {
    const FINER: i32 = PER_SPEED / PER_PIXEL;
    (speed + speed.signum() * FINER / 2) / FINER
}

fn limited(speed: i32) -> i32 {
    speed.clamp(-TOP_SPEED - 1, TOP_SPEED)
}

pub fn pixel(position: i32) -> i32 {
    position.div_euclid(PER_PIXEL)
}

/// Returns the last position before this pixel begins.
fn before(pixel: i32) -> i32 {
    pixel * PER_PIXEL - 1
}

/// Returns the first position after this pixel ends.
fn after(pixel: i32) -> i32 {
    (pixel + 1) * PER_PIXEL
}

fn is_on_screen(axis: usize, position: i32) -> bool {
    (0..SCREEN[axis]).contains(&pixel(position))
}
