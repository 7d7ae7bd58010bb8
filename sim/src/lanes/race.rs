//! Slices of scenes, one to a lane, each against what the model made of it beforehand.

use std::ops::ControlFlow;

use sandgate_model::Picture;

use super::bench::{Bench, Lane};
use super::program::Program;
use super::signature::Signature;
use super::slice::{Slice, Stumble};
use crate::ToolError;
use crate::engine::check_fit;

/// One lane's part in a race.
pub struct Runner<'a> {
    pub slice: &'a Slice<'a>,
    /// As [`Lane::switch`].
    pub switch: Option<String>,
}

/// Gives each runner's stumble. `watch` gets them after every hardware frame, with the share of those that is done.
/// The scenes must have one layout, and the race ends if the first runner, which sets the pace, stumbles.
pub fn race(
    program: &Program,
    seed: u16,
    runners: &[Runner],
    mut watch: impl FnMut(f64, &[Option<Stumble>]) -> ControlFlow<()>,
) -> Result<Vec<Option<Stumble>>, ToolError> {
    let slices = Vec::from_iter(runners.iter().map(|runner| runner.slice));
    let lane = |Runner { slice: Slice { scene, start, .. }, switch }: &Runner| {
        check_fit(&program.state, &program.memories, scene, start)?;
        Ok(Lane { values: scene.registers_to_write(start), switch: switch.clone(), ..Lane::default() })
    };
    let lanes = runners.iter().map(lane).collect::<Result<_, ToolError>>()?;
    let mut bench = Bench::power_up(program, seed, &slices[0].scene.layout.regions(), lanes)?;
    let (mut stumbles, black) = (vec![None; runners.len()], Signature::of(Picture::default().rgb()));
    let steps = slices.iter().map(|slice| slice.length()).max().unwrap_or(0);
    for step in 0..steps {
        let seen = bench.run_frame(&Vec::from_iter(slices.iter().map(|slice| slice.request(step))));
        for ((slice, seen), stumble) in slices.iter().zip(seen).zip(&mut stumbles) {
            if stumble.is_none() && step < slice.length() {
                *stumble = slice.judge(step, seen, black);
            }
        }
        if watch(f64::from(step + 1) / f64::from(steps), &stumbles).is_break() || stumbles[0].is_some() {
            break;
        }
        if step == 0 {
            bench.load(&Vec::from_iter(slices.iter().map(|slice| &slice.start.memory[..])));
        }
    }
    Ok(stumbles)
}
