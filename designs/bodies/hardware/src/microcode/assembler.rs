//! Collects operations into straight runs, joins those with jumps, and adds up the longest way through them.
//!
//! A *run* is what a compiler calls a basic block: operations with no jump into or out of their middle.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use bodies_facts::FRACTION_BITS;

use super::format::{Code, Operation};
use super::registers::allot;
use super::schedule::schedule;
use super::value::{Operand, Test, Value};

/// Writes the microcode as its methods, and those of its [`Value`]s, are called.
#[derive(Default)]
pub struct Assembler(RefCell<Listing>);

#[derive(Default)]
struct Listing {
    scheduled: Vec<Operation>,
    run: Vec<Operation>,
    values: usize,
    /// The values of the constants in this run, by their bits. They are forgotten at its end, since a jump may skip it.
    constants: BTreeMap<i64, usize>,
    /// The constants that stay in registers for good.
    kept: BTreeMap<i64, usize>,
    loops: Vec<Range<usize>>,
    /// The cycle in which the next run would start, if no jump were taken.
    cycle: usize,
    /// The most cycles that it can take to get here, besides those of `in_all`.
    longest: usize,
    /// The cycles of the parts that are counted once for the whole frame, and not for each turn of the loops round
    /// them.
    in_all: usize,
}

impl Assembler {
    pub(super) fn emit(&self, code: Code, sources: &[Value], immediate: i64, result: Option<Value>) {
        let (sources, result) =
            (sources.iter().map(|source| source.id).collect(), result.map(|result| result.id));
        self.0.borrow_mut().run.push(Operation { code, sources, result, immediate, cycle: 0 });
    }

    pub(super) fn compute(&self, code: Code, sources: &[Value], immediate: i64) -> Value<'_> {
        let result = self.unset();
        self.emit(code, sources, immediate, Some(result));
        result
    }

    pub fn constant(&self, number: f64) -> Value<'_> {
        // A word has room for constants under 2,048.
        if number.abs() >= 2048.0 {
            return self.constant(number / 32.0) * 32.0;
        }
        let bits = (number * f64::from(1 << FRACTION_BITS)).round() as i64;
        let known = [&self.0.borrow().kept, &self.0.borrow().constants]
            .iter()
            .find_map(|known| known.get(&bits).copied());
        let id = known.unwrap_or_else(|| self.compute(Code::Constant, &[], bits).id);
        self.0.borrow_mut().constants.insert(bits, id);
        Value { assembler: self, id }
    }

    /// Loads these constants once, and keeps them in registers from here on.
    pub fn keep(&self, numbers: &[f64]) {
        numbers.iter().for_each(|number| _ = self.constant(*number));
        let listing = &mut *self.0.borrow_mut();
        listing.kept.append(&mut listing.constants);
    }

    /// A new value with a register of its own, which can therefore be `set`.
    pub fn variable<'a>(&'a self, first: impl Operand<'a>) -> Value<'a> {
        first.value(self) + 0.0
    }

    /// A variable with no value yet. Every way through the microcode must `set` it before it is read.
    pub fn unset(&self) -> Value<'_> {
        self.0.borrow_mut().values += 1;
        Value { assembler: self, id: self.0.borrow().values - 1 }
    }

    pub fn get(&self, port: u64) -> Value<'_> {
        self.compute(Code::Get, &[], port as i64)
    }

    pub fn put<'a>(&'a self, port: u64, value: impl Operand<'a>) {
        self.emit(Code::Put, &[value.value(self)], port as i64, None);
    }

    pub fn when(&self, test: Test, then: impl FnOnce()) {
        let skip = self.jump_unless(test);
        then();
        self.land(skip);
    }

    pub fn choose(&self, test: Test, then: impl FnOnce(), otherwise: impl FnOnce()) {
        let (to_otherwise, mut to_end) = (self.jump_unless(test), 0);
        let first = self.apart(|| {
            then();
            to_end = self.jump();
        });
        self.land(to_otherwise);
        let second = self.apart(otherwise);
        self.land(to_end);
        self.0.borrow_mut().longest += first.max(second);
    }

    /// Runs `body` while `test` holds. For the count of cycles, the caller promises that this is at most `turns` times.
    pub fn repeat<'a>(&'a self, turns: usize, test: impl FnOnce() -> Test<'a>, body: impl FnOnce()) {
        let turn = self.uncounted_loop(test, body);
        self.0.borrow_mut().longest += turns * turn;
    }

    /// Like `repeat`, for an inner loop that takes at most `turns` in the whole frame, however often it is entered.
    pub fn repeat_in_all<'a>(&'a self, turns: usize, test: impl FnOnce() -> Test<'a>, body: impl FnOnce()) {
        let turn = self.uncounted_loop(test, body);
        self.0.borrow_mut().in_all += turns * turn;
    }

    /// Writes a loop, but counts only the test that ends it. Gives the most cycles that one turn can take.
    fn uncounted_loop<'a>(&'a self, test: impl FnOnce() -> Test<'a>, body: impl FnOnce()) -> usize {
        self.end_run();
        let (top, start, mut leave) = (self.0.borrow().scheduled.len(), self.0.borrow().cycle, 0);
        let testing = self.apart(|| leave = self.jump_unless(test()));
        let turn = self.apart(|| {
            body();
            let back = self.jump();
            self.0.borrow_mut().scheduled[back].immediate = top as i64;
        });
        self.land(leave);
        let listing = &mut *self.0.borrow_mut();
        listing.loops.push(start..listing.cycle);
        listing.longest += testing;
        testing + turn
    }

    /// Waits while a port reads 1. The caller must count the time that this takes.
    pub fn wait_while(&self, port: u64) {
        self.repeat(1, || self.get(port).is_set(), || ());
    }

    /// Writes `part`, and counts it so many `times` in the whole frame, however often the loops round it could reach
    /// it.
    pub fn in_all(&self, times: usize, part: impl FnOnce()) {
        let once = self.apart(part);
        self.0.borrow_mut().in_all += times * once;
    }

    /// Writes `part`, and gives the most cycles that it can take instead of adding them to the count.
    pub fn apart(&self, part: impl FnOnce()) -> usize {
        self.end_run();
        let outer = std::mem::take(&mut self.0.borrow_mut().longest);
        part();
        self.end_run();
        std::mem::replace(&mut self.0.borrow_mut().longest, outer)
    }

    /// Like `apart`, for a part that is in no loop. The result includes whatever it counts for the whole frame.
    pub fn phase(&self, part: impl FnOnce()) -> usize {
        self.apart(part) + std::mem::take(&mut self.0.borrow_mut().in_all)
    }

    /// Gives the microcode's words, and the most cycles that everything outside the phases can take.
    pub fn finish(self) -> (Vec<u64>, usize) {
        self.emit(Code::Stop, &[], 0, None);
        self.end_run();
        let Listing { scheduled, values, loops, cycle, longest, in_all, .. } = self.0.into_inner();
        let registers = allot(&scheduled, values, &loops);
        let next_cycles = scheduled.iter().skip(1).map(|operation| operation.cycle).chain([cycle]);
        let words = scheduled
            .iter()
            .zip(next_cycles)
            .map(|(operation, next)| operation.encode(&registers, next - operation.cycle - 1));
        (words.collect(), longest + in_all)
    }

    /// Writes a jump with no destination yet. Gives the jump's place, for `land`.
    fn jump_unless(&self, test: Test) -> usize {
        let code = if test.is_negated { Code::JumpIfBelow } else { Code::JumpUnlessBelow };
        self.emit(code, &test.sides, 0, None);
        self.end_run();
        self.0.borrow().scheduled.len() - 1
    }

    fn jump(&self) -> usize {
        self.jump_unless(self.constant(0.0).is_set())
    }

    /// Makes an earlier jump lead to the next operation.
    fn land(&self, jump: usize) {
        self.end_run();
        let listing = &mut *self.0.borrow_mut();
        listing.scheduled[jump].immediate = listing.scheduled.len() as i64;
    }

    fn end_run(&self) {
        let listing = &mut *self.0.borrow_mut();
        let end = schedule(&mut listing.run, listing.cycle);
        listing.longest += end - std::mem::replace(&mut listing.cycle, end);
        listing.scheduled.append(&mut listing.run);
        listing.constants.clear();
    }
}
