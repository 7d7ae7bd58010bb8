//! A game on Verilog that sandgate did not write. It has no model, so there is nothing but the board to work.

use std::sync::Arc;

use anyhow::Result;
use sandgate_outside::{Frame, Request, Run};
use sandgate_sim::Devices;
use sandgate_sim::compile::Build;
use sandgate_sim::script::{MAX_FRAMES, Script};
use sandgate_window::{Action, Command, Game, Image, Kit, Parts};

use super::pending::Pending;
use super::recording::{self, Recording, write_numbered};
use super::{Host, Playable, Player, kit};
use crate::outside::{self, Log, Outside};

pub struct OutsideSession<'scope, 'env> {
    player: Player<'scope, 'env>,
    run: Run,
    kit: Arc<Kit>,
    has_mouse: bool,
    /// The scene that was opened. Its inputs play along with the user's.
    script: Script,
    recording: Script,
    pub log: Log,
    pending: Pending,
    /// The latest frame, with its number.
    seen: Option<(u32, Frame)>,
}

impl<'scope, 'env> OutsideSession<'scope, 'env> {
    pub fn start(player: Player<'scope, 'env>, outside: &Outside, script: Script) -> Result<Self> {
        let has_mouse = player.args.mouse || outside::starts_with_mouse(&script);
        Ok(Self {
            run: player.busy(|| outside.start(Build::Fast, has_mouse))?,
            player,
            kit: kit::of_outside(outside.design.title.clone(), outside.design.controls).into(),
            has_mouse,
            script,
            recording: recording::blank(),
            log: Log::default(),
            pending: Pending::default(),
            seen: None,
        })
    }
}

impl Playable for OutsideSession<'_, '_> {
    fn act(&mut self, action: Action) -> Result<bool> {
        match action {
            Action::Point(place, buttons) if self.has_mouse => {
                self.pending.point_at(place);
                self.pending.mouse_buttons.hold(buttons);
            }
            Action::Key(..) if self.has_mouse => {}
            _ => self.pending.follow(action),
        }
        Ok(false)
    }

    fn step(&mut self) -> Result<Result<(), String>> {
        let number = self.seen.as_ref().map_or(0, |(last, _)| last + 1);
        let input = self.pending.take(self.script.input_at(number), Devices::default().with_mouse());
        if number <= MAX_FRAMES {
            recording::add(&mut self.recording, number, &input);
        }
        self.run.request(&Request { input, wants_picture: true, trace: None });
        let frame = self.run.frame()?.inspect(|frame| self.log.add(number, frame));
        Ok(frame
            .map(|frame| self.seen = Some((number, frame)))
            .map_err(|cause| format!("frame {number}: {cause}")))
    }

    fn game(&mut self) -> Game {
        let (number, frame) = self.seen.as_ref().map_or((0, None), |(number, frame)| (*number, Some(frame)));
        let cause = frame.and_then(|frame| frame.signal.clone().err());
        let picture = frame.and_then(|frame| frame.picture.as_ref()).filter(|_| cause.is_none());
        let (switches, buttons) = self.pending.levels(&self.script.input_at(number));
        let lit = frame.map(|frame| frame.panel).unwrap_or_default();
        Game {
            kit: self.kit.clone(),
            frame: number,
            screen: picture
                .map(Image::new)
                .ok_or_else(|| cause.unwrap_or("the monitor is waiting".to_owned())),
            panel: Default::default(),
            settings: Vec::new(),
            pointed: None,
            levels: Parts {
                switches,
                buttons,
                leds: lit.leds,
                green_leds: lit.green_leds,
                segments: lit.segments,
            },
            history: [false; 2],
        }
    }

    fn recording(&mut self) -> Recording {
        Recording { frames: self.recording.frames, text: self.recording.to_toml(None, "") }
    }
}

impl Host for OutsideSession<'_, '_> {
    fn playable(&mut self) -> Option<&mut dyn Playable> {
        Some(self)
    }

    /// Outside Verilog has no state that could be saved, so its inputs so far are.
    fn obey(&mut self, command: &Command) -> Result<()> {
        if let Command::Save = command {
            let path =
                write_numbered(self.player.args.out.join("played.toml"), self.recording().text.as_bytes());
            self.player.tell(path.map(|path| format!("Saved {}", path.display())));
        }
        Ok(())
    }
}
