//! Which bodies could touch in this frame.

use bodies_facts::TOP_SPEED;

use super::body::Posed;
use super::real::Real;

/// Two bodies' places in the list, with the lower first. The order of pairs is the order of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair {
    /// Pairs with a fixed body come first, so that a crowded frame loses none of them.
    pub both_move: bool,
    pub bodies: [usize; 2],
}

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

/// The first and last pixel along each axis that it may reach. Anything may be knocked at a fixed body at top speed.
fn bounds<R: Real>(posed: &Posed<R>) -> [[u16; 2]; 2] {
    let beyond = if posed.body.is_fixed { R::of(TOP_SPEED) } else { posed.swing };
    [0, 1].map(|axis| {
        let (at, speed, half) =
            (posed.body.at[axis], posed.body.velocity[axis], posed.extent()[axis] + beyond);
        [at + speed.min(R::zero()) - half, at + speed.max(R::zero()) + half]
            .map(|end| end.exact().clamp(0.0, 1023.0) as u16)
    })
}
