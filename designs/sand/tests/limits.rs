//! The hardware at a rule file's limits: 64 elements, 512 rules, and 32 draws to seed between two rows.

use sandgate_sand::facts::RuleSet;

use crate::common::Desk;

const RULES: usize = 512;
const DRAWS: usize = 32;
/// Motion and paint take the first three draws.
const CHANCES: usize = DRAWS - 3;
const NAMED: [&str; 4] = ["blank", "wall", "ore", "gem"];
const OTHERS: usize = 64 - NAMED.len();
const ORE_CELLS: usize = 640 * 100;

fn other(number: usize) -> String {
    format!("e{}", number % OTHERS)
}

/// Ore meets a chance in every few rules, each with a draw of its own. Only the last rule makes a gem.
fn rule(number: usize) -> String {
    let to_come = RULES - 1 - number;
    let spacing = RULES / CHANCES;
    if to_come.is_multiple_of(spacing) && to_come / spacing < CHANCES {
        let product = if to_come == 0 { "gem".to_owned() } else { other(to_come / spacing) };
        return format!("{{ cell = 'ore', chance = '1/16', becomes = '{product}' }}");
    }
    let [cell, near, product] = [number, number / OTHERS, number + 1 + number / OTHERS].map(other);
    format!("{{ cell = '{cell}', near = '{near}', becomes = '{product}' }}")
}

fn rule_file() -> String {
    let names = NAMED.map(String::from).into_iter().chain((0..OTHERS).map(other));
    let elements =
        names.enumerate().map(|(code, name)| format!("{{ name = '{name}', color = '{code:06x}' }}"));
    format!(
        "edge = 'wall'\nfaucets = ['ore', 'ore', 'ore', 'ore']\ntroll_flame = 'ore'\nelement = [{}]\nrule = [{}]\n",
        elements.collect::<Vec<_>>().join(",\n"),
        (0..RULES).map(rule).collect::<Vec<_>>().join(",\n")
    )
}

/// A band of ore over an even mixture of the other elements.
fn scene() -> String {
    let mixture = (0..OTHERS).map(|number| {
        let density = 1.0 / (number + 1) as f64;
        format!("{{ element = '{}', rect = [0, 100, 640, 380], density = {density:.4} }},\n", other(number))
    });
    format!(
        "rules = 'rules.toml'\nframes = 1\npaint = [{}{{ element = 'ore', rect = [0, 0, 640, 100] }}]\n",
        mixture.collect::<String>()
    )
}

#[test]
fn the_last_rule_wins_the_last_draw_in_the_hardware_as_in_the_model() {
    let rules = RuleSet::parse("rules.toml", &rule_file()).unwrap();
    assert_eq!((rules.rules.len(), rules.dead_rules().count()), (RULES, 0));
    assert_eq!((rules.draws(), rules.rules[RULES - 1].draw), (DRAWS, DRAWS - 1));

    let desk = Desk::new();
    desk.write("rules.toml", rule_file());
    desk.write("scene.toml", scene());
    desk.sandgate("diff scene.toml").exits(0);

    // The hardware made the model's cells, so it made these gems.
    desk.sandgate("sim scene.toml --engine model --out seen").exits(0);
    let world = image::open(desk.path("seen/world.png")).unwrap().to_rgb8();
    let gem = rules.element("gem").unwrap();
    let gems = world.pixels().filter(|pixel| pixel.0 == [0, 0, gem.0]).count() as f64;
    let expected = ORE_CELLS as f64 * (15.0_f64 / 16.0).powi(CHANCES as i32 - 1) / 16.0;
    assert!((gems - expected).abs() < 4.0 * expected.sqrt(), "{gems} gems, where {expected:.0} are likely");
}
