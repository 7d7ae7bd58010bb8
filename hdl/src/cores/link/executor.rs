use super::protocol::{PAGE, PATIENCE, PLAY, PUT, RELEASE, STEP};
use crate::kit::*;

/// After each instruction: time for a key to pass the decoders before the next.
const PAUSE: u64 = 7;

bus! {
    /// The instruction in hand.
    OrderOut => OrderIn ("OrderIn") {
        code: Bits<4>,
        argument: Bits<12>,
        /// Its first cycle.
        starts: Bit,
        /// `operand` is the next of the words that follow it.
        has_operand: Bit,
        operand: Bits<16>,
    }
}

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum State {
    Resting,
    Numbering,
    Fetching,
    Decoding,
    Starting,
    Stepping,
    Waiting,
    Replying,
}

/// Runs each request's instructions in turn, and then has the reply sent. A request with the last one's number is not
/// run again. An empty request holds the design, until another releases it or none has come for 17 seconds.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Executor {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub arrived: Signal<In, Bit>,
    pub length: Signal<In, Bits<8>>,
    pub read: Signal<Out, Bit>,
    pub address: Signal<Out, Bits<8>>,
    pub word: Signal<In, Bits<16>>,
    /// `word` is the request's number, which begins the reply.
    pub numbers: Signal<Out, Bit>,
    pub replies: Signal<Out, Bit>,
    pub is_busy: Signal<Out, Bit>,
    pub order: OrderOut,
    /// The buffer or the sender has not finished.
    pub must_wait: Signal<In, Bit>,
    pub has_shown: Signal<In, Bit>,
    pub ticks: Signal<In, Bit>,
    pub is_held: Signal<In, Bit>,
    pub hold: Signal<Out, Bit>,
    pub steps: Signal<Out, Bit>,
    pub in_session: Signal<Out, Bit>,
    pub plays: Signal<Out, Bit>,
    state: Reg<State>,
    next_address: Reg<Bits<8>>,
    last_number: Reg<Bits<16>>,
    is_new: Reg<Bit>,
    instruction: Reg<Bits<16>>,
    operands_due: Reg<Bits<5>>,
    paused: Reg<Bits<3>>,
    holding: Reg<Bit>,
    playing: Reg<Bit>,
    /// It matters only within a session.
    silent_frames: Scratch<Bits<10>>,
    code: Signal<Local, Bits<4>>,
    may_start: Signal<Local, Bit>,
}
module!(Executor as "Link_Executor", PAUSE, PATIENCE, RELEASE, PLAY, STEP, PAGE, PUT);

impl Logic for Executor {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state, next_address, last_number, is_new, instruction, operands_due, paused);
        dff_setup!(self, clock, holding, playing, silent_frames);
        self.code.next = self.instruction.q.val().get_bits::<4>(12);
        self.may_start.next = self.code.val() < PAGE || self.is_held.val();
        self.is_busy.next = self.state.q.val() != State::Resting;
        self.read.next = self.arrived.val() || self.state.q.val() == State::Fetching;
        self.address.next = self.next_address.q.val();
        self.numbers.next = self.is_new.q.val();
        self.replies.next =
            self.state.q.val() == State::Fetching && self.next_address.q.val() == self.length.val();
        self.order.code.next = self.code.val();
        self.order.argument.next = self.instruction.q.val().get_bits::<12>(0);
        self.order.starts.next = self.state.q.val() == State::Starting && self.may_start.val();
        self.order.has_operand.next = self.state.q.val() == State::Decoding && self.operands_due.q.val() != 0;
        self.order.operand.next = self.word.val();
        self.steps.next = self.state.q.val() == State::Stepping;
        self.hold.next = self.holding.q.val() && self.state.q.val() != State::Stepping;
        self.in_session.next = self.holding.q.val() || self.state.q.val() != State::Resting;
        self.plays.next = self.playing.q.val();

        self.is_new.d.next = false;
        self.paused.d.next = 0.into();
        match self.state.q.val() {
            State::Resting => {
                if self.arrived.val() {
                    self.state.d.next = State::Numbering;
                    self.silent_frames.d.next = 0.into();
                } else if self.ticks.val() {
                    self.silent_frames.d.next = self.silent_frames.q.val() + 1;
                    if self.silent_frames.q.val() == PATIENCE {
                        self.holding.d.next = false;
                        self.playing.d.next = false;
                    }
                }
            }
            State::Numbering => {
                self.state.d.next = State::Waiting;
                self.operands_due.d.next = 0.into();
                self.last_number.d.next = self.word.val();
                self.next_address.d.next = self.length.val();
                if !self.holding.q.val() {
                    comment!(
                        "The design has run on, so a request that builds on earlier ones must not be run."
                    );
                    self.is_new.d.next = true;
                    self.holding.d.next = self.length.val() == 1;
                } else if self.word.val() != self.last_number.q.val() {
                    self.is_new.d.next = true;
                    self.next_address.d.next = 1.into();
                }
            }
            State::Fetching => {
                self.state.d.next = State::Decoding;
                self.next_address.d.next = self.next_address.q.val() + 1;
                if self.next_address.q.val() == self.length.val() {
                    self.state.d.next = State::Replying;
                    self.next_address.d.next = 0.into();
                }
            }
            State::Decoding => {
                if self.operands_due.q.val() != 0 {
                    self.state.d.next = State::Fetching;
                    self.operands_due.d.next = self.operands_due.q.val() - 1;
                } else {
                    self.state.d.next = State::Starting;
                    self.instruction.d.next = self.word.val();
                }
            }
            State::Starting => {
                if self.may_start.val() {
                    self.state.d.next = State::Waiting;
                    if self.code.val() == RELEASE {
                        self.holding.d.next = false;
                        self.playing.d.next = false;
                    } else if self.code.val() == PLAY {
                        self.playing.d.next = true;
                    } else if self.code.val() == STEP {
                        self.state.d.next = State::Stepping;
                    } else if self.code.val() == PAGE || self.code.val() == PUT {
                        self.operands_due.d.next =
                            bit_cast::<5, 4>(self.instruction.q.val().get_bits::<4>(8)) + 1;
                    }
                }
            }
            State::Stepping => {
                comment!("A step that follows at once lets go again before the design has been held.");
                if self.has_shown.val() {
                    self.state.d.next = State::Waiting;
                }
            }
            State::Waiting => {
                if !self.must_wait.val() {
                    self.paused.d.next = self.paused.q.val() + 1;
                    if self.paused.q.val() == PAUSE {
                        self.state.d.next = State::Fetching;
                    }
                }
            }
            State::Replying => {
                if !self.must_wait.val() {
                    self.state.d.next = State::Resting;
                }
            }
        }
        if self.reset.val() {
            self.state.d.next = State::Resting;
            self.next_address.d.next = 0.into();
            self.holding.d.next = false;
            self.playing.d.next = false;
        }
    }
}
