//! Reads the TOML that people write. Names may be in any letter case, and every error gives the file,
//! the line and the cause. Scenes and each design's own files share this.

mod scalar;
mod source;
mod suggestion;

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub use self::source::{Kind, Source};
pub use self::suggestion::suggestion;

/// The newest file format that a [`Document`] accepts, unless [`Document::up_to_format`] raises it. A file without a
/// `format` field is version 1.
pub const FORMAT: i64 = 1;
/// The size of the largest file that [`read_bytes`] and [`read_text`] accept.
pub const MAX_FILE_BYTES: u64 = 32 << 20;

/// Something wrong with a file that the user supplied. It prints as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct InputError {
    /// The file's path, or a name for a text that has no file of its own.
    pub file: String,
    /// The line at fault, counted from 1. It is `None` if the error is about the file as a whole.
    pub line: Option<usize>,
    /// What is wrong, in words for the user.
    pub cause: String,
}

impl InputError {
    /// Makes an error about the `file` as a whole, with no line.
    pub fn in_file(file: impl Display, cause: impl Display) -> Self {
        Self { file: file.to_string(), line: None, cause: cause.to_string() }
    }
}

/// The error for an argument that is neither a file nor one of the `built_in` names.
pub fn not_found<'a>(path: &Path, kind: &str, built_in: impl IntoIterator<Item = &'a str>) -> InputError {
    let hint = match path.with_added_extension("toml") {
        file if file.is_file() => format!("; did you mean `{}`?", file.display()),
        _ => suggestion(&path.file_stem().unwrap_or_default().to_string_lossy(), built_in),
    };
    InputError::in_file(path.display(), format!("no such file or built-in {kind}{hint}"))
}

/// Reads a whole file. Fails if it cannot be read, or is larger than [`MAX_FILE_BYTES`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| InputError::in_file(path.display(), error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let cause = format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(InputError::in_file(path.display(), cause));
    }
    Ok(bytes)
}

/// Reads a text file as [`read_bytes`] does, and decodes it. The text must be UTF-8, unless a byte order mark says
/// that it is UTF-16.
pub fn read_text(path: &Path) -> Result<String, InputError> {
    match encoding_rs::UTF_8.decode(&read_bytes(path)?) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(InputError::in_file(path.display(), "this is not UTF-8 text; save it as UTF-8")),
    }
}

/// A parsed TOML file.
pub struct Document<'a> {
    file: &'a str,
    line_starts: Vec<usize>,
    root: Spanned<DeValue<'a>>,
    newest: i64,
}

impl<'a> Document<'a> {
    /// Parses `text`, and fails if it is not TOML. `file` is the name that errors give for it.
    pub fn parse(file: &'a str, text: &'a str) -> Result<Self, InputError> {
        let line_starts = text.match_indices('\n').map(|(offset, _)| offset + 1).collect();
        let mut document =
            Self { file, line_starts, root: Spanned::new(0..0, DeValue::Boolean(false)), newest: FORMAT };
        let table = DeTable::parse(text).map_err(|error| {
            let line = error.span().map(|span| document.line(span.start));
            let hint = line.and_then(|line| suggestion::look_alike(text.lines().nth(line - 1)?));
            InputError {
                line,
                ..InputError::in_file(file, error.message().to_owned() + &hint.unwrap_or_default())
            }
        })?;
        *document.root.get_mut() = DeValue::Table(table.into_inner());
        Ok(document)
    }

    /// Accepts a `format` of up to `newest`, for a kind of file whose format has gone beyond [`FORMAT`].
    pub fn up_to_format(self, newest: i64) -> Self {
        Self { newest, ..self }
    }

    /// Returns the top-level table. Fails if it holds anything but `format` and these `fields`, or if its format is too new.
    pub fn root(&'a self, fields: &[&str]) -> Result<Table<'a>, InputError> {
        self.checked_root()?.whole.table(&[fields, &["format"]].concat())
    }

    /// Returns one top-level field without checking the others. Use it when that field decides which others are
    /// allowed, as a scene's `design` does.
    pub fn peek(&'a self, field: &str) -> Result<Option<Value<'a>>, InputError> {
        Ok(self.checked_root()?.get(field))
    }

    /// Checks `format` before any other field. A newer format would also bring unknown fields, and an error about one
    /// of those would mislead.
    fn checked_root(&'a self) -> Result<Table<'a>, InputError> {
        let root = Value { document: self, name: "the file", value: &self.root }.entries()?;
        match root.get("format") {
            Some(format) if format.integer(self.newest + 1..=i64::MAX).is_ok() => Err(format
                .error(format!("this sandgate reads format {}; the file needs a newer one", self.newest))),
            Some(format) => format.integer(1..=self.newest).map(|_| root),
            None => Ok(root),
        }
    }

    fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset) + 1
    }
}

/// A value that knows its field's name and its place in the file.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    document: &'a Document<'a>,
    name: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    /// The line on which the value starts, counted from 1.
    pub fn line(self) -> usize {
        self.document.line(self.value.span().start)
    }

    /// Makes an error that points at this value's file and line.
    pub fn error(self, cause: impl Display) -> InputError {
        InputError { line: Some(self.line()), ..InputError::in_file(self.document.file, cause) }
    }

    /// Makes the error that this field must be `what`, such as "true or false".
    pub fn must_be(self, what: impl Display) -> InputError {
        self.error(format!("`{}` must be {what}", self.name))
    }

    /// Makes the error for a name that is not among `known`, with a suggestion. `kind` says what it
    /// should name, such as "key".
    pub fn unknown<'k>(self, kind: &str, known: impl IntoIterator<Item = &'k str>) -> InputError {
        let given = self.spelling().unwrap_or_default();
        self.error(format!("unknown {kind} `{}`{}", given.escape_debug(), suggestion(given, known)))
    }

    /// Returns the items of a list. A lone value counts as a list of one.
    pub fn items(self) -> Vec<Self> {
        match self.value.get_ref().as_array() {
            Some(array) => array.iter().map(|value| Self { value, ..self }).collect(),
            None => vec![self],
        }
    }

    /// Reads a list of exactly `N` items, passing each to `read`.
    pub fn array<T, const N: usize>(
        self,
        read: impl Fn(Self) -> Result<T, InputError>,
    ) -> Result<[T; N], InputError> {
        let items = self.items().into_iter().map(read).collect::<Result<Vec<T>, _>>()?;
        items.try_into().map_err(|_| self.must_be(format!("a list of {N}")))
    }

    /// Reads a table. Fails if it has a field that is not among `fields`, or has one twice in different letter case.
    pub fn table(self, fields: &[&str]) -> Result<Table<'a>, InputError> {
        let table = self.entries().map_err(|_| self.must_be(format!("a table of {}", fields.join(", "))))?;
        for (i, entry) in table.entries.iter().enumerate() {
            if !fields.iter().any(|field| field.eq_ignore_ascii_case(entry.name)) {
                let hint = suggestion(entry.name, fields.iter().copied());
                return Err(entry.error(format!("unknown field `{}`{hint}", entry.name.escape_debug())));
            }
            if table.entries[..i].iter().any(|earlier| earlier.name.eq_ignore_ascii_case(entry.name)) {
                return Err(entry.error(format!("`{}` is given twice, in different letter case", entry.name)));
            }
        }
        Ok(table)
    }

    fn entries(self) -> Result<Table<'a>, InputError> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.must_be("a table"))?;
        let entries =
            table.iter().map(|(name, value)| Self { name: name.get_ref(), value, ..self }).collect();
        Ok(Table { whole: self, entries })
    }
}

/// A table whose field names have been checked.
pub struct Table<'a> {
    /// The table itself as a value, for errors that are about no single field.
    pub whole: Value<'a>,
    entries: Vec<Value<'a>>,
}

impl<'a> Table<'a> {
    /// Returns an optional field. Letter case does not matter.
    pub fn get(&self, field: &str) -> Option<Value<'a>> {
        self.entries.iter().copied().find(|entry| entry.name.eq_ignore_ascii_case(field))
    }

    /// Whether the table has no fields at all.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Returns a field, or an error at the table's line if it is missing.
    pub fn require(&self, field: &str) -> Result<Value<'a>, InputError> {
        self.get(field).ok_or_else(|| self.whole.error(format!("`{field}` is missing")))
    }

    /// Passes an optional field to `read`. Returns `None` if the field is absent.
    pub fn read<T>(
        &self,
        field: &str,
        read: impl FnOnce(Value<'a>) -> Result<T, InputError>,
    ) -> Result<Option<T>, InputError> {
        self.get(field).map(read).transpose()
    }

    /// Returns the items of an optional list. An absent field counts as an empty list.
    pub fn items(&self, field: &str) -> Vec<Value<'a>> {
        self.get(field).map(Value::items).unwrap_or_default()
    }
}
