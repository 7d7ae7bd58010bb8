//! Works out which cells of a stack of paints are visible. It starts with the top paint, so that a cell which is
//! already covered is never looked at again.

use sand_facts::Element;
use sandgate::geometry::{HEIGHT, Point, WIDTH};

use super::Paint;

/// Returns each painted cell in reading order, with the element of the last paint that covers it.
pub fn visible_cells(paints: &[Paint]) -> Vec<(Point, Element)> {
    let mut rows: Vec<Option<Row>> = vec![None; HEIGHT];
    for paint in paints.iter().rev() {
        paint.rows().for_each(|y| rows[y].get_or_insert_with(Row::new).lay_under(paint, y));
    }
    let mut cells = Vec::new();
    for (y, row) in rows.into_iter().enumerate().filter_map(|(y, row)| Some((y, row?))) {
        cells.extend((0..).zip(row.cells).filter_map(|(x, element)| Some((Point::new(x, y), element?))));
    }
    cells
}

#[derive(Clone)]
struct Row {
    cells: Vec<Option<Element>>,
    /// The columns that hold nothing yet, in order.
    bare: Vec<u16>,
}

impl Row {
    fn new() -> Self {
        Self { cells: vec![None; WIDTH], bare: (0..WIDTH as u16).collect() }
    }

    fn lay_under(&mut self, paint: &Paint, y: usize) {
        if self.bare.is_empty() {
            return;
        }
        let picks = paint.picker();
        for span in paint.shape.spans(y) {
            let [start, end] =
                [span.start, span.end].map(|edge| self.bare.partition_point(|x| *x < edge as u16));
            for x in self.bare.extract_if(start..end, |x| picks(Point::new((*x).into(), y))) {
                self.cells[usize::from(x)] = Some(paint.element);
            }
        }
    }
}
