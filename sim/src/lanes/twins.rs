//! Merges memories that are written alike. Hardware keeps such copies to get more read ports, which lanes need not pay for.

use std::collections::BTreeMap;

use super::circuit::{Action, Circuit, Effect, Memory, Node, Store};

pub fn merge(circuit: &mut Circuit) {
    let mut firsts = BTreeMap::new();
    for memory in 0..circuit.memories.len() {
        let Memory { is_set_by_lane, width, depth, contents, .. } = &circuit.memories[memory];
        let write = |action: &Action| match &action.effect {
            Effect::Write { memory: own, port, address, data } if *own == memory => {
                Some((*port, action.when, address.clone(), data.clone()))
            }
            _ => None,
        };
        let writes = Vec::from_iter(circuit.actions.iter().filter_map(write));
        if *is_set_by_lane || writes.is_empty() {
            continue;
        }
        let first = *firsts.entry((*width, *depth, contents.clone(), writes)).or_insert(memory);
        circuit.actions.retain(|action| first == memory || action.target() != Store::Memory(memory));
        for node in &mut circuit.nodes {
            if let Node::Read { memory: read, .. } = node
                && *read == memory
            {
                *read = first;
            }
        }
    }
}
