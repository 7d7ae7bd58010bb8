//! The parts of a round that take each body or each contact in turn.

use std::f64::consts::FRAC_PI_4;

use bodies_facts::memory::{FIRST_IMPULSE, Field, Global, IMPULSE, RECORD};
use bodies_facts::{
    BOUNCE_FRAMES, BOUNCE_SPEEDS, CALM, CORNER, CREEP, GAIN, INSIDE, LEAST_PASS, Limit, MARGIN, MASS_UNIT,
    MAX_BODIES, MAX_CONTACTS, SIZES, STILL, SUBSTEPS, TOP_BOX_SPIN, TOP_SPEED, WALLS,
};

use super::contacts::NEW_KEY;
use super::geometry::{axis, extent, heading, wrapped};
use super::joints;
use super::records::{Derived, Record, after, each, each_body, global, note};
use crate::microcode::{Assembler, Value, dot};
use crate::ports::*;
use crate::solver::Job;

/// Works out what a round needs of each wall and body, and gives its bounds to the pair finder and its speed to the solver.
pub fn prepare(code: &Assembler) {
    let (end, fall) =
        (after(global(code, Global::Bodies)).0, global(code, Global::Gravity) * (1.0 / f64::from(SUBSTEPS)));
    each(code, [code.constant(0.0), end], RECORD, WALLS.len() + MAX_BODIES, |address| {
        let body = Record(address);
        let [angle, rim, is_circle, is_fixed, density] =
            [Field::Angle, Field::Rim, Field::IsCircle, Field::IsFixed, Field::Density]
                .map(|field| body.get(field));
        let (at, velocity, half, round) = (body.at(), body.velocity(), body.half(), is_circle.is_set());
        let heading = heading(angle);
        let (axis, zero) = (axis(heading, is_circle), code.constant(0.0));
        let gyration = (dot(half, half) * round.pick(1.0 / 4.0, 1.0 / 3.0)).sqrt();
        let swing = rim.abs().mul_add(round.pick(0.0, CORNER), MARGIN / 2.0);
        for (which, value) in [
            (Derived::Pins, zero),
            (Derived::Swinging, code.constant(1.0)),
            // With no normal, its floor buries nothing.
            (Derived::FloorTime, code.constant(2.0)),
            (Derived::UpX, zero),
            (Derived::UpY, zero),
            (Derived::FloorHeight, zero),
            (
                Derived::Mass,
                half[0] * half[1] * round.pick(4.0 * FRAC_PI_4 / MASS_UNIT, 4.0 / MASS_UNIT) * density,
            ),
            (Derived::Swing, swing),
            (Derived::Cos, heading[0]),
            (Derived::Sin, heading[1]),
            (Derived::AxisX, axis[0]),
            (Derived::AxisY, axis[1]),
            (Derived::TopRim, round.pick(TOP_SPEED, (gyration * TOP_BOX_SPIN).min(TOP_SPEED))),
            (Derived::Turning, is_fixed.is_set().pick(0.0, code.constant(1.0).ratio(gyration))),
        ] {
            body.derive(which, value);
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

/// Runs substeps until none is `left`, or until something bounces in a frame that `has_time` for another round. Saves the
/// impulses for the next round's warm start, and returns how many substeps it ran.
pub fn solve<'a>(
    code: &'a Assembler,
    joints: [Value<'a>; 2],
    left: Value<'a>,
    has_time: Value<'a>,
    reached: Value<'a>,
) -> Value<'a> {
    let number = |job: Job| f64::from(job as u8);
    let run_number = |job: Value<'a>| {
        code.put(PUT_JOB, job);
        code.wait_while(GET_SOLVING);
    };
    let run = |job: Job| run_number(code.constant(number(job)));
    code.put(PUT_FRICTION, global(code, Global::Friction));
    code.put(PUT_BOUNCE, global(code, Global::Bounce));
    code.put(PUT_BOUNCE_SPEED, (global(code, Global::Gravity) * BOUNCE_FRAMES).between(BOUNCE_SPEEDS));
    let contacts = global(code, Global::Impulses);
    let (pass, done, most) = (contacts.max(LEAST_PASS as f64), code.variable(0.0), code.variable(left));
    run(Job::WarmStart);
    code.repeat(
        SUBSTEPS as usize,
        || done.below(most),
        || {
            code.when(done.is_set(), || run(Job::Repeat));
            joints::solve(code, joints, reached);
            [Job::Push, Job::Move].into_iter().for_each(run);
            done.step(1.0);
            // A pass in which something bounces is repeated the other way, while the substep has room for its contacts.
            let [room, job] = [MAX_CONTACTS as f64, number(Job::Relax)].map(|first| code.variable(first));
            code.repeat(
                MAX_CONTACTS / LEAST_PASS,
                || !room.below(pass),
                || {
                    run_number(job);
                    job.set(job.if_same(number(Job::Relax), number(Job::RelaxForward), number(Job::Relax)));
                    let has_bounced = code.get(GET_BOUNCED);
                    room.set((room - pass) * has_bounced);
                    most.set((has_bounced * has_time).is_set().pick(done, most));
                },
            );
        },
    );

    each(code, [code.constant(0.0), contacts * IMPULSE as f64], IMPULSE, MAX_CONTACTS, |impulse| {
        code.put(PUT_PICK_CONTACT, impulse);
        let parts = [GET_FIRST_IMPULSE, GET_SECOND_IMPULSE, GET_TANGENT_IMPULSE].map(|port| code.get(port));
        let fields = [impulse.load(NEW_KEY)].into_iter().chain(parts);
        (FIRST_IMPULSE..).zip(fields).for_each(|(offset, value)| impulse.store(offset, value));
    });
    done
}

/// Moves each body by what the solver has found. One that is held up against its `weight` and is nearly at rest is slowed or
/// stopped, unless it is gathering speed.
pub fn finish<'a>(code: &'a Assembler, weight: Value<'a>, reached: Value<'a>) {
    // With no weight, nothing is held up.
    let half_weight = weight.is_set().pick(weight * 0.5, -1000.0);
    each_body(code, |body| {
        code.when(!body.get(Field::IsFixed).is_set(), || {
            code.put(PUT_PICK_BODY, body.0);
            let (top_rim, [vx, vy], [width, height]) =
                (body.derived(Derived::TopRim), body.velocity(), body.half());
            let limited = |[x, y, rim]: [Value<'a>; 3], along: f64, round: Value<'a>| {
                [x.within(along), y.within(along), rim.between([-round, round])]
            };
            let size = |[x, y, rim]: [Value<'a>; 3]| x.abs().max(y.abs()).max(rim.abs());
            let solved = [GET_VX, GET_VY, GET_RIM].map(|port| code.get(port));
            let speed = limited(solved, TOP_SPEED, top_rim);
            // The travel has more room than the speed, because cutting it short would tear a joint apart.
            let travel = [GET_TRAVEL_X, GET_TRAVEL_Y, GET_TRAVEL_RIM].map(|port| code.get(port));
            let travel = limited(travel, 2.0 * TOP_SPEED, (top_rim * 2.0).min(TOP_SPEED));
            let cut =
                (0..3).fold(code.constant(0.0), |cut, part| speed[part].if_same(solved[part], cut, 1.0));
            note(reached, Limit::Speed, cut.is_set());
            let [x, y] = [(travel[0], vx), (travel[1], vy)]
                .map(|(travel, planned)| (travel - planned.max(0.0)).max(planned.min(0.0) - travel));
            note(reached, Limit::Knock, (width.min(height) + SIZES[0] / 2.0).below(x.max(y)));

            let (fastest, furthest) = (size(speed), size(travel));
            let is_slow = (speed[1] - vy).below(half_weight).pick(fastest, CREEP).below(CREEP);
            let swinging = body.derived(Derived::Swinging);
            let gone = is_slow.pick((furthest * swinging).below(STILL).pick(0.0, 1.0), 1.0);
            // A body that gathers speed from rest travels half as far as its last speed would take it. More speed than
            // that is only what the solver has left over.
            let is_gaining = (size([vx, vy, body.get(Field::Rim)]) + GAIN)
                .below(fastest.below(furthest * 3.0).pick(fastest, 0.0));
            let kept = is_slow.pick(is_gaining.pick(1.0, swinging.if_same(1.0, gone * CALM, 1.0)), 1.0);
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
