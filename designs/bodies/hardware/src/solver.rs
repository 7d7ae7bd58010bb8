mod contacts;
mod impulse;
mod lane;
mod row;
mod speed_part;
mod speeds;

use bodies_facts::{BOUNCE_PASSES, MAX_BODIES, MAX_CONTACTS, SUBSTEPS};
use sandgate_hdl::kit::*;

use self::contacts::Contacts;
use self::impulse::SolverImpulse;
use self::row::SolverRow;
use self::speeds::Speeds;
use super::ports::{PUT_JOB, PutIn};

/// What the microcode can ask of the solver. The first four pass over the contacts, and the last two over the bodies.
#[derive(Clone, Copy)]
pub enum Job {
    /// Applies each contact's impulse from the last frame.
    WarmStart,
    /// Solves the contacts as stiff springs, which push overlapping bodies apart.
    Push,
    /// Solves them without the springs, which takes that push back out of the speeds.
    Relax,
    /// Parts the bodies that have met, at their speeds of rebound.
    Bounce,
    /// Adds each body's speed to its travel.
    Move,
    /// Changes each speed again by what the last substep did. That is the next substep's gravity and warm start in one.
    Repeat,
}

const MOVE: u64 = Job::Move as u64;
const REPEAT: u64 = Job::Repeat as u64;

/// A contact takes one step to be read, four to fetch its bodies, and ten for each of its two rows. Its second body is
/// written back during the next contact's first step.
const READ_CONTACT: u64 = 0;
const READ_FIRST_SUM: u64 = 1;
const READ_SECOND_SUM: u64 = 2;
const READ_FIRST: u64 = 3;
const READ_SECOND: u64 = 4;
const NORMAL: u64 = 5;
const TANGENT: u64 = NORMAL + ROW_STEPS;
const LAST_STEP: u64 = TANGENT + ROW_STEPS - 1;
const ROW_STEPS: u64 = 10;

/// The most cycles that a frame's jobs can take.
pub const FRAME_CYCLES: usize = (1 + 2 * SUBSTEPS + BOUNCE_PASSES) as usize
    * ((LAST_STEP as usize + 1) * MAX_CONTACTS + 2)
    + 2 * SUBSTEPS as usize * (MAX_BODIES + 3);

/// Solves the contacts one at a time, from the last to the first, each on the speeds that the one before left. A
/// contact has two rows, or constraints: the normal keeps its bodies apart, and the tangent is its friction.
///
/// Numbers have 16 bits of fraction. A body's spin is given as its speed round its rim, which is at its radius of
/// gyration.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Solver {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High for one cycle at the start of each frame, to empty the list of contacts.
    pub start: Signal<In, Bit>,
    /// The numbers that the engine puts: the bodies' speeds, the contacts, the jobs and the picks.
    pub put: PutIn,
    /// High from the cycle after a job is put until it is done.
    pub is_busy: Signal<Out, Bit>,
    /// The speed of the body that the engine picked: along x, along y and round the rim, in 28 bits each from the
    /// lowest. It is valid from the cycle after the pick.
    pub speed: Signal<Out, Bits<84>>,
    /// How far that body has moved in this frame, in the same form.
    pub travel: Signal<Out, Bits<84>>,
    /// The impulse along the normal of the contact that the engine picked. It is valid from two cycles after the pick.
    pub normal_impulse: Signal<Out, Bits<22>>,
    /// That contact's impulse along its tangent.
    pub tangent_impulse: Signal<Out, Signed<24>>,
    speeds: Speeds,
    contacts: Contacts,
    row: SolverRow,
    finder: SolverImpulse,
    job: Scratch<Bits<2>>,
    passing: Reg<Bit>,
    step: Reg<Bits<5>>,
    /// How many contacts the pass has still to solve.
    to_go: Scratch<Bits<10>>,
    /// The step within a row, as one bit out of ten.
    stage: Reg<Bits<10>>,
    is_tangent: Reg<Bit>,
    ends_contact: Reg<Bit>,
}
module!(Solver as "Contact_Solver", PUT_JOB, MOVE, REPEAT, READ_CONTACT, READ_FIRST_SUM, READ_SECOND_SUM, READ_FIRST,
    READ_SECOND, NORMAL, TANGENT, LAST_STEP);

impl Solver {
    pub fn new() -> Self {
        Self { speeds: Speeds::new(), contacts: Contacts::new(), ..Self::default() }
    }
}

impl Logic for Solver {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, speeds, contacts, row, finder);
        self.is_busy.next = self.passing.q.val() || self.speeds.is_sweeping.val();
        self.speed.next = self.speeds.speed.val();
        self.travel.next = self.speeds.travel.val();
        self.normal_impulse.next = self.contacts.normal_impulse.val();
        self.tangent_impulse.next = self.contacts.tangent_impulse.val();

        PutIn::link(&mut self.put, &mut self.contacts.put);
        self.contacts.start.next = self.start.val();
        self.contacts.read.next =
            self.passing.q.val() && self.step.q.val() == READ_CONTACT && self.to_go.q.val() != 0;
        self.contacts.number.next = self.to_go.q.val() - 1;
        self.contacts.write_back.next = self.step.q.val() == LAST_STEP;
        self.contacts.new_normal.next = self.finder.normal.val();
        self.contacts.new_tangent.next = self.finder.tangent.val();
        self.contacts.now_met.next = self.finder.now_met.val();

        PutIn::link(&mut self.put, &mut self.speeds.put);
        self.speeds.reset.next = self.reset.val();
        self.speeds.moves.next =
            self.put.port.val() == PUT_JOB && self.put.value.val().get_bits::<3>(16) == MOVE;
        self.speeds.repeats.next =
            self.put.port.val() == PUT_JOB && self.put.value.val().get_bits::<3>(16) == REPEAT;
        self.speeds.read.next = self.step.q.val() >= READ_FIRST_SUM && self.step.q.val() <= READ_SECOND;
        self.speeds.read_body.next = self.contacts.first.val();
        if self.step.q.val() == READ_SECOND_SUM || self.step.q.val() == READ_SECOND {
            self.speeds.read_body.next = self.contacts.second.val();
        }
        self.speeds.write.next = (self.step.q.val() == LAST_STEP && self.contacts.share.val() != 0)
            || (self.ends_contact.q.val() && !self.contacts.share.val().get_bit(16));
        self.speeds.write_body.next = self.contacts.first.val();
        if self.ends_contact.q.val() {
            self.speeds.write_body.next = self.contacts.second.val();
        }
        self.speeds.written.next = self.row.changed.val();

        self.row.takes_travel.next = self.step.q.val() == READ_SECOND_SUM || self.step.q.val() == READ_FIRST;
        self.row.takes_speed.next = self.step.q.val() == READ_SECOND || self.step.q.val() == NORMAL;
        self.row.speed.next = self.speeds.speed.val();
        self.row.travel.next = self.speeds.travel.val();
        self.row.swaps.next = self.stage.q.val().get_bit(1) || self.step.q.val() == TANGENT;
        self.row.kicks.next = self.stage.q.val().get_bits::<2>(8).any();
        self.row.aims_first.next = self.step.q.val() == READ_SECOND_SUM
            || self.step.q.val() == READ_SECOND
            || self.stage.q.val().get_bit(6)
            || self.stage.q.val().get_bit(9);
        self.row.aims_across.next = self.is_tangent.q.val() || self.stage.q.val().get_bit(9);
        self.row.starts_sum.next = self.step.q.val() == READ_SECOND || self.stage.q.val().get_bit(1);
        self.row.share.next = self.contacts.share.val();
        self.row.normal_x.next = self.contacts.normal_x.val();
        self.row.normal_y.next = self.contacts.normal_y.val();
        self.row.levers.next = self.contacts.levers.val();
        self.row.kick.next = self.finder.kick.val();

        PutIn::link(&mut self.put, &mut self.finder.put);
        self.finder.job.next = self.job.q.val();
        self.finder.stage.next = self.stage.q.val();
        self.finder.is_tangent.next = self.is_tangent.q.val();
        self.finder.sum.next = self.row.sum.val();
        self.finder.share.next = self.contacts.share.val();
        self.finder.masses.next = self.contacts.masses.val();
        self.finder.first_gap.next = self.contacts.gap.val();
        self.finder.rebound.next = self.contacts.rebound.val();
        self.finder.has_met.next = self.contacts.has_met.val();
        self.finder.old_normal.next = self.contacts.normal_impulse.val();
        self.finder.old_tangent.next = self.contacts.tangent_impulse.val();

        self.stage.d.next = (self.stage.q.val() << 1)
            .replace_bit(0, self.step.q.val() == NORMAL - 1 || self.step.q.val() == TANGENT - 1);
        self.is_tangent.d.next = self.step.q.val() >= TANGENT - 1 && self.step.q.val() < LAST_STEP;
        self.ends_contact.d.next = self.step.q.val() == LAST_STEP;
        if self.reset.val() {
            self.passing.d.next = false;
            self.step.d.next = READ_CONTACT.into();
        } else if self.put.port.val() == PUT_JOB {
            self.job.d.next = self.put.value.val().get_bits::<2>(16);
            self.passing.d.next = self.put.value.val().get_bits::<3>(16) < MOVE;
            self.to_go.d.next = self.contacts.count.val();
        } else if self.step.q.val() == LAST_STEP {
            self.step.d.next = READ_CONTACT.into();
            self.to_go.d.next = self.to_go.q.val() - 1;
        } else if self.to_go.q.val() == 0 {
            self.passing.d.next = false;
        } else if self.passing.q.val() {
            self.step.d.next = self.step.q.val() + 1;
        }
    }
}
