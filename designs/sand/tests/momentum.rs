//! The update with momentum, from scene files to the RTL.

use fastrand::Rng;
use sandgate_base::geometry::Point;
use sandgate_sand::facts::RuleSet;
use sandgate_sand::model::World;

use crate::common::{Desk, project, replace, with_edits};
use crate::sand::draft::Draft;
use crate::sand::random;

const GALLERY: &str = "dam-break water-tower wave-tank kettle tinderbox downfall splash festival";
/// Scenes that go wrong without momentum.
const MOTION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/designs/sand/tests/data/motion");

/// Where an element is at the end of one of those.
fn ending(scene: &str, element: &str) -> Vec<Point> {
    let desk = Desk::new();
    desk.sandgate(&format!("sim '{MOTION}/{scene}.toml' --rules momentum --engine model --out .")).exits(0);
    let (world, element) =
        (saved_world(&desk), RuleSet::built_in("momentum").unwrap().element(element).unwrap());
    Point::all().filter(|point| world.get(*point) == element).collect()
}

fn saved_world(desk: &Desk) -> World {
    Draft::parse_in(&desk.path(""), "rules = 'momentum'\nimage = 'world.png'").unwrap().stage.image
}

#[test]
fn a_drop_does_not_cross_the_screen() {
    assert!(matches!(ending("drop", "water")[..], [Point { x: 312..=328, y: 478 }]));
}

#[test]
fn sand_sinks_in_oil() {
    let sand = ending("sand-on-oil", "sand");
    assert!(sand.len() == 800 && sand.iter().all(|grain| grain.y > 450));
}

#[test]
fn a_stream_leaves_a_shelf_by_both_ends() {
    let water = ending("shelf", "water");
    let (left, right) = water.iter().filter(|it| it.y > 300).partition::<Vec<&Point>, _>(|it| it.x < 320);
    println!("{} to the left and {} to the right", left.len(), right.len());
    assert!(left.len().min(right.len()) > 100, "{} and {}", left.len(), right.len());
}

#[test]
fn a_thin_v_holds_its_water() {
    let water = ending("thin-vee", "water");
    assert!(water.len() == 1600 && water.iter().all(|it| it.y < it.x.min(639 - it.x)));
}

#[test]
fn water_rises_in_the_far_arm_of_a_u() {
    let water = ending("u-tube", "water");
    let [near, far] = [220, 380].map(|x| water.iter().filter(|it| it.x == x).count());
    assert!(near.abs_diff(far) <= 3 && near > 200, "{near} and {far}");
}

#[test]
fn the_rtl_agrees_on_every_rule_and_in_mid_gallery() {
    let desk = Desk::new();
    desk.sandgate("check --rules momentum --frames 6 --require-coverage").exits(0);
    desk.sandgate("diff downfall dam-break --from 140 --frames 142").exits(0);
    desk.sandgate("diff momentum-random --slice --jobs 2 --seed 3").passes_in_slices();
}

#[test]
fn a_saved_world_keeps_its_velocities_on_either_engine() {
    let desk = Desk::new();
    for (engine, out) in [("model", "."), ("rtl", "rtl")] {
        desk.sandgate(&format!("sim momentum-random --frames 2 --engine {engine} --out {out}")).exits(0);
    }
    assert!(["world.png", "screen.png"].iter().all(|it| desk.bytes(it) == desk.bytes(&format!("rtl/{it}"))));
    let played = Draft::parse(include_str!("../scenes/momentum-random.toml")).unwrap().game_at(2);
    assert!(saved_world(&desk) == *played.world());
    assert!(Point::all().filter(|point| played.world().cell(*point).state != 0).count() > 10_000);
}

#[test]
fn a_saved_spout_pours_the_same_under_rules_with_other_codes() {
    let desk = Desk::new();
    desk.write(
        "spout.toml",
        "rules = 'momentum'\nframes = 9\nfaucets = [0, 0, 0, 0]
        paint = [{ element = 'spout', rect = [99, 99, 9, 2] }, { element = 'water', rect = [99, 98, 9, 1] }]",
    );
    desk.sandgate("sim spout.toml --engine model --out .").exits(0);
    let added = "{ name = 'dust', color = '#123456', motion = 'powder', tags = 'loose' }, { name = \"sand\"";
    desk.write(
        "mine.toml",
        replace(&RuleSet::built_in("momentum").unwrap().source, "{ name = \"sand\"", added),
    );
    let Draft { stage, .. } =
        Draft::parse_in(&desk.path(""), "rules = 'mine.toml'\nimage = 'world.png'").unwrap();
    assert_eq!(stage.image.cell(Point::new(100, 99)).state, stage.rules.element("water").unwrap().0);
}

#[test]
fn a_wrong_velocity_is_named_before_any_cell_has_strayed() {
    let desk = Desk::new();
    let fault = ("Loose_Forces", "? given", "? given ^ 8'd1");
    with_edits(project("momentum", "de2"), &[fault]).save(&desk.path("project"), false).unwrap();
    desk.sandgate("check --rtl project").exits(1).says("frame 1: cell").says("Shrunk to");
}

#[test]
fn a_fault_in_the_pressure_field_names_its_block() {
    let desk = Desk::new();
    let fault = ("Link_Estimate", "GRAVITY = 15'd223", "GRAVITY = 15'd224");
    with_edits(project("momentum", "de2"), &[fault]).save(&desk.path("project"), false).unwrap();
    desk.write(
        "drop.toml",
        "faucets = [0, 0, 0, 0]\npaint = [{ element = 'water', rect = [80, 160, 8, 8] }]",
    );
    let run = desk.sandgate("diff drop.toml --rtl project --frames 1").exits(1);
    run.says("the pressure field differs in block (10, 20), whose top left cell is (80, 160)");
}

#[test]
#[ignore = "make test-slow"]
fn slow_the_gallery_and_random_rules_agree_on_lanes() {
    let desk = Desk::new();
    print!("{}", desk.sandgate(&format!("diff {GALLERY} --engine lanes")).passes_in_slices().stdout);
    let rng = &mut Rng::with_seed(7);
    let rules = random::rules_with_momentum(rng, 20);
    let (image, mut scene) = (random::world(rng, &rules), random::play(rng, &rules, 200));
    scene.stage.image = image;
    desk.write("play.toml", scene.to_toml());
    desk.sandgate("diff play.toml --engine lanes").passes_in_slices();
}

#[test]
fn a_comment_does_not_make_other_rules() {
    let rules = RuleSet::built_in("momentum").unwrap();
    let (design, text) = (sandgate_sand::Sand(rules.clone()), &rules.source);
    assert!(sandgate::Variants::means(&design, &format!("# Mine.\n\n{text}")));
    assert!(!sandgate::Variants::means(&design, &RuleSet::built_in("pyro").unwrap().source));
}
