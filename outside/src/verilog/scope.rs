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
    /// Whether it may be in a loop. That is not said of a variable that the block also assigns with `<=`, whose writes must
    /// keep their order.
    pub may_repeat: bool,
}

impl<'a> Scope<'a> {
    pub fn of(text: &Text<'a>, words: Range<usize>, bodies: &[Range<usize>]) -> Self {
        let starts = words.clone().filter(|at| text.is(*at, &["function", "task"]));
        let routines = BTreeMap::from_iter(starts.map(|start| {
            (text.before(text.find(start, &["(", ";"])), start..text.find(start, &["endfunction", "endtask"]))
        }));
        let fields = words.clone().filter(|at| text.is(*at, &["struct", "union"]));
        let fields = fields.map(|at| text.inside(text.find(at, &["{"])));
        let inner =
            BTreeSet::from_iter(bodies.iter().chain(routines.values()).cloned().chain(fields).flatten());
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
        let Statements { assignments, calls, repeated, .. } = Statements::of(text, words);
        let delayed = assignments.iter().filter(|it| !it.is_blocking).flat_map(|it| &it.variables);
        let delayed = BTreeSet::from_iter(delayed.map(|at| text.word(*at)));
        let is_routine = text.is(words.start, &["function", "task"]);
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
            let may_repeat = is_routine || repeated.iter().any(|words| words.contains(&target.start));
            Some(Write { statement, target, declared, may_repeat: may_repeat && !delayed.contains(name) })
        };
        assigned.chain(passed).filter_map(write).collect()
    }

    /// The arguments that a call gives to a task's outputs.
    fn outputs(&self, text: &Text, call: usize) -> Vec<Range<usize>> {
        let Some(task) = self.routines.get(text.word(call)).filter(|_| text.word(call + 1) == "(") else {
            return Vec::new();
        };
        let ports = ports(text, task);
        let output = |(place, argument): (usize, Range<usize>)| {
            let (port, value) = match text.word(argument.start) {
                "." => (
                    ports.iter().find(|(name, _)| *name == text.word(argument.start + 1)),
                    text.inside(argument.start + 2),
                ),
                _ => (ports.get(place), argument),
            };
            (port?.1 != "input").then_some(value)
        };
        text.items(text.inside(call + 1)).into_iter().enumerate().filter_map(output).collect()
    }
}

/// The name and the direction of each of a task's ports.
fn ports<'a>(text: &Text<'a>, task: &Range<usize>) -> Vec<(&'a str, &'a str)> {
    let header = text.find(task.start, &["(", ";"]);
    let lists = match text.word(header) {
        "(" => vec![text.inside(header)],
        _ => {
            task.clone().filter(|at| text.is(*at, &DIRECTIONS)).map(|at| at..text.find(at, &[";"])).collect()
        }
    };
    let port = |direction: &mut &'a str, item: Range<usize>| {
        if text.is(item.start, &DIRECTIONS) {
            *direction = text.word(item.start);
        }
        let declared = text.outermost(item).take_while(|at| text.word(*at) != "=");
        Some((declared.filter(|at| text.is_name(*at)).last().map_or("", |at| text.word(at)), *direction))
    };
    lists.into_iter().flat_map(|list| text.items(list)).scan("input", port).collect()
}
