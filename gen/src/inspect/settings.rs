//! Reads a .qsf, and the .qip and .tcl files that it takes in. They are Tcl, but Quartus writes one plain command to a line.

use std::path::{Path, PathBuf};

use sandgate_rules::InputError;
use wildmatch::WildMatch;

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

    /// The settings in `text`, which takes in no other file.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let mut settings = Self::default();
        settings.add_text(Path::new(""), Path::new(""), text, 0).map(|()| settings)
    }

    /// The last of this name whose target takes in `pin`, by its name, its bus's or a wildcard.
    pub fn for_pin(&self, name: &str, pin: &str) -> Option<&Setting> {
        let (pin, bus) = (pin.to_uppercase(), pin.split('[').next().unwrap_or(pin).to_uppercase());
        let takes_in =
            |to: &String| WildMatch::new(&to.to_uppercase()).matches(&pin) || to.to_uppercase() == bus;
        self.list.iter().rfind(|setting| setting.name == name && setting.to.as_ref().is_some_and(takes_in))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Setting> {
        self.list.iter()
    }

    pub fn all(&self, name: &str) -> impl DoubleEndedIterator<Item = &Setting> {
        self.list.iter().filter(move |setting| setting.name == name)
    }

    fn add(&mut self, folder: &Path, file: &Path, depth: usize) -> Result<(), InputError> {
        self.add_text(folder, file, &read_lossy(&folder.join(file))?, depth)
    }

    fn add_text(&mut self, folder: &Path, file: &Path, text: &str, depth: usize) -> Result<(), InputError> {
        let path = folder.join(file);
        let mut joined = String::new();
        for (number, line) in (1..).zip(text.lines()) {
            joined += line.strip_suffix('\\').unwrap_or(line);
            if line.ends_with('\\') {
                continue;
            }
            let error =
                |cause: &str| InputError { line: Some(number), ..InputError::in_file(path.display(), cause) };
            let commands = commands(&std::mem::take(&mut joined), file.parent().unwrap_or(Path::new("")))
                .ok_or_else(|| error("a quote or a brace is not closed"))?;
            for words in commands {
                match self.obey(&words, format!("{}:{number}", path.display())).map_err(error)? {
                    Some(_) if depth == DEEPEST => return Err(error("files take each other in without end")),
                    Some(inner) => self.add(folder, &inner, depth + 1)?,
                    None => {}
                }
            }
        }
        Ok(())
    }

    /// Gives the file that the command takes in, if any.
    fn obey(&mut self, words: &[String], place: String) -> Result<Option<PathBuf>, &'static str> {
        match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [] => {}
            ["source", file] => return Ok(Some(file.into())),
            [
                "set_global_assignment" | "set_instance_assignment" | "set_location_assignment",
                arguments @ ..,
            ] => {
                let setting = assignment(arguments, place).ok_or("this assignment has no value")?;
                if arguments.iter().any(|word| FLAGS[..2].contains(word)) {
                    self.list.retain(|old| {
                        (&old.name, &old.value, &old.to) != (&setting.name, &setting.value, &setting.to)
                    });
                } else if ["QIP_FILE", "SOURCE_TCL_SCRIPT_FILE"].contains(&setting.name.as_str()) {
                    return Ok(Some(setting.value.into()));
                } else {
                    self.list.push(setting);
                }
            }
            _ => self.unread.push(place),
        }
        Ok(None)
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

/// The words of each command on a line, or nothing if one is not closed. `folder` is that of its file.
fn commands(line: &str, folder: &Path) -> Option<Vec<Vec<String>>> {
    let (mut commands, mut rest) = (vec![Vec::new()], line.trim_start());
    while !rest.is_empty() && !rest.starts_with('#') {
        if let Some(tail) = rest.strip_prefix(';') {
            commands.push(Vec::new());
            rest = tail.trim_start();
            continue;
        }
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
        commands.last_mut()?.push(word);
        rest = tail.trim_start();
    }
    Some(commands)
}

fn closing_quote(text: &str) -> Option<usize> {
    text.match_indices('"').map(|(at, _)| at).find(|at| !text[..*at].ends_with('\\'))
}
