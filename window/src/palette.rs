//! The design's tools and its palette.

use eframe::egui::{
    Atom, Button, Color32, IdSalt, RichText, Role, ScrollArea, Slider, StrokeKind, Ui, Vec2, WidgetInfo,
};
use sandgate_sim::editor::{Swatch, WIDEST_BRUSH};

use crate::{Action, Game, Window};

const CHIP: f32 = 14.0;
const ROW: f32 = 22.0;

impl Window {
    pub(crate) fn palette(&mut self, ui: &mut Ui, game: &Game) {
        ui.spacing_mut().item_spacing = Vec2::splat(4.0);
        ui.spacing_mut().button_padding.x = 6.0;
        ui.horizontal_wrapped(|ui| {
            for (index, tool) in game.kit.tools.iter().enumerate() {
                let button = Button::selectable(index == self.hand.tool, tool.name).frame_when_inactive(true);
                if ui.add(button).on_hover_text(tool.help).clicked() {
                    self.hand.tool = index;
                }
            }
        });
        if let Some(radius) = game.panel.brush {
            ui.horizontal(|ui| {
                let mut wanted = radius;
                let slider = ui.add(Slider::new(&mut wanted, 0..=WIDEST_BRUSH).show_value(false));
                if slider
                    .accessible_name("radius")
                    .on_hover_text("Or turn the wheel over the picture")
                    .changed()
                {
                    self.outbox.send(Action::Radius(wanted));
                }
                ui.label(format!("radius {radius}"));
                self.button(
                    ui,
                    true,
                    "Floor",
                    "Lay a floor along the bottom, or take it away (F9)",
                    Action::ToggleFloor,
                );
            });
        }
        ui.separator();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.swatches(ui, game));
    }

    fn swatches(&mut self, ui: &mut Ui, game: &Game) {
        let palette = &game.kit.palette;
        let is_first =
            |index: &usize| palette[..*index].iter().all(|other| other.group != palette[*index].group);
        let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0 - 1.0;
        for group in (0..palette.len()).filter(is_first).map(|index| palette[index].group) {
            ui.strong(group);
            let members =
                Vec::from_iter(palette.iter().enumerate().filter(|(_, swatch)| swatch.group == group));
            for row in members.chunks(2) {
                ui.horizontal(|ui| {
                    for &(index, swatch) in row {
                        if is_clicked(ui, swatch, game.panel.chosen == Some(index), width) {
                            self.outbox.send(Action::Choose(index));
                            let is_used =
                                game.kit.tools.get(self.hand.tool).is_some_and(|tool| tool.uses_palette);
                            self.hand.tool = if is_used { self.hand.tool } else { 0 };
                        }
                    }
                });
            }
        }
    }
}

/// Shows a swatch as a button, with a chip of its colour on the left and its keys on the right.
fn is_clicked(ui: &mut Ui, swatch: &Swatch, is_chosen: bool, width: f32) -> bool {
    let (chip, size) = (IdSalt::new("chip"), Vec2::new(width, ROW));
    let button = Button::selectable(is_chosen, (Atom::custom(chip, Vec2::splat(CHIP)), swatch.name.as_str()));
    let button = button.right_text(RichText::new(&swatch.keys).weak()).min_size(size).truncate();
    let shown = ui.allocate_ui(size, |ui| button.atom_ui(ui)).inner;
    if let Some(area) = shown.rect(chip) {
        let [red, green, blue] = swatch.color.0;
        ui.painter().rect(
            area,
            3,
            Color32::from_rgb(red, green, blue),
            (1.0, Color32::GRAY),
            StrokeKind::Inside,
        );
    }
    let response = shown.response.on_hover_ui(|ui| {
        ui.strong(&swatch.name);
        ui.label(&swatch.help);
    });
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, &swatch.name));
    response.clicked()
}
