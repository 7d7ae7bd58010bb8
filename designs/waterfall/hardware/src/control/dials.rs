use sandgate_base::geometry::{HEIGHT, WIDTH};
use sandgate_hdl::kit::*;
use waterfall_facts::controls::{self, Command};
use waterfall_facts::{Settings, WHOLE};

use super::commands::COMMANDS;
use super::dial::Dial;
use crate::buses::RectOut;

const RIGHT: usize = Command::Right as usize;
const UP: usize = Command::Up as usize;
const DOWN: usize = Command::Down as usize;
const LEFT: usize = Command::Left as usize;
const MOVE_STEP: i64 = controls::MOVE_STEP as i64;
const MOVE_BACK: i64 = -MOVE_STEP;
const LAST_X: u64 = WIDTH as u64 - 1;
const LAST_Y: u64 = HEIGHT as u64 - 1;
const USUAL_X: u64 = Settings::DEFAULT.bar.left as u64;
const USUAL_Y: u64 = Settings::DEFAULT.bar.top as u64;

/// The dials that have a pair of keys.
const FLOW: usize = 0;
const GRAVITY: usize = 1;
const BOUNCE_X: usize = 2;
const BOUNCE_Y: usize = 3;
/// The bar's size is kept as the distance from its first pixel to its last.
const SPAN_X: usize = 4;
const SPAN_Y: usize = 5;
const KEYED: usize = 6;

/// Each dial's name, the command that turns it down, and its usual value, its step and its limit.
const TABLE: [(&str, Command, [i32; 3]); KEYED] = {
    let Settings { flow, gravity, bounce, bar, .. } = Settings::DEFAULT;
    [
        ("flow", Command::LessFlow, [flow, controls::FLOW_STEP, controls::MAX_FLOW]),
        ("gravity", Command::LessGravity, [gravity, controls::GRAVITY_STEP, controls::MAX_GRAVITY]),
        ("bounce x", Command::LessBounce, [bounce[0], controls::BOUNCE_STEP, WHOLE]),
        ("bounce y", Command::LessBounce, [bounce[1], controls::BOUNCE_STEP, WHOLE]),
        ("span x", Command::Narrower, [bar.right - bar.left, controls::SIZE_STEP, LAST_X as i32]),
        ("span y", Command::Thinner, [bar.bottom - bar.top, controls::SIZE_STEP, LAST_Y as i32]),
    ]
};

/// The settings that a player can change, as they are wanted for the next frame.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Dials {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle to put every setting back as it is at power-up.
    pub restore: Signal<In, Bit>,
    /// A bit for each command, which is high for one cycle to carry it out.
    pub given: Signal<In, Bits<COMMANDS>>,
    /// High for one cycle in each frame, to move the bar a step in each of `ways`. That also brings it back on to the
    /// screen if it has grown beyond an edge.
    pub nudge: Signal<In, Bit>,
    /// The directions that are held: from the lowest bit, right, up, down and left.
    pub ways: Signal<In, Bits<4>>,
    /// High for one cycle to move the bar with the mouse.
    pub mouse_moved: Signal<In, Bit>,
    /// How many pixels to move it to the right.
    pub mouse_dx: Signal<In, Signed<9>>,
    /// How many pixels to move it up.
    pub mouse_dy: Signal<In, Signed<9>>,
    /// The most particles that are born in one frame.
    pub flow: Signal<Out, Bits<13>>,
    /// The speed that a particle gains in each frame, in 512ths of a pixel a frame.
    pub gravity: Signal<Out, Bits<13>>,
    /// The share of its speed that a particle keeps off an upright face, in 4,096ths.
    pub bounce_x: Signal<Out, Bits<13>>,
    /// The same, off a level face.
    pub bounce_y: Signal<Out, Bits<13>>,
    /// The bar. A move shows here after two cycles, and a change to any other setting after one.
    pub bar: RectOut,
    keyed: [Dial; KEYED],
    /// For each dial, a mask of the command that turns it down. The next command turns it up.
    lower: [Const<Bits<COMMANDS>>; KEYED],
    usual: [Const<Bits<13>>; KEYED],
    step: [Const<Signed<10>>; KEYED],
    most: [Const<Bits<13>>; KEYED],
    x: Dial,
    y: Dial,
    moving: Reg<Bit>,
    dx: Reg<Signed<10>>,
    dy: Reg<Signed<10>>,
    steps: Signal<Local, Bits<4>>,
}
module!(Dials as "Setting_Dials", RIGHT, UP, DOWN, LEFT, MOVE_STEP, MOVE_BACK, LAST_X, LAST_Y, USUAL_X, USUAL_Y, FLOW,
    GRAVITY, BOUNCE_X, BOUNCE_Y, SPAN_X, SPAN_Y, KEYED);

impl Dials {
    pub fn new() -> Self {
        let label =
            |kind: &str, name: &str| Note::Label(format!("{kind}_{name}").replace(' ', "_").to_uppercase());
        let column = |kind, at: usize| {
            TABLE.map(|(name, _, row)| Const::noted((row[at] as u32).to_bits(), label(kind, name)))
        };
        Self {
            keyed: TABLE.map(|(name, ..)| Dial::holding(name)),
            lower: TABLE
                .map(|(name, command, _)| Const::noted(bits(1 << command as u64), label("lower", name))),
            usual: column("usual", 0),
            step: TABLE.map(|(name, _, [_, step, _])| Const::noted(signed(step.into()), label("step", name))),
            most: column("most", 2),
            x: Dial::holding("bar x"),
            y: Dial::holding("bar y"),
            ..Self::default()
        }
    }
}

impl Logic for Dials {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, x, y);
        for i in 0..KEYED {
            self.keyed[i].clock.next = self.clock.val();
            self.keyed[i].restore.next = self.restore.val();
            self.keyed[i].usual.next = self.usual[i].val();
            self.keyed[i].most.next = self.most[i].val();
            self.keyed[i].turn.next =
                ((self.given.val() | self.given.val() >> 1) & self.lower[i].val()).any();
            self.keyed[i].by.next = self.step[i].val();
            if (self.given.val() & self.lower[i].val()).any() {
                self.keyed[i].by.next = -self.step[i].val();
            }
        }
        self.flow.next = self.keyed[FLOW].value.val();
        self.gravity.next = self.keyed[GRAVITY].value.val();
        self.bounce_x.next = self.keyed[BOUNCE_X].value.val();
        self.bounce_y.next = self.keyed[BOUNCE_Y].value.val();

        self.x.restore.next = self.restore.val();
        self.y.restore.next = self.restore.val();
        self.x.usual.next = USUAL_X.into();
        self.y.usual.next = USUAL_Y.into();
        self.x.most.next =
            bit_cast::<13, 10>(!self.keyed[SPAN_X].value.val().get_bits::<10>(0) + (LAST_X + 1));
        self.y.most.next = bit_cast::<13, 9>(!self.keyed[SPAN_Y].value.val().get_bits::<9>(0) + (LAST_Y + 1));
        self.x.turn.next = self.moving.q.val();
        self.y.turn.next = self.moving.q.val();
        self.x.by.next = self.dx.q.val();
        self.y.by.next = self.dy.q.val();
        self.bar.left.next = self.x.value.val().get_bits::<10>(0);
        self.bar.top.next = bit_cast::<10, 9>(self.y.value.val().get_bits::<9>(0));
        self.bar.right.next = self.bar.left.val() + self.keyed[SPAN_X].value.val().get_bits::<10>(0);
        self.bar.bottom.next = bit_cast::<10, 9>(
            self.y.value.val().get_bits::<9>(0) + self.keyed[SPAN_Y].value.val().get_bits::<9>(0),
        );

        self.moving.d.next =
            self.mouse_moved.val() || self.nudge.val() || self.given.val().get_bits::<4>(0).any();
        self.steps.next = self.given.val().get_bits::<4>(0);
        if self.nudge.val() {
            self.steps.next = self.ways.val();
        }
        self.dx.d.next = 0.into();
        self.dy.d.next = 0.into();
        if self.mouse_moved.val() {
            self.dx.d.next = bit_cast_exact(self.mouse_dx.val()).get_bits::<10>(0);
            self.dy.d.next = -bit_cast_exact(self.mouse_dy.val()).get_bits::<10>(0);
        } else if self.steps.val().any() {
            if self.steps.val().get_bit(RIGHT) && !self.steps.val().get_bit(LEFT) {
                self.dx.d.next = MOVE_STEP.into();
            } else if self.steps.val().get_bit(LEFT) && !self.steps.val().get_bit(RIGHT) {
                self.dx.d.next = MOVE_BACK.into();
            }
            if self.steps.val().get_bit(DOWN) && !self.steps.val().get_bit(UP) {
                self.dy.d.next = MOVE_STEP.into();
            } else if self.steps.val().get_bit(UP) && !self.steps.val().get_bit(DOWN) {
                self.dy.d.next = MOVE_BACK.into();
            }
        }
    }
}
