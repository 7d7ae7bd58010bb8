//! Saves and opens worlds as PNG files, in which each cell is a pixel of its element's colour.
//!
//! Two text chunks, both in base64, carry what the pixels cannot. One holds the rules. Under momentum, the other holds
//! the cells' states and then the colour of each code, which is needed because a cloner's state is a code. A paint
//! program may keep these chunks or drop them.

use std::io::Cursor;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder, Limits, Rgba};
use sand_facts::{Element, RuleSet};
use sand_model::World;
use sand_model::momentum::{Cell, Physics};
use sandgate::geometry::{HEIGHT, PIXELS, WIDTH};
use sandgate::png::{DATA_URL, png_with_texts};
use sandgate::{Color, document};

const STATES: &str = "sandgate states";
const RULES: &str = "sandgate rules";

/// Encodes a world without its rules, for a scene that has them already.
pub(crate) fn encode(world: &World, rules: &RuleSet) -> Vec<u8> {
    encode_beside(world, rules, None)
}

pub(crate) fn encode_with_rules(world: &World, rules: &RuleSet) -> Vec<u8> {
    encode_beside(world, rules, Some((RULES, BASE64_STANDARD.encode(&rules.source))))
}

/// Returns the text of the rules that a PNG was saved under, or `None` if it does not carry them or they are damaged.
pub fn carried_rules(bytes: &[u8]) -> Option<String> {
    let text = chunk(bytes, RULES, 2 * document::MAX_FILE_BYTES as usize).ok()???;
    String::from_utf8(text).ok()
}

/// Returns whether a PNG opens under these rules with nothing lost. Every colour must be an element's, and saved states
/// need rules with momentum.
pub fn fits(bytes: &[u8], rules: &RuleSet) -> bool {
    decode(bytes, rules, false).is_ok() && (rules.momentum().is_some() || states(bytes) == Ok(Vec::new()))
}

fn encode_beside(world: &World, rules: &RuleSet, other: Option<(&str, String)>) -> Vec<u8> {
    let states = Vec::from_iter(world.state_rows().flatten().copied());
    let is_at_rest = states.iter().all(|state| *state == 0);
    let colors = rules.iter().flat_map(|(_, spec)| spec.color.0);
    let text = (!is_at_rest)
        .then(|| (STATES, BASE64_STANDARD.encode(Vec::from_iter(states.into_iter().chain(colors)))));
    png_with_texts(&world.picture(rules), text.into_iter().chain(other).collect())
}

/// Reads a world from a path relative to `folder`, or from a data URL. With `snap`, each pixel takes the element
/// of the nearest colour.
pub fn open(source: &str, folder: &Path, rules: &RuleSet, snap: bool) -> Result<World, String> {
    let (name, bytes) = match source.strip_prefix(DATA_URL) {
        Some(data) => (
            "the embedded image",
            BASE64_STANDARD.decode(data).map_err(|error| format!("the embedded image: {error}"))?,
        ),
        None => (source, document::read_bytes(&folder.join(source)).map_err(|error| error.to_string())?),
    };
    decode(&bytes, rules, snap).map_err(|cause| format!("{name}: {cause}"))
}

/// Reads a world from the bytes of a 640x480 PNG. Transparent pixels become blank.
///
/// With `snap`, each pixel takes the element of the nearest colour. Without it, a pixel that is partly transparent or
/// has no element's colour is an error. So is a damaged chunk of states, under momentum.
pub fn decode(bytes: &[u8], rules: &RuleSet, snap: bool) -> Result<World, String> {
    let unreadable = |error| format!("not a readable PNG ({error})");
    let decoder = PngDecoder::with_limits(Cursor::new(bytes), Limits::default()).map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if (width as usize, height as usize) != (WIDTH, HEIGHT) {
        return Err(format!("the image is {width}x{height}, and must be {WIDTH}x{HEIGHT}"));
    }
    let pixels = DynamicImage::from_decoder(decoder).map_err(unreadable)?.into_rgba8();

    let mut world = World::blank(rules.edge);
    for (point, &Rgba([red, green, blue, alpha])) in World::points().zip(pixels.pixels()) {
        let color = Color([red, green, blue]);
        let distance = |other: Color| {
            color.0.iter().zip(other.0).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
        };
        let (nearest, spec) =
            rules.iter().min_by_key(|(_, spec)| distance(spec.color)).expect("a rule set has elements");
        if !snap && alpha != 0 && (alpha != u8::MAX || spec.color != color) {
            let fault =
                if spec.color == color { "but partly transparent" } else { "which is no element's colour" };
            return Err(format!(
                "pixel {point} is {color}, {fault}; set `snap = true` in a scene file to take the nearest ({}, {})",
                spec.name, spec.color
            ));
        }
        world.set(point, if alpha < 128 { Element::BLANK } else { nearest });
    }
    if let Some(physics) = rules.momentum().map(Physics::new) {
        let saved = states(bytes)?;
        let (states, colors) = saved.split_at(saved.len().min(PIXELS));
        let recode = |code: Element| {
            let color = Color(*colors.as_chunks().0.get(code.index())?);
            rules.iter().find(|(_, spec)| spec.color == color).map(|(element, _)| element)
        };
        for (point, &state) in World::points().zip(states) {
            world.put(point, physics.tamed(Cell { element: world.get(point), state }, recode));
        }
    }
    Ok(world)
}

/// Returns the bytes that `encode` put in the chunk of states, or an empty vector if there is no such chunk.
fn states(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let Some(states) = chunk(bytes, STATES, 2 * PIXELS)? else { return Ok(Vec::new()) };
    states.filter(|states| states.len() > PIXELS).ok_or_else(|| {
        format!("its `{STATES}` text is damaged; without that text it opens with every cell at rest")
    })
}

/// Reads the text chunk with this `keyword`. The outer `None` means that there is no such chunk, and the inner one that
/// it is damaged or unpacks to more than `limit`. Other programs may move a chunk or store it uncompressed, so the
/// whole file is searched for both kinds.
fn chunk(bytes: &[u8], keyword: &str, limit: usize) -> Result<Option<Option<Vec<u8>>>, String> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().map_err(|error| error.to_string())?;
    reader.finish().map_err(|error| error.to_string())?;
    let plain = reader.info().uncompressed_latin1_text.iter().filter(|chunk| chunk.keyword == keyword);
    let packed =
        reader.info().compressed_latin1_text.iter().filter(|chunk| chunk.keyword == keyword).cloned();
    let unpacked =
        packed.map(|mut chunk| chunk.decompress_text_with_limit(limit).and_then(|()| chunk.get_text()).ok());
    let text = plain.map(|chunk| Some(chunk.text.clone())).chain(unpacked).next();
    Ok(text.map(|text| BASE64_STANDARD.decode(text?).ok()))
}
