//! Reads and writes the layout's regions in every lane's memories directly, without going through their pins.

use sandgate_gen::verilog::Storage;
use sandgate_hdl::cores::pages::PAGE_WORDS;

use super::machine::Machine;
use super::program::Program;
use super::signature::Signature;
use crate::layout::{BANK_WORDS, Memories, Place, bank_words, locate};
use crate::pins::sram::{self, garbage};
use crate::seam::{SDRAM, SRAM};
use crate::testbench::Request;
use crate::{Layout, Region};

pub struct Chips {
    regions: Vec<Region>,
    memories: Memories,
    /// How many of the SDRAM's first pages are filled with garbage at power-up. Filling the rest would take gigabytes.
    pub sdram_pages: usize,
    /// A buffer for the word that each lane has at one address.
    row: Vec<u16>,
}

/// The memory and the address at which a region starts, for some of the lanes.
struct Whereabouts {
    chip: String,
    start: usize,
    lanes: Vec<usize>,
}

impl Chips {
    pub fn power_up(machine: &mut Machine, program: &Program, layout: &dyn Layout) -> Self {
        if let Some(chip) = machine.memory(SRAM) {
            (0..sram::WORDS).for_each(|address| chip.fill(address, garbage(address)));
        }
        let regions = layout.regions();
        let in_sdram =
            regions.iter().copied().chain(layout.scratch()).filter(|region| region.place == Place::Sdram);
        let sdram_pages =
            in_sdram.map(|region| region.words().div_ceil(PAGE_WORDS as usize)).max().unwrap_or(0);
        let chips =
            Self { regions, memories: program.memories.clone(), sdram_pages, row: vec![0; program.lanes] };
        chips.lose_clock(machine);
        chips
    }

    pub fn lose_clock(&self, machine: &mut Machine) {
        let Some(chip) = machine.memory(SDRAM) else { return };
        (0..self.sdram_pages * PAGE_WORDS as usize).for_each(|address| chip.fill(address, garbage(address)));
    }

    /// Whether a frame may write this many words of the SRAM.
    pub fn allow(&self, writes: usize) -> bool {
        [0, writes].contains(&bank_words(&self.regions))
    }

    pub fn signatures(&self, machine: &mut Machine, lanes: usize) -> Vec<Signature> {
        let mut signatures = vec![Signature::default(); lanes];
        for region in &self.regions {
            for Whereabouts { chip, start, lanes } in whereabouts(*region, &self.memories, machine, 0..lanes)
            {
                let Some(chip) = machine.memory(&chip) else { continue };
                let found =
                    chip.signatures(region.rows().flatten().map(|address| start + address), region.words());
                lanes
                    .iter()
                    .for_each(|lane| signatures[*lane] = signatures[*lane].and(found[chip.place(*lane)]));
            }
        }
        signatures
    }

    pub fn load(&mut self, machine: &mut Machine, memories: &[&[u16]]) {
        let mut first = 0;
        for region in &self.regions {
            for Whereabouts { chip, start, lanes } in
                whereabouts(*region, &self.memories, machine, 0..memories.len())
            {
                let Some(chip) = machine.memory(&chip) else { continue };
                let sources =
                    Vec::from_iter(lanes.iter().map(|lane| (chip.place(*lane), &memories[*lane][first..])));
                for (word, address) in region.rows().flatten().enumerate() {
                    chip.read(start + address, &mut self.row);
                    sources.iter().for_each(|(place, memory)| self.row[*place] = memory[word]);
                    chip.write(start + address, &mut self.row);
                }
            }
            first += region.words();
        }
    }

    pub fn patch(&mut self, machine: &mut Machine, requests: &[Request]) {
        for (lane, request) in requests.iter().enumerate() {
            for patch in &request.patches {
                let Some((region, address)) = locate(&self.regions, patch.word) else { continue };
                for Whereabouts { chip, start, .. } in
                    whereabouts(region, &self.memories, machine, lane..lane + 1)
                {
                    let Some(chip) = machine.memory(&chip) else { continue };
                    chip.read(start + address, &mut self.row);
                    patch.apply(&mut self.row[chip.place(lane)]);
                    chip.write(start + address, &mut self.row);
                }
            }
        }
    }
}

/// What [`Chips::signatures`] gives for a lane that holds `memory`.
pub fn signature(regions: &[Region], mut memory: &[u16]) -> Signature {
    regions.iter().fold(Signature::default(), |signature, region| {
        let words = memory.split_off(..region.words()).unwrap_or_default();
        signature.and(Signature::of(bytemuck::cast_slice(words)))
    })
}

/// Finds a region in each of the `lanes`. There may be two answers, since lanes may differ in which bank they wrote
/// last.
fn whereabouts(
    region: Region,
    memories: &Memories,
    machine: &Machine,
    lanes: std::ops::Range<usize>,
) -> Vec<Whereabouts> {
    let bank = machine.signal("sram_bank");
    let in_bank = |number: usize| Whereabouts {
        chip: SRAM.to_owned(),
        start: number * BANK_WORDS,
        lanes: lanes.clone().filter(|lane| machine.get(bank, *lane) == number as u128).collect(),
    };
    let chip = match region.place {
        Place::SramBank => return (0..2).map(in_bank).filter(|found| !found.lanes.is_empty()).collect(),
        Place::Sram(_) => SRAM.to_owned(),
        Place::Sdram => SDRAM.to_owned(),
        Place::Ram(name) => memories.ram(name).map(Storage::path).unwrap_or_default(),
    };
    vec![Whereabouts { chip, start: region.start(), lanes: lanes.collect() }]
}
