//! Gives each operation of a straight run its cycle, by list scheduling.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::format::{Code, Operation, Unit};

/// Gives each operation the earliest free cycle from `start` on, sorts them by those, and returns the cycle by which
/// all are done. Operations with the longest chains of others waiting on them choose first.
pub fn schedule(run: &mut [Operation], start: usize) -> usize {
    let mut chains: Vec<usize> = run.iter().map(|operation| operation.code.latency()).collect();
    for (earlier, later) in
        (0..run.len()).rev().flat_map(|earlier| (earlier + 1..run.len()).map(move |later| (earlier, later)))
    {
        if let Some(distance) = distance(&run[earlier], &run[later]) {
            chains[earlier] = chains[earlier].max(distance + chains[later]);
        }
    }
    let mut order: Vec<usize> = (0..run.len()).collect();
    order.sort_by_key(|index| Reverse(chains[*index]));

    let mut taken = HashSet::new();
    for index in order {
        let (before, operation) = (&run[..index], &run[index]);
        let ready = before.iter().filter_map(|earlier| Some(earlier.cycle + distance(earlier, operation)?));
        let is_free = |cycle: &usize| needs(operation, *cycle).all(|need| !taken.contains(&need));
        let cycle = (ready.max().unwrap_or(start)..).find(is_free).expect("a late enough cycle is free");
        taken.extend(needs(operation, cycle));
        run[index].cycle = cycle;
    }
    run.sort_by_key(|operation| operation.cycle);
    run.iter().map(|operation| operation.cycle + operation.code.latency()).max().unwrap_or(start)
}

/// How many cycles must lie between two operations, if their order matters.
fn distance(earlier: &Operation, later: &Operation) -> Option<usize> {
    let touches = |register: usize| later.sources.contains(&register) || later.result == Some(register);
    let for_registers = match earlier.result {
        Some(result) if touches(result) => Some(earlier.code.latency()),
        _ => later.result.filter(|result| earlier.sources.contains(result)).map(|_| 1),
    };
    let for_effects = match (earlier.code, later.code) {
        // A jump ends its run, and all else must be done when the next run begins.
        (_, Code::JumpIfBelow | Code::JumpUnlessBelow | Code::Stop) => {
            Some(earlier.code.latency().saturating_sub(later.code.latency()).max(1))
        }
        (Code::Put, Code::Get) => Some(Code::Put.latency()),
        (Code::Put | Code::Get, Code::Put)
        | (Code::Store, Code::Load)
        | (Code::Store | Code::Load, Code::Store) => Some(1),
        _ => None,
    };
    for_registers.max(for_effects)
}

fn needs(operation: &Operation, cycle: usize) -> impl Iterator<Item = (Unit, usize)> + use<> {
    let write_back = operation.result.map(|_| (Unit::WriteBack, cycle + operation.code.latency()));
    let own = operation
        .code
        .occupies()
        .into_iter()
        .flat_map(move |(unit, cycles)| (0..cycles).map(move |nth| (unit, cycle + nth)));
    own.chain(write_back).chain([(Unit::Issue, cycle)])
}
