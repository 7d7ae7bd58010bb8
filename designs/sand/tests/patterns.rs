//! Life patterns in Golly's formats, opened as scenes.

use std::collections::BTreeSet;

use fastrand::Rng;
use sandgate_sand::facts::RuleSet;
use sandgate_sand::image;

use crate::common::Desk;

type Cells = BTreeSet<(usize, usize)>;

const GLIDER: &str = "#N Glider\r\nx = 3, y = 3, rule = B3/S23\r\nbob$2bo$3o!\r\n";

fn after(file: &str, contents: impl AsRef<[u8]>, frames: u32) -> Cells {
    let desk = Desk::new();
    desk.write(file, contents);
    desk.sandgate(&format!("sim {file} --engine model --frames {frames}")).exits(0);
    let world =
        image::open("out/sim/world.png", &desk.path(""), &RuleSet::built_in("life").unwrap(), false).unwrap();
    world.filled_cells().into_iter().map(|(point, _)| (point.x, point.y)).collect()
}

fn glider(by: usize) -> Cells {
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (318 + x + by, 238 + y + by)).into()
}

#[test]
fn a_glider_starts_in_the_middle_and_moves_ten_cells_in_forty_frames() {
    assert_eq!([0, 40].map(|frames| after("glider.rle", GLIDER, frames)), [glider(0), glider(10)]);
}

#[test]
fn files_as_people_save_them_open_alike() {
    let wide = Vec::from_iter(format!("\u{feff}{GLIDER}").encode_utf16().flat_map(u16::to_le_bytes));
    for (file, contents) in [
        ("a.RLE", &b"#O J\xf6rg\rx=3,y=3\rbo$2b\ro$3o!\rthen a comment, with $ and 9o"[..]),
        (
            "b.rle",
            b"\xef\xbb\xbf\n#CXRLE Pos=-1,-1\nx = 900, y = 900, rule = 23/3\n4$700bo$701bo$69\n9b3o 2$!",
        ),
        ("c.rle", b"#r s23/b3\n.A$2.A$3A!"),
        ("d.rle", &wide),
        ("e.cells", b"!Name: Glider\r\n!\r\n.O\r\n..O \r\nOOO"),
        ("f.cells", b"\n...*.\n....*\n..***\n\n"),
    ] {
        assert_eq!(after(file, contents, 4), glider(1), "{file}");
    }
}

/// The definition of a Life-like rule, on a plane that the patterns here are too small to see the edge of.
fn generation(cells: &Cells, [birth, survival]: &[String; 2]) -> Cells {
    let around = |&(x, y): &(usize, usize)| (0..9).map(move |at| (x + at % 3 - 1, y + at / 3 - 1));
    let lives = |cell: &(usize, usize)| {
        let count = around(cell).filter(|other| other != cell && cells.contains(other)).count();
        if cells.contains(cell) { survival } else { birth }.contains(&count.to_string())
    };
    cells.iter().flat_map(around).filter(lives).collect()
}

#[test]
fn any_rule_of_births_and_survivals_is_honoured() {
    let mut random = Rng::with_seed(1);
    let mut digits = |from| String::from_iter((from..='8').filter(|_| random.bool()));
    let mut rules = Vec::from_iter((0..12).map(|_| [digits('1'), digits('0')]));
    rules.extend(
        [["36", "23"], ["2", ""], ["3", "012345678"], ["", "012345678"], ["12345678", "8"]]
            .map(|it| it.map(String::from)),
    );
    let soup = String::from_iter((1..=900).map(|at| {
        if at % 30 == 0 {
            '$'
        } else if random.usize(..900) < at {
            'o'
        } else {
            'b'
        }
    }));
    let start = after("soup.rle", format!("{soup}!"), 0);
    for rule @ [birth, survival] in &rules {
        let expected = (0..3).fold(start.clone(), |cells, _| generation(&cells, rule));
        assert_eq!(
            after("soup.rle", format!("x = 29, y = 30, rule = B{birth}/S{survival}\n{soup}!"), 3),
            expected,
            "{rule:?}"
        );
    }
}

#[test]
fn the_rtl_runs_a_patterns_own_rule_and_a_save_keeps_it() {
    let desk = Desk::new();
    desk.write("replicator.rle", "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!");
    desk.sandgate("diff replicator.rle --frames 6").exits(0);
    desk.sandgate("sim replicator.rle --engine model --frames 1").exits(0);
    assert!(desk.read("out/sim/saved.toml").contains("B36/S23"));
}

#[test]
fn a_pattern_that_cannot_run_gets_a_message_that_says_why() {
    let desk = Desk::new();
    let with_rule = |rule: &str| format!("#C\nx = 1, y = 1, rule = {rule}\no!");
    for (file, contents, message) in [
        (
            "a.rle",
            "641o!".to_owned(),
            "a.rle: the pattern is 641x1 cells, which is too large for the screen of 640x480",
        ),
        ("a.rle", "o480$o!".to_owned(), "1x481 cells"),
        ("a.rle", format!("{0}o{0}${0}o!", "9".repeat(40)), "too large"),
        ("a.rle", format!("{}$o480$o!", u64::MAX - 480), "too large"),
        ("a.cells", "O\n".repeat(481), "1x481 cells"),
        (
            "a.rle",
            with_rule("B3/S23:T40,30"),
            "a.rle:2: cannot run the rule `B3/S23:T40,30`: it asks for a grid",
        ),
        ("a.rle", with_rule("B03/S23"), "under B0"),
        ("a.rle", with_rule("B2-a/S12"), "cannot run the rule `B2-a/S12`"),
        ("a.rle", with_rule("345/2/4"), "two states"),
        ("a.rle", with_rule("B2/S34H"), "all eight neighbours"),
        ("a.rle", with_rule("B39/S23"), "cannot run"),
        ("a.rle", with_rule("LifeHistory"), "cannot run"),
        ("a.rle", "bo$\n2bq!".to_owned(), "a.rle:2: unexpected `q`"),
        ("a.rle", "bo$2bo$3".to_owned(), "cut short"),
        ("a.cells", ".O\n.X".to_owned(), "a.cells:2: unexpected `X`"),
        ("a.cells", "!Nothing\n...".to_owned(), "no live cell"),
    ] {
        desk.write(file, contents);
        desk.sandgate(&format!("sim {file} --engine model")).exits(2).says(message);
    }
    desk.write("a.rle", GLIDER);
    desk.sandgate("diff a.rle --rules pyro").exits(2).says("an element called `alive`");
    assert_eq!(after("full.rle", "640o479$640o!", 0).len(), 2 * 640);
}
