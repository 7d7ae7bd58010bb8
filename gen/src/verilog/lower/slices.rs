//! Reads and replaces some of a value's bits, at an offset that is a constant or a signal.

use num_bigint::BigInt;

use super::{Lowered, Lowering, Sign, Value};
use crate::verilog::constant::{Spelling, distance, ones};
use crate::verilog::expr::{Expr, Kind, Op};

impl Lowering<'_> {
    pub(super) fn get_bits(&mut self, base: Value, offset: Value, width: usize) -> Lowered<Value> {
        // rust-hdl fills with zeros beyond the top, even if the value is signed.
        let (base, fill, family) = match base {
            Value::Exact { bits, sign, family } => (bits, sign, family),
            _ => base.bits().map(|(bits, sign)| (bits, Sign::Unsigned, sign))?,
        };
        let bits = match (constant_offset(&offset)?, fill) {
            (Some(low), Sign::Signed) => self.signed_slice(base, low, width),
            (Some(low), Sign::Unsigned) => {
                let is_from_zero = matches!(base.kind, Kind::Net { low: 0, .. });
                let mut bits = self.slice(base, low, width);
                if let (true, Kind::Net { label, .. }, Value::Integer(_, spelling)) =
                    (is_from_zero, &mut bits.kind, offset)
                {
                    *label = spelling.label;
                }
                bits
            }
            (None, _) => self.lookup(base, fill, offset.bits()?.0, width),
        };
        Ok(Value::Bits(bits, family))
    }

    /// `base`, with `field` from `offset` upward. Bits of `field` that would lie beyond the top are dropped.
    pub(super) fn replace_bits(&mut self, base: Expr, offset: Value, field: Expr) -> Lowered<Expr> {
        let width = base.width;
        let Some(low) = constant_offset(&offset)? else {
            let (offset, _) = offset.bits()?;
            let mask = Expr::constant(ones(field.width), width);
            let [mask, field] =
                [mask, self.slice(field, 0, width)].map(|bits| Expr::binary(Op::Shl, bits, offset.clone()));
            return Ok(Expr::binary(Op::Or, Expr::binary(Op::And, base, mask.not()), field));
        };
        if low >= width && matches!(offset, Value::Integer(..)) {
            return Err(format!("bit {low} is replaced, in a value of {width} bits"));
        }
        let (low, high) = (width.min(low), width.min(low + field.width));
        let base = self.sliceable(base, &[(high, width - high), (0, low)]);
        let above = self.slice(base.clone(), high, width - high);
        Ok(Expr::concat([above, self.slice(field, 0, high - low), self.slice(base, 0, low)]))
    }

    /// `width` bits of `base` from `low` upward, with zeros beyond the top.
    pub(super) fn slice(&mut self, base: Expr, low: usize, width: usize) -> Expr {
        self.sliceable(base, &[(low, width)]).slice(low, width).expect("a net can be sliced")
    }

    /// Makes `base` fit for taking these `slices`, each an offset and a width. Verilog can slice only a net, so this
    /// gives it a name if it needs one.
    fn sliceable(&mut self, base: Expr, slices: &[(usize, usize)]) -> Expr {
        let can_slice = slices.iter().all(|(low, width)| base.slice(*low, *width).is_some());
        if can_slice { base } else { self.term("whole", base) }
    }

    /// Like `slice`, but with copies of the sign beyond the top.
    fn signed_slice(&mut self, base: Expr, low: usize, width: usize) -> Expr {
        let (top, kept) = (base.width - 1, width.min(base.width.saturating_sub(low)));
        if kept == width {
            return self.slice(base, low, width);
        }
        let base = self.sliceable(base, &[(top, 1), (low, kept)]);
        Expr::concat([self.slice(base.clone(), top, 1).repeat(width - kept), self.slice(base, low, kept)])
    }

    /// `width` bits of `base` from an `offset` that is not constant.
    fn lookup(&mut self, base: Expr, fill: Sign, offset: Expr, width: usize) -> Expr {
        let reach = distance(&offset.possible_ones()) + width;
        // An index beyond the top gives x in Verilog. If the offset can reach that far, a shift gives the right fill
        // instead.
        if reach > base.width {
            let wide = base.width.max(width);
            let shifted = match fill {
                Sign::Unsigned => Expr::binary(Op::Shr, base.widen(wide), offset),
                Sign::Signed => Expr::signed(Op::Shr, self.signed_slice(base, 0, wide), offset),
            };
            let shifted = self.term("shifted", shifted);
            return self.slice(shifted, 0, width);
        }
        let base = match base.kind {
            Kind::Const(table, spelling) => {
                match bit_of_set(&(&table & ones(reach)), &spelling, &offset, reach) {
                    Some(bit) if width == 1 => return bit,
                    _ => Expr { width: reach, kind: Kind::Const(table & ones(reach), spelling) },
                }
            }
            Kind::Net { id, .. } if self.module.nets[id].width == base.width => base,
            _ => self.term("whole", base),
        };
        let offset = self.slice(offset, 0, base.width.next_power_of_two().ilog2() as usize);
        Expr { width, kind: Kind::Lookup(Box::new([base, offset])) }
    }
}

fn constant_offset(offset: &Value) -> Lowered<Option<usize>> {
    match offset.number() {
        Some(number) if *number < BigInt::ZERO => Err(format!("the offset {number} is negative")),
        number => Ok(number.map(distance)),
    }
}

/// A plainer way to ask whether `index` is in a set that is empty, full, or has one named member.
fn bit_of_set(set: &BigInt, spelling: &Spelling, index: &Expr, size: usize) -> Option<Expr> {
    if *set == BigInt::ZERO || *set == ones(size) {
        return Some(Expr::constant(set.clone(), 1));
    }
    let [member] = spelling.label.as_ref()?.members.as_deref()? else { return None };
    let kind = Kind::Const(set.trailing_zeros()?.into(), Spelling::named(member));
    Some(Expr::binary(Op::Eq, index.clone(), Expr { width: index.width, kind }))
}
