//! Hardware that has no faithful translation is refused, by module and signal.

use sandgate_gen::verilog::Translation;
use sandgate_hdl::kit::*;

/// Defines `Subject`, with a clock, the input `a`, the output `y` and any further fields, and with this `update`.
macro_rules! circuit {
    ([$($fields:tt)*] $($update:tt)*) => {
        block!(Subject {
            pub clock: Signal<In, Clock>,
            pub a: Signal<In, Bits<4>>,
            pub y: Signal<Out, Bits<4>>,
            $($fields)*
        });
        impl Logic for Subject { $($update)* }
    };
}

#[track_caller]
fn is_refused(block: &dyn Block, module: &str, signal: &str, cause: &str) {
    let message = Translation::of(block).unwrap_err().to_string();
    assert!(message.contains(&format!("`{signal}` in module {module}: ")), "{message}");
    assert!(message.contains(cause), "{message}");
}

// `y` follows `a` at once, and `held` a cycle later.
block!(Child {
    pub clock: Signal<In, Clock>,
    pub a: Signal<In, Bits<4>>,
    pub y: Signal<Out, Bits<4>>,
    pub held: Signal<Out, Bits<4>>,
    last: Reg<Bits<4>>,
    step: Const<Bits<4>>,
});

impl Logic for Child {
    #[hdl_gen]
    fn update(&mut self) {
        self.last.d.next = self.a.val();
        self.held.next = self.last.q.val();
        self.y.next = self.a.val() + self.step.val();
    }
}

#[test]
fn a_loop_through_instances_unless_a_register_breaks_it() {
    circuit!([first: Child, second: Child, is_broken: Const<Bit>] #[hdl_gen] fn update(&mut self) {
        clock!(self, clock, first, second);
        self.y.next = self.first.y.val();
        self.second.a.next = self.first.y.val();
        self.first.a.next = self.second.y.val();
        if self.is_broken.val() {
            self.first.a.next = self.second.held.val();
        }
    });
    let ring = "combinational loop: first.y -> second.a -> second.y -> first.a -> first.y";
    is_refused(&Subject::default(), "Subject", "first.y", ring);
    assert!(Translation::of(&Subject { is_broken: Const::new(true), ..Subject::default() }).is_ok());
}

#[test]
fn a_memory_that_cannot_hold_its_words() {
    circuit!([rom: Rom<4, 4>] #[hdl_gen] fn update(&mut self) {
        clock!(self, clock, rom);
        self.rom.read.next = true;
        self.rom.address.next = self.a.val();
        self.y.next = self.rom.data.val();
    });
    let with = |name, words: Vec<u8>| Subject { rom: Rom::new(name, "", words), ..Subject::default() };
    is_refused(&with("Table", vec![]), "Table", "data", "no words");
    is_refused(&with("Table", vec![0; 17]), "Table", "address", "17 words need 5 bits");
    is_refused(&with("Table", vec![15, 16]), "Table", "data", "word 1 does not fit in 4 bits");
    is_refused(&with("../Table", vec![0]), "../Table", "../Table", "only ASCII letters");
    is_refused(&with("Latch", vec![0]), "Latch", "Latch", "Quartus has a primitive");
    is_refused(&with("subject", vec![0]), "Subject", "top", "another instance has this name");
}

#[test]
fn a_loop_within_a_module() {
    circuit!([p: Signal<Local, Bits<4>>] #[hdl_gen] fn update(&mut self) {
        self.p.next = self.y.val() + 1;
        self.y.next = self.p.val();
    });
    is_refused(&Subject::default(), "Subject", "y", "combinational loop");
}

#[test]
fn a_signal_in_place_of_a_module() {
    is_refused(&Signal::<In, Bit>::default(), "top", "top", "no `About`");
}

#[test]
fn a_latch() {
    circuit!([] #[hdl_gen] fn update(&mut self) {
        if self.a.val().any() {
            self.y.next = self.a.val();
        }
    });
    is_refused(&Subject::default(), "Subject", "y", "latch");
}

#[test]
fn a_read_before_the_last_assignment() {
    circuit!([early: Signal<Local, Bits<4>>] #[hdl_gen] fn update(&mut self) {
        self.early.next = self.a.val();
        self.y.next = self.early.val();
        self.early.next = !self.a.val();
    });
    is_refused(&Subject::default(), "Subject", "early", "read before its last assignment");
}

#[test]
fn a_second_clock() {
    circuit!([pub other: Signal<In, Clock>, r: Reg<Bits<4>>, child: Child] #[hdl_gen] fn update(&mut self) {
        dff_setup!(self, clock, r);
        self.r.d.next = self.a.val();
        self.y.next = self.r.q.val();
        self.child.clock.next = self.other.val();
        self.child.a.next = self.a.val();
    });
    is_refused(&Subject::default(), "Child", "last", "a second clock, `other`, beside `clock`");
}

#[test]
fn a_clock_made_by_logic() {
    circuit!([child: Child] #[hdl_gen] fn update(&mut self) {
        self.child.clock.next = self.a.val().any().into();
        self.child.a.next = self.a.val();
        self.y.next = self.child.held.val();
    });
    is_refused(&Subject::default(), "Child", "last", "its clock is made by logic");
}

#[test]
fn an_undriven_input_of_a_child() {
    circuit!([child: Child] #[hdl_gen] fn update(&mut self) {
        clock!(self, clock, child);
        self.y.next = self.child.y.val();
    });
    is_refused(&Subject::default(), "Subject", "child.a", "nothing drives it");
}

#[test]
fn a_register_that_only_holds() {
    circuit!([r: Reg<Bits<4>>] #[hdl_gen] fn update(&mut self) {
        dff_setup!(self, clock, r);
        self.y.next = !self.r.q.val();
    });
    is_refused(&Subject::default(), "Subject", "r", "only ever holds");
}

#[test]
fn a_driven_input() {
    circuit!([] #[hdl_gen] fn update(&mut self) {
        self.a.next = 1.into();
        self.y.next = self.a.val();
    });
    is_refused(&Subject::default(), "Subject", "a", "driven twice");
}

#[test]
fn two_links_to_one_signal() {
    circuit!([first: Child, second: Child] #[hdl_gen] fn update(&mut self) {
        Signal::<Out, Bits<4>>::link(&mut self.y, &mut self.first.y);
        Signal::<Out, Bits<4>>::link(&mut self.y, &mut self.second.y);
    });
    is_refused(&Subject::default(), "Subject", "y", "driven twice");
}

#[test]
fn two_buffers_on_one_pin() {
    circuit!([pub pin: Signal<InOut, Bit>, first: TristateBuffer<Bit>, second: TristateBuffer<Bit>] #[hdl_gen] fn update(&mut self) {
        Signal::<InOut, Bit>::link(&mut self.pin, &mut self.first.bus);
        Signal::<InOut, Bit>::link(&mut self.pin, &mut self.second.bus);
    });
    is_refused(&Subject::default(), "Subject", "pin", "driven twice");
}

#[test]
fn a_buffer_that_reaches_no_pin() {
    circuit!([buffer: TristateBuffer<Bit>] #[hdl_gen] fn update(&mut self) {
        self.y.next = self.a.val();
    });
    is_refused(&Subject::default(), "Subject", "buffer.bus", "only the chip's pins can float");
}

#[test]
fn a_signal_of_no_bits() {
    circuit!([nothing: Signal<Local, Bits<0>>] #[hdl_gen] fn update(&mut self) {
        self.y.next = self.a.val();
    });
    is_refused(&Subject::default(), "Subject", "nothing", "0 bits wide");
}

#[test]
fn a_slice_of_no_bits() {
    circuit!([] #[hdl_gen] fn update(&mut self) {
        self.y.next = bit_cast::<4, 0>(self.a.val().get_bits::<0>(1));
    });
    is_refused(&Subject::default(), "Subject", "y", "0 bits wide");
}

#[test]
fn a_cast_that_the_macro_loses() {
    circuit!([] #[unchecked_hdl_gen] fn update(&mut self) {
        self.y.next = unsigned_cast(signed_bit_cast::<4, 2>(signed_cast(self.a.val().get_bits::<2>(0))));
    });
    is_refused(&Subject::default(), "Subject", "y", "use `bit_cast_exact`");
}

#[test]
fn an_unlisted_const() {
    const STEP: u64 = 3;
    circuit!([] #[hdl_gen] fn update(&mut self) {
        self.y.next = self.a.val() + STEP;
    });
    is_refused(
        &Subject::default(),
        "Subject",
        "y",
        "`STEP` cannot be read here; a Rust const must be listed in `module!`",
    );
}

#[test]
fn a_keyword_as_a_name() {
    circuit!([table: Signal<Local, Bits<4>>] #[hdl_gen] fn update(&mut self) {
        self.table.next = self.a.val() + 1;
        self.y.next = self.table.val();
    });
    is_refused(&Subject::default(), "Subject", "table", "reserved in Verilog");
}

#[test]
fn a_loop_variable_named_like_a_signal() {
    circuit!([] #[hdl_gen] fn update(&mut self) {
        for a in 0..2 {
            self.y.next = self.a.val().get_bits::<4>(a);
        }
    });
    is_refused(&Subject::default(), "Subject", "a", "a loop variable has its name");
}

#[test]
fn a_flip_flop_that_is_not_the_kits() {
    circuit!([r: DFF<Bits<4>>] #[hdl_gen] fn update(&mut self) {
        dff_setup!(self, clock, r);
        self.r.d.next = self.a.val();
        self.y.next = self.r.q.val();
    });
    is_refused(&Subject::default(), "Subject", "r", "use `Reg`");
}

#[test]
fn one_name_for_different_logic() {
    circuit!([first: Child, second: Child] #[hdl_gen] fn update(&mut self) {
        self.y.next = self.a.val();
    });
    is_refused(
        &Subject { second: Child { step: Const::number(1_u8), ..Child::default() }, ..Subject::default() },
        "Child",
        "second",
        "another instance has this name",
    );
}
