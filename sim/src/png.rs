//! Pictures as PNG files.

use base64::prelude::{BASE64_STANDARD, Engine};
use sandgate_base::Picture;
use sandgate_base::geometry::{HEIGHT, WIDTH};

pub const DATA_URL: &str = "data:image/png;base64,";

pub fn png(picture: &Picture) -> Vec<u8> {
    png_with_texts(picture, Vec::new())
}

/// What a picture of ours has in its header: its size, 8 bits to a channel, and RGB.
pub fn mark() -> Vec<u8> {
    [&b"IHDR"[..], &(WIDTH as u32).to_be_bytes(), &(HEIGHT as u32).to_be_bytes(), &[8, 2]].concat()
}

/// Each of the `texts` is a keyword, and the Latin-1 text that stands under it.
pub fn png_with_texts(picture: &Picture, texts: Vec<(&str, String)>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let written = texts
        .into_iter()
        .try_for_each(|(keyword, text)| encoder.add_ztxt_chunk(keyword.to_owned(), text))
        .and_then(|()| encoder.write_header()?.write_image_data(picture.rgb()));
    written.expect("a picture has the size given, and memory takes every write");
    bytes
}

pub fn data_url(picture: &Picture) -> String {
    embedded(&png(picture))
}

pub fn embedded(png: &[u8]) -> String {
    DATA_URL.to_owned() + &BASE64_STANDARD.encode(png)
}
