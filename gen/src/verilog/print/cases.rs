//! Finds the runs of `if`s that read better as a `case`. They have two sources. Lowering turns every `match` into a
//! chain of them, and a table that is made at run time must be written as a loop of them, since rust-hdl's `match`
//! takes only literal arms.

use std::collections::BTreeMap;

use num_bigint::BigInt;

use crate::verilog::expr::{Expr, Kind, NetId, Op};
use crate::verilog::flow::Statement;

const FEWEST_ARMS: usize = 3;

pub struct Case<'a> {
    pub subject: &'a Expr,
    /// For each value, the constant as it is spelt and the statements that it selects.
    pub arms: BTreeMap<&'a BigInt, (&'a Expr, Vec<Statement>)>,
    pub default: &'a [Statement],
    /// How many statements this stands for.
    pub length: usize,
}

/// The `case` that `statements` begin with, if any.
pub fn leading_case(statements: &[Statement], is_temporary: impl Fn(NetId) -> bool) -> Option<Case<'_>> {
    let subject = test(statements.first()?)?.subject;
    let mut case = Case { subject, arms: BTreeMap::new(), default: &statements[..1], length: 1 };

    // In an else-if chain, the first test of a value is the only one that can pass.
    while let [statement] = case.default
        && let Some(test) = test(statement).filter(|test| test.subject == subject)
    {
        case.arms.entry(test.value).or_insert((test.constant, test.then.to_vec()));
        case.default = test.otherwise;
    }

    // Separate tests of one subject exclude each other too, unless one of them changes the subject.
    if case.arms.len() == 1 && case.default.is_empty() && !subject.nets().into_iter().any(is_temporary) {
        let run = statements[1..].iter().map_while(test);
        for test in run.take_while(|test| test.subject == subject && test.otherwise.is_empty()) {
            case.arms.entry(test.value).or_insert((test.constant, Vec::new())).1.extend_from_slice(test.then);
            case.length += 1;
        }
    }
    (case.arms.len() >= FEWEST_ARMS).then_some(case)
}

/// `if (subject == constant)`.
struct Test<'a> {
    subject: &'a Expr,
    constant: &'a Expr,
    value: &'a BigInt,
    then: &'a [Statement],
    otherwise: &'a [Statement],
}

fn test(statement: &Statement) -> Option<Test<'_>> {
    let Statement::If(Expr { kind: Kind::Binary(Op::Eq, parts), .. }, then, otherwise) = statement else {
        return None;
    };
    let [subject, constant] = &**parts;
    Some(Test { subject, constant, value: constant.value()?, then, otherwise })
}
