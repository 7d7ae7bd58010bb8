//! Where the bodies lie in the SRAM: a record for each and one for the newcomer, the globals, the joints and the impulses.

use bodies_facts::memory::{
    FIELDS, FIRST_BODY, FIRST_GLOBAL, FIRST_IMPULSE, GLOBALS, Global, IMPULSE, IMPULSE_FIELDS, JOINT_FIELDS,
    NEW_JOINT, RECORD, SPARE,
};
use bodies_facts::{MAX_BODIES, MAX_CONTACTS, MAX_JOINTS, WALLS};
use bodies_model::{Bodies, Body, Editor, Fixed, Impulse, Joint, Pair, Real, World, picture};
use sandgate::geometry::Point;
use sandgate::{Difference, Layout, Patch, Region, State, Waves};

use super::golden::Arrival;
use super::table::{self, motion, shape};

const RECORDS: usize = MAX_BODIES + 1;
/// The new joint's record and the grab's come before those of the joints.
const JOINT_RECORDS: usize = 2 + MAX_JOINTS;
/// A cycle of the frame at which the engine has prepared the renderer's shapes and is about to step the physics.
const STEP_CYCLE: u32 = 30_000;

pub struct Records;

/// A state's memory as numbers. Faulty hardware may have left anything in it.
struct Numbers {
    records: Vec<[Fixed; FIELDS]>,
    globals: Vec<Fixed>,
    joints: Vec<[Fixed; JOINT_FIELDS]>,
    impulses: Vec<[Fixed; IMPULSE_FIELDS]>,
}

impl Numbers {
    fn of(state: &State) -> Self {
        let numbers: Vec<Fixed> =
            state.memory.as_chunks().0.iter().map(|words| Fixed::from_words(*words)).collect();
        let (records, rest) = numbers.split_at(RECORDS * FIELDS);
        let (globals, rest) = rest.split_at(GLOBALS);
        let (joints, impulses) = rest.split_at(JOINT_RECORDS * JOINT_FIELDS);
        Self {
            records: records.as_chunks().0.to_vec(),
            globals: globals.to_vec(),
            joints: joints.as_chunks().0.to_vec(),
            impulses: impulses.as_chunks().0.to_vec(),
        }
    }

    fn bodies(&self) -> Vec<Body> {
        let count = (self.globals[Global::Bodies as usize].exact() as usize).min(MAX_BODIES);
        self.records[..count].iter().copied().map(Body::from_fields).collect()
    }

    /// Returns the world, without any body or joint that no update could have made.
    fn world(&self) -> World {
        let global = |global: Global| self.globals[global as usize];
        let impulse = |&[key, first, second, tangent]: &[Fixed; IMPULSE_FIELDS]| Impulse {
            pair: Pair { both_move: key.0 >> 16 & 1 == 1, bodies: records_in(key) },
            parts: [first, second, tangent],
        };
        let bodies = Vec::from_iter(self.bodies().into_iter().filter(is_sound));
        let joints =
            (2..JOINT_RECORDS).take(global(Global::Joints).exact() as usize).filter_map(|at| self.joint(at));
        World {
            gravity: global(Global::Gravity),
            bounce: global(Global::Bounce),
            friction: global(Global::Friction),
            joints: joints
                .filter(|joint| joint.bodies.iter().all(|body| *body < WALLS.len() + bodies.len()))
                .collect(),
            grab: self.joint(1).filter(|grab| grab.bodies[0] == 0),
            bodies,
            impulses: self
                .impulses
                .iter()
                .take(global(Global::Impulses).exact() as usize)
                .map(impulse)
                .collect(),
            is_crowded: global(Global::IsCrowded) != Fixed::zero(),
            reached: global(Global::Reached).exact() as u8,
        }
    }

    fn joint(&self, record: usize) -> Option<Joint> {
        let is_near =
            |joint: &Joint| joint.anchors.as_flattened().iter().all(|part| part.exact().abs() <= 1000.0);
        Joint::from_fields(self.joints[record]).filter(is_near)
    }

    /// Describes each of a body's contacts, for a mismatch report.
    fn contacts(&self, body: usize) -> Vec<String> {
        let involved =
            self.impulses.iter().filter(|[key, ..]| records_in(*key).contains(&(WALLS.len() + body)));
        involved.map(|impulse| describe_impulse(*impulse)).collect()
    }
}

impl Layout for Records {
    fn shows_late(&self) -> bool {
        true
    }

    fn regions(&self) -> Vec<Region> {
        [
            (FIRST_BODY, RECORDS, FIELDS, RECORD),
            (FIRST_GLOBAL, 1, GLOBALS, 0),
            (NEW_JOINT, JOINT_RECORDS, JOINT_FIELDS, RECORD),
            (FIRST_IMPULSE, MAX_CONTACTS, IMPULSE_FIELDS, IMPULSE),
        ]
        .map(region)
        .into()
    }

    /// The scratch space is the spare record, and what follows the fields in every other.
    fn scratch(&self) -> Vec<Region> {
        [
            (FIELDS, WALLS.len() + RECORDS, RECORD - FIELDS, RECORD),
            (SPARE, 1, RECORD, 0),
            (NEW_JOINT + JOINT_FIELDS, JOINT_RECORDS, RECORD - JOINT_FIELDS, RECORD),
            (FIRST_IMPULSE + IMPULSE_FIELDS, MAX_CONTACTS, IMPULSE - IMPULSE_FIELDS, IMPULSE),
        ]
        .map(region)
        .into()
    }

    fn explain(&self, before: &State, model: &State, rtl: &State) -> Difference {
        let all @ [_, expected, found] = &[before, model, rtl].map(Numbers::of);
        let wrong: Vec<usize> =
            (0..RECORDS).filter(|body| expected.records[*body] != found.records[*body]).collect();
        let Some(&first) = wrong.first() else { return others_differ(expected, found) };
        let [was, model, rtl] =
            all.each_ref().map(|numbers| describe_body(Body::from_fields(numbers.records[first])));
        let contacts = [expected, found].map(|numbers| numbers.contacts(first));
        let [in_model, in_rtl] = contacts
            .each_ref()
            .map(|list| String::from_iter(list.iter().map(|it| format!("\n        {it}"))));
        let text = format!(
            "body {first} differs\n    before  {was}\n    model   {model}\n    RTL     {rtl}\n    \
             its {} contacts in the model:{in_model}\n    its {} in the RTL:{in_rtl}",
            contacts[0].len(),
            contacts[1].len()
        );
        let [x, y] = Body::from_fields(expected.records[first]).at.map(|place| place.exact() as i64);
        let [model_picture, rtl_picture] =
            [expected, found].map(|numbers| picture(&numbers.world(), &Editor::default()));
        let difference = Difference::new("bodies", text)
            .with("first", first)
            .with("before", was)
            .between(model, rtl)
            .with("contacts", serde_json::json!({ "model": contacts[0], "rtl": contacts[1] }))
            .among(wrong.len(), "record")
            .in_cycle(STEP_CYCLE)
            .showing(model_picture, rtl_picture);
        Point::checked(x, y).into_iter().fold(difference, Difference::at)
    }

    fn state_file(&self) -> &'static str {
        "bodies.csv"
    }

    fn save(&self, state: &State) -> Vec<u8> {
        table::write(&Numbers::of(state).bodies())
    }

    fn waves(&self) -> Waves {
        Waves { signals: include_str!("signals.gtkw").to_owned(), files: Vec::new() }
    }
}

/// Builds a region from an address and lengths that count 32-bit numbers, where a [`Region`] counts 16-bit words.
fn region((first, rows, numbers, stride): (usize, usize, usize, usize)) -> Region {
    Region::sram(2 * first, rows, 2 * numbers, 2 * stride)
}

pub fn pack(Bodies { world, editor, newcomer, new_joint, .. }: &Bodies) -> Vec<u16> {
    let count = |count: usize| Fixed::of(count as f64);
    let padded = |numbers: Vec<Fixed>, length: usize| {
        numbers.into_iter().chain(std::iter::repeat(Fixed::zero())).take(length)
    };
    let globals: [Fixed; GLOBALS] = [
        count(world.bodies.len()),
        count(world.impulses.len()),
        world.gravity,
        world.bounce,
        world.friction,
        world.is_crowded.into(),
        editor.is_paused.into(),
        editor.has_selected.into(),
        editor.speed,
        editor.aim,
        editor.random,
        count(world.joints.len()),
        count(world.reached.into()),
    ];
    let impulse = |Impulse { pair, parts }: &Impulse| {
        let key = usize::from(pair.both_move) << 16 | pair.bodies[0] << 8 | pair.bodies[1];
        [Fixed(key as i32), parts[0], parts[1], parts[2]]
    };
    padded(world.bodies.iter().flat_map(Body::fields).collect(), MAX_BODIES * FIELDS)
        .chain(newcomer.unwrap_or_default().fields())
        .chain(globals)
        .chain([*new_joint, world.grab].into_iter().flat_map(joint_fields))
        .chain(padded(world.joints.iter().flat_map(Joint::fields).collect(), MAX_JOINTS * JOINT_FIELDS))
        .chain(padded(world.impulses.iter().flat_map(impulse).collect(), MAX_CONTACTS * IMPULSE_FIELDS))
        .flat_map(Fixed::words)
        .collect()
}

/// Reads a state's memory into `bodies`, as the inverse of [`pack`]. It leaves out any body or joint that no update could have
/// made.
pub fn unpack(state: &State, bodies: &mut Bodies) {
    let numbers = Numbers::of(state);
    let global = |global: Global| numbers.globals[global as usize];
    let flag = |flag: Global| global(flag) != Fixed::zero();
    bodies.world = numbers.world();
    bodies.new_joint = numbers.joint(0);
    bodies.editor = Editor {
        is_paused: flag(Global::IsPaused),
        has_selected: flag(Global::HasSelected),
        speed: global(Global::Speed),
        aim: global(Global::Aim),
        random: global(Global::Random),
    };
    bodies.newcomer = Some(Body::from_fields(numbers.records[MAX_BODIES])).filter(is_sound);
}

fn joint_fields(joint: Option<Joint>) -> [Fixed; JOINT_FIELDS] {
    joint.map(|joint| joint.fields()).unwrap_or_default()
}

/// Returns the patches that write an arrival into the newcomer's record, the new joint's, the grab's and the settings.
pub fn patches(Arrival { body, joint, grab, settings }: &Arrival) -> Vec<Patch> {
    let joints = RECORDS * FIELDS + GLOBALS;
    let records = [
        body.map(|body| (MAX_BODIES * FIELDS, body.fields().to_vec())),
        joint.map(|joint| (joints, joint.fields().to_vec())),
        grab.map(|grab| (joints + JOINT_FIELDS, joint_fields(grab).to_vec())),
    ];
    let settings = [Global::Gravity, Global::Bounce, Global::Friction]
        .into_iter()
        .zip(*settings)
        .map(|(global, value)| Some((RECORDS * FIELDS + global as usize, vec![value?])));
    let words = records
        .into_iter()
        .chain(settings)
        .flatten()
        .flat_map(|(first, numbers)| (2 * first..).zip(numbers.into_iter().flat_map(Fixed::words)));
    words.map(|(word, bits)| Patch::new(word, u16::MAX, bits)).collect()
}

fn records_in(key: Fixed) -> [usize; 2] {
    [8, 0].map(|shift| (key.0 >> shift & 0xFF) as usize)
}

fn is_sound(body: &Body) -> bool {
    let is_positive = |number: &Fixed| *number > Fixed::zero();
    body.fields().iter().all(|number| number.exact().abs() <= 1000.0)
        && body.half.iter().chain([&body.density]).all(is_positive)
}

fn describe_body(body: Body) -> String {
    let ([x, y, angle, vx, vy, spin], [width, height]) =
        (motion(body), body.half.map(|half| 2.0 * half.exact()));
    let fixed = if body.is_fixed { "fixed " } else { "" };
    format!(
        "{fixed}{width}x{height} {} at ({x}, {y}), angle {angle}, velocity ({vx}, {vy}), spin {spin}",
        shape(body)
    )
}

fn describe_impulse([key, parts @ ..]: [Fixed; IMPULSE_FIELDS]) -> String {
    let [first, second] = records_in(key).map(|record| {
        record.checked_sub(WALLS.len()).map_or(format!("wall {record}"), |body| format!("body {body}"))
    });
    let [near, far, across] = parts.map(Fixed::exact);
    format!("{first} with {second}: impulses {near:.5} and {far:.5} along the normal, and {across:.5} across")
}

fn others_differ(model: &Numbers, rtl: &Numbers) -> Difference {
    let both = [model, rtl];
    let (kind, first, [expected, found]) = if let Some(first) =
        (0..MAX_CONTACTS).find(|at| model.impulses[*at] != rtl.impulses[*at])
    {
        ("contact", first, both.map(|numbers| describe_impulse(numbers.impulses[first])))
    } else if let Some(record) = (0..JOINT_RECORDS).find(|at| model.joints[*at] != rtl.joints[*at]) {
        let (kind, first) =
            record.checked_sub(2).map_or((["new joint", "grab"][record % 2], 0), |joint| ("joint", joint));
        (kind, first, both.map(|numbers| format!("{:.5?}", numbers.joints[record].map(Fixed::exact))))
    } else {
        let first = (0..GLOBALS).find(|at| model.globals[*at] != rtl.globals[*at]).unwrap_or_default();
        ("global", first, both.map(|numbers| numbers.globals[first].exact().to_string()))
    };
    let text =
        format!("the bodies agree, but {kind} {first} differs\n    model   {expected}\n    RTL     {found}");
    Difference::new(kind, text).with("first", first).between(expected, found).in_cycle(STEP_CYCLE)
}
