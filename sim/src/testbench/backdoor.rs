//! Reads and writes the design's state directly, without going through its pins.

use sandgate_gen::verilog::Storage;
use sandgate_hdl::cores::pages::{PAGE_WORDS, SRAM_IN_SDRAM};

use super::block::Block;
use super::{Bench, scope};
use crate::layout::{BANK_WORDS, Place, STAND_IN, locate};
use crate::{Patch, Region};

/// A `Ram`'s ports that say which word is about to be written.
pub const WRITE_PORT: [&str; 2] = ["write", "write_address"];
const CHECKED: &str = "`Simulator::start` has checked";

impl Bench {
    pub(super) fn read_memory(&mut self) -> Result<Vec<u16>, String> {
        let mut words = Vec::new();
        for region in self.setup.regions.clone() {
            if let Some(memory) = self.chip_of(region) {
                region.rows().for_each(|row| words.extend_from_slice(&memory[row]));
            } else {
                let (storage, place) = self.block_of(region).expect(CHECKED);
                let block = self.block(&storage)?;
                words.extend(region.rows().flatten().map(|word| block.get(place(word).expect(CHECKED))));
            }
        }
        Ok(words)
    }

    pub(super) fn patch(&mut self, patch: Patch) -> Result<(), String> {
        let Some((region, word)) = locate(&self.setup.regions, patch.word) else { return Ok(()) };
        self.change(region, word, |mut value| {
            patch.apply(&mut value);
            value
        })
    }

    /// Replaces one word of a region, counted from the region's start. In a project from release 0.2.0, a word can be
    /// both in the SDRAM and in block RAM, and then both copies change.
    pub(super) fn change(
        &mut self,
        region: Region,
        word: usize,
        mut to: impl FnMut(u16) -> u16,
    ) -> Result<(), String> {
        self.chip_of(region)
            .and_then(|memory| memory.get_mut(word))
            .into_iter()
            .for_each(|value| *value = to(*value));
        if let Some((storage, place)) = self.block_of(region)
            && let Some(address) = place(word)
        {
            let mut block = self.block(&storage)?;
            block.set(address, to(block.get(address)));
        }
        Ok(())
    }

    /// Returns the counts of words written to the SRAM and to the SDRAM.
    pub(super) fn writes(&self) -> [usize; 2] {
        [self.sram.writes, self.sdram.as_ref().map_or(0, |sdram| sdram.writes)]
    }

    /// Notes the cycle if the watched word has just been written. Call it after each cycle, with the
    /// [`writes`](Self::writes) from before that cycle.
    pub(super) fn note_write(&mut self, before: [usize; 2]) {
        let Some((region, word)) = self.watched.and_then(|(word, _)| locate(&self.setup.regions, word))
        else {
            return;
        };
        let [in_sram, in_sdram] = [0, 1].map(|chip| self.writes()[chip] != before[chip]);
        let sram = in_sram.then_some(self.sram.last_written);
        let sdram = self.sdram.as_ref().filter(|_| in_sdram).map(|sdram| sdram.last_written);
        let stand_in = sdram.filter(|address| *address >= STAND_IN);
        let is_written = match (region.place, self.setup.memories.has_sram) {
            (Place::SramBank, _) => sram.or(stand_in).is_some_and(|address| address % BANK_WORDS == word),
            (Place::Sram(start), true) => sram == Some(start + word),
            (Place::Sdram, _) => sdram == Some(word),
            _ => self.block_of(region).is_some_and(|(Storage { instance, depth, .. }, place)| {
                let port = |name| self.model.peek(&scope(&instance), name).map(|it| it as usize);
                let [write, address] = WRITE_PORT.map(port);
                write == Some(1) && address == place(word).map(|address| address % depth)
            }),
        };
        if is_written && let Some((_, cycle)) = &mut self.watched {
            *cycle = Some(self.cycle - 1);
        }
    }

    /// Returns a chip's words from the region's start on, or `None` if only block RAM holds the region.
    fn chip_of(&mut self, region: Region) -> Option<&mut [u16]> {
        let bank_of = |address: usize| address / BANK_WORDS * BANK_WORDS;
        match (region.place, self.setup.memories.has_sram) {
            (Place::SramBank, true) => {
                let start = bank_of(self.sram.last_written);
                Some(&mut self.sram.words()[start..])
            }
            (Place::SramBank, false) => {
                let sdram = self.sdram.as_mut().expect(CHECKED);
                let start = bank_of(sdram.last_stand_in.max(SRAM_IN_SDRAM as usize) * PAGE_WORDS as usize);
                Some(&mut sdram.words()[start..])
            }
            (Place::Sram(start), has_sram) => has_sram.then(|| &mut self.sram.words()[start..]),
            (Place::Sdram, _) => Some(self.sdram.as_mut().expect(CHECKED).words()),
            (Place::Ram(_), _) => None,
        }
    }

    /// Returns the block RAM that holds a region, if one does, and a function from a word of the region to its address
    /// there.
    fn block_of(&self, region: Region) -> Option<(Storage, impl Fn(usize) -> Option<usize> + use<>)> {
        let (storage, used) = match region.place {
            Place::Sdram => return None,
            Place::Ram(name) => (self.setup.memories.ram(name)?.clone(), None),
            Place::Sram(_) | Place::SramBank => {
                self.setup.memories.on_chip.clone().map(|(storage, used)| (storage, Some(used)))?
            }
        };
        Some((storage, move |word| used.map_or(Some(word), |used| used.place(region.start() + word))))
    }

    fn block(&mut self, storage: &Storage) -> Result<Block<'_>, String> {
        let missing = || format!("the design has no memory {} to hold its state", storage.instance);
        Block::find(&mut self.model, storage).ok_or_else(missing)
    }

    /// Checks that the frame wrote exactly as much as a bank holds. A stray write outside the bank's rows would never
    /// show in their contents.
    pub(super) fn check_writes(&mut self) -> Result<(), String> {
        let (words, pages) =
            (self.sram.take_writes(), self.sdram.as_mut().map_or(0, |it| it.take_stand_in_pages()));
        let due = self.setup.memories.bank_writes(&self.setup.regions);
        let (chip, unit, written) =
            if self.setup.memories.has_sram { ("SRAM", "words", words) } else { ("SDRAM", "rows", pages) };
        if written == due || due == 0 || self.setup.may_be_held {
            Ok(())
        } else {
            Err(format!("{chip}: {written} {unit} were written, and a frame has {due}"))
        }
    }

    pub(super) fn read_registers(&self) -> Vec<Option<u32>> {
        self.setup.registers.iter().map(|it| self.model.peek(&scope(&it.instance), &it.name)).collect()
    }

    pub(super) fn write_registers(&mut self) -> Result<(), String> {
        let Some(values) = self.setup.values.take() else { return Ok(()) };
        for register in self.setup.registers.iter().filter(|it| !it.is_lacked) {
            let (instance, name) = (&register.instance, &register.name);
            if !values
                .get(&register.holds)
                .is_some_and(|value| self.model.poke(&scope(instance), name, *value))
            {
                return Err(format!("the design has no register {instance}.{name} to start the scene with"));
            }
        }
        Ok(())
    }
}
