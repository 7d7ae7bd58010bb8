//! Stacks, piles, ramps and single collisions.

use bodies_facts::{GRAVITY, MAX_CONTACTS};

use super::*;

in_both!(
    a_pyramid_stands,
    a_column_stands,
    a_heavy_ball_scatters_the_pyramid,
    a_fall_is_free,
    a_rebound_reaches_its_share_of_the_height,
    collisions_keep_momentum,
    a_box_holds_on_a_shallow_ramp_and_slides_on_a_steep_one,
    a_sliding_circle_rolls_at_two_thirds,
    thrown_bodies_stay_inside_and_come_to_rest,
    nothing_passes_a_thin_wall,
    a_turned_box_meets_the_end_of_a_wall,
    a_circle_goes_past_what_it_misses,
    a_circle_rolls_over_a_seam,
    bodies_that_overlap_part_gently,
    a_lossless_world_gains_no_energy,
    a_crowd_keeps_its_walls,
);

#[track_caller]
fn assert_stands<R: Real>(start: World<R>) {
    let mut now = start.clone();
    for frame in 0..3600 {
        now.step();
        for (was, is) in start.bodies.iter().map(at).zip(now.bodies.iter().map(at)) {
            assert!(
                (is[0] - was[0]).abs() < 0.5 && is[1] - was[1] < 2.0,
                "frame {frame}: from {was:?} to {is:?}"
            );
        }
    }
    assert!(!now.is_crowded && fastest(&now) < 0.01);
}

fn pyramid<R: Real>(centre: f64, pitch: f64) -> World<R> {
    let places = (0..15).flat_map(|row| (0..15 - row).map(move |place| (f64::from(row), f64::from(place))));
    world(places.map(|(row, place)| {
        block(centre + (place + row / 2.0 - 7.0) * pitch, 460.0 - 24.0 * row, 24.0, 24.0)
    }))
}

fn a_pyramid_stands<R: Real>() {
    assert_stands(pyramid::<R>(320.0, 24.0));
    let mut mirrored = pyramid::<R>(230.3, 26.5);
    mirrored.bodies.reverse();
    assert_stands(mirrored);
}

fn a_column_stands<R: Real>() {
    for (x, side, stagger) in
        [(320.0, 24.0, 0.0), (101.5, 24.0, 1.0), (620.0, 24.0, 0.0), (77.0, 9.0, 0.0), (400.0, 45.0, -2.0)]
    {
        let place = |row: i32| {
            block(x + stagger * f64::from(row % 3), 472.0 - side * (f64::from(row) + 0.5), side, side)
        };
        assert_stands(world::<R>((0..10).map(place)));
    }
}

fn a_heavy_ball_scatters_the_pyramid<R: Real>() {
    for way in [1.0, -1.0] {
        let mut start = pyramid::<R>(320.0, 25.0);
        start.bodies.push(moving(circle(320.0 - 255.0 * way, 300.0, 50.0), [15.0 * way, 0.0]));
        let end = after(300, start.clone());
        let distances = start
            .bodies
            .iter()
            .map(at)
            .zip(end.bodies.iter().map(at))
            .map(|(was, is)| (is[0] - was[0]).hypot(is[1] - was[1]));
        let scattered = distances.filter(|distance| *distance > 24.0).count();
        assert!(scattered > 25, "{scattered}");
    }
}

fn a_fall_is_free<R: Real>() {
    for gravity in [0.05, GRAVITY, 0.4] {
        let thrown = moving(block(100.0, 40.0, 30.0, 10.0), [3.0, -1.0]).spinning(4.0);
        let body = after(40, World::<R> { gravity: R::of(gravity), ..world([thrown]) }).bodies[0];
        assert_near(at(&body)[0], 220.0, 1e-4);
        assert_near(at(&body)[1], gravity * 40.0 * 40.0 / 2.0, 0.005);
        assert_near(speeds(&body)[1] + 1.0, gravity * 40.0, 0.002);
        assert_near(body.angle.exact(), 160.0, 0.001);
    }
}

fn a_rebound_reaches_its_share_of_the_height<R: Real>() {
    for bounce in [0.3, 0.5, 0.8, 1.0] {
        for (height, body) in [(300.0, circle(200.0, 160.0, 12.0)), (407.0, block(333.0, 53.0, 40.0, 24.0))] {
            let mut world = World::<R> { bounce: R::of(bounce), ..world([body]) };
            let frames = std::iter::repeat_with(|| {
                world.step();
                world.bodies[0]
            });
            let apex =
                frames.skip_while(|body| speeds(body)[1] > 0.0).find(|body| speeds(body)[1] > 0.0).unwrap();
            assert_near(460.0 - at(&apex)[1], bounce * bounce * height, 0.07);
        }
    }
}

fn collisions_keep_momentum<R: Real>() {
    let pairs: [[Body<R>; 2]; 5] = [
        [circle(250.0, 240.0, 10.0), circle(330.0, 240.0, 30.0)],
        [circle(250.0, 240.0, 4.0), block(350.0, 250.0, 128.0, 128.0)],
        [block(230.0, 240.0, 100.0, 100.0), circle(320.0, 240.0, 5.0)],
        [turned(block(250.0, 240.0, 40.0, 16.0), 25.0), turned(block(320.0, 252.0, 30.0, 60.0), -10.0)],
        [circle(250.0, 228.0, 14.0), circle(320.0, 245.0, 20.0)],
    ];
    for (number, [first, second]) in pairs.into_iter().enumerate() {
        for bounce in [0.0, 0.5, 1.0] {
            let start = weightless(bounce, [moving(first, [5.0, 0.0]), second]);
            let end = after(16, start.clone());
            let momentum =
                |axis: usize| end.bodies.iter().map(|body| area(body) * speeds(body)[axis]).sum::<f64>();
            assert_near(momentum(0), 5.0 * area(&first), 0.005);
            assert!(
                momentum(1).abs() < 0.025 * area(&first) && speeds(&end.bodies[1])[0] > 0.0,
                "pair {number}"
            );
            assert!(energy(&end) <= 1.001 * energy(&start), "pair {number}");
            if number == 0 {
                assert!((speeds(&end.bodies[1])[0] - speeds(&end.bodies[0])[0] - 5.0 * bounce).abs() < 0.01);
            }
        }
    }
}

fn a_box_holds_on_a_shallow_ramp_and_slides_on_a_steep_one<R: Real>() {
    for degrees in [20.0_f64, -20.0, 35.0, -35.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let load = turned(block(320.0 + 18.0 * sin, 240.0 - 18.0 * cos, 36.0, 24.0), degrees);
        let start = world::<R>([fixed(turned(block(320.0, 240.0, 560.0, 12.0), degrees)), load]);
        let slid = |frames| (at(&after(frames, start.clone()).bodies[1])[0] - at(&load)[0]) / cos;
        if degrees.abs() < 30.0 {
            assert!(slid(1200).abs() < 0.2);
        } else {
            assert_near(slid(80), GRAVITY * (sin - 0.5 * cos * sin.signum()) * 80.0 * 80.0 / 2.0, 0.03);
        }
    }
}

fn a_sliding_circle_rolls_at_two_thirds<R: Real>() {
    for (speed, radius) in [(6.0, 20.0), (-3.0, 4.0), (4.5, 64.0)] {
        let body = after(
            40,
            world::<R>([moving(circle(320.0 - 20.0 * speed, 472.0 - radius, radius), [speed, 0.0])]),
        )
        .bodies[0];
        assert_near(speeds(&body)[0], speed * 2.0 / 3.0, 0.005);
        assert_near(body.spin().to_radians() * radius, speed * 2.0 / 3.0, 0.005);
    }
}

/// 128 bodies on a grid, with sides of up to 30 and three of 110.
fn thrown<R: Real>(seed: u8) -> World<R> {
    let mut between = dice(seed);
    world((0..128).map(|number| {
        let ([x, y], least) = match number {
            125.. => ([120.0 + f64::from(number - 125) * 200.0, 90.0], 100.0),
            _ => ([32.0 + f64::from(number % 16) * 38.0, 450.0 - f64::from(number / 16) * 38.0], 8.0),
        };
        let [width, height] = [(); 2].map(|()| between(least, least + 18.0));
        let body =
            if between(0.0, 1.0) < 0.5 { circle(x, y, width / 2.0) } else { block(x, y, width, height) };
        moving(turned(body, between(0.0, 359.0)), [(); 2].map(|()| between(-12.0, 12.0)))
            .spinning(between(-10.0, 10.0))
    }))
}

fn thrown_bodies_stay_inside_and_come_to_rest<R: Real>() {
    for seed in 0..6 {
        let mut world = thrown::<R>(seed);
        let (first, mut last) = (energy(&world), f64::MAX);
        for frame in 0..1500 {
            world.step();
            let now = energy(&world);
            assert!(now < last + 0.005 * first, "seed {seed}, frame {frame}: {}", (now - last) / first);
            assert!(world.bodies.iter().all(|body| beyond_walls(body) < 6.0), "seed {seed}, frame {frame}");
            last = now;
        }
        assert!(fastest(&world) < 0.02, "seed {seed}: {}", fastest(&world));
        for (number, body) in world.bodies.iter().enumerate() {
            let deepest = world.bodies[..number]
                .iter()
                .map(|other| overlap(body, other))
                .fold(beyond_walls(body), f64::max);
            assert!(deepest < 1.0, "seed {seed}: body {number} is {deepest} deep");
        }
    }
}

fn nothing_passes_a_thin_wall<R: Real>() {
    for (wall_angle, start, body_angle) in (0..24).flat_map(|turn| {
        (0..16).map(move |step| (f64::from(turn * 15), f64::from(step), f64::from(step * 7)))
    }) {
        let (sin, cos) = wall_angle.to_radians().sin_cos();
        let [x, y] = [320.0 - (40.0 + start) * cos, 240.0 - (40.0 + start) * sin];
        let top = [cos, sin].map(|part| 16.0 * part / cos.abs().max(sin.abs()));
        for small in [circle(x, y, 4.0), turned(block(x, y, 8.0, 8.0), body_angle).spinning(start * 2.0)] {
            // The second has a body 300 times as heavy behind it.
            let hammer = moving(circle(x - 70.0 * cos, y - 70.0 * sin, 64.0), top);
            for others in [vec![], vec![hammer]] {
                let wall = fixed(turned(block(320.0, 240.0, 8.0, 440.0), wall_angle));
                let mut world = weightless::<R>(0.3, [wall, moving(small, top)].into_iter().chain(others));
                for _ in 0..8 {
                    world.step();
                    let [x, y] = at(&world.bodies[1]);
                    assert!(
                        (x - 320.0) * cos + (y - 240.0) * sin < -4.0,
                        "at {wall_angle} degrees, from {start}"
                    );
                }
            }
        }
    }
}

/// Each way that a shot can be mirrored, at each place in its frame.
fn shots() -> impl Iterator<Item = ([f64; 2], f64)> {
    let ways = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
    ways.into_iter().flat_map(|way| (0..16).map(move |start| (way, 60.0 + f64::from(start))))
}

fn a_turned_box_meets_the_end_of_a_wall<R: Real>() {
    for (([x, y], start), (angle, beyond)) in
        shots().flat_map(|shot| [(45.0, 0.0), (30.0, 2.0), (70.0, 3.0)].map(|it| (shot, it)))
    {
        let shot = moving(
            turned(block(320.0 - x * start, 240.0 + y * (100.0 + beyond), 8.0, 8.0), angle),
            [16.0 * x, 0.0],
        );
        let end = after(6, weightless::<R>(0.3, [fixed(block(320.0, 240.0, 8.0, 200.0)), shot]));
        assert!(speeds(&end.bodies[1])[0].abs() < 15.0, "from {start} at {angle} degrees");
    }
}

fn a_circle_goes_past_what_it_misses<R: Real>() {
    for ([x, y], start) in shots() {
        for obstacle in [
            fixed(block(320.0, 240.0, 40.0, 40.0)),
            block(320.0, 240.0, 8.0, 40.0),
            circle(320.0, 240.0, 20.0),
        ] {
            let speed = |clearance: f64| {
                let shot =
                    moving(circle(320.0 - x * start, 240.0 + y * (30.0 + clearance), 10.0), [16.0 * x, 0.0]);
                speeds(&after(8, weightless::<R>(0.3, [obstacle, shot])).bodies[1])
            };
            assert!(speed(0.5) == [16.0 * x, 0.0, 0.0] && speed(-2.0)[1] * y > 0.0, "from {start}");
        }
    }
}

fn a_circle_rolls_over_a_seam<R: Real>() {
    for (speed, start) in [1.0, 3.0, -10.0, 16.0]
        .into_iter()
        .flat_map(|speed| (0..8).map(move |start| (speed, f64::from(start))))
    {
        let ball = moving(circle(320.0 - speed * (6.0 + start / 8.0), 280.0, 10.0), [speed, 0.0])
            .spinning((speed / 10.0_f64).to_degrees());
        let [left, right] = [170.0, 470.0].map(|x| fixed(block(x, 300.0, 300.0, 20.0)));
        let end = after(12, world::<R>([left, right, ball])).bodies[2];
        assert_near(speeds(&end)[0], speed, 0.02);
        assert!((at(&end)[1] - 280.0).abs() < 0.5, "at {speed} from {start}");
    }
}

fn bodies_that_overlap_part_gently<R: Real>() {
    let shapes = [
        block::<R>(320.0, 240.0, 40.0, 40.0),
        circle(320.0, 240.0, 20.0),
        turned(block(323.0, 238.0, 60.0, 10.0), 40.0),
    ];
    for (first, second) in shapes.into_iter().flat_map(|first| shapes.map(|second| (first, second))) {
        let mut world = weightless(0.3, [first, second]);
        for _ in 0..120 {
            world.step();
            assert!(fastest(&world) < 1.0);
        }
        assert!(overlap(&world.bodies[0], &world.bodies[1]) < 0.5);
    }
}

fn a_lossless_world_gains_no_energy<R: Real>() {
    let mut world = World { bounce: R::of(1.0), friction: R::zero(), ..thrown::<R>(9) };
    let first = energy(&world);
    for frame in 0..900 {
        world.step();
        assert!(energy(&world) < 1.01 * first, "frame {frame}: {}", energy(&world) / first);
    }
}

/// They all start in one place, which is 8,128 pairs.
fn a_crowd_keeps_its_walls<R: Real>() {
    let mut world =
        world::<R>((0..128).map(|number| turned(block(320.0, 440.0, 20.0, 20.0), f64::from(number))));
    world.step();
    assert!(world.is_crowded && world.impulses.len() == MAX_CONTACTS);
    for _ in 0..900 {
        world.step();
        assert!(world.bodies.iter().all(|body| beyond_walls(body) < 3.0));
    }
    assert!(!world.is_crowded);
}
