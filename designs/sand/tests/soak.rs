//! Long runs, for `make soak`.

use fastrand::Rng;
use sandgate_sand::facts::RuleSet;

use crate::common::Desk;
use crate::sand::random;

fn passes(desk: &Desk, arguments: &str) {
    print!("{}", desk.sandgate(arguments).passes_in_slices().stdout);
}

#[test]
#[ignore = "takes minutes: make soak"]
fn a_hundred_thousand_frames_of_random_play() {
    let desk = Desk::new();
    desk.write("soak.toml", random::play(&mut Rng::with_seed(2010), &RuleSet::default(), 100_000).to_toml());
    passes(&desk, "diff soak.toml --engine lanes");
}

#[test]
#[ignore = "takes minutes: make soak"]
fn the_other_designs_at_random_and_in_their_galleries() {
    let desk = Desk::new();
    for design in ["--rules pyro", "--design waterfall", "--design bodies"] {
        passes(&desk, &format!("check {design} --frames 2400"));
    }
    passes(&desk, "diff waterfall pyramid dominoes ball-pit ramp squares --engine lanes");
    passes(&desk, "diff waterfall-self-test --netlist");
}
