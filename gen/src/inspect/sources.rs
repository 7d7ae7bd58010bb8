//! Gathers the files that Quartus would read, and no others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use sandgate_rules::InputError;

use super::read_lossy;
use super::settings::Settings;
use super::tokens::{declared_modules, tokens, used_modules};

const VERILOG: [&str; 2] = ["VERILOG_FILE", "SYSTEMVERILOG_FILE"];
/// Stands for the .qsf's `VERILOG_MACRO` lines.
const MACROS: &str = "sandgate-macros.v";

pub struct Sources {
    /// By their paths from the project, with all that they include or read.
    pub files: BTreeMap<String, String>,
    /// Those to compile, in order.
    pub order: Vec<String>,
}

struct Gatherer<'a> {
    folder: &'a Path,
    /// The files that `gen` wrote.
    expected: &'a BTreeMap<String, String>,
    /// Where Quartus looks for what is not listed.
    search_path: Vec<PathBuf>,
    sources: Sources,
    declared: BTreeSet<String>,
    used: BTreeSet<String>,
}

pub fn gather(
    folder: &Path,
    settings: &Settings,
    expected: &BTreeMap<String, String>,
) -> Result<Sources, InputError> {
    let libraries = settings.all("SEARCH_PATH").map(|setting| setting.value.as_str());
    let mut gatherer = Gatherer {
        folder,
        expected,
        search_path: [""].into_iter().chain(libraries).map(|path| path.replace('\\', "/").into()).collect(),
        sources: Sources { files: BTreeMap::new(), order: Vec::new() },
        declared: BTreeSet::new(),
        used: settings.all("TOP_LEVEL_ENTITY").map(|setting| setting.value.clone()).collect(),
    };
    let define = |text: &str| format!("`define {}\n", text.replacen('=', " ", 1));
    let macros: String = settings.all("VERILOG_MACRO").map(|setting| define(&setting.value)).collect();
    if !macros.is_empty() {
        gatherer.sources.files.insert(MACROS.to_owned(), macros);
        gatherer.sources.order.push(MACROS.to_owned());
    }
    for setting in settings.iter().filter(|setting| VERILOG.contains(&setting.name.as_str())) {
        gatherer
            .compile(gatherer.require_inside(setting.value.replace('\\', "/").as_ref(), &setting.place)?)?;
    }
    while let Some(module) = gatherer.used.pop_first() {
        gatherer.find_module(&module)?;
    }
    Ok(gatherer.sources)
}

impl Gatherer<'_> {
    fn compile(&mut self, file: String) -> Result<(), InputError> {
        if !self.sources.order.contains(&file) {
            self.sources.order.push(file.clone());
        }
        self.add_verilog(&file)
    }

    /// Quartus finds a module that no listed file declares if a file on its search path has the module's name.
    fn find_module(&mut self, module: &str) -> Result<(), InputError> {
        if self.declared.contains(module) {
            return Ok(());
        }
        let name = format!("{module}.v");
        let unlisted = self.folder.join("rtl").join(&name);
        match self.search(&name) {
            Some(path) => {
                self.declared.insert(module.to_owned());
                self.compile(self.require_inside(&path, &self.folder.display().to_string())?)
            }
            None if unlisted.exists() && !self.sources.order.contains(&format!("rtl/{name}")) => {
                Err(InputError::in_file(
                    unlisted.display(),
                    "the design needs this file, but the .qsf has no VERILOG_FILE line for it, so Quartus would stop",
                ))
            }
            None => Ok(()),
        }
    }

    /// Reads `file`, and all that it names.
    fn add_verilog(&mut self, file: &str) -> Result<(), InputError> {
        if self.sources.files.contains_key(file) {
            return Ok(());
        }
        let text = read_lossy(&self.folder.join(file))?;
        self.sources.files.insert(file.to_owned(), text.clone());
        let tokens = tokens(&text);
        self.declared.extend(declared_modules(&tokens).map(String::from));
        self.used.extend(used_modules(&tokens).map(String::from));
        for pair in tokens.windows(2) {
            match pair[1].string() {
                Some(included) if pair[0].0 == "`include" => self.add_include(included, file)?,
                Some(text) => self.add_data(text)?,
                None => {}
            }
        }
        Ok(())
    }

    /// One that is nowhere is left to the compiler, since an `ifdef` may hide it.
    fn add_include(&mut self, included: &str, parent: &str) -> Result<(), InputError> {
        let beside =
            Some(Path::new(parent).with_file_name(included)).filter(|path| self.folder.join(path).is_file());
        let Some(path) = self.search(included).or(beside) else { return Ok(()) };
        let file = self.require_inside(&path, &self.folder.join(parent).display().to_string())?;
        // Each tool searches in its own way, so the copy names the file that Quartus would find.
        if let Some(text) = self.sources.files.get_mut(parent) {
            *text = text.replace(&format!("\"{included}\""), &format!("\"{file}\""));
        }
        self.add_verilog(&file)
    }

    /// Any string may reach `$readmemh` through a parameter, so each that names a file brings it along.
    fn add_data(&mut self, text: &str) -> Result<(), InputError> {
        let Some(name) = inside(text.as_ref()) else { return Ok(()) };
        if let Some(path) =
            self.search(&name).or_else(|| self.expected.contains_key(&name).then(|| text.into()))
            && !self.sources.files.contains_key(&name)
        {
            self.sources.files.insert(name, read_lossy(&self.folder.join(path))?);
        }
        Ok(())
    }

    fn search(&self, file: &str) -> Option<PathBuf> {
        self.search_path.iter().map(|folder| folder.join(file)).find(|path| self.folder.join(path).is_file())
    }

    /// The build works on a copy, which must be whole, or an edit could go unseen.
    fn require_inside(&self, path: &Path, place: &str) -> Result<String, InputError> {
        let home = self.folder.canonicalize().unwrap_or_default();
        inside(path.strip_prefix(home).unwrap_or(path)).ok_or_else(|| {
            let cause = format!(
                "{} lies outside the project, where it cannot be checked; copy or link it in",
                path.display()
            );
            InputError::in_file(place, cause)
        })
    }
}

/// The plain spelling of a path that stays within its folder.
fn inside(path: &Path) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => parts.push(name.to_str()?),
            Component::ParentDir => _ = parts.pop()?,
            Component::CurDir => {}
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(parts.join("/"))
}
