//! Reads a .qsf, and the .qip and .tcl files that it takes in. They are Tcl, but Quartus writes one plain command to a line.

use std::path::{Path, PathBuf};

use sandgate_rules::InputError;

use super::read_lossy;

/// How a .qip names a file beside it.
const BESIDE_QIP: &str = "[file join $::quartus(qip_path) ";
/// These take no value.
const FLAGS: [&str; 4] = ["-disable", "-remove", "-rise", "-fall"];
const DEEPEST: usize = 8;

/// One assignment. A pin's has the name `LOCATION`.
pub struct Setting {
    /// In capitals.
    pub name: String,
    pub value: String,
    pub to: Option<String>,
    /// The file and the line.
    pub place: String,
}

#[derive(Default)]
pub struct Settings {
    list: Vec<Setting>,
    /// Where a command stands that is no assignment.
    pub unread: Vec<String>,
}

impl Settings {
    pub fn read(folder: &Path, file: &str) -> Result<Self, InputError> {
        let mut settings = Self::default();
        settings.add(folder, file.as_ref(), 0)?;
        Ok(settings)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Setting> {
        self.list.iter()
    }

    pub fn all(&self, name: &str) -> impl DoubleEndedIterator<Item = &Setting> {
        self.list.iter().filter(move |setting| setting.name == name)
    }

    fn add(&mut self, folder: &Path, file: &Path, depth: usize) -> Result<(), InputError> {
        let path = folder.join(file);
        let mut command = String::new();
        for (number, line) in (1..).zip(read_lossy(&path)?.lines()) {
            command += line.strip_suffix('\\').unwrap_or(line);
            if line.ends_with('\\') {
                continue;
            }
            let error =
                |cause: &str| InputError { line: Some(number), ..InputError::in_file(path.display(), cause) };
            let place = format!("{}:{number}", path.display());
            let words = words(&std::mem::take(&mut command), file.parent().unwrap_or(Path::new("")))
                .ok_or_else(|| error("a quote or a brace is not closed"))?;
            let inner: Option<PathBuf> = match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                [] => None,
                ["source", file] => Some(file.into()),
                [
                    "set_global_assignment" | "set_instance_assignment" | "set_location_assignment",
                    arguments @ ..,
                ] => {
                    let setting =
                        assignment(arguments, place).ok_or_else(|| error("this assignment has no value"))?;
                    let is_off = arguments.iter().any(|word| FLAGS[..2].contains(word));
                    let nests = ["QIP_FILE", "SOURCE_TCL_SCRIPT_FILE"].contains(&setting.name.as_str());
                    let inner = (nests && !is_off).then(|| setting.value.clone().into());
                    self.list.extend((!nests && !is_off).then_some(setting));
                    inner
                }
                _ => {
                    self.unread.push(place);
                    None
                }
            };
            match inner {
                Some(_) if depth == DEEPEST => return Err(error("files take each other in without end")),
                Some(inner) => self.add(folder, &inner, depth + 1)?,
                None => {}
            }
        }
        Ok(())
    }
}

fn assignment(arguments: &[&str], place: String) -> Option<Setting> {
    let (mut name, mut value, mut to) = ("LOCATION", None, None);
    let mut arguments = arguments.iter().copied().filter(|word| !FLAGS.contains(word));
    while let Some(word) = arguments.next() {
        match word {
            "-name" => name = arguments.next()?,
            "-to" => to = arguments.next(),
            _ if word.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic)) => {
                arguments.next();
            }
            _ => value = Some(word),
        }
    }
    Some(Setting { name: name.to_uppercase(), value: value?.to_owned(), to: to.map(String::from), place })
}

/// A command's words, or nothing if one is not closed. `folder` is that of its file.
fn words(line: &str, folder: &Path) -> Option<Vec<String>> {
    let (mut words, mut rest) = (Vec::new(), line.trim_start());
    while !rest.is_empty() && !rest.starts_with(['#', ';']) {
        let (word, tail) = if let Some(tail) = rest.strip_prefix(BESIDE_QIP) {
            let (file, tail) = tail.split_once(']')?;
            (folder.join(file.trim().trim_matches('"')).display().to_string(), tail)
        } else {
            let (word, tail) = match rest.split_at_checked(1) {
                Some(("\"", tail)) => tail.split_at(closing_quote(tail)?),
                Some(("{", tail)) => tail.split_at(tail.find('}')?),
                _ => rest.split_at(rest.find([' ', '\t', ';']).unwrap_or(rest.len())),
            };
            (word.replace("\\[", "[").replace("\\]", "]"), tail.strip_prefix(['"', '}']).unwrap_or(tail))
        };
        words.push(word);
        rest = tail.trim_start();
    }
    Some(words)
}

fn closing_quote(text: &str) -> Option<usize> {
    text.match_indices('"').map(|(at, _)| at).find(|at| !text[..*at].ends_with('\\'))
}
