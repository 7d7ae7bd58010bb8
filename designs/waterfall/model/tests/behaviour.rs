//! The waterfall's model against formulas.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sandgate_base::Input;
use waterfall_facts::{MAX_SOLIDS, PER_PIXEL, PER_SPEED, Rect, Settings, TOP_SPEED, WHOLE};
use waterfall_model::{Particle, Waterfall};

/// No source, no chance and nothing in the way.
const BARE: Settings = Settings {
    particles: 0,
    scatter: 0,
    bar: Rect::new([0, 0, 1, 1]),
    solids: [Rect::EMPTY; MAX_SOLIDS],
    ..Settings::DEFAULT
};
const WEIGHTLESS: Settings = Settings { gravity: 0, keep: [WHOLE; 2], ..BARE };

fn particle(at: [i32; 2], velocity: [f64; 2]) -> Particle {
    let velocity = velocity.map(|speed| (speed * f64::from(PER_SPEED)) as i32);
    Particle { at: at.map(|pixel| pixel * PER_PIXEL), velocity, is_blue: true }
}

fn start(mut settings: Settings, solids: &[[i32; 4]], placed: &[Particle]) -> Waterfall {
    settings.placed = placed.len() as i32;
    settings.solids.iter_mut().zip(solids).for_each(|(solid, rect)| *solid = Rect::new(*rect));
    Waterfall::new(settings, placed)
}

/// The first particle after each frame, for as long as it lives.
fn flight(mut waterfall: Waterfall) -> impl Iterator<Item = Particle> {
    std::iter::from_fn(move || {
        waterfall.advance(&Input::default());
        waterfall.slots[0]
    })
}

fn speed(particle: Particle) -> [f64; 2] {
    particle.velocity.map(|speed| f64::from(speed) / f64::from(PER_SPEED))
}

fn pixel(particle: &Particle) -> [i32; 2] {
    particle.at.map(|position| position / PER_PIXEL)
}

fn holds(rect: &Rect, [x, y]: [i32; 2]) -> bool {
    (rect.left..=rect.right).contains(&x) && (rect.top..=rect.bottom).contains(&y)
}

#[test]
fn the_fall_nears_its_terminal_speed_as_the_formula_says() {
    for first in [0.0, 20.0] {
        let speeds: Vec<f64> =
            flight(start(BARE, &[], &[particle([99, 0], [0.0, first])])).map(|it| speed(it)[1]).collect();
        assert!(speeds.len() > 30);
        for (frame, found) in (1..).zip(speeds) {
            let expected = 11.0 + (first - 11.0) * 0.9_f64.powi(frame);
            assert!((found - expected).abs() < 0.03, "frame {frame}: {found} is not {expected}");
        }
    }
}

#[test]
fn vx_decays_by_its_drag_and_ends_at_zero() {
    for first in [8.0, -8.0, 0.1] {
        let settings = Settings { gravity: 0, ..BARE };
        let flown: Vec<Particle> =
            flight(start(settings, &[], &[particle([320, 99], [first, 0.0])])).take(200).collect();
        for (frame, found) in (1..).zip(&flown) {
            assert!(
                (speed(*found)[0] - first * 0.97_f64.powi(frame)).abs() < 0.04,
                "frame {frame}: {found:?}"
            );
        }
        let distance = f64::from(pixel(&flown[199])[0] - 320);
        assert_eq!(flown[199].velocity, [0, 0]);
        // Rounding toward zero cuts the slow tail short.
        assert!((distance - first * 0.97 / 0.03).abs() < 3.0 + 0.02 * distance.abs(), "it went {distance}");
    }
}

#[test]
fn a_bounce_keeps_its_faces_share_and_flips_the_colour() {
    let room = [[100, 100, 41, 1], [100, 140, 41, 1], [100, 100, 1, 41], [140, 100, 1, 41]];
    for (before, after) in [
        ([8.0, 1.0], [-4.0, 1.0]),
        ([-8.0, 1.0], [4.0, 1.0]),
        ([1.0, 10.0], [1.0, -3.0]),
        ([1.0, -10.0], [1.0, 3.0]),
        ([10.0, 10.0], [-5.0, -3.0]),
    ] {
        let bounced =
            flight(start(WEIGHTLESS, &room, &[particle([120, 120], before)])).find(|it| !it.is_blue).unwrap();
        assert!(
            speed(bounced).iter().zip(after).all(|(found, expected)| (found - expected).abs() < 0.004),
            "{bounced:?}"
        );
    }
    let colours =
        flight(start(WEIGHTLESS, &room, &[particle([120, 120], [30.0, 0.0])])).take(12).map(|it| it.is_blue);
    let mut colours: Vec<bool> = colours.collect();
    colours.dedup();
    assert_eq!(colours, [false, true, false]);
}

#[test]
fn a_particle_that_rests_or_leaves_is_gone_and_a_placed_one_stays_gone() {
    let ways = [[0.0, 0.0], [-30.0, -9.0], [30.0, -9.0], [0.0, -32.0]];
    let settings = Settings { particles: 10, flow: 10, ..BARE };
    let mut waterfall =
        start(settings, &[[300, 90, 40, 1]], &ways.map(|velocity| particle([320, 50], velocity)));
    (0..60).for_each(|_| waterfall.advance(&Input::default()));
    assert_eq!(waterfall.slots[..4], [None; 4]);
    assert!(
        waterfall.slots[4..14].iter().any(Option::is_some)
            && waterfall.slots[14..].iter().all(Option::is_none)
    );
}

#[test]
fn the_fall_is_steady_and_keeps_80_000_alive() {
    let mut waterfall = Waterfall::new(Settings::DEFAULT, &[]);
    for frame in 1..=400 {
        let before = waterfall.slots.clone();
        waterfall.advance(&Input::default());
        let pairs = || before.iter().zip(&waterfall.slots);
        let births = pairs().filter(|(was, is)| was.is_none() && is.is_some()).count();
        assert!((480..=689).contains(&births), "{births} births in frame {frame}");
        assert!(frame < 150 || waterfall.live() >= 80_000, "{} live in frame {frame}", waterfall.live());
        let unchanged = pairs().filter(|(was, is)| was.is_some() && was == is).count();
        assert_eq!(unchanged, 0, "frame {frame}");
    }
}

#[test]
fn the_report_gives_the_settings_and_the_count() {
    let mut waterfall = Waterfall::new(Settings::DEFAULT, &[]);
    let lines = [&b"?"[..], b"D2", b"", b""].map(|typed| {
        waterfall.advance(&Input::default().with_serial(typed));
        waterfall.report()
    });
    assert!(lines[0].starts_with("w a s d move the bar") && lines[3].is_empty());
    assert_eq!(
        lines[2],
        "flow 721, gravity 563/512, bounce 2048/4096 and 1229/4096, bar 304,200 to 363,205, live 1410\r\n"
    );
}

fn swarm(x: std::ops::Range<i32>, y: std::ops::Range<i32>) -> impl Strategy<Value = Vec<Particle>> {
    let [x, y] = [x, y].map(|pixels| pixels.start * PER_PIXEL..pixels.end * PER_PIXEL);
    let one = (x, y, -TOP_SPEED..=TOP_SPEED, -TOP_SPEED..=TOP_SPEED);
    prop::collection::vec(
        one.prop_map(|(x, y, vx, vy)| Particle { at: [x, y], velocity: [vx, vy], is_blue: true }),
        200,
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_mirrored_scene_runs_as_its_mirror_image(
        placed in swarm(0..640, 0..300),
        solids in prop::collection::vec([0..500, 0..400, 1..140, 1..80], 8),
        moves in prop::collection::vec([-60_i16..60, -60_i16..60], 40),
    ) {
        let mirror = |it: Particle| Particle {
            at: [640 * PER_PIXEL - 1 - it.at[0], it.at[1]],
            velocity: [-it.velocity[0], it.velocity[1]],
            ..it
        };
        let flipped = |[x, y, width, height]: [i32; 4]| [640 - x - width, y, width, height];
        let with_bar = |bar| Settings { bar: Rect::new(bar), ..BARE };
        let bar = [171, 200, 61, 5];
        let mut one = start(with_bar(bar), &solids, &placed);
        let (solids, placed): (Vec<_>, Vec<_>) = (solids.into_iter().map(flipped).collect(), placed.into_iter().map(mirror).collect());
        let mut other = start(with_bar(flipped(bar)), &solids, &placed);
        for [dx, dy] in moves {
            one.advance(&Input::default().with_mouse([dx, dy]));
            other.advance(&Input::default().with_mouse([-dx, dy]));
            prop_assert!(one.slots.iter().map(|slot| slot.map(mirror)).eq(other.slots.iter().copied()));
        }
    }

    #[test]
    fn nothing_leaves_a_room_with_walls_of_one_pixel(
        placed in swarm(201..240, 201..240),
        [width, height] in [42..120, 42..120],
    ) {
        let walls = [[200, 200, width, 1], [200, 199 + height, width, 1], [200, 200, 1, height], [199 + width, 200, 1, height]];
        let inside = Rect::new([201, 201, width - 2, height - 2]);
        let mut waterfall = start(Settings { bounce: [WHOLE; 2], scatter: WHOLE, ..WEIGHTLESS }, &walls, &placed);
        for _ in 0..60 {
            waterfall.advance(&Input::default());
            prop_assert!(waterfall.slots[..200].iter().flatten().all(|it| holds(&inside, pixel(it))));
        }
        prop_assert!(waterfall.live() >= 195);
    }

    /// The bar spans the screen, so a particle could change sides only by passing through it.
    #[test]
    fn nothing_passes_or_enters_a_thin_moving_bar(
        placed in swarm(0..640, 0..480),
        axis in 0..2_usize,
        moves in prop::collection::vec(-120_i16..120, 12),
    ) {
        let bar = Rect::new([[320, 0, 1, 480], [0, 240, 640, 1]][axis]);
        let side = |it: &Particle, bar: Rect| pixel(it)[axis].cmp(&[bar.left, bar.top][axis]);
        let mut waterfall = start(Settings { bar, ..WEIGHTLESS }, &[], &placed);
        for distance in moves {
            waterfall.advance(&Input::default().with_mouse([distance; 2]));
            let now = waterfall.controls.settings.bar;
            for (was, is) in placed.iter().zip(&waterfall.slots) {
                prop_assert!(is.is_none_or(|is| side(&is, now) == side(was, bar) && !holds(&now, pixel(&is))));
            }
        }
    }
}

#[test]
fn the_bar_carries_what_it_meets_and_crushes_it_only_against_a_solid() {
    let settings = Settings { bar: Rect::new([100, 100, 20, 20]), ..WEIGHTLESS };
    let placed = [[130, 105], [130, 115], [110, 110]].map(|at| particle(at, [0.0; 2]));
    let mut waterfall = start(settings, &[[150, 112, 1, 8]], &placed);
    waterfall.advance(&Input::default().with_mouse([80, 0]));
    assert_eq!(waterfall.slots[..3], [Some(particle([200, 105], [0.0; 2])), None, None]);
}

#[test]
fn no_particle_of_the_flowing_fall_is_inside_anything_while_the_bar_leaps() {
    let mut waterfall = Waterfall::new(Settings::DEFAULT, &[]);
    for frame in 0..120 {
        let leap = [[-97, 41], [3, 70], [150, -13], [-255, -255], [201, 160]][frame % 5];
        waterfall.advance(&Input::default().with_mouse(leap).with_serial(if frame % 31 == 0 {
            b"=]b"
        } else {
            b""
        }));
        let Settings { solids, bar, .. } = waterfall.controls.settings;
        let is_inside = |it: &Particle| solids.iter().chain([&bar]).any(|rect| holds(rect, pixel(it)));
        assert!(!waterfall.slots.iter().flatten().any(is_inside), "frame {frame}");
    }
}

#[test]
fn particles_that_fall_straight_down_go_left_and_right_alike() {
    let settings = Settings { scatter: Settings::DEFAULT.scatter, ..BARE };
    let mut waterfall = start(settings, &[[0, 105, 640, 9]], &[particle([320, 100], [0.0, 9.0]); 992]);
    waterfall.advance(&Input::default());
    let kicks = Vec::from_iter(waterfall.slots.iter().flatten().map(|landed| landed.velocity[0]));
    let [left, right] = [-1, 1].map(|way| kicks.iter().filter(|kick| kick.signum() == way).count());
    // That is three standard deviations of a fair coin.
    assert!(left + right == 992 && left.abs_diff(right) < 95, "{left} go left, and {right} right");
}
