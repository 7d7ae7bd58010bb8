//! Where a verdict goes. However a run ends, each of these places must speak of that run and no earlier one.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::diagnose::SHRUNK;
use super::results::{PICTURES, Results, folder_name};
use super::waves::{AGAIN, SIGNALS};
use super::{html, junit};
use crate::output::{self, Claim, Folder, WAVES, Writer};

const UNFINISHED: &str = "the run has not finished: it is still going, or was interrupted or killed";

const PAGE: &str = "report.html";
/// Texts near the start of our reports. A file that has one is an earlier verdict, and may be replaced.
const PAGE_MARK: &[u8] = b"<title>sandgate ";
const JUNIT_MARK: &[u8] = b"<testsuite name=\"sandgate ";

/// A file that holds the verdict.
struct Report {
    path: PathBuf,
    mark: &'static [u8],
    format: fn(&Results) -> String,
    claim: Option<Claim>,
}

impl Report {
    fn write(&mut self, results: &Results) -> Result<()> {
        let path = &self.path;
        output::check_replaceable(path, self.mark)?;
        if self.claim.is_none() {
            self.claim = Claim::new(path)?;
        }
        let claim = self.claim.as_mut().with_context(|| {
            format!("another run is writing to {}. Wait for it, or choose another name", path.display())
        })?;
        claim.write((self.format)(results).as_bytes()).inspect_err(|_| claim.empty())
    }
}

pub struct Reports {
    out: PathBuf,
    page: Report,
    junit: Option<Report>,
    json: bool,
    /// Whether to write the HTML page. If no report was asked for and none exists, this waits until the input is
    /// known to be good, so that a mistyped command makes no folder.
    wants_page: bool,
    /// Whether the page was an earlier verdict when this run began.
    had_page: bool,
    folder: Option<Rc<Folder>>,
    /// The results so far, which every report is made from.
    pub results: Results,
}

impl Reports {
    pub fn new(out: &Path, usual: &str, junit: Option<PathBuf>, json: bool) -> Self {
        let page = out.join(PAGE);
        Self {
            out: out.to_owned(),
            wants_page: out != Path::new(usual) || junit.is_some() || page.exists(),
            had_page: output::bears(&page, PAGE_MARK),
            page: Report { path: page, mark: PAGE_MARK, format: html::report, claim: None },
            junit: junit.map(|path| Report { path, mark: JUNIT_MARK, format: junit::report, claim: None }),
            json,
            folder: None,
            results: Results::default(),
        }
    }

    /// Finds the reports that a command line names when it could not be parsed, so that they can record the error in
    /// place of an old verdict. A flag may be there twice, so there may be several. clap cannot do this, because even
    /// with `ignore_errors` it reads no further than the first bad argument.
    pub fn named_in(arguments: &[OsString], usual: &str) -> Vec<Self> {
        let words = &arguments[..arguments.iter().position(|word| word == "--").unwrap_or(arguments.len())];
        let values = |flag: &str| -> Vec<PathBuf> {
            let apart = words
                .windows(2)
                .filter(|pair| pair[0] == flag && !pair[1].as_encoded_bytes().starts_with(b"-"));
            let joined = words.iter().filter_map(|word| word.to_str()?.strip_prefix(flag)?.strip_prefix('='));
            apart.map(|pair| PathBuf::from(&pair[1])).chain(joined.map(PathBuf::from)).collect()
        };
        let (outs, junits, json) =
            (values("--out"), values("--junit"), words.iter().any(|word| word == "--json"));
        let reports = (0..outs.len().max(junits.len()).max(1)).map(|number| {
            let out = outs.get(number).or(outs.first()).map_or(usual.as_ref(), PathBuf::as_path);
            Self::new(out, usual, junits.get(number).cloned(), json && number == 0)
        });
        reports.collect()
    }

    pub fn page(&self) -> &Path {
        &self.page.path
    }

    /// Replaces any earlier verdict with "not finished". This is done at the start, because a killed
    /// process can write nothing.
    pub fn begin(&mut self) -> Result<()> {
        let unfinished = Results { error: Some(UNFINISHED.to_owned()), ..Results::default() };
        output::set_last_words(self.json.then(|| json(&unfinished)));
        let written = self.write(&unfinished, output::is_rewritable);
        let junit = self.junit.as_ref().map(|junit| junit.path.as_path());
        let clash = junit.is_some_and(|junit| output::is_same_file(junit, self.page()));
        ensure!(!clash, "--junit names {}, which is the HTML report", self.page().display());
        let clash = self.json && junit.is_some_and(output::is_standard_output);
        ensure!(!clash, "--junit names standard output, which --json needs for itself");
        written
    }

    /// Returns the folder for the run's other files, and creates it if need be. Ask for it once the
    /// input is known to be good.
    pub fn folder(&mut self) -> Result<Rc<Folder>> {
        if self.folder.is_none() {
            self.wants_page = true;
            self.begin()?;
        }
        self.claim_folder()
    }

    /// Prepares the folder for the results of these `scenes`. It clears away what earlier runs left beside their
    /// verdicts, which would pass for this run's.
    pub fn accept(&mut self, scenes: &[PathBuf]) -> Result<Rc<Folder>> {
        let (folder, mut taken) = (self.folder()?, HashSet::new());
        for place in scenes.iter().map(|scene| self.out.join(folder_name(scene, &mut taken))) {
            PICTURES.iter().try_for_each(|name| folder.reserve(&place.join(format!("{name}.png"))))?;
            folder.inherit([SHRUNK, WAVES, SIGNALS].map(|name| place.join(name)));
        }
        // A command that reproduces a mismatch reports inside its scene's folder.
        let places = fs::read_dir(&self.out).into_iter().flatten().flatten();
        places.for_each(|place| _ = withdraw(&place.path().join(AGAIN)));
        folder.replace().map(|()| folder)
    }

    pub fn save(&mut self) -> Result<()> {
        let results = std::mem::take(&mut self.results);
        let written = self.write(&results, |_| true);
        self.results = results;
        written
    }

    /// Records the `error` that ended the run. Any error in recording it is ignored, since the first one matters more.
    pub fn fail(&mut self, error: impl std::fmt::Display) {
        (self.results.passed, self.results.error) = (false, Some(error.to_string()));
        self.results.scenes.retain(|scene| !scene.passed);
        _ = self.save();
        self.print();
    }

    pub fn print(&self) {
        output::set_last_words(None);
        if self.json {
            output::print(json(&self.results));
        }
    }

    /// Locks the folder and writes its ledger at once, because a page with no ledger would pass for an earlier release's.
    fn claim_folder(&mut self) -> Result<Rc<Folder>> {
        if let Some(folder) = &self.folder {
            return Ok(folder.clone());
        }
        let folder = Folder::claim(&self.out, Writer::Diff, self.had_page)?;
        folder.add()?;
        Ok(self.folder.insert(Rc::new(folder)).clone())
    }

    /// Writes every wanted report, even if one of them fails, and returns the first error.
    fn write(&mut self, results: &Results, is_wanted: fn(&Path) -> bool) -> Result<()> {
        let reports = self.wants_page.then_some(&mut self.page).into_iter().chain(&mut self.junit);
        let written = reports.filter(|report| is_wanted(&report.path)).map(|report| report.write(results));
        let written: Result<()> = Vec::from_iter(written).into_iter().collect();
        let claimed = if self.page.claim.is_some() { self.claim_folder().map(drop) } else { Ok(()) };
        written.and(claimed)
    }
}

/// Removes the verdict in `folder`, and what its run left beside it.
fn withdraw(folder: &Path) -> Result<()> {
    let page = folder.join(PAGE);
    if output::bears(&page, PAGE_MARK) {
        Folder::claim(folder, Writer::Diff, true)?.replace()?;
        output::remove(&page)?;
    }
    Ok(())
}

fn json(results: &Results) -> String {
    serde_json::to_string_pretty(results).expect("results are plain data")
}
