//! Scene files: what they mean, how they fail, and that they can be written back.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sandgate_base::geometry::Point;
use sandgate_base::{InputError, document};
use sandgate_sand::facts::{CELLS, RuleSet};
use sandgate_sand::model::World;

use super::draft::Draft;

/// Uses every field that needs no other file.
const FILE: &str = r#"description = "quotes \" and ''' survive"
rules = "starter"
frames = 6
faucets = [0, 7, 2, 1]
paint = [
  { element = "sand", rect = [100, 50, 40, 20], density = 0.3 },
  { element = "water", circle = [630, 5, 20], stripes = true },
  { element = "wall", line = [-5, 90, 200, 70], radius = 2, frame = 3, density = 0.5, seed = 9 },
]
input = [
  { frame = 1, tap = "g", press = ["space", "up"] },
  { frame = 3, release = "up", switch_up = [16, 17], button_press = 0 },
  { frame = 5, bytes = [0xE0, 0x12], switch_down = 17, button_release = 0 },
]
"#;

fn parse(text: &str) -> Result<Draft, InputError> {
    Draft::parse(text)
}

/// The cells that one paint covers.
fn painted(fields: &str) -> Vec<(usize, usize)> {
    let scene = parse(&format!("paint = {{ element = 'sand', {fields} }}")).unwrap();
    scene.stage.paint_at(0).into_iter().map(|(point, _)| (point.x, point.y)).collect()
}

#[test]
fn errors_name_file_line_and_cause() {
    for (from, to, line, cause) in [
        ("starter", "startr", 2, "did you mean `starter`?"),
        ("rules = \"starter\"", "rules_text = \"\\nedges = 1\"", 2, "rules_text:2: unknown field `edges`"),
        ("frames", "rules_text = ''\nframes", 3, "not both"),
        ("frames", "farmes", 3, "did you mean `frames`?"),
        ("frames = 6", "frames = 1_000_001", 3, "from 0 to 1000000"),
        ("frames = 6", "frames = 6.5", 3, "a whole number"),
        ("frames = 6", "frames = 6.000", 3, "a whole number"),
        ("frames = 6", "frames = '6,000'", 3, "a whole number"),
        ("frames = 6", "image = 'absent.png'", 3, "absent.png"),
        ("7, 2", "8, 2", 4, "from 0 to 7"),
        ("\"sand\"", "\"snad\"", 6, "did you mean `sand`?"),
        ("40, 20", "40", 6, "`rect` must be a list of 4"),
        ("40, 20", "-40, 20", 6, "cannot be negative"),
        ("40, 20", "100001, 20", 6, "from -100000 to 100000"),
        ("0.3", "30", 6, "from 0 to 1"),
        ("0.3", "nan", 6, "from 0 to 1"),
        ("stripes = true", "rect = [1, 1, 1, 1]", 7, "one of `rect`, `circle` and `line`"),
        ("stripes = true", "radius = 1", 7, "`radius` only with `line`"),
        ("frame = 1", "frame = 0", 11, "from 1 to 1000000"),
        ("\"space\"", "\"spcae\"", 11, "unknown key `spcae`; did you mean `space`?"),
        ("[16, 17]", "18", 12, "from 0 to 17"),
        ("button_press = 0", "button_press = 4", 12, "from 0 to 3"),
        ("0xE0", "256", 13, "from 0 to 255"),
    ] {
        let message = parse(&FILE.replacen(from, to, 1)).expect_err(cause).to_string();
        assert!(message.starts_with(&format!("mine.toml:{line}: ")) && message.contains(cause), "{message}");
    }
}

#[test]
fn spellings_that_mean_one_thing_give_the_same_scene() {
    for (field, plain, others) in [
        ("\"g\"", "'1'", &["1"][..]),
        ("[\"space\", \"up\"]", "['1', '2']", &["[1, 2]"]),
        ("100,", "100,", &["100.0,", "1e2,", "'100',"]),
        ("-5", "-5", &["-5.0", "'-5'"]),
        ("0.3", "0.3", &["'0.3'", "'3/10'", "'30%'"]),
        ("true", "true", &["'true'", "'TRUE'"]),
        ("true", "false", &["'false'"]),
    ] {
        let meaning = |spelling| parse(&FILE.replacen(field, spelling, 1)).unwrap();
        others.iter().for_each(|other| assert_eq!(meaning(other), meaning(plain), "{other}"));
    }
}

#[test]
fn a_frame_carries_twelve_bytes_counting_released_taps() {
    let with_bytes =
        |count| parse(&format!("[[input]]\ntap = 'up'\n[[input]]\nframe = 2\nbytes = {:?}", vec![0; count]));
    assert_eq!(with_bytes(9).unwrap().script.input_at(2).bytes.len(), 12);
    let message = with_bytes(10).unwrap_err().to_string();
    assert!(message.starts_with("mine.toml:3: frame 2 would carry 13 keyboard bytes"), "{message}");
}

#[test]
fn paints_have_a_limit() {
    let error = parse(&format!("paint = [{}]", "{},".repeat(200_001))).unwrap_err();
    assert!(error.cause.contains("limit of 200000"), "{error}");
}

#[test]
fn bytes_arrive_once_and_switches_stay() {
    let scene = parse(FILE).unwrap();
    let timeline: Vec<_> = (1..=7)
        .map(|frame| scene.script.input_at(frame))
        .map(|at| (at.bytes, at.switches >> 16, at.buttons))
        .collect();
    let expected = [
        (vec![0x29, 0xE0, 0x75, 0x34], 0, 0),
        (vec![0xF0, 0x34], 0, 0),
        (vec![0xE0, 0xF0, 0x75], 3, 1),
        (vec![], 3, 1),
        (vec![0xE0, 0x12], 1, 0),
        (vec![], 1, 0),
        (vec![], 1, 0),
    ];
    assert_eq!(timeline, expected);
}

#[test]
fn a_windows_file_in_other_letter_case_is_the_same_scene() {
    let mut text = FILE.replace('\n', "\r\n");
    for word in ["starter", "frame", "paint", "sand", "rect", "space", "\"g\"", "switch_up"] {
        text = text.replace(word, &word.to_uppercase());
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, format!("\u{feff}{text}")).unwrap();
    assert_eq!(parse(&document::read_text(file.path()).unwrap()), parse(FILE));
}

#[test]
fn rules_are_found_beside_the_scene() {
    let (folder, starter) = (tempfile::tempdir().unwrap(), RuleSet::built_in("starter").unwrap());
    fs::write(folder.path().join("rules.toml"), &starter.source).unwrap();
    assert_eq!(Draft::parse_in(folder.path(), "rules = 'rules.toml'").unwrap().stage.rules, starter);
}

#[test]
fn shapes_clip_at_the_borders() {
    assert_eq!(painted("rect = [-3, -3, 5, 4]"), [(0, 0), (1, 0)]);
    assert_eq!(painted("rect = [639, 478, 9, 9]"), [(639, 478), (639, 479)]);
    assert_eq!(painted("circle = [639, 0, 1]"), [(638, 0), (639, 0), (639, 1)]);
    assert_eq!(painted("line = [-2, 477, 5, 484]"), [(0, 479)]);
    assert_eq!(painted("rect = [640, 0, 9, 9]"), []);
    assert_eq!(painted("rect = [5, 5, 0, 9]"), []);
    assert_eq!(painted("line = [-100000, -100000, 100000, 100000], radius = 100000").len(), CELLS);
}

#[test]
fn lines_and_stripes_cover_the_expected_cells() {
    assert_eq!(painted("line = [3, 1, 0, 0]"), [(0, 0), (1, 0), (2, 1), (3, 1)]);
    assert_eq!(painted("line = [9, 9, 9, 9], radius = 3"), painted("circle = [9, 9, 3]"));
    assert_eq!(painted("rect = [7, 1, 1, 4], stripes = true"), [(7, 2), (7, 4)]);
}

/// Saved scenes depend on these cells, so they must never change.
#[test]
fn density_picks_fixed_cells() {
    assert_eq!(
        painted("rect = [0, 0, 6, 2], density = 0.5"),
        [(3, 0), (4, 0), (5, 0), (0, 1), (1, 1), (3, 1), (4, 1)]
    );
    assert_eq!(
        painted("rect = [634, 478, 6, 2], density = 0.3, seed = 7"),
        [(634, 478), (635, 478), (639, 478), (636, 479)]
    );
    let counts =
        ["0", "1"].map(|share| painted(&format!("rect = [0, 0, 640, 480], density = {share}")).len());
    assert_eq!(counts, [0, CELLS]);
}

#[test]
fn later_paints_cover_earlier_ones_and_pick_other_cells() {
    let paint =
        |element| format!("[[paint]]\nelement = '{element}'\nrect = [0, 0, 640, 480]\ndensity = 0.5\n");
    let scene = parse(&(paint("sand") + &paint("water"))).unwrap();
    let game = scene.game_at(0);
    let percent =
        |name| (100 * game.world().count(scene.stage.rules.element(name).unwrap()) + CELLS / 2) / CELLS;
    assert_eq!(["sand", "water"].map(percent), [25, 50]);
}

#[test]
fn a_written_scene_plays_the_same() {
    let mut scene = parse(FILE).unwrap();
    let plant = scene.stage.rules.element("plant").unwrap();
    scene.stage.image = World::blank(scene.stage.rules.edge);
    scene.stage.image.set(Point::new(639, 479), plant);

    let again = parse(&scene.to_toml()).unwrap();
    assert_eq!(
        (&again.script.description, &again.stage.rules, &again.stage.image),
        (&scene.script.description, &scene.stage.rules, &scene.stage.image)
    );
    assert_eq!((again.script.frames, again.stage.faucets), (scene.script.frames, scene.stage.faucets));
    for frame in 0..=scene.script.frames {
        assert_eq!(again.script.input_at(frame), scene.script.input_at(frame), "frame {frame}");
        assert_eq!(again.stage.paint_at(frame), scene.stage.paint_at(frame), "frame {frame}");
    }
}

const NUMBERS: [&str; 10] =
    ["0", "-1", "100000", "-100000", "1000000", "4294967296", "9223372036854775808", "1e-320", "inf", "[]"];

/// A scene that parses can be painted, written and read again.
fn exercise(text: &str) -> Result<(), InputError> {
    let Ok(scene) = parse(text) else { return Ok(()) };
    scene.stage.paints.values().flatten().for_each(|paint| paint.cells().for_each(drop));
    assert_eq!(parse(&scene.to_toml())?.to_toml(), scene.to_toml());
    Ok(())
}

#[test]
fn an_extreme_number_never_panics() {
    let is_start = |at: &usize| {
        FILE[*at..].starts_with(|c: char| c.is_ascii_digit()) && FILE[..*at].ends_with([' ', '['])
    };
    for start in (0..FILE.len()).filter(is_start) {
        let end = start + FILE[start..].find([',', ']', ' ', '\n']).unwrap();
        for number in NUMBERS {
            exercise(&[&FILE[..start], number, &FILE[end..]].concat()).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1000)
    })]

    #[test]
    fn arbitrary_text_never_panics(text in "(?s).{0,200}") {
        exercise(&text)?;
    }

    #[test]
    fn a_damaged_file_never_panics(at in 0..FILE.len(), cut in 0..12_usize, patch in "[ -~\né]{0,4}") {
        exercise(&[&FILE[..at], &patch, &FILE[FILE.len().min(at + cut)..]].concat())?;
    }
}
