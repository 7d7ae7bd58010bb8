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

/// The newest version of a format that has not said otherwise. A file without `format` is version 1.
pub const FORMAT: i64 = 1;
/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 32 << 20;

/// Something wrong with a file that the user supplied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct InputError {
    pub file: String,
    pub line: Option<usize>,
    pub cause: String,
}

impl InputError {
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

/// Reads a file of at most [`MAX_FILE_BYTES`].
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

    /// For a kind of file whose format has gone beyond [`FORMAT`].
    pub fn up_to_format(self, newest: i64) -> Self {
        Self { newest, ..self }
    }

    /// The top-level table, which may hold `format` and these fields.
    pub fn root(&'a self, fields: &[&str]) -> Result<Table<'a>, InputError> {
        self.checked_root()?.whole.table(&[fields, &["format"]].concat())
    }

    /// One top-level field, for a caller who needs it to know which others there may be.
    pub fn peek(&'a self, field: &str) -> Result<Option<Value<'a>>, InputError> {
        Ok(self.checked_root()?.get(field))
    }

    /// The version comes first, because a newer format would also bring unknown fields.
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
    pub fn line(self) -> usize {
        self.document.line(self.value.span().start)
    }

    pub fn error(self, cause: impl Display) -> InputError {
        InputError { line: Some(self.line()), ..InputError::in_file(self.document.file, cause) }
    }

    /// The error for a value that is not `what`.
    pub fn must_be(self, what: impl Display) -> InputError {
        self.error(format!("`{}` must be {what}", self.name))
    }

    /// The error for a name that is not among `known`.
    pub fn unknown<'k>(self, kind: &str, known: impl IntoIterator<Item = &'k str>) -> InputError {
        let given = self.spelling().unwrap_or_default();
        self.error(format!("unknown {kind} `{}`{}", given.escape_debug(), suggestion(given, known)))
    }

    /// A list's items. A lone value counts as a list of one.
    pub fn items(self) -> Vec<Self> {
        match self.value.get_ref().as_array() {
            Some(array) => array.iter().map(|value| Self { value, ..self }).collect(),
            None => vec![self],
        }
    }

    /// A list of exactly `N` items, each read by `read`.
    pub fn array<T, const N: usize>(
        self,
        read: impl Fn(Self) -> Result<T, InputError>,
    ) -> Result<[T; N], InputError> {
        let items = self.items().into_iter().map(read).collect::<Result<Vec<T>, _>>()?;
        items.try_into().map_err(|_| self.must_be(format!("a list of {N}")))
    }

    /// A table that may hold only these fields.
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
    pub whole: Value<'a>,
    entries: Vec<Value<'a>>,
}

impl<'a> Table<'a> {
    pub fn get(&self, field: &str) -> Option<Value<'a>> {
        self.entries.iter().copied().find(|entry| entry.name.eq_ignore_ascii_case(field))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn require(&self, field: &str) -> Result<Value<'a>, InputError> {
        self.get(field).ok_or_else(|| self.whole.error(format!("`{field}` is missing")))
    }

    /// An optional field, read by `read`.
    pub fn read<T>(
        &self,
        field: &str,
        read: impl FnOnce(Value<'a>) -> Result<T, InputError>,
    ) -> Result<Option<T>, InputError> {
        self.get(field).map(read).transpose()
    }

    /// The items of an optional list.
    pub fn items(&self, field: &str) -> Vec<Value<'a>> {
        self.get(field).map(Value::items).unwrap_or_default()
    }
}
