use super::protocol::{PAGE, PATIENCE, PLAY, PUT, RELEASE, STEP};
use crate::kit::*;

/// Each instruction is followed by a pause, so that a played key gets through the decoders before the next one comes.
/// This is the pause's last cycle.
const PAUSE: u64 = 7;

bus! {
    /// The instruction that is being run.
    OrderOut => OrderIn {
        /// Which instruction it is. `protocol.rs` lists the codes.
        code: Bits<4>,
        /// The instruction's low twelve bits.
        argument: Bits<12>,
        /// High in the instruction's first cycle.
        starts: Bit,
        /// High for one cycle for each word of data that follows the instruction.
        has_operand: Bit,
        /// That word. It is valid with `has_operand`.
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

/// Runs each request's instructions in turn, and then has the reply sent. A request with the same sequence number as
/// the last is a retry, so it is answered again but not run again. An empty request holds the design, until another
/// releases it or none has come for 17 seconds.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Executor {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// High for one cycle when a whole request has arrived with a correct checksum.
    pub arrived: Signal<In, Bit>,
    /// The request's length in words, with its sequence number but without its checksum.
    pub length: Signal<In, Bits<8>>,
    /// Reads the request's word at `address`.
    pub read: Signal<Out, Bit>,
    /// The place of a word in the request. The sequence number is at 0.
    pub address: Signal<Out, Bits<8>>,
    /// The word that was read, from the cycle after `read`.
    pub word: Signal<In, Bits<16>>,
    /// High for one cycle when a new reply begins. `word` is then the request's sequence number.
    pub numbers: Signal<Out, Bit>,
    /// High for one cycle when the last instruction has finished, to have the reply sent.
    pub replies: Signal<Out, Bit>,
    /// High from a request's arrival until its reply has been sent.
    pub is_busy: Signal<Out, Bit>,
    /// The instruction that is being run, for the modules that carry it out.
    pub order: OrderOut,
    /// High while the page buffer or the sender is still at work.
    pub must_wait: Signal<In, Bit>,
    /// High for one cycle after a picture's last visible pixel. That ends a step.
    pub has_shown: Signal<In, Bit>,
    /// High for one cycle in every frame, whether or not the design is held.
    pub ticks: Signal<In, Bit>,
    /// High while the design stands still. Instructions that touch its state wait for this.
    pub is_held: Signal<In, Bit>,
    /// Asks for the design to stand still in the next frame.
    pub hold: Signal<Out, Bit>,
    /// High while the design is let go for one frame.
    pub steps: Signal<Out, Bit>,
    /// High while the computer holds the design or a request is being served.
    pub in_session: Signal<Out, Bit>,
    /// High while the computer's inputs replace the board's.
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
    /// Frames since the last request. The count matters only within a session.
    silent_frames: Scratch<Bits<10>>,
    code: Signal<Local, Bits<4>>,
    may_start: Signal<Local, Bit>,
}
module!(Executor as "Link_Executor", PAUSE, PATIENCE, RELEASE, PLAY, STEP, PAGE, PUT);

impl Logic for Executor {
    #[hdl_gen]
    fn update(&mut self) {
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
