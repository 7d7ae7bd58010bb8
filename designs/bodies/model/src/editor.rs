//! What the keys do.

use bodies_facts::editor::{
    BALL, BALL_VELOCITY, Command, KEYS, MOVE_STEP, NEW_BODY, PYRAMID_CORNER, PYRAMID_PITCH, PYRAMID_ROWS,
    PYRAMID_SIDE, RANDOM_STEP, SIZE_STEP, STIR, TURN_STEP,
};
use bodies_facts::{MAX_BODIES, SIZES};
use sandgate_base::Key;

use super::body::{Body, heading, wrapped};
use super::real::{Fixed, Real};
use super::world::World;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Editor {
    pub is_paused: bool,
    /// The last body is new, and takes the keys.
    pub has_selected: bool,
    pub speed: Fixed,
    /// Degrees clockwise from the right.
    pub aim: Fixed,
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
                world.impulses.clear();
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
            _ => {
                if let Some(body) = world.bodies.last_mut().filter(|_| self.has_selected) {
                    *body = self.changed(*body, command);
                }
            }
        }
    }

    /// Nothing happens if the world is full.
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

    /// From 0 to under 1.
    fn draw(&mut self) -> Fixed {
        self.random = (self.random * Fixed::of(RANDOM_STEP[0]) + Fixed::of(RANDOM_STEP[1])).fraction();
        self.random
    }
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
