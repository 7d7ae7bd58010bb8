//! The design's picture, with the outline of what the mouse is about to draw.

use std::f32::consts::PI;

use eframe::egui::{Align2, Color32, CursorIcon, FontId, Pos2, Shape, Stroke, Ui, Vec2};
use sandgate_sim::editor::Gesture;

use crate::hand::{Drag, Hand};
use crate::{BAD, Game};

/// How many straight pieces make each round end of an outline.
const PIECES: u8 = 24;

pub fn show(ui: &mut Ui, game: &Game, hand: &mut Hand) {
    let room = ui.max_rect();
    ui.shrink_clip_rect(room);
    let image = match &game.screen {
        Ok(image) => image,
        Err(cause) => {
            let text = ui.painter().layout(
                format!("No picture: {cause}"),
                FontId::default(),
                BAD,
                0.8 * room.width(),
            );
            ui.painter().galley(Align2::CENTER_CENTER.anchor_size(room.center(), text.size()).min, text, BAD);
            return;
        }
    };
    hand.view.fit(room, image.size(), ui.pixels_per_point());
    image.widget(ui.ctx()).paint_at(ui, hand.view.area());

    let Some(tool) = game.kit.tools.get(hand.tool).filter(|_| hand.pointer.is_some() || hand.drag.is_some())
    else {
        return;
    };
    ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    let (gesture, from) =
        hand.drag.map_or((tool.gesture, hand.pixel()), |Drag { gesture, from, .. }| (gesture, from));
    let [from, to] = [from, hand.pixel()].map(|pixel| hand.view.square(pixel));
    let outline = match gesture {
        Gesture::Stroke | Gesture::Line => {
            let radius = (game.panel.brush.unwrap_or(0) as f32 + 0.5) * hand.view.scale();
            capsule(from.center(), to.center(), radius)
        }
        Gesture::Rectangle => {
            let both = from.union(to);
            vec![both.left_top(), both.right_top(), both.right_bottom(), both.left_bottom()]
        }
        Gesture::Click => return,
    };
    // A light line on a dark one shows against any colour.
    for (width, color) in [(2.5, Color32::from_black_alpha(160)), (1.0, Color32::WHITE)] {
        ui.painter().add(Shape::closed_line(outline.clone(), Stroke::new(width, color)));
    }
}

/// The outline of what a round brush covers on its way along a line.
fn capsule(from: Pos2, to: Pos2, radius: f32) -> Vec<Pos2> {
    let heading = (to - from).angle();
    let end = |centre: Pos2, facing: f32| {
        let angles =
            (0..PIECES).map(move |piece| facing + PI * ((f32::from(piece) + 0.5) / f32::from(PIECES) - 0.5));
        angles.map(move |angle| centre + radius * Vec2::angled(angle))
    };
    end(to, heading).chain(end(from, heading + PI)).collect()
}
