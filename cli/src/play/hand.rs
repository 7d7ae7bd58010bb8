//! What the window's mouse does.

use minifb::{MouseButton, MouseMode, Window};
use sandgate_base::geometry::Point;

use super::keys::Modifiers;
use super::panel;
use super::session::Session;
use super::view::View;

#[derive(Default)]
pub struct Hand {
    pub view: View,
    /// Where the mouse is, in the window's pixels.
    at: [i64; 2],
    drag: Option<Drag>,
    /// Where the mouse last was on the screen, while it acts as the board's mouse. It is `None` while the mouse is lifted.
    on_table: Option<Point>,
}

/// A stroke that is being drawn with a button held down.
#[derive(Clone, Copy)]
struct Drag {
    /// The pixel of the screen that the stroke has reached so far.
    from: [i64; 2],
    is_left: bool,
    /// Whether the stroke is a straight line, which is drawn only when the button is let go.
    is_straight: bool,
}

impl Hand {
    /// The pixel of the screen that the mouse is over, if any.
    pub fn pointer(&self) -> Option<Point> {
        let [x, y] = self.view.locate(self.at);
        Point::checked(self.at[0], self.at[1]).and(Point::checked(x, y))
    }

    /// The line that the brush would cover now, as `[x0, y0, x1, y1]`. It is a single point unless a
    /// straight line is under way.
    pub fn aim(&self) -> Option<[i64; 4]> {
        let to @ [x, y] = self.view.locate(self.at);
        let [from_x, from_y] =
            self.drag.filter(|drag| drag.is_straight).map(|drag| drag.from).or(self.pointer().map(|_| to))?;
        Some([from_x, from_y, x, y])
    }

    pub fn is_drawing(&self) -> bool {
        self.drag.is_some()
    }

    pub fn zoom(&mut self, doublings: i64) {
        self.view.zoom_at(self.at, doublings);
    }

    pub fn follow(&mut self, window: &Window, modifiers: Modifiers, session: &mut Session) {
        let before = self.at;
        self.at = window.get_mouse_pos(MouseMode::Pass).map_or(before, |(x, y)| [x as i64, y as i64]);
        let [left, middle, right] = [MouseButton::Left, MouseButton::Middle, MouseButton::Right]
            .map(|button| window.get_mouse_down(button));
        if middle {
            self.view.pan([0, 1].map(|axis| self.at[axis] - before[axis]));
        }
        let turn = window.get_scroll_wheel().map_or(0, |(_, up)| i64::from(up > 0.0) - i64::from(up < 0.0));
        match session.model.editor() {
            Some(editor) if !modifiers.control => editor.resize(turn),
            _ => self.zoom(turn),
        }
        self.draw((left || right).then_some(!right), modifiers.shift, session);

        // The right button lifts the board's mouse off the table.
        let place = self.pointer().filter(|_| !right);
        if let (Some(from), Some(to)) = (std::mem::replace(&mut self.on_table, place), place) {
            session.move_mouse([to.x as i64 - from.x as i64, to.y as i64 - from.y as i64]);
        }
    }

    /// Starts, continues or ends a stroke. `is_left` says which button is down, and is `None` if neither is.
    fn draw(&mut self, is_left: Option<bool>, shift: bool, session: &mut Session) {
        let Some(panel) = session.model.editor().map(|editor| editor.panel()) else { return };
        let (frame, to @ [x, y]) = (session.frame, self.view.locate(self.at));
        if let Some(is_left) = is_left.filter(|_| self.drag.is_none() && self.pointer().is_some()) {
            let is_straight = shift && panel.brush.is_some();
            self.drag = Some(Drag { from: to, is_left, is_straight });
            if !is_straight {
                session.remember();
            }
        }
        let drag = self.drag.filter(|drag| drag.is_straight == is_left.is_none());
        if drag.is_some_and(|drag| drag.is_straight) {
            session.remember();
        }
        let Some(editor) = session.model.editor() else { return };
        if let Some(drag @ Drag { from: [from_x, from_y], .. }) = drag {
            editor.drag(frame, [from_x, from_y, x, y], drag.is_left);
            self.drag = Some(Drag { from: to, ..drag });
        }
        if is_left.is_none() {
            self.drag = None;
            editor.lift(frame);
        } else if let Some(swatch) =
            panel::swatch_at(self.at, panel.palette.len()).filter(|_| self.drag.is_none())
        {
            editor.choose(swatch);
        }
    }
}
