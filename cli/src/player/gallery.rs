//! The scenes that the gallery offers, and their pictures.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use sandgate_base::InputError;
use sandgate_sim::pool;
use sandgate_window::{Card, Image, Shared, Shelf, Source};

use crate::Design;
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

pub fn title(source: &Source) -> String {
    match source {
        Source::Scene(path) => path.file_name().unwrap_or_default().display().to_string(),
        Source::Text(title, _) => title.clone(),
    }
}

fn shelf(title: String, sources: impl Iterator<Item = (Source, String)>) -> Arc<Shelf> {
    let card = |(source, description)| Card {
        name: self::title(&source),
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
    let fresh =
        shelf("Start afresh".to_owned(), designs.iter().flat_map(|design| at_power_up(design.as_ref())));
    let checks =
        designs.iter().map(|it| listed(format!("To check the hardware of {}", it.name()), it.checks()));
    shows.chain([fresh]).chain(checks).collect()
}

/// A scene for the design as it powers up, or for each of its built-in variants.
fn at_power_up(design: &dyn Design) -> Vec<(Source, String)> {
    let name = design.name();
    let scene = |title: String, fields: String| {
        (
            Source::Text(format!("new {title}"), format!("design = {name:?}\n{fields}")),
            format!("{title}, as it powers up"),
        )
    };
    let Some(kind) = design.variants().map(|variants| variants.kind()) else {
        return vec![scene(name.to_owned(), String::new())];
    };
    kind.built_in
        .iter()
        .map(|(variant, _)| scene(format!("{name}: {variant}"), format!("{} = {variant:?}", kind.name)))
        .collect()
}

/// The latest scenes that were saved in this folder.
pub fn saves(folder: &Path) -> Arc<Shelf> {
    let is_save = |name: &str| name.starts_with("saved-") && name.ends_with(".toml");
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
