//! The dialog that opens a file. The desktop's own needs a portal service, which a bare X server does not have.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use eframe::egui::{Button, Context, Id, Key, Modal, RichText, ScrollArea, TextEdit, Ui};

use crate::{BAD, Command, Source, Window};

const ROW: f32 = 22.0;
/// The kinds of file that the list shows. Any other opens if its name is typed.
const LISTED: [&str; 6] = ["toml", "png", "csv", "tsv", "rle", "cells"];

pub struct Browser {
    folder: PathBuf,
    /// The path that the user is typing.
    typed: String,
    /// Whether each is a file, and its name. That sorts the folders first.
    entries: Result<Vec<(bool, OsString)>, String>,
}

impl Browser {
    pub fn new() -> Self {
        Self::at(Path::new("."))
    }

    fn at(folder: &Path) -> Self {
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let entries = folder.read_dir().map_err(|error| error.to_string()).map(|items| {
            let items = items.flatten().filter(|item| !item.file_name().as_encoded_bytes().starts_with(b"."));
            let mut entries = Vec::from_iter(items.map(|item| (!item.path().is_dir(), item.file_name())));
            let is_listed = |kind: &OsStr| LISTED.iter().any(|listed| kind.eq_ignore_ascii_case(listed));
            entries.retain(|(is_file, name)| !is_file || Path::new(name).extension().is_some_and(is_listed));
            entries.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_ascii_lowercase()));
            entries
        });
        Self { typed: folder.join("").display().to_string(), folder, entries }
    }

    /// Returns the folder or the file that the user has chosen, if any.
    fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let mut chosen = None;
        ui.horizontal(|ui| {
            if ui.button("Up").clicked() {
                chosen = Some(self.folder.join(".."));
            }
            let field = ui.add(TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY));
            if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                chosen = Some(self.folder.join(&self.typed));
            }
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            field.accessible_name("Path");
        });
        let entries =
            self.entries.as_deref().inspect_err(|cause| _ = ui.colored_label(BAD, *cause)).unwrap_or(&[]);
        let height = 0.5 * ui.ctx().content_rect().height();
        let list = ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
        list.max_height(height).min_scrolled_height(height).show_rows(ui, ROW, entries.len(), |ui, rows| {
            for (is_file, name) in &entries[rows] {
                let label =
                    if *is_file { name.display().to_string() } else { format!("{}/", name.display()) };
                let label = if *is_file { RichText::new(label) } else { RichText::new(label).strong() };
                if ui.add(Button::selectable(false, label).min_size([0.0, ROW].into()).truncate()).clicked() {
                    chosen = Some(self.folder.join(name));
                }
            }
        });
        chosen
    }
}

impl Window {
    pub(crate) fn browse(&mut self, context: &Context) {
        let Some(browser) = &mut self.browser else { return };
        let dialog = Modal::new(Id::unique("open")).show(context, |ui| {
            ui.set_width(560.0);
            ui.heading("Open a scene, a saved state or a Life pattern");
            (browser.show(ui), ui.button("Cancel").clicked())
        });
        let is_dismissed = dialog.should_close();
        match dialog.inner {
            (Some(folder), _) if folder.is_dir() => *browser = Browser::at(&folder),
            (Some(file), _) => {
                self.outbox.send(Command::Open(Source::Scene(file)));
                self.browser = None;
            }
            (None, is_cancelled) => _ = self.browser.take_if(|_| is_cancelled || is_dismissed),
        }
    }
}
