//! What the mouse does on the picture.

use eframe::egui::{Event, MouseWheelUnit, PointerButton, Pos2, Ui};
use sandgate_base::geometry::Point;
use sandgate_sim::editor::{Effect, Gesture};

use crate::view::View;
use crate::{Action, Game, Outbox};

/// A touchpad scrolls by points, and this many count as one click of a wheel.
const POINTS_TO_A_CLICK: f32 = 40.0;

#[derive(Default)]
pub struct Hand {
    /// The index of the chosen tool.
    pub tool: usize,
    pub view: View,
    pub drag: Option<Drag>,
    /// Where the mouse last was in the window.
    at: Pos2,
    /// The pixel of the picture that the mouse is over, if any.
    pub pointer: Option<Point>,
    /// A bit for each button that went down on the picture and has not come up, as [`Action::Point`] has them.
    buttons: u8,
    /// The part of a click by which the wheel has turned.
    wheel: f32,
}

/// A gesture that is under way.
#[derive(Clone, Copy)]
pub struct Drag {
    pub gesture: Gesture,
    /// The pixel at which it began, or for a stroke the one that it has reached.
    pub from: [i64; 2],
    button: PointerButton,
}

impl Hand {
    /// The pixel that the mouse is at, which may be beyond the picture.
    pub fn pixel(&self) -> [i64; 2] {
        self.view.locate(self.at)
    }

    /// Zooms about the pointer if that is on the picture, and otherwise about the middle.
    pub fn zoom(&mut self, doublings: i32) {
        self.view.zoom_at(self.pointer.map_or(self.view.room().center(), |_| self.at), doublings);
    }

    pub fn follow(&mut self, event: &Event, ui: &Ui, game: &Game, outbox: &Outbox) {
        let before = (self.pointer, self.buttons);
        match *event {
            Event::PointerMoved(place) => self.go_to(place, ui, outbox),
            Event::PointerGone => self.pointer = None,
            Event::PointerButton { pos, button, pressed, modifiers } => {
                self.go_to(pos, ui, outbox);
                if !pressed {
                    self.release(button, game, outbox);
                } else if self.pointer.is_some() {
                    self.press(button, modifiers.shift, game, outbox);
                }
            }
            Event::MouseWheel { unit, delta, modifiers, .. } if self.pointer.is_some() => {
                self.wheel +=
                    if unit == MouseWheelUnit::Point { delta.y / POINTS_TO_A_CLICK } else { delta.y };
                let clicks = self.wheel.trunc();
                self.wheel -= clicks;
                match game.panel.brush {
                    Some(_) if !modifiers.command => outbox.send(Action::Resize(clicks as i64)),
                    _ => self.zoom(clicks as i32),
                }
            }
            _ => {}
        }
        if before != (self.pointer, self.buttons) {
            outbox.send(Action::Point(self.pointer, self.buttons));
        }
    }

    /// Ends any gesture, because the mouse's events are about to go elsewhere.
    pub fn let_go(&mut self, outbox: &Outbox) {
        self.buttons = 0;
        self.drag.take().into_iter().for_each(|_| outbox.send(Action::Lift));
    }

    fn go_to(&mut self, place: Pos2, ui: &Ui, outbox: &Outbox) {
        if self.buttons & bit(PointerButton::Middle) != 0 {
            self.view.pan(place - self.at);
        }
        self.at = place;
        let is_covered = ui.ctx().layer_id_at(place).is_some_and(|layer| layer != ui.layer_id());
        let is_on = self.view.area().intersect(self.view.room()).contains(place) && !is_covered;
        let pixel @ [x, y] = self.pixel();
        self.pointer = is_on.then(|| Point::new(x as usize, y as usize));
        if let Some(drag) = self.drag.filter(|drag| drag.gesture == Gesture::Stroke && drag.from != pixel) {
            self.apply(drag, outbox);
            self.drag = Some(Drag { from: pixel, ..drag });
        }
    }

    fn press(&mut self, button: PointerButton, is_shifted: bool, game: &Game, outbox: &Outbox) {
        self.buttons |= bit(button);
        let draws =
            matches!(button, PointerButton::Primary | PointerButton::Secondary) && self.drag.is_none();
        let Some(tool) = game.kit.tools.get(self.tool).filter(|_| draws) else { return };
        let is_straight = is_shifted && tool.gesture == Gesture::Stroke && game.panel.brush.is_some();
        let drag = Drag {
            gesture: if is_straight { Gesture::Line } else { tool.gesture },
            from: self.pixel(),
            button,
        };
        if matches!(drag.gesture, Gesture::Stroke | Gesture::Click) {
            self.apply(drag, outbox);
        }
        self.drag = Some(drag);
    }

    fn release(&mut self, button: PointerButton, game: &Game, outbox: &Outbox) {
        self.buttons &= !bit(button);
        let Some(drag) = self.drag.take_if(|drag| drag.button == button) else { return };
        if matches!(drag.gesture, Gesture::Line | Gesture::Rectangle) {
            self.apply(drag, outbox);
        }
        outbox.send(Action::Lift);
        if game.kit.tools.get(self.tool).is_some_and(|tool| tool.effect == Effect::Choice) {
            self.tool = 0;
        }
    }

    fn apply(&self, Drag { from: [from_x, from_y], button, .. }: Drag, outbox: &Outbox) {
        let [x, y] = self.pixel();
        outbox.send(Action::Apply(self.tool, [from_x, from_y, x, y], button == PointerButton::Primary));
    }
}

fn bit(button: PointerButton) -> u8 {
    1 << button as u8 & 0b111
}
