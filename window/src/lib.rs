//! The window of `sandgate play`.
//!
//! It runs no design. It draws the latest [`Status`], and turns the mouse and the keyboard into [`Command`]s for a
//! *player* on another thread, so a slow engine never freezes it. [`Window::new`] makes both ends.

mod board;
mod browser;
mod command;
mod gallery;
mod hand;
mod image;
mod job;
mod keys;
mod native;
mod palette;
mod screen;
mod settings;
mod status;
mod toolbar;
mod view;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

pub use eframe::egui;
use egui::{
    CentralPanel, Color32, Context, Event, FocusDirection, Frame, Panel, ScrollArea, TextStyle, Theme, Ui,
};

use self::board::BoardPanel;
use self::browser::Browser;
pub use self::command::{Action, Command, Stroke};
use self::hand::Hand;
pub use self::image::Image;
use self::keys::Shortcut;
pub use self::status::{Card, Game, Job, Kit, Message, Parts, Report, Shared, Shelf, Source, Status};

const GOOD: Color32 = Color32::from_rgb(0x70, 0xe0, 0x90);
const BAD: Color32 = Color32::from_rgb(0xff, 0x90, 0x70);

/// Everything that the window remembers from one frame to the next.
pub struct Window {
    shared: Shared,
    outbox: Outbox,
    hand: Hand,
    board: BoardPanel,
    /// The dialog for opening a file, while it is up.
    browser: Option<Browser>,
    /// That of the game which was last shown.
    kit: Arc<Kit>,
}

/// Sends commands to the player.
struct Outbox(Sender<Command>);

impl Outbox {
    /// If the player has ended, the window is about to close and the command no longer matters.
    fn send(&self, command: impl Into<Command>) {
        _ = self.0.send(command.into());
    }
}

impl Window {
    /// Returns a window that is not yet open, and the player's ends. The commands end when the window is dropped.
    pub fn new() -> (Self, Shared, Receiver<Command>) {
        let ((sender, commands), shared) = (mpsc::channel(), Shared::default());
        let window = Self {
            shared: shared.clone(),
            outbox: Outbox(sender),
            hand: Hand::default(),
            board: BoardPanel::default(),
            browser: None,
            kit: Arc::default(),
        };
        (window, shared, commands)
    }

    /// Where the picture was last drawn, in points.
    pub fn picture_area(&self) -> egui::Rect {
        self.hand.view.area()
    }

    /// Lays out one frame, and sends the commands that its input gives.
    pub fn ui(&mut self, ui: &mut Ui) {
        if self.shared.attach(ui.ctx()) {
            set_style(ui.ctx());
            self.outbox.send(Command::Begin);
        }
        let status = self.shared.status();
        let game = status.game.as_deref().filter(|_| !status.is_browsing);
        if let Some(game) = game.filter(|game| !Arc::ptr_eq(&game.kit, &self.kit)) {
            // A game whose rules have been reloaded keeps its title, and so its tool and its zoom.
            if game.kit.title != self.kit.title {
                self.hand = Hand::default();
            }
            (self.board, self.kit) = (BoardPanel::default(), game.kit.clone());
        }
        if game.is_some() && self.browser.is_none() {
            withhold_focus(ui.ctx());
        } else {
            self.hand.let_go(&self.outbox);
        }

        Panel::top("toolbar").frame(bar(ui)).show(ui, |ui| self.toolbar(ui, &status, game));
        Panel::bottom("status").frame(bar(ui)).show(ui, |ui| self.status_bar(ui, &status, game));
        match game {
            Some(game) => self.game(ui, game),
            None if status.is_browsing => {
                _ = CentralPanel::default().show(ui, |ui| self.gallery(ui, &status))
            }
            None => _ = CentralPanel::default().show(ui, |_| {}),
        }
        self.follow_input(ui, game);
        self.report(ui.ctx(), &status);
        self.browse(ui.ctx());
    }

    fn game(&mut self, ui: &mut Ui, game: &Game) {
        let side = |panel: Panel, width: f32| panel.resizable(false).exact_size(width).frame(bar(ui));
        let (left, right) = (side(Panel::left("palette"), 290.0), side(Panel::right("settings"), 210.0));
        if !game.kit.tools.is_empty() {
            left.show(ui, |ui| self.palette(ui, game));
        }
        if !game.settings.is_empty() || !game.kit.keys.is_empty() {
            right.show(ui, |ui| ScrollArea::vertical().show(ui, |ui| self.settings(ui, game)));
        }
        Panel::bottom("board").frame(bar(ui)).show(ui, |ui| self.board.show(ui, game, &self.outbox));
        let backdrop = Frame::NONE.fill(Color32::from_gray(44));
        CentralPanel::default().frame(backdrop).show(ui, |ui| screen::show(ui, game, &mut self.hand));
    }

    /// Takes the events one by one, so that a click shorter than a frame still counts, and keeps its place among the keys.
    fn follow_input(&mut self, ui: &Ui, game: Option<&Game>) {
        let (mut events, dropped) = ui.input(|input| (input.events.clone(), input.raw.dropped_files.clone()));
        dropped
            .first()
            .into_iter()
            .for_each(|file| self.outbox.send(Command::Open(Source::Scene(file.path().into()))));

        // A fast mouse reports many moves in a frame, and each would lengthen the recording.
        events.retain(|event| !matches!(event, Event::MouseMoved(_)));
        let is_move = |event: &Event| matches!(event, Event::PointerMoved(_));
        for event in events.chunk_by(|one, next| is_move(one) && is_move(next)).filter_map(<[Event]>::last) {
            let game = game.filter(|_| self.browser.is_none());
            match keys::shortcut(event, game) {
                Some(Shortcut::Send(command)) => self.outbox.send(command),
                Some(Shortcut::Open) => self.browser = Some(Browser::new()),
                Some(Shortcut::Zoom(doublings)) => self.hand.zoom(doublings),
                Some(Shortcut::Button(button, is_down)) => self.board.type_on(button, is_down, &self.outbox),
                Some(Shortcut::Quit) => self.shared.update(|status| status.is_over = true),
                None => game.into_iter().for_each(|game| self.hand.follow(event, ui, game, &self.outbox)),
            }
        }
    }
}

fn set_style(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        for (text, size) in [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Small, 11.0)] {
            style.text_styles.entry(text).and_modify(|font| font.size = size);
        }
        style.spacing.button_padding = egui::vec2(8.0, 3.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(225);
    });
}

fn bar(ui: &Ui) -> Frame {
    Frame::side_top_panel(ui.style()).inner_margin(6)
}

/// Tab, Space and the arrows belong to the design's keyboard, so they must not work the window's widgets too.
fn withhold_focus(context: &Context) {
    context.memory_mut(|memory| {
        memory.move_focus(FocusDirection::None);
        memory.focused().into_iter().for_each(|widget| memory.surrender_focus(widget));
    });
}
