//! Functional coverage: what a design can do, and how much of that a run made it do.
//!
//! A design lists its [`Goal`]s in [`Layout::goals`](crate::Layout::goals), and its model says which of them each
//! update reached in [`Witness::reached`](crate::witness::Witness::reached). `diff` then reports the goals that were
//! missed.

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

/// A flag for each of [`Layout::goals`](crate::Layout::goals), in the same order, that says whether it was reached. The
/// list may be shorter than the goals, and the rest then count as not reached.
#[derive(Clone, Debug, Default)]
pub struct Reached(pub Vec<bool>);

impl Reached {
    /// Marks every goal that the other set has reached as reached in this one too.
    pub fn add(&mut self, Self(more): &Self) {
        self.0.resize(self.0.len().max(more.len()), false);
        self.0.iter_mut().zip(more).for_each(|(own, more)| *own |= more);
    }

    /// Whether the goal with this index was reached.
    pub fn has(&self, goal: usize) -> bool {
        self.0.get(goal) == Some(&true)
    }
}
