//! The shortest C expression for each function of three inputs. It is used for scalars, and on processors that have no
//! ternary logic instruction.

use std::sync::LazyLock;

/// The truth tables of the inputs `a`, `b` and `c`.
const INPUTS: [(u8, &str); 3] = [(0xaa, "a"), (0xcc, "b"), (0xf0, "c")];

/// For each truth table, the number of operations in its shortest expression, and that expression.
static FORMULAS: LazyLock<Vec<(u32, String)>> = LazyLock::new(|| {
    let mut best = vec![(u32::MAX, String::new()); 256];
    INPUTS.iter().for_each(|(table, name)| best[usize::from(*table)] = (0, (*name).to_owned()));
    for cost in 1.. {
        let known = Vec::from_iter((0..=u8::MAX).zip(best.clone()).filter(|(_, (own, _))| *own < cost));
        if known.len() == best.len() {
            break;
        }
        let mut offer = |table: u8, text: &dyn Fn() -> String| {
            if best[usize::from(table)].0 > cost {
                best[usize::from(table)] = (cost, text());
            }
        };
        for (x, (own, left)) in &known {
            for (y, (_, right)) in known.iter().filter(|(_, (other, _))| own + other + 1 == cost) {
                for (table, operator) in [(x & y, "&"), (x | y, "|"), (x ^ y, "^"), (x & !y, "& ~")] {
                    offer(table, &|| format!("({left} {operator} {right})"));
                }
            }
            offer(!x, &|| format!("~{left}"));
        }
    }
    best
});

/// Returns the expression for a gate. `table` has a bit for each value of the `inputs`, of which the first is the
/// lowest bit.
pub fn formula(table: u8, inputs: &[String]) -> String {
    let text = &FORMULAS[usize::from(widened(table, inputs.len()))].1;
    let operand = |letter: char| INPUTS.iter().position(|(_, name)| name.starts_with(letter));
    text.chars()
        .map(|letter| operand(letter).map_or(letter.to_string(), |at| inputs[at % inputs.len()].clone()))
        .collect()
}

/// Extends a truth table to three inputs, of which the added ones have no effect.
fn widened(table: u8, inputs: usize) -> u8 {
    (0..8).rfold(0, |wide, row| wide << 1 | table >> (row % (1 << inputs)) & 1)
}
