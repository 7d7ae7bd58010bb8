//! RAM and ROM.

use fastrand::Rng;
use sandgate_hdl::kit::*;

use crate::bench::{assert_lints_clean, edgy, files, first_difference_in_cycles, run};

// Writes `value` to word 1 in every cycle, and reads the word at `address`.
block!(Subject {
    pub clock: Signal<In, Clock>,
    pub address: Signal<In, Bits<4>>,
    pub value: Signal<In, Bits<8>>,
    pub word: Signal<Out, Bits<8>>,
    pub entry: Signal<Out, Bits<140>>,
    ram: Ram<8, 4>,
    rom: Rom<140, 4>,
});

impl Logic for Subject {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, ram, rom);
        self.ram.write.next = true;
        self.ram.write_address.next = 1.into();
        self.ram.write_data.next = self.value.val();
        self.ram.read.next = true;
        self.ram.read_address.next = self.address.val();
        self.word.next = self.ram.data.val();
        self.rom.read.next = true;
        self.rom.address.next = self.address.val();
        self.entry.next = self.rom.data.val();
    }
}

fn subject() -> Subject {
    let rng = &mut Rng::with_seed(0);
    Subject {
        ram: Ram::with_contents("Store", "Three bytes.", vec![0x10_u8, 0x21, 0x32]),
        rom: Rom::new("Table", "Five wide words.", (0..5).map(|_| edgy::<140>(rng)).collect()),
        ..Subject::default()
    }
}

#[test]
fn contents_and_writes_agree_at_any_width_and_depth() {
    let rng = &mut Rng::with_seed(1);
    let drive = |subject: &mut Subject, _| {
        (subject.address.next, subject.value.next) = (rng.usize(..3).to_bits(), edgy(rng));
    };
    assert_eq!(first_difference_in_cycles(subject(), 30, |subject| &mut subject.clock, drive), None);
    assert_lints_clean(&files(&subject()));
}

#[test]
fn a_design_that_reads_the_word_being_written_goes_wrong_in_verilator() {
    let bench = r#"
        module bench;
            reg clock = 0;
            wire [7:0] spared, spoilt;
            Subject apart (.clock(clock), .address(4'd0), .value(8'h55), .word(spared), .entry());
            Subject colliding (.clock(clock), .address(4'd1), .value(8'h55), .word(spoilt), .entry());
            initial begin #1 clock = 1; #1 $display("read %h and %h", spared, spoilt); $finish; end
        endmodule"#;
    let mut files = files(&subject());
    files.insert("bench.v".to_owned(), bench.to_owned());
    let build =
        "verilator --binary -MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0' --top-module bench bench.v rtl/*.v";
    let output = run(&files, &format!("{build} >/dev/null && obj_dir/Vbench")).unwrap();
    // Neither the old word, 21, nor the new one, 55.
    assert!(output.contains("read 10 and de"), "{output}");
}

#[test]
fn synthesis_sees_a_plain_memory() {
    let files = files(&subject());
    let script = "read_verilog rtl/Store.v; proc; memory_collect; select -assert-count 1 t:$mem*; \
                  select -assert-none t:$eq t:$not";
    assert_eq!(run(&files, &format!("yosys -q -p '{script}'")), Ok(String::new()));

    let (before, rest) = files["rtl/Store.v"].split_once("// synthesis translate_off").unwrap();
    let (_, after) = rest.split_once("// synthesis translate_on").unwrap();
    assert_eq!([before, after].concat().matches("data <=").count(), 1, "Quartus would see a second read");
}
