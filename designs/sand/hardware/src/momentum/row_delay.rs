use sandgate_base::geometry::WIDTH;
use sandgate_hdl::cores::split_ram::SplitRam;
use sandgate_hdl::kit::*;

const LAST_X: u64 = WIDTH as u64 - 1;

/// Counts the cells of a row as they pass, to give each one's column.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct ColumnCounter {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in every second cycle, when each cell moves on.
    pub slide: Signal<In, Bit>,
    /// High while the cells come from right to left.
    pub reverse: Signal<In, Bit>,
    /// High if the passing cell belongs to a row. Between two rows it is low, which restarts the count.
    pub in_row: Signal<In, Bit>,
    /// The passing cell's column.
    pub x: Signal<Out, Bits<10>>,
    column: Reg<Bits<10>>,
}
module!(ColumnCounter as "Column_Counter", LAST_X);

impl Logic for ColumnCounter {
    #[hdl_gen]
    fn update(&mut self) {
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

/// Delays a row by one line, giving back each column's word from the line before. Within a line, a column must be read
/// before it is written.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct RowDelay<const D: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in every second cycle. `read` and `write` count only then.
    pub slide: Signal<In, Bit>,
    /// High while the columns come from right to left.
    pub reverse: Signal<In, Bit>,
    /// Reads the next column. It must stay high for a whole row, since a slide without it restarts the count.
    pub read: Signal<In, Bit>,
    /// That column's word, from the cycle after the slide until the next read.
    pub data: Signal<Out, Bits<D>>,
    /// Writes the next column. It must stay high for a whole row too.
    pub write: Signal<In, Bit>,
    /// The word to keep for the next line.
    pub write_data: Signal<In, Bits<D>>,
    /// The column that is being written.
    pub write_x: Signal<Out, Bits<10>>,
    reader: ColumnCounter,
    writer: ColumnCounter,
    row: SplitRam<D>,
}
module!(RowDelay<D> as "Row_Delay");

impl<const D: usize> RowDelay<D> {
    pub fn new() -> Self {
        let row = SplitRam::new(&format!("DelayRAM_{D}"), "A word for each column.", WIDTH);
        Self { about: About::of_width(D), row, ..Self::default() }
    }

    /// One whose words do not matter at the end of a frame. No other in the design may have its width.
    pub fn scratch() -> Self {
        let plain = Self::new();
        Self { row: plain.row.scratch(), ..plain }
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
