//! Finds which of a module's variables a block assigns with `=`, itself or through its tasks and functions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Text;
use super::declarations::{DIRECTIONS, VARIABLES};
use super::statements::Statements;

/// A module's variables, tasks and functions.
pub struct Scope<'a> {
    /// The places at which each name may be declared, outside any block.
    names: BTreeMap<&'a str, Vec<usize>>,
    routines: BTreeMap<&'a str, Range<usize>>,
}

/// A place where a statement writes one of the module's variables at once.
pub struct Write {
    pub statement: Range<usize>,
    pub target: Range<usize>,
    /// Where the variable's name stands in its declaration.
    pub declared: usize,
}

impl<'a> Scope<'a> {
    pub fn of(text: &Text<'a>, words: Range<usize>, bodies: &[Range<usize>]) -> Self {
        let starts = words.clone().filter(|at| text.is(*at, &["function", "task"]));
        let routines = BTreeMap::from_iter(starts.map(|start| {
            (text.before(text.find(start, &["(", ";"])), start..text.find(start, &["endfunction", "endtask"]))
        }));
        let inner = BTreeSet::from_iter(bodies.iter().chain(routines.values()).cloned().flatten());
        let mut names = BTreeMap::<_, Vec<_>>::new();
        for declaration in text.declarations(words.clone(), &VARIABLES) {
            if !inner.contains(&declaration.name) {
                names.entry(text.word(declaration.name)).or_default().push(declaration.name);
            }
        }
        // A variable of the user's own type is declared where its name first stands.
        for at in words.filter(|at| !inner.contains(at) && text.is_name(*at) && text.before(*at) != ".") {
            names.entry(text.word(at)).or_insert_with(|| vec![at]);
        }
        Self { names, routines }
    }

    /// The `body`, and each task or function that it calls, however indirectly.
    pub fn reached(&self, text: &Text, body: &Range<usize>) -> Vec<Range<usize>> {
        let (mut reached, mut next) = (vec![body.clone()], 0);
        while let Some(words) = reached.get(next).cloned() {
            for routine in words.filter_map(|at| self.routines.get(text.word(at))) {
                reached.extend((!reached.contains(routine)).then(|| routine.clone()));
            }
            next += 1;
        }
        reached
    }

    /// The writes in one body, task or function.
    pub fn writes(&self, text: &Text, words: &Range<usize>) -> Vec<Write> {
        let Statements { assignments, calls, .. } = Statements::of(text, words);
        let assigned = assignments.into_iter().filter(|it| it.is_blocking).flat_map(|it| {
            let parts =
                if text.word(it.target.start) == "{" { text.inside(it.target.start) } else { it.target };
            text.items(parts).into_iter().map(move |target| (it.words.clone(), target))
        });
        let passed = calls.into_iter().flat_map(|call| {
            self.outputs(text, call.start).into_iter().map(move |target| (call.clone(), target))
        });
        let locals = text.declarations(words.clone(), &[&VARIABLES[..], &DIRECTIONS].concat());
        let locals = BTreeSet::from_iter(locals.iter().map(|it| text.word(it.name)));
        let write = |(statement, target): (Range<usize>, Range<usize>)| {
            let name = text.word(target.start);
            let places = self
                .names
                .get(name)
                .filter(|_| !locals.contains(name) && !self.routines.contains_key(name))?;
            let declared = *places.iter().rfind(|at| **at < target.start).unwrap_or(&places[0]);
            Some(Write { statement, target, declared })
        };
        assigned.chain(passed).filter_map(write).collect()
    }

    /// The arguments that a call gives to a task's outputs.
    fn outputs(&self, text: &Text, call: usize) -> Vec<Range<usize>> {
        let Some(task) = self.routines.get(text.word(call)).filter(|_| text.word(call + 1) == "(") else {
            return Vec::new();
        };
        let ports = text.declarations(task.clone(), &DIRECTIONS);
        let ports = Vec::from_iter(ports.iter().filter(|it| !text.is(it.name, &DIRECTIONS)));
        let output = |(place, argument): (usize, Range<usize>)| {
            let (port, value) = match text.word(argument.start) {
                "." => (
                    ports.iter().find(|it| text.word(it.name) == text.word(argument.start + 1)),
                    text.inside(argument.start + 2),
                ),
                _ => (ports.get(place), argument),
            };
            (text.word(port?.kind.start) != "input").then_some(value)
        };
        text.items(text.inside(call + 1)).into_iter().enumerate().filter_map(output).collect()
    }
}
