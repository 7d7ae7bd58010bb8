//! Where the bodies lie in the SRAM: a record for each and one for the newcomer, the globals, and the impulses.

use bodies_facts::memory::{
    FIELDS, FIRST_BODY, FIRST_GLOBAL, FIRST_IMPULSE, GLOBALS, Global, IMPULSE, IMPULSE_FIELDS, NEWCOMER,
    RECORD,
};
use bodies_facts::{MAX_BODIES, MAX_CONTACTS, WALLS};
use bodies_model::{Bodies, Body, Editor, Fixed, Impulse, Pair, Real, World, picture};
use sandgate::geometry::Point;
use sandgate::{Difference, Layout, Patch, Region, State, Waves};

use super::table::{self, motion, shape};

const RECORDS: usize = MAX_BODIES + 1;
/// A cycle of the frame at which the engine has prepared the renderer's shapes and is about to step the physics.
const STEP_CYCLE: u32 = 20_000;

pub struct Records;

/// A state's memory as numbers. Faulty hardware may have left anything in it.
struct Numbers {
    records: Vec<[Fixed; FIELDS]>,
    globals: Vec<Fixed>,
    impulses: Vec<[Fixed; IMPULSE_FIELDS]>,
}

impl Numbers {
    fn of(state: &State) -> Self {
        let numbers: Vec<Fixed> =
            state.memory.as_chunks().0.iter().map(|words| Fixed::from_words(*words)).collect();
        let (records, rest) = numbers.split_at(RECORDS * FIELDS);
        let (globals, impulses) = rest.split_at(GLOBALS);
        Self {
            records: records.as_chunks().0.to_vec(),
            globals: globals.to_vec(),
            impulses: impulses.as_chunks().0.to_vec(),
        }
    }

    fn bodies(&self) -> Vec<Body> {
        let count = (self.globals[Global::Bodies as usize].exact() as usize).min(MAX_BODIES);
        self.records[..count].iter().copied().map(Body::from_fields).collect()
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
            (FIRST_IMPULSE, MAX_CONTACTS, IMPULSE_FIELDS, IMPULSE),
        ]
        .map(region)
        .into()
    }

    /// The scratch space is the derived part of each record, the editor's pointer, and each impulse's fourth number.
    fn scratch(&self) -> Vec<Region> {
        [
            (FIELDS, WALLS.len() + RECORDS, RECORD - FIELDS, RECORD),
            (NEWCOMER + RECORD, 1, RECORD, 0),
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
        let [model_picture, rtl_picture] = [expected, found].map(|numbers| {
            picture(&Vec::from_iter(numbers.bodies().into_iter().filter(is_drawable)), &Editor::default())
        });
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

pub fn pack(Bodies { world, editor, newcomer, .. }: &Bodies) -> Vec<u16> {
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
    ];
    let impulse = |Impulse { pair, point, parts }: &Impulse| {
        let key = usize::from(pair.both_move) << 17 | pair.bodies[0] << 9 | pair.bodies[1] << 1 | point;
        [Fixed(key as i32), parts[0], parts[1]]
    };
    padded(world.bodies.iter().flat_map(Body::fields).collect(), MAX_BODIES * FIELDS)
        .chain(newcomer.unwrap_or_default().fields())
        .chain(globals)
        .chain(padded(world.impulses.iter().flat_map(impulse).collect(), MAX_CONTACTS * IMPULSE_FIELDS))
        .flat_map(Fixed::words)
        .collect()
}

/// Reads a state's memory into `bodies`, as the inverse of [`pack`]. It leaves out any body that no update could have
/// made.
pub fn unpack(state: &State, bodies: &mut Bodies) {
    let numbers = Numbers::of(state);
    let global = |global: Global| numbers.globals[global as usize];
    let flag = |flag: Global| global(flag) != Fixed::zero();
    let is_sound = |body: &Body| is_drawable(body) && body.half.iter().all(|half| *half > Fixed::zero());
    let impulse = |&[key, normal, tangent]: &[Fixed; IMPULSE_FIELDS]| Impulse {
        pair: Pair { both_move: key.0 >> 17 & 1 == 1, bodies: records_in(key) },
        point: key.0 as usize & 1,
        parts: [normal, tangent],
    };
    bodies.world = World {
        gravity: global(Global::Gravity),
        bounce: global(Global::Bounce),
        friction: global(Global::Friction),
        bodies: numbers.bodies().into_iter().filter(is_sound).collect(),
        impulses: numbers
            .impulses
            .iter()
            .take(global(Global::Impulses).exact() as usize)
            .map(impulse)
            .collect(),
        is_crowded: flag(Global::IsCrowded),
    };
    bodies.editor = Editor {
        is_paused: flag(Global::IsPaused),
        has_selected: flag(Global::HasSelected),
        speed: global(Global::Speed),
        aim: global(Global::Aim),
        random: global(Global::Random),
    };
    bodies.newcomer = Some(Body::from_fields(numbers.records[MAX_BODIES])).filter(is_sound);
}

pub fn newcomer_patches(body: &Body) -> Vec<Patch> {
    let words = body.fields().into_iter().flat_map(Fixed::words);
    (2 * MAX_BODIES * FIELDS..).zip(words).map(|(word, bits)| Patch::new(word, u16::MAX, bits)).collect()
}

fn records_in(key: Fixed) -> [usize; 2] {
    [9, 1].map(|shift| (key.0 >> shift & 0xFF) as usize)
}

fn is_drawable(body: &Body) -> bool {
    body.fields().iter().all(|number| number.exact().abs() <= 1000.0)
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

fn describe_impulse([key, normal, tangent]: [Fixed; IMPULSE_FIELDS]) -> String {
    let [first, second] = records_in(key).map(|record| {
        record.checked_sub(WALLS.len()).map_or(format!("wall {record}"), |body| format!("body {body}"))
    });
    format!(
        "{first} with {second}, point {}: impulse {:.5} along the normal and {:.5} across",
        key.0 & 1,
        normal.exact(),
        tangent.exact()
    )
}

fn others_differ(model: &Numbers, rtl: &Numbers) -> Difference {
    let (kind, first, [expected, found]) = match (0..MAX_CONTACTS)
        .find(|at| model.impulses[*at] != rtl.impulses[*at])
    {
        Some(first) => {
            ("contact", first, [model, rtl].map(|numbers| describe_impulse(numbers.impulses[first])))
        }
        None => {
            let first = (0..GLOBALS).find(|at| model.globals[*at] != rtl.globals[*at]).unwrap_or_default();
            ("global", first, [model, rtl].map(|numbers| numbers.globals[first].exact().to_string()))
        }
    };
    let text =
        format!("the bodies agree, but {kind} {first} differs\n    model   {expected}\n    RTL     {found}");
    Difference::new(kind, text).with("first", first).between(expected, found).in_cycle(STEP_CYCLE)
}
