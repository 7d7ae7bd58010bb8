//! The broad phase, which finds the pairs of bodies that could touch in this frame.

use bodies_facts::TOP_SPEED;

use super::body::Posed;
use super::real::Real;

/// Two bodies that could touch. Pairs are examined in their sorted order, so the order of the fields matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair {
    /// Whether neither body is fixed. Pairs with a fixed body sort first, so that a crowded frame loses them last.
    pub both_move: bool,
    /// The two bodies' indices, with the lower first. The four walls are 0 to 3, and the world's bodies follow.
    pub bodies: [usize; 2],
}

/// Returns the pairs whose bounds overlap, sorted. Two fixed bodies never make a pair.
pub fn pairs<R: Real>(posed: &[Posed<R>]) -> Vec<Pair> {
    let (bounds, mut pairs) = (Vec::from_iter(posed.iter().map(bounds)), Vec::new());
    for (a, b) in (0..posed.len()).flat_map(|a| (a + 1..posed.len()).map(move |b| (a, b))) {
        let overlap = bounds[a].iter().zip(&bounds[b]).all(|(a, b)| a[0] <= b[1] && b[0] <= a[1]);
        let fixed = [a, b].map(|body| posed[body].body.is_fixed);
        if overlap && fixed != [true; 2] {
            pairs.push(Pair { both_move: fixed == [false; 2], bodies: [a, b] });
        }
    }
    pairs.sort();
    pairs
}

/// Returns the first and last pixel that a body may reach in this frame, along each axis. A fixed body's bounds grow by
/// the top speed, because any body may be knocked toward it at that speed.
fn bounds<R: Real>(posed: &Posed<R>) -> [[u16; 2]; 2] {
    let beyond = if posed.body.is_fixed { R::of(TOP_SPEED) } else { posed.swing };
    [0, 1].map(|axis| {
        let (at, speed, half) =
            (posed.body.at[axis], posed.body.velocity[axis], posed.extent()[axis] + beyond);
        [at + speed.min(R::zero()) - half, at + speed.max(R::zero()) + half]
            .map(|end| end.exact().clamp(0.0, 1023.0) as u16)
    })
}
