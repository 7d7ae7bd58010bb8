//! What is done with all of the circuit's storage after a frame: taking a snapshot, and scrambling the scratch.

use std::hash::{DefaultHasher, Hasher};

use fastrand::Rng;
use sandgate_gen::verilog::{Purpose, Storage};
use serde::{Deserialize, Serialize};

use super::block::Block;
use super::{Bench, scope};
use crate::seam::{self, SDRAM, SLOW_REFRESH, SRAM, Snapshot};

/// What the testbench does with the circuit's storage after each frame. Both options rely on the list of what `gen`
/// wrote, so they are only for Verilog that nobody has edited.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Upkeep {
    /// Whether to take a snapshot of the whole circuit's state, for checking the seams between slices.
    pub takes_snapshots: bool,
    /// Whether to give all scratch random values, to show that they do not matter.
    pub scrambles: bool,
}

/// Returns the name of each signature in a snapshot.
pub fn snapshot_names(storage: &[Storage]) -> Vec<String> {
    let kept = storage.iter().filter(|it| !it.is_free());
    kept.map(Storage::path).chain([SRAM, SDRAM].map(String::from)).collect()
}

impl Bench {
    pub(super) fn keep_up(&mut self) -> Option<Snapshot> {
        if self.setup.upkeep.scrambles {
            self.scramble();
        }
        self.setup.upkeep.takes_snapshots.then(|| self.snapshot())
    }

    fn snapshot(&mut self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        let on_chip = self.setup.memories.on_chip.clone();
        for storage in self.setup.storage.iter().filter(|it| !it.is_free()) {
            let queued = self.queued(storage);
            let Some(block) = Block::find(&mut self.model, storage) else {
                snapshot.uncovered.push(storage.path());
                snapshot.signatures.push(0);
                continue;
            };
            let addresses = queued.unwrap_or_else(|| (0..block.addresses()).collect());
            let mut words = Vec::from_iter(addresses.into_iter().map(|address| block.get(address)));
            if let Some((_, used)) = on_chip.as_ref().filter(|(own, _)| own == storage) {
                seam::on_chip_scratch(*used, &self.setup.scratch).for_each(|place| words[place] = 0);
            }
            snapshot.signatures.push(signature(&words));
        }
        let sdram = self.sdram.as_mut().map_or(&mut [][..], |sdram| sdram.words());
        for (words, is_sdram) in [(&self.sram.words()[..], false), (sdram, true)] {
            let mut is_kept = seam::kept_words(words.len(), is_sdram, &self.setup.scratch);
            let padding = self.setup.memories.padding(&self.setup.regions).filter(|_| is_sdram);
            padding.for_each(|address| is_kept[address] = false);
            let kept = words.iter().zip(is_kept);
            snapshot
                .signatures
                .push(signature(&Vec::from_iter(kept.map(|(word, is_kept)| word * u16::from(is_kept)))));
        }
        snapshot
            .uncovered
            .extend(self.sdram.iter().filter(|it| it.has_lagged()).map(|_| SLOW_REFRESH.to_owned()));
        snapshot
    }

    /// If `storage` holds the words of a queue, returns the addresses of those that wait in it.
    fn queued(&self, storage: &Storage) -> Option<Vec<usize>> {
        let [head, tail] = storage.ends()?.map(|end| {
            let (instance, name) = end.rsplit_once('.')?;
            self.model.peek(&scope(instance), name)
        });
        Some(seam::queued(storage, [head? as usize, tail? as usize]))
    }

    /// Moves a queue's contents and both its ends on by some `places`, and fills the unused words at random.
    fn turn_queue(&mut self, storage: &Storage, places: usize, random: &mut Rng) -> Option<()> {
        let before = self.queued(storage)?;
        for end in storage.ends()? {
            let end = self.setup.storage.iter().find(|it| it.path() == end)?;
            let mut block = Block::find(&mut self.model, end)?;
            block.set(0, block.get(0) + places as u16);
        }
        let after = self.queued(storage)?;
        let mut block = Block::find(&mut self.model, storage)?;
        let words = Vec::from_iter(before.into_iter().map(|address| block.get(address)));
        block.randomize(random);
        after.into_iter().zip(words).for_each(|(address, word)| block.set(address, word));
        Some(())
    }

    fn scramble(&mut self) {
        let mut random = Rng::with_seed(self.now() << 16 | u64::from(self.setup.seed));
        for storage in self.setup.storage.clone() {
            match storage.purpose {
                Purpose::Scratch => Block::find(&mut self.model, &storage)
                    .into_iter()
                    .for_each(|mut it| it.randomize(&mut random)),
                Purpose::Queue => {
                    _ = self.turn_queue(&storage, random.usize(..2 * storage.depth), &mut random)
                }
                _ => {}
            }
        }
        for region in self.setup.scratch.clone() {
            region.rows().flatten().for_each(|word| _ = self.change(region, word, |_| random.u16(..)));
        }
    }
}

fn signature(words: &[u16]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytemuck::cast_slice(words));
    hasher.finish()
}
