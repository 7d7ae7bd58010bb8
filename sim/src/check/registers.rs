//! Compares the state registers with the model's.
//!
//! No one moment suits them all. A register that an input changes is right until the next input arrives, early in the
//! frame, and one that a long update changes is right once the frame ends. So each must be right at one of the two.

use sandgate_gen::verilog::StateRegister;

use crate::testbench::Readings;
use crate::{Difference, Registers};

/// Returns each register that is wrong at both moments, with the `model`'s value and its own value at the frame's end.
pub fn wrong<'a>(
    held: &'a [StateRegister],
    model: &'a Registers,
    readings: &'a Readings,
) -> impl Iterator<Item = (&'a StateRegister, [u32; 2])> {
    held.iter().zip(readings).filter_map(|(register, both)| {
        let (expected, both @ [_, late]) = (*model.get(&register.holds)?, (*both)?);
        (!both.contains(&expected)).then_some((register, [expected, late]))
    })
}

pub fn difference(held: &[StateRegister], model: &Registers, readings: &Readings) -> Option<Difference> {
    let wrong = Vec::from_iter(wrong(held, model, readings));
    let (StateRegister { holds, instance, name, .. }, [expected, found]) = *wrong.first()?;
    let words =
        format!("`{holds}` is {expected} in the model but {found} in the RTL's register {instance}.{name}");
    Some(
        Difference::new("registers", words)
            .with("first", holds)
            .between(expected, found)
            .among(wrong.len(), "register"),
    )
}
