//! A progress bar. It shows only on a terminal, so logs in CI stay quiet.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs, thread};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sandgate_gen::project::Project;
use sandgate_sim::ToolError;
use sandgate_sim::compile::Build;
use sandgate_sim::engine::Simulator;
use sandgate_sim::script::Scene;
use sandgate_sim::testbench::Upkeep;

/// The window sets this variable for a command that it runs. It names a file, which is kept holding the share of the work
/// that is done, a space, and what that work is.
pub const REPORT: &str = "SANDGATE_PROGRESS";
const TICK: Duration = Duration::from_millis(100);

fn reported(bar: ProgressBar) -> ProgressBar {
    let Some(file) = env::var_os(REPORT) else { return bar };
    let weak = bar.downgrade();
    let line = |bar: ProgressBar| match (bar.position(), bar.length()) {
        (done, Some(all)) => format!("{} frame {done} of {all}", done as f32 / all.max(1) as f32),
        (_, None) => format!("0 {}", bar.message()),
    };
    thread::spawn(move || {
        while weak.upgrade().map(line).is_some_and(|line| fs::write(&file, line).is_ok()) {
            thread::sleep(TICK);
        }
    });
    bar
}

pub fn frames(total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} frame {pos} of {len}, {eta} left")
        .expect("the template is valid");
    reported(ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear))
}

pub fn waiting<T>(activity: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner =
        reported(ProgressBar::new_spinner().with_message(activity).with_finish(ProgressFinish::AndClear));
    spinner.enable_steady_tick(TICK);
    work()
}

/// Shows a bar while `work` runs. `work` is given a function to call with the share that is done, from 0 to 1.
pub fn moving<T>(activity: &'static str, work: impl FnOnce(&dyn Fn(f64)) -> T) -> T {
    const STEPS: f64 = 1000.0;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%").expect("the template is valid");
    let bar = ProgressBar::new(STEPS as u64)
        .with_style(style)
        .with_message(activity)
        .with_finish(ProgressFinish::AndClear);
    work(&|share| bar.set_position((share * STEPS) as u64))
}

pub fn build_simulator(
    project: &Project,
    scene: &Scene,
    build: Build,
    upkeep: Upkeep,
) -> Result<Simulator, ToolError> {
    let program = this_program()?;
    waiting("compiling the Verilog", || {
        Simulator::with_probe(&program, project, build, scene.layout.probe(), upkeep)
    })
}

/// The program that a simulation's child process runs.
pub fn this_program() -> Result<PathBuf, ToolError> {
    std::env::current_exe().map_err(|error| ToolError(format!("cannot find this program: {error}")))
}
