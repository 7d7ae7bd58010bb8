//! A picture of each scene, to choose one from.

use eframe::egui::{
    Align2, Color32, CursorIcon, Rect, Role, ScrollArea, Sense, StrokeKind, TextStyle, Ui, Vec2, WidgetInfo,
};

use crate::{Card, Command, Status, Window};

const PICTURE: Vec2 = Vec2::new(192.0, 144.0);
const CAPTION: f32 = 24.0;

impl Window {
    pub(crate) fn gallery(&self, ui: &mut Ui, status: &Status) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = Vec2::new(12.0, 8.0);
            for shelf in status.gallery.iter().filter(|shelf| !shelf.cards.is_empty()) {
                ui.heading(&shelf.title);
                ui.horizontal_wrapped(|ui| {
                    for card in shelf.cards.iter().filter(|card| is_clicked(ui, card)) {
                        self.outbox.send(Command::Open(card.source.clone()));
                    }
                });
            }
        });
    }
}

fn is_clicked(ui: &mut Ui, card: &Card) -> bool {
    let response = ui.allocate_response(PICTURE + Vec2::new(0.0, CAPTION), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &card.name));
    if ui.is_rect_visible(response.rect) {
        let (area, visuals) =
            (Rect::from_min_size(response.rect.min, PICTURE), ui.style().interact(&response));
        let painter = ui.painter_at(response.rect);
        painter.rect_filled(response.rect, 4, visuals.weak_bg_fill);
        match card.picture.get() {
            Some(picture) => picture.widget(ui.ctx()).paint_at(ui, area),
            None => _ = painter.rect_filled(area, 0, Color32::BLACK),
        }
        let (place, font) =
            (area.center_bottom() + Vec2::new(0.0, CAPTION / 2.0), TextStyle::Body.resolve(ui.style()));
        painter.text(place, Align2::CENTER_CENTER, &card.name, font, visuals.text_color());
        painter.rect_stroke(response.rect, 4, visuals.bg_stroke, StrokeKind::Inside);
    }
    response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(&card.description).clicked()
}
