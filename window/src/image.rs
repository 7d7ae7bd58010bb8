//! Pictures in the form that egui draws.

use std::sync::{Arc, OnceLock};

use eframe::egui::{self, Color32, ColorImage, Context, TextureFilter, TextureHandle, TextureOptions, Vec2};
use sandgate_base::Picture;
use sandgate_base::geometry::Point;

/// A picture that is ready for the window. The thread that makes it pays for the conversion.
pub struct Image {
    pixels: Arc<ColorImage>,
    texture: OnceLock<TextureHandle>,
}

impl Image {
    /// Converts a picture.
    pub fn new(picture: &Picture) -> Self {
        Self::of(ColorImage::from_rgb(picture.size(), picture.rgb()))
    }

    /// Converts a picture at half its width and height. Each pixel is the brightest of four, so a lone cell still shows.
    pub fn halved(picture: &Picture) -> Self {
        let size @ [width, height] = picture.size().map(|side| side / 2);
        let pixel = |index: usize| {
            let (x, y) = (2 * (index % width), 2 * (index / width));
            let four = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]
                .map(|(x, y)| picture.get(Point::new(x, y)).0);
            let brightest = four.into_iter().max_by_key(|color| color.map(u32::from).iter().sum::<u32>());
            brightest.map_or(Color32::BLACK, |[red, green, blue]| Color32::from_rgb(red, green, blue))
        };
        Self::of(ColorImage::new(size, (0..width * height).map(pixel).collect()))
    }

    fn of(pixels: ColorImage) -> Self {
        Self { pixels: Arc::new(pixels), texture: OnceLock::new() }
    }

    pub(crate) fn size(&self) -> Vec2 {
        Vec2::from(self.pixels.resolution().map(|side| side as f32))
    }

    /// Enlarged pixels stay square, and a picture that is shown smaller is smoothed.
    pub(crate) fn widget(&self, context: &Context) -> egui::Image<'static> {
        let options = TextureOptions { minification: TextureFilter::Linear, ..TextureOptions::NEAREST };
        egui::Image::from_texture(
            self.texture.get_or_init(|| context.load_texture("", self.pixels.clone(), options)),
        )
    }
}
