//! Pins, rods, springs, motors and the mouse's grab. The engine solves these itself, between the solver's passes, because each
//! substep must find a joint's two points afresh.

use bodies_facts::memory::{JointField, Kind};
use bodies_facts::{DEEP, GRABBING, Limit, MASS_UNIT, RIGID, SUBSTEPS, SWINGING, TOP_IMPULSE, TORQUE_UNIT};

use super::geometry::{Vector, length, minus, plus, scaled, set, turned};
use super::records::{Bond, Derived, Record, each_joint, note};
use crate::microcode::{Assembler, Operand, Value, cross, dot};
use crate::ports::*;

/// Levers are scaled down by this before they are multiplied, because a pin may be far outside its body.
const SMALL: f64 = 1.0 / 16.0;
/// A joint's impulses are five fields from here on: along x and y, each body's twist, and the motor's.
const IMPULSES: usize = JointField::ImpulseX as usize;

pub fn is<'a>(kind: Value<'a>, which: Kind, if_so: impl Operand<'a>, if_not: impl Operand<'a>) -> Value<'a> {
    kind.if_same(f64::from(which as u8), if_so, if_not)
}

/// Works out what a round needs of each joint, marks its bodies, and applies its last impulses as a warm start.
pub fn prepare<'a>(code: &'a Assembler, joints: [Value<'a>; 2]) {
    // The pins take their bits from the top down, because doubling would saturate before it reached the sign.
    let (bit, substeps) = (code.variable(-32_768.0), f64::from(SUBSTEPS));
    each_joint(code, joints, |joint| {
        let (bodies, kind, anchors) = (joint.bodies(), joint.get(JointField::Kind), joint.anchors());
        let [masses, turning] =
            [Derived::Mass, Derived::Turning].map(|which| bodies.map(|body| body.derived(which)));
        let moves = turning.map(Value::is_set);
        let share = moves[0].pick(moves[1].pick(masses[1].ratio(masses[0] + masses[1]), 1.0), 0.0);
        let shares = [-share, moves[1].pick(share.mul_add(-1.0, 1.0), 0.0)];
        let (mass, stiffness) =
            (moves[0].pick(share * masses[0], masses[1]), joint.get(JointField::Stiffness));
        let hold = [
            stiffness.is_set().pick(0.0, is(kind, Kind::Grab, GRABBING[0], RIGID[0])),
            stiffness.is_set().pick(
                stiffness.ratio(mass),
                is(kind, Kind::Grab, GRABBING[1] * substeps, RIGID[1] * substeps),
            ),
        ];
        let top_drive =
            (joint.get(JointField::Torque) * (TORQUE_UNIT / MASS_UNIT / substeps).to_radians()).ratio(mass);
        let [first_arm, second_arm] = [0, 1].map(|side| turned(anchors[side], bodies[side].heading()));
        let (apart, impulses) = (
            minus(bodies[1].at(), bodies[0].at()),
            std::array::from_fn(|part| joint.0.load(IMPULSES + part)),
        );
        let (own_bit, pins) = (
            is(kind, Kind::Pin, bodies[0].0.is_set().pick(bit, 0.0), 0.0),
            bodies.map(|body| body.derived(Derived::Pins)),
        );

        for (which, pair) in [
            (Bond::Turning, turning),
            (Bond::Apart, apart),
            (Bond::FirstArm, first_arm),
            (Bond::SecondArm, second_arm),
            (Bond::Shares, shares),
            (Bond::Hold, hold),
            (Bond::Tops, [is(kind, Kind::Grab, GRABBING[2] * substeps, RIGID[2] * substeps), top_drive]),
        ] {
            joint.put(which as usize, pair);
        }
        for (body, pins) in bodies.into_iter().zip(pins) {
            body.derive(Derived::Pins, pins + own_bit);
            body.derive(Derived::Swinging, SWINGING);
        }
        bit.set(own_bit.if_same(0.0, bit, (bit * 0.5).abs()));
        kick(code, bodies, shares, scaled(turning, 1.0_f64.to_degrees()), impulses);
    });
}

/// `degrees` is how far each body turns for a pixel of travel at its radius of gyration.
fn kick<'a>(
    code: &'a Assembler,
    bodies: [Record<'a>; 2],
    shares: Vector<'a>,
    degrees: Vector<'a>,
    [x, y, first, second, drive]: [Value<'a>; 5],
) {
    for (side, twist) in [first, second].into_iter().enumerate() {
        for (port, part) in [(PUT_VX, x), (PUT_VY, y), (PUT_RIM, degrees[side].mul_add(drive, twist))] {
            code.put(port, part * shares[side]);
        }
        code.put(PUT_KICK, bodies[side].0);
    }
}

/// Solves each joint once: first its motor, and then its points.
pub fn solve<'a>(code: &'a Assembler, joints: [Value<'a>; 2], reached: Value<'a>) {
    each_joint(code, joints, |joint| {
        let bodies = joint.bodies();
        let [turning, shares] = [Bond::Turning, Bond::Shares].map(|which| joint.pair(which as usize));
        let motions = [0, 1].map(|side| {
            code.put(PUT_PICK_BODY, bodies[side].0);
            // The solver's numbers for a fixed body mean nothing. Those of its rim are only ever multiplied by zero.
            let moves = turning[side].is_set();
            let [rim, rim_travel] = [GET_RIM, GET_TRAVEL_RIM].map(|port| code.get(port));
            let [vx, vy, x, y] =
                [GET_VX, GET_VY, GET_TRAVEL_X, GET_TRAVEL_Y].map(|port| moves.pick(code.get(port), 0.0));
            ([vx, vy], [x, y], rim, rim_travel)
        });
        let arms = [(0, Bond::FirstArm), (1, Bond::SecondArm)].map(|(side, arm)| {
            // A round turns a body so little that a short series is enough.
            let angle = (motions[side].3 * turning[side]).within(1.0);
            let square = angle * angle;
            let cos = square.mul_add(square.mul_add(1.0 / 24.0, -0.5), 1.0);
            turned(joint.pair(arm as usize), [cos, -(angle * square.mul_add(1.0 / 6.0, -1.0))])
        });
        let old: [Value; 5] = std::array::from_fn(|part| joint.0.load(IMPULSES + part));
        let first_share = -shares[0];
        let weights = [first_share, shares[0] + 1.0];
        let turning_by = |to: Vector<'a>, at: Vector<'a>| dot([weights[0] * to[0], weights[1] * to[1]], at);

        let degrees = scaled(turning, 1.0_f64.to_degrees());
        let error =
            cross([degrees[1], degrees[0]], [motions[0].2, motions[1].2]) - joint.get(JointField::Motor);
        let [pulls, drives] = joint.pair(Bond::Tops as usize).map(|top| [-top, top]);
        let drive = (old[4] - error.ratio(turning_by(degrees, degrees))).between(drives);
        let more_drive = drive - old[4];

        // The speeds that the bodies would have with the motor's new impulse, and with none from the points.
        let rims = [0, 1]
            .map(|side| shares[side].mul_add(degrees[side] * more_drive - old[2 + side], motions[side].2));
        let levers = [0, 1].map(|side| scaled([-arms[side][1], arms[side][0]], turning[side]));
        let swing = [0, 1].map(|axis| cross([levers[1][axis], levers[0][axis]], rims));
        let speed = plus(minus(minus(motions[1].0, motions[0].0), [old[0], old[1]]), swing);
        let apart = plus(
            plus(joint.pair(Bond::Apart as usize), minus(motions[1].1, motions[0].1)),
            minus(arms[1], arms[0]),
        );
        let [a, b] = levers.map(|lever| scaled(lever, SMALL));
        let [damping, rate] = joint.pair(Bond::Hold as usize);
        let factors = [damping * (-1.0 / SMALL), code.constant(-1.0 / SMALL / f64::from(SUBSTEPS))];

        // The effective mass is a symmetric matrix. A rod's turns `apart` into its stretch.
        let mass @ [xx, xy, yy] = [(); 3].map(|()| code.unset());
        let along_rod = || {
            let (distance, given) = (length(apart).max(1.0), joint.get(JointField::Length));
            let length = given.is_set().pick(given, distance);
            joint.put(JointField::Length as usize, [length]);
            let way = apart.map(|part| part.ratio(distance));
            set(mass, [way[0] * way[0], way[0] * way[1], way[1] * way[1]]);
            set(apart, scaled(way, distance - length));
        };
        let at_a_point = || {
            let [xx, xy, yy] =
                [[0, 0], [0, 1], [1, 1]].map(|[to, at]| turning_by([a[to], b[to]], [a[at], b[at]]));
            let (one, skew) = (SMALL * SMALL, cross(a, b) * (1.0 / SMALL));
            let determinant = (skew * weights[0]).mul_add(skew * weights[1], xx + one + yy);
            set(mass, [yy + one, -xy, xx + one].map(|entry| entry.ratio(determinant)));
        };
        code.choose(is(joint.get(JointField::Kind), Kind::Rod, 1.0, 0.0).is_set(), along_rod, at_a_point);

        let stretch = damping.if_same(RIGID[0], apart[0].abs().max(apart[1].abs()), 0.0);
        note(reached, Limit::Stretch, code.constant(DEEP).below(stretch));
        // The impulse is found with four more bits, because a long lever magnifies its last one.
        let error = [0, 1].map(|axis| dot([speed[axis], (apart[axis] * rate).between(pulls)], factors));
        let fine = [[xx, xy], [xy, yy]].map(|row| dot(row, error).within(TOP_IMPULSE / SMALL));
        let new = [fine[0] * SMALL, fine[1] * SMALL, dot(a, fine), dot(b, fine), drive];
        joint.put(IMPULSES, new);
        kick(
            code,
            bodies,
            shares,
            degrees,
            std::array::from_fn(|part| if part == 4 { more_drive } else { new[part] - old[part] }),
        );
    });
}
