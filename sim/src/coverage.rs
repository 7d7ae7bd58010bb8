//! Functional coverage: what a design can do, and how much of that a run made it do.
//!
//! A design lists its [`Goal`]s in [`Layout::goals`](crate::Layout::goals), and its model says which of them each
//! update reached in [`Witness::reached`](crate::witness::Witness::reached). `diff` then reports the goals that were
//! missed.

use std::collections::BTreeSet;

use serde::Serialize;

/// One thing that a scene may or may not make a design do, such as firing a certain rule.
#[derive(Clone, Debug, Serialize)]
pub struct Goal {
    /// The sort of goal, as a singular noun such as "rule". Reports count each sort apart, as in "17 of 18 rules".
    pub kind: &'static str,
    /// The line that the goal comes from, in the file that the design is made from, such as a rule file.
    pub line: usize,
    /// The goal in words, for reports. If it is the text of the goal before, followed by a comma and more words, the
    /// summary counts the two as one.
    pub text: String,
    /// The reason why no scene can reach the goal, if one is known. Such a goal is not a gap in the coverage.
    pub impossible: Option<&'static str>,
}

/// What a run has reached: its goals, and the design's limits.
#[derive(Clone, Debug, Default)]
pub struct Reached {
    /// A flag for each of [`Layout::goals`](crate::Layout::goals), in the same order, that says whether it was reached. The
    /// list may be shorter than the goals, and the rest then count as not reached.
    pub goals: Vec<bool>,
    /// A sentence for each hard limit of the design that has made its results less than true, such as "a body was held to
    /// the top speed". The hardware and the model still agree, so `sim` and `diff` only warn of these.
    pub limits: BTreeSet<&'static str>,
}

impl Reached {
    /// Marks all that the other run has reached as reached in this one too.
    pub fn add(&mut self, more: &Self) {
        self.goals.resize(self.goals.len().max(more.goals.len()), false);
        self.goals.iter_mut().zip(&more.goals).for_each(|(own, more)| *own |= more);
        self.limits.extend(&more.limits);
    }

    /// Whether the goal with this index was reached.
    pub fn has(&self, goal: usize) -> bool {
        self.goals.get(goal) == Some(&true)
    }
}

impl FromIterator<bool> for Reached {
    fn from_iter<I: IntoIterator<Item = bool>>(goals: I) -> Self {
        Self { goals: goals.into_iter().collect(), ..Self::default() }
    }
}
