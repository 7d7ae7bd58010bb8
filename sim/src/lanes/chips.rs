//! Reads and writes the layout's regions in every lane's memories directly, without going through their pins.

use std::ops::Range;

use sandgate_gen::verilog::Storage;
use sandgate_hdl::cores::SramUse;
use sandgate_hdl::cores::pages::PAGE_WORDS;

use super::machine::Machine;
use super::program::Program;
use super::signature::Signature;
use crate::layout::{BANK_WORDS, Memories, Place, STAND_IN, locate};
use crate::pins::sram::{self, garbage};
use crate::seam::{SDRAM, SRAM};
use crate::testbench::Request;
use crate::{Layout, Region};

pub struct Chips {
    pub regions: Vec<Region>,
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
    /// How block RAM keeps the SRAM's words, if the memory stands in for that.
    used: Option<SramUse>,
    lanes: Vec<usize>,
}

impl Whereabouts {
    fn address(&self, word: usize) -> usize {
        let address = self.start + word;
        self.used
            .map_or(address, |used| used.place(address).expect("`check_fit` has found room for every region"))
    }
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
        self.sdram_words().into_iter().flatten().for_each(|address| chip.fill(address, garbage(address)));
    }

    /// The addresses of the SDRAM that are modelled faithfully: its first pages, and any that stand in for the SRAM.
    pub fn sdram_words(&self) -> [Range<usize>; 2] {
        let stands_in = !self.memories.has_sram && self.memories.bank_writes(&self.regions) > 0;
        [
            0..self.sdram_pages * PAGE_WORDS as usize,
            STAND_IN..STAND_IN + if stands_in { sram::WORDS } else { 0 },
        ]
    }

    /// Whether a frame may make this many writes to the SRAM.
    pub fn allow(&self, writes: usize) -> bool {
        [0, writes].contains(&self.memories.bank_writes(&self.regions))
    }

    pub fn signatures(&self, machine: &mut Machine, lanes: usize) -> Vec<Signature> {
        let mut signatures = vec![Signature::default(); lanes];
        for region in &self.regions {
            for place in whereabouts(*region, &self.memories, machine, 0..lanes) {
                let Some(chip) = machine.memory(&place.chip) else { continue };
                let found = chip.signatures(
                    region.rows().flatten().map(|address| place.address(address)),
                    region.words(),
                );
                place
                    .lanes
                    .iter()
                    .for_each(|lane| signatures[*lane] = signatures[*lane].and(found[chip.place(*lane)]));
            }
        }
        signatures
    }

    pub fn load(&mut self, machine: &mut Machine, memories: &[&[u16]]) {
        let mut first = 0;
        for region in &self.regions {
            for place in whereabouts(*region, &self.memories, machine, 0..memories.len()) {
                let Some(chip) = machine.memory(&place.chip) else { continue };
                let sources = Vec::from_iter(
                    place.lanes.iter().map(|lane| (chip.place(*lane), &memories[*lane][first..])),
                );
                for (word, address) in region.rows().flatten().enumerate() {
                    chip.read(place.address(address), &mut self.row);
                    sources.iter().for_each(|(at, memory)| self.row[*at] = memory[word]);
                    chip.write(place.address(address), &mut self.row);
                }
            }
            first += region.words();
        }
    }

    pub fn patch(&mut self, machine: &mut Machine, requests: &[Request]) {
        for (lane, request) in requests.iter().enumerate() {
            for patch in &request.patches {
                let Some((region, address)) = locate(&self.regions, patch.word) else { continue };
                for place in whereabouts(region, &self.memories, machine, lane..lane + 1) {
                    let Some(chip) = machine.memory(&place.chip) else { continue };
                    chip.read(place.address(address), &mut self.row);
                    patch.apply(&mut self.row[chip.place(lane)]);
                    chip.write(place.address(address), &mut self.row);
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
    lanes: Range<usize>,
) -> Vec<Whereabouts> {
    let bank = machine.signal("sram_bank");
    let (banked, first) = if memories.has_sram { (SRAM, 0) } else { (SDRAM, STAND_IN) };
    let in_bank = |number: usize| Whereabouts {
        chip: banked.to_owned(),
        start: first + number * BANK_WORDS,
        used: None,
        lanes: lanes.clone().filter(|lane| machine.get(bank, *lane) == number as u128).collect(),
    };
    let (chip, used) = match (region.place, &memories.on_chip) {
        (Place::SramBank, _) => return (0..2).map(in_bank).filter(|found| !found.lanes.is_empty()).collect(),
        (Place::Sram(_), Some((storage, used))) => (storage.path(), Some(*used)),
        (Place::Sram(_), None) => (SRAM.to_owned(), None),
        (Place::Sdram, _) => (SDRAM.to_owned(), None),
        (Place::Ram(name), _) => (memories.ram(name).map(Storage::path).unwrap_or_default(), None),
    };
    vec![Whereabouts { chip, start: region.start(), used, lanes: lanes.collect() }]
}
