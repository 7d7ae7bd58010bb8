//! Which values are the same in every lane, whatever the lanes are given. Those are worked out once, as scalars.

use super::circuit::{Circuit, Effect, Net, Node};

/// How a memory is stored, which depends on whether its addresses and its data differ between lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// All lanes have the same contents, so each bit is one scalar.
    Shared,
    /// The lanes have their own data but all use the same address at a time, so each bit is one vector.
    Sliced,
    /// The lanes use their own addresses, so each address has a whole word for each lane.
    Words,
    /// The lanes use their own addresses but never write, so each address has one word for all of them.
    Table,
}

pub struct Sharing {
    /// For each net, whether it may differ between lanes.
    varies: Vec<bool>,
    pub storage: Vec<Storage>,
}

impl Sharing {
    pub fn of(circuit: &Circuit) -> Self {
        let is_set =
            |node: &Node| matches!(node, Node::Register(index) if circuit.registers[*index].is_set_by_lane);
        let storage = circuit
            .memories
            .iter()
            .map(|memory| if memory.is_set_by_lane { Storage::Sliced } else { Storage::Shared });
        let mut sharing =
            Self { varies: circuit.nodes.iter().map(is_set).collect(), storage: storage.collect() };
        let mut before = None;
        while before.replace((sharing.varies.clone(), sharing.storage.clone()))
            != Some((sharing.varies.clone(), sharing.storage.clone()))
        {
            sharing.spread(circuit);
        }
        for (memory, storage) in sharing.storage.iter_mut().enumerate() {
            if *storage == Storage::Words
                && !circuit.is_written(memory)
                && !circuit.memories[memory].is_set_by_lane
            {
                *storage = Storage::Table;
            }
        }
        sharing
    }

    pub fn varies(&self, net: Net) -> bool {
        self.varies[net.0]
    }

    fn any_varies(&self, nets: &[Net]) -> bool {
        nets.iter().any(|net| self.varies(*net))
    }

    fn spread(&mut self, circuit: &Circuit) {
        for net in circuit.nets() {
            self.varies[net.0] |= match &circuit[net] {
                Node::Read { memory, address } => {
                    if self.any_varies(address) {
                        self.storage[*memory] = Storage::Words;
                    }
                    self.storage[*memory] != Storage::Shared
                }
                Node::Product { .. } => true,
                node => self.any_varies(&node.inputs()),
            };
        }
        for action in &circuit.actions {
            let varies = self.any_varies(&action.inputs());
            match &action.effect {
                Effect::Load { register, .. } | Effect::Reset { register, .. } => {
                    self.varies[register.0] |= varies
                }
                Effect::Write { memory, address, .. } if self.any_varies(address) => {
                    self.storage[*memory] = Storage::Words;
                }
                Effect::Write { memory, .. } if varies && self.storage[*memory] == Storage::Shared => {
                    self.storage[*memory] = Storage::Sliced;
                }
                Effect::Write { .. } => {}
            }
        }
    }
}
