//! Pictures as PNG files.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use sandgate_model::Picture;
use sandgate_rules::geometry::{HEIGHT, WIDTH};

pub(crate) const DATA_URL: &str = "data:image/png;base64,";

pub fn png(picture: &Picture) -> Vec<u8> {
    let mut bytes = Vec::new();
    let written = PngEncoder::new(&mut bytes).write_image(
        picture.rgb(),
        WIDTH as u32,
        HEIGHT as u32,
        ExtendedColorType::Rgb8,
    );
    written.expect("a picture has the size given, and memory takes every write");
    bytes
}

pub fn data_url(picture: &Picture) -> String {
    DATA_URL.to_owned() + &BASE64_STANDARD.encode(png(picture))
}
