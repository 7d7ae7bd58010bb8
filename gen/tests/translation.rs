//! Rust that rust-hdl's own printer mistranslates must come out right in Icarus, or be refused.

#![allow(clippy::collapsible_match, reason = "its fix writes match guards, which rust-hdl drops")]

use std::fs;
use std::process::Command;

use sandgate_gen::verilog::translate;
use sandgate_hdl::kit::*;

/// A function of two 4-bit inputs.
trait Circuit: Block + Described + Default {
    /// What rust-hdl's simulator makes of it.
    fn evaluate(&mut self, a: u64, b: u64) -> u64;
}

/// Defines a [`Circuit`] with inputs `a` and `b`, the output `y`, and any further fields.
macro_rules! circuit {
    ($name:ident -> $y:ty $({ $($fields:tt)* })? $(, $integer:ident)*) => {
        /// Under test.
        #[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
        struct $name {
            about: About<Self>,
            pub a: Signal<In, Bits<4>>,
            pub b: Signal<In, Bits<4>>,
            pub y: Signal<Out, $y>,
            $($($fields)*)?
        }
        module!($name as "Subject" $(, $integer)*);

        impl Circuit for $name {
            fn evaluate(&mut self, a: u64, b: u64) -> u64 {
                (self.a.next, self.b.next) = (a.into(), b.into());
                assert!(simulate(self, 10), "the logic never settles");
                self.y.val().verilog().as_usize() as u64
            }
        }
    };
}

const BENCH: &str = r#"
module bench;
  reg [3:0] a, b;
  integer i;
  Subject subject (.a(a), .b(b), .y());
  initial for (i = 0; i < 256; i = i + 1) begin
    {a, b} = i;
    #1 $display("%0d", subject.y);
  end
endmodule
"#;

/// `y` for each input, as text so that an `x` shows.
fn in_icarus(block: &dyn Block) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let verilog: String = translate(block).unwrap().files.into_values().collect();
    fs::write(folder.path().join("all.v"), verilog.clone() + BENCH).unwrap();
    let run = |program: &str, arguments: &[&str]| {
        let output = Command::new(program).args(arguments).current_dir(&folder).output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
        assert!(output.status.success(), "{}\n{verilog}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    run("iverilog", &["-g2001", "-o", "all.vvp", "all.v"]);
    run("vvp", &["-n", "all.vvp"]).lines().map(String::from).collect()
}

fn first_difference<C: Circuit>() -> Option<String> {
    let mut circuit = C::default();
    let verilog = in_icarus(&circuit);
    assert_eq!(verilog.len(), 256);
    (0..).zip(verilog).find_map(|(inputs, verilog)| {
        let (a, b) = (inputs >> 4, inputs & 15);
        let rust = circuit.evaluate(a, b).to_string();
        (rust != verilog).then(|| format!("a = {a}, b = {b}: {rust} in Rust, {verilog} in Verilog"))
    })
}

#[track_caller]
fn agrees<C: Circuit>() {
    assert_eq!(first_difference::<C>(), None);
}

#[track_caller]
fn is_refused<C: Circuit>(signal: &str, cause: &str) {
    let message = translate(&C::default()).unwrap_err().to_string();
    assert!(message.contains(&format!("`{signal}` in module Subject")), "{message}");
    assert!(message.contains(cause), "{message}");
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

/// rust-hdl's macro drops these before any back end sees them, so hdl/tests/subset.rs forbids them. They also show
/// that the comparison with Icarus can fail.
mod lost_in_the_macro {
    use super::*;

    #[test]
    fn the_end_of_an_inclusive_range() {
        circuit!(Subject -> Bit);
        impl Logic for Subject {
            #[hdl_gen]
            fn update(&mut self) {
                self.y.next = false;
                for i in 0..=2 {
                    if self.a.val().get_bit(i) {
                        self.y.next = true;
                    }
                }
            }
        }
        assert_eq!(first_difference::<Subject>().unwrap(), "a = 4, b = 0: 1 in Rust, 0 in Verilog");
    }

    #[test]
    fn a_match_guard() {
        circuit!(Subject -> Bit);
        impl Logic for Subject {
            #[hdl_gen]
            fn update(&mut self) {
                match self.a.val().index() {
                    1 if self.b.val().any() => self.y.next = true,
                    _ => self.y.next = false,
                }
            }
        }
        assert_eq!(first_difference::<Subject>().unwrap(), "a = 1, b = 0: 0 in Rust, 1 in Verilog");
    }

    #[test]
    fn the_width_of_an_index() {
        circuit!(Subject -> Bit);
        impl Logic for Subject {
            #[hdl_gen]
            fn update(&mut self) {
                self.y.next = self.a.val().index() + 1 == self.b.val().index();
            }
        }
        assert_eq!(first_difference::<Subject>().unwrap(), "a = 15, b = 0: 0 in Rust, 1 in Verilog");
    }
}

mod refusals {
    use super::*;

    #[test]
    fn a_latch() {
        circuit!(Subject -> Bits<4>);
        impl Logic for Subject {
            #[hdl_gen]
            fn update(&mut self) {
                if self.b.val().any() {
                    self.y.next = self.a.val();
                }
            }
        }
        is_refused::<Subject>("y", "latch");
    }

    #[test]
    fn a_read_before_the_last_assignment() {
        circuit!(Subject -> Bits<4> { early: Signal<Local, Bits<4>> });
        impl Logic for Subject {
            #[hdl_gen]
            fn update(&mut self) {
                self.early.next = self.a.val();
                self.y.next = self.early.val();
                self.early.next = self.b.val();
            }
        }
        is_refused::<Subject>("early", "read before its last assignment");
    }

    #[test]
    fn an_unlisted_const() {
        const STEP: u64 = 3;
        circuit!(Subject -> Bits<4>);
        impl Logic for Subject {
            #[hdl_gen]
            fn update(&mut self) {
                self.y.next = self.a.val() + STEP;
            }
        }
        is_refused::<Subject>("y", "`STEP` cannot be read here; a Rust const must be listed in `module!`");
    }

    #[test]
    fn a_keyword_as_a_name() {
        circuit!(Subject -> Bits<4> { table: Signal<Local, Bits<4>> });
        impl Logic for Subject {
            #[hdl_gen]
            fn update(&mut self) {
                self.table.next = self.a.val() + 1;
                self.y.next = self.table.val();
            }
        }
        is_refused::<Subject>("table", "reserved in Verilog");
    }

    #[test]
    fn a_loop_variable_named_like_a_signal() {
        circuit!(Subject -> Bit);
        impl Logic for Subject {
            #[hdl_gen]
            fn update(&mut self) {
                for b in 0..2 {
                    self.y.next = self.b.val().get_bit(b);
                }
            }
        }
        is_refused::<Subject>("b", "a loop variable has its name");
    }
}
