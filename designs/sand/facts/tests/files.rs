//! Rule files as people write them, rightly and wrongly.

use std::fs::{self, File};
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sand_facts::chance::{MAX_DRAWS, PAINT_DRAW};
use sand_facts::rule::{Product, Rule};
use sand_facts::{CellWidth, Element, RuleSet};
use sandgate_base::InputError;
use sandgate_base::document::MAX_FILE_BYTES;

const FILE: &str = r##"edge = "wall"
faucets = ["sand", "water", "sand", "water"]
troll_flame = "sand"
element = [
  { name = "blank", color = "#000000" },
  { name = "wall", color = "#808080", key = "c", tags = ["solid"] },
  { name = "sand", color = "#eecc80", key = "g", motion = "powder", sinks_in = ["water"], tags = ["solid"] },
  { name = "water", color = "#2020ff", motion = "liquid", brush = "1/2" },
]
rule = [
  { cell = "water", near = "solid", at = ["sides"], chance = "1/4", becomes = "sand" },
]
"##;
const FIRST_RULE_LINE: usize = 11;

fn parse(text: &str) -> Result<RuleSet, InputError> {
    RuleSet::parse("mine.toml", text)
}

/// [`FILE`] with these rules in place of its own, one to a line.
fn with_rules(rules: &[impl AsRef<str>]) -> Result<RuleSet, InputError> {
    let rules: String = rules.iter().map(|rule| format!("{{ {} }},\n", rule.as_ref())).collect();
    parse(&format!("{}rule = [\n{rules}]", FILE.split_once("rule = [").unwrap().0))
}

fn open(bytes: &[u8]) -> Result<RuleSet, InputError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.toml"), bytes).unwrap();
    RuleSet::open(Path::new("mine.toml"), folder.path())
}

#[track_caller]
fn fails(result: Result<RuleSet, InputError>, line: usize, cause: &str) {
    let message = result.expect_err(cause).to_string();
    assert!(
        message.starts_with(&format!("mine.toml:{line}: ")) && message.contains(cause),
        "{cause}: {message}"
    );
}

/// Each case replaces the first of some text in [`FILE`], and gives the error's line and cause.
#[track_caller]
fn edits_fail(cases: &[(&str, &str, usize, &str)]) {
    for (from, to, line, cause) in cases {
        fails(parse(&FILE.replacen(from, to, 1)), *line, cause);
    }
}

#[test]
fn errors_name_file_line_and_cause() {
    edits_fail(&[
        ("\"sand\"\n", "sand\n", 3, "quoted"),
        ("edge ", "edge\u{a0}", 1, "U+00A0, which is not a plain space"),
        ("\"sand\"\n", "“sand”\n", 3, "U+201C, which is not a plain quote"),
        ("edge", "format = 3\nnovelty = 1\nedge", 1, "needs a newer one"),
        ("edge", "EDGE = \"wall\"\nedge", 2, "given twice"),
        ("\"wall\"", "\"sand\"", 1, "`edge` must be a fixed element"),
        ("\"wall\"", "\"blank\"", 1, "other than the first"),
        ("[\"water\"]", "[\"wall\"]", 1, "`sand` sinks in it"),
        ("\"sand\", \"water\", ", "", 2, "`faucets` must be a list of 4"),
        ("\"#000000\"", "\"#000000\", motion = \"gas\"", 5, "is empty space"),
        ("#808080", "grey", 6, "six hex digits"),
        ("#808080", "#000000", 6, "same colour as `blank`"),
        ("#808080", "#FF00FF", 6, "the cursor's"),
        ("key = \"c\"", "key = \"p\"", 6, "one of the game's controls"),
        ("key = \"c\"", "source = \"sand\"", 6, "no `key`"),
        ("key = \"c\"", "sinks_in = \"water\"", 6, "no motion that falls"),
        ("key = \"c\"", "lifts = \"any\"", 6, "cannot lift or drop empty space"),
        ("[\"solid\"]", "[\"sand\"]", 6, "also an element's name"),
        ("key = \"g\"", "key = \"c\"", 7, "same key as `wall`"),
        ("key = \"g\"", "drops = \"water\"", 7, "only a fixed element"),
        ("name = \"water\"", "name = \"Sand\"", 8, "two elements are named `sand`"),
        ("name = \"water\"", "name = \"any\"", 8, "already stands for every element"),
        ("name = \"water\"", "name = \"a\\nb\"", 8, "printable"),
        ("1/2", "stripe", 8, "or \"stripes\""),
        ("1/4", "1/0", 11, "from 0 to 1"),
        ("1/4", "5/4", 11, "from 0 to 1"),
        ("\"1/4\"", "50", 11, "from 0 to 1"),
        ("\"c\"", "55", 6, "unknown key `55`"),
        ("\"c\"", "0x5", 6, "the name of a key"),
        ("\"#808080\"", "808080", 6, "six hex digits in quotes"),
        (", becomes = \"sand\"", "", 11, "`becomes` is missing"),
        ("becomes = \"sand\"", "becomes = \"solid\"", 11, "names a group"),
        ("near = \"solid\", ", "", 11, "`at` needs `near` or `touching`"),
        ("near", "touching", 11, "`leaves` is missing"),
        ("near", "leaves", 11, "`leaves` needs `touching`"),
        ("near", "touching = \"wall\", near", 11, "both `near` and `touching` needs `format = 2`"),
        ("near = \"solid\", at = [\"sides\"]", "touching = \"wall\", at = \"corners\"", 11, "sides only"),
        ("chance = \"1/4\"", "otherwise = \"wall\"", 11, "needs a `chance`"),
        ("chance = \"1/4\"", "packed = 9", 11, "from 1 to 8"),
    ]);
}

#[test]
fn a_share_between_two_steps_gets_the_nearest_fractions() {
    edits_fail(&[
        ("1/4", "1/3", 11, r#"`chance` must be in steps of 1/256; the nearest are "85/256" and "86/256""#),
        ("\"1/4\"", "0.3", 11, r#"the nearest are "76/256" and "77/256""#),
        ("1/4", "99.9%", 11, r#"the nearest are "255/256" and "256/256""#),
        ("1/4", "1/1000", 11, r#"the least is "1/256""#),
        ("\"1/4\"", "0", 11, r#"the least is "1/256""#),
        ("1/2", "1/3", 8, r#"`brush` must be in steps of 1/16; the nearest are "5/16" and "6/16""#),
        ("1/2", "1/32", 8, r#"the least is "1/16""#),
    ]);
}

#[test]
fn spellings_that_mean_one_thing_give_the_same_rules() {
    let (chance, brush, key) = ("chance = \"1/4\"", "brush = \"1/2\"", "key = \"c\"");
    for (field, plain, others) in [
        (
            chance,
            "chance = '1/2'",
            &["chance = 0.5", "chance = '0.5'", "chance = '50%'", "chance = ' 50 % '"][..],
        ),
        (chance, "chance = '1/256'", &["chance = 0.00390625", "chance = '0.390625%'"]),
        (chance, "chance = '1'", &["chance = 1", "chance = 1.0", "chance = '100%'"]),
        (chance, "packed = 3", &["packed = 3.0", "packed = '3'"]),
        (brush, "brush = '3/4'", &["brush = 0.75", "brush = '75%'"]),
        (brush, "tags = []", &["brush = 1"]),
        (key, "key = '5'", &["key = 5"]),
        (key, "lifts = 'water'", &["lifts = 'water', motion = 'fixed'"]),
        ("#808080", "#808080", &["808080"]),
    ] {
        let meaning = |spelling| {
            let rules = parse(&FILE.replacen(field, spelling, 1)).unwrap();
            (rules.elements, rules.rules)
        };
        others.iter().for_each(|other| assert_eq!(meaning(other), meaning(plain), "{other}"));
    }
}

/// A search of every tag for every tag would take most of an hour.
#[test]
fn a_million_tags_are_read_and_an_error_lists_few_of_them() {
    let tags: String = (0..1_000_000).map(|n| format!("'t{n}',")).collect();
    let text = FILE.replacen("tags = [", &format!("tags = [{tags}"), 1);
    let text = text.replace("cell = \"water\"", &format!("cell = [{tags} 'qqq']"));
    let cause = parse(&text).unwrap_err().cause;
    assert!(cause.starts_with("unknown element or tag `qqq`; expected one of: blank, wall"), "{cause:.200}");
    assert!(cause.ends_with(" and 999926 more"), "{cause:.2000}");
}

#[test]
fn a_misspelling_gets_the_nearest_right_word() {
    edits_fail(&[
        ("faucets", "facuets", 2, "unknown field `facuets`; did you mean `faucets`?"),
        ("color", "colour", 5, "did you mean `color`?"),
        ("\"c\"", "\"entr\"", 6, "unknown key `entr`; did you mean `enter`?"),
        ("\"c\"", "\"escape\"", 6, "did you mean `esc`?"),
        ("powder", "power", 7, "did you mean `powder`?"),
        ("powder", "xyz", 7, "expected one of: grain, powder, liquid, gas"),
        ("becomes = \"sand\"", "becomes = \"snad\"", 11, "unknown element `snad`; did you mean `sand`?"),
        ("near = \"solid\"", "near = \"solids\"", 11, "did you mean `solid`?"),
        ("sides", "side", 11, "did you mean `sides`?"),
    ]);
    let error = RuleSet::open(Path::new("clasic"), Path::new("")).unwrap_err();
    assert!(error.cause.ends_with("did you mean `classic`?"), "{error}");
}

#[test]
fn line_endings_and_byte_order_marks_change_nothing() {
    let windows = format!("\u{feff}{}", FILE.replace('\n', "\r\n"));
    let utf_16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.as_bytes(), &utf_16] {
        assert_eq!(open(bytes).unwrap(), parse(FILE).unwrap());
    }
    assert!(open(b"# caf\xe9").unwrap_err().cause.contains("save it as UTF-8"));
}

#[test]
fn letter_case_changes_only_how_names_are_shown() {
    for (name, text) in RuleSet::KIND.built_in {
        // TOML itself knows its booleans only in lower case.
        let shouted = text.to_uppercase().replace("TRUE", "true").replace("FALSE", "false");
        let (plain, mut upper) = (parse(text).unwrap(), parse(&shouted).unwrap());
        for (upper, plain) in upper.elements.iter_mut().zip(&plain.elements) {
            upper.name.clone_from(&plain.name);
        }
        upper.source.clone_from(&plain.source);
        assert_eq!(upper, plain, "{name}");
    }
}

#[test]
fn a_file_has_a_size_limit() {
    let file = tempfile::NamedTempFile::new().unwrap();
    File::set_len(file.as_file(), MAX_FILE_BYTES + 1).unwrap();
    assert!(RuleSet::open(file.path(), Path::new("")).unwrap_err().cause.contains("limit of 32 MiB"));
}

#[test]
fn the_number_of_elements_sets_the_cell_width_and_has_a_limit() {
    let with_elements = |count: usize| {
        let more: String = (4..count).map(|n| format!("{{ name = 'e{n}', color = '#{n:06}' }},")).collect();
        parse(&FILE.replace("]\nrule", &format!("{more}]\nrule")))
    };
    let widths = [16, 17, 64].map(|count| with_elements(count).unwrap().cell_width());
    assert_eq!(widths, [CellWidth::Four, CellWidth::Six, CellWidth::Six]);
    fails(with_elements(65), 4, "2 to 64 elements, not 65");
}

#[test]
fn rules_and_draws_have_limits() {
    let certain = "cell = 'sand', becomes = 'wall'";
    assert_eq!(with_rules(&[certain; 512]).unwrap().rules.len(), 512);
    fails(with_rules(&[certain; 513]), FIRST_RULE_LINE + 512, "limit of 512");

    let chancy = "cell = 'sand', chance = '1/2', becomes = 'wall'";
    assert_eq!(with_rules(&[chancy; 29]).unwrap().draws(), MAX_DRAWS);
    fails(with_rules(&[chancy; 30]), FIRST_RULE_LINE + 29, "too many chances");
}

#[test]
fn a_rule_is_dead_only_if_it_can_never_fire() {
    let cases: [(&[&str], bool); 12] = [
        (&["cell = 'sand', except = 'solid'"], true),
        (&["cell = 'solid'", "cell = 'sand', near = 'wall'"], true),
        (&["cell = 'sand'", "cell = 'wall'", "cell = 'solid'"], true),
        (&["cell = 'sand'", "cell = 'solid'"], false),
        (&["cell = 'sand', chance = '255/256'", "cell = 'sand'"], false),
        (&["cell = 'sand', chance = '1/2', otherwise = 'wall'", "cell = 'sand'"], true),
        (&["cell = 'sand', near = 'solid'", "cell = 'sand', near = 'wall', at = 'above'"], true),
        (&["cell = 'sand', near = 'wall', at = 'sides'", "cell = 'sand', near = 'wall'"], false),
        // `near` reads the previous frame, and `touching` this one.
        (&["cell = 'sand', near = 'water'", "cell = 'sand', touching = 'water', leaves = 'blank'"], false),
        (&["cell = 'sand', packed = 3", "cell = 'sand', packed = 4"], true),
        (&["cell = 'sand', packed = 4", "cell = 'sand', packed = 3"], false),
        (&["cell = 'sand', near = []"], true),
    ];
    for (rules, last_is_dead) in cases {
        let whole: Vec<String> = rules.iter().map(|rule| format!("{rule}, becomes = 'blank'")).collect();
        let dead: Vec<usize> = with_rules(&whole).unwrap().dead_rules().map(|rule| rule.line).collect();
        assert_eq!(
            dead,
            Vec::from_iter(last_is_dead.then_some(FIRST_RULE_LINE + rules.len() - 1)),
            "{rules:?}"
        );
    }
    for (name, text) in RuleSet::KIND.built_in {
        assert_eq!(parse(text).unwrap().dead_rules().next(), None, "{name}");
    }
}

#[test]
fn chances_that_cannot_meet_share_a_draw() {
    let rules = with_rules(&[
        "cell = 'sand', chance = '1/256', becomes = 'blank'",
        "cell = 'wall', chance = '1/2', becomes = 'blank'",
        "cell = 'solid', near = 'water', chance = '1/2', becomes = 'blank', otherwise = 'water'",
        "cell = 'sand', chance = '1/2', becomes = 'blank'",
    ]);
    assert_eq!(rules.unwrap().rules.iter().map(|rule| rule.draw).collect::<Vec<_>>(), [3, 3, 5, 5]);
}

fn chancy_rule() -> impl Strategy<Value = String> {
    let cells = prop::sample::subsequence(vec!["blank", "wall", "sand", "water"], 1..=3);
    (cells, prop::sample::select(vec!["1/2", "3/16", "1/256"]), any::<bool>()).prop_map(
        |(cells, chance, ends)| {
            let otherwise = if ends { ", otherwise = 'wall'" } else { "" };
            format!("cell = {cells:?}, near = 'wall', chance = '{chance}', becomes = 'sand'{otherwise}")
        },
    )
}

/// Pieces that are valid TOML in the wrong place, and so reach the checks behind the syntax.
const WORDS: [&str; 12] =
    ["", "any", "blank", "solid", "0/0", "4294967296/1", "#ééé", "İ", "stripes", "gas", "around", "space"];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(2000)
    })]

    #[test]
    fn chances_that_can_meet_never_share_a_draw(rules in prop::collection::vec(chancy_rule(), 1..14)) {
        let rules = with_rules(&rules).unwrap().rules;
        let draws = |rule: &Rule| rule.draw..rule.draw + rule.chance.draws();
        for (i, later) in rules.iter().enumerate() {
            prop_assert!(later.draw > PAINT_DRAW);
            let can_meet = |earlier: &&Rule| earlier.otherwise.is_none() && earlier.cells.0 & later.cells.0 != 0;
            for earlier in rules[..i].iter().filter(can_meet) {
                prop_assert!(draws(earlier).all(|draw| !draws(later).contains(&draw)), "{earlier:?} {later:?}");
            }
        }
    }

    #[test]
    fn arbitrary_text_is_refused(text in "(?s).{0,200}") {
        prop_assert!(parse(&text).is_err());
    }

    #[test]
    fn a_damaged_file_never_panics(at in 0..FILE.len(), cut in 0..12_usize, patch in "[ -~\né]{0,4}") {
        let text = [&FILE[..at], &patch, &FILE[FILE.len().min(at + cut)..]].concat();
        if let Err(error) = parse(&text) {
            prop_assert!(error.line.is_some_and(|line| line <= text.lines().count() + 1), "{error}");
        }
    }

    #[test]
    fn a_wrong_word_never_panics(at in any::<prop::sample::Index>(), word in prop::sample::select(&WORDS[..])) {
        let mut pieces: Vec<&str> = FILE.split('"').collect();
        let quoted = 2 * at.index(pieces.len() / 2) + 1;
        pieces[quoted] = word;
        if let Ok(rules) = parse(&pieces.join("\"")) {
            prop_assert!(rules.faucets.iter().all(|element| element.index() < rules.elements.len()));
        }
    }
}

fn in_format_2(element: &str, rule: &str) -> Result<RuleSet, InputError> {
    let text = FILE.replacen("edge", "format = 2\nedge", 1).replacen(
        "]\nrule = [",
        &format!("{element}]\nrule = [{rule}"),
        1,
    );
    parse(&text)
}

#[test]
fn what_format_2_adds_asks_for_it() {
    let rules = [
        "cell = 'sand', count = { of = 'wall', exactly = 1 }, becomes = 'wall'",
        "cell = 'sand', near = 'wall', at = 'left', becomes = 'wall'",
        "cell = 'sand', becomes = 'self'",
        "cell = 'sand', touching = 'wall', leaves = 'sand'",
        "cell = 'sand', touching = 'wall', becomes = 'sand'",
    ];
    for rule in rules {
        fails(with_rules(&[rule]), FIRST_RULE_LINE, "needs `format = 2`");
        assert_eq!(in_format_2("", &format!("{{ {rule} }},")).unwrap().rules.len(), 2, "{rule}");
    }
    assert_eq!(in_format_2("", "").unwrap().rules.len(), 1);
    let named_self = FILE.replace("water", "self").replace("becomes = \"sand\"", "becomes = \"self\"");
    assert_eq!(parse(&named_self).unwrap().rules[0].becomes, Product::Element(Element(3)));
}

#[test]
fn mistakes_in_format_2_are_named() {
    let rules = [
        ("count = { of = 'wall' }", "a count takes `exactly`"),
        ("count = { of = 'wall', exactly = 1, at_most = 2 }", "a count takes `exactly`"),
        ("count = { of = 'wall', at_least = 3, at_most = 2 }", "more than `at_most`"),
        ("count = { of = 'wall', at = 'beside', at_least = 3 }", "from 0 to 2"),
        ("count = [{}, {}, {}, {}, {}]", "at most 4 counts"),
        ("near = 'wall', touching = 'wall', at = 'above'", "`near_at` and `touching_at`"),
        ("near_at = 'above'", "`near_at` needs `near`"),
        ("touching = 'wall', at = 'above_left'", "sides only"),
        ("copy = { from = 'above', of = 'any' }", "`copy` needs \"copy\""),
        ("touching = 'wall', leaves = 'copy'", "needs the field `copy`"),
        ("chance = '1/2', otherwise = 'copy', copy = { from = 'opposite', of = 'any' }", "needs `touching`"),
    ];
    for (fields, cause) in rules {
        fails(in_format_2("", &format!("{{ cell = 'sand', becomes = 'wall', {fields} }},")), 11, cause);
    }
    let elements = [
        ("name = 'copy'", "a word of format 2"),
        ("name = 'belt', carries = 'sand'", "`toward` is missing"),
        ("name = 'belt', toward = 'left'", "`carries` is missing"),
        ("name = 'belt', carries = 'wall', toward = 'left'", "fixed ones are not carried"),
        ("name = 'belt', carries = 'sand', toward = 'up'", "unknown side"),
        ("name = 'belt', carries = 'sand', toward = 'left', motion = 'gas'", "only a fixed element"),
    ];
    for (fields, cause) in elements {
        fails(in_format_2(&format!("{{ color = '#123456', {fields} }}"), ""), 10, cause);
    }
}

#[test]
fn mistakes_with_momentum_are_named() {
    let file = |update: &str, fields: &str| {
        parse(&format!(
            "format = 2\n{update}\nedge = 'wall'\ntroll_flame = 'it'\nfaucets = ['it', 'it', 'it', 'it']
            element = [{{ name = 'blank', color = '#000000' }}, {{ name = 'wall', color = '#808080' }},
            {{ name = 'it', color = '#ffffff', {fields} }}]"
        ))
    };
    let support = "support = { on = 'wall', span = 250, otherwise = 'blank' }";
    assert!(file("update = 'Momentum'", support).is_ok());
    fails(file("", "motion = 'gas', weight = 3"), 7, "`weight` needs `update = \"momentum\"`");
    fails(file("update = 'momentun'", "key = 'a'"), 2, "did you mean `momentum`?");
    for (fields, cause) in [
        ("weight = 3", "only an element with a motion can have `weight`"),
        ("motion = 'gas', weight = 14", "from 1 to 13"),
        ("motion = 'gas', drag = 7", "from 0 to 6"),
        ("motion = 'gas', thrown = 8", "from 1 to 7"),
        ("motion = 'powder', blasts = true", "only a gas"),
        ("motion = 'powder', foam = '#123456'", "only a liquid"),
        ("motion = 'powder', clones = 'wall'", "only a fixed element"),
        ("motion = 'powder', sinks_in = 'it'", "`weight` says what sinks"),
        ("texture = 'brick'", "did you mean `bricks`?"),
        ("conducts = { from = 'any', reach = 17, glows = 'wall' }", "from 1 to 16"),
        ("conducts = { from = 'any', reach = 9, glows = 'blank' }", "must be two fixed elements"),
        (&support.replace("250", "251"), "from 0 to 250"),
        (&format!("{support}, clones = 'any'"), "both `support` and `clones`"),
    ] {
        fails(file("update = 'momentum'", fields), 7, cause);
    }
}
