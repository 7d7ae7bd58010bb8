//! Finds combinational loops. Logic that feeds itself is a latch or an oscillator, but simulation has no glitches, so
//! it may show one as steady.

use std::collections::{BTreeMap, BTreeSet};

use sandgate_constraints::Direction;

use super::circuit::{Bit, Circuit, Net, Slice, Source};

/// An output of combinational logic.
struct Cone<'a> {
    place: &'a String,
    output: &'a Slice,
    inputs: &'a BTreeSet<Slice>,
}

pub fn faults(circuit: &Circuit) -> Vec<String> {
    let cones = cones(circuit);
    let mut needs = needs(circuit, &cones);
    // Remove the cones that depend on no remaining cone, again and again. Any that are left are in a loop, or follow
    // one.
    loop {
        let left = BTreeSet::from_iter(needs.keys().copied());
        needs.retain(|_, sources| !sources.is_disjoint(&left));
        if needs.len() == left.len() {
            break;
        }
    }
    let upstream = |cone: &usize| needs[cone].iter().copied().find(|it| needs.contains_key(it));
    let looped = std::iter::successors(needs.keys().next().copied(), upstream).nth(needs.len());
    let looped = looped.and_then(|cone| Some((cones[cone].place, cones[cone].output.each_bit().next()?)));
    let fault = |(place, bit)| {
        format!("{place}: {} is in a combinational loop, which a glitch can upset", circuit.name(bit))
    };
    looped.or_else(|| ring_of_wires(circuit)).map(fault).into_iter().collect()
}

/// Returns the outputs of all combinational logic. A bidirectional bus is left out, since it reads what it drives.
fn cones(circuit: &Circuit) -> Vec<Cone<'_>> {
    let cones = circuit.processes.iter().flat_map(|process| {
        process.cones.iter().map(|(output, inputs)| Cone { place: &process.place, output, inputs })
    });
    let is_plain = |net: &Net| net.words.is_none() && net.direction != Some(Direction::InOut);
    cones.filter(|cone| is_plain(&circuit.nets[cone.output.net])).collect()
}

/// Returns, for each cone, the cones whose every bit it reads. Reading only some bits does not count, since a carry
/// chain does that without being a loop.
fn needs(circuit: &Circuit, cones: &[Cone]) -> BTreeMap<usize, BTreeSet<usize>> {
    let mut starting_at = BTreeMap::<Bit, Vec<usize>>::new();
    for (number, Cone { output, .. }) in cones.iter().enumerate() {
        starting_at.entry(Bit { net: output.net, index: output.bits.start }).or_default().push(number);
    }
    let sources = |cone: &Cone| {
        let inputs = cone.inputs.iter().filter(|slice| circuit.nets[slice.net].words.is_none());
        let bits = BTreeSet::from_iter(inputs.flat_map(Slice::each_bit).map(|bit| circuit.trace(bit).0));
        let is_needed = |source: &usize| cones[*source].output.each_bit().all(|bit| bits.contains(&bit));
        bits.iter().filter_map(|bit| starting_at.get(bit)).flatten().copied().filter(is_needed).collect()
    };
    cones.iter().map(sources).enumerate().collect()
}

fn ring_of_wires(circuit: &Circuit) -> Option<(&String, Bit)> {
    let mut wires = circuit.nets.iter().flat_map(|net| &net.drives).filter_map(|drive| match drive.source {
        Source::Wire(from, _) => Some((&circuit.processes[drive.process].place, from)),
        _ => None,
    });
    let is_driven =
        |Bit { net, index }| circuit.nets[net].drives.iter().any(|drive| drive.bits.contains(&index));
    wires.find_map(|(place, from)| match circuit.trace(from) {
        (bit, None, _) if is_driven(bit) => Some((place, bit)),
        _ => None,
    })
}
