mod arithmetic;
mod divider;
mod memory;
mod root;
mod sequencer;

use sandgate_hdl::cores::SramOut;
use sandgate_hdl::kit::*;

use self::arithmetic::Arithmetic;
use self::divider::Divider;
use self::memory::Memory;
use self::root::Root;
use self::sequencer::Sequencer;
use super::microcode::format::{CODE_AT, Code, IMMEDIATE_AT, REGISTER_BITS, RESULT_AT};
use super::ports::PutOut;

const GET: u64 = Code::Get as u64;
const RATIO: u64 = Code::Ratio as u64;
const SQRT: u64 = Code::Sqrt as u64;
const LOAD: u64 = Code::Load as u64;
const STORE: u64 = Code::Store as u64;
const PUT: u64 = Code::Put as u64;
const JUMP_IF_BELOW: u64 = Code::JumpIfBelow as u64;
const JUMP_UNLESS_BELOW: u64 = Code::JumpUnlessBelow as u64;
const STOP: u64 = Code::Stop as u64;

/// A pipelined datapath that runs the microcode. Its numbers have 16 bits of fraction in 32.
///
/// An operation asks for its registers in its first cycle, has them in its third, and writes its result in its fourth.
/// A division, a square root or a load takes longer. There are no interlocks: the assembler times the microcode so that
/// no two operations need the same part at once.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Engine {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High for one cycle to run the microcode from its first word.
    pub start: Signal<In, Bit>,
    /// The numbers that the microcode puts to the other units.
    pub put: PutOut,
    /// The port that the microcode reads. It means nothing during any other operation, so a read must have no side
    /// effect.
    pub get_port: Signal<Out, Bits<5>>,
    /// That port's number, in the same cycle.
    pub got: Signal<In, Bits<32>>,
    /// What the SRAM's pins do next, and the word that they read.
    pub sram: SramOut,
    sequencer: Sequencer,
    /// An operation reads four registers at once, and a RAM has one read port. So there is a copy for each source.
    registers: [Ram<32, REGISTER_BITS>; 4],
    arithmetic: Arithmetic,
    divider: Divider,
    root: Root,
    memory: Memory,
    is_reading: Reg<Bit>,
    reading: Reg<Bits<39>>,
    is_working: Reg<Bit>,
    working: Reg<Bits<39>>,
    sources: [Reg<Bits<32>>; 4],
    port: Reg<Bits<6>>,
    value: Reg<Bits<32>>,
    code: Signal<Local, Bits<4>>,
    target: Signal<Local, Bits<REGISTER_BITS>>,
    written: Signal<Local, Bits<REGISTER_BITS>>,
    result: Signal<Local, Bits<32>>,
    is_below: Signal<Local, Bit>,
}
module!(Engine as "Physics_Engine", GET, RATIO, SQRT, LOAD, STORE, PUT, JUMP_IF_BELOW, JUMP_UNLESS_BELOW, STOP, CODE_AT,
    IMMEDIATE_AT, REGISTER_BITS, RESULT_AT);

impl Engine {
    pub fn new(microcode: &[u64]) -> Self {
        let copy = |_| {
            Ram::new("Engine_Registers", "The engine's registers, for one source.", 1 << REGISTER_BITS)
                .scratch()
        };
        Self {
            sequencer: Sequencer::new(microcode),
            registers: std::array::from_fn(copy),
            root: Root::new(),
            ..Self::default()
        }
    }
}

impl Logic for Engine {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, sequencer, arithmetic, divider, root, memory);
        self.code.next = self.working.q.val().get_bits::<4>(CODE_AT);
        self.target.next = self.working.q.val().get_bits::<REGISTER_BITS>(RESULT_AT);
        self.is_below.next = signed_cast(self.sources[0].q.val()) < signed_cast(self.sources[1].q.val());
        self.put.port.next = self.port.q.val();
        self.put.value.next = self.value.q.val();
        self.get_port.next = self.working.q.val().get_bits::<5>(IMMEDIATE_AT);

        self.sequencer.reset.next = self.reset.val();
        self.sequencer.start.next = self.start.val();
        self.sequencer.stop.next = self.is_working.q.val() && self.code.val() == STOP;
        self.sequencer.jump.next = self.is_working.q.val()
            && ((self.code.val() == JUMP_IF_BELOW && self.is_below.val())
                || (self.code.val() == JUMP_UNLESS_BELOW && !self.is_below.val()));
        self.sequencer.to.next = self.working.q.val().get_bits::<11>(IMMEDIATE_AT);

        self.arithmetic.start.next = self.is_working.q.val() && self.code.val() <= GET;
        self.arithmetic.code.next = self.code.val().get_bits::<3>(0);
        self.arithmetic.target.next = self.target.val();
        self.arithmetic.a.next = signed_cast(self.sources[0].q.val());
        self.arithmetic.b.next = signed_cast(self.sources[1].q.val());
        self.arithmetic.c.next = signed_cast(self.sources[2].q.val());
        self.arithmetic.d.next = signed_cast(self.sources[3].q.val());
        self.arithmetic.is_below.next = self.is_below.val();
        self.arithmetic.constant.next = signed_cast(self.working.q.val().get_bits::<28>(0));
        self.arithmetic.got.next = signed_cast(self.got.val());
        self.divider.reset.next = self.reset.val();
        self.divider.start.next = self.is_working.q.val() && self.code.val() == RATIO;
        self.divider.target.next = self.target.val();
        self.divider.part.next = signed_cast(self.sources[0].q.val());
        self.divider.whole.next = signed_cast(self.sources[1].q.val());
        self.root.reset.next = self.reset.val();
        self.root.start.next = self.is_working.q.val() && self.code.val() == SQRT;
        self.root.target.next = self.target.val();
        self.root.square.next = self.sources[0].q.val();
        self.memory.load.next = self.is_working.q.val() && self.code.val() == LOAD;
        self.memory.store.next = self.is_working.q.val() && self.code.val() == STORE;
        self.memory.target.next = self.target.val();
        self.memory.place.next =
            self.sources[0].q.val().get_bits::<14>(16) + self.working.q.val().get_bits::<14>(IMMEDIATE_AT);
        self.memory.stored.next = self.sources[1].q.val();
        SramOut::link(&mut self.sram, &mut self.memory.sram);

        self.written.next = self.arithmetic.written.val();
        self.result.next = unsigned_cast(self.arithmetic.result.val());
        if self.memory.done.val() {
            self.written.next = self.memory.written.val();
            self.result.next = self.memory.result.val();
        } else if self.divider.done.val() {
            self.written.next = self.divider.written.val();
            self.result.next = unsigned_cast(self.divider.result.val());
        } else if self.root.done.val() {
            self.written.next = self.root.written.val();
            self.result.next = bit_cast::<32, 24>(self.root.result.val());
        }
        for i in 0..4 {
            self.registers[i].clock.next = self.clock.val();
            self.registers[i].read.next = self.sequencer.issues.val();
            self.registers[i].read_address.next =
                self.sequencer.operation.val().get_bits::<REGISTER_BITS>(REGISTER_BITS * i);
            self.registers[i].write.next = self.arithmetic.done.val()
                || self.memory.done.val()
                || self.divider.done.val()
                || self.root.done.val();
            self.registers[i].write_address.next = self.written.val();
            self.registers[i].write_data.next = self.result.val();
            if self.is_reading.q.val() {
                self.sources[i].d.next = self.registers[i].data.val();
            }
        }

        self.is_reading.d.next = self.sequencer.issues.val();
        self.is_working.d.next = self.is_reading.q.val();
        if self.sequencer.issues.val() {
            self.reading.d.next = self.sequencer.operation.val();
        }
        if self.is_reading.q.val() {
            self.working.d.next = self.reading.q.val();
        }
        self.port.d.next = 0.into();
        if self.is_working.q.val() && self.code.val() == PUT {
            self.port.d.next = self.working.q.val().get_bits::<6>(IMMEDIATE_AT);
            self.value.d.next = self.sources[0].q.val();
        }
    }
}
