//! `sandgate play` on Verilog that sandgate did not write. The window has the monitor, and the board below it.

mod board;

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use minifb::{Key, MouseButton, MouseMode, Window};
use sandgate_base::{Input, Picture};
use sandgate_outside::{Controls, Frame, Request, Run};
use sandgate_sim::Devices;
use sandgate_sim::compile::Build;
use sandgate_sim::script::{MAX_FRAMES, Script};

use self::board::{Control, HEIGHT};
use super::canvas::{Canvas, LINE, MESSAGE};
use super::keys::{self, Keys, Stroke};
use super::pending::Pending;
use super::session::RECORDED;
use super::{Args, INTERRUPTED, check_recordable, open_window, save_recording};
use crate::outside::{self, Log, Seen};
use crate::{Outcome, progress};

/// The keys for KEY3 to KEY0, which is their order on the board.
const BUTTON_KEYS: [Key; 4] = [Key::F4, Key::F3, Key::F2, Key::F1];

struct Player<'a> {
    run: Run,
    controls: Controls,
    has_mouse: bool,
    /// The scene that was opened. Its inputs play along with the player's.
    script: &'a Script,
    recording: Script,
    log: Log,
    pending: Pending,
    /// The switches that the player has flipped from where the scene has them.
    flipped: u32,
    /// The buttons that keys hold down.
    typed_buttons: u8,
    pointer: Option<[usize; 2]>,
    was_clicking: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let script = outside::script(args.scene.as_deref())?;
    let outside = args.outside.open(&args.hardware, args.seed)?;
    args.record.iter().try_for_each(|path| check_recordable(path))?;
    let (design, has_mouse) = (&outside.design, args.mouse || outside::starts_with_mouse(&script));
    let mut player = Player {
        run: outside.start(Build::Fast, has_mouse)?,
        controls: design.controls,
        has_mouse,
        script: &script,
        recording: Script { description: RECORDED.to_owned(), frames: 0, ..Script::default() },
        log: Log::default(),
        pending: Pending::default(),
        flipped: 0,
        typed_buttons: 0,
        pointer: None,
        was_clicking: false,
    };
    // Whatever ends the run, the recording is kept.
    let ending = player.play(args.large);
    if let Some(path) = &args.record {
        save_recording(path, (player.recording.frames, player.recording.to_toml(None, "")), false)?;
    }
    Ok(args.outside.judge(design, &player.log, ending?.err()))
}

impl Player<'_> {
    /// The inner error says how the Verilog ended the simulation.
    fn play(&mut self, is_large: bool) -> Result<Result<(), String>> {
        let mut input = self.script.input_at(0);
        let mut frame = match progress::waiting("waiting for a picture", || self.step(0, &input))? {
            Ok(frame) => frame,
            Err(cause) => return Ok(Err(cause)),
        };
        let size @ [width, height] = frame.picture.as_ref().unwrap_or(&Picture::default()).size();
        let mut window = open_window([width, height + HEIGHT], is_large)?;
        let (keys, mut pixels) = (Keys::of(&mut window), vec![0; width * (height + HEIGHT)]);
        for number in 1..=MAX_FRAMES {
            self.draw(&mut pixels, size, &frame, &input, number - 1);
            window.update_with_buffer(&pixels, width, height + HEIGHT)?;
            let strokes = keys.strokes();
            if !window.is_open() || INTERRUPTED.load(Relaxed) || strokes.contains(&(Key::F10, Stroke::Down)) {
                break;
            }
            input = self.input(number, &window, height, &strokes);
            frame = match self.step(number, &input)? {
                Ok(frame) => frame,
                Err(cause) => return Ok(Err(cause)),
            };
        }
        Ok(Ok(()))
    }

    fn step(&mut self, number: u32, input: &Input) -> Result<Seen> {
        self.recording
            .inputs
            .extend((*input != self.recording.input_at(number)).then(|| (number, input.clone())));
        self.recording.frames = number;
        self.run.request(&Request { input: input.clone(), wants_picture: true, trace: None });
        let frame = self.run.frame()?.inspect(|frame| self.log.add(number, frame));
        Ok(frame.map_err(|cause| format!("frame {number}: {cause}")))
    }

    /// Gathers what the player has done since the last frame. The board starts at the line `top` of the window.
    fn input(&mut self, number: u32, window: &Window, top: usize, strokes: &[(Key, Stroke)]) -> Input {
        // A tap that is shorter than a frame still counts for one.
        let mut buttons = 0;
        for (key, stroke) in strokes {
            let button = BUTTON_KEYS.iter().position(|it| it == key).filter(|it| *it < self.controls.buttons);
            let (mask, is_up) = (button.map_or(0, |button| 1 << button), *stroke == Stroke::Up);
            self.typed_buttons = if is_up { self.typed_buttons & !mask } else { self.typed_buttons | mask };
            buttons |= if is_up { 0 } else { mask };
            let codes = keys::on_board(*key).filter(|_| !self.has_mouse);
            self.pending
                .typed
                .extend(codes.into_iter().flat_map(|key| if is_up { key.release() } else { key.press() }));
        }

        let pointer = window.get_mouse_pos(MouseMode::Discard).map(|(x, y)| [x as usize, y as usize]);
        let pressed =
            [MouseButton::Left, MouseButton::Right, MouseButton::Middle].map(|it| window.get_mouse_down(it));
        let on_board = pointer.and_then(|[x, y]| Some([x, y.checked_sub(top)?]));
        match on_board.and_then(|place| board::control_at(place, self.controls)).filter(|_| pressed[0]) {
            Some(Control::Switch(switch)) if !self.was_clicking => self.flipped ^= 1 << switch,
            Some(Control::Button(button)) => buttons |= 1 << button,
            _ => {}
        }
        self.was_clicking = pressed[0];
        let pointer = pointer.filter(|_| self.has_mouse && on_board.is_none());
        if let Some((from, to)) = std::mem::replace(&mut self.pointer, pointer).zip(pointer) {
            self.pending.move_mouse([0, 1].map(|axis| to[axis] as i64 - from[axis] as i64));
        }

        let mut input = self.pending.take(self.script.input_at(number), Devices::default().with_mouse());
        input.switches ^= self.flipped;
        input.buttons |= buttons | self.typed_buttons;
        input.mouse_buttons |=
            (0..3).map(|bit| u8::from(pressed[bit] && pointer.is_some()) << bit).sum::<u8>();
        input
    }

    fn draw(
        &self,
        pixels: &mut [u32],
        [width, height]: [usize; 2],
        frame: &Frame,
        input: &Input,
        number: u32,
    ) {
        let (screen, below) = pixels.split_at_mut(width * height);
        screen.fill(0);
        if let Some(picture) = &frame.picture {
            // The window has the first picture's size, and a later mode is scaled to that.
            let picture = picture.scaled([width, height]);
            screen.iter_mut().zip(picture.points()).for_each(|(pixel, at)| *pixel = picture.get(at).packed());
        }
        if let Err(cause) = &frame.signal {
            Canvas { pixels: screen, width }.text(LINE, height / 2, &format!("No picture: {cause}"), MESSAGE);
        }
        board::draw(Canvas { pixels: below, width }, self.controls, &frame.panel, input, number);
    }
}
