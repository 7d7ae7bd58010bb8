//! The board's switches, buttons, lights and displays. As on the board, the highest of each is on the left.

use eframe::egui::{
    Align, Align2, Color32, FontId, Layout, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, vec2,
};

use crate::{Action, Game, Outbox, Parts};

const RED: Color32 = Color32::from_rgb(0xff, 0x40, 0x30);
const GREEN: Color32 = Color32::from_rgb(0x40, 0xe0, 0x60);
const DARK: Color32 = Color32::from_gray(48);
const METAL: Color32 = Color32::from_gray(200);
/// The widest that a switch or a light is, in points. A button takes as much room as two.
const PITCH: f32 = 28.0;
/// The left, top, width and height of segments a to g.
const SEGMENTS: [[f32; 4]; 7] = [
    [3.0, 0.0, 10.0, 3.0],
    [13.0, 3.0, 3.0, 10.0],
    [13.0, 16.0, 3.0, 10.0],
    [3.0, 26.0, 10.0, 3.0],
    [0.0, 16.0, 3.0, 10.0],
    [0.0, 3.0, 3.0, 10.0],
    [3.0, 13.0, 10.0, 3.0],
];

/// Each number has a bit for each button.
#[derive(Default)]
pub struct BoardPanel {
    is_shifted: bool,
    /// The buttons that the left mouse button holds down.
    clicked: u8,
    /// Those that a click of the right one has left down, so that two can be pressed together.
    latched: u8,
    typed: u8,
}

impl BoardPanel {
    pub fn type_on(&mut self, button: usize, is_down: bool, outbox: &Outbox) {
        self.typed = self.typed & !(1 << button) | u8::from(is_down) << button;
        outbox.send(Action::Buttons(self.held()));
    }

    fn held(&self) -> u8 {
        self.clicked | self.latched | self.typed
    }

    pub fn show(&mut self, ui: &mut Ui, game: &Game, outbox: &Outbox) {
        let (kit, levels, before) = (&game.kit, game.levels, self.held());
        let parts = kit.shifted.filter(|_| self.is_shifted).unwrap_or(kit.parts);
        let places = parts.switches.count_ones() + 2 * parts.buttons.count_ones() + 2;
        let pitch = (ui.available_width() / places as f32).min(PITCH);
        ui.spacing_mut().item_spacing = vec2(0.0, 2.0);

        ui.horizontal(|ui| {
            displays(ui, parts, levels);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 8.0;
                let help = "Press KEY0 and KEY3 together (F4)";
                if !kit.is_outside && ui.button("Reset").on_hover_text(help).clicked() {
                    outbox.send(Action::Reset);
                }
                ui.strong(&kit.board);
            });
        });
        let lead = if kit.shifted.is_some() { 1.5 * pitch } else { 0.0 };
        ui.horizontal(|ui| {
            ui.add_space(lead);
            leds(ui, "LEDR", parts.leds, levels.leds, RED, pitch);
            leds(ui, "LEDG", parts.green_leds, levels.green_leds, GREEN, 0.8 * pitch);
        });
        ui.horizontal(|ui| {
            let help = "The shift switch gives the other controls their second job";
            if kit.shifted.is_some()
                && switch(ui, "Shift", "Shift", self.is_shifted, lead).on_hover_text(help).clicked()
            {
                (self.is_shifted, self.latched) = (!self.is_shifted, 0);
            }
            for number in numbers(parts.switches) {
                let is_up = levels.switches >> number & 1 == 1;
                if switch(ui, &format!("SW{number}"), &number.to_string(), is_up, pitch).clicked() {
                    outbox.send(Action::Flip(number));
                }
            }
            ui.add_space(pitch / 2.0);
            self.clicked = 0;
            for number in numbers(parts.buttons) {
                let button =
                    button(ui, number, (levels.buttons | u32::from(before)) >> number & 1 == 1, 1.7 * pitch);
                let is_held =
                    button.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
                self.clicked |= u8::from(is_held || button.clicked()) << number;
                self.latched ^= u8::from(button.secondary_clicked()) << number;
            }
        });
        if self.held() != before {
            outbox.send(Action::Buttons(self.held()));
            ui.ctx().request_repaint();
        }
    }
}

fn numbers(mask: u32) -> impl Iterator<Item = usize> {
    (0..32).rev().filter(move |number| mask >> number & 1 == 1)
}

/// Takes room for a part, and tells screen readers its name and whether it is on.
fn part(ui: &mut Ui, size: Vec2, sense: Sense, name: &str, is_on: bool) -> Response {
    let response = ui.allocate_response(size, sense);
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_on, name));
    response
}

fn caption(ui: &Ui, area: Rect, text: &str) {
    ui.painter().text(area.center_bottom(), Align2::CENTER_BOTTOM, text, FontId::proportional(11.0), METAL);
}

fn displays(ui: &mut Ui, parts: Parts, levels: Parts) {
    for display in (0..8).rev().filter(|display| parts.segments >> (7 * display) & 0x7f != 0) {
        let corner = ui.allocate_space(vec2(24.0, 30.0)).1.min;
        for (segment, [x, y, width, height]) in SEGMENTS.into_iter().enumerate() {
            let color = if levels.segments >> (7 * display + segment) & 1 == 1 { RED } else { DARK };
            ui.painter().rect_filled(
                Rect::from_min_size(corner + vec2(x + 4.0, y), vec2(width, height)),
                1,
                color,
            );
        }
    }
}

fn leds(ui: &mut Ui, name: &str, present: u32, lit: u32, color: Color32, pitch: f32) {
    for number in numbers(present) {
        let (name, is_lit) = (format!("{name}{number}"), lit >> number & 1 == 1);
        let area = part(ui, vec2(pitch, 12.0), Sense::hover(), &name, is_lit).on_hover_text(name).rect;
        ui.painter().circle_filled(area.center(), 4.5, if is_lit { color } else { DARK });
    }
}

fn switch(ui: &mut Ui, name: &str, label: &str, is_up: bool, pitch: f32) -> Response {
    let response = part(ui, vec2(pitch, 42.0), Sense::click(), name, is_up);
    let slot = Rect::from_center_size(
        response.rect.center_top() + vec2(0.0, 14.0),
        vec2(pitch.min(PITCH) * 0.6, 28.0),
    );
    let (top, bottom) = slot.shrink(2.0).split_top_bottom_at_fraction(0.5);
    ui.painter().rect_filled(slot, 2, ui.style().interact(&response).bg_fill);
    ui.painter().rect_filled(if is_up { top } else { bottom }, 2, METAL);
    caption(ui, response.rect, label);
    response
}

fn button(ui: &mut Ui, number: usize, is_down: bool, pitch: f32) -> Response {
    let name = format!("KEY{number}");
    // Sensing drags keeps it down for as long as the mouse button is.
    let response = part(ui, vec2(pitch, 42.0), Sense::click_and_drag(), &name, is_down);
    let fill = if is_down { METAL } else { ui.style().interact(&response).bg_fill };
    ui.painter().circle(response.rect.center_top() + vec2(0.0, 14.0), 12.0, fill, (1.5, Color32::GRAY));
    caption(ui, response.rect, &name);
    response.on_hover_text("Hold to press. A right click keeps it down")
}
