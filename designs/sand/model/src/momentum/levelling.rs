//! Levels pools, which gives the effect of pressure without a pressure field. In each frame one pool is surveyed, and
//! cells from the high parts of its surface move to the blanks above the low parts.

use sand_facts::Element;
use sand_facts::momentum::{LOOKS, SEARCH_START, SEARCH_STEP};
use sandgate_base::geometry::{HEIGHT, Point, WIDTH};

use super::Physics;
use crate::world::World;

/// The four directions as steps in x and y, clockwise from up.
const HEADINGS: [[i64; 2]; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const UP: usize = 0;
const SEARCH_ROWS: usize = HEIGHT.next_power_of_two();
const COLUMN_BITS: u32 = WIDTH.next_power_of_two().ilog2();

struct Survey<'a> {
    physics: &'a Physics,
    world: &'a World,
    looks: usize,
    /// Each column's surface cell: the lowest that is under a blank, or else the lowest of all. Taking the first or
    /// last that the walk finds would favour one side.
    surface: [Option<Top>; WIDTH],
}

/// A cell of the pool that lies under a blank, or under something loose.
#[derive(Clone, Copy)]
struct Top {
    point: Point,
    /// The row that the cell counts as being in. A cell under something that sinks counts as being in row 0, so that it
    /// is moved away first. Otherwise the sinking body would lift the liquid as it swapped places with it.
    level: usize,
    is_bare: bool,
}

impl Physics {
    /// Returns the cells that levelling changes, with their new elements. Half lose the pool's liquid, and half gain
    /// it.
    pub(crate) fn level(&self, world: &World, frame: u32) -> Vec<(Point, Element)> {
        let mut survey = Survey { physics: self, world, looks: 0, surface: [None; WIDTH] };
        let Some((start, liquid)) = survey.find_pool(frame) else { return Vec::new() };
        survey.walk(start, liquid);

        // The columns are taken in a scattered order that changes with the frame, so that neither side is served first.
        let order = (0..1 << COLUMN_BITS).map(|turn: u16| turn.reverse_bits() >> (16 - COLUMN_BITS));
        let columns = order.map(|x| usize::from(x ^ share(frame, 0) >> (16 - COLUMN_BITS)));
        let surface = Vec::from_iter(columns.filter_map(|x| *survey.surface.get(x)?));
        let rows = surface.iter().map(|it| it.level);
        let Some((top, bottom)) =
            rows.clone().min().zip(rows.clone().max()).filter(|(top, bottom)| bottom - top > 1)
        else {
            return Vec::new();
        };
        let middle = (rows.sum::<usize>() / surface.len()).max(top + 1).min(bottom - 1);
        let high = surface.iter().filter(|it| it.level < middle).map(|it| (it.point, Element::BLANK));
        let low = surface
            .iter()
            .filter(|it| it.is_bare && it.level > middle)
            .map(|it| (Point::new(it.point.x, it.level - 1), liquid));
        high.zip(low).flat_map(<[_; 2]>::from).collect()
    }
}

fn share(frame: u32, axis: usize) -> u16 {
    (frame as u16).wrapping_mul(SEARCH_START[axis])
}

impl Survey<'_> {
    /// Reads the code at a place. The outer `None` means that the frame's looks are used up, and the inner one that the
    /// place is off the screen.
    fn look(&mut self, [x, y]: [i64; 2]) -> Option<Option<Element>> {
        self.looks += 1;
        (self.looks <= LOOKS)
            .then(|| Point::checked(x, y).map(|point| self.physics.code(self.world.cell(point))))
    }

    /// Searches columns, from a start that depends on the frame, for the first liquid that is not foam.
    fn find_pool(&mut self, frame: u32) -> Option<([i64; 2], Element)> {
        let [x, y] =
            [(0, WIDTH), (1, SEARCH_ROWS)].map(|(axis, size)| (usize::from(share(frame, axis)) * size) >> 16);
        for turn in 0.. {
            let column = turn * SEARCH_STEP[1] / SEARCH_ROWS;
            let place = [(x + column * SEARCH_STEP[0]) % WIDTH, (y + turn * SEARCH_STEP[1]) % SEARCH_ROWS]
                .map(|it| it as i64);
            if let Some(liquid) = self.look(place)?.filter(|code| self.physics.is_liquid(*code)) {
                return Some((place, liquid));
            }
        }
        None
    }

    /// Climbs to the pool's outline and follows it once round, with the outside on the left, recording the surface.
    /// Returns `None` if the looks run out first.
    fn walk(&mut self, mut place: [i64; 2], liquid: Element) -> Option<()> {
        let (mut heading, mut start) = (UP, None);
        while start != Some((place, heading)) {
            let next = [0, 1].map(|axis| place[axis] + HEADINGS[heading][axis]);
            let found = self.look(next)?;
            if found == Some(liquid) {
                (place, heading) = (next, if start.is_some() { (heading + 3) % 4 } else { UP });
                continue;
            }
            if let Some(above) = found.filter(|_| heading == UP) {
                let point = Point::new(place[0] as usize, place[1] as usize);
                let (is_bare, cover) = (above == Element::BLANK, super::Cell { element: above, state: 0 });
                let level = if self.physics.enters(cover, liquid) { 0 } else { point.y };
                let outranks =
                    self.surface[point.x].is_none_or(|it| (is_bare, point.y) > (it.is_bare, it.point.y));
                if outranks && (is_bare || self.physics.of(above).motion.is_some()) {
                    self.surface[point.x] = Some(Top { point, level, is_bare });
                }
            }
            start = start.or(Some((place, heading)));
            heading = (heading + 1) % 4;
        }
        Some(())
    }
}
