//! Which of a design's rules and motions a run used.

use std::fmt;

use sandgate_sim::coverage::{Goal, Reached};
use serde::Serialize;

/// The combined coverage of the scenes that run on one variant of a design. A goal is one thing that a scene can use.
#[derive(Serialize)]
pub struct Coverage {
    pub scenes: Vec<String>,
    /// Whether every goal was reached, apart from those that never can be.
    pub complete: bool,
    pub goals: Vec<Entry>,
}

#[derive(Serialize)]
pub struct Entry {
    #[serde(flatten)]
    pub goal: Goal,
    pub reached: bool,
}

impl Entry {
    fn is_gap(&self) -> bool {
        !self.reached && self.goal.impossible.is_none()
    }

    pub fn status(&self) -> String {
        match (self.reached, self.goal.impossible) {
            (true, _) => "used".to_owned(),
            (false, None) => "not used".to_owned(),
            (false, Some(why)) => format!("can never be used, as {why}"),
        }
    }
}

impl Coverage {
    pub fn new(scenes: Vec<String>, goals: Vec<Goal>, reached: &Reached) -> Self {
        let goals = Vec::from_iter(
            (0..).zip(goals).map(|(number, goal)| Entry { goal, reached: reached.has(number) }),
        );
        Self { scenes, complete: !goals.iter().any(Entry::is_gap), goals }
    }

    /// Groups the entries by their kind of goal, such as "rule" or "motion".
    fn kinds(&self) -> Vec<(&'static str, Vec<&Entry>)> {
        let mut kinds: Vec<(&str, Vec<&Entry>)> = Vec::new();
        for entry in &self.goals {
            match kinds.iter_mut().find(|(kind, _)| *kind == entry.goal.kind) {
                Some((_, entries)) => entries.push(entry),
                None => kinds.push((entry.goal.kind, vec![entry])),
            }
        }
        kinds
    }

    /// Returns a count such as `17 of 18 rules and 9 of 9 motions`. A goal whose text extends that of the goal before
    /// it counts as part of the same rule or motion.
    pub fn summary(&self) -> String {
        let count = |(kind, entries): (&str, Vec<&Entry>)| {
            let things = Vec::from_iter(
                entries.chunk_by(|a, b| b.goal.text.starts_with(&format!("{},", a.goal.text))),
            );
            let used = things.iter().filter(|thing| thing.iter().all(|entry| entry.reached)).count();
            format!("{used} of {} {kind}s", things.len())
        };
        Vec::from_iter(self.kinds().into_iter().map(count)).join(" and ")
    }

    /// Returns the summary, followed by only the line numbers of the goals that were not reached.
    pub fn brief(&self) -> String {
        let unused = self.kinds().into_iter().filter_map(|(kind, entries)| {
            let mut lines =
                Vec::from_iter(entries.iter().filter(|it| !it.reached).map(|it| it.goal.line.to_string()));
            lines.dedup();
            (!lines.is_empty()).then(|| format!("\n    {kind}s not used, by line: {}", lines.join(", ")))
        });
        format!("Coverage: {}{}", self.summary(), String::from_iter(unused))
    }
}

/// Prints the summary, followed by a full line for each goal that was not reached.
impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Coverage: {}", self.summary())?;
        let mut unused = self.goals.iter().filter(|entry| !entry.reached);
        unused.try_for_each(|entry| {
            write!(f, "\n    line {}: {}: {}", entry.goal.line, entry.goal.text, entry.status())
        })
    }
}
