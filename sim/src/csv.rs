//! State as a table.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use sandgate_base::{InputError, document};

const SEPARATORS: [u8; 3] = *b",;\t";
const MOST_TITLE_ROWS: usize = 20;
/// More than any design has room for. The rest are not read.
const MOST_ROWS: usize = 100_000;

pub fn table<const N: usize>(heading: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let written =
        [heading.map(String::from)].into_iter().chain(rows).try_for_each(|row| writer.write_record(row));
    written.ok().and(writer.into_inner().ok()).expect("rows are equally long, and memory takes every write")
}

/// A table as we write it, or as a spreadsheet saves it again: with semicolons or tabs, a decimal comma, a title, empty
/// rows, and its columns in any order or letter case.
pub struct Sheet {
    file: String,
    heading: Row,
    rows: Vec<Row>,
}

struct Row {
    line: usize,
    cells: csv::StringRecord,
}

/// One row of a [`Sheet`].
#[derive(Clone, Copy)]
pub struct Record<'a> {
    sheet: &'a Sheet,
    row: &'a Row,
}

impl Sheet {
    /// Nothing, unless the file is a table with this `column`.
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
                // A row's position is where the last one ended, which may be before some line ends.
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

    pub fn has(&self, column: &str) -> bool {
        self.heading.find(column).is_some()
    }

    /// Its rows, if there are at most `limit`, which must be under [`MOST_ROWS`].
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

/// By its name.
pub fn is_table(file: &Path) -> bool {
    file.extension().is_some_and(|given| ["csv", "tsv"].iter().any(|known| given.eq_ignore_ascii_case(known)))
}

impl Row {
    fn find(&self, text: &str) -> Option<usize> {
        self.cells.iter().position(|cell| cell.eq_ignore_ascii_case(text))
    }
}

impl<'a> Record<'a> {
    pub fn error(self, cause: impl Display) -> InputError {
        InputError { line: Some(self.row.line), ..InputError::in_file(&self.sheet.file, cause) }
    }

    /// Only a whole number can reach a thousand, so a comma in any other is a decimal point.
    pub fn number(self, column: &str, range: RangeInclusive<f64>) -> Result<f64, InputError> {
        let number = self.cell(column)?.replace(',', ".").replace('\u{2212}', "-").parse().ok();
        let what = || format!("a number from {} to {}", range.start(), range.end());
        number.filter(|number| range.contains(number)).ok_or_else(|| self.must_be(column, what()))
    }

    /// From 0 to under `count`.
    pub fn index(self, column: &str, count: usize) -> Result<usize, InputError> {
        // A third zero would make it a thousand in much of the world.
        let cell = self.cell(column)?;
        let digits = [".0", ",0", ".00", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros));
        let index = digits.unwrap_or(cell).parse().ok().filter(|index| *index < count);
        index.ok_or_else(|| {
            self.must_be(column, format!("a whole number from 0 to {}, in digits alone", count - 1))
        })
    }

    /// The meaning of one of these words.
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
