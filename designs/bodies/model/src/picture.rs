//! Draws the bodies as the hardware does. A pixel belongs to a body if the pixel's centre is inside it. Positions and
//! sizes are first rounded down to eighths of a pixel.

use bodies_facts::INSIDE;
use bodies_facts::look::{
    BACKGROUND, BORDER, FIXED, GRID, GRID_PITCH, JOINT, LINE_HALF_WIDTH, MOVING, OUTLINE, PIN_RADIUS,
    POINTER, POINTER_FRAMES, SELECTED, SHADES, color,
};
use bodies_facts::memory::Kind;
use sandgate_base::Picture;
use sandgate_base::geometry::{HEIGHT, Point, WIDTH};

use super::body::{Body, heading};
use super::editor::Editor;
use super::real::{Fixed, Real, length, minus, plus, scaled};
use super::world::World;

/// The value that stands for one in the renderer's sines and cosines.
const UNIT: i64 = 1 << 14;

/// A run of pixels of one shade in a line. It stops just before the column `end`.
#[derive(Clone, Copy, Default)]
struct Span {
    end: usize,
    shade: u8,
}

/// Draws the screen: the walls, the grid, the bodies, the pointer of the body that the `editor` has selected, and the joints.
pub fn picture(world: &World, editor: &Editor) -> Picture {
    let bodies = &world.bodies;
    let selected = bodies.last().filter(|_| editor.has_selected);
    let shade =
        |number: usize, body: &Body| match (editor.has_selected && number + 1 == bodies.len(), body.is_fixed)
        {
            (false, false) => MOVING + (2 * number as u8) % (SHADES - MOVING),
            (is_selected, is_fixed) => u8::from(is_selected) * SELECTED + u8::from(is_fixed) * FIXED,
        };
    let mut starts = vec![[Span::default(); WIDTH]; HEIGHT];
    bodies
        .iter()
        .enumerate()
        .for_each(|(number, body)| mark(body, heading(body.angle), shade(number, body), &mut starts));
    selected
        .into_iter()
        .for_each(|body| mark(&pointer(body, editor), heading(editor.aim), POINTER, &mut starts));
    for joint in world.grab.iter().chain(&world.joints) {
        if let Some(bodies) = world.bodies_of(joint) {
            let (shape, axis) = between(joint.ends(bodies), joint.kind == Kind::Pin);
            mark(&shape, axis, JOINT, &mut starts);
        }
    }

    let shades: Vec<[u8; WIDTH]> = starts.iter().map(shades).collect();
    let colors: Vec<_> = (0..SHADES).map(color).collect();
    Picture::from_fn(|Point { x, y }| {
        let inside = [0, 1].map(|axis| {
            let (pixel, [first, end]) = ([x, y][axis], INSIDE[axis].map(|edge| edge as usize));
            (first..end).contains(&pixel).then(|| pixel - first)
        });
        match inside {
            [None, _] | [_, None] => BORDER,
            _ if shades[y][x] != shades[y][x - 1] || shades[y][x] != shades[y - 1][x] => OUTLINE,
            _ if shades[y][x] == BACKGROUND
                && inside.iter().flatten().any(|pixel| pixel % GRID_PITCH == 0) =>
            {
                GRID
            }
            _ => colors[usize::from(shades[y][x])],
        }
    })
}

fn pointer(body: &Body, editor: &Editor) -> Body {
    let frames = Fixed::of(POINTER_FRAMES);
    Body {
        at: [0, 1].map(|axis| body.at[axis] + body.velocity[axis] * frames),
        half: [if body.is_fixed { Fixed::zero() } else { editor.speed * frames }, Fixed::of(LINE_HALF_WIDTH)],
        ..Body::default()
    }
}

/// Returns the shape of a joint with these two ends, and its axis. A pin is a dot, and so is any line that is too short to have a direction.
fn between([from, to]: [[Fixed; 2]; 2], is_pin: bool) -> (Body, [Fixed; 2]) {
    let (way, half) = (minus(to, from), Fixed::of(0.5));
    let (middle, length) = (plus(from, scaled(way, half)), length(way));
    let at = [0, 1].map(|axis| middle[axis].between(INSIDE[axis].map(Fixed::of)));
    match is_pin || length < Fixed::of(PIN_RADIUS) {
        true => (
            Body { at, half: [Fixed::of(PIN_RADIUS); 2], is_circle: true, ..Body::default() },
            heading(Fixed::zero()),
        ),
        false => (
            Body { at, half: [length * half, Fixed::of(LINE_HALF_WIDTH)], ..Body::default() },
            way.map(|part| part.ratio(length)),
        ),
    }
}

/// Records each of a body's spans at its first pixel. If two spans start at the same pixel, the longer is kept, and a
/// tie goes to the later body.
fn mark(body: &Body, axis: [Fixed; 2], shade: u8, starts: &mut [[Span; WIDTH]]) {
    let [centre, [width, height]] =
        [body.at, body.half].map(|pair| pair.map(|length| i64::from(length.0 >> 13)));
    let [cos, sin] = axis.map(|part| i64::from(part.0 / 4));
    let shade_at = |x: usize, y: usize| {
        let [dx, dy] = [8 * x as i64 + 4 - centre[0], 8 * y as i64 + 4 - centre[1]];
        let (along, across) = (cos * dx + sin * dy, cos * dy - sin * dx);
        if body.is_circle {
            (dx * dx + dy * dy < width * width)
                .then_some(shade + u8::from(along > 0 || along == 0 && cos < 0))
        } else {
            (along.abs() < width * UNIT && across.abs() < height * UNIT).then_some(shade)
        }
    };
    let near = |axis: usize, size: usize| {
        let [first, last] = [-1, 1].map(|way| (centre[axis] + way * (width + height + 8)) / 8);
        first.max(0) as usize..(last.max(0) as usize + 1).min(size)
    };
    for y in near(1, HEIGHT) {
        let line: Vec<(usize, Option<u8>)> = near(0, WIDTH).map(|x| (x, shade_at(x, y))).collect();
        for run in line.chunk_by(|a, b| a.1 == b.1) {
            let ((start, shade), end) = (run[0], run[0].0 + run.len());
            if let Some(shade) = shade.filter(|_| end >= starts[y][start].end) {
                starts[y][start] = Span { end, shade };
            }
        }
    }
}

/// Turns a line's spans into the shade of each pixel. Where spans overlap, a pixel takes the one that started last.
/// Once that one has ended, it takes the one that reaches furthest.
fn shades(starts: &[Span; WIDTH]) -> [u8; WIDTH] {
    let (mut latest, mut furthest) = (Span::default(), Span::default());
    std::array::from_fn(|x| {
        if starts[x].end > 0 {
            latest = starts[x];
            furthest = if latest.end >= furthest.end { latest } else { furthest };
        }
        [latest, furthest].iter().find(|span| x < span.end).map_or(BACKGROUND, |span| span.shade)
    })
}
