//! The `sandgate` program.

fn main() -> std::process::ExitCode {
    sandgate::main(sandgate::built_in_designs())
}
