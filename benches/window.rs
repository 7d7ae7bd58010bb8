//! The window's own work in a frame: reading its input, laying itself out, and turning that into triangles.

use std::time::Duration;

use sandgate_window::egui::{Context, Event, RawInput, Rect, pos2};
use sandgate_window::{Image, Status};

use crate::{PROGRAM, fastest, time};

const FRAMES: u16 = 300;
const BOARD_FRAME: f64 = 1.0 / 60.0;

pub fn run() {
    for scene in [Some("volcano"), Some("waterfall"), Some("pyramid"), None] {
        let arguments = Vec::from_iter(scene);
        let played = sandgate::play_in(
            sandgate::built_in_designs(),
            PROGRAM.as_ref(),
            &arguments,
            |mut window, shared| {
                let context = Context::default();
                let mut frame = |number: u16| {
                    let screen_rect = Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1920.0, 1200.0)));
                    let events = vec![Event::PointerMoved(pos2(600.0 + f32::from(number), 500.0))];
                    time(|| {
                        let mut output = context
                            .run_ui(RawInput { screen_rect, events, ..RawInput::default() }, |ui| {
                                window.ui(ui)
                            });
                        output.textures_delta.clear();
                        std::hint::black_box(context.tessellate(output.shapes, output.pixels_per_point));
                    })
                };
                let is_pictured = |status: &Status| {
                    status.gallery.iter().flat_map(|it| &it.cards).all(|it| it.picture.get().is_some())
                };
                while Some(shared.status())
                    .is_none_or(|it| it.game.is_none() && !(it.is_browsing && is_pictured(&it)))
                {
                    frame(0);
                    std::thread::sleep(Duration::from_millis(50));
                }
                let paced = |number| {
                    (frame(number).as_secs_f64(), std::thread::sleep(Duration::from_secs_f64(BOARD_FRAME))).0
                };
                let mut times = Vec::from_iter((0..FRAMES).map(paced));
                times.sort_by(f64::total_cmp);

                // The player's thread does this for each frame, but it is work that only the window needs.
                let picture = sandgate::Picture::default();
                let [conversion] = fastest(20, |_| time(|| drop(std::hint::black_box(Image::new(&picture)))));
                let [median, slow] = [50, 99].map(|percent| times[times.len() * percent / 100] + conversion);
                println!(
                    "window   {:10}{:.2} ms a frame, which is {:.1}% of the board's; 99 in 100 take under {:.2} ms",
                    scene.unwrap_or("gallery"),
                    1e3 * median,
                    100.0 * median / BOARD_FRAME,
                    1e3 * slow
                );
            },
        );
        played.unwrap();
    }
}
