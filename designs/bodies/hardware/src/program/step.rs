//! The parts of a step that take each body or each contact in turn.

use std::f64::consts::FRAC_PI_4;

use bodies_facts::memory::{FIRST_IMPULSE, Field, Global, IMPULSE, RECORD};
use bodies_facts::{
    BOUNCE_PASSES, CALM, CORNER, CREEP, INSIDE, MARGIN, MAX_BODIES, MAX_CONTACTS, STILL, SUBSTEPS,
    TOP_BOX_SPIN, TOP_SPEED, WALLS,
};

use super::contacts::NEW_KEY;
use super::geometry::{axis, extent, wrapped};
use super::records::{Derived, Record, after, each, each_body, global};
use crate::microcode::{Assembler, Value, dot};
use crate::ports::*;
use crate::solver::Job;

/// Works out what a step needs of each wall and body, and gives its bounds to the pair finder and its speed to the solver.
pub fn prepare(code: &Assembler) {
    let (end, fall) =
        (after(global(code, Global::Bodies)).0, global(code, Global::Gravity) * (1.0 / f64::from(SUBSTEPS)));
    each(code, [code.constant(0.0), end], RECORD, WALLS.len() + MAX_BODIES, |address| {
        let body = Record(address);
        let [angle, rim, is_circle, is_fixed] =
            [Field::Angle, Field::Rim, Field::IsCircle, Field::IsFixed].map(|field| body.get(field));
        let (at, velocity, half, round) = (body.at(), body.velocity(), body.half(), is_circle.is_set());
        let axis = axis(angle, is_circle);
        let gyration = (dot(half, half) * round.pick(1.0 / 4.0, 1.0 / 3.0)).sqrt();
        let swing = rim.abs().mul_add(round.pick(0.0, CORNER), MARGIN / 2.0);
        for (which, value) in [
            (Derived::Mass, half[0] * half[1] * round.pick(FRAC_PI_4, 1.0)),
            (Derived::Swing, swing),
            (Derived::Cos, axis[0]),
            (Derived::Sin, axis[1]),
            (Derived::TopRim, round.pick(TOP_SPEED, (gyration * TOP_BOX_SPIN).min(TOP_SPEED))),
            (Derived::Turning, is_fixed.is_set().pick(0.0, code.constant(1.0).ratio(gyration))),
        ] {
            address.store(which as usize, value);
        }

        let speeds = [
            (PUT_VX, velocity[0]),
            (PUT_VY, velocity[1]),
            (PUT_FALLING_VY, velocity[1] + fall),
            (PUT_RIM, rim),
        ];
        speeds.into_iter().chain([(PUT_BODY_DONE, address)]).for_each(|(port, value)| code.put(port, value));
        let (extent, beyond) = (extent(axis, half), is_fixed.is_set().pick(TOP_SPEED, swing));
        for part in [0, 1] {
            let (least, most) =
                (at[part] + velocity[part].min(0.0) - beyond, at[part] + velocity[part].max(0.0) + beyond);
            [least - extent[part], most + extent[part]]
                .into_iter()
                .for_each(|end| code.put(PUT_BOUND, end.between([0.0, 1023.0])));
        }
        code.put(PUT_BOUNDS_DONE, is_fixed);
    });
}

/// Runs the solver's jobs for one frame, and saves the impulses for the next frame's warm start.
pub fn solve(code: &Assembler) {
    let run = |job: Job| {
        code.put(PUT_JOB, f64::from(job as u8));
        code.wait_while(GET_SOLVING);
    };
    let times = |count: u32, turn: &dyn Fn(Value)| {
        each(code, [0.0, count.into()].map(|end| code.constant(end)), 1, count as usize, turn);
    };
    code.put(PUT_FRICTION, global(code, Global::Friction));
    run(Job::WarmStart);
    times(SUBSTEPS, &|substep| {
        code.when(substep.is_set(), || run(Job::Repeat));
        [Job::Push, Job::Move, Job::Relax].into_iter().for_each(run);
    });

    // A bounce's impulse is no guide to the next frame's, so the list is saved first.
    let end = global(code, Global::Impulses) * IMPULSE as f64;
    each(code, [code.constant(0.0), end], IMPULSE, MAX_CONTACTS, |impulse| {
        code.put(PUT_PICK_CONTACT, impulse);
        let fields = [
            impulse.load(FIRST_IMPULSE + NEW_KEY),
            code.get(GET_NORMAL_IMPULSE),
            code.get(GET_TANGENT_IMPULSE),
        ];
        fields.into_iter().enumerate().for_each(|(field, value)| impulse.store(FIRST_IMPULSE + field, value));
    });
    times(BOUNCE_PASSES, &|_| run(Job::Bounce));
}

/// Moves each body by what the solver has found.
pub fn finish(code: &Assembler) {
    let gravity = global(code, Global::Gravity);
    // With no gravity, nothing is held up.
    let half_gravity = gravity.is_set().pick(gravity * 0.5, -1000.0);
    each_body(code, |body| {
        code.when(!body.get(Field::IsFixed).is_set(), || {
            code.put(PUT_PICK_BODY, body.0);
            let top_rim = body.derived(Derived::TopRim);
            let [along, round] = [[-TOP_SPEED, TOP_SPEED].map(|top| code.constant(top)), [-top_rim, top_rim]];
            let [speed, travel] = [[GET_VX, GET_VY, GET_RIM], [GET_TRAVEL_X, GET_TRAVEL_Y, GET_TRAVEL_RIM]]
                .map(|ports| {
                    [0, 1, 2].map(|part| code.get(ports[part]).between([along, along, round][part]))
                });

            let is_held_up = (speed[1] - body.get(Field::Vy)).below(half_gravity);
            let [fastest, furthest] = [speed, travel].map(|[x, y, rim]| x.abs().max(y.abs()).max(rim.abs()));
            let gone = fastest.max(furthest).below(STILL).pick(is_held_up.pick(0.0, 1.0), 1.0);
            let kept = fastest.below(CREEP).pick(is_held_up.pick(CALM, 1.0), 1.0) * gone;
            let (at, angle) = (body.at(), body.get(Field::Angle));
            let turn = travel[2] * body.derived(Derived::Turning) * gone;
            for (part, field) in [Field::Vx, Field::Vy, Field::Rim].into_iter().enumerate() {
                body.set(field, speed[part] * kept);
            }
            for (part, field) in [Field::X, Field::Y].into_iter().enumerate() {
                body.set(field, travel[part].mul_add(gone, at[part]).between(INSIDE[part]));
            }
            body.set(Field::Angle, wrapped(turn.mul_add(1.0_f64.to_degrees(), angle)));
        });
    });
}
