//! Starting worlds, in the kinds of PNG that paint programs save.

use std::fs;

use png::BitDepth::{self, Eight, Sixteen};
use png::ColorType::{self, Grayscale, Indexed, Rgb, Rgba};
use png::{Encoder, Info};
use sandgate_base::Picture;
use sandgate_base::geometry::{HEIGHT, Point, WIDTH};
use sandgate_sand::facts::{Element, RuleSet};
use sandgate_sand::image;
use sandgate_sand::model::World;

/// Each pass's first column and row, and its steps across and down.
const PROGRESSIVE: &[[usize; 4]] = &[[0, 0, 1, 1]];
const ADAM_7: &[[usize; 4]] =
    &[[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

/// A PNG whose palette is classic's. The rows are laid out here because the encoder cannot interlace.
fn encode(
    color: ColorType,
    depth: BitDepth,
    passes: &[[usize; 4]],
    pixel: impl Fn(Point) -> Vec<u8>,
) -> Vec<u8> {
    let mut rows = Vec::new();
    for &[left, top, across, down] in passes {
        for y in (top..HEIGHT).step_by(down) {
            rows.push(png::Filter::NoFilter as u8);
            rows.extend((left..WIDTH).step_by(across).flat_map(|x| pixel(Point::new(x, y))));
        }
    }
    let mut info = Info::with_size(WIDTH as u32, HEIGHT as u32);
    (info.color_type, info.bit_depth, info.interlaced) = (color, depth, passes == ADAM_7);
    info.palette =
        (color == Indexed).then(|| RuleSet::default().palette().iter().flat_map(|color| color.0).collect());
    with_header(info, &rows)
}

fn with_header(info: Info, rows: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &miniz_oxide::deflate::compress_to_vec_zlib(rows, 1)).unwrap();
    drop(writer);
    bytes
}

fn decode(bytes: &[u8], snap: bool) -> Result<World, String> {
    image::decode(bytes, &RuleSet::default(), snap)
}

/// Every element, in a pattern that no flip or transposition keeps.
fn pattern(point: Point) -> Element {
    Element(((point.x + 3 * point.y + point.x / 7) % 16) as u8)
}

fn world(element_at: impl Fn(Point) -> Element) -> World {
    World::from_fn(RuleSet::default().edge, element_at)
}

#[test]
fn every_colour_type_gives_the_same_world() {
    let palette = RuleSet::default().palette();
    let rgb = |point| palette[pattern(point).index()].0.to_vec();
    let doubled = |point| rgb(point).into_iter().flat_map(|byte| [byte; 2]).collect();
    for (kind, bytes) in [
        ("indexed", encode(Indexed, Eight, PROGRESSIVE, |point| vec![pattern(point).0])),
        ("RGB", encode(Rgb, Eight, PROGRESSIVE, rgb)),
        ("RGBA", encode(Rgba, Eight, PROGRESSIVE, |point| [rgb(point), vec![255]].concat())),
        ("16-bit", encode(Rgb, Sixteen, PROGRESSIVE, doubled)),
        ("interlaced", encode(Rgb, Eight, ADAM_7, rgb)),
    ] {
        assert_eq!(decode(&bytes, false), Ok(world(pattern)), "{kind}");
    }
}

#[test]
fn grey_is_a_colour_and_transparent_is_blank() {
    let wall = RuleSet::default().element("wall").unwrap();
    let expected = Ok(world(|point| if point.x < point.y { wall } else { Element::BLANK }));
    let grey = encode(Grayscale, Eight, PROGRESSIVE, |point| vec![if point.x < point.y { 0x80 } else { 0 }]);
    let clear = encode(Rgba, Eight, PROGRESSIVE, |point| {
        if point.x < point.y { vec![0x80, 0x80, 0x80, 255] } else { vec![1, 2, 3, 0] }
    });
    assert_eq!(decode(&grey, false), expected);
    assert_eq!(decode(&clear, false), expected);
}

#[test]
fn a_stray_pixel_is_named_unless_it_may_snap() {
    let (stray, sand) = (Point::new(17, 300), RuleSet::default().element("sand").unwrap());
    for (rgba, cause, snapped) in [
        ([0xed, 0xcc, 0x80, 255], "#edcc80, which is no element's colour", sand),
        ([0xee, 0xcc, 0x80, 128], "#eecc80, but partly transparent", sand),
        ([0xee, 0xcc, 0x80, 127], "#eecc80, but partly transparent", Element::BLANK),
    ] {
        let bytes =
            encode(Rgba, Eight, PROGRESSIVE, |point| if point == stray { rgba } else { [0; 4] }.to_vec());
        let message = decode(&bytes, false).unwrap_err();
        assert!(message.starts_with(&format!("pixel (17, 300) is {cause}; set `snap = true`")), "{message}");
        assert_eq!(
            decode(&bytes, true),
            Ok(world(|point| if point == stray { snapped } else { Element::BLANK }))
        );
    }
}

#[test]
fn another_size_is_refused_from_the_header_alone() {
    for (width, height) in [(480, 640), (640, 481), (100_000, 100_000)] {
        let message = decode(&with_header(Info::with_size(width, height), &[]), true).unwrap_err();
        assert_eq!(message, format!("the image is {width}x{height}, and must be 640x480"));
    }
}

#[test]
fn a_damaged_file_is_refused() {
    let whole = sandgate_sim::png::png(&Picture::default());
    for bytes in [&[], &b"GIF89a"[..], &whole[..whole.len() / 2]] {
        assert!(decode(bytes, true).unwrap_err().starts_with("not a readable PNG"));
    }
}

#[test]
fn a_saved_world_loads_back_from_beside_its_scene() {
    let folder = tempfile::tempdir().unwrap();
    let picture = world(pattern).picture(&RuleSet::default());
    fs::write(folder.path().join("world.png"), sandgate_sim::png::png(&picture)).unwrap();
    let scene = super::draft::Draft::parse_in(folder.path(), "image = 'world.png'").map(|scene| scene.stage);
    assert_eq!(scene.unwrap().image, world(pattern));
}
