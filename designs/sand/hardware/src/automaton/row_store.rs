use sandgate_base::geometry::WIDTH;
use sandgate_hdl::kit::*;

/// Keeps two rows from one walk to the next. The walks climb the screen, so the row that was above the visited one
/// comes back level with it, and the row that was level comes back below.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct RowStore<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Stores `was_above` and `was_level` at `write_x`.
    pub write: Signal<In, Bit>,
    /// The column to store.
    pub write_x: Signal<In, Bits<10>>,
    /// That column's cell in the row above the visited one.
    pub was_above: Signal<In, Bits<W>>,
    /// Its cell in the visited row.
    pub was_level: Signal<In, Bits<W>>,
    /// Reads the column at `read_x`.
    pub read: Signal<In, Bit>,
    /// The column to read.
    pub read_x: Signal<In, Bits<10>>,
    /// That column's cell in the visited row, from the cycle after `read` until the next read.
    pub level: Signal<Out, Bits<W>>,
    /// Its cell in the row below, at the same time.
    pub below: Signal<Out, Bits<W>>,
    rows: [Ram<W, 10>; 2],
}
module!(RowStore<W> as "Row_Store");

impl<const W: usize> RowStore<W> {
    pub fn new() -> Self {
        Self {
            rows: std::array::from_fn(|_| Ram::new("Row_RAM", "One row of cells.", WIDTH)),
            ..Self::default()
        }
    }
}

impl<const W: usize> Logic for RowStore<W> {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..2 {
            self.rows[i].clock.next = self.clock.val();
            self.rows[i].write.next = self.write.val();
            self.rows[i].write_address.next = self.write_x.val();
            self.rows[i].read.next = self.read.val();
            self.rows[i].read_address.next = self.read_x.val();
        }
        self.rows[0].write_data.next = self.was_above.val();
        self.rows[1].write_data.next = self.was_level.val();
        self.level.next = self.rows[0].data.val();
        self.below.next = self.rows[1].data.val();
    }
}
