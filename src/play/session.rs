//! A game under way. Everything that reaches it goes through its recording, so a replay cannot differ.

use std::collections::VecDeque;

use anyhow::Result;
use sandgate_constraints::Board;
use sandgate_gen::Project;
use sandgate_model::sand::{Controls, Game, World};
use sandgate_model::{Inputs, Picture};
use sandgate_rules::sand::controls::button::{KEY_LEFT, KEY_RIGHT};
use sandgate_rules::sand::{Brush, Element, RuleSet};
use sandgate_sim::Scene;
use sandgate_sim::bench::{MAX_BYTES_PER_FRAME, Observation, Request, Violation};
use sandgate_sim::compile::Build;
use sandgate_sim::rtl::Rtl;
use sandgate_sim::scene::{MAX_FRAMES, Paint, Shape};

use crate::cli::Engine;
use crate::progress;

/// The description of every recording.
pub const RECORDED: &str = "Recorded by `sandgate play`";
/// Keeps a recording well inside the limits on a scene's paints and size.
const MAX_ENTRIES: u32 = 100_000;

pub struct Session {
    /// The scene that was opened. Its own inputs and paints play along with the player's.
    script: Scene,
    recording: Scene,
    entries: u32,
    game: Game,
    /// Bytes that PS/2 has not had time for yet.
    typed: VecDeque<u8>,
    resets: bool,
    /// With the RTL, the model still runs, for the panel and for saved worlds.
    rtl: Option<Rtl>,
    seen: Option<Observation>,
}

impl Session {
    pub fn start(script: Scene, engine: Engine, board: &Board) -> Result<Self> {
        let game = script.game_at(0);
        let rtl = match engine {
            Engine::Model => None,
            Engine::Rtl => {
                let simulator =
                    progress::build_simulator(&Project::generate(&script.rules, board)?, Build::Fast)?;
                Some(simulator.start(Some(game.controls().clone()))?)
            }
        };
        let recording = Scene {
            description: RECORDED.to_owned(),
            frames: 0,
            image: game.world().clone(),
            faucets: script.faucets,
            ..Scene::blank(script.rules.clone())
        };
        Ok(Self {
            script,
            recording,
            entries: 0,
            game,
            typed: VecDeque::new(),
            resets: false,
            rtl,
            seen: None,
        })
    }

    pub fn recording(&self) -> &Scene {
        &self.recording
    }

    pub fn is_full(&self) -> bool {
        self.entries >= MAX_ENTRIES || self.recording.frames >= MAX_FRAMES
    }

    pub fn controls(&self) -> &Controls {
        self.game.controls()
    }

    pub fn picture(&self) -> Picture {
        self.seen.as_ref().map_or_else(|| self.game.picture(), |seen| seen.picture.clone())
    }

    /// The recording's last frame. The RTL is a frame behind it.
    pub fn world(&self) -> &World {
        self.game.world()
    }

    /// A scene that starts from this world under other rules. Elements keep their names, or vanish.
    pub fn continued_with(&self, rules: RuleSet) -> Scene {
        let renamed: [Element; Element::LIMIT] = std::array::from_fn(|code| {
            rules.element(&self.recording.rules.name(Element(code as u8))).unwrap_or_default()
        });
        let image = World::from_fn(rules.edge, |point| renamed[self.game.world().get(point).index()]);
        Scene { image, faucets: self.controls().faucets, ..Scene::blank(rules) }
    }

    pub fn type_bytes(&mut self, bytes: Vec<u8>) {
        self.typed.extend(bytes);
    }

    pub fn press_reset(&mut self) {
        self.resets = true;
    }

    /// Draws a line with the game's brush.
    pub fn stroke(&mut self, line: [i64; 4], element: Element) {
        let brush = self.recording.rules.elements[element.index()].brush;
        self.paint(Paint {
            element,
            shape: Shape::Line(line, self.controls().radius.into()),
            density: if let Brush::Share(share) = brush { share.probability() } else { 1.0 },
            stripes: brush == Brush::Stripes,
            seed: self.entries,
        });
    }

    pub fn step(&mut self) -> Result<Result<(), Violation>> {
        let (last, frame) = (self.recording.frames, self.recording.frames + 1);
        let scripted = self.script.inputs_at(frame);
        self.typed.extend(scripted.bytes);
        let reset = u8::from(std::mem::take(&mut self.resets)) * (1 << KEY_LEFT | 1 << KEY_RIGHT);
        let bytes = self.typed.drain(..self.typed.len().min(MAX_BYTES_PER_FRAME)).collect();
        let inputs = Inputs { bytes, switches: scripted.switches, buttons: scripted.buttons | reset };
        if inputs != self.recording.inputs_at(frame) {
            self.recording.inputs.insert(frame, inputs.clone());
            self.entries += 1;
        }
        self.recording.frames = frame;

        if let Some(rtl) = &mut self.rtl {
            let paint =
                if last == 0 { self.game.world().filled_cells() } else { self.recording.paint_at(last) };
            rtl.request(Request { paint, ..Request::delivering(&inputs, last) });
            match rtl.try_observe()? {
                Ok(seen) => self.seen = Some(seen),
                Err(violation) => return Ok(Err(violation)),
            }
        }
        self.game.update(&inputs);
        self.game.paint(&self.script.paint_at(frame));
        if let Some(paints) = self.script.paints.remove(&frame) {
            self.entries += paints.len() as u32;
            self.recording.paints.insert(frame, paints);
        }
        Ok(Ok(()))
    }

    fn paint(&mut self, paint: Paint) {
        self.game.paint(&paint.cells().map(|point| (point, paint.element)).collect::<Vec<_>>());
        self.recording.paints.entry(self.recording.frames).or_default().push(paint);
        self.entries += 1;
    }
}
