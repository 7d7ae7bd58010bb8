//! Takes a snapshot of the whole circuit's state in each lane.

use sandgate_gen::project::Project;
use sandgate_gen::verilog::Storage;

use super::chips::Chips;
use super::circuit::Circuit;
use super::link::HAS_ACTED;
use super::machine::Machine;
use super::program::Program;
use super::signature::Signature;
use super::synthesis::DESIGN;
use crate::Region;
use crate::seam::{self, SDRAM, SLOW_REFRESH, SRAM, Snapshot};

/// Returns the names of the registers and memories that must agree where two slices meet. Scratch is included only if
/// the Verilog has been edited, and then comes last, as the least likely to matter.
pub fn names(circuit: &Circuit, project: &Project) -> Vec<String> {
    let written = circuit.memories.iter().enumerate().filter(|(number, _)| circuit.is_written(*number));
    let memories = written.map(|(_, memory)| memory).filter(|it| it.is_chip || it.is_the_designs);
    let all = circuit.flip_flops.keys().chain(memories.map(|memory| &memory.name)).cloned();
    let scratch = Vec::from_iter(project.storage.iter().filter(|it| it.is_free()).map(Storage::path));
    let (declared, mut names): (Vec<_>, Vec<_>) = all.partition(|name| scratch.contains(name));
    names.extend(declared.into_iter().filter(|_| project.is_edited));
    names
}

/// Takes a snapshot of each of the first `lanes` lanes. Only some of the SDRAM is modelled
/// faithfully, so any use of the rest is reported as uncovered.
pub fn take(
    program: &Program,
    machine: &mut Machine,
    scratch: &[Region],
    chips: &Chips,
    lanes: usize,
) -> Vec<Snapshot> {
    let mut snapshots = vec![Snapshot::default(); lanes];
    for name in &program.names {
        let signatures: Vec<Signature> = if let Some(nets) = program.circuit.flip_flops.get(name) {
            let of_lane = |lane| {
                nets.chunks(32)
                    .fold(Signature::default(), |it, bits| it.then(machine.get(bits, lane) as u64, 32))
            };
            (0..lanes).map(of_lane).collect()
        } else if let Some(queue) = program.queues.iter().find(|queue| queue.path() == *name) {
            of_queue(machine, queue, lanes)
        } else {
            let ram = machine.memory(name).expect("a name is a register's or a memory's");
            let addresses = kept_addresses(program, chips, name, ram.addresses(), scratch);
            let by_place = ram.signatures(addresses.iter().copied(), addresses.len());
            (0..lanes).map(|lane| by_place[ram.place(lane)]).collect()
        };
        snapshots
            .iter_mut()
            .zip(signatures)
            .for_each(|(snapshot, Signature(bits))| snapshot.signatures.push(bits));
    }
    for (lane, snapshot) in snapshots.iter_mut().enumerate() {
        let read = |name| machine.get(machine.signal(name), lane) as usize;
        let uncovered = [
            (read(HAS_ACTED) == 1, "the serial link"),
            (read("sdram_has_lagged") == 1, SLOW_REFRESH),
            (read("sdram_pages_used") > chips.sdram_pages, "the SDRAM beyond the layout's regions"),
        ];
        snapshot
            .uncovered
            .extend(uncovered.into_iter().filter(|(is_so, _)| *is_so).map(|(_, name)| name.to_owned()));
    }
    snapshots
}

/// Those of a memory's `addresses` whose words must agree at a seam.
fn kept_addresses(
    program: &Program,
    chips: &Chips,
    name: &str,
    addresses: usize,
    scratch: &[Region],
) -> Vec<usize> {
    let mut is_kept = match name {
        SRAM | SDRAM => seam::kept_words(addresses, name == SDRAM, scratch),
        _ => vec![true; addresses],
    };
    if let Some((_, used)) = program.memories.on_chip.as_ref().filter(|(storage, _)| storage.path() == name) {
        seam::on_chip_scratch(*used, scratch).for_each(|place| is_kept[place] = false);
    }
    if name == SDRAM && !program.is_edited {
        program.memories.padding(&chips.regions).for_each(|address| is_kept[address] = false);
    }
    let modelled = if name == SDRAM { chips.sdram_words() } else { [0..addresses, 0..0] };
    modelled.into_iter().flatten().filter(|address| is_kept[*address]).collect()
}

fn of_queue(machine: &mut Machine, queue: &Storage, lanes: usize) -> Vec<Signature> {
    let ends = queue.ends().unwrap_or_default().map(|end| machine.signal(&format!("{DESIGN}{end}")));
    let ends = Vec::from_iter((0..lanes).map(|lane| ends.map(|bits| machine.get(bits, lane) as usize)));
    let ram = machine.memory(&queue.path()).expect("a name is a register's or a memory's");
    let rows = Vec::from_iter((0..ram.addresses()).map(|address| ram.words(address)));
    let sign = |(lane, ends)| {
        let words = seam::queued(queue, ends).into_iter().map(|address| rows[address][ram.place(lane)]);
        // The signature starts from 1, because from 0 words of zero would leave no mark.
        words.fold(Signature(1), |signature, word| signature.then(word.into(), u16::BITS))
    };
    ends.into_iter().enumerate().map(sign).collect()
}
