//! Pins, rods, springs, motors and the mouse's grab.
//!
//! A contact keeps its direction for a whole round. A joint cannot, because a pendulum that was turned only once in a
//! frame would soon lose its swing. So each substep finds a joint's two points afresh, from how far their bodies have moved.

use bodies_facts::memory::{JOINT_FIELDS, Kind};
use bodies_facts::{DEEP, GRABBING, MASS_UNIT, RIGID, SUBSTEPS, TOP_IMPULSE, TORQUE_UNIT};

use super::body::{Body, Posed};
use super::real::{Fixed, Real, cross, dot, length, minus, plus, scaled, seen_from};
use super::speeds::{Link, Motion, Speed};

/// A constraint between a point of one body and a point of another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint<R = Fixed> {
    /// What it does.
    pub kind: Kind,
    /// The two bodies' indices, counted as in a [`Pair`](crate::Pair). The floor, which is 0, stands for the world.
    pub bodies: [usize; 2],
    /// The point that it holds on each body, as [`Body::local`] gives it. In a joint that is still to be
    /// [made](crate::World::join), both are one point of the world.
    pub anchors: [[R; 2]; 2],
    /// A rod's length in pixels. Zero is replaced by the length that the rod has in its first substep.
    pub length: R,
    /// A spring's force for each pixel of stretch, in [`MASS_UNIT`]s. Zero is for a rigid joint.
    pub stiffness: R,
    /// How fast a motor turns the second body against the first, in degrees a frame clockwise.
    pub motor: R,
    /// The most torque that the motor has, in [`TORQUE_UNIT`]s. Zero is for no motor.
    pub torque: R,
    /// The last substep's impulse on the second body, divided by the two bodies' reduced mass.
    pub impulse: [R; 2],
    /// That impulse times each body's lever.
    pub twists: [R; 2],
    /// The motor's impulse in the last substep.
    pub drive: R,
}

impl<R: Real> Joint<R> {
    /// Returns a rigid joint with no motor, to be [made](crate::World::join) at a point of the world.
    pub fn new(kind: Kind, bodies: [usize; 2], at: [R; 2]) -> Self {
        let zero = R::zero();
        Self {
            kind,
            bodies,
            anchors: [at; 2],
            length: zero,
            stiffness: zero,
            motor: zero,
            torque: zero,
            impulse: [zero; 2],
            twists: [zero; 2],
            drive: zero,
        }
    }

    /// Returns where its two points are in the world, given its two `bodies`.
    pub fn ends(&self, bodies: [Body<R>; 2]) -> [[R; 2]; 2] {
        [0, 1].map(|side| plus(bodies[side].at, bodies[side].arm(self.anchors[side])))
    }
}

impl Joint {
    /// Returns the start of the joint's record in the SRAM, in the order of [`JointField`](bodies_facts::memory::JointField).
    pub fn fields(&self) -> [Fixed; JOINT_FIELDS] {
        let Self { anchors: [[ax, ay], [bx, by]], impulse: [x, y], twists: [a, b], .. } = *self;
        let [kind, first, second] =
            [self.kind as usize, self.bodies[0], self.bodies[1]].map(|it| Fixed::of(it as f64));
        [
            kind,
            first,
            second,
            ax,
            ay,
            bx,
            by,
            self.length,
            self.stiffness,
            self.motor,
            self.torque,
            x,
            y,
            a,
            b,
            self.drive,
        ]
    }

    /// Builds a joint from the start of its record, as the inverse of [`fields`](Self::fields). Returns `None` for an
    /// empty record.
    pub fn from_fields(fields: [Fixed; JOINT_FIELDS]) -> Option<Self> {
        let [kind, first, second, ax, ay, bx, by, length, stiffness, motor, torque, x, y, a, b, drive] =
            fields;
        let kind =
            [Kind::Pin, Kind::Rod, Kind::Grab].into_iter().find(|it| kind.exact() == f64::from(*it as u8))?;
        let (bodies, anchors) = ([first, second].map(|body| body.exact() as usize), [[ax, ay], [bx, by]]);
        Some(Self {
            kind,
            bodies,
            anchors,
            length,
            stiffness,
            motor,
            torque,
            impulse: [x, y],
            twists: [a, b],
            drive,
        })
    }
}

/// A joint in a round, with the values that are derived from it once for all its substeps.
pub struct Bond<'a, R> {
    joint: &'a mut Joint<R>,
    link: Link<R>,
    /// Each body's share of an impulse, which is none for a fixed body. The first is negative.
    shares: [R; 2],
    turning: [R; 2],
    /// The way from the first body's centre to the second's at the start of the round.
    apart: [R; 2],
    /// The way from each body's centre to its point at that time.
    arms: [[R; 2]; 2],
    /// The share of the points' relative speed that a substep stops.
    damping: R,
    /// `SUBSTEPS` times the speed at which it closes each pixel between them.
    rate: R,
    /// `SUBSTEPS` times the limit on that speed.
    top_pull: R,
    /// The limit on the motor's impulse.
    top_drive: R,
}

/// Levers are scaled down by this before they are multiplied, because a pin may be far outside its body.
const SMALL: f64 = 1.0 / 16.0;

impl<'a, R: Real> Bond<'a, R> {
    /// Prepares a joint for a round, and applies its last impulses as a warm start.
    pub fn start(joint: &'a mut Joint<R>, posed: &[Posed<R>], motions: &mut [Motion<R>]) -> Self {
        let [first, second] = joint.bodies.map(|body| &posed[body]);
        let link = Link { bodies: joint.bodies, share: first.share(second) };
        let shares = [-link.share, if second.body.is_fixed { R::zero() } else { R::of(1.0) - link.share }];
        let mass = if first.body.is_fixed { second.mass } else { link.share * first.mass };
        let substeps = f64::from(SUBSTEPS);
        let [damping, rate] = match joint.kind {
            _ if R::zero() < joint.stiffness => [R::zero(), joint.stiffness.ratio(mass)],
            Kind::Grab => [GRABBING[0], GRABBING[1] * substeps].map(R::of),
            _ => [RIGID[0], RIGID[1] * substeps].map(R::of),
        };
        let bond = Self {
            link,
            shares,
            turning: [first.turning, second.turning],
            apart: minus(second.body.at, first.body.at),
            arms: [first.body.arm(joint.anchors[0]), second.body.arm(joint.anchors[1])],
            damping,
            rate,
            top_pull: R::of(if joint.kind == Kind::Grab { GRABBING[2] } else { RIGID[2] } * substeps),
            top_drive: (joint.torque * R::of((TORQUE_UNIT / MASS_UNIT / substeps).to_radians())).ratio(mass),
            joint,
        };
        bond.kick(bond.joint.impulse, bond.joint.twists, bond.joint.drive, motions);
        bond
    }

    /// Solves the motor, and then the joint's points. Returns whether a rigid joint is stretched by more than [`DEEP`].
    pub fn solve(&mut self, motions: &mut [Motion<R>]) -> bool {
        let (Joint { impulse: old, twists: old_twists, drive: old_drive, .. }, shares) =
            (*self.joint, self.shares);
        let (speeds, travel) =
            (self.link.speeds(motions), self.link.bodies.map(|body| motions[body].travel()));
        let linear = |[first, second]: [Speed<R>; 2]| [0, 1].map(|axis| second[axis] - first[axis]);

        let degrees = self.degrees();
        let error = R::weigh([(degrees[1], speeds[1][2]), (-degrees[0], speeds[0][2])]) - self.joint.motor;
        let drive = (old_drive - error.ratio(self.link.turning(degrees, degrees))).within(self.top_drive);

        // The speeds that the bodies would have with the motor's new impulse, and with none from the points.
        let rims = [0, 1].map(|side| {
            speeds[side][2] + shares[side] * (degrees[side] * (drive - old_drive) - old_twists[side])
        });
        let arms = [0, 1].map(|side| turned(self.arms[side], travel[side][2] * self.turning[side]));
        let levers = [0, 1].map(|side| scaled([-arms[side][1], arms[side][0]], self.turning[side]));
        let swing = [0, 1].map(|axis| R::weigh([(levers[1][axis], rims[1]), (-levers[0][axis], rims[0])]));
        let speed = plus(minus(linear(speeds), old), swing);
        let apart = plus(plus(self.apart, linear(travel)), minus(arms[1], arms[0]));

        let levers = levers.map(|lever| scaled(lever, R::of(SMALL)));
        let (stretch, mass) = match self.joint.kind {
            Kind::Rod => self.along_rod(apart),
            _ => (apart, self.point_mass(levers)),
        };
        // The impulse is found with four more bits, because a long lever magnifies its last one.
        let error = [0, 1].map(|axis| {
            let pull = (stretch[axis] * self.rate).within(self.top_pull);
            R::weigh([
                (speed[axis], self.damping * R::of(-1.0 / SMALL)),
                (pull, R::of(-1.0 / SMALL / f64::from(SUBSTEPS))),
            ])
        });
        let fine = mass.map(|row| dot(row, error).within(R::of(TOP_IMPULSE / SMALL)));
        let (impulse, twists) = (scaled(fine, R::of(SMALL)), levers.map(|lever| dot(lever, fine)));
        self.kick(minus(impulse, old), minus(twists, old_twists), drive - old_drive, motions);
        (self.joint.impulse, self.joint.twists, self.joint.drive) = (impulse, twists, drive);
        self.damping == R::of(RIGID[0]) && stretch.iter().any(|part| R::of(DEEP) < part.abs())
    }

    /// Returns the degrees that each body turns for a pixel of travel at its radius of gyration.
    fn degrees(&self) -> [R; 2] {
        scaled(self.turning, R::of(1.0_f64.to_degrees()))
    }

    fn kick(&self, [x, y]: [R; 2], twists: [R; 2], drive: R, motions: &mut [Motion<R>]) {
        for (side, body) in self.link.bodies.into_iter().enumerate() {
            let change = [x, y, twists[side] + self.degrees()[side] * drive];
            motions[body].kick(change.map(|part| part * self.shares[side]));
        }
    }

    /// Returns a rod's stretch as a vector, and its effective mass as a matrix. A rod acts only along itself, and it holds
    /// its bodies by their centres, so it cannot turn them.
    fn along_rod(&mut self, apart: [R; 2]) -> ([R; 2], [[R; 2]; 2]) {
        let distance = length(apart).max(R::of(1.0));
        if self.joint.length <= R::zero() {
            self.joint.length = distance;
        }
        let way = apart.map(|part| part.ratio(distance));
        (scaled(way, distance - self.joint.length), way.map(|part| scaled(way, part)))
    }

    /// Returns the effective mass of a pin, as a matrix. With the levers a and b and the share s, it is the inverse of
    /// `I + s * a * a' + (1 - s) * b * b'`, whose determinant is `1 + s * |a|^2 + (1 - s) * |b|^2 + s * (1 - s) * (a x b)^2`.
    fn point_mass(&self, [a, b]: [[R; 2]; 2]) -> [[R; 2]; 2] {
        let [xx, xy, yy] =
            [[0, 0], [0, 1], [1, 1]].map(|[to, at]| self.link.turning([a[to], b[to]], [a[at], b[at]]));
        let (one, skew) = (R::of(SMALL * SMALL), cross(a, b) * R::of(1.0 / SMALL));
        let determinant = one + xx + yy + (skew * self.link.share) * (skew * (R::of(1.0) - self.link.share));
        let [xx, xy, yy] = [yy + one, -xy, xx + one].map(|entry| entry.ratio(determinant));
        [[xx, xy], [xy, yy]]
    }
}

/// Turns an arm clockwise by an angle in radians. A round turns a body so little that a short series is enough.
fn turned<R: Real>(arm: [R; 2], angle: R) -> [R; 2] {
    let (one, angle) = (R::of(1.0), angle.within(R::of(1.0)));
    let square = angle * angle;
    let cos = one + square * (square * R::of(1.0 / 24.0) + R::of(-0.5));
    seen_from([cos, angle * (square * R::of(1.0 / 6.0) - one)], arm)
}
