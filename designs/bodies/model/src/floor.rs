//! Keeps a body from tripping over the seam between two fixed bodies that are flush.
//!
//! A body that lands near a seam has a contact with the corner of the next tile, since its path would have led there had
//! it not landed. But it cannot cross the face that it lands on, so it cannot reach anything that is buried behind that.

use bodies_facts::{PARALLEL, SEAM};

use super::body::Posed;
use super::contact::Contact;
use super::real::{Real, cross, dot, seen_from};

/// The plane of a fixed body's face, which a moving body cannot cross in this round.
#[derive(Clone, Copy)]
pub struct Floor<R> {
    /// The unit normal.
    pub up: [R; 2],
    /// The plane's distance from the origin along that normal.
    pub height: R,
    /// When the moving body reaches it, from -1 to 1 frame. It is negative if the two touch already.
    pub time: R,
}

/// Finds the floor that each body reaches first, and switches off its contacts with whatever is buried behind that.
pub fn bury<R: Real>(contacts: &mut [Contact<R>], posed: &[Posed<R>]) {
    let mut floors: Vec<Option<Floor<R>>> = vec![None; posed.len()];
    for (floor, body) in contacts.iter().filter_map(|contact| Some((contact.floor?, contact.link.bodies[1])))
    {
        if floors[body].is_none_or(|earliest| floor.time < earliest.time) {
            floors[body] = Some(floor);
        }
    }
    for contact in contacts.iter_mut().filter(|contact| !contact.impulse.pair.both_move) {
        let [first, second] = contact.link.bodies;
        let (fixed, body) =
            if posed[first].body.is_fixed { (&posed[first], second) } else { (&posed[second], first) };
        let Some(Floor { up, height, .. }) = floors[body] else { continue };
        let top = dot(up, fixed.body.at) + dot(seen_from(fixed.axis, up).map(R::abs), fixed.body.half);
        // A flush face stays, because it holds up the part of a box that lies beyond the seam.
        if top < height + R::of(SEAM) && R::of(PARALLEL) < cross(up, contact.rows[0].direction).abs() {
            (contact.is_buried, contact.impulse.parts) = (true, [R::zero(); 3]);
        }
    }
}
