//! The bars along the top and the bottom of the window.

use eframe::egui::{Align, Button, ComboBox, Label, Layout, RichText, Ui};

use crate::browser::Browser;
use crate::{Action, BAD, Command, Game, Status, Window};

const SPEEDS: [f32; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

impl Window {
    pub(crate) fn toolbar(&mut self, ui: &mut Ui, status: &Status, game: Option<&Game>) {
        ui.horizontal_wrapped(|ui| {
            let is_own = status.game.as_ref().is_none_or(|game| !game.kit.is_outside);
            if is_own {
                match game {
                    Some(_) => self.button(ui, true, "Gallery", "Choose another scene", Command::Browse(true)),
                    None => self.button(ui, status.game.is_some(), "Back", "Go on playing", Command::Browse(false)),
                }
                ui.menu_button("New", |ui| {
                    for blank in status.blanks.iter() {
                        self.button(ui, true, &blank.title(), "Start as it powers up", Command::Open(blank.clone()));
                    }
                });
                let help = "Open a scene, a saved state or a Life pattern (Ctrl-O). You can also drop one on the window";
                if ui.button("Open…").on_hover_text(help).clicked() {
                    self.browser = Some(Browser::new());
                }
            }
            game.into_iter().for_each(|game| self.game_buttons(ui, status, game));
        });
    }

    fn game_buttons(&mut self, ui: &mut Ui, status: &Status, game: &Game) {
        let (is_own, is_idle) = (!game.kit.is_outside, status.job.is_none());
        self.button(ui, true, "Save", "Save a scene that leads to this frame (Ctrl-S)", Command::Save);
        ui.separator();
        let pause = Button::selectable(status.is_paused, "Pause").frame_when_inactive(true);
        if ui.add(pause).on_hover_text("Stop the frames, or let them run again (F5)").clicked() {
            self.outbox.send(Command::TogglePause);
        }
        self.button(ui, true, "Step", "Run one frame (F6)", Command::Step);
        let speeds =
            ComboBox::from_id_salt("speed").width(104.0).selected_text(format!("Speed {}×", status.speed));
        let speeds = speeds.show_ui(ui, |ui| {
            for speed in SPEEDS {
                if ui.selectable_label(speed == status.speed, format!("{speed}×")).clicked() {
                    self.outbox.send(Command::Speed(speed));
                }
            }
        });
        speeds.response.accessible_name("Speed");
        ui.separator();
        if is_own {
            self.button(
                ui,
                game.history[0],
                "Undo",
                "Go back to before the last change (Ctrl-Z)",
                Action::Undo,
            );
            self.button(ui, game.history[1], "Redo", "Take back an undo (Ctrl-Y)", Action::Redo);
            self.button(ui, true, "Restart", "Go back to the scene's start (F3)", Action::Restart);
            ui.separator();
        }
        for (label, key, doublings) in [("Zoom out", "F7", -1), ("Zoom in", "F8", 1)] {
            let help = format!("{key}, or Ctrl and the wheel. Drag with the middle button to pan");
            if ui.button(label).on_hover_text(help).clicked() {
                self.hand.zoom(doublings);
            }
        }
        ui.separator();
        if is_own {
            let help = "Replay this game on the Verilog, and compare every frame with the model";
            self.button(ui, is_idle, "Check on the RTL", help, Command::Check);
        }
        self.button(
            ui,
            is_idle,
            "Save a GIF",
            "Save an animation of what you have just played",
            Command::Film,
        );
    }

    pub(crate) fn button(
        &self,
        ui: &mut Ui,
        is_enabled: bool,
        label: &str,
        help: &str,
        command: impl Into<Command>,
    ) {
        if ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(help).clicked() {
            self.outbox.send(command);
        }
    }

    pub(crate) fn status_bar(&self, ui: &mut Ui, status: &Status, game: Option<&Game>) {
        // An error may list many choices, so it gets lines of its own.
        if status.message.is_error {
            ui.label(RichText::new(&status.message.text).color(BAD));
        }
        ui.horizontal(|ui| {
            ui.set_min_height(22.0);
            if let Some(game) = game {
                ui.strong(&game.kit.title);
                ui.label(format!("frame {}", game.frame));
                let notes = [
                    game.panel.is_paused.then(|| "paused by its own key".to_owned()),
                    Some(game.panel.status.clone()).filter(|status| !status.is_empty()),
                    (self.hand.view.zoom() > 1).then(|| format!("zoom {}×", self.hand.view.zoom())),
                    self.hand
                        .pointer
                        .map(|point| format!("{point} {}", game.pointed.as_deref().unwrap_or(""))),
                ];
                ui.weak(Vec::from_iter(notes.into_iter().flatten()).join("    "));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.progress(ui, status);
                if !status.message.is_error && !status.message.text.is_empty() {
                    ui.add(Label::new(RichText::new(&status.message.text).strong()).truncate());
                }
            });
        });
    }
}
