//! Rust that rust-hdl's own printer mistranslates must come out right.

use sandgate_hdl::kit::*;

use crate::bench;

/// A function of two 4-bit inputs.
trait Circuit: Block + Default {
    fn drive(&mut self, inputs: usize);
}

/// Defines a [`Circuit`] with inputs `a` and `b`, the output `y`, and any further fields.
macro_rules! circuit {
    ($name:ident -> $y:ty $({ $($fields:tt)* })? $(, $integer:ident)*) => {
        block!($name {
            pub a: Signal<In, Bits<4>>,
            pub b: Signal<In, Bits<4>>,
            pub y: Signal<Out, $y>,
            $($($fields)*)?
        } $(, $integer)*);

        impl Circuit for $name {
            fn drive(&mut self, inputs: usize) {
                (self.a.next, self.b.next) = ((inputs >> 4).to_bits(), (inputs & 15).to_bits());
            }
        }
    };
}

/// The step is `16 * a + b`.
fn first_difference<C: Circuit>() -> Option<String> {
    bench::first_difference(C::default(), 0, 256, C::drive)
}

#[track_caller]
fn agrees<C: Circuit>() {
    assert_eq!(first_difference::<C>(), None);
}

#[test]
fn a_sum_wraps_before_a_comparison() {
    circuit!(Subject -> Bit);
    impl Logic for Subject {
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = self.a.val() + self.b.val() < 6;
        }
    }
    agrees::<Subject>();
}

#[test]
fn a_sum_wraps_before_a_shift() {
    circuit!(Subject -> Bits<4>);
    impl Logic for Subject {
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = (self.a.val() + 9) >> 1;
        }
    }
    agrees::<Subject>();
}

#[test]
fn a_complement_keeps_its_width() {
    circuit!(Subject -> Bit);
    impl Logic for Subject {
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = !self.a.val() == 5;
        }
    }
    agrees::<Subject>();
}

#[test]
fn a_widening_cast_recovers_no_carry() {
    circuit!(Subject -> Bit);
    impl Logic for Subject {
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = bit_cast::<5, 4>(self.a.val() + self.b.val()) > 13;
        }
    }
    agrees::<Subject>();
}

#[test]
fn a_mask_binds_tighter_than_a_comparison() {
    circuit!(Subject -> Bit);
    impl Logic for Subject {
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = self.a.val() & 8 == 8;
        }
    }
    agrees::<Subject>();
}

#[test]
fn a_block_that_reads_no_signal_has_its_value() {
    circuit!(Subject -> Bits<4>);
    impl Logic for Subject {
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = 11.into();
        }
    }
    agrees::<Subject>();
}

#[test]
fn loops_matches_and_consts_are_resolved() {
    const LAST: usize = 3;
    circuit!(Subject -> Bits<4> { reversed: Signal<Local, Bits<4>> }, LAST);
    impl Logic for Subject {
        #[hdl_gen]
        fn update(&mut self) {
            self.reversed.next = bits::<4>(0).replace_bit(LAST, self.a.val().get_bit(0));
            self.y.next = self.a.val() - (self.b.val() - 3);
            match self.b.val().index() {
                0 => self.y.next = self.reversed.val() | (self.a.val() >> 2),
                0x1 => self.y.next = self.a.val() << self.a.val().get_bits::<2>(1),
                2 => self.y.next = !(self.a.val() ^ 6) + self.a.val().xor(),
                _ => {
                    for i in 0..LAST {
                        if self.b.val().index() == 2 * i + 4 && self.a.val().get_bit(LAST - i) {
                            self.y.next = self.a.val() << 1;
                        }
                    }
                }
            }
        }
    }
    agrees::<Subject>();
}

#[test]
fn a_constant_may_pass_32_bits() {
    const STEP: u64 = 0xfedc_ba98_7654_3210;
    circuit!(Subject -> Bits<70>, STEP);
    impl Logic for Subject {
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = bit_cast::<70, 4>(self.a.val()) + STEP + 0x1_0000_0000_u64;
        }
    }
    agrees::<Subject>();
}

#[test]
fn one_constant_is_indexed_by_signals_of_two_widths() {
    const TABLE: u64 = 0x6938;
    circuit!(Subject -> Bit, TABLE);
    impl Logic for Subject {
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = bits::<16>(TABLE).get_bit(self.a.val().index())
                ^ bits::<16>(TABLE).get_bit(self.b.val().get_bits::<3>(1).index());
        }
    }
    agrees::<Subject>();
}

/// rust-hdl's macro drops these before any back end sees them, so `check_subset` forbids them. They also show
/// that the comparison with Icarus can fail.
mod lost_in_the_macro {
    use super::*;

    #[test]
    fn the_end_of_an_inclusive_range() {
        circuit!(Subject -> Bit);
        impl Logic for Subject {
            #[unchecked_hdl_gen]
            fn update(&mut self) {
                self.y.next = false;
                for i in 0..=2 {
                    if self.a.val().get_bit(i) {
                        self.y.next = true;
                    }
                }
            }
        }
        assert_eq!(first_difference::<Subject>().unwrap(), "step 64: y is 1'h1 in Rust, 0 in Verilog");
    }

    #[test]
    fn a_match_guard() {
        circuit!(Subject -> Bit);
        impl Logic for Subject {
            #[unchecked_hdl_gen]
            fn update(&mut self) {
                match self.a.val().index() {
                    1 if self.b.val().any() => self.y.next = true,
                    _ => self.y.next = false,
                }
            }
        }
        assert_eq!(first_difference::<Subject>().unwrap(), "step 16: y is 1'h0 in Rust, 1 in Verilog");
    }

    #[test]
    fn the_width_of_an_index() {
        circuit!(Subject -> Bit);
        impl Logic for Subject {
            #[unchecked_hdl_gen]
            fn update(&mut self) {
                self.y.next = self.a.val().index() + 1 == self.b.val().index();
            }
        }
        assert_eq!(first_difference::<Subject>().unwrap(), "step 240: y is 1'h0 in Rust, 1 in Verilog");
    }
}
