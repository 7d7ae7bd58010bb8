//! Notices when the rule file is saved.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sandgate_rules::sand::RuleSet;
use sandgate_rules::{InputError, document};
use sandgate_sim::Scene;

use super::Args;

const INTERVAL: Duration = Duration::from_millis(250);

/// Compares contents, because editors replace files in ways that lose watches and keep timestamps.
pub struct RuleFile {
    path: PathBuf,
    text: Result<String, InputError>,
    looked: Instant,
}

impl RuleFile {
    /// The file that the rules came from, unless they are built in or inside the scene.
    pub fn of(args: &Args) -> Option<Self> {
        let of_scene = |scene: &Path| Scene::rules_path(scene, &document::read_text(scene).ok()?);
        let path = match &args.rules.rules {
            Some(_) => args.rules.file()?,
            None => of_scene(args.scene.as_deref()?)?,
        };
        Some(Self { text: document::read_text(&path), path, looked: Instant::now() })
    }

    pub fn changed(&mut self) -> Option<Result<RuleSet, InputError>> {
        if self.looked.elapsed() < INTERVAL {
            return None;
        }
        self.looked = Instant::now();
        let before = std::mem::replace(&mut self.text, document::read_text(&self.path));
        (before != self.text).then(|| RuleSet::parse(&self.path.display().to_string(), &self.text.clone()?))
    }
}
