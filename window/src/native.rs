//! Opens the window on the desktop.

use std::panic::{self, AssertUnwindSafe};

use eframe::egui::{Context, Ui, ViewportBuilder, ViewportCommand};
use eframe::{App, Frame, NativeOptions};

use crate::Window;

/// These leave room for a picture of 640x480 at its own size, and at twice that.
const SIZES: [[f32; 2]; 2] = [[1280.0, 720.0], [1920.0, 1200.0]];
const SMALLEST: [f32; 2] = [900.0, 480.0];

impl App for Window {
    /// This runs even while the window is hidden.
    fn logic(&mut self, context: &Context, _: &mut Frame) {
        if self.shared.status().is_over {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut Frame) {
        Window::ui(self, ui);
    }
}

impl Window {
    /// Shows the window until it is closed. The error says why it could not be opened.
    pub fn show(self, is_large: bool) -> Result<(), String> {
        let viewport = ViewportBuilder::default().with_inner_size(SIZES[usize::from(is_large)]);
        // Dithering would change the design's colours.
        let options = NativeOptions {
            viewport: viewport.with_min_inner_size(SMALLEST),
            dithering: false,
            ..Default::default()
        };

        // The libraries panic if the system lacks one of their own, so until the window is open a panic is an error.
        let usual = panic::take_hook();
        panic::set_hook(Box::new(|_| {}));
        let opened = Box::new(|_: &eframe::CreationContext| {
            panic::set_hook(usual);
            Ok(Box::new(self) as Box<dyn App>)
        });
        match panic::catch_unwind(AssertUnwindSafe(|| eframe::run_native("sandgate", options, opened))) {
            // The first part of such an error is a place in the library's source.
            Ok(ending) => {
                ending.map_err(|error| error.to_string().rsplit(": ").next().unwrap_or_default().to_owned())
            }
            Err(panic) => Err(panic.downcast::<String>().map_or("it failed".to_owned(), |cause| *cause)),
        }
    }
}
