//! Bodies hit only what they touch, fairly, and stay where they come to rest.

use bodies_facts::{GRAVITY, Limit};

use super::*;

in_both!(
    a_turned_box_falls_past_a_ledge,
    a_box_dropped_square_lands_upright,
    a_centred_hit_adds_no_spin,
    no_collision_adds_energy,
    a_table_stands,
    a_seam_between_flush_tiles_turns_nothing,
    a_row_of_balls_passes_an_impact_on,
    so_does_a_row_across_the_screen,
    a_low_rebound_is_as_high_as_it_should_be,
    a_ball_rolls_down_a_gentle_slope,
    a_box_past_its_tipping_point_falls,
    a_struck_body_meets_its_neighbour,
    a_large_body_does_not_press_a_small_one_into_the_floor,
    a_lossless_crowd_keeps_its_energy,
    the_limits_are_noted,
);

/// A world, and the same with so many other bodies in it that a frame has time for one round only.
fn alone_and_among_others<R: Real>(world: World<R>) -> [World<R>; 2] {
    let others = (0..60).map(|number| circle(20.0 + 8.25 * f64::from(number), 468.0, 4.0));
    [world.clone(), World { bodies: world.bodies.iter().copied().chain(others).collect(), ..world }]
}

fn a_turned_box_falls_past_a_ledge<R: Real>() {
    for (way, [width, height], degrees) in
        cases3([1.0, -1.0], [[20.0, 20.0], [8.0, 8.0], [60.0, 12.0]], [45.0, 10.0, 30.0, 80.0])
    {
        for (start, drift) in cases2((0..8).map(|step| 50.0 + 1.7 * f64::from(step)), [0.0, 1.0]) {
            let shape = turned(block::<R>(0.0, 0.0, width, height), degrees * way);
            let fall = |clearance: f64| {
                let x = 320.0 - way * (support(&shape, [1.0, 0.0]) + clearance);
                let thrown = moving(Body { at: [x, start].map(R::of), ..shape }, [0.0, drift]);
                let mut world = world([thrown, fixed(block(320.0 + 50.0 * way, 330.0, 100.0, 20.0))]);
                while at(&world.bodies[0])[1] < 400.0 && speeds(&world.bodies[0])[2] == 0.0 {
                    world.step();
                }
                speeds(&world.bodies[0])
            };
            assert!(
                matches!(fall(2.0), [0.0, _, 0.0]) && fall(-1.0)[2] != 0.0,
                "{width} at {degrees} from {start}"
            );
        }
    }
}

fn a_box_dropped_square_lands_upright<R: Real>() {
    for ([width, height], x, drop) in
        cases3([[10.0, 40.0], [8.0, 100.0], [24.0, 24.0], [90.0, 9.0]], [320.0, 77.7], [3.0, 50.0, 311.3])
    {
        for (degrees, bounce) in cases2([0.0, 180.0], [0.0, 0.3, 0.8]) {
            let dropped = turned(block(x, 472.0 - height / 2.0 - drop, width, height), degrees);
            let body = after(600, World::<R> { bounce: R::of(bounce), ..world([dropped]) }).bodies[0];
            let lean = (body.angle.exact() - degrees).to_radians().sin();
            assert!(
                (at(&body)[0] - x).abs() < 1.0 && lean.abs() < 0.002,
                "{width} from {drop} at {bounce}: {body:?}"
            );
        }
    }
}

fn a_centred_hit_adds_no_spin<R: Real>() {
    for ([width, height], post, way) in
        cases3([[100.0, 8.0], [128.0, 128.0], [10.0, 40.0]], [12.0, 8.0, 200.0], [1.0, -1.0])
    {
        for (speed, x) in cases2([5.0, 1.5, 13.3], [320.0, 201.4]) {
            let plank = moving(
                block(x, 240.0 - way * (height / 2.0 + 20.0 + 3.2 * speed), width, height),
                [0.0, way * speed],
            );
            let start = weightless::<R>(1.0, [plank, fixed(block(x, 240.0, post, 40.0))]);
            let body = after(6, World { friction: R::zero(), ..start }).bodies[0];
            assert_near(speeds(&body)[1], -way * speed, 0.001);
            assert!(body.spin().abs() < 0.01, "{width} on {post} at {speed}: {}", body.spin());
        }
    }
}

fn no_collision_adds_energy<R: Real>() {
    let mut between = dice(1);
    for case in 0..1500 {
        let bodies = [(290.0, 1.0), (350.0, -1.0), (400.0, -1.0)].map(|(x, way)| {
            let (y, width, height) = (between(225.0, 255.0), between(8.0, 33.0), between(8.0, 33.0));
            let body =
                if between(0.0, 1.0) < 0.3 { circle(x, y, width / 2.0) } else { block(x, y, width, height) };
            let (angle, spin) =
                if case % 2 == 0 { (0.0, 0.0) } else { (between(0.0, 360.0), between(-6.0, 6.0)) };
            moving(turned(body, angle), [way * between(0.0, 6.0), between(-0.5, 0.5)]).spinning(spin)
        });
        let mut world = World { friction: R::of([0.0, 0.5, 2.0][case % 3]), ..weightless::<R>(1.0, bodies) };
        for _ in 0..25 {
            let before = energy(&world);
            world.step();
            assert!(energy(&world) < 1.001 * before, "case {case}: {}", energy(&world) / before);
        }
    }
}

fn a_table_stands<R: Real>() {
    for (x, top, leg) in cases3(
        [320.0, 100.3],
        [[128.0, 128.0], [128.0, 8.0], [60.0, 90.0]],
        [[8.0, 8.0], [8.0, 40.0], [20.0, 12.0]],
    ) {
        for way in [1.0, -1.0] {
            let legs = [-way, way].map(|side| {
                block(x + side * (top[0] / 2.0 - 2.0 - leg[0] / 2.0), 472.0 - leg[1] / 2.0, leg[0], leg[1])
            });
            let start =
                world::<R>(legs.into_iter().chain([block(x, 472.0 - leg[1] - top[1] / 2.0, top[0], top[1])]));
            let end = after(3000, start.clone());
            for (was, is) in start.bodies.iter().map(at).zip(end.bodies.iter().map(at)) {
                assert!(
                    (is[0] - was[0]).hypot(is[1] - was[1]) < 1.0,
                    "{top:?} on {leg:?}: from {was:?} to {is:?}"
                );
            }
        }
    }
}

fn a_seam_between_flush_tiles_turns_nothing<R: Real>() {
    for (way, size, [vx, vy]) in cases3([1.0, -1.0], [20.0, 8.0, 50.0], [[6.0, 4.0], [2.0, 9.0], [14.0, 1.0]])
    {
        for (bounce, is_circle, crowd) in cases3([0.0, 0.3], [true, false], [0, 1]) {
            let turned = (0..16).filter(|step| {
                // It lands in its fifth frame, from 13 pixels before the seam to 2 after it.
                let (time, before) = (4.0 + f64::from(*step) * 0.37 % 1.0, f64::from(13 - step));
                let x = 320.0 - way * (before + vx * time + if is_circle { 0.0 } else { size / 2.0 });
                let y = 384.0 - size / 2.0 - vy * time - GRAVITY * time * time / 2.0;
                let shot = moving(Body { is_circle, ..block(x, y, size, size) }, [way * vx, vy]);
                let [left, right] = [192.0, 448.0].map(|x| fixed(block(x, 400.0, 256.0, 32.0)));
                let start =
                    World { friction: R::zero(), bounce: R::of(bounce), ..world::<R>([shot, left, right]) };
                (speeds(&after(10, alone_and_among_others(start)[crowd].clone()).bodies[0])[0] - way * vx)
                    .abs()
                    > 0.01
            });
            assert!(
                turned.count() <= 2,
                "{size} at {vx}, bounce {bounce}, circle {is_circle}, crowd {crowd}"
            );
        }
    }
}

fn a_row_of_balls_passes_an_impact_on<R: Real>() {
    for (way, radius, speed) in cases3([1.0, -1.0], [10.0, 4.0, 23.0], [2.0, 0.5, 11.0]) {
        for (lifted, is_reversed, crowd) in cases3([1, 2], [false, true], [0, 1]) {
            let mut balls = Vec::from_iter((0..5).map(|number| {
                let x =
                    2.0 * radius * f64::from(number - 2) - if number < lifted { 2.3 * speed } else { 0.0 };
                moving(
                    circle(320.0 + way * x, 240.0, radius),
                    [if number < lifted { way * speed } else { 0.0 }, 0.0],
                )
            }));
            if is_reversed {
                balls.reverse();
            }
            let start = World { friction: R::zero(), ..weightless::<R>(1.0, balls) };
            let end = after(8, alone_and_among_others(start)[crowd].clone());
            for (number, ball) in (0..).zip(&end.bodies[..5]) {
                let leaves = if is_reversed { number < lifted } else { number >= 5 - lifted };
                let expected = if leaves { way * speed } else { 0.0 };
                assert!(
                    (speeds(ball)[0] - expected).abs() < 0.002 * speed,
                    "{lifted} of {radius} at {speed}, ball {number}"
                );
            }
        }
    }
}

fn so_does_a_row_across_the_screen<R: Real>() {
    for way in [1.0, -1.0] {
        let row = (0..60).map(|number| circle(320.0 + way * (8.0 * f64::from(number) - 240.0), 240.0, 4.0));
        let striker = moving(circle(320.0 - way * 260.0, 240.0, 4.0), [6.0 * way, 0.0]);
        let end = after(6, weightless::<R>(1.0, [striker].into_iter().chain(row)));
        assert_near(speeds(&end.bodies[60])[0], 6.0 * way, 0.002);
        assert!(end.bodies[..60].iter().all(|ball| speeds(ball)[0].abs() < 0.01));
    }
}

fn a_low_rebound_is_as_high_as_it_should_be<R: Real>() {
    for (height, bounce, is_circle) in cases3([10.0, 11.3, 37.0, 300.0], [0.5, 0.8, 1.0], [true, false]) {
        let ball = Body { is_circle, ..block(200.0, 460.0 - height, 24.0, 24.0) };
        let mut world = World::<R> { bounce: R::of(bounce), ..world([ball]) };
        while speeds(&world.bodies[0])[1] >= 0.0 {
            world.step();
        }
        let apex = 460.0 - at(&world.bodies[0])[1] + speeds(&world.bodies[0])[1].powi(2) / (2.0 * GRAVITY);
        assert_near(apex, bounce * bounce * height, 0.03);
    }
}

fn a_ball_rolls_down_a_gentle_slope<R: Real>() {
    for (degrees, radius) in cases2([2.0_f64, -2.0, 1.0, -0.5], [4.0, 12.0, 50.0]) {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let ball = circle(320.0 + (6.0 + radius) * sin, 240.0 - (6.0 + radius) * cos, radius);
        let end = after(200, world::<R>([ball, fixed(turned(block(320.0, 240.0, 560.0, 12.0), degrees))]));
        assert_near(speeds(&end.bodies[0])[0], 2.0 / 3.0 * GRAVITY * sin * 200.0, 0.03);
    }
}

fn a_box_past_its_tipping_point_falls<R: Real>() {
    for ([width, height], way, past) in
        cases3([[10.0_f64, 40.0], [30.0, 60.0], [8.0, 128.0]], [1.0, -1.0], [0.5, -0.5])
    {
        let shape =
            turned(block::<R>(0.0, 0.0, width, height), way * (width.atan2(height).to_degrees() + past));
        let body = Body { at: [320.0, 472.0 - support(&shape, [0.0, 1.0])].map(R::of), ..shape };
        let rests_at = 472.0 - if past > 0.0 { width } else { height } / 2.0;
        assert_near(at(&after(900, world([body])).bodies[0])[1], rests_at, 0.001);
    }
}

fn a_struck_body_meets_its_neighbour<R: Real>() {
    for (way, gap, start) in cases3([1.0, -1.0], [0.7, 3.0, 6.0], (0..16).map(f64::from)) {
        for is_circle in [true, false] {
            let small = |x: f64| Body { is_circle, ..block(320.0 + way * x, 240.0, 8.0, 8.0) };
            let mut world = weightless::<R>(
                1.0,
                [moving(small(-20.0 - start), [16.0 * way, 0.0]), small(0.0), small(8.0 + gap)],
            );
            for _ in 0..5 {
                world.step();
                let [first, second, third] = [0, 1, 2].map(|body| way * at(&world.bodies[body])[0]);
                assert!(second - first > 5.9 && third - second > 5.9, "{gap} from {start}");
            }
            assert_near(speeds(&world.bodies[2])[0], 16.0 * way, 0.002);
        }
    }
}

fn a_large_body_does_not_press_a_small_one_into_the_floor<R: Real>() {
    for (is_circle, large, drop) in cases3([true, false], [128.0, 60.0], [20.0, 150.0, 317.0]) {
        let small = Body { is_circle, ..block(320.0, 468.0, 8.0, 8.0) };
        let mut world = world::<R>([small, block(320.0, 464.0 - large / 2.0 - drop, large, large)]);
        for _ in 0..150 {
            world.step();
            assert!(beyond_walls(&world.bodies[0]) < 1.0, "{large} from {drop}");
        }
        assert!(overlap(&world.bodies[0], &world.bodies[1]) < 1.0, "{large} from {drop}");
    }
}

fn a_lossless_crowd_keeps_its_energy<R: Real>() {
    for (seed, is_circle) in cases2([1, 2], [true, false]) {
        let mut between = dice(seed);
        let crowd = (0..40).map(|number| {
            let (x, y, size) = (
                60.0 + 70.0 * f64::from(number % 8),
                60.0 + 80.0 * f64::from(number / 8),
                between(24.0, 40.0),
            );
            moving(Body { is_circle, ..block(x, y, size, size) }, [between(-2.0, 2.0), between(-2.0, 2.0)])
        });
        let start = World { friction: R::zero(), ..weightless::<R>(1.0, crowd) };
        // A box loses a little whenever one point of a contact strikes and the other only stops.
        assert_near(energy(&after(900, start.clone())), energy(&start), if is_circle { 0.002 } else { 0.15 });
    }
}

fn the_limits_are_noted<R: Real>() {
    let hammer = |speed: f64| moving(circle(200.0, 240.0, 60.0), [speed, 0.0]);
    let [alone, among_others] =
        alone_and_among_others(weightless::<R>(1.0, [hammer(7.5), circle(265.0, 240.0, 4.0)]));
    assert_eq!([after(2, alone).reached, after(2, among_others).reached], [0, Limit::Knock as u8]);
    assert_eq!(
        after(2, weightless::<R>(1.0, [hammer(12.0), circle(290.0, 240.0, 20.0)])).reached,
        Limit::Speed as u8
    );
    assert_eq!(
        after(1, world::<R>([block(320.0, 240.0, 20.0, 20.0); 40])).reached,
        Limit::Crowd as u8 + Limit::Overlap as u8
    );
}
