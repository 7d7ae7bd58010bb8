//! The design's sliders and keys.

use eframe::egui::{Button, Grid, Slider, SliderClamping, Ui};
use sandgate_base::Key;

use crate::{Action, Game, Stroke, Window};

impl Window {
    pub(crate) fn settings(&self, ui: &mut Ui, game: &Game) {
        ui.spacing_mut().slider_width = ui.available_width();
        for (index, setting) in game.settings.iter().enumerate() {
            let mut value = setting.value;
            ui.label(format!("{}: {}", setting.name, (value * 100.0).round() / 100.0));
            // A scene may give a value between two steps, and only the user may change it.
            let slider = Slider::new(&mut value, 0.0..=setting.most).clamping(SliderClamping::Edits);
            let slider = slider.step_by(setting.step).show_value(false).trailing_fill(true);
            if ui.add(slider).accessible_name(setting.name).changed() {
                self.outbox.send(Action::Adjust(index, value));
            }
        }
        if game.kit.keys.is_empty() {
            return;
        }
        ui.add_space(6.0);
        ui.strong("Keys");
        Grid::new("keys").show(ui, |ui| {
            for (keys, action) in game.kit.keys {
                ui.weak(*keys);
                match Key::named(keys) {
                    Some(key) if ui.add(Button::new(*action).small()).clicked() => {
                        [Stroke::Down, Stroke::Up]
                            .into_iter()
                            .for_each(|it| self.outbox.send(Action::Key(key, it)));
                    }
                    Some(_) => {}
                    None => _ = ui.label(*action),
                }
                ui.end_row();
            }
        });
    }
}
