//! The engine's microcode. It runs once in each frame: it gives the renderer its shapes, obeys the keys, and takes a step.

mod contacts;
mod draw;
mod edit;
mod geometry;
mod records;
mod step;
mod touch;

use bodies_facts::memory::{FIELDS, Global, IMPULSE, RECORD};

use self::records::{each_body, global};
use super::keys::KEYS_PER_FRAME;
use super::microcode::Assembler;
use super::ports::{GET_FRESH, GET_TEST_RUNS, PUT_CHECKED, PUT_COUNT, PUT_CROWDED, PUT_PAUSED};
use super::{pairs, solver};

/// The most cycles that each part of a frame can take, whatever the bodies and the keys.
#[derive(Debug)]
pub struct Budget {
    /// Giving the renderer its shapes. That comes first, and must be over before the screen's first line is made.
    pub drawing: usize,
    /// Reading the keys, and the self-test. The work that keys cause in a pause is not part of this.
    pub chores: usize,
    /// The editor's work in a pause. A frame has either this or the three parts below.
    pub editing: usize,
    /// Finding the pairs and their contacts.
    pub contacts: usize,
    /// Solving the contacts.
    pub solving: usize,
    /// Preparing the bodies before the step, and moving them after it.
    pub moving: usize,
}

impl Budget {
    /// The most cycles that a whole frame can take.
    pub fn frame(&self) -> usize {
        self.drawing + self.chores + self.editing.max(self.contacts + self.solving + self.moving)
    }
}

/// The microcode's words, and the time that they can take.
pub fn assemble() -> (Vec<u64>, Budget) {
    let assembler = Assembler::default();
    let code = &assembler;
    code.keep(&[0.0, 1.0, -1.0, 2.0, 8.0, 90.0, 180.0, 270.0, 360.0, RECORD as f64, IMPULSE as f64]);
    code.keep(&bodies_facts::SINE);

    let drawing = code.phase(|| {
        code.when(!code.get(GET_FRESH).is_set(), || {
            show_lights(code);
            draw::draw(code);
        });
    });
    let edit::Edited { has_paused, at_restart, for_each_key } = edit::edit(code);
    let [mut contacts, mut solving, mut moving] = [0; 3];
    code.when(!has_paused.is_set(), || {
        moving = code.phase(|| step::prepare(code));
        contacts = code.phase(|| contacts::find(code)) + pairs::SEARCH_CYCLES;
        solving = code.phase(|| step::solve(code)) + solver::FRAME_CYCLES;
        moving += code.phase(|| step::finish(code));
    });
    add_to_signature(code);

    let (words, chores) = assembler.finish();
    let editing = at_restart + KEYS_PER_FRAME as usize * for_each_key;
    (words, Budget { drawing, chores, editing, contacts, solving, moving })
}

/// Updates the displays and the LED. Like the picture, they show what the last frame left.
fn show_lights(code: &Assembler) {
    for (port, number) in
        [(PUT_COUNT, Global::Bodies), (PUT_PAUSED, Global::IsPaused), (PUT_CROWDED, Global::IsCrowded)]
    {
        code.put(port, global(code, number));
    }
}

fn add_to_signature(code: &Assembler) {
    code.when(code.get(GET_TEST_RUNS).is_set(), || {
        each_body(code, |body| (0..FIELDS).for_each(|field| code.put(PUT_CHECKED, body.0.load(field))));
    });
}
