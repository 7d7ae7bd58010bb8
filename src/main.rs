//! The `sandgate` program, and the one list of its designs.

mod bodies;
mod sand;
mod waterfall;

fn main() -> std::process::ExitCode {
    sandgate::main(vec![
        Box::new(sand::Sand::default()),
        Box::new(waterfall::Waterfall),
        Box::new(bodies::Bodies),
    ])
}
