//! The grid of cells.

use sand_facts::Element;
use sandgate_base::geometry::{HEIGHT, Point, WIDTH};

use crate::momentum::Cell;

/// The distance in bytes from one row to the next. Each row has a border cell at both ends.
pub(crate) const STRIDE: usize = WIDTH + 2;

/// The 640x480 cells. A border one cell thick surrounds them, so that every cell has eight neighbours. It holds the
/// rule set's `edge` to the left and right, and blank above and below.
#[derive(Clone, PartialEq, Eq)]
pub struct World {
    pub(crate) codes: Vec<u8>,
    /// Each cell's [state](Cell::state) under momentum. Without momentum, the vector is empty.
    pub(crate) states: Vec<u8>,
}

impl World {
    /// Creates a world of blank cells, with `edge` beyond its left and right borders.
    pub fn blank(edge: Element) -> Self {
        let mut row = [Element::BLANK.0; STRIDE];
        (row[0], row[STRIDE - 1]) = (edge.0, edge.0);
        Self { codes: row.repeat(HEIGHT + 2), states: Vec::new() }
    }

    /// Creates a world by calling `element_at` for each cell, in reading order.
    pub fn from_fn(edge: Element, mut element_at: impl FnMut(Point) -> Element) -> Self {
        let mut world = Self::blank(edge);
        Self::points().for_each(|point| world.set(point, element_at(point)));
        world
    }

    /// Every cell's position, in reading order.
    pub fn points() -> impl Iterator<Item = Point> {
        Point::all()
    }

    /// Returns the element at `point`.
    pub fn get(&self, point: Point) -> Element {
        Element(self.codes[offset(point)])
    }

    /// Sets the element at `point`, and leaves the cell's state as it is.
    pub fn set(&mut self, point: Point, element: Element) {
        self.codes[offset(point)] = element.0;
    }

    /// Returns the element `dx` to the right of `point` and `dy` below it, which may be in the border. Each must be -1,
    /// 0 or 1.
    pub fn neighbour(&self, point: Point, dx: isize, dy: isize) -> Element {
        Element(self.codes[offset(point).wrapping_add_signed(dy * STRIDE as isize + dx)])
    }

    /// Each row's codes, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.codes.chunks(STRIDE).skip(1).take(HEIGHT).map(|row| &row[1..=WIDTH])
    }

    /// Every cell that is not blank.
    pub fn filled_cells(&self) -> Vec<(Point, Element)> {
        Self::points()
            .map(|point| (point, self.get(point)))
            .filter(|(_, cell)| *cell != Element::BLANK)
            .collect()
    }

    /// Counts the cells that hold `element`.
    pub fn count(&self, element: Element) -> usize {
        self.rows().flatten().filter(|code| **code == element.0).count()
    }
}

impl World {
    /// Returns the element at `point` with its state, which is 0 in a world without momentum.
    pub fn cell(&self, point: Point) -> Cell {
        Cell { element: self.get(point), state: self.states.get(offset(point)).copied().unwrap_or(0) }
    }

    /// Counts the units of a `liquid` under momentum, where a cell may hold a [surplus](Cell::surplus).
    pub fn volume(&self, liquid: Element, places: impl Iterator<Item = Point>) -> usize {
        let cells = places.map(|point| self.cell(point)).filter(|cell| cell.element == liquid);
        cells.map(|cell| 1 + usize::from(cell.surplus())).sum()
    }

    /// Sets both the element and the state at `point`. A world that had no states gets them, and the others are 0.
    pub fn put(&mut self, point: Point, cell: Cell) {
        self.states.resize(self.codes.len(), 0);
        self.put_at(offset(point), cell);
    }

    /// Each row's states, from the top. There are none without momentum.
    pub fn state_rows(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.states.chunks(STRIDE).skip(1).take(HEIGHT).map(|row| &row[1..=WIDTH])
    }

    pub(crate) fn cell_at(&self, at: usize) -> Cell {
        Cell { element: Element(self.codes[at]), state: self.states[at] }
    }

    pub(crate) fn put_at(&mut self, at: usize, cell: Cell) {
        (self.codes[at], self.states[at]) = (cell.element.0, cell.state);
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a world with {} blank cells", self.count(Element::BLANK))
    }
}

pub(crate) const fn offset(point: Point) -> usize {
    (point.y + 1) * STRIDE + point.x + 1
}
