//! `sandgate sim` on Verilog that sandgate did not write.

use std::fs;

use anyhow::{Result, ensure};
use sandgate_base::Picture;
use sandgate_outside::{Controls, Panel};

use super::Args;
use super::film::Film;
use crate::Outcome;
use crate::output::{WAVES, note, say};
use crate::outside::{self, Log};

const LIGHTS: &str = "lights.csv";

pub fn run(args: &Args) -> Result<Outcome> {
    ensure!(
        !args.serial,
        "--serial is for sandgate's own designs. A scene's `serial` sends bytes to other Verilog"
    );
    let outside = args.outside.open(&args.hardware, args.seed)?;
    let script = outside::script(args.scene.as_deref())?;
    let last = args.frames.unwrap_or(script.frames);
    ensure!(
        args.trace.is_none_or(|frame| frame <= last),
        "--trace names a frame after the last, which is {last}"
    );
    let (design, mut log) = (&outside.design, Log::default());
    outside.unplugged(&script).iter().for_each(|warning| note!("warning: {warning}"));
    let mut film = Film::new(args, Vec::new(), &[LIGHTS, WAVES][..1 + usize::from(args.trace.is_some())])?;
    film.reserve(last, true)?;

    let scratch = tempfile::tempdir()?;
    let waves = std::path::absolute(scratch.path().join(WAVES))?;
    let (wants, trace) = (film.choice(), args.trace.map(|frame| (frame, waves.clone())));
    let (mut screen, mut serial, mut panels, mut failure) =
        (Picture::default(), Vec::new(), Vec::new(), None);
    for (number, frame) in outside.frames(&script, last, move |frame| wants(frame) || frame == last, trace)? {
        let frame = match frame? {
            Ok(frame) => frame,
            Err(cause) => {
                failure = Some(format!("frame {number}: {cause}"));
                break;
            }
        };
        log.add(number, &frame);
        serial.extend(frame.serial);
        panels.extend(
            panels.last().is_none_or(|(_, last)| *last != frame.panel).then_some((number, frame.panel)),
        );
        if film.wants(number) || number == last {
            screen = frame.picture.unwrap_or_else(|| Picture::black(screen.size()));
        }
        if film.wants(number) {
            film.add(number, &screen)?;
        }
    }

    let lights = table(&panels, design.controls);
    let waves = args.trace.and_then(|_| fs::read(waves).ok());
    let others =
        [(LIGHTS, lights.as_bytes())].into_iter().chain(waves.as_deref().map(|waves| (WAVES, waves)));
    film.finish(&Vec::from_iter(others), &serial, &screen)?;
    let outcome = args.outside.judge(design, &log, failure.or_else(|| log.never_synced()));
    if let Some((mode, (_, panel))) = log.mode.zip(panels.last()) {
        say!("{} shows {mode}.{}", design.title, in_words(panel, design.controls));
        say!("The pictures are in {}.", args.out.display());
    }
    Ok(outcome)
}

/// A row for each frame in which the lights changed. The highest LED and display come first, as on the board.
fn table(panels: &[(u32, Panel)], controls: Controls) -> String {
    let row = |(frame, panel): &(u32, Panel)| {
        let [red, green] = leds(panel, controls);
        format!("{frame},\"{}\",{},{red},{green}\n", panel.text(controls.displays), segments(panel, controls))
    };
    ["frame,displays,segments,ledr,ledg\n".to_owned()].into_iter().chain(panels.iter().map(row)).collect()
}

fn leds(panel: &Panel, controls: Controls) -> [String; 2] {
    let bits = |lit: u32, count: usize| {
        (0..count).rev().map(|bit| if lit >> bit & 1 == 1 { '1' } else { '0' }).collect()
    };
    [bits(panel.leds, controls.leds), bits(panel.green_leds, controls.green_leds)]
}

/// Each display's lit segments, by their usual letters.
fn segments(panel: &Panel, controls: Controls) -> String {
    let lit = |display: usize| {
        let letters = ('a'..='g').zip(7 * display..);
        String::from_iter(
            letters.map(|(letter, bit)| if panel.segments >> bit & 1 == 1 { letter } else { '.' }),
        )
    };
    Vec::from_iter((0..controls.displays).rev().map(lit)).join(" ")
}

fn in_words(panel: &Panel, controls: Controls) -> String {
    let [red, green] = leds(panel, controls);
    let parts = [
        (panel.segments != 0, format!("The displays read \"{}\".", panel.text(controls.displays))),
        (panel.leds != 0, format!("LEDR is {red}.")),
        (panel.green_leds != 0, format!("LEDG is {green}.")),
    ];
    parts.into_iter().filter(|(is_lit, _)| *is_lit).map(|(_, words)| format!(" {words}")).collect()
}
