//! The engine's microcode. It runs once in each frame: it gives the renderer its shapes, obeys the keys, and takes a step.

mod contacts;
mod draw;
mod edit;
mod geometry;
mod join;
mod joints;
mod records;
mod step;
mod touch;

use bodies_facts::memory::{FIELDS, Global};
use bodies_facts::{INSIDE, Limit, MAX_CONTACTS, SUBSTEPS, WALLS};

use self::contacts::Tally;
use self::records::{each_body, global, note, set_global};
use super::keys::KEYS_PER_FRAME;
use super::microcode::Assembler;
use super::ports::{GET_FRESH, GET_TEST_RUNS, PUT_CHECKED, PUT_COUNT, PUT_CROWDED, PUT_PAUSED, PUT_ROUND};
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
    /// Solving the contacts and the joints.
    pub solving: usize,
    /// Preparing the bodies and the joints before the step, and moving them after it.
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
    // Each of these is used in many places, and would take a word of the ROM in each.
    code.keep(&[
        0.0, 1.0, -1.0, 2.0, 3.0, 4.0, 8.0, 15.0, 16.0, 32.0, 64.0, 128.0, 512.0, 0.5, 0.25, 0.125, 0.0625,
    ]);
    code.keep(&[
        90.0,
        180.0,
        270.0,
        360.0,
        1.0_f64.to_degrees(),
        INSIDE[0][1],
        INSIDE[1][1],
        -2.0,
        1.0 / 256.0,
    ]);
    code.keep(&bodies_facts::SINE);

    let drawing = code.phase(|| {
        code.when(!code.get(GET_FRESH).is_set(), || {
            show_lights(code);
            draw::draw(code);
        });
    });
    let edit::Edited { has_paused, at_restart, for_each_key, admitting } = edit::edit(code);
    let [mut contacts, mut solving, mut moving] = [0; 3];
    code.when(!has_paused.is_set(), || [contacts, solving, moving] = take_a_step(code));
    add_to_signature(code);

    let (words, chores) = assembler.finish();
    let editing = at_restart + KEYS_PER_FRAME as usize * for_each_key;
    (words, Budget { drawing, chores: chores + admitting, editing, contacts, solving, moving })
}

/// Runs rounds until the frame's substeps are used up. Gives the most cycles for the contacts, the solving and the moving.
///
/// Those are counted for a single round. A frame of several is no longer, because each wall, body, joint and pair of the
/// earlier rounds takes one pair and one contact from the last, and costs less than those two.
fn take_a_step(code: &Assembler) -> [usize; 3] {
    let [mut contacts, mut solving, mut moving] = [0; 3];
    let (left, joints, gravity) =
        (code.variable(f64::from(SUBSTEPS)), records::joints(code), global(code, Global::Gravity));
    let tally = Tally {
        load: code.variable(0.0),
        is_crowded: code.variable(0.0),
        reached: global(code, Global::Reached),
    };
    let records = global(code, Global::Bodies) + global(code, Global::Joints) + WALLS.len() as f64;
    let [has_time, substeps] = [(); 2].map(|()| code.unset());
    code.repeat(
        1,
        || left.is_set(),
        || {
            code.put(PUT_ROUND, 0.0);
            moving = code.phase(|| {
                step::prepare(code);
                joints::prepare(code, joints);
            });
            contacts = code.phase(|| {
                let own_load = contacts::find(code, tally) + records;
                tally.load.step(own_load);
                has_time
                    .set(own_load.mul_add(2.0, tally.load).below(MAX_CONTACTS as f64 + 1.0).pick(1.0, 0.0));
            });
            solving = code.phase(|| substeps.set(step::solve(code, joints, left, has_time, tally.reached)));
            left.step(-substeps);
            // Only the last round lets bodies come to rest.
            let weight = left.is_set().pick(0.0, gravity * (substeps * (1.0 / f64::from(SUBSTEPS))));
            moving += code.phase(|| step::finish(code, weight, tally.reached));
        },
    );
    note(tally.reached, Limit::Crowd, tally.is_crowded.is_set());
    set_global(code, Global::IsCrowded, tally.is_crowded);
    set_global(code, Global::Reached, tally.reached);
    [contacts + pairs::SEARCH_CYCLES, solving + solver::FRAME_CYCLES, moving]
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
