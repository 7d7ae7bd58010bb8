//! The history for undo and redo.

use std::collections::VecDeque;

const MOST_UNDOS: usize = 32;

pub struct History<Moment> {
    past: VecDeque<Moment>,
    future: Vec<Moment>,
}

impl<Moment> History<Moment> {
    pub fn new() -> Self {
        Self { past: VecDeque::new(), future: Vec::new() }
    }

    /// Records the moment before a change, so that the change can be undone. Anything that could be redone is forgotten.
    pub fn remember(&mut self, now: Moment) {
        self.future.clear();
        self.past.push_back(now);
        self.past.drain(..self.past.len().saturating_sub(MOST_UNDOS));
    }

    /// Whether there is anything to undo, and anything to redo.
    pub fn reach(&self) -> [bool; 2] {
        [!self.past.is_empty(), !self.future.is_empty()]
    }

    pub fn undo(&mut self, now: Moment) -> Option<Moment> {
        self.past.pop_back().inspect(|_| self.future.push(now))
    }

    pub fn redo(&mut self, now: Moment) -> Option<Moment> {
        self.future.pop().inspect(|_| self.past.push_back(now))
    }
}
