//! Shrinks a failing scene to a small one that still fails.

use toml::{Table, Value};

use crate::check::Mismatch;
use crate::script::{Scene, Script};

/// How many hardware frames all the attempts together may run.
const BUDGET: u32 = 900;

/// Returns the text of a small scene that fails, or `None` if none is found.
///
/// It tries the starting states that the model's witness proposes, and then the scene's own start. From the first that
/// fails, it removes list items for as long as the scene still fails. `own_fields` are the design's fields of the
/// scene, which must name no other file. `fails` runs the text of a scene, and says whether that failed.
pub fn shrink(
    scene: &Scene,
    design: Option<&str>,
    own_fields: &str,
    mismatch: &Mismatch,
    mut fails: impl FnMut(&str) -> bool,
) -> Option<String> {
    let (last, mut budget) = (mismatch.frame, BUDGET);
    let mut fails = |text: &str, frames: u32| {
        budget.checked_sub(frames + 2).inspect(|left| budget = *left).is_some() && fails(text)
    };
    let text =
        |from: u32, frames: u32, fields: &str| excerpt(&scene.script, from, frames).to_toml(design, fields);

    // Each pair says how many frames before the failure to start, and how many to run. A wrong picture needs no update
    // at all, and some faults need one update before their own.
    let starts = [(1, 1), (1, 2), (0, 1), (2, 2)].into_iter().filter(|(back, _)| *back <= last);
    let mut stills = Vec::new();
    for (back, frames) in starts.filter(|(back, _)| *back > 0 || !mismatch.is_in_memory) {
        let model = scene.model_at(last - back);
        let fields = model.witness().map(|witness| witness.stills(&mismatch.difference)).unwrap_or_default();
        stills.extend(
            fields.iter().enumerate().map(|(size, fields)| (frames, size, text(last - back, frames, fields))),
        );
    }
    stills.sort_by_key(|(frames, size, _)| (*frames, *size));
    let whole = (last.max(1), text(0, last.max(1), own_fields));
    let mut candidates = stills.into_iter().map(|(frames, _, text)| (frames, text)).chain([whole]);
    let (frames, text) = candidates.find(|(frames, text)| fails(text, *frames))?;
    // An item of one list may name an item of another, which can go only once the first has.
    let again = |scene: &Table| {
        Some(reduce(scene.clone(), |table| fails(&table.to_string(), frames))).filter(|less| less != scene)
    };
    Some(std::iter::successors(text.parse().ok(), again).last()?.to_string())
}

/// Returns the `frames` frames after `from`, as a script of their own.
fn excerpt(script: &Script, from: u32, frames: u32) -> Script {
    let inputs = (1..=frames + 1).map(|frame| (frame, script.input_at(from + frame))).collect();
    Script { description: "Shrunk from a scene that failed".to_owned(), frames, inputs }
}

/// Takes ever smaller runs of items out of each list of tables, for as long as the scene fails without them.
fn reduce(mut scene: Table, mut fails: impl FnMut(&Table) -> bool) -> Table {
    let lists = scene.iter().filter_map(|(name, value)| Some((name.clone(), value.as_array()?.clone())));
    for (name, mut items) in Vec::from_iter(lists.filter(|(_, items)| items.iter().any(Value::is_table))) {
        for length in
            std::iter::successors(Some(items.len()), |length| (*length > 1).then(|| length.div_ceil(2)))
        {
            let mut start = 0;
            while start < items.len() {
                let fewer = [&items[..start], &items[items.len().min(start + length)..]].concat();
                scene.insert(name.clone(), Value::Array(fewer.clone()));
                if fails(&scene) { items = fewer } else { start += length }
            }
        }
        if items.is_empty() {
            scene.remove(&name)
        } else {
            scene.insert(name, Value::Array(items))
        };
    }
    scene
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_items_that_matter_are_left() {
        let items = Vec::from_iter((0..100).map(|number| format!("{{ n = {number} }}"))).join(", ");
        let scene: Table = format!("sizes = [1, 2]\nidle = [{{}}]\nitem = [{items}]").parse().unwrap();
        let fails = |scene: &Table| ["n = 17\n", "n = 99\n"].iter().all(|it| scene.to_string().contains(it));
        assert_eq!(reduce(scene, fails), "sizes = [1, 2]\nitem = [{ n = 17 }, { n = 99 }]".parse().unwrap());
    }
}
