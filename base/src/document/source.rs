//! A text that a design is made from, such as sand's rule set.
//!
//! A command line or a scene can name a built-in text or a file. A scene can also hold the text itself.

use std::path::{Path, PathBuf};

use super::{InputError, Table, not_found, read_text};

/// Describes one kind of text that a design is made from: what it is called, and which texts of that kind are built in.
pub struct Kind {
    /// The name of the flag, the command and the scene's field that choose such a text, such as `rules`.
    pub name: &'static str,
    /// What messages call such a text, such as "rule set".
    pub noun: &'static str,
    /// What messages call a file that holds one, such as "rule file".
    pub file_noun: &'static str,
    /// The built-in texts, as pairs of name and text. The first is the default.
    pub built_in: &'static [(&'static str, &'static str)],
}

impl Kind {
    /// The two fields by which a scene gives such a text: one that names it, such as `rules`, and one that holds it,
    /// such as `rules_text`.
    pub fn fields(&self) -> [String; 2] {
        [self.name.to_owned(), format!("{}_text", self.name)]
    }

    /// Returns the path of the file that `name` stands for in `folder`, or `None` if `name` is that of a built-in text.
    pub fn file(&self, name: &Path, folder: &Path) -> Option<PathBuf> {
        self.find(name).is_none().then(|| folder.join(name))
    }

    fn find(&self, name: &Path) -> Option<&(&'static str, &'static str)> {
        self.built_in.iter().find(|(known, _)| name.as_os_str().eq_ignore_ascii_case(known))
    }
}

/// A text of some [`Kind`], together with where it came from, so that errors can point there.
pub struct Source {
    name: String,
    text: String,
    /// The file that the text was read from. It is `None` for a built-in text, and for one that a scene holds.
    pub file: Option<PathBuf>,
    /// The file and line of the scene's field that gave the text, kept as an error with no cause yet.
    named_at: Option<InputError>,
}

impl Source {
    /// Opens the built-in text called `name`, or else the file at that path relative to `folder`.
    pub fn open(name: &Path, folder: &Path, kind: &Kind) -> Result<Self, InputError> {
        if let Some(&(name, text)) = kind.find(name) {
            return Ok(Self { name: name.to_owned(), text: text.to_owned(), file: None, named_at: None });
        }
        let path = folder.join(name);
        if !path.exists() {
            return Err(not_found(&path, kind.noun, kind.built_in.iter().map(|(name, _)| *name)));
        }
        Ok(Self {
            name: path.display().to_string(),
            text: read_text(&path)?,
            file: Some(path),
            named_at: None,
        })
    }

    /// Opens the text that a `scene` names or holds. Returns `None` if it does neither, and fails if it does both.
    /// Paths in the scene are relative to `folder`.
    pub fn in_scene(scene: &Table, folder: &Path, kind: &Kind) -> Result<Option<Self>, InputError> {
        let [named, held] = kind.fields();
        let (value, source) = match (scene.get(&named), scene.get(&held)) {
            (Some(_), Some(text)) => {
                return Err(text.error(format!("a scene takes `{named}` or `{held}`, not both")));
            }
            (None, Some(text)) => {
                (text, Self { name: held, text: text.text()?.to_owned(), file: None, named_at: None })
            }
            (Some(name), None) => {
                (name, Self::open(name.text()?.as_ref(), folder, kind).map_err(|error| name.error(error))?)
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(Self { named_at: Some(value.error("")), ..source }))
    }

    /// Calls `parse` with the name that its errors should give, and the text. If a scene gave the text, an error also
    /// points at the scene's line.
    pub fn parse<T>(&self, parse: impl FnOnce(&str, &str) -> Result<T, InputError>) -> Result<T, InputError> {
        parse(&self.name, &self.text).map_err(|error| match self.named_at.clone() {
            Some(place) => InputError { cause: error.to_string(), ..place },
            None => error,
        })
    }
}
