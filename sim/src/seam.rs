//! Checks the *seams* of a run, where one slice of its frames ends and the next begins.
//!
//! A slice starts from the model's state, so it forgets any *hidden history*: state that the hardware has and the model
//! lacks. Each slice therefore runs one frame into the next, and the two must then agree in the whole circuit's state.
//! If they do, the second goes on exactly as the first would have, and the slices together are the unsliced run.

use std::collections::BTreeSet;
use std::fmt;

use sandgate_gen::verilog::Storage;
use sandgate_hdl::cores::SramUse;
use serde::{Deserialize, Serialize};

use crate::Region;
use crate::layout::Place;
use crate::script::Scene;

pub(crate) const SRAM: &str = "the SRAM";
pub(crate) const SDRAM: &str = "the SDRAM";
/// The name under which late refreshes are reported. A row loses its data after four frames without one, which is
/// longer than slices overlap.
pub(crate) const SLOW_REFRESH: &str = "the age of the SDRAM's rows";
const NAMES_SHOWN: usize = 5;

/// The whole circuit's state at the end of a hardware frame.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Snapshot {
    /// A hash of each register and memory, in the order of the engine's list of their names.
    pub signatures: Vec<u64>,
    /// The names of any history that has built up since power-up, and that no signature covers.
    pub uncovered: Vec<String>,
}

/// The result of one slice.
pub(crate) struct Piece<Failure> {
    /// The snapshot after the slice's first update, unless it did not get that far.
    pub entry: Option<Snapshot>,
    /// The snapshot after the slice's last hardware frame, which must equal the next slice's `entry`.
    pub exit: Option<Snapshot>,
    pub failure: Option<Failure>,
    /// Whether it failed in a frame that the slice before also runs.
    pub failed_at_once: bool,
}

/// Why the slices are not known to be an unsliced run that passes.
pub(crate) enum Doubt<Failure> {
    /// The slice with this index failed. All before it were equal to the unsliced run.
    Failed(usize, Failure),
    Hidden(HiddenHistory),
}

/// The names of the registers and memories in which two slices differ where they meet. There may be none, if a slice
/// could not even start.
#[derive(Clone, Debug, Default, Serialize)]
pub struct HiddenHistory(pub Vec<String>);

/// Goes through the slices in order, and returns the first failure or broken seam. `names` has the name of each
/// signature in a snapshot.
pub(crate) fn first_doubt<Failure>(names: &[String], pieces: Vec<Piece<Failure>>) -> Option<Doubt<Failure>> {
    let seams = pieces.windows(2).map(|pair| differing(pair[0].exit.as_ref(), pair[1].entry.as_ref()));
    let seams = Vec::from_iter([BTreeSet::new()].into_iter().chain(seams));
    for (number, Piece { exit, failure, failed_at_once, .. }) in pieces.into_iter().enumerate() {
        if number > 0 && failed_at_once || !seams[number].is_empty() {
            // The later seams' names are reported too, which saves the designer a run for each.
            let all = BTreeSet::from_iter(seams[number..].iter().flatten());
            return Some(Doubt::Hidden(HiddenHistory(
                all.into_iter().map(|at| names[*at].clone()).collect(),
            )));
        }
        if let Some(failure) = failure {
            return Some(Doubt::Failed(number, failure));
        }
        let Snapshot { uncovered, .. } = exit.expect("a slice that does not fail runs to its end");
        if !uncovered.is_empty() {
            return Some(Doubt::Hidden(HiddenHistory(uncovered)));
        }
    }
    None
}

/// Returns the indexes of the signatures that differ. If a snapshot is missing there are none, since its slice has
/// failed and is reported for that.
fn differing(exit: Option<&Snapshot>, entry: Option<&Snapshot>) -> BTreeSet<usize> {
    let pairs =
        exit.zip(entry).into_iter().flat_map(|(exit, entry)| exit.signatures.iter().zip(&entry.signatures));
    pairs.enumerate().filter(|(_, (ended, began))| ended != began).map(|(at, _)| at).collect()
}

/// For each of the first `words` of the SRAM or the SDRAM, whether it is in none of the `scratch` regions.
pub(crate) fn kept_words(words: usize, is_sdram: bool, scratch: &[Region]) -> Vec<bool> {
    let mut is_kept = vec![true; words];
    let own = scratch
        .iter()
        .filter(|it| if is_sdram { it.place == Place::Sdram } else { matches!(it.place, Place::Sram(_)) });
    own.flat_map(|region| region.addresses())
        .filter(|address| *address < words)
        .for_each(|address| is_kept[address] = false);
    is_kept
}

/// The places of the `scratch` words of the SRAM, in the block RAM that stands in for it.
pub(crate) fn on_chip_scratch(used: SramUse, scratch: &[Region]) -> impl Iterator<Item = usize> {
    let in_sram = scratch.iter().filter(|it| matches!(it.place, Place::Sram(_)));
    in_sram.flat_map(|region| region.addresses()).filter_map(move |address| used.place(address))
}

/// Returns the address of each 16-bit part of every word that waits in a queue. The head and the tail count up to twice
/// the queue's depth.
pub(crate) fn queued(Storage { depth, width, .. }: &Storage, [head, tail]: [usize; 2]) -> Vec<usize> {
    let words = (head..).take(tail.wrapping_sub(head) % (2 * depth)).map(|word| word % depth);
    words.flat_map(|word| (0..width.div_ceil(16)).map(move |part| part * depth + word)).collect()
}

impl Scene {
    /// Slices must start a multiple of this many frames apart. It is 2 for a design whose SRAM banks take turns,
    /// because the model does not know whose turn it is.
    pub fn period(&self) -> u32 {
        if self.layout.regions().iter().any(|region| region.place == Place::SramBank) { 2 } else { 1 }
    }
}

impl fmt::Display for HiddenHistory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(names) = self;
        match names.split_at_checked(NAMES_SHOWN) {
            _ if names.is_empty() => write!(f, "a slice fails to start from the model's state"),
            Some((shown, rest @ [_, ..])) => write!(f, "{}, and {} more", shown.join(", "), rest.len()),
            _ => write!(f, "{}", names.join(", ")),
        }
    }
}
