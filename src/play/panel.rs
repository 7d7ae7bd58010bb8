//! The window's pixels: the screen, and beside it the palette, the keys and the last message.

use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};
use sandgate_rules::Color;
use sandgate_rules::geometry::{HEIGHT, WIDTH};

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

const OWN_KEYS: [(&str, &str); 4] =
    [("F2", "save state"), ("F5", "stop or run"), ("F6", "single step"), ("F10", "quit")];

#[derive(Default)]
pub struct Status {
    pub frozen: bool,
    pub message: String,
}

/// The one under the mouse, in a palette of `count`.
pub fn swatch_at(x: i64, y: i64, count: usize) -> Option<usize> {
    let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
    (0..count).find(|swatch| {
        let (left, top) = swatch_corner(*swatch, count);
        (left..left + COLUMN).contains(&x) && (top..top + LINE).contains(&y)
    })
}

fn swatch_corner(swatch: usize, count: usize) -> (usize, usize) {
    let rows = count.div_ceil(2);
    (LEFT + swatch / rows * COLUMN, PALETTE_TOP + swatch % rows * LINE)
}

pub fn draw(pixels: &mut [u32], session: &mut Session, status: &Status) {
    let picture = session.picture();
    for (line, row) in pixels.chunks_mut(WINDOW_WIDTH).zip(picture.rgb().as_chunks().0.chunks(WIDTH)) {
        line.iter_mut().zip(row).for_each(|(pixel, rgb)| *pixel = Color(*rgb).packed());
        line[WIDTH..].fill(BACKGROUND);
    }

    let (mut canvas, panel) =
        (Canvas(pixels), session.model.editor().map(|it| it.panel()).unwrap_or_default());
    let state = match (status.frozen, panel.is_paused) {
        (true, _) => "stopped",
        (false, true) => "paused",
        (false, false) => "",
    };
    canvas.text(LEFT, MARGIN, &format!("frame {} {state}", session.frame), TEXT);
    canvas.text(LEFT, MARGIN + LINE, &panel.status, DIM);
    for (number, swatch) in panel.palette.iter().enumerate() {
        let (x, y) = swatch_corner(number, panel.palette.len());
        if swatch.is_chosen {
            canvas.fill(x - 1, y - 1, COLUMN, LINE, SELECTED);
        }
        canvas.fill(x, y, LETTER, LETTER, swatch.color.packed());
        canvas.text(x + 10, y, &format!("{:.18}", swatch.label), TEXT);
    }

    // Under a long palette, a long message takes the place of the help.
    let rows = (PALETTE_TOP + (panel.palette.len().div_ceil(2) + 1) * LINE..=HEIGHT - LINE).step_by(LINE);
    let message = wrap(&status.message, 2 * COLUMN / LETTER);
    let keys = [session.opened.design.controls(), &OWN_KEYS].concat();
    let help =
        keys.chunks(2).map(|pair| pair.iter().map(|(key, action)| format!("{key:7}{action:13}")).collect());
    let help = help.chain([String::new()]);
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
