//! Random machines with state. Seeded constants choose each one's operations, wiring and branches, so the back end
//! sees a different circuit for each seed, while rust-hdl's simulator runs the same Rust.

use fastrand::Rng;
use sandgate_hdl::kit::*;

use crate::bench::{assert_lints_clean, edgy, files, first_difference_in_cycles};

const OPERATIONS: usize = 32;
const REGISTERS: usize = 3;
const WRITES: usize = 14;
const CYCLES: usize = 25;
const DRAG: i64 = -11;
const LARGE: u64 = 0x1_2345_6789;

/// One operation on two operands, either of which may be a constant.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
struct Step<const N: usize> {
    /// Comes before `about`, to give each step a module of its own.
    name: Const<Bit>,
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub left: Signal<In, Bits<N>>,
    pub right: Signal<In, Bits<N>>,
    pub result: Signal<Out, Bits<N>>,
    operation: Const<Bits<8>>,
    /// Bit 0 makes `p` the constant, bit 1 `q`.
    fixed: Const<Bits<2>>,
    constant: Const<Bits<N>>,
    is_registered: Const<Bit>,
    p: Signal<Local, Bits<N>>,
    q: Signal<Local, Bits<N>>,
    s: Signal<Local, Signed<N>>,
    t: Signal<Local, Signed<N>>,
    /// Offsets that stay within every width, and that pass the top of most.
    near: Signal<Local, Bits<2>>,
    far: Signal<Local, Bits<8>>,
    r: Signal<Local, Bits<N>>,
    kept: Reg<Bits<N>>,
}
module!(Step<N> as "Step", DRAG, LARGE);

impl<const N: usize> Step<N> {
    fn new(operation: usize, rng: &mut Rng) -> Self {
        let name = format!("Step_{operation}");
        Self {
            name: Const::noted(false, Note::Module { name, summary: String::new(), comments: Vec::new() }),
            operation: Const::number(operation),
            fixed: Const::number([0_usize, 0, 0, 0, 1, 2, 3][rng.usize(..7)]),
            constant: Const::new(edgy(rng)),
            is_registered: Const::new(rng.bool()),
            kept: Reg::powering_up_zero(),
            ..Self::default()
        }
    }
}

impl<const N: usize> Logic for Step<N> {
    #[hdl_gen]
    fn update(&mut self) {
        self.p.next = self.left.val();
        self.q.next = self.right.val();
        if self.fixed.val().get_bit(0) {
            self.p.next = self.constant.val();
        }
        if self.fixed.val().get_bit(1) {
            self.q.next = !self.constant.val() + 5;
        }
        self.s.next = signed_cast(self.p.val());
        self.t.next = signed_cast(self.q.val());
        self.near.next = self.q.val().get_bits::<2>(1);
        self.far.next = self.q.val().get_bits::<8>(0);

        self.r.next = self.p.val();
        match self.operation.val().index() {
            0 => self.r.next = (self.p.val() + self.q.val()) >> 1,
            1 => self.r.next = (self.p.val() - (self.q.val() - 3)) ^ !self.p.val() & self.q.val() | 9,
            2 => self.r.next = (self.p.val() - self.q.val()).get_bits::<N>(2),
            3 => self.r.next = bit_cast::<N, 3>((self.p.val() + self.q.val()).get_bits::<3>(0)),
            4 => self.r.next = self.p.val() << self.far.val() | self.p.val() >> self.near.val(),
            5 => self.r.next = (self.p.val() << 3) | bit_cast::<N, 2>(self.near.val()),
            6 => {
                self.r.next = bits::<N>(0)
                    .replace_bit(0, self.p.val() + 1 < self.q.val())
                    .replace_bit(1, self.p.val().xor() ^ self.q.val().all() || !self.p.val().any())
                    .replace_bit(2, self.p.val() >= self.q.val() && self.p.val() != 0)
            }
            7 => {
                self.r.next = bits::<N>(0)
                    .replace_bit(0, self.s.val() < self.t.val())
                    .replace_bit(1, self.s.val() + self.t.val() >= (-3).into())
                    .replace_bit(2, -self.s.val() > self.t.val() && self.t.val() <= 2.into())
                    .replace_bit(3, self.s.val() == (-1).into() || self.t.val() < DRAG.into())
            }
            8 => self.r.next = unsigned_cast(-self.s.val() - self.t.val() + DRAG.into()),
            9 => self.r.next = unsigned_cast(self.s.val().get_bits::<N>(2)),
            10 => self.r.next = unsigned_cast(bit_cast_exact(self.s.val() + self.t.val()).get_bits::<N>(3)),
            11 => self.r.next = unsigned_cast(bit_cast_exact(self.s.val().get_bits::<3>(1)).get_bits::<N>(0)),
            12 => {
                self.r.next = self.q.val()
                    + unsigned_cast(bit_cast_exact(self.s.val()).get_bits::<N>(self.far.val().index()))
            }
            13 => {
                self.r.next = unsigned_cast(
                    (bit_cast_exact(self.s.val().get_bits::<4>(0)) << 2)
                        .get_bits::<N>(self.near.val().index()),
                )
            }
            14 => self.r.next = (bit_cast_exact(self.p.val()) * self.q.val()).get_bits::<N>(4),
            15 => self.r.next = unsigned_cast((bit_cast_exact(self.s.val()) * self.t.val()).get_bits::<N>(5)),
            16 => {
                self.r.next = unsigned_cast((bit_cast_exact(self.s.val()) * self.far.val()).get_bits::<N>(9))
            }
            17 => self.r.next = (bit_cast_exact(self.near.val()) * self.s.val() * 3).get_bits::<N>(6),
            18 => self.r.next = (bit_cast_exact(self.p.val()) * DRAG * LARGE).get_bits::<N>(36),
            19 => {
                self.r.next = unsigned_cast(
                    (bit_cast_exact(self.s.val()) * self.t.val()).get_bits::<N>(self.far.val().index()),
                )
            }
            20 => {
                self.r.next = bit_cast::<N, 32>(
                    (self.p.val().get_bits::<16>(0) * self.q.val().get_bits::<16>(1))
                        ^ unsigned_cast(self.s.val().get_bits::<16>(0) * self.t.val().get_bits::<16>(2)),
                )
            }
            21 => self.r.next = bit_cast::<N, 2>(self.p.val().get_bits::<2>(self.near.val().index())),
            22 => {
                self.r.next =
                    bit_cast::<N, 4>((self.p.val() ^ self.left.val()).get_bits::<4>(self.near.val().index()))
            }
            23 => self.r.next = bit_cast_exact(self.p.val()).get_bits::<N>(self.far.val().index()),
            24 => {
                self.r.next = (self.p.val() + self.q.val())
                    .replace_bit(
                        self.near.val().index(),
                        self.constant.val().get_bit(self.near.val().index()),
                    )
                    .replace_bit(3, bits::<4>(6).get_bit(self.near.val().index()))
            }
            25 => self.r.next = bits_of(self.p.val()).replace_bit(self.far.val().index(), self.near.val()),
            26 => self.r.next = bits_of(self.p.val() - self.q.val()).replace_bit(2, self.far.val()),
            27 => {
                self.r.next = (bit_cast_exact(self.p.val() + self.q.val()) * !self.q.val()).get_bits::<N>(7)
            }
            28 => {
                self.r.next =
                    unsigned_cast((bit_cast_exact(-self.s.val()) * (self.p.val() - 1)).get_bits::<N>(7))
            }
            29 => {
                self.r.next = bit_cast::<N, 2>(self.p.val().get_bits::<2>((self.near.val() + 3).index()))
                    .replace_bit(2, self.p.val().get_bit((!self.near.val()).index()))
            }
            30 => {
                self.t.next = (-2).into();
                self.r.next = (bit_cast_exact(self.p.val()) * unsigned_cast(self.t.val())).get_bits::<N>(7);
            }
            _ => {
                if self.s.val() < 0.into() {
                    if self.q.val().get_bit(0) {
                        self.r.next = unsigned_cast((bit_cast_exact(self.s.val()) * -1).get_bits::<N>(0));
                    }
                } else if (self.p.val() + self.q.val()).get_bit(4) {
                    self.r.next = self.q.val();
                }
            }
        }

        self.kept.d.next = self.r.val();
        if self.is_registered.val() {
            self.result.next = self.kept.q.val();
        } else {
            self.result.next = self.r.val();
        }
    }
}

/// A conditional assignment of one value, under conditions taken from another.
#[derive(LogicInterface)]
struct Write {
    source: Const<Bits<8>>,
    test: Const<Bits<8>>,
    /// A register, or past them the output `chosen`.
    target: Const<Bits<8>>,
    shape: Const<Bits<2>>,
}

/// Each operation once. Operands come from the inputs, the registers, the RAM and earlier steps.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
struct Machine<const N: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub a: Signal<In, Bits<N>>,
    pub b: Signal<In, Bits<N>>,
    pub values: Vec<Signal<Out, Bits<N>>>,
    pub chosen: Signal<Out, Bits<N>>,
    pub delayed: Signal<Out, Bits<N>>,
    registers: Vec<Reg<Bits<N>>>,
    late: Reg<Bits<N>>,
    /// The RAM has been read, and so its output is known.
    is_warm: Reg<Bit>,
    ram: Ram<N, 2>,
    steps: Vec<Step<N>>,
    lefts: Vec<Const<Bits<8>>>,
    rights: Vec<Const<Bits<8>>>,
    writes: Vec<Write>,
    source: Vec<Signal<Local, Bits<N>>>,
    test: Vec<Signal<Local, Bits<N>>>,
}
module!(Machine<N> as "Subject", REGISTERS);

impl<const N: usize> Machine<N> {
    fn new(rng: &mut Rng) -> Self {
        let (first_step, values) = (3 + REGISTERS, 3 + REGISTERS + OPERATIONS);
        let operands = |rng: &mut Rng| {
            let pick = |step| {
                let choices = if rng.usize(..3) == 0 { first_step + step } else { first_step };
                Const::number(rng.usize(..choices))
            };
            (0..OPERATIONS).map(pick).collect()
        };
        let write = |_| Write {
            source: Const::number(rng.usize(..values)),
            test: Const::number(rng.usize(..values)),
            target: Const::number(rng.usize(..REGISTERS + 2)),
            shape: Const::number(rng.usize(..4)),
        };
        let start = |_| Reg::powering_up_zero();
        Self {
            writes: (0..WRITES).map(write).collect(),
            values: vec![Signal::default(); values],
            registers: (0..REGISTERS).map(start).collect(),
            late: Reg::falling_edge(),
            is_warm: Reg::powering_up_zero(),
            ram: Ram::with_contents("Store", "", (0..4).map(|_| edgy::<N>(rng)).collect()),
            steps: (0..OPERATIONS).map(|operation| Step::new(operation, rng)).collect(),
            lefts: operands(rng),
            rights: operands(rng),
            source: vec![Signal::default(); WRITES],
            test: vec![Signal::default(); WRITES],
            ..Self::default()
        }
    }
}

impl<const N: usize> Logic for Machine<N> {
    #[hdl_gen]
    fn update(&mut self) {
        self.is_warm.d.next = true;
        self.late.d.next = self.a.val() + self.registers[0].q.val();
        self.delayed.next = self.late.q.val();

        self.values[0].next = self.a.val();
        self.values[1].next = self.b.val();
        self.values[2].next = 0.into();
        if self.is_warm.q.val() {
            self.values[2].next = self.ram.data.val();
        }
        for r in 0..REGISTERS {
            self.values[3 + r].next = self.registers[r].q.val();
            self.registers[r].clock.next = self.clock.val();
            self.registers[r].d.next = self.registers[r].q.val();
        }
        for s in 0..self.steps.len() {
            self.steps[s].clock.next = self.clock.val();
            for v in 0..self.values.len() {
                if self.lefts[s].val().index() == v {
                    self.steps[s].left.next = self.values[v].val();
                }
                if self.rights[s].val().index() == v {
                    self.steps[s].right.next = self.values[v].val();
                }
            }
            self.values[3 + REGISTERS + s].next = self.steps[s].result.val();
        }

        self.chosen.next = self.a.val() + self.b.val();
        for w in 0..self.writes.len() {
            for v in 0..self.values.len() {
                if self.writes[w].source.val().index() == v {
                    self.source[w].next = self.values[v].val() ^ self.a.val();
                }
                if self.writes[w].test.val().index() == v {
                    self.test[w].next = self.values[v].val() ^ self.b.val();
                }
            }
            for r in 0..REGISTERS {
                if self.writes[w].target.val().index() == r && self.test[w].val().get_bit(0) {
                    if self.writes[w].shape.val() == 0 || self.test[w].val().get_bit(1) {
                        self.registers[r].d.next = self.source[w].val();
                    } else if self.writes[w].shape.val() == 1 {
                        self.registers[r].d.next = self.registers[r].q.val();
                    } else if self.writes[w].shape.val() == 2 {
                        match self.test[w].val().get_bits::<3>(2).index() {
                            0 => self.registers[r].d.next = self.registers[r].q.val() + 1,
                            3 => {}
                            5 => self.registers[r].d.next = self.registers[0].q.val(),
                            _ => self.registers[r].d.next = !self.source[w].val(),
                        }
                    }
                }
            }
            if self.writes[w].target.val().index() >= REGISTERS {
                if self.test[w].val().get_bit(0) {
                    if self.writes[w].shape.val() == 0 || self.test[w].val().get_bit(1) {
                        self.chosen.next = self.source[w].val();
                    }
                } else if self.writes[w].shape.val().get_bit(1) && self.test[w].val().get_bit(2) {
                    self.chosen.next = self.test[w].val();
                }
            }
        }

        self.ram.clock.next = self.clock.val();
        self.ram.read.next = self.a.val().get_bit(4) || !self.is_warm.q.val();
        self.ram.read_address.next = self.a.val().get_bits::<2>(0);
        self.ram.write.next = self.b.val().get_bit(4);
        self.ram.write_address.next = self.b.val().get_bits::<2>(2);
        self.ram.write_data.next = self.chosen.val();
    }
}

fn machines_agree<const N: usize>(seeds: usize) {
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed((1000 * N + seed) as u64);
        let machine = Machine::<N>::new(rng);
        if seed == 0 {
            assert_lints_clean(&files(&machine));
        }
        let drive = |machine: &mut Machine<N>, _| (machine.a.next, machine.b.next) = (edgy(rng), edgy(rng));
        let difference = first_difference_in_cycles(machine, CYCLES, |machine| &mut machine.clock, drive);
        assert_eq!(difference, None, "seed {seed}");
    }
}

#[test]
fn narrow_machines_agree() {
    machines_agree::<5>(10);
}

#[test]
fn machines_as_wide_as_a_multiplier_agree() {
    machines_agree::<18>(10);
}

#[test]
fn machines_over_128_bits_agree() {
    machines_agree::<150>(4);
}
