//! Opens patterns of the Game of Life in two of Golly's formats, which its help describes under "File Formats".
//!
//! An `.rle` file has comments that start with `#`, a header such as `x = 3, y = 3, rule = B3/S23`, and then runs of
//! cells: `b` is dead, `o` is alive, `$` ends a row and `!` the pattern. A number repeats what follows it. A `.cells` file
//! has comments that start with `!`, and a line of `.` and `O` for each row.

mod rule;

use std::ops::Range;
use std::path::Path;

use sand_facts::RuleSet;
use sand_model::World;
use sandgate::document::{self, InputError};
use sandgate::geometry::{HEIGHT, Point, WIDTH};

use self::rule::LifeRule;

/// A fault, with the number of its line.
type Fault = (usize, String);

#[derive(Default)]
pub struct Pattern {
    pub rule: LifeRule,
    /// Each run of live cells: its row, and its columns. No more are kept once the pattern is too large.
    runs: Vec<(u64, Range<u64>)>,
    /// The columns and the rows that the live cells reach.
    bounds: Option<[Range<u64>; 2]>,
}

impl Pattern {
    /// Reads a file whose name ends in `.rle` or `.cells`. Returns `None` for any other name.
    pub fn open(file: &Path) -> Option<Result<Self, InputError>> {
        let parse = match file.extension()?.to_ascii_lowercase().to_str()? {
            "rle" => Self::from_rle,
            "cells" => Self::from_cells,
            _ => return None,
        };
        let refuse = |cause: String| InputError::in_file(file.display(), cause);
        Some(document::read_bytes(file).and_then(|bytes| {
            // Old files spell their authors' names in other encodings, but only in comments.
            let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
            let pattern = parse(&text).map_err(|(line, cause)| InputError { line: Some(line), ..refuse(cause) })?;
            match pattern.size() {
                [0, _] => Err(refuse("the pattern has no live cell".to_owned())),
                _ if pattern.fits() => Ok(pattern),
                [width, height] => Err(refuse(format!(
                    "the pattern is {width}x{height} cells, which is too large for the screen of {WIDTH}x{HEIGHT}"
                ))),
            }
        }))
    }

    fn from_rle(text: &str) -> Result<Self, Fault> {
        let (mut pattern, mut x, mut y, mut count) = (Self::default(), 0_u64, 0_u64, None::<u32>);
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            let is_header =
                line.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='));
            if is_header || line.starts_with('#') {
                // A rule may hold a comma, so it is the whole rest of the header. The oldest files give it as `#r 23/3`.
                let in_header = line.to_ascii_lowercase().find("rule").filter(|_| is_header);
                let in_header =
                    in_header.map(|at| line[at + "rule".len()..].trim_start_matches([' ', '\t', '=']));
                if let Some(rule) = in_header.or(line.strip_prefix("#r ")) {
                    pattern.rule = LifeRule::parse(rule.trim()).map_err(|cause| (number, cause))?;
                }
                continue;
            }
            for letter in line.chars().filter(|letter| !letter.is_whitespace()) {
                if let Some(digit) = letter.to_digit(10) {
                    let longer =
                        count.unwrap_or(0).checked_mul(10).and_then(|count| count.checked_add(digit));
                    count = Some(
                        longer.ok_or_else(|| (number, "this run is too large for the screen".to_owned()))?,
                    );
                    continue;
                }
                let length = u64::from(count.take().unwrap_or(1));
                let end = x + length;
                match letter {
                    'b' | '.' => x = end,
                    'o' | 'A' => pattern.add(y, std::mem::replace(&mut x, end)..end),
                    '$' => (x, y) = (0, y + length),
                    '!' => return Ok(pattern),
                    _ => {
                        return Err((number, unexpected(letter, "a dead cell is `b` and a live one is `o`")));
                    }
                }
            }
        }
        Err((
            text.lines().count().max(1),
            "the pattern does not end with `!`, so it may be cut short".to_owned(),
        ))
    }

    fn from_cells(text: &str) -> Result<Self, Fault> {
        let mut pattern = Self::default();
        let rows = (1..).zip(text.lines()).filter(|(_, line)| !line.starts_with(['!', '#']));
        for (y, (number, row)) in (0..).zip(rows) {
            for (x, letter) in (0..).zip(row.trim_end().chars()) {
                match letter {
                    '.' | ' ' => {}
                    'O' | 'o' | '*' => pattern.add(y, x..x + 1),
                    _ => {
                        return Err((number, unexpected(letter, "a dead cell is `.` and a live one is `O`")));
                    }
                }
            }
        }
        Ok(pattern)
    }

    /// Adds a run of live cells. Runs come in reading order.
    fn add(&mut self, y: u64, run: Range<u64>) {
        let [columns, rows] = self.bounds.take().unwrap_or([run.clone(), y..y]);
        self.bounds = Some([columns.start.min(run.start)..columns.end.max(run.end), rows.start..y + 1]);
        if self.fits() {
            self.runs.push((y, run));
        }
    }

    fn size(&self) -> [u64; 2] {
        self.bounds.clone().unwrap_or_default().map(|reach| reach.end - reach.start)
    }

    fn fits(&self) -> bool {
        let [width, height] = self.size();
        width <= WIDTH as u64 && height <= HEIGHT as u64
    }

    /// Returns a world with the pattern in its middle. Fails if the `rules` have no element for a live cell.
    pub fn world(&self, rules: &RuleSet) -> Result<World, String> {
        let alive =
            rules.element("alive").ok_or("a Life pattern needs rules with an element called `alive`")?;
        let [columns, rows] = self.bounds.clone().unwrap_or_default();
        let centred = |at: u64, reach: &Range<u64>, room: usize| {
            (at - reach.start) as usize + (room - (reach.end - reach.start) as usize) / 2
        };
        let mut world = World::blank(rules.edge);
        for (x, y) in self.runs.iter().flat_map(|(y, run)| run.clone().map(|x| (x, *y))) {
            world.set(Point::new(centred(x, &columns, WIDTH), centred(y, &rows, HEIGHT)), alive);
        }
        Ok(world)
    }
}

fn unexpected(letter: char, expected: &str) -> String {
    format!("unexpected `{}`; {expected}", letter.escape_debug())
}
