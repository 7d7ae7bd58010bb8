//! The progress of a check or an animation, and a check's verdict.

use std::sync::PoisonError;

use eframe::egui::{self, Align2, Context, Label, ProgressBar, RichText, ScrollArea, Ui};

use crate::{BAD, GOOD, Job, Status, Window};

impl Window {
    pub(crate) fn progress(&self, ui: &mut Ui, status: &Status) {
        let Some(job) = &status.job else { return };
        let Job { title, activity, share } = job.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if ui.button("Cancel").clicked() {
            self.shared.update(|status| status.job = None);
        }
        ui.add(ProgressBar::new(share).desired_width(320.0).text(format!("{title}: {activity}")));
    }

    pub(crate) fn report(&self, context: &Context, status: &Status) {
        let Some(report) = &status.report else { return };
        let room = context.content_rect().size();
        let width = (0.9 * room.x).min(if report.pictures.is_empty() { 640.0 } else { 1500.0 });
        let window = egui::Window::new("Check").title_bar(false).resizable(false).fade_in(false);
        window.anchor(Align2::CENTER_CENTER, [0.0, 0.0]).show(context, |ui| {
            ui.set_width(width);
            ui.heading(RichText::new(&report.headline).color(if report.is_good { GOOD } else { BAD }));
            if !report.pictures.is_empty() {
                ui.columns(report.pictures.len(), |columns| {
                    for (ui, (caption, picture)) in columns.iter_mut().zip(&report.pictures) {
                        ui.strong(*caption);
                        let size = egui::vec2(ui.available_width(), 0.4 * room.y);
                        ui.add(picture.widget(context).fit_to_exact_size(size).alt_text(*caption));
                    }
                });
            }
            let text = Label::new(RichText::new(&report.text).monospace()).wrap();
            let height = 0.33 * room.y;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| ui.add(text));
            if ui.button("Close").clicked() {
                self.shared.update(|status| status.report = None);
            }
        });
    }
}
