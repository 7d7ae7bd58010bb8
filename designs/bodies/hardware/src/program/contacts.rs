//! From the pair finder's pairs to the solver's contacts.

use bodies_facts::memory::{FIRST_IMPULSE, Global, IMPULSE, IMPULSE_FIELDS, SPARE};
use bodies_facts::{
    DEEP, DEEPEST, Limit, MAX_CONTACTS, MAX_PAIRS, PARALLEL, REACH, SEAM, SLOP, TOP_PAIRED_MASS, WIDEST_GAP,
};

use super::edit::keep_impulses;
use super::geometry::seen_from;
use super::records::{Derived, Record, each, global, note};
use super::touch::{Touch, touch};
use crate::microcode::{Assembler, Test, Value, cross, dot};
use crate::ports::*;

/// A contact's key names its two bodies. A new key waits in this spare field of an impulse's record, because the last
/// round's list is still being read.
pub const NEW_KEY: usize = FIRST_IMPULSE + IMPULSE_FIELDS;
/// The fields after it hold the contact's normal, and the addresses of its fixed body and its moving one.
const NOTES: usize = NEW_KEY + 1;
const BEYOND_ALL_KEYS: f64 = 8.0;

/// The variables that last through all the rounds of a frame.
#[derive(Clone, Copy)]
pub struct Tally<'a> {
    /// The walls, bodies, joints and pairs of the rounds so far. Each takes the time of one pair and one contact.
    pub load: Value<'a>,
    pub is_crowded: Value<'a>,
    /// The sum of the limits that have been reached.
    pub reached: Value<'a>,
}

/// The variables that walk the new list of contacts and the last round's. A contact starts from its impulse in the last
/// round, which is called a warm start. Both lists are sorted by key, so one walk finds all of those.
struct Lists<'a> {
    end: Value<'a>,
    /// Where the contacts that have a fixed body end. They come first.
    fixed_end: Value<'a>,
    old: Value<'a>,
    old_key: Value<'a>,
    old_end: Value<'a>,
}

impl<'a> Lists<'a> {
    fn read_old_key(&self) {
        self.old_key.set(self.old.below(self.old_end).pick(self.old.load(FIRST_IMPULSE), BEYOND_ALL_KEYS));
    }
}

/// Gives the solver a round's contacts, and returns how many pairs were examined.
pub fn find<'a>(code: &'a Assembler, tally: Tally<'a>) -> Value<'a> {
    let [end, fixed_end, old, old_key, pairs, key] = [(); 6].map(|()| code.variable(0.0));
    let lists =
        Lists { end, fixed_end, old, old_key, old_end: global(code, Global::Impulses) * IMPULSE as f64 };
    let [most_pairs, most_contacts] =
        [MAX_PAIRS, MAX_CONTACTS].map(|most| tally.load.mul_add(-1.0, most as f64));
    let last_end = most_contacts * IMPULSE as f64;
    lists.read_old_key();
    code.put(PUT_FIND_PAIRS, 0.0);
    let next_pair = || {
        code.wait_while(GET_SEEKING);
        key.set(code.get(GET_PAIR));
        pairs.below(most_pairs).pick(key, 0.0).is_set()
    };
    code.repeat(MAX_PAIRS, next_pair, || {
        let pair = [GET_FIRST, GET_SECOND].map(|port| Record(code.get(port)));
        code.put(PUT_NEXT_PAIR, 0.0);
        pairs.step(1.0);
        let [swings, pins] =
            [Derived::Swing, Derived::Pins].map(|which| pair.map(|body| body.derived(which)));
        // Bodies that are pinned together reach nothing.
        let swing = pins[0].and(pins[1]).if_same(0.0, swings[0] + swings[1], -2000.0);
        let touch = touch(code, pair);
        // Either body may be stopped by something else, so each one's speed counts by itself.
        let travel = has_fixed(key).pick(REACH, touch.speeds[0].max(0.0) - touch.speeds[1].min(0.0));
        code.when((touch.points[0][0].min(touch.points[1][0]) - swing).below(travel), || {
            let add = || code.in_all(MAX_CONTACTS, || add(code, &lists, key, &touch, tally.reached));
            code.choose(end.below(last_end), add, || tally.is_crowded.set(1.0));
        });
    });
    tally.is_crowded.set(key.is_set().pick(1.0, tally.is_crowded));
    // This needs no cycles of its own in the budget: each record that it wipes stands for a contact that was not made,
    // which would have taken longer.
    code.apart(|| keep_impulses(code, end));
    each(code, [code.constant(0.0), fixed_end], IMPULSE, MAX_CONTACTS, |contact| bury(code, contact));
    pairs
}

/// A key's top bit, which stands for one, is set only if both bodies move.
fn has_fixed(key: Value) -> Test {
    key.below(1.0)
}

fn add<'a>(code: &'a Assembler, lists: &Lists<'a>, key: Value<'a>, touch: &Touch<'a>, reached: Value<'a>) {
    code.repeat_in_all(
        MAX_CONTACTS,
        || lists.old_key.below(key),
        || {
            lists.old.step(IMPULSE as f64);
            lists.read_old_key();
        },
    );
    let Touch { bodies, normal, points, .. } = *touch;
    let masses = bodies.map(|body| body.derived(Derived::Mass));
    // Only a fixed body does not turn.
    let turning = bodies.map(|body| body.derived(Derived::Turning));
    let moves = turning.map(Value::is_set);
    let share = moves[0].pick(moves[1].pick(masses[1].ratio(masses[0] + masses[1]), 1.0), 0.0);
    let is_second_nearer = points[1][0].below(points[0][0]);
    let [gap, first_out, second_out] =
        [0, 1, 3].map(|part| is_second_nearer.pick(points[1][part], points[0][part]));

    // The rows are the normal at each point, and the tangent.
    let [near, far] = points.map(|point| [-point[2], -point[4]]);
    let levers =
        [near, far, [first_out, second_out]].map(|arms| [0, 1].map(|side| arms[side] * turning[side]));
    let shares = [share, share.mul_add(-1.0, 1.0)];
    let weighted = levers.map(|levers| [0, 1].map(|side| shares[side] * levers[side]));
    let response = |to: usize, at: usize| dot(weighted[to], levers[at]) + 1.0;
    let (own, shared) = ([0, 1, 2].map(|row| response(row, row)), response(0, 1));
    let row_masses = own.map(|response| code.constant(1.0).ratio(response));
    let couplings = [0, 1].map(|point| shared * row_masses[point]);
    // The quotient is good to nine bits, and one step of Newton's method gives the rest.
    let rest = (own[0] - couplings[1] * shared).max(1.0 / TOP_PAIRED_MASS);
    let rough = code.constant(1.0 / TOP_PAIRED_MASS).ratio(rest) * TOP_PAIRED_MASS;
    let paired_mass = rough * (rough * rest).mul_add(-1.0, 2.0);
    let gaps = points.map(|point| (point[0] + SLOP).between([DEEPEST, WIDEST_GAP]));
    note(reached, Limit::Overlap, gap.below(-DEEP - SLOP));

    let impulses =
        [1, 2, 3].map(|part| lists.old_key.if_same(key, lists.old.load(FIRST_IMPULSE + part), 0.0));
    let factors = [share]
        .into_iter()
        .chain(normal)
        .chain(levers.into_iter().flatten())
        .chain(row_masses)
        .chain(couplings);
    bodies.into_iter().for_each(|body| code.put(PUT_SIDE, body.0));
    impulses.into_iter().for_each(|impulse| code.put(PUT_IMPULSE, impulse));
    factors.for_each(|factor| code.put(PUT_FACTOR, factor));
    gaps.into_iter().chain([paired_mass]).for_each(|number| code.put(PUT_WIDE, number));
    code.put(PUT_CONTACT_DONE, 0.0);

    // The face of a fixed owner becomes the other body's floor, if that body reaches it before any other.
    let (time, earliest) = ((gap - SEAM).ratio(-touch.speeds[1]), bodies[1].derived(Derived::FloorTime));
    let is_floor = (turning[0] + touch.slant).is_set().pick(earliest, time).below(earliest);
    let floored = Record(is_floor.pick(bodies[1].0, code.constant(SPARE as f64)));
    let height = dot(normal, bodies[0].at()) + first_out;
    for (which, value) in [
        (Derived::FloorTime, time),
        (Derived::UpX, normal[0]),
        (Derived::UpY, normal[1]),
        (Derived::FloorHeight, height),
    ] {
        floored.derive(which, value);
    }
    let [fixed, moving] = [0, 1].map(|side| moves[0].pick(bodies[1 - side].0, bodies[side].0));
    for (offset, value) in (NEW_KEY..).zip([key, normal[0], normal[1], fixed, moving]) {
        lists.end.store(offset, value);
    }
    lists.end.step(IMPULSE as f64);
    lists.fixed_end.set(has_fixed(key).pick(lists.end, lists.fixed_end));
}

/// Switches off a contact with a fixed body that lies wholly behind the other body's floor, where that cannot reach it. A
/// flush face stays, because it holds up the part of a box that lies beyond the seam.
fn bury<'a>(code: &'a Assembler, contact: Value<'a>) {
    let [fixed, body] = [2, 3].map(|field| Record(contact.load(NOTES + field)));
    let (normal, up) = (
        [0, 1].map(|field| contact.load(NOTES + field)),
        [Derived::UpX, Derived::UpY].map(|which| body.derived(which)),
    );
    let top = dot(up, fixed.at()) + dot(seen_from(fixed.axis(), up).map(Value::abs), fixed.half());
    let slant = top.below(body.derived(Derived::FloorHeight) + SEAM).pick(cross(up, normal).abs(), 0.0);
    code.when(code.constant(PARALLEL).below(slant), || code.put(PUT_BURY, contact));
}
