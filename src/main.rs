//! The `sandgate` program, and the one list of its designs.

mod sand;

fn main() -> std::process::ExitCode {
    sandgate::main(vec![Box::new(sand::Sand::default())])
}
