//! The editor, which carries out the keys' commands.

use bodies_facts::editor::{
    BALL, BALL_VELOCITY, Command, KEYS, MOVE_STEP, NEW_BODY, PYRAMID_CORNER, PYRAMID_PITCH, PYRAMID_ROWS,
    PYRAMID_SIDE, RANDOM_STEP, SIZE_STEP, STIR, TURN_STEP,
};
use bodies_facts::memory::Kind;
use bodies_facts::{INSIDE, MAX_BODIES, SIZES, WALLS};
use sandgate_base::Key;

use super::body::{Body, heading, wrapped};
use super::joint::Joint;
use super::real::{Fixed, Real};
use super::world::World;

/// What the editor remembers between keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Editor {
    /// Whether the physics is stopped. Most commands work only in a pause.
    pub is_paused: bool,
    /// Whether the world's last body is selected, so that the keys move and shape it.
    pub has_selected: bool,
    /// The selected body's speed, from 0 to 9 pixels a frame.
    pub speed: Fixed,
    /// The direction of the selected body's velocity, in degrees clockwise from the right, from 0 to under 360.
    pub aim: Fixed,
    /// The random generator's last number, from 0 to under 1.
    pub random: Fixed,
}

impl Editor {
    pub(super) fn press(&mut self, key: Key, world: &mut World) {
        if let Some((_, command)) = KEYS.iter().find(|(name, _)| *name == key.name()) {
            self.obey(*command, world);
        } else if let Ok(digit) = key.name().parse::<u8>()
            && self.has_selected
        {
            self.speed = Fixed::of(digit.into());
            self.obey(Command::Speed, world);
        }
    }

    pub(super) fn obey(&mut self, command: Command, world: &mut World) {
        let round =
            |[x, y, radius]: [f64; 3], is_circle| Body { is_circle, ..Body::new([x, y, radius, radius]) };
        match command {
            Command::Pause => self.is_paused = true,
            Command::Resume => (self.is_paused, self.has_selected) = (false, false),
            Command::Ball => {
                self.add(Body { velocity: BALL_VELOCITY.map(Fixed::of), ..round(BALL, true) }, false, world)
            }
            _ if !self.is_paused => {}
            Command::Clear | Command::Pyramid => {
                world.bodies = if command == Command::Pyramid { pyramid() } else { Vec::new() };
                (world.joints, world.grab, world.impulses) = Default::default();
                self.has_selected = false;
            }
            Command::Stir => {
                for body in world.bodies.iter_mut().filter(|body| !body.is_fixed) {
                    body.velocity = [(); 2].map(|()| self.draw() * Fixed::of(2.0 * STIR) - Fixed::of(STIR));
                }
                self.has_selected = false;
            }
            Command::NewBox | Command::NewCircle => {
                self.add(round(NEW_BODY, command == Command::NewCircle), true, world)
            }
            Command::Pin | Command::Rod => {
                if std::mem::take(&mut self.has_selected) {
                    join_the_last(command, world);
                }
            }
            _ => {
                if let Some(body) = world.bodies.last_mut().filter(|_| self.has_selected) {
                    *body = self.changed(*body, command);
                }
            }
        }
    }

    /// Adds a body, and selects it if `selects` is set. Nothing happens if the world is full.
    pub(super) fn add(&mut self, body: Body, selects: bool, world: &mut World) {
        if world.bodies.len() < MAX_BODIES {
            world.bodies.push(body);
            (self.has_selected, self.speed, self.aim) = (selects, Fixed::zero(), Fixed::zero());
        }
    }

    fn changed(&mut self, mut body: Body, command: Command) -> Body {
        let by = |less: Command, more: Command, step: f64| {
            Fixed::of(step * (f64::from(command == more) - f64::from(command == less)))
        };
        body.at[0] = body.at[0] + by(Command::Left, Command::Right, MOVE_STEP);
        body.at[1] = body.at[1] + by(Command::Up, Command::Down, MOVE_STEP);
        let widening =
            if body.is_circle { Fixed::zero() } else { by(Command::Narrower, Command::Wider, SIZE_STEP) };
        let [width, height] = body.half.map(|half| half + by(Command::Smaller, Command::Larger, SIZE_STEP));
        body.half =
            [width + widening, height].map(|half| half.between(SIZES.map(|size| Fixed::of(size / 2.0))));
        body.angle = wrapped(body.angle + by(Command::TurnBack, Command::Turn, TURN_STEP));
        body.is_fixed ^= command == Command::Fix;
        self.aim = wrapped(self.aim + by(Command::AimBack, Command::Aim, TURN_STEP));
        body.velocity =
            heading(self.aim).map(|part| if body.is_fixed { Fixed::zero() } else { part * self.speed });
        body.inside_walls()
    }

    /// Returns the next random number, from 0 to under 1.
    fn draw(&mut self) -> Fixed {
        self.random = (self.random * Fixed::of(RANDOM_STEP[0]) + Fixed::of(RANDOM_STEP[1])).fraction();
        self.random
    }
}

fn join_the_last(command: Command, world: &mut World) {
    let Some((last, others)) = world.bodies.split_last() else { return };
    let (kind, other) = match command {
        Command::Pin => (Kind::Pin, others.iter().rposition(|body| body.covers(last.at))),
        _ => (Kind::Rod, others.len().checked_sub(1)),
    };
    // A rod that has no body to go to hangs from the ceiling.
    let at = [last.at[0], if kind == Kind::Pin { last.at[1] } else { Fixed::of(INSIDE[1][0]) }];
    world.join(Joint::new(
        kind,
        [other.map_or(0, |body| WALLS.len() + body), WALLS.len() + others.len()],
        at,
    ));
}

fn pyramid() -> Vec<Body> {
    let places = (0..PYRAMID_ROWS)
        .flat_map(|row| (0..PYRAMID_ROWS - row).map(move |place| (row as f64, place as f64)));
    let ([x, y], half) = (PYRAMID_CORNER, PYRAMID_SIDE / 2.0);
    places
        .map(|(row, place)| {
            Body::new([x + (place + row / 2.0) * PYRAMID_PITCH, y - row * PYRAMID_SIDE, half, half])
        })
        .collect()
}
