//! Moves a state's registers. They are one shift register on the board, so the last one's highest bit goes first.

use std::collections::BTreeMap;

use sandgate_gen::verilog::StateRegister;
use sandgate_hdl::cores::link::protocol::{FROM, ROOM, SCAN_IN, SCAN_OUT, WORDS};

use super::line::Line;
use super::memory::{fitting, puts, runs};
use super::{LinkError, instruction};

/// The most bits that the chain may have, which is as far as an instruction's argument can count.
pub const MOST_BITS: usize = 4095;

/// Returns each bit of the chain in the order in which they move, as its register's name and its index in that
/// register.
fn bits(chain: &[StateRegister]) -> Result<Vec<(&str, usize)>, LinkError> {
    let own = chain.iter().rev().flat_map(|it| (0..it.width).rev().map(|bit| (it.holds.as_str(), bit)));
    Some(Vec::from_iter(own)).filter(|bits| bits.len() <= MOST_BITS).ok_or(LinkError::TooManyBits)
}

pub fn write(
    line: &mut Line,
    chain: &[StateRegister],
    values: &BTreeMap<String, u32>,
) -> Result<(), LinkError> {
    let bits = bits(chain)?;
    let level = |(name, bit): &(&str, usize)| values.get(*name).map_or(0, |value| value >> bit & 1) as u16;
    let words = bits.chunks(16).map(|word| word.iter().rfold(0, |word, bit| word << 1 | level(bit)));
    let words = Vec::from_iter(words.enumerate());
    let mut sent = 0;
    while sent < words.len() {
        (_, sent) = line.transfer(|room| {
            let end = sent + fitting(&words[sent..], room);
            (puts(&words[sent..end]), end)
        })?;
    }
    line.exchange(&[instruction(SCAN_IN, bits.len())]).map(drop)
}

pub fn read(line: &mut Line, chain: &[StateRegister]) -> Result<BTreeMap<String, u32>, LinkError> {
    let bits = bits(chain)?;
    line.exchange(&[instruction(SCAN_OUT, bits.len())])?;
    let (mut words, count) = (Vec::<u16>::new(), bits.len().div_ceil(16));
    while words.len() < count {
        let orders = |room: usize| [(ROOM, room - 1), (FROM, words.len()), (WORDS, count)];
        let (reply, ()) =
            line.transfer(|room| (orders(room).map(|(code, it)| instruction(code, it)).into(), ()))?;
        let run = runs(&reply).and_then(|runs| runs[0]).ok_or(LinkError::Garbled)?;
        words.extend(run.1);
    }
    let mut values = BTreeMap::new();
    for (place, (name, bit)) in bits.into_iter().enumerate() {
        *values.entry(name.to_owned()).or_default() |=
            u32::from(words[place / 16] >> (place % 16) & 1) << bit;
    }
    Ok(values)
}
