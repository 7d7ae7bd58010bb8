use sandgate_base::geometry::WIDTH;
use sandgate_hdl::kit::*;

const LAST_X: u64 = WIDTH as u64 - 1;

/// The column of the cell that is passing.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct ColumnCounter {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub slide: Signal<In, Bit>,
    pub reverse: Signal<In, Bit>,
    pub in_row: Signal<In, Bit>,
    pub x: Signal<Out, Bits<10>>,
    column: Reg<Bits<10>>,
}
module!(ColumnCounter as "Column_Counter", LAST_X);

impl Logic for ColumnCounter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, column);
        self.x.next = self.column.q.val();
        if self.slide.val() && self.reverse.val() {
            self.column.d.next = LAST_X.into();
            if self.in_row.val() {
                self.column.d.next = self.x.val() - 1;
            }
        } else if self.slide.val() {
            self.column.d.next = 0.into();
            if self.in_row.val() {
                self.column.d.next = self.x.val() + 1;
            }
        }
    }
}

/// Gives each column's word from the line before. A column must be read before it is written.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct RowDelay<const D: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub slide: Signal<In, Bit>,
    pub reverse: Signal<In, Bit>,
    /// `data` is the next column's after this slide.
    pub read: Signal<In, Bit>,
    pub data: Signal<Out, Bits<D>>,
    pub write: Signal<In, Bit>,
    pub write_data: Signal<In, Bits<D>>,
    pub write_x: Signal<Out, Bits<10>>,
    reader: ColumnCounter,
    writer: ColumnCounter,
    row: Ram<D, 10>,
}
module!(RowDelay<D> as "Row_Delay");

impl<const D: usize> RowDelay<D> {
    pub fn new() -> Self {
        let row = Ram::new(&format!("DelayRAM_{D}"), "A word for each column.", WIDTH);
        Self { about: About::of_width(D), row, ..Self::default() }
    }
}

impl<const D: usize> Logic for RowDelay<D> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, reader, writer, row);
        self.reader.slide.next = self.slide.val();
        self.reader.reverse.next = self.reverse.val();
        self.reader.in_row.next = self.read.val();
        self.writer.slide.next = self.slide.val();
        self.writer.reverse.next = self.reverse.val();
        self.writer.in_row.next = self.write.val();
        self.row.read.next = self.slide.val() && self.read.val();
        self.row.read_address.next = self.reader.x.val();
        self.row.write.next = self.slide.val() && self.write.val();
        self.row.write_address.next = self.writer.x.val();
        self.row.write_data.next = self.write_data.val();
        self.data.next = self.row.data.val();
        self.write_x.next = self.writer.x.val();
    }
}
