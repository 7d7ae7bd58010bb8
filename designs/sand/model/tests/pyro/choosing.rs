//! The rule set as a whole, and how a player reaches its elements.

use sand_facts::controls::switch::SW_BOARD;
use sand_facts::{Element, RuleSet};
use sandgate_base::Input;

use crate::lab::{Lab, RULES, element};

/// States that only reactions make.
const TRANSIENT: &str = "fire3 fire2 fire1 ember blaze slag flare rocket star glitter \
                         blast1 blast2 blast3 blast4 blast5 blast6";

#[test]
fn pyro_starts_with_classic_and_leaves_two_codes_free() {
    for (code, classic) in RuleSet::default().iter() {
        let spec = &RULES.elements[code.index()];
        assert_eq!((&spec.name, spec.key), (&classic.name, classic.key.or(spec.key)));
    }
    assert!(RULES.elements.len() <= Element::LIMIT - 2);
}

#[test]
fn no_rule_is_dead_and_the_draws_are_few() {
    assert_eq!(RULES.dead_rules().map(|rule| rule.line).collect::<Vec<_>>(), []);
    println!("{} rules, {} draws", RULES.rules.len(), RULES.draws());
    assert!(RULES.draws() <= 12, "{} draws", RULES.draws());
}

#[test]
fn keys_reach_every_lasting_element_and_a_second_press_its_source() {
    let mut lab = Lab::new(&[]);
    let mut reached: Vec<Element> = TRANSIENT.split(' ').map(element).collect();
    for (code, spec) in RULES.iter() {
        let Some(key) = spec.key else { continue };
        for expected in [code, spec.source.unwrap_or(code)] {
            lab.0.advance(&Input::default().with_bytes(&[key.press(), key.release()].concat()));
            assert_eq!(lab.0.controls().element, expected, "key {}", key.name());
            reached.push(expected);
        }
    }
    for (code, spec) in RULES.iter() {
        assert!(reached.contains(&code), "no key selects {}", spec.name);
    }
}

#[test]
fn switches_reach_every_element() {
    let mut lab = Lab::new(&[]);
    for (code, _) in RULES.iter() {
        lab.0.advance(&Input::default().with_switches(1 << SW_BOARD | u32::from(code.0)));
        assert_eq!(lab.0.controls().element, code);
    }
}

#[test]
fn every_source_gives_the_element_whose_key_selects_it() {
    let named = [("spout", "water"), ("well", "oil"), ("weed", "plant")];
    let spouts =
        "sand salt methane lava steam nitro napalm gunpowder concrete thermite plutonium ice fireworks";
    let spouts = spouts.split(' ').map(|name| (format!("{name}_spout"), name));
    for (source, name) in spouts.chain(named.map(|(source, name)| (source.to_owned(), name))) {
        assert_eq!(RULES.elements[element(name).index()].source, Some(element(&source)));
        let mut lab = Lab::new(&[(&source, [300, 200, 1, 1])]);
        lab.until(200, |lab| lab.count(name) >= 4);
        assert_eq!(lab.count(&source), 1, "{source}");
    }
}
