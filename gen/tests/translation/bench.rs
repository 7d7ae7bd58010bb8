//! Runs a block in rust-hdl's simulator, and its Verilog in other tools.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use fastrand::Rng;
use sandgate_constraints::Direction;
use sandgate_gen::verilog::Translation;
use sandgate_hdl::kit::*;

pub type Files = BTreeMap<String, String>;

#[track_caller]
pub fn files(block: &dyn Block) -> Files {
    Translation::of(block).unwrap_or_else(|refusal| panic!("{refusal}")).files
}

/// Runs a shell command among the files. Gives what it printed, as an error if it failed.
pub fn run(files: &Files, command: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("rtl")).unwrap();
    files.iter().for_each(|(path, text)| fs::write(folder.path().join(path), text).unwrap());
    let output = Command::new("sh").args(["-c", command]).current_dir(&folder).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    if output.status.success() { Ok(text) } else { Err(text) }
}

pub fn lint(files: &Files) -> Result<String, String> {
    run(files, "verilator --lint-only -Wall rtl/*.v")
}

#[track_caller]
pub fn assert_lints_clean(files: &Files) {
    lint(files).unwrap_or_else(|warnings| panic!("{warnings}"));
}

/// Each of the top module's signals, as a Verilog literal.
#[derive(Default)]
struct Values {
    depth: usize,
    signals: BTreeMap<String, String>,
}

impl Probe for Values {
    fn visit_start_scope(&mut self, _: &str, _: &dyn Block) {
        self.depth += 1;
    }

    fn visit_end_scope(&mut self, _: &str, _: &dyn Block) {
        self.depth -= 1;
    }

    fn visit_atom(&mut self, name: &str, signal: &dyn Atom) {
        if self.depth == 1 && signal.kind().is_parameter() {
            self.signals.insert(name.replace('$', "_"), format!("{:x}", signal.verilog()));
        }
    }
}

/// Lets `drive` set the inputs at each step, and gives Icarus the same ones. Outputs count from step `from`.
pub fn first_difference<B: Block>(
    mut block: B,
    from: usize,
    steps: usize,
    mut drive: impl FnMut(&mut B, usize),
) -> Option<String> {
    let Translation { mut files, ports, .. } =
        Translation::of(&block).unwrap_or_else(|refusal| panic!("{refusal}"));
    let pointing = |direction| ports.iter().filter(move |port| port.direction == direction);
    let mut script = String::new();
    for step in 0..steps {
        drive(&mut block, step);
        settle(&mut block);
        let mut values = Values::default();
        block.accept("top", &mut values);
        let value = |name: &String| &values.signals[name];
        script
            .extend(pointing(Direction::Input).map(|port| format!("{} = {};", port.name, value(&port.name))));
        script += "#1;\n";
        for name in pointing(Direction::Output).map(|port| &port.name).filter(|_| step >= from) {
            let (rust, verilog) = (value(name), format!("subject.{name}"));
            let report = format!("step {step}: {name} is {rust} in Rust, %h in Verilog");
            script += &format!("if ({verilog} !== {rust}) $display(\"{report}\", {verilog});\n");
        }
    }

    let inputs = || pointing(Direction::Input);
    let regs: String = inputs().map(|port| format!("reg [{}:0] {};\n", port.width - 1, port.name)).collect();
    let wires = inputs().map(|port| format!(".{0}({0})", port.name)).collect::<Vec<_>>().join(", ");
    let bench = format!(
        "module bench;\n{regs}Subject subject ({wires});\ninitial begin\n{script}$display(\"end\");\nend\nendmodule\n"
    );
    files.insert("bench.v".to_owned(), bench);
    let output = run(&files, "iverilog -g2001 -o all.vvp bench.v rtl/*.v && vvp -n all.vvp")
        .unwrap_or_else(|errors| panic!("{errors}"));
    Some(output.lines().next().expect("the bench ran").to_owned()).filter(|line| line != "end")
}

/// Like `first_difference`, for cycles in which the inputs change, the clock rises and the clock falls. Outputs
/// count once the first cycle is over.
pub fn first_difference_in_cycles<B: Block>(
    block: B,
    cycles: usize,
    clock: fn(&mut B) -> &mut Signal<In, Clock>,
    mut drive: impl FnMut(&mut B, usize),
) -> Option<String> {
    first_difference(block, 3, 3 * cycles, |block, step| match step % 3 {
        0 => drive(block, step / 3),
        phase => clock(block).next = (phase == 1).into(),
    })
}

/// Often zero, all ones, or the least or the greatest signed value.
pub fn edgy<const N: usize>(rng: &mut Rng) -> Bits<N> {
    let kind = rng.usize(..12);
    (0..N).fold(Bits::default(), |bits, bit| {
        let corners = [false, true, bit == N - 1, bit != N - 1];
        bits.replace_bit(bit, corners.get(kind).copied().unwrap_or_else(|| rng.bool()))
    })
}
