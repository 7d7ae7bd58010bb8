//! The rigid bodies' model against formulas. Each test runs in the hardware's numbers and in `f64`, so a failure of only
//! the first is a fault of rounding.

use bodies_model::{Body, Real, World};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

macro_rules! in_both {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[test]
            fn fixed() {
                super::$test::<bodies_model::Fixed>();
            }

            #[test]
            fn float() {
                super::$test::<f64>();
            }
        }
    )+};
}

mod impacts;
mod joints;
mod stacks;

fn block<R: Real>(x: f64, y: f64, width: f64, height: f64) -> Body<R> {
    Body::new([x, y, width / 2.0, height / 2.0])
}

fn circle<R: Real>(x: f64, y: f64, radius: f64) -> Body<R> {
    Body { is_circle: true, ..Body::new([x, y, radius, radius]) }
}

fn moving<R: Real>(body: Body<R>, velocity: [f64; 2]) -> Body<R> {
    Body { velocity: velocity.map(R::of), ..body }
}

fn turned<R: Real>(body: Body<R>, degrees: f64) -> Body<R> {
    Body { angle: R::of(degrees.rem_euclid(360.0)), ..body }
}

fn fixed<R: Real>(body: Body<R>) -> Body<R> {
    Body { is_fixed: true, ..body }
}

fn world<R: Real>(bodies: impl IntoIterator<Item = Body<R>>) -> World<R> {
    World { bodies: bodies.into_iter().collect(), ..World::default() }
}

fn weightless<R: Real>(bounce: f64, bodies: impl IntoIterator<Item = Body<R>>) -> World<R> {
    World { gravity: R::zero(), bounce: R::of(bounce), ..world(bodies) }
}

fn after<R: Real>(frames: u32, mut world: World<R>) -> World<R> {
    (0..frames).for_each(|_| world.step());
    world
}

fn at<R: Real>(body: &Body<R>) -> [f64; 2] {
    body.at.map(R::exact)
}

fn speeds<R: Real>(body: &Body<R>) -> [f64; 3] {
    [body.velocity[0], body.velocity[1], body.rim].map(R::exact)
}

fn area<R: Real>(body: &Body<R>) -> f64 {
    body.half[0].exact() * body.half[1].exact() * if body.is_circle { std::f64::consts::PI } else { 4.0 }
}

fn fastest<R: Real>(world: &World<R>) -> f64 {
    world.bodies.iter().flat_map(speeds).map(f64::abs).fold(0.0, f64::max)
}

fn energy<R: Real>(world: &World<R>) -> f64 {
    let per_area = |body: &Body<R>| {
        speeds(body).map(|part| part * part / 2.0).iter().sum::<f64>()
            + world.gravity.exact() * (472.0 - at(body)[1])
    };
    world.bodies.iter().map(|body| area(body) * body.density.exact() * per_area(body)).sum()
}

/// How far a body reaches along a unit direction. The tests' own geometry, so that they do not trust the model's.
fn support<R: Real>(body: &Body<R>, [x, y]: [f64; 2]) -> f64 {
    let ((sin, cos), [width, height]) = (body.angle.exact().to_radians().sin_cos(), body.half.map(R::exact));
    let own = if body.is_circle {
        width
    } else {
        width * (x * cos + y * sin).abs() + height * (y * cos - x * sin).abs()
    };
    at(body)[0] * x + at(body)[1] * y + own
}

/// At least the depth of their overlap: the least over whole degrees and each box's own faces.
fn overlap<R: Real>(a: &Body<R>, b: &Body<R>) -> f64 {
    let faces =
        [a, b].into_iter().flat_map(|body| [0.0, 90.0, 180.0, 270.0].map(|turn| body.angle.exact() + turn));
    let depth = |degrees: f64| {
        let (y, x) = degrees.to_radians().sin_cos();
        support(a, [x, y]) + support(b, [-x, -y])
    };
    let coarse = faces.map(depth).fold(f64::MAX, f64::min);
    if coarse < 0.0 { coarse } else { (0..360).map(f64::from).map(depth).fold(coarse, f64::min) }
}

fn beyond_walls<R: Real>(body: &Body<R>) -> f64 {
    let walls = [([1.0, 0.0], 632.0), ([-1.0, 0.0], -8.0), ([0.0, 1.0], 472.0), ([0.0, -1.0], -8.0)];
    walls.map(|(way, wall)| support(body, way) - wall).into_iter().fold(0.0, f64::max)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!(
        (found - expected).abs() <= share * expected.abs(),
        "{found} is not within {share} of {expected}"
    );
}

/// Returns a function that draws a number between two others.
fn dice(seed: u8) -> impl FnMut(f64, f64) -> f64 {
    let mut dice = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    move |least, most| least + (most - least) * f64::from(dice.next_u32()) / f64::from(u32::MAX)
}

/// Returns every pair of an item from each list.
fn cases2<A: Copy, B>(
    first: impl IntoIterator<Item = A>,
    second: impl IntoIterator<Item = B> + Clone,
) -> Vec<(A, B)> {
    first.into_iter().flat_map(|a| second.clone().into_iter().map(move |b| (a, b))).collect()
}

fn cases3<A: Copy, B: Copy, C>(
    first: impl IntoIterator<Item = A>,
    second: impl IntoIterator<Item = B> + Clone,
    third: impl IntoIterator<Item = C> + Clone,
) -> Vec<(A, B, C)> {
    cases2(cases2(first, second), third).into_iter().map(|((a, b), c)| (a, b, c)).collect()
}
