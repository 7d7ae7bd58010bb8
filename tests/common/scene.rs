//! Scenes of any built-in design, for tests that drive an engine themselves.

use std::path::Path;

use sandgate::document::{Document, Source};
use sandgate::{Script, built_in_designs};
use sandgate_sim::script::Scene;

/// The name and the text of every design's scenes.
pub fn built_in() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    built_in_designs().into_iter().flat_map(|design| design.gallery().iter().chain(design.checks()))
}

/// That of a built-in scene, or of the file at a `path` from the project's root, without `.toml`.
pub fn text(path: &str) -> String {
    match built_in().find(|(name, _)| *name == path) {
        Some((_, text)) => (*text).to_owned(),
        None => std::fs::read_to_string(format!("{}/{path}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap(),
    }
}

pub fn open(path: &str) -> Scene {
    parse(&text(path))
}

pub fn parse(text: &str) -> Scene {
    let (document, here) = (Document::parse("scene", text).unwrap(), Path::new(""));
    let name = document.peek("design").unwrap().map(|name| name.text().unwrap());
    let design = super::design(name.unwrap_or(built_in_designs()[0].name()));
    let kind = design.variants().map(|variants| variants.kind());
    let variant_fields =
        Vec::from_iter(kind.iter().flat_map(|it| [it.name.to_owned(), format!("{}_text", it.name)]));
    let variant_fields = Vec::from_iter(variant_fields.iter().map(String::as_str));
    let root = document.root(&[&Script::FIELDS[..], design.fields(), &variant_fields].concat()).unwrap();
    let variant = design.variants().and_then(|variants| {
        let source = Source::in_scene(&root, here, variants.kind()).unwrap()?;
        Some(source.parse(|file, text| variants.parse(file, text)).unwrap())
    });
    let design = variant.unwrap_or(design);
    let blank = design.model(&Document::parse("", "").unwrap().root(&[]).unwrap(), here).unwrap();
    Scene {
        script: Script::read(&root, design.devices()).unwrap(),
        start: design.model(&root, here).unwrap(),
        power_up: blank.state(),
        layout: design.layout(),
    }
}
