//! From rust-hdl's syntax tree to statements with exact widths: loops unrolled, constants folded, and branches
//! that cannot be taken left out.

use std::collections::BTreeMap;

use rust_hdl::core::ast::{
    VerilogBlockOrConditional as Else, VerilogCase, VerilogExpression as Ast, VerilogLink, VerilogOp,
    VerilogOpUnary, VerilogStatement,
};

use super::Fault;
use super::expr::{Expr, Kind, Label, NetId, Op, ones};
use super::flow::Statement;
use super::hierarchy::literal;
use super::symbols::{Role, Symbols, Value};

type Lowered<T> = Result<T, String>;

pub fn lower(symbols: &Symbols, block: &[VerilogStatement]) -> Result<Vec<Statement>, Fault> {
    let mut lowering =
        Lowering { symbols, loops: Vec::new(), known: BTreeMap::new(), subject: String::new() };
    lowering.block(block).map_err(|cause| Fault::new(&lowering.subject, cause))
}

struct Lowering<'a> {
    symbols: &'a Symbols,
    loops: Vec<(String, u128)>,
    /// Locals that hold a constant at this point.
    known: BTreeMap<NetId, Expr>,
    /// What an error should name: the signal being assigned, or else the one last read.
    subject: String,
}

impl Lowering<'_> {
    fn block(&mut self, block: &[VerilogStatement]) -> Lowered<Vec<Statement>> {
        let mut out = Vec::new();
        for statement in block {
            out.extend(self.statement(statement)?);
        }
        Ok(out)
    }

    fn statement(&mut self, statement: &VerilogStatement) -> Lowered<Vec<Statement>> {
        match statement {
            VerilogStatement::Assignment(Ast::Signal(target), value) => Ok(vec![self.assign(target, value)?]),
            VerilogStatement::Assignment(base, _) | VerilogStatement::SliceAssignment { base, .. } => {
                self.value(base)?;
                Err("only a whole signal can be assigned".into())
            }
            VerilogStatement::If(branch) => {
                let condition = self.bits(&branch.test, 1)?;
                self.branch(condition, &branch.then, |this| match &branch.otherwise {
                    Else::Block(block) => this.block(block),
                    Else::Conditional(statement) => this.statement(statement),
                    Else::None => Ok(Vec::new()),
                })
            }
            VerilogStatement::Match(choice) => {
                let subject = self.value(&choice.test)?;
                self.arms(&subject, &choice.cases)
            }
            VerilogStatement::Loop(range) => {
                if self.symbols.readable.contains_key(&range.index) {
                    self.subject.clone_from(&range.index);
                    return Err("a loop variable has its name, and rust-hdl cannot tell them apart".into());
                }
                let bound = |bound| literal(bound).map(|(_, value)| value).ok_or("a loop bound is negative");
                let mut out = Vec::new();
                for turn in bound(&range.from)?..bound(&range.to)? {
                    self.loops.push((range.index.clone(), turn));
                    out.extend(self.block(&range.block)?);
                    self.loops.pop();
                }
                Ok(out)
            }
            VerilogStatement::Comment(call) => {
                let text =
                    call.split_once('"').map_or(call.as_str(), |(_, text)| text).trim_end_matches("\")");
                let Some(path) = text.strip_prefix('{').and_then(|text| text.strip_suffix('}')) else {
                    return Ok(vec![Statement::Comment(text.to_owned())]);
                };
                match self.read(&path.replace('.', "$"))? {
                    Value::Bits(Expr { kind: Kind::Const(_, Some(label)), .. }) => {
                        Ok(vec![Statement::Comment(label.name.clone())])
                    }
                    _ => Err("a comment can quote only a labelled constant".into()),
                }
            }
            VerilogStatement::Link(links) => links.iter().map(|link| self.link(link)).collect(),
            VerilogStatement::Macro(block) => self.block(block),
        }
    }

    fn assign(&mut self, target: &str, value: &Ast) -> Lowered<Statement> {
        let path = self.path(target)?;
        let id = self.symbols.writable.get(&path).copied();
        let value = id
            .ok_or("it cannot be assigned here".to_owned())
            .and_then(|id| Ok((id, self.bits(value, self.symbols.nets[id].width)?)));
        self.subject = path;
        let (id, value) = value?;
        self.known.remove(&id);
        if self.symbols.nets[id].role == Role::Local && value.value().is_some() {
            self.known.insert(id, value.clone());
        }
        Ok(Statement::Assign(id, value))
    }

    fn link(&mut self, link: &VerilogLink) -> Lowered<Statement> {
        let (VerilogLink::Forward(ends) | VerilogLink::Backward(ends) | VerilogLink::Bidirectional(ends)) =
            link;
        let [owner, other] =
            [&ends.owner_name, &ends.other_name].map(|end| end.clone() + &ends.my_name.replace('.', "$"));
        let (target, source) =
            if let VerilogLink::Backward(_) = link { (owner, other) } else { (other, owner) };
        self.assign(&target, &Ast::Signal(source))
    }

    fn branch(
        &mut self,
        condition: Expr,
        then: &[VerilogStatement],
        otherwise: impl FnOnce(&mut Self) -> Lowered<Vec<Statement>>,
    ) -> Lowered<Vec<Statement>> {
        match condition.value() {
            Some(0) => otherwise(self),
            Some(_) => self.block(then),
            None => {
                let before = self.known.clone();
                let then = self.block(then)?;
                let after_then = std::mem::replace(&mut self.known, before);
                let otherwise = otherwise(self)?;
                self.known.retain(|id, value| after_then.get(id) == Some(value));
                Ok(vec![Statement::If(condition, then, otherwise)])
            }
        }
    }

    /// Rust's `match` is exhaustive, so its last arm takes whatever is left.
    fn arms(&mut self, subject: &Value, arms: &[VerilogCase]) -> Lowered<Vec<Statement>> {
        let Some((arm, rest)) = arms.split_first() else { return Ok(Vec::new()) };
        if rest.is_empty() || arm.condition == "default" {
            return self.block(&arm.block);
        }
        let pattern = self.read(&arm.condition)?;
        let condition = sized(binary(Op::Eq, subject.clone(), pattern)?, 1)?;
        self.branch(condition, &arm.block, |this| this.arms(subject, rest))
    }

    fn bits(&mut self, ast: &Ast, width: usize) -> Lowered<Expr> {
        sized(self.value(ast)?, width)
    }

    fn operand(&mut self, ast: &Ast) -> Lowered<Expr> {
        match self.value(ast)? {
            Value::Bits(expr) => Ok(expr),
            Value::Integer(..) => Err("this needs bits, but has a plain number".into()),
        }
    }

    fn value(&mut self, ast: &Ast) -> Lowered<Value> {
        let expr = match ast {
            Ast::Signal(text) => return self.read(text),
            Ast::Paren(inner) => return self.value(inner),
            Ast::Literal(text) => match literal(text).ok_or("a literal is negative")? {
                (1, flag) => Expr::constant(flag, 1),
                (_, number) => return Ok(Value::Integer(number, None)),
            },
            Ast::Binary(left, op, right) => {
                let left = self.value(left)?;
                // As in Rust, the right side of `false && ...` need not make sense.
                if matches!(op, VerilogOp::LogicalAnd) && number(&left) == Some(0) {
                    return Ok(left);
                }
                let right = self.value(right)?;
                return match (operator(op), left, right) {
                    (Some(op), left, right) => binary(op, left, right),
                    (None, Value::Integer(a, _), Value::Integer(b, _)) => integer(a.wrapping_mul(b)),
                    _ => Err("multiplying signals is not supported".into()),
                };
            }
            Ast::Unary(VerilogOpUnary::Not, inner) => self.operand(inner)?.not(),
            Ast::Unary(VerilogOpUnary::All, inner) => self.operand(inner)?.reduce(Op::And),
            Ast::Unary(VerilogOpUnary::Any, inner) => self.operand(inner)?.reduce(Op::Or),
            Ast::Unary(VerilogOpUnary::Xor, inner) => self.operand(inner)?.reduce(Op::Xor),
            Ast::Unary(VerilogOpUnary::Neg, _) | Ast::Signed(_) | Ast::Unsigned(_) => {
                return Err("signed values are not supported".into());
            }
            Ast::Cast(inner, width) => match self.value(inner)? {
                Value::Bits(expr) => slice(&expr, &Value::Integer(0, None), *width)?,
                number => sized(number, *width)?,
            },
            Ast::Slice(base, width, offset) => slice(&self.operand(base)?, &self.value(offset)?, *width)?,
            Ast::Index(base, index) => match (self.operand(base)?, self.value(index)?) {
                (base, Value::Bits(index)) if index.value().is_none() => self.lookup(base, index)?,
                (base, index) => slice(&base, &index, 1)?,
            },
            Ast::IndexReplace(base, index, bit) => {
                let (base, index) = (self.operand(base)?, self.value(index)?);
                let at = number(&index)
                    .filter(|at| *at < base.width as u128)
                    .ok_or("`replace_bit` needs a constant index")? as usize;
                let high = slice(&base, &Value::Integer(at as u128 + 1, None), base.width - at - 1)?;
                Expr::concat([high, self.bits(bit, 1)?, slice(&base, &Value::Integer(0, None), at)?])
            }
        };
        Ok(Value::Bits(expr))
    }

    /// One bit of `base`, chosen by a signal.
    fn lookup(&self, base: Expr, index: Expr) -> Lowered<Expr> {
        let reach = 1 << index.width.min(16);
        if reach > base.width {
            return Err("the index can pass the last bit, which panics in Rust and is x in Verilog".into());
        }
        let parts = match &base.kind {
            Kind::Const(value, Some(label)) => {
                let value = value & ones(reach);
                if value == 0 || value == ones(reach) {
                    return Ok(Expr::constant(value, 1));
                }
                if let Some([member]) = label.members.as_deref() {
                    let kind = Kind::Const(value.trailing_zeros().into(), Some(Label::new(member)));
                    return Ok(Expr::binary(Op::Eq, index.clone(), Expr { width: index.width, kind }));
                }
                [Expr { width: reach, kind: Kind::Const(value, Some(label.clone())) }, index]
            }
            Kind::Net { id, .. } if self.symbols.nets[*id].width == base.width => {
                let index = widen(index, base.width.next_power_of_two().ilog2() as usize);
                [base, index]
            }
            _ => return Err("only a whole signal or a named constant can be indexed by a signal".into()),
        };
        Ok(Expr { width: 1, kind: Kind::Lookup(Box::new(parts)) })
    }

    /// A loop variable, a number in a pattern or an index, a constant or a signal.
    fn read(&mut self, text: &str) -> Lowered<Value> {
        if let Some((_, turn)) = self.loops.iter().rfind(|(name, _)| name == text) {
            return Ok(Value::Integer(*turn, None));
        }
        if let Some(number) = parse_number(text) {
            return Ok(Value::Integer(number, None));
        }
        self.subject = self.path(text)?;
        match self.symbols.readable.get(&self.subject) {
            Some(Value::Bits(Expr { kind: Kind::Net { id, .. }, .. })) if self.known.contains_key(id) => {
                Ok(Value::Bits(self.known[id].clone()))
            }
            Some(value) => Ok(value.clone()),
            None => Err(format!(
                "`{}` cannot be read here; a Rust const must be listed in `module!`",
                self.subject
            )),
        }
    }

    /// rust-hdl passes `rows[i + 1].d.next` on as text. This gives `rows$3$d`.
    fn path(&mut self, text: &str) -> Lowered<String> {
        let mut rest = text.strip_suffix("$next").unwrap_or(text);
        let mut path = String::new();
        while let Some((name, tail)) = rest.split_once('[') {
            let (index, tail) = tail.split_once(']').ok_or("an array index is too complex")?;
            path += &format!("{name}${}", self.index(index)?);
            rest = tail;
        }
        Ok(path + rest)
    }

    /// Sums and products of numbers, loop variables and `const`s.
    fn index(&mut self, text: &str) -> Lowered<u128> {
        let Some(at) = text.rfind(['+', '-']).or(text.rfind('*')) else {
            return number(&self.read(text)?).ok_or("an array index must be constant".into());
        };
        let (a, b) = (self.index(&text[..at])?, self.index(&text[at + 1..])?);
        Ok(match &text[at..=at] {
            "+" => a.wrapping_add(b),
            "-" => a.wrapping_sub(b),
            _ => a.wrapping_mul(b),
        })
    }
}

fn parse_number(text: &str) -> Option<u128> {
    let digits = text.replace('_', "");
    match digits.split_at_checked(2) {
        _ if text == "false" || text == "true" => Some((text == "true").into()),
        Some(("0x", digits)) => u128::from_str_radix(digits, 16).ok(),
        Some(("0b", digits)) => u128::from_str_radix(digits, 2).ok(),
        _ => digits.parse().ok(),
    }
}

fn operator(op: &VerilogOp) -> Option<Op> {
    Some(match op {
        VerilogOp::Add => Op::Add,
        VerilogOp::Sub => Op::Sub,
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
        VerilogOp::Mul => return None,
    })
}

fn number(value: &Value) -> Option<u128> {
    match value {
        Value::Integer(number, _) => Some(*number),
        Value::Bits(expr) => expr.value(),
    }
}

fn integer(number: u128) -> Lowered<Value> {
    u64::try_from(number)
        .map(|_| Value::Integer(number, None))
        .map_err(|_| "a constant is negative or too large".into())
}

fn sized(value: Value, width: usize) -> Lowered<Expr> {
    match value {
        Value::Integer(number, label) if number <= ones(width) => {
            Ok(Expr { width, kind: Kind::Const(number, label) })
        }
        Value::Integer(number, _) => Err(format!("{number} does not fit in {width} bits")),
        Value::Bits(expr) if expr.width == width => Ok(expr),
        Value::Bits(expr) => Err(format!("{} bits stand where {width} are needed", expr.width)),
    }
}

fn widen(expr: Expr, width: usize) -> Expr {
    Expr::concat([Expr::constant(0, width - expr.width), expr])
}

fn binary(op: Op, left: Value, right: Value) -> Lowered<Value> {
    let is_shift = matches!(op, Op::Shl | Op::Shr);
    let (a, b) = match (left, right) {
        (Value::Integer(a, _), Value::Integer(b, _)) if op.compares() => {
            (Expr::constant(a, 128), Expr::constant(b, 128))
        }
        (Value::Integer(a, _), Value::Integer(b, _)) => return integer(op.apply(a, b)),
        (Value::Integer(..), _) if is_shift => {
            return Err("a plain number is shifted by a signal; use `bits::<N>`".into());
        }
        (Value::Bits(a), Value::Bits(b)) if is_shift => (a, b),
        (Value::Bits(a), distance) if is_shift => (a, sized(distance, 8)?),
        // Widths differ only where Rust adds a bool or compares two `index()`es.
        (Value::Bits(a), Value::Bits(b)) => {
            let width = a.width.max(b.width);
            (widen(a, width), widen(b, width))
        }
        (Value::Bits(a), b) => (a.clone(), sized(b, a.width)?),
        (a, Value::Bits(b)) => (sized(a, b.width)?, b),
    };
    Ok(Value::Bits(Expr::binary(op, a, b)))
}

fn slice(base: &Expr, offset: &Value, width: usize) -> Lowered<Expr> {
    let low = number(offset).ok_or("a slice's offset must be constant")?.min(128) as usize;
    let mut bits = base
        .slice(low, width)
        .ok_or("part of an expression cannot be sliced; assign it to a `Local` first")?;
    if let (Kind::Net { low: 0, .. }, Kind::Net { label, .. }, Value::Integer(_, name)) =
        (&base.kind, &mut bits.kind, offset)
    {
        label.clone_from(name);
    }
    Ok(bits)
}
