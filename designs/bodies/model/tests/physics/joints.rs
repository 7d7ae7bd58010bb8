//! Pins, rods, springs, motors and the mouse's grab.

use std::f64::consts::{PI, TAU};

use bodies_facts::memory::Kind;
use bodies_facts::{GRAVITY, Limit, MASS_UNIT, TOP_TORQUE, TORQUE_UNIT, WALLS};
use bodies_model::Joint;

use super::*;

in_both!(
    a_pendulum_keeps_its_period_and_its_swing,
    a_falling_chain_holds_together,
    a_light_link_holds_a_heavy_load_or_says_that_it_stretched,
    a_joint_that_cannot_be_made_is_noted,
    a_car_reaches_the_speed_of_its_rims,
    a_motor_lifts_what_its_torque_can,
    a_spring_has_the_period_of_its_mass,
    density_weighs_in_a_collision,
    only_pinned_bodies_pass_through_each_other,
    a_cradle_on_rods_sends_off_its_last_ball,
    a_grab_brings_a_body_to_the_pointer,
);

/// `None` is the world.
fn joint<R: Real>(kind: Kind, first: Option<usize>, second: usize, at: [f64; 2]) -> Joint<R> {
    Joint::new(kind, [first.map_or(0, |body| WALLS.len() + body), WALLS.len() + second], at.map(R::of))
}

fn joined<R: Real>(mut world: World<R>, joints: impl IntoIterator<Item = Joint<R>>) -> World<R> {
    joints.into_iter().for_each(|joint| world.join(joint));
    world
}

/// The distance between a joint's two points, by the tests' own geometry.
fn span<R: Real>(world: &World<R>, joint: &Joint<R>) -> f64 {
    let [from, to] = [0, 1].map(|side| {
        let (body, [x, y]) = (world.record(joint.bodies[side]).unwrap(), joint.anchors[side].map(R::exact));
        let (sin, cos) = body.angle.exact().to_radians().sin_cos();
        [at(&body)[0] + x * cos - y * sin, at(&body)[1] + x * sin + y * cos]
    });
    (to[0] - from[0]).hypot(to[1] - from[1])
}

/// Follows a value that starts at rest at an extreme and swings about zero. Returns its period, and its extreme after
/// three of them.
fn swinging<R: Real>(mut world: World<R>, value: impl Fn(&World<R>) -> f64) -> (f64, f64) {
    let (mut crossings, mut extreme) = (Vec::new(), 0.0_f64);
    for frame in 0..10_000 {
        let was = value(&world);
        world.step();
        let is = value(&world);
        if (was < 0.0) != (is < 0.0) {
            crossings.push(f64::from(frame) + was / (was - is));
        }
        match crossings.len() {
            6 => extreme = extreme.max(is.abs()),
            7 => return ((crossings[6] - crossings[0]) / 3.0, extreme),
            _ => {}
        }
    }
    panic!("it stopped swinging")
}

fn a_pendulum_keeps_its_period_and_its_swing<R: Real>() {
    for (length, degrees, pivot) in
        cases3([40.0, 100.0, 280.0], [2.0_f64, -30.0, 90.0], [[320.0, 100.0], [331.7, 163.2]])
    {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let out = |distance: f64| [pivot[0] + distance * sin, pivot[1] + distance * cos];
        let ([x, y], plank) = (out(length), length.min(128.0));
        let plank_at = out(plank / 2.0);
        for (kind, body, reach) in [
            (Kind::Rod, circle::<R>(x, y, 10.0), length),
            (Kind::Pin, circle(x, y, 10.0), length),
            (Kind::Pin, circle(x, y, 4.0), length),
            (Kind::Pin, turned(block(plank_at[0], plank_at[1], 8.0, plank), -degrees), plank / 2.0),
        ] {
            let start = joined(world([body]), [joint(kind, None, 0, pivot)]);
            let (period, swing) = swinging(start, |world| {
                (at(&world.bodies[0])[0] - pivot[0]).atan2(at(&world.bodies[0])[1] - pivot[1])
            });
            // A wide swing is slower by the arithmetic-geometric mean of 1 and the cosine of half its angle.
            let halved = (degrees.to_radians() / 2.0).cos();
            let (mean, _) = (0..5).fold((1.0_f64, halved), |(a, b), _| ((a + b) / 2.0, (a * b).sqrt()));
            let simple =
                reach + if kind == Kind::Pin { body.gyration().exact().powi(2) / reach } else { 0.0 };
            assert_near(period, TAU * (simple / GRAVITY).sqrt() / mean, 0.005);
            assert_near(swing, degrees.to_radians().abs(), 0.02);
        }
    }
}

fn a_falling_chain_holds_together<R: Real>() {
    for (way, link, is_reversed) in cases3([1.0, -1.0], [24.0, 12.0, 20.5], [false, true]) {
        let place = |links: f64| 320.0 + way * link * links;
        let mut pins = Vec::from_iter(
            (0..12_usize)
                .map(|number| joint(Kind::Pin, number.checked_sub(1), number, [place(number as f64), 60.0])),
        );
        if is_reversed {
            pins.reverse();
        }
        let mut world = joined(
            world::<R>((0..12).map(|number| block(place(f64::from(number) + 0.5), 60.0, link, 8.0))),
            pins,
        );
        let first = energy(&world);
        for frame in 0..900 {
            world.step();
            let stretch = world.joints.iter().map(|pin| span(&world, pin)).fold(0.0, f64::max);
            assert!(
                stretch < 1.0 && energy(&world) < 1.001 * first,
                "links of {link}, frame {frame}: {stretch}"
            );
        }
    }
}

fn a_light_link_holds_a_heavy_load_or_says_that_it_stretched<R: Real>() {
    // The loads weigh 56 and 560 times as much as the link.
    for (density, reached) in [(1.0, 0), (10.0, Limit::Stretch as u8)] {
        let load = Body { density: R::of(density), ..circle::<R>(320.0, 160.0, 30.0) };
        let rods = [joint(Kind::Rod, None, 0, [320.0, 20.0]), joint(Kind::Rod, Some(0), 1, [0.0; 2])];
        let end = after(600, joined(world([circle(320.0, 60.0, 4.0), load]), rods));
        assert!(at(&end.bodies[1])[1] < 160.0 + 0.7 * density && end.reached == reached, "{end:?}");
    }
}

fn a_joint_that_cannot_be_made_is_noted<R: Real>() {
    for (body, count, made) in [(1, 1, 0), (0, 33, 32)] {
        let end = joined(
            world::<R>([circle(99.0, 99.0, 9.0)]),
            vec![joint(Kind::Pin, None, body, [99.0; 2]); count],
        );
        assert_eq!((end.joints.len(), end.reached), (made, Limit::LostJoint as u8));
    }
}

fn a_car_reaches_the_speed_of_its_rims<R: Real>() {
    for (motor, radius, density) in cases3([6.0_f64, -6.0, 2.5], [12.0, 6.0, 20.0], [1.0, 5.0]) {
        let (x, y) = (320.0 - 200.0 * motor.signum(), 472.0 - radius);
        let chassis = Body { density: R::of(density), ..block(x, y - 3.0, 90.0, 12.0) };
        let axle = |wheel: usize, x: f64| Joint {
            motor: R::of(motor),
            torque: R::of(TOP_TORQUE),
            ..joint(Kind::Pin, Some(0), wheel, [x, y])
        };
        let car = world::<R>([chassis, circle(x - 35.0, y, radius), circle(x + 35.0, y, radius)]);
        let end = after(100, joined(car, [axle(1, x - 35.0), axle(2, x + 35.0)]));
        let speed = speeds(&end.bodies[0])[0];
        assert!((speed - motor.to_radians() * radius).abs() < 0.01, "{motor} with {radius}: {speed}");
    }
}

fn a_motor_lifts_what_its_torque_can<R: Real>() {
    for (way, length, density) in cases3([1.0, -1.0], [40.0, 128.0], [1.0, 0.25]) {
        let arm =
            Body { density: R::of(density), ..block::<R>(320.0 + way * length / 2.0, 240.0, length, 10.0) };
        let needed = density * length * 10.0 * GRAVITY * length / 2.0;
        for (share, rises) in [(1.05, true), (0.95, false)] {
            let pin = Joint {
                motor: R::of(-way),
                torque: R::of(share * needed / TORQUE_UNIT),
                ..joint(Kind::Pin, None, 0, [320.0, 240.0])
            };
            assert_eq!(
                at(&after(30, joined(world([arm]), [pin])).bodies[0])[1] < 240.0,
                rises,
                "{length} with {share}"
            );
        }
    }
}

fn a_spring_has_the_period_of_its_mass<R: Real>() {
    for (stiffness, radius, density) in cases3([4.0, 20.0], [10.0, 14.0], [1.0, 0.3, 2.0]) {
        let (ball, mass) = (
            Body { density: R::of(density), ..circle::<R>(320.0, 200.0, radius) },
            PI * radius * radius * density,
        );
        let spring =
            Joint { stiffness: R::of(stiffness / MASS_UNIT), ..joint(Kind::Rod, None, 0, [320.0, 100.0]) };
        let sag = mass * GRAVITY / stiffness;
        let (period, swing) =
            swinging(joined(world([ball]), [spring]), |world| at(&world.bodies[0])[1] - 200.0 - sag);
        assert_near(period, TAU * (mass / stiffness).sqrt(), 0.01);
        assert_near(swing, sag, 0.05);
    }
}

fn density_weighs_in_a_collision<R: Real>() {
    for density in [0.1, 3.0, 10.0] {
        let struck = Body { density: R::of(density), ..circle(330.0, 240.0, 20.0) };
        let end = after(16, weightless::<R>(1.0, [moving(circle(250.0, 240.0, 20.0), [5.0, 0.0]), struck]));
        assert_near(speeds(&end.bodies[1])[0], 10.0 / (1.0 + density), 0.002);
    }
}

fn only_pinned_bodies_pass_through_each_other<R: Real>() {
    let crossed = weightless::<R>(
        0.3,
        [block(320.0, 240.0, 80.0, 10.0), block(320.0, 240.0, 10.0, 80.0).spinning(5.0)],
    );
    let end = after(60, joined(crossed, [joint(Kind::Pin, Some(0), 1, [320.0, 240.0])]));
    assert!(end.bodies[0].spin() == 0.0 && (end.bodies[1].angle.exact() - 300.0).abs() < 0.5);

    // A body that is pinned to the world still meets the floor, and two that share a spring still meet each other.
    let end = after(
        200,
        joined(world::<R>([block(360.0, 440.0, 80.0, 8.0)]), [joint(Kind::Pin, None, 0, [320.0, 440.0])]),
    );
    assert!(beyond_walls(&end.bodies[0]) < 0.5);
    let spring =
        Joint { length: R::of(1.0), stiffness: R::of(0.05), ..joint(Kind::Rod, Some(0), 1, [0.0; 2]) };
    let end = after(
        300,
        joined(weightless::<R>(0.0, [circle(290.0, 240.0, 10.0), circle(350.0, 240.0, 10.0)]), [spring]),
    );
    assert_near(at(&end.bodies[1])[0] - at(&end.bodies[0])[0], 20.0, 0.02);
}

fn a_cradle_on_rods_sends_off_its_last_ball<R: Real>() {
    for (way, radius) in cases2([1.0, -1.0], [16.0, 9.0]) {
        let x = |number: usize| 320.0 + way * 2.0 * radius * (number as f64 - 2.0);
        let balls = (0..5).map(|number| {
            if number == 0 {
                circle(x(0) - way * 120.0, 260.0, radius)
            } else {
                circle(x(number), 300.0, radius)
            }
        });
        let rods = (0..5).map(|number| joint(Kind::Rod, None, number, [x(number), 100.0]));
        let mut world = joined(World::<R> { bounce: R::of(1.0), friction: R::zero(), ..world(balls) }, rods);
        // This is the fourth swing.
        world = after(450, world);
        let mut heights = [0.0_f64; 5];
        for _ in 0..200 {
            world.step();
            heights = std::array::from_fn(|ball| heights[ball].max(300.0 - at(&world.bodies[ball])[1]));
        }
        assert!(
            heights[0].min(heights[4]) > 36.0 && heights[1..4].iter().all(|height| *height < 1.0),
            "{heights:?}"
        );
    }
}

fn a_grab_brings_a_body_to_the_pointer<R: Real>() {
    for (size, to) in cases2([8.0, 128.0], [[100.0, 150.0], [500.0, 300.0]]) {
        let mut world = world::<R>([block(320.0, 472.0 - size / 2.0, size, size)]);
        let anchors = [world.record(0).unwrap().local(to.map(R::of)), [R::zero(), R::of(-size / 4.0)]];
        world.grab = Some(Joint { anchors, ..joint(Kind::Grab, None, 0, to) });
        let end = after(150, world);
        assert!(span(&end, &end.grab.unwrap()) < 4.0, "{size}: {}", span(&end, &end.grab.unwrap()));
    }
}
