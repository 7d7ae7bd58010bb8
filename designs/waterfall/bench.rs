//! The benchmark's section on the waterfall's model.

use std::hint::black_box;

use sandgate_base::Input;
use sandgate_waterfall::facts::Settings;
use sandgate_waterfall::model::Waterfall;

use crate::{TURNS, fastest, time};

pub fn model() {
    const FRAMES: u32 = 100;
    let mut flowing = Waterfall::new(Settings::DEFAULT, &[]);
    (0..300).for_each(|_| flowing.advance(&Input::default()));
    let [updated, drawn] = fastest(5 * TURNS, |contestant| {
        let mut waterfall = flowing.clone();
        let frame = |_| {
            waterfall.advance(&Input::default());
            black_box((contestant == 1).then(|| waterfall.picture()));
        };
        time(|| (0..FRAMES).for_each(frame)) / FRAMES
    });
    println!(
        "model    waterfall, {} live: {:.1}x the board's 60 frames a second, or {:.0}; {:.0} with its picture",
        flowing.live(),
        1.0 / updated / 60.0,
        1.0 / updated,
        1.0 / drawn
    );
}
