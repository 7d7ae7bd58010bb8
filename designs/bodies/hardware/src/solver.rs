mod contacts;
mod impulse;
mod lane;
mod normal;
mod point;
mod row;
mod speed_part;
mod speeds;
mod steps;

use bodies_facts::{FRACTION_BITS, LEAST_PASS, MAX_BODIES, MAX_CONTACTS, SUBSTEPS};
use sandgate_hdl::kit::*;

use self::contacts::Contacts;
use self::impulse::SolverImpulse;
use self::row::SolverRow;
use self::speeds::Speeds;
use self::steps::{PUSH_STEPS, READS_FIRST, READS_SECOND, STEPS};
use super::ports::{PUT_JOB, PutIn};

/// What the microcode can ask of the solver. The first four pass over the contacts, and the last two over the bodies.
#[derive(Clone, Copy)]
pub enum Job {
    /// Applies each contact's impulse from the last round.
    WarmStart,
    /// Solves the contacts as stiff springs, which push overlapping bodies apart.
    Push,
    /// Solves them without the springs, which takes that push back out of the speeds, and bounces those that strike.
    Relax,
    /// The same from the first contact to the last, which carries an impact along a row the other way.
    RelaxForward,
    /// Adds each body's speed to its travel.
    Move,
    /// Changes each speed again by what the last substep did. That is the next substep's gravity and warm start in one.
    Repeat,
}

const PUSH: u64 = Job::Push as u64;
const FORWARD: u64 = Job::RelaxForward as u64;
const MOVE: u64 = Job::Move as u64;
const REPEAT: u64 = Job::Repeat as u64;

/// The most cycles that a frame's jobs can take. A substep's relaxing passes solve no more contacts than one full pass.
pub const FRAME_CYCLES: usize = STEPS * MAX_CONTACTS
    + 2
    + SUBSTEPS as usize
        * ((PUSH_STEPS + STEPS) * MAX_CONTACTS + 2 * (1 + MAX_CONTACTS / LEAST_PASS) + 2 * (MAX_BODIES + 3));

const fn fixed(number: f64) -> i64 {
    (number * (1 << FRACTION_BITS) as f64) as i64
}

/// Solves the contacts one at a time, usually from the last to the first, each on the speeds that the one before left. A
/// contact has three rows, or constraints: the normal at each of its two points keeps its bodies apart, and the tangent
/// is its friction.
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
    /// High once a contact has bounced, until the next job is put.
    pub has_bounced: Signal<Out, Bit>,
    /// The speed of the body that the engine picked: along x, along y and round the rim, in 28 bits each from the
    /// lowest. It is valid from the cycle after the pick.
    pub speed: Signal<Out, Bits<84>>,
    /// How far that body has moved in this frame, in the same form.
    pub travel: Signal<Out, Bits<84>>,
    /// The impulses along the normal of the contact that the engine picked, with the first point's lowest. They are valid
    /// from two cycles after the pick.
    pub normal_impulses: Signal<Out, Bits<44>>,
    /// That contact's impulse along its tangent.
    pub tangent_impulse: Signal<Out, Signed<24>>,
    speeds: Speeds,
    contacts: Contacts,
    row: SolverRow,
    finder: SolverImpulse,
    job: Scratch<Bits<2>>,
    /// The contact's step, as one bit out of 36. No bit is set between passes.
    step: Reg<Bits<STEPS>>,
    /// How many contacts the pass has still to solve.
    to_go: Scratch<Bits<10>>,
    writes_second: Reg<Bit>,
    bounced: Scratch<Bit>,
    is_last_step: Signal<Local, Bit>,
}
module!(Solver as "Contact_Solver", PUT_JOB, PUSH, FORWARD, MOVE, REPEAT, STEPS, PUSH_STEPS, READS_FIRST, READS_SECOND);

impl Solver {
    pub fn new() -> Self {
        Self { speeds: Speeds::new(), contacts: Contacts::new(), ..Self::default() }
    }
}

impl Logic for Solver {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, speeds, contacts, row, finder);
        self.is_last_step.next = self.step.q.val().get_bit(STEPS - 1)
            || (self.step.q.val().get_bit(PUSH_STEPS - 1) && self.job.q.val() == PUSH);
        self.is_busy.next = self.step.q.val().any() || self.speeds.is_sweeping.val();
        self.has_bounced.next = self.bounced.q.val();
        self.speed.next = self.speeds.speed.val();
        self.travel.next = self.speeds.travel.val();
        self.normal_impulses.next = self.contacts.normal_impulses.val();
        self.tangent_impulse.next = self.contacts.tangent_impulse.val();

        PutIn::link(&mut self.put, &mut self.contacts.put);
        self.contacts.start.next = self.start.val();
        self.contacts.read.next = self.step.q.val().get_bit(0);
        self.contacts.number.next = self.to_go.q.val().get_bits::<9>(0) - 1;
        if self.job.q.val() == FORWARD {
            self.contacts.number.next = (self.contacts.count.val() - self.to_go.q.val()).get_bits::<9>(0);
        }
        self.contacts.write_back.next = self.is_last_step.val() && self.finder.lasts.val();
        self.contacts.new_normals.next = self.finder.normals.val();
        self.contacts.new_tangent.next = self.finder.tangent.val();

        PutIn::link(&mut self.put, &mut self.speeds.put);
        self.speeds.reset.next = self.reset.val();
        self.speeds.moves.next =
            self.put.port.val() == PUT_JOB && self.put.value.val().get_bits::<3>(16) == MOVE;
        self.speeds.repeats.next =
            self.put.port.val() == PUT_JOB && self.put.value.val().get_bits::<3>(16) == REPEAT;
        self.speeds.read.next =
            (self.step.q.val() & READS_FIRST).any() || (self.step.q.val() & READS_SECOND).any();
        self.speeds.read_body.next = self.contacts.first.val();
        if (self.step.q.val() & READS_SECOND).any() {
            self.speeds.read_body.next = self.contacts.second.val();
        }
        self.speeds.write.next = (self.is_last_step.val() && self.contacts.share.val() != 0)
            || (self.writes_second.q.val() && !self.contacts.share.val().get_bit(16));
        self.speeds.write_body.next = self.contacts.first.val();
        if self.writes_second.q.val() {
            self.speeds.write_body.next = self.contacts.second.val();
        }
        self.speeds.written.next = self.row.changed.val();
        self.speeds.happens_once.next = self.finder.bounces.val();

        self.row.step.next = self.step.q.val();
        self.row.speed.next = self.speeds.speed.val();
        self.row.travel.next = self.speeds.travel.val();
        self.row.share.next = self.contacts.share.val();
        self.row.normal_x.next = self.contacts.normal_x.val();
        self.row.normal_y.next = self.contacts.normal_y.val();
        self.row.levers.next = self.contacts.levers.val();
        self.row.kick.next = self.finder.kick.val();

        PutIn::link(&mut self.put, &mut self.finder.put);
        self.finder.job.next = self.job.q.val();
        self.finder.step.next = self.step.q.val();
        self.finder.sum.next = self.row.sum.val();
        self.finder.share.next = self.contacts.share.val();
        self.finder.masses.next = self.contacts.masses.val();
        self.finder.couplings.next = self.contacts.couplings.val();
        self.finder.paired_mass.next = self.contacts.paired_mass.val();
        self.finder.gaps.next = self.contacts.gaps.val();
        self.finder.is_buried.next = self.contacts.is_buried.val();
        self.finder.old_normals.next = self.contacts.normal_impulses.val();
        self.finder.old_tangent.next = self.contacts.tangent_impulse.val();

        self.writes_second.d.next = self.is_last_step.val();
        if self.reset.val() {
            self.step.d.next = 0.into();
        } else if self.put.port.val() == PUT_JOB {
            self.job.d.next = self.put.value.val().get_bits::<2>(16);
            self.to_go.d.next = self.contacts.count.val();
            self.bounced.d.next = false;
            if self.put.value.val().get_bits::<3>(16) < MOVE && self.contacts.count.val() != 0 {
                self.step.d.next = 1.into();
            }
        } else if self.is_last_step.val() {
            self.to_go.d.next = self.to_go.q.val() - 1;
            self.bounced.d.next = self.bounced.q.val() || self.finder.bounces.val();
            self.step.d.next = 0.into();
            if self.to_go.q.val() != 1 {
                self.step.d.next = 1.into();
            }
        } else {
            self.step.d.next = self.step.q.val() << 1;
        }
    }
}
