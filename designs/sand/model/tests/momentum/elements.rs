//! The rule set's own elements.

use sand_facts::{Element, RuleSet};

use crate::FLOOR;
use crate::lab::{Lab, RULES, element, layer};

#[test]
fn it_has_every_key_of_pyro_and_two_codes_to_spare() {
    let pyro = RuleSet::built_in("pyro").unwrap();
    for spec in pyro.elements.iter().filter(|spec| spec.key.is_some()) {
        assert_eq!(RULES.elements[element(&spec.name).index()].key, spec.key, "{}", spec.name);
    }
    assert!(RULES.elements.len() + RULES.momentum().unwrap().foams().count() + 2 <= Element::LIMIT);
    assert_eq!(RULES.dead_rules().count(), 0);
}

#[test]
fn a_spout_pours_the_first_thing_that_touches_it() {
    let mut lab =
        Lab::new(&[FLOOR, ("spout", [100, 100, 9, 3]), ("salt", [104, 90, 1, 1]), ("oil", [104, 10, 1, 1])]);
    assert!(lab.run(200).count("salt") > 200 && lab.count("oil") == 1);
}

#[test]
fn acid_eats_brick_but_not_wall() {
    let mut lab = Lab::tank(&[("brick", layer(190, 10)), ("acid", layer(160, 30))]);
    lab.until(900, |lab| lab.count("brick") + lab.count("rubble") == 0);
    assert_eq!(lab.count("wall"), 42 * 102 - 40 * 100);
}
