//! The editor, which obeys the keys. It also builds the world after a reset, by playing itself the first four commands.

use bodies_facts::editor::{
    BALL, BALL_VELOCITY, Command, MOVE_STEP, NEW_BODY, PYRAMID_CORNER, PYRAMID_PITCH, PYRAMID_ROWS,
    PYRAMID_SIDE, RANDOM_STEP, SIZE_STEP, STIR, TURN_STEP,
};
use bodies_facts::memory::{
    FIELDS, FIRST_BODY, FIRST_GLOBAL, FIRST_IMPULSE, Field, GRAB, Global, IMPULSE, IMPULSE_FIELDS, NEW_JOINT,
    NEWCOMER, RECORD,
};
use bodies_facts::{BOUNCE, FRICTION, GRAVITY, INSIDE, MAX_BODIES, MAX_CONTACTS, MAX_JOINTS, SIZES, WALLS};

use super::geometry::{axis, extent, heading, wrapped};
use super::join;
use super::records::{after, each, each_body, global, set_global};
use crate::keys::KEYS_PER_FRAME;
use crate::microcode::{Assembler, Value};
use crate::ports::{GET_COMMAND, GET_RESTARTS, GET_TEST_OVER, PUT_NEXT_KEY};

pub struct Edited<'a> {
    /// Set if the frame is to take no step.
    pub has_paused: Value<'a>,
    /// The most cycles of the work that is done only once in a frame, and only in one that takes no step.
    pub at_restart: usize,
    /// The most cycles of such work for each key.
    pub for_each_key: usize,
    /// The most cycles that it takes to make a scene's joint.
    pub admitting: usize,
}

pub fn edit(code: &Assembler) -> Edited<'_> {
    let (restarts, zero) = (code.get(GET_RESTARTS), code.constant(0.0));
    let mut at_restart = code.apart(|| code.when(restarts.is_set(), || forget(code)));
    let newcomer: [Value; FIELDS] = std::array::from_fn(|field| zero.load(NEWCOMER + field));
    let address = code.constant(NEWCOMER as f64);
    wipe(code, [address, address + FIELDS as f64], FIELDS);
    let has_come = restarts.is_set().pick(0.0, newcomer[Field::HalfWidth as usize]);
    code.when(has_come.is_set(), || add(code, newcomer, zero));

    let has_paused = code.variable(global(code, Global::IsPaused) + code.get(GET_TEST_OVER));
    let (command, mut for_each_key) = (code.variable(0.0), 0);
    let mut admitting = 0;
    let next = || {
        // The joint is the scene's before the first key, and after that the last key's.
        let is_waiting = restarts.is_set().pick(0.0, zero.load(NEW_JOINT)).is_set();
        code.when(is_waiting, || admitting = code.apart(|| join::admit(code)));
        code.put(PUT_NEXT_KEY, zero);
        let scripted = command.below(number(Command::Resume)).pick(command + 1.0, 0.0);
        command.set(restarts.is_set().pick(scripted, code.get(GET_COMMAND)));
        command.is_set()
    };
    code.repeat(KEYS_PER_FRAME as usize, next, || {
        let is = |which| command.if_same(number(which), 1.0, 0.0);
        let [resumes, throws] = [Command::Resume, Command::Ball].map(is);
        let is_paused = resumes.is_set().pick(0.0, global(code, Global::IsPaused).max(is(Command::Pause)));
        set_global(code, Global::IsPaused, is_paused);
        has_paused.step(is_paused);

        let [clears, builds, stirs, is_circle] =
            [Command::Clear, Command::Pyramid, Command::Stir, Command::NewCircle].map(is);
        let [empties, builds, stirs, is_new] =
            [clears + builds, builds, stirs, is(Command::NewBox) + is_circle].map(|flag| flag * is_paused);
        let (was_selected, is_pin) = (global(code, Global::HasSelected), is(Command::Pin));
        let joins = (is_pin + is(Command::Rod)) * was_selected;
        let has_selected = (resumes + empties + stirs + joins).is_set().pick(0.0, was_selected);
        set_global(code, Global::HasSelected, has_selected);
        code.when((is_new + throws).is_set(), || {
            let [x, y, half] = [0, 1, 2].map(|part| throws.is_set().pick(BALL[part], NEW_BODY[part]));
            let [vx, vy] = BALL_VELOCITY.map(|speed| throws * speed);
            add(
                code,
                [x, y, zero, vx, vy, zero, half, half, is_circle + throws, zero, code.constant(1.0)],
                is_new,
            );
        });
        for_each_key = code.apart(|| {
            code.when(empties.is_set(), || at_restart += empty(code));
            code.when(builds.is_set(), || pyramid(code));
            let changes = command.below(number(Command::Left)).pick(0.0, has_selected);
            code.when(changes.is_set(), || change(code, command));
        });
        for_each_key = for_each_key.max(code.apart(|| code.when(stirs.is_set(), || stir(code))));
        for_each_key =
            for_each_key.max(code.apart(|| code.when(joins.is_set(), || join::the_last_body(code, is_pin))));
    });
    Edited { has_paused, at_restart, for_each_key: for_each_key + admitting, admitting }
}

fn number(command: Command) -> f64 {
    f64::from(command as u8)
}

/// Sets up the globals and the walls. The SRAM may hold anything after a reset, so this marks the lists as full, and
/// the command that builds the pyramid then wipes all of them.
fn forget(code: &Assembler) {
    let zero = code.constant(0.0);
    wipe(code, [zero, code.constant(FIRST_BODY as f64)], FIRST_BODY);
    wipe(code, [FIRST_GLOBAL, FIRST_GLOBAL + RECORD].map(|address| code.constant(address as f64)), RECORD);
    for (which, value) in [
        (Global::Bodies, MAX_BODIES as f64),
        (Global::Joints, MAX_JOINTS as f64),
        (Global::Impulses, MAX_CONTACTS as f64),
        (Global::Gravity, GRAVITY),
        (Global::Bounce, BOUNCE),
        (Global::Friction, FRICTION),
    ] {
        set_global(code, which, code.constant(value));
    }
    for (wall, [x, y, width, height]) in WALLS.into_iter().enumerate() {
        let fields = [
            (Field::X, x),
            (Field::Y, y),
            (Field::HalfWidth, width),
            (Field::HalfHeight, height),
            (Field::IsFixed, 1.0),
        ];
        fields.into_iter().for_each(|(field, value)| zero.store(wall * RECORD + field as usize, value));
    }
}

/// Writes zeros from one address to before another, which is at most `most` further on.
fn wipe<'a>(code: &'a Assembler, range: [Value<'a>; 2], most: usize) {
    each(code, range, 1, most, |address| address.store(0, 0.0));
}

/// Adds a body, unless the world is full.
fn add<'a>(code: &'a Assembler, fields: [Value<'a>; FIELDS], selects: Value<'a>) {
    let count = global(code, Global::Bodies);
    code.when(count.below(MAX_BODIES as f64), || {
        after(count).write(fields);
        set_global(code, Global::Bodies, count + 1.0);
        set_global(code, Global::HasSelected, selects);
        [Global::Speed, Global::Aim]
            .into_iter()
            .for_each(|which| set_global(code, which, code.constant(0.0)));
    });
}

/// Removes every body and joint. Gives the cycles that wiping the impulses and the joints takes, which only a frame's first
/// such command can need in full.
fn empty(code: &Assembler) -> usize {
    let zero = code.constant(0.0);
    each_body(code, |body| body.write([zero; FIELDS]));
    set_global(code, Global::Bodies, zero);
    code.apart(|| {
        keep_impulses(code, zero);
        let end = global(code, Global::Joints).mul_add(RECORD as f64, (GRAB + RECORD) as f64);
        wipe(code, [code.constant(NEW_JOINT as f64), end], (2 + MAX_JOINTS) * RECORD);
        set_global(code, Global::Joints, zero);
    })
}

/// Wipes the list of impulses from this address on, and counts those before it.
pub fn keep_impulses<'a>(code: &'a Assembler, end: Value<'a>) {
    let old_end = global(code, Global::Impulses) * IMPULSE as f64;
    set_global(code, Global::Impulses, end * (1.0 / IMPULSE as f64));
    each(code, [end, old_end], IMPULSE, MAX_CONTACTS, |impulse| {
        (0..IMPULSE_FIELDS).for_each(|field| impulse.store(FIRST_IMPULSE + field, 0.0));
    });
}

/// Builds the pyramid. The world must be empty, with its records all zeros.
fn pyramid(code: &Assembler) {
    let (count, rows) = (code.variable(0.0), code.constant(PYRAMID_ROWS as f64));
    each(code, [code.constant(0.0), rows], 1, PYRAMID_ROWS, |row| {
        // The rows are this long on average.
        each(code, [row, rows], 1, PYRAMID_ROWS.div_ceil(2), |place| {
            let (body, half) = (after(count), code.constant(PYRAMID_SIDE / 2.0));
            body.set(Field::X, row.mul_add(-0.5, place).mul_add(PYRAMID_PITCH, PYRAMID_CORNER[0]));
            body.set(Field::Y, row.mul_add(-PYRAMID_SIDE, PYRAMID_CORNER[1]));
            body.set(Field::HalfWidth, half);
            body.set(Field::HalfHeight, half);
            body.set(Field::Density, code.constant(1.0));
            count.step(1.0);
        });
    });
    set_global(code, Global::Bodies, count);
}

fn stir(code: &Assembler) {
    let random = code.variable(global(code, Global::Random));
    each_body(code, |body| {
        code.when(!body.get(Field::IsFixed).is_set(), || {
            for field in [Field::Vx, Field::Vy] {
                random.set(random.mul_add(RANDOM_STEP[0], RANDOM_STEP[1]).and(1.0 - 1.0 / 65_536.0));
                body.set(field, random.mul_add(2.0 * STIR, -STIR));
            }
        });
    });
    set_global(code, Global::Random, random);
}

/// Applies a command to the last body.
fn change<'a>(code: &'a Assembler, command: Value<'a>) {
    let body = after(global(code, Global::Bodies) - 1.0);
    // Each of these commands is followed by its opposite.
    let way =
        |less: Command| command.if_same(number(less), -1.0, (command - 1.0).if_same(number(less), 1.0, 0.0));
    let (is_circle, was_fixed, [width, height]) =
        (body.get(Field::IsCircle), body.get(Field::IsFixed), body.half());

    let growth = way(Command::Smaller);
    let widening = growth + is_circle.is_set().pick(0.0, way(Command::Narrower));
    let half = [(widening, width), (growth, height)]
        .map(|(way, half)| way.mul_add(SIZE_STEP, half).between(SIZES.map(|size| size / 2.0)));
    let angle = wrapped(way(Command::TurnBack).mul_add(TURN_STEP, body.get(Field::Angle)));
    let is_fixed = command.if_same(number(Command::Fix), was_fixed.mul_add(-1.0, 1.0), was_fixed);
    let (at, extent) = (body.at(), extent(axis(heading(angle), is_circle), half));
    let [x, y] = [(0, Command::Left), (1, Command::Up)].map(|(part, less)| {
        let room = [extent[part] + INSIDE[part][0], extent[part].mul_add(-1.0, INSIDE[part][1])];
        way(less).mul_add(MOVE_STEP, at[part]).between(room)
    });

    let aim = wrapped(way(Command::AimBack).mul_add(TURN_STEP, global(code, Global::Aim)));
    let digit = command - number(Command::Speed);
    let speed = digit.below(0.0).pick(global(code, Global::Speed), digit);
    let launch = is_fixed.is_set().pick(0.0, speed);
    let [vx, vy] = heading(aim).map(|part| part * launch);
    let fields = [
        Field::X,
        Field::Y,
        Field::Angle,
        Field::Vx,
        Field::Vy,
        Field::HalfWidth,
        Field::HalfHeight,
        Field::IsFixed,
    ];
    fields
        .into_iter()
        .zip([x, y, angle, vx, vy, half[0], half[1], is_fixed])
        .for_each(|(field, value)| body.set(field, value));
    set_global(code, Global::Aim, aim);
    set_global(code, Global::Speed, speed);
}
