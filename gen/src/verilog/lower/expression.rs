//! Lowers expressions.

use num_bigint::BigInt;
use rust_hdl::core::ast::{VerilogExpression as Ast, VerilogOp, VerilogOpUnary};

use super::{Lowered, Lowering, Sign, Value};
use crate::verilog::constant::MAX_WIDTH;
use crate::verilog::expr::{Expr, Op};
use crate::verilog::hierarchy::literal;

/// rust-hdl takes `bit_cast_exact` for a cast, and asks it for its width. This is the answer, by which it is
/// recognised.
const EXACT: usize = usize::MAX;

impl Lowering<'_> {
    pub(super) fn value(&mut self, ast: &Ast) -> Lowered<Value> {
        Ok(match ast {
            Ast::Signal(text) => self.read(text)?,
            Ast::Paren(inner) => self.value(inner)?,
            Ast::Literal(text) => match literal(text) {
                (1, flag) => Expr::constant(flag, 1).into(),
                (_, number) => Value::integer(number),
            },
            Ast::Binary(left, op, right) => self.binary(left, op, right)?,
            Ast::Unary(op, inner) => unary(op, self.value(inner)?)?,
            Ast::Signed(inner) => match self.value(inner)?.bits()? {
                (bits, Sign::Unsigned) => Value::Bits(bits, Sign::Signed),
                _ => return Err("rust-hdl loses the width of `signed_bit_cast`; use `bit_cast_exact`".into()),
            },
            Ast::Unsigned(inner) => self.value(inner)?.bits()?.0.into(),
            Ast::Cast(inner, EXACT) => {
                let (bits, sign) = self.value(inner)?.fewest_bits()?;
                Value::Exact { bits, sign, family: sign }
            }
            Ast::Cast(_, width) | Ast::Slice(_, width, _) if !(1..=MAX_WIDTH).contains(width) => {
                return Err(format!(
                    "a cast or a slice is {width} bits wide, and a value must be 1 to {MAX_WIDTH}"
                ));
            }
            Ast::Cast(inner, width) => match self.value(inner)? {
                number @ Value::Integer(..) => number.sized(*width, Sign::Unsigned)?.into(),
                bits => self.slice(bits.bits()?.0, 0, *width).into(),
            },
            Ast::Slice(base, width, offset) => {
                let (base, offset) = (self.value(base)?, self.value(offset)?);
                self.get_bits(base, offset, *width)?
            }
            Ast::Index(base, index) => {
                let (base, index) = (self.value(base)?, self.value(index)?);
                self.get_bits(base, index, 1)?.bits()?.0.into()
            }
            Ast::IndexReplace(base, offset, field) => {
                let (base, offset, field) = (self.value(base)?, self.value(offset)?, self.value(field)?);
                self.replace_bits(base.bits()?.0, offset, field.bits()?.0)?.into()
            }
        })
    }

    fn binary(&mut self, left: &Ast, op: &VerilogOp, right: &Ast) -> Lowered<Value> {
        let left = self.value(left)?;
        // As in Rust, the right side of `false && ...` need not make sense.
        if matches!(op, VerilogOp::LogicalAnd) && left.number() == Some(&BigInt::ZERO) {
            return Ok(left);
        }
        match (operator(op), left, self.value(right)?) {
            (op, left @ Value::Integer(..), right @ Value::Integer(..)) => Value::binary(op, left, right),
            (Op::Mul, left, right) => self.multiply(left, right),
            (op, left, right) => Value::binary(op, left, right),
        }
    }

    /// Lowers a product. Each factor keeps its own width, because Quartus sizes the multiplier by those widths.
    fn multiply(&mut self, left: Value, right: Value) -> Lowered<Value> {
        let family = if let Value::Exact { family, .. } = left { Some(family) } else { None };
        let (product, sign) = match (left.fewest_bits()?, right.fewest_bits()?) {
            ((a, Sign::Unsigned), (b, Sign::Unsigned)) => (Expr::binary(Op::Mul, a, b), Sign::Unsigned),
            (a, b) => {
                let [a, b] = [a, b].map(|(bits, sign)| {
                    let width = bits.width + usize::from(sign == Sign::Unsigned);
                    bits.widen(width)
                });
                (Expr::signed(Op::Mul, a, b), Sign::Signed)
            }
        };
        let bits = self.term("product", product);
        Ok(match family {
            Some(family) => Value::Exact { bits, sign, family },
            None => Value::Bits(bits, sign),
        })
    }
}

fn unary(op: &VerilogOpUnary, inner: Value) -> Lowered<Value> {
    Ok(match op {
        VerilogOpUnary::Neg => Value::binary(Op::Sub, Value::integer(0), inner)?,
        VerilogOpUnary::Not => inner.bits()?.0.not().into(),
        VerilogOpUnary::All => inner.bits()?.0.reduce(Op::And).into(),
        VerilogOpUnary::Any => inner.bits()?.0.reduce(Op::Or).into(),
        VerilogOpUnary::Xor => inner.bits()?.0.reduce(Op::Xor).into(),
    })
}

fn operator(op: &VerilogOp) -> Op {
    match op {
        VerilogOp::Add => Op::Add,
        VerilogOp::Sub => Op::Sub,
        VerilogOp::Mul => Op::Mul,
        VerilogOp::LogicalAnd | VerilogOp::BitAnd => Op::And,
        VerilogOp::LogicalOr | VerilogOp::BitOr => Op::Or,
        VerilogOp::BitXor => Op::Xor,
        VerilogOp::Shl => Op::Shl,
        VerilogOp::Shr => Op::Shr,
        VerilogOp::Eq => Op::Eq,
        VerilogOp::Ne => Op::Ne,
        VerilogOp::Lt => Op::Lt,
        VerilogOp::Le => Op::Le,
        VerilogOp::Gt => Op::Gt,
        VerilogOp::Ge => Op::Ge,
    }
}
