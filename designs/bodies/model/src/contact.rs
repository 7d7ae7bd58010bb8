//! Turns the points at which two bodies touch into constraints for the solver.

use bodies_facts::{DEEPEST, REACH, SEAM, SLOP, TOP_PAIRED_MASS, WIDEST_GAP};

use super::body::Posed;
use super::floor::Floor;
use super::pairs::Pair;
use super::real::{Fixed, Real, dot};
use super::speeds::{Link, Row};
use super::touch::{Point, touch};

/// A contact's impulse, which is kept so that the same contact can start from it in the next round (a warm start).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impulse<R = Fixed> {
    /// The two bodies in contact.
    pub pair: Pair,
    /// The impulse of one substep: along the normal at each of the two points, and across it. It is divided by the two
    /// bodies' reduced mass, so it is in pixels a frame.
    pub parts: [R; 3],
}

/// The contact between two bodies, at one point or two.
pub struct Contact<R> {
    /// The two bodies. The normal points out of the first.
    pub link: Link<R>,
    /// The normal's row at each of the two points, then the tangent's.
    pub rows: [Row<R>; 3],
    /// Each row's effective mass: the impulse that changes its speed by one.
    pub masses: [R; 3],
    /// How much less impulse each point needs for each unit that the other point gets.
    pub couplings: [R; 2],
    /// The first point's effective mass, while the second point keeps its speed.
    pub paired_mass: R,
    /// Each point's gap at the start of the round, plus [`SLOP`]. It is negative in an overlap.
    pub gaps: [R; 2],
    pub impulse: Impulse<R>,
    /// Whether its fixed body is [buried](super::floor) behind another, so that it does nothing.
    pub is_buried: bool,
    /// The plane of the first body's face, if that body is fixed and a face gives the normal.
    pub floor: Option<Floor<R>>,
}

/// Returns a pair's contact, if it could close in the next frame. Its impulses start at zero.
pub fn contact<R: Real>(pair: Pair, posed: &[Posed<R>]) -> Option<Contact<R>> {
    let (zero, one, [a, b]) = (R::zero(), R::of(1.0), pair.bodies);
    let touch = touch(&posed[a], &posed[b])?;
    let (bodies, normal) = (if touch.is_swapped { [b, a] } else { [a, b] }, touch.normal);
    let [first, second] = bodies.map(|body| &posed[body]);
    // A circle's second point is one that nothing reaches.
    let unused = Point { gap: R::of(WIDEST_GAP), ..touch.points[0] };
    let points = [touch.points[0], *touch.points.get(1).unwrap_or(&unused)];
    let nearer = points[usize::from(points[1].gap < points[0].gap)];

    // Either body may be stopped by a third, so neither is trusted to move out of the other's way.
    let [first_speed, second_speed] = [first, second].map(|posed| dot(normal, posed.body.velocity));
    let travel = if pair.both_move { first_speed.max(zero) - second_speed.min(zero) } else { R::of(REACH) };
    if nearer.gap >= travel + first.swing + second.swing {
        return None;
    }

    let link = Link { bodies, share: first.share(second) };
    let row = |direction, arms: [R; 2]| Row {
        direction,
        levers: [arms[0] * first.turning, arms[1] * second.turning],
    };
    let [near, far] = points.map(|point| row(normal, point.arms.map(|arm| -arm[1])));
    let rows = [near, far, row([-normal[1], normal[0]], nearer.arms.map(|arm| arm[0]))];
    let response = |to: usize, at: usize| one + link.turning(rows[to].levers, rows[at].levers);
    let masses = [0, 1, 2].map(|row| one.ratio(response(row, row)));

    // An impulse at the first point changes the speed at the second. If the second takes that back with an impulse of
    // its own, the first is left with only the `rest` of its response.
    let couplings = [0, 1].map(|point| response(0, 1) * masses[point]);
    let rest = (response(0, 0) - couplings[1] * response(0, 1)).max(R::of(1.0 / TOP_PAIRED_MASS));
    // The quotient has lost seven bits, which one step of Newton's method wins back.
    let rough = R::of(1.0 / TOP_PAIRED_MASS).ratio(rest) * R::of(TOP_PAIRED_MASS);
    Some(Contact {
        link,
        rows,
        masses,
        couplings,
        paired_mass: rough * (R::of(2.0) - rough * rest),
        gaps: points.map(|point| (point.gap + R::of(SLOP)).between([DEEPEST, WIDEST_GAP].map(R::of))),
        impulse: Impulse { pair, parts: [zero; 3] },
        is_buried: false,
        floor: (first.body.is_fixed && touch.is_face).then(|| Floor {
            up: normal,
            height: dot(normal, first.body.at) + nearer.arms[0][0],
            time: (nearer.gap - R::of(SEAM)).ratio(-second_speed),
        }),
    })
}
