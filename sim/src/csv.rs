//! Writes a design's state as a CSV table, and reads such a table back.
//!
//! Use [`table`] in [`Layout::save`](crate::Layout::save), and [`Sheet::open`] in
//! [`Design::resume`](crate::Design::resume).

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use sandgate_base::{InputError, document};

const SEPARATORS: [u8; 3] = *b",;\t";
const MOST_TITLE_ROWS: usize = 20;
/// Rows beyond this many are not read. No design has room for so many.
const MOST_ROWS: usize = 100_000;

/// Returns the bytes of a comma-separated file with this `heading` and these `rows`. Cells are quoted where they need
/// it.
pub fn table<const N: usize>(heading: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let written =
        [heading.map(String::from)].into_iter().chain(rows).try_for_each(|row| writer.write_record(row));
    written.ok().and(writer.into_inner().ok()).expect("rows are equally long, and memory takes every write")
}

/// A table that has been read from a file.
///
/// People edit these files in spreadsheets, so it accepts more than [`table`] writes: semicolons or tabs as separators,
/// a decimal comma, up to 20 title rows, empty rows, and columns in any order or letter case.
pub struct Sheet {
    file: String,
    heading: Row,
    rows: Vec<Row>,
}

struct Row {
    line: usize,
    cells: csv::StringRecord,
}

/// One row of a [`Sheet`]. Each method that reads a cell fails if the column is missing or the cell is not valid, with
/// an error that names the file and the line.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    sheet: &'a Sheet,
    row: &'a Row,
}

impl Sheet {
    /// Reads `file`, if it is a table whose heading has this `column`. Pick a column that only your design's tables
    /// have.
    ///
    /// Returns `None` if the file is not named as a table (see [`is_table`]) or has no such column, so that another
    /// design can try it. Returns `Some(Err(_))` if the file cannot be read.
    pub fn open(file: &Path, column: &str) -> Option<Result<Self, InputError>> {
        if !is_table(file) {
            return None;
        }
        let text = match document::read_text(file) {
            Ok(text) => text,
            Err(error) => return Some(Err(error)),
        };
        SEPARATORS.into_iter().find_map(|separator| {
            let mut reader = csv::ReaderBuilder::new();
            reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
            let (mut line, mut counted) = (1, 0);
            let mut rows = reader.from_reader(text.as_bytes()).into_records().map(|cells| {
                let cells = cells.expect("it is text in memory, and rows may differ in length");
                // The reader's position is where the previous row ended, so skip line ends to find where this one
                // starts.
                let from = cells.position().map_or(0, |it| it.byte() as usize);
                let start = text.len() - text[from..].trim_start_matches(['\r', '\n']).len();
                line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
                Row { line, cells }
            });
            let is_heading = |row: &Row| row.cells.len() > 1 && row.find(column).is_some();
            let heading = rows.by_ref().take(MOST_TITLE_ROWS + 1).find(is_heading)?;
            let rows = rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty())).take(MOST_ROWS);
            Some(Ok(Self { file: file.display().to_string(), heading, rows: rows.collect() }))
        })
    }

    /// Whether the heading has this column, in any letter case. Use it for columns that are optional.
    pub fn has(&self, column: &str) -> bool {
        self.heading.find(column).is_some()
    }

    /// Returns the rows below the heading, without the empty ones.
    ///
    /// Fails if a row has more cells than the heading, or if there are more than `limit` rows. `things` is the plural
    /// noun for that message, as in "there may be at most 128 bodies". `limit` must be under 100,000, because no more
    /// rows are read.
    pub fn records(
        &self,
        limit: usize,
        things: &str,
    ) -> Result<impl Iterator<Item = Record<'_>>, InputError> {
        let records = self.rows.iter().map(|row| Record { sheet: self, row });
        if let Some(extra) = records.clone().nth(limit) {
            return Err(extra.error(format!("there may be at most {limit} {things}")));
        }
        let columns = self.heading.cells.len();
        match records.clone().find(|it| it.row.cells.iter().skip(columns).any(|cell| !cell.is_empty())) {
            Some(long) => Err(long.error(format!("this row has more cells than the heading's {columns}"))),
            None => Ok(records),
        }
    }
}

/// Whether the file's name ends in `.csv` or `.tsv`, in any letter case. The file is not opened.
pub fn is_table(file: &Path) -> bool {
    file.extension().is_some_and(|given| ["csv", "tsv"].iter().any(|known| given.eq_ignore_ascii_case(known)))
}

impl Row {
    fn find(&self, text: &str) -> Option<usize> {
        self.cells.iter().position(|cell| cell.eq_ignore_ascii_case(text))
    }
}

impl<'a> Record<'a> {
    /// Makes an error that points at this row's file and line.
    pub fn error(self, cause: impl Display) -> InputError {
        InputError { line: Some(self.row.line), ..InputError::in_file(&self.sheet.file, cause) }
    }

    /// Reads the cell in `column` as a number within `range`.
    ///
    /// A comma is taken as a decimal point, never as a thousands separator. For values that can reach a thousand, use
    /// [`index`](Self::index), which refuses `1,000`.
    pub fn number(self, column: &str, range: RangeInclusive<f64>) -> Result<f64, InputError> {
        let number = self.cell(column)?.replace(',', ".").replace('\u{2212}', "-").parse().ok();
        let what = || format!("a number from {} to {}", range.start(), range.end());
        number.filter(|number| range.contains(number)).ok_or_else(|| self.must_be(column, what()))
    }

    /// Reads the cell in `column` as a whole number from 0 to `count.saturating_sub(1)`. A spreadsheet's `3.0` or `3,00` is accepted.
    pub fn index(self, column: &str, count: usize) -> Result<usize, InputError> {
        // Three zeros are not stripped, because `1.000` means a thousand in much of the world.
        let cell = self.cell(column)?;
        let digits = [".0", ",0", ".00", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros));
        let index = digits.unwrap_or(cell).parse().ok().filter(|index| *index < count);
        index.ok_or_else(|| {
            self.must_be(column, format!("a whole number from 0 to {}, in digits alone", count - 1))
        })
    }

    /// Reads the cell in `column` as one of `words`, in any letter case, and returns the value that is paired with it.
    pub fn word<T: Copy>(self, column: &str, words: &[(&str, T)]) -> Result<T, InputError> {
        let cell = self.cell(column)?;
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(cell));
        let what = || Vec::from_iter(words.iter().map(|(word, _)| *word)).join(" or ");
        found.map(|(_, meaning)| *meaning).ok_or_else(|| self.must_be(column, what()))
    }

    fn cell(self, column: &str) -> Result<&'a str, InputError> {
        let heading = Self { row: &self.sheet.heading, ..self };
        let place =
            heading.row.find(column).ok_or_else(|| heading.error(format!("there is no column `{column}`")));
        Ok(self.row.cells.get(place?).unwrap_or_default())
    }

    fn must_be(self, column: &str, what: String) -> InputError {
        let given = self.cell(column).unwrap_or_default().escape_debug();
        self.error(format!("`{column}` is `{given}`, and must be {what}"))
    }
}
