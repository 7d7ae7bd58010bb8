//! Steps a board through a scene, and compares the signature of each picture with the model's.

use std::collections::HashSet;

use sandgate_base::{Input, Picture, SelfTest};

use super::{Link, LinkError, Shape, memory, pages, registers};
use crate::check::{self, Mismatch, Verdict};
use crate::coverage::Reached;
use crate::engine::Span;
use crate::script::Scene;
use crate::{Difference, Model, State, witness};

/// How many frames are stepped in one batch. Between two batches, the screen is black for a moment.
const BATCH: usize = 60;

pub fn signature(picture: &Picture) -> u32 {
    let pixels = picture.rgb().as_chunks().0.iter();
    pixels.map(|[red, green, blue]| u32::from_be_bytes([0, *red, *green, *blue])).fold(0, SelfTest::fold)
}

/// One step of the board.
struct Step {
    input: Input,
    /// The frame whose picture the step shows, and the model's signature of that picture.
    shows: (u32, u32),
    reached: Reached,
}

/// Plays `span` on a board, and compares each picture's signature with the model's. The board's memory and registers
/// are compared after the last frame.
///
/// `model` must be the scene's model at frame `span.from`. `checked` is told the coverage goals that each update
/// reached, once its step has agreed.
pub fn diff(
    link: &mut Link,
    shape: &Shape,
    scene: &Scene,
    mut model: Box<dyn Model>,
    span: Span,
    mut checked: impl FnMut(Reached),
) -> Result<Verdict, LinkError> {
    let is_late = scene.layout.shows_late();
    let differed = |link: &mut Link, wrong| explain(link, shape, scene, span, wrong).map(Verdict::Differed);
    let (mut batch, mut before_last) = (Vec::new(), model.state());
    link.send(shape, &before_last, drop)?;
    for frame in span.from + 1..=span.to {
        let (input, patches) = (scene.script.input_at(frame), scene.start.patches(frame));
        let before = is_late.then(|| (frame - 1, signature(&model.picture())));
        if frame == span.to {
            before_last = model.state();
        }
        model.advance(&input);
        let shows = before.unwrap_or_else(|| (frame, signature(&model.picture())));
        batch.push(Step { input, shows, reached: witness::reached(model.as_ref()) });
        model.edit(frame);
        if batch.len() < BATCH && patches.is_empty() && frame < span.to {
            continue;
        }
        if let Some(wrong) = run(link, &batch)? {
            return differed(link, wrong);
        }
        batch.drain(..).for_each(|step| checked(step.reached));
        if !patches.is_empty() {
            let edited: HashSet<usize> = patches.iter().map(|patch| patch.word).collect();
            let pages = pages::of(&shape.regions, |word| edited.contains(&word));
            memory::write(&mut link.line, &pages, &model.state().memory, drop)?;
        }
    }

    if let Some(difference) = of_memories(link, shape, scene, [&before_last, &model.state()])? {
        return Ok(Verdict::Differed(Mismatch::new(span.to, difference)));
    }
    let found = registers::read(&mut link.line, &shape.registers)?;
    let readings = shape.registers.iter().map(|register| Some([found[&register.holds]; 2])).collect();
    let expected = scene.layout.expected_registers(&before_last.registers, &model.state().registers);
    let in_registers = check::registers::difference(&shape.registers, &expected, &readings);
    let last = model.picture();
    let after = Step {
        input: scene.script.input_at(span.to).held(),
        shows: (span.to, signature(&last)),
        reached: Reached::default(),
    };
    match run(link, &Vec::from_iter(is_late.then_some(after)))? {
        Some(wrong) => differed(link, wrong),
        None => {
            Ok(in_registers.map_or(Verdict::Agreed(last), |it| Verdict::Differed(Mismatch::new(span.to, it))))
        }
    }
}

/// Runs the `steps`, and returns the first frame whose picture is wrong, with the model's signature and the board's.
fn run(link: &mut Link, steps: &[Step]) -> Result<Option<(u32, [u32; 2])>, LinkError> {
    let shown = link.step(&Vec::from_iter(steps.iter().map(|step| step.input.clone())))?;
    let both =
        steps.iter().zip(shown).map(|(Step { shows: (frame, model), .. }, board)| (*frame, [*model, board]));
    Ok(both.into_iter().find(|(_, [model, board])| model != board))
}

/// Runs the wrong frame's update again from the model's state, to name what it gets wrong in the memory.
fn explain(
    link: &mut Link,
    shape: &Shape,
    scene: &Scene,
    span: Span,
    (frame, signatures): (u32, [u32; 2]),
) -> Result<Box<Mismatch>, LinkError> {
    let [model, board] = signatures.map(|signature| format!("{signature:08X}"));
    let words = format!("the picture's signature is {model} in the model but {board} on the board");
    let mut mismatch = Mismatch::new(frame, Difference::new("signature", words).between(model, board));
    mismatch.input = scene.script.input_in_words(frame);
    if frame > span.from && !shape.regions.is_empty() && scene.start.patches(frame).is_empty() {
        let mut model = scene.model_at(frame - 1);
        let before = model.state();
        scene.advance(model.as_mut(), frame);
        link.send(shape, &before, drop)?;
        link.step(&[scene.script.input_at(frame)])?;
        let cause = of_memories(link, shape, scene, [&before, &model.state()])?;
        cause.into_iter().for_each(|cause| mismatch.blame(cause));
    }
    Ok(mismatch)
}

/// Describes how the board's memory differs from the model's, if it does. `before` and `expected` are the model's
/// states before and after the last update.
fn of_memories(
    link: &mut Link,
    shape: &Shape,
    scene: &Scene,
    [before, expected]: [&State; 2],
) -> Result<Option<Difference>, LinkError> {
    if memory::agrees(&mut link.line, &pages::of(&shape.regions, |_| true), &expected.memory)? {
        return Ok(None);
    }
    let found = link.grab(shape, drop)?;
    let unsteady = || Difference::new("words", "the board's memory does not read the same twice".to_owned());
    Ok(Some(if found.memory == expected.memory {
        unsteady()
    } else {
        scene.layout.explain(before, expected, &found)
    }))
}
