//! From the pair finder's pairs to the solver's contacts.

use bodies_facts::memory::{FIRST_IMPULSE, Field, Global, IMPULSE, IMPULSE_FIELDS};
use bodies_facts::{BOUNCE_SPEED, DEEPEST, MAX_CONTACTS, MAX_PAIRS, REACH, SLOP, TOP_REBOUND};

use super::edit::keep_impulses;
use super::records::{Derived, Record, global, set_global};
use super::touch::{Point, Touch, touch};
use crate::microcode::{Assembler, Value, dot};
use crate::ports::*;

/// A contact's key names its two bodies and its point. A new key waits in this spare field of an impulse's record,
/// because the last frame's list is still being read.
pub const NEW_KEY: usize = IMPULSE_FIELDS;
/// A key is an integer in a number's lowest bits, so this is the step from one to the next.
const NEXT_KEY: f64 = 1.0 / 65_536.0;
const BEYOND_ALL_KEYS: f64 = 8.0;

/// The variables that walk the new list of contacts and the last frame's. A contact starts from its impulse in the last
/// frame, which is called a warm start. Both lists are sorted by key, so one walk finds all of those.
struct Lists<'a> {
    end: Value<'a>,
    old: Value<'a>,
    old_key: Value<'a>,
    old_end: Value<'a>,
    is_crowded: Value<'a>,
    bounce: Value<'a>,
}

impl<'a> Lists<'a> {
    fn read_old_key(&self) {
        self.old_key.set(self.old.below(self.old_end).pick(self.old.load(FIRST_IMPULSE), BEYOND_ALL_KEYS));
    }
}

pub fn find(code: &Assembler) {
    let [end, old, old_key, is_crowded, pairs, key] = [(); 6].map(|()| code.variable(0.0));
    let (old_end, bounce) = (global(code, Global::Impulses) * IMPULSE as f64, global(code, Global::Bounce));
    let lists = Lists { end, old, old_key, old_end, is_crowded, bounce };
    lists.read_old_key();
    code.put(PUT_FIND_PAIRS, 0.0);
    let next_pair = || {
        code.wait_while(GET_SEEKING);
        key.set(code.get(GET_PAIR));
        pairs.below(MAX_PAIRS as f64).pick(key, 0.0).is_set()
    };
    code.repeat(MAX_PAIRS, next_pair, || {
        let pair = [GET_FIRST, GET_SECOND].map(|port| Record(code.get(port)));
        code.put(PUT_NEXT_PAIR, 0.0);
        pairs.step(1.0);
        add_points(code, &lists, key, &touch(code, pair));
    });
    set_global(code, Global::IsCrowded, key.is_set().pick(1.0, is_crowded));
    // This needs no cycles of its own in the budget: each record that it wipes stands for a contact that was not made,
    // which would have taken longer.
    code.apart(|| keep_impulses(code, end));
}

/// What a pair's points have in common.
struct Sides<'a> {
    share: Value<'a>,
    turning: [Value<'a>; 2],
    rims: [Value<'a>; 2],
    closing: Value<'a>,
}

fn add_points<'a>(code: &'a Assembler, lists: &Lists<'a>, key: Value<'a>, touch: &Touch<'a>) {
    let Touch { bodies, normal, points: [point, second_point] } = *touch;
    // Either body may be stopped by something else, so each one's speed counts by itself.
    let speeds = bodies.map(|body| dot(normal, body.velocity()));
    let [fixed, swings] =
        [bodies.map(|body| body.get(Field::IsFixed)), bodies.map(|body| body.derived(Derived::Swing))];
    let travel = (fixed[0] + fixed[1]).is_set().pick(REACH, speeds[0].max(0.0) - speeds[1].min(0.0));
    let reach = travel + (swings[0] + swings[1]);
    let nearest = point[0].min(second_point[0]);
    code.when(nearest.below(reach), || {
        let masses = bodies.map(|body| body.derived(Derived::Mass));
        let share =
            fixed[0].is_set().pick(0.0, fixed[1].is_set().pick(1.0, masses[1].ratio(masses[0] + masses[1])));
        let sides = Sides {
            share,
            turning: bodies.map(|body| body.derived(Derived::Turning)),
            rims: [bodies[0].get(Field::Rim), -bodies[1].get(Field::Rim)],
            closing: speeds[0] - speeds[1],
        };
        let ports = [PUT_FIRST, PUT_SECOND, PUT_NORMAL_X, PUT_NORMAL_Y, PUT_SHARE];
        let values = [bodies[0].0, bodies[1].0, normal[0], normal[1], share];
        ports.into_iter().zip(values).for_each(|(port, value)| code.put(port, value));

        let end_key = key + 2.0 * NEXT_KEY;
        code.repeat(
            2,
            || key.below(end_key),
            || {
                code.when(point[0].below(reach), || add_point(code, lists, key, &sides, point));
                point.into_iter().zip(second_point).for_each(|(variable, next)| variable.set(next));
                key.step(NEXT_KEY);
            },
        );
    });
}

fn add_point<'a>(
    code: &'a Assembler,
    lists: &Lists<'a>,
    key: Value<'a>,
    sides: &Sides<'a>,
    point: Point<'a>,
) {
    let add = || {
        code.repeat_in_all(
            MAX_CONTACTS,
            || lists.old_key.below(key),
            || {
                lists.old.step(IMPULSE as f64);
                lists.read_old_key();
            },
        );
        let [gap, first_out, first_aside, second_out, second_aside] = point;
        let shares = [sides.share, sides.share.mul_add(-1.0, 1.0)];
        let rows = [[-first_aside, -second_aside], [first_out, second_out]].map(|arms| {
            let levers = [0, 1].map(|side| arms[side] * sides.turning[side]);
            let turning = dot([0, 1].map(|side| shares[side] * levers[side]), levers);
            (levers, code.constant(1.0).ratio(turning + 1.0))
        });
        let closing = sides.closing + dot(rows[0].0, sides.rims);
        code.put(PUT_GAP, (gap + SLOP).max(DEEPEST));
        code.put(
            PUT_REBOUND,
            closing.below(BOUNCE_SPEED).pick(0.0, (closing * lists.bounce).min(TOP_REBOUND)),
        );
        for (part, port) in [(1, PUT_NORMAL_IMPULSE), (2, PUT_TANGENT_IMPULSE)] {
            code.put(port, lists.old_key.if_same(key, lists.old.load(FIRST_IMPULSE + part), 0.0));
        }
        for ([first, second], mass) in rows {
            [(PUT_FIRST_LEVER, first), (PUT_SECOND_LEVER, second), (PUT_MASS, mass)]
                .into_iter()
                .for_each(|(port, value)| code.put(port, value));
        }
        code.put(PUT_CONTACT_DONE, 0.0);
        lists.end.store(FIRST_IMPULSE + NEW_KEY, key);
        lists.end.step(IMPULSE as f64);
    };
    let has_room = (lists.end * (1.0 / IMPULSE as f64)).below(MAX_CONTACTS as f64);
    code.choose(has_room, || code.in_all(MAX_CONTACTS, add), || lists.is_crowded.set(1.0));
}
