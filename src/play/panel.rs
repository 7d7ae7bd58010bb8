//! The window's pixels: the game, and beside it the palette, the keys and the last message.

use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};
use sandgate_rules::Color;
use sandgate_rules::geometry::{HEIGHT, WIDTH};
use sandgate_rules::sand::{Element, RuleSet};

use super::session::Session;

/// At twice the size, it still fits a screen 1,920 pixels wide.
pub const WINDOW_WIDTH: usize = 960;
const MARGIN: usize = 4;
const LETTER: usize = 8;
const LINE: usize = 10;
const LEFT: usize = WIDTH + MARGIN;
const COLUMN: usize = (WINDOW_WIDTH - LEFT - MARGIN) / 2;
const PALETTE_TOP: usize = MARGIN + 2 * LINE + 4;

const BACKGROUND: u32 = 0x20_2228;
const SELECTED: u32 = 0x4a_5068;
const TEXT: u32 = 0xe8_e8e8;
const DIM: u32 = 0xa0_a4b0;
const MESSAGE: u32 = 0xff_d060;

const HELP: [[&str; 2]; 7] = [
    ["left click draws", "right click erases"],
    ["arrows move cursor", "space  draw there"],
    ["- =    brush size", "1-4    faucet size"],
    ["p      pause", "esc    fill screen"],
    ["t      troll", "F2     save as PNG"],
    ["F4     reset", "F5     stop or run"],
    ["F6     single step", "F10    quit"],
];

pub struct Status {
    /// What the mouse draws. It follows the keys, but a click can also pick an element that has none.
    pub element: Element,
    pub frozen: bool,
    pub message: String,
}

/// The palette entry under the mouse.
pub fn element_at(x: i64, y: i64, rules: &RuleSet) -> Option<Element> {
    let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
    rules.iter().map(|(element, _)| element).find(|element| {
        let (left, top) = entry_corner(*element, rules);
        (left..left + COLUMN).contains(&x) && (top..top + LINE).contains(&y)
    })
}

fn palette_rows(rules: &RuleSet) -> usize {
    rules.elements.len().div_ceil(2)
}

fn entry_corner(element: Element, rules: &RuleSet) -> (usize, usize) {
    let rows = palette_rows(rules);
    (LEFT + element.index() / rows * COLUMN, PALETTE_TOP + element.index() % rows * LINE)
}

pub fn draw(pixels: &mut [u32], session: &Session, status: &Status) {
    let picture = session.picture();
    for (line, row) in pixels.chunks_mut(WINDOW_WIDTH).zip(picture.rgb().as_chunks().0.chunks(WIDTH)) {
        line.iter_mut().zip(row).for_each(|(pixel, rgb)| *pixel = Color(*rgb).packed());
        line[WIDTH..].fill(BACKGROUND);
    }

    let (mut canvas, rules, controls) = (Canvas(pixels), &session.recording().rules, session.controls());
    let state = if status.frozen {
        "stopped"
    } else if controls.paused {
        "paused"
    } else {
        ""
    };
    canvas.text(LEFT, MARGIN, &format!("frame {} {state}", session.recording().frames), TEXT);
    canvas.text(
        LEFT,
        MARGIN + LINE,
        &format!("radius {}  faucets {:?}", controls.radius, controls.faucets),
        DIM,
    );

    for (element, spec) in rules.iter() {
        let (x, y) = entry_corner(element, rules);
        if element == status.element {
            canvas.fill(x - 1, y - 1, COLUMN, LINE, SELECTED);
        }
        canvas.fill(x, y, LETTER, LETTER, spec.color.packed());
        let key = rules.key_for(element).map(|(key, presses)| key.name().repeat(presses)).unwrap_or_default();
        canvas.text(x + 10, y, &format!("{:.18}", format!("{key:2} {}", spec.name)), TEXT);
    }

    // Under a long palette, a long message takes the place of the help.
    let rows = (PALETTE_TOP + (palette_rows(rules) + 1) * LINE..=HEIGHT - LINE).step_by(LINE);
    let message = wrap(&status.message, 2 * COLUMN / LETTER);
    let help = HELP.iter().map(|[left, right]| format!("{left:20}{right}")).chain([String::new()]);
    let help = help.take(rows.clone().count().saturating_sub(message.len())).map(|line| (line, DIM));
    for (y, (line, color)) in rows.zip(help.chain(message.into_iter().map(|line| (line, MESSAGE)))) {
        canvas.text(LEFT, y, &line, color);
    }
}

/// Breaks lines between words, and inside a word only if it is longer than a line.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let letters: Vec<char> = word.chars().collect();
        match lines.last_mut() {
            Some(line) if line.chars().count() + letters.len() < width => *line += &format!(" {word}"),
            _ => lines.extend(letters.chunks(width).map(String::from_iter)),
        }
    }
    lines
}

struct Canvas<'a>(&'a mut [u32]);

impl Canvas<'_> {
    fn fill(&mut self, x: usize, y: usize, width: usize, height: usize, color: u32) {
        for row in y..HEIGHT.min(y + height) {
            self.0[row * WINDOW_WIDTH..][WINDOW_WIDTH.min(x)..WINDOW_WIDTH.min(x + width)].fill(color);
        }
    }

    fn text(&mut self, x: usize, y: usize, text: &str, color: u32) {
        for (column, letter) in text.chars().enumerate() {
            let glyph = BASIC_FONTS
                .get(letter)
                .or(LATIN_FONTS.get(letter))
                .or(BASIC_FONTS.get('?'))
                .unwrap_or_default();
            for (row, bits) in glyph.into_iter().enumerate() {
                (0..LETTER)
                    .filter(|bit| bits >> bit & 1 == 1)
                    .for_each(|bit| self.fill(x + column * LETTER + bit, y + row, 1, 1, color));
            }
        }
    }
}
