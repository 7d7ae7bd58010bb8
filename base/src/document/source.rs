//! A text that a design is made from. A command line or a scene names it: built in, in a file, or written out.

use std::path::{Path, PathBuf};

use super::{InputError, Table, not_found, read_text};

pub struct Kind {
    /// The flag, the command and the scene's field that give one. With `_text`, the field that holds one.
    pub name: &'static str,
    /// What one is called.
    pub noun: &'static str,
    /// What a file that holds one is called.
    pub file_noun: &'static str,
    /// Each with its name. The first is the default.
    pub built_in: &'static [(&'static str, &'static str)],
}

impl Kind {
    pub fn fields(&self) -> [String; 2] {
        [self.name.to_owned(), format!("{}_text", self.name)]
    }

    /// The file that `name` stands for, unless it is built in.
    pub fn file(&self, name: &Path, folder: &Path) -> Option<PathBuf> {
        self.find(name).is_none().then(|| folder.join(name))
    }

    fn find(&self, name: &Path) -> Option<&(&'static str, &'static str)> {
        self.built_in.iter().find(|(known, _)| name.as_os_str().eq_ignore_ascii_case(known))
    }
}

pub struct Source {
    name: String,
    text: String,
    /// Where it was read from, if it is a file of its own.
    pub file: Option<PathBuf>,
    /// The line of the scene that named it.
    named_at: Option<InputError>,
}

impl Source {
    /// The built-in text of this name, or else the file at this path from `folder`.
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

    /// The one that a scene in `folder` names or holds, if any.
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

    /// `parse` takes the name for its errors, and the text.
    pub fn parse<T>(&self, parse: impl FnOnce(&str, &str) -> Result<T, InputError>) -> Result<T, InputError> {
        parse(&self.name, &self.text).map_err(|error| match self.named_at.clone() {
            Some(place) => InputError { cause: error.to_string(), ..place },
            None => error,
        })
    }
}
