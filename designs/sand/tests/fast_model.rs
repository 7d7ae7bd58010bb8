//! The model's fast path gives the plain loop's cells, for any rules and any world.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sandgate_sand::Stage;
use sandgate_sand::facts::RuleSet;
use sandgate_sand::model::Method;

use crate::sand::draft::Draft;
use crate::sand::random;

fn assert_methods_agree(scene: &Draft) {
    let mut games =
        [Method::Plain, Method::Fast, Method::Portable].map(|method| scene.game_at(0).using(method));
    for frame in 1..=scene.script.frames {
        games.iter_mut().for_each(|game| scene.advance(game, frame));
        let [plain, fast, portable] = games.each_ref().map(|game| game.world());
        assert!(plain == fast && plain == portable, "frame {frame} under\n{}", scene.stage.rules.source);
    }
}

fn any_rules(rng: &mut Rng) -> RuleSet {
    match rng.usize(..6) {
        0 => RuleSet::built_in(random::pick(rng, &["classic", "pyro", "momentum"])).unwrap(),
        1 | 2 => {
            let count = random::pick(rng, &[6, 12, 32]);
            random::rules_with_momentum(rng, count)
        }
        _ => {
            let count = random::pick(rng, &[3, 6, 16, 17, 64]);
            random::rules(rng, count)
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn in_a_random_world(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let rules = any_rules(rng);
        assert_methods_agree(&Draft::new(4, Stage { image: random::world(rng, &rules), ..Stage::blank(rules) }));
    }

    /// Nothing is painted after frame 0 and the faucets are off, so a chunk wakes only when a neighbour disturbs it.
    #[test]
    fn while_chunks_sleep_and_wake_each_other(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let rules = any_rules(rng);
        let patches = (0..60).map(|_| random::patch(rng, &rules)).collect();
        assert_methods_agree(&Draft::new(30, Stage { faucets: [0; 4], paints: [(0, patches)].into(), ..Stage::blank(rules) }));
    }
}

#[test]
fn under_random_play() {
    for (seed, name, frames) in [(1, "classic", 120), (2, "pyro", 120), (3, "momentum", 60)] {
        assert_methods_agree(&random::play(
            &mut Rng::with_seed(seed),
            &RuleSet::built_in(name).unwrap(),
            frames,
        ));
    }
}
