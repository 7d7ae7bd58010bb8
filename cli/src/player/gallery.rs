//! The scenes that the gallery offers, and their pictures.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use sandgate_base::InputError;
use sandgate_sim::pool;
use sandgate_window::{Card, Image, Shared, Shelf, Source};

use crate::designs::Designs;
use crate::hardware::Hardware;
use crate::scenes::{self, Opened};

const MOST_SAVES: usize = 6;
/// A built-in scene is pictured halfway through, or at this frame if that is sooner.
const LATEST_FRAME: u32 = 90;

pub fn open(source: &Source, hardware: &Hardware) -> Result<Opened, InputError> {
    match source {
        Source::Scene(path) => scenes::open(path, hardware),
        Source::Text(title, text) => scenes::parse(title.as_ref(), text.clone(), hardware),
    }
}

fn shelf(title: String, sources: impl Iterator<Item = (Source, String)>) -> Arc<Shelf> {
    let card = |(source, description): (Source, _)| Card {
        name: source.title(),
        description,
        source,
        picture: OnceLock::new(),
    };
    Arc::new(Shelf { title, cards: sources.map(card).collect() })
}

pub fn built_in(designs: &Designs) -> Vec<Arc<Shelf>> {
    let listed = |title: String, scenes: &[(&str, &str)]| {
        let source = |(name, text): &(&str, &str)| {
            (Source::Scene(name.into()), scenes::description(text).unwrap_or_default())
        };
        shelf(title, scenes.iter().map(source))
    };
    let shows = designs.iter().map(|design| listed(design.summary().to_owned(), design.gallery()));
    let checks =
        designs.iter().map(|it| listed(format!("To check the hardware of {}", it.name()), it.checks()));
    shows.chain(checks).collect()
}

/// A scene for each design as it powers up, or for each of its built-in variants.
pub fn blanks(designs: &Designs) -> Arc<[Source]> {
    let mut blanks = Vec::new();
    for design in designs.iter() {
        let name = design.name();
        let Some(kind) = design.variants().map(|variants| variants.kind()) else {
            blanks.push(Source::Text(name.to_owned(), format!("design = {name:?}")));
            continue;
        };
        blanks.extend(kind.built_in.iter().map(|(variant, _)| {
            Source::Text(
                format!("{name}: {variant}"),
                format!("design = {name:?}\n{} = {variant:?}", kind.name),
            )
        }));
    }
    blanks.into()
}

/// The latest scenes that were saved in this folder.
pub fn saves(folder: &Path) -> Arc<Shelf> {
    let is_save = |name: &str| {
        ["saved-", "draft-"].iter().any(|start| name.starts_with(start)) && name.ends_with(".toml")
    };
    let items = folder.read_dir().into_iter().flatten().flatten();
    let mut files = Vec::from_iter(items.filter(|item| item.file_name().to_str().is_some_and(is_save)));
    files.sort_by_cached_key(|item| Reverse(item.metadata().and_then(|it| it.modified()).ok()));
    let source = |path: std::path::PathBuf| (Source::Scene(path.clone()), path.display().to_string());
    shelf("Your latest saves".to_owned(), files.iter().take(MOST_SAVES).map(|item| source(item.path())))
}

/// Draws the pictures that the gallery lacks, from the top, for as long as it is shown. The first shelf has the saves.
pub fn paint(shared: &Shared, hardware: &Hardware) {
    let shelves = shared.status().gallery;
    let cards = shelves
        .iter()
        .enumerate()
        .flat_map(|(at, shelf)| shelf.cards.iter().map(move |card| (at == 0, card)));
    let wanted =
        cards.take_while(|_| shared.status().is_browsing).filter(|(_, card)| card.picture.get().is_none());
    pool::map(std::thread::available_parallelism().map_or(1, usize::from), wanted, |(is_save, card)| {
        // If a scene does not open, a click on it says why.
        let Ok(Opened { scene, .. }) = open(&card.source, hardware) else { return };
        let frame = if is_save { 0 } else { LATEST_FRAME.min(scene.script.frames / 2) };
        let picture = Image::halved(&scene.model_at(frame).picture());
        shared.update(|_| _ = card.picture.set(picture));
    });
}
