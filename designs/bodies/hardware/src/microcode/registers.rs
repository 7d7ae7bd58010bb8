//! Gives each value one of the engine's registers, by a linear scan over the cycles in which the values are live.

use std::ops::Range;

use super::format::{Operation, REGISTER_BITS};

/// The register for each of `count` values. `loops` are in cycles, with inner ones before outer ones.
pub fn allot(operations: &[Operation], count: usize, loops: &[Range<usize>]) -> Vec<u64> {
    let mut lives: Vec<Option<Range<usize>>> = vec![None; count];
    for Operation { code, sources, result, cycle, .. } in operations {
        let uses = sources.iter().map(|source| (*source, *cycle));
        for (value, until) in uses.chain(result.map(|result| (result, cycle + code.latency()))) {
            let life = lives[value].get_or_insert(*cycle..until);
            life.end = life.end.max(until);
        }
    }
    let mut lives: Vec<(usize, Range<usize>)> =
        lives.into_iter().enumerate().filter_map(|(value, life)| Some((value, life?))).collect();
    for (_, life) in &mut lives {
        // A value from before a loop must outlast the whole loop, since the next turn needs it too.
        let entered = loops.iter().filter(|turn| life.start < turn.start && turn.start <= life.end);
        life.end = entered.map(|turn| turn.end).fold(life.end, usize::max);
    }
    lives.sort_by_key(|(_, life)| life.start);

    let (mut free_from, mut registers) = ([0; 1 << REGISTER_BITS], vec![0; count]);
    for (value, life) in lives {
        let register = free_from
            .iter()
            .position(|cycle| *cycle <= life.start)
            .expect("the microcode needs more registers");
        (free_from[register], registers[value]) = (life.end, register as u64);
    }
    registers
}
