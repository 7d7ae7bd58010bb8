//! A folder of results, which one run has to itself.
//!
//! A run removes or replaces a file there only if the ledger shows that an earlier run wrote those very bytes, and could
//! write them again. Any other file of ours that is in the way gets a new name. A file that is not ours is never touched.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

use super::files::{
    cannot_write, check_is_no_input, holds_anything, plain_file, set_aside, stage_as, unused_name, write,
};
use super::interrupt::on_interrupt;
use super::ledger::{self, Entry, Ledger, Origin, Writer};
use super::{Claim, note, uninterrupted};

/// The prefix of a staged file's name. Only the run that has locked the folder makes such files, so any that it finds
/// were left by a killed run.
const STAGED: &str = ".sandgate-staged-";

pub struct Folder {
    /// This is shared with the Ctrl-C handler, which takes the value out to close the folder.
    open: Arc<Mutex<Option<Open>>>,
}

struct Open {
    path: PathBuf,
    writer: Writer,
    ledger: Ledger,
    ledger_file: Claim,
    /// The files that are complete under a temporary name, keyed by their names in the ledger. Each has
    /// the path that it is to take.
    staged: BTreeMap<String, (TempPath, PathBuf, Origin)>,
    /// The names of the files that this run has put in place.
    written: BTreeSet<String>,
    /// The `earlier-N` folder that this run moves inherited files to, once it has moved one.
    attic: Option<PathBuf>,
    keeps_part: bool,
}

impl Folder {
    /// Locks the folder at `path` for this run, and fails if another run has it.
    ///
    /// `holds_a_result` says that the folder looks as a run leaves it. If it has no ledger all the same, as after an
    /// earlier release, its files can be [inherited](Self::inherit).
    pub fn claim(path: &Path, writer: Writer, holds_a_result: bool) -> Result<Self> {
        let open = Arc::new(Mutex::new(None));
        let shared = Arc::clone(&open);
        on_interrupt(move || {
            let open: Option<Open> = shared.lock().unwrap_or_else(PoisonError::into_inner).take();
            open.filter(|open| open.keeps_part).into_iter().for_each(|mut open| _ = open.commit(true));
        });
        uninterrupted(|| {
            let claimed = Open::new(path, writer, holds_a_result)?;
            *open.lock().unwrap_or_else(PoisonError::into_inner) = Some(claimed);
            anyhow::Ok(())
        })?;
        Ok(Self { open })
    }

    /// Counts these files as an earlier run's, if they were there before the folder had a ledger.
    pub fn inherit(&self, paths: impl IntoIterator<Item = PathBuf>) {
        self.with(|open| paths.into_iter().for_each(|path| open.inherit(&path)));
    }

    /// Makes sure that this file is never lost, though the run may write another of its name.
    pub fn keep(&self, path: &Path) {
        self.with(|open| open.enter(path, Origin::Unique));
    }

    /// Does what [`keep`](Self::keep) does, for a state that `sim` left in any folder and that a run now starts from.
    /// That folder may be in use or read-only, which is no reason to stop.
    pub fn keep_where_it_is(state: &Path) {
        let (folder, name) = (state.parent().unwrap_or(state), state.file_name().unwrap_or_default());
        let entry = Ledger::read(folder).and_then(|mut ledger| ledger.files.remove(name.to_str()?));
        if matches!(entry, Some(Entry { by: Writer::Sim, origin: Origin::Repeatable(_) }))
            && let Ok(folder) = Self::claim(folder, Writer::Sim, false)
        {
            folder.keep(state);
            _ = folder.add();
        }
    }

    /// Fails now if `path` could not be written at the end of a long run.
    pub fn reserve(&self, path: &Path) -> Result<()> {
        check_is_no_input(path)?;
        plain_file(path).with_context(|| cannot_write(path))?;
        self.with(|open| open.check_is_ours(path))
    }

    /// Writes the file under another name, until [`add`](Self::add) or [`replace`](Self::replace) puts it in place.
    pub fn stage(&self, path: &Path, contents: impl Read) -> Result<()> {
        check_is_no_input(path)?;
        match plain_file(path).with_context(|| cannot_write(path))? {
            Some(target) => self.with(|open| open.stage(path, target, contents)),
            None => write(path, contents),
        }
    }

    /// From now on, Ctrl-C leaves what has been staged as the run's result.
    pub fn keep_part_on_interrupt(&self) {
        self.with(|open| open.keeps_part = true);
    }

    /// Puts the staged files in place.
    pub fn add(&self) -> Result<()> {
        self.with(|open| open.commit(false))
    }

    /// Puts the staged files in place, and clears away the rest of what this command's earlier runs left, so that the
    /// folder never mixes two runs.
    pub fn replace(&self) -> Result<()> {
        self.with(|open| open.commit(true))
    }

    fn with<T>(&self, work: impl FnOnce(&mut Open) -> T) -> T {
        uninterrupted(|| {
            let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
            work(open.as_mut().expect("only the end of the process closes it"))
        })
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        uninterrupted(|| drop(self.open.lock().unwrap_or_else(PoisonError::into_inner).take()));
    }
}

impl Open {
    fn new(path: &Path, writer: Writer, holds_a_result: bool) -> Result<Self> {
        let ledger_file = Claim::new(&path.join(ledger::FILE))?.with_context(|| {
            format!("another run is writing to {}. Wait for it, or choose another folder", path.display())
        })?;
        let items = fs::read_dir(path.join(".")).into_iter().flatten().flatten();
        for item in items.filter(|item| item.file_name().as_encoded_bytes().starts_with(STAGED.as_bytes())) {
            _ = fs::remove_file(item.path());
        }
        let new = || Ledger { inherited: holds_a_result.then(SystemTime::now), ..Ledger::default() };
        Ok(Self {
            path: path.to_owned(),
            writer,
            ledger: Ledger::read(path).unwrap_or_else(new),
            ledger_file,
            staged: BTreeMap::new(),
            written: BTreeSet::new(),
            attic: None,
            keeps_part: false,
        })
    }

    fn name(&self, path: &Path) -> String {
        path.strip_prefix(&self.path).expect("a result is in its folder").to_string_lossy().into_owned()
    }

    fn enter(&mut self, path: &Path, origin: Origin) {
        self.ledger.files.insert(self.name(path), Entry { by: self.writer, origin });
    }

    fn inherit(&mut self, path: &Path) {
        let modified =
            path.symlink_metadata().ok().filter(|it| it.is_file()).and_then(|it| it.modified().ok());
        let is_older = modified.zip(self.ledger.inherited).is_some_and(|(file, ledger)| file <= ledger);
        if is_older && !self.ledger.files.contains_key(&self.name(path)) {
            self.enter(path, Origin::Inherited);
        }
    }

    fn check_is_ours(&mut self, path: &Path) -> Result<()> {
        self.inherit(path);
        ensure!(
            self.ledger.files.contains_key(&self.name(path)) || !holds_anything(path),
            "{} was not written by an earlier run, and would be lost. Move it, or choose another folder",
            path.display()
        );
        Ok(())
    }

    fn stage(&mut self, path: &Path, target: PathBuf, contents: impl Read) -> Result<()> {
        self.check_is_ours(path)?;
        let staged =
            stage_as(STAGED, &target, contents).with_context(|| cannot_write(path))?.into_temp_path();
        let origin = match self.writer {
            Writer::Grab => Origin::Unique,
            Writer::Sim | Writer::Diff => Origin::repeatable(&staged).with_context(|| cannot_write(path))?,
        };
        self.staged.insert(self.name(path), (staged, target, origin));
        Ok(())
    }

    /// Puts the staged files in place. With `sweeps`, it also removes what this command's earlier runs left.
    ///
    /// Only the ledger still needs room on the disk, so it is written first. If the rest is cut short, the ledger
    /// then takes an old file for an edited one, which loses nothing.
    fn commit(&mut self, sweeps: bool) -> Result<()> {
        let staged = std::mem::take(&mut self.staged);
        // Check again, since somebody may have made a file of the same name during the run.
        staged.keys().try_for_each(|name| self.check_is_ours(&self.path.join(name)))?;
        let earlier = self.ledger.files.clone();
        for (name, (.., origin)) in &staged {
            self.enter(&self.path.join(name), origin.clone());
            self.written.insert(name.clone());
        }
        self.ledger_file.replace(&self.ledger.to_json())?;

        for (name, Entry { by, origin }) in earlier {
            let is_stale = sweeps && by == self.writer && !self.written.contains(&name);
            if staged.contains_key(&name) {
                self.rescue(&name, &origin)?;
            } else if is_stale && check_is_no_input(&self.path.join(&name)).is_ok() {
                self.remove(&name, &origin)?;
            }
        }
        for (name, (file, target, _)) in staged {
            file.persist(target).with_context(|| cannot_write(&self.path.join(name)))?;
        }
        // This write may fail harmlessly. The ledger written above differs only in listing removed files, which are ignored.
        _ = self.ledger_file.replace(&self.ledger.to_json());
        Ok(())
    }

    /// Moves a file out of the way, unless it can be made again.
    fn rescue(&mut self, name: &str, origin: &Origin) -> Result<()> {
        let path = self.path.join(name);
        if !holds_anything(&path) || Origin::repeatable(&path).is_ok_and(|now| now == *origin) {
            return Ok(());
        }
        if *origin != Origin::Inherited {
            return set_aside(&path);
        }
        let attic = self.attic.get_or_insert_with(|| {
            let attic = unused_name(&self.path.join("earlier"));
            note!("The results that {} held are now in {}.", self.path.display(), attic.display());
            attic
        });
        let kept = attic.join(name);
        fs::create_dir_all(kept.parent().unwrap_or(attic))
            .and_then(|()| fs::rename(&path, &kept))
            .with_context(|| cannot_write(&kept))
    }

    fn remove(&mut self, name: &str, origin: &Origin) -> Result<()> {
        self.rescue(name, origin)?;
        super::remove(&self.path.join(name))?;
        self.ledger.files.remove(name);
        // `remove_dir` fails on a folder that holds anything, so this removes only those that are now empty.
        let parents = Path::new(name).ancestors().skip(1).filter(|parent| *parent != Path::new(""));
        parents.for_each(|parent| _ = fs::remove_dir(self.path.join(parent)));
        Ok(())
    }
}
