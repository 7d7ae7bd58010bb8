//! Lowering turns rust-hdl's syntax tree into statements with exact widths. On the way it unrolls loops, folds
//! constants, and leaves out the branches that cannot be taken.

mod expression;
mod names;
mod slices;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use rust_hdl::core::ast::{
    VerilogBlockOrConditional as Else, VerilogCase, VerilogExpression as Ast, VerilogLink, VerilogLoop,
    VerilogStatement,
};
use sandgate_constraints::Direction::{InOut, Input, Output};

pub use self::value::{Sign, Value};
use super::Refusal;
use super::constant::Spelling;
use super::design::{Module, Role};
use super::expr::{Expr, Kind, NetId, Op};
use super::flow::Statement;
use super::hierarchy::literal;
use super::symbols::Symbols;

const MAX_TURNS: usize = 1 << 20;

type Lowered<T> = Result<T, String>;

/// Lowers a `block` of logic into the module's statements. Gives the port that each bidirectional pin is linked to.
pub fn lower(
    module: &mut Module,
    symbols: &Symbols,
    block: &[VerilogStatement],
) -> Result<BTreeMap<NetId, NetId>, Refusal> {
    let mut lowering = Lowering {
        module,
        symbols,
        out: Vec::new(),
        loops: Vec::new(),
        known: BTreeMap::new(),
        linked: BTreeSet::new(),
        buses: BTreeMap::new(),
        target: None,
        subject: String::new(),
    };
    match lowering.block(block) {
        Ok(()) => lowering.module.statements = lowering.out,
        Err(cause) => return Err(Refusal::new(&lowering.module.name, &lowering.subject, cause)),
    }
    Ok(lowering.buses)
}

struct Lowering<'a> {
    module: &'a mut Module,
    symbols: &'a Symbols,
    /// The statements so far of the innermost branch.
    out: Vec<Statement>,
    /// The variable and the current turn of each loop that is being unrolled, outermost first.
    loops: Vec<(String, usize)>,
    /// Locals that hold a constant at this point.
    known: BTreeMap<NetId, Expr>,
    /// The nets that a `link` or a `join` drives in this branch.
    linked: BTreeSet<NetId>,
    /// The port that each bidirectional pin is linked to.
    buses: BTreeMap<NetId, NetId>,
    /// The net that is being assigned. Terms that its value needs are named after it.
    target: Option<NetId>,
    /// What an error should name: the signal being assigned, or else the one last read.
    subject: String,
}

impl Lowering<'_> {
    fn block(&mut self, block: &[VerilogStatement]) -> Lowered<()> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &VerilogStatement) -> Lowered<()> {
        match statement {
            VerilogStatement::Assignment(Ast::Signal(target), value) => self.assign(target, value),
            VerilogStatement::Assignment(base, _) | VerilogStatement::SliceAssignment { base, .. } => {
                self.value(base)?;
                Err("only a whole signal can be assigned".into())
            }
            VerilogStatement::If(branch) => {
                let condition = self.value(&branch.test)?;
                self.branch(condition, &branch.then, |this| match &branch.otherwise {
                    Else::Block(block) => this.block(block),
                    Else::Conditional(statement) => this.statement(statement),
                    Else::None => Ok(()),
                })
            }
            VerilogStatement::Match(choice) => {
                let subject = self.value(&choice.test)?;
                self.arms(&subject, &choice.cases)
            }
            VerilogStatement::Loop(range) => self.unroll(range),
            VerilogStatement::Comment(call) => self.comment(call),
            VerilogStatement::Link(links) => links.iter().try_for_each(|link| self.link(link)),
            VerilogStatement::Macro(block) => self.block(block),
        }
    }

    fn signal(&mut self, text: &str) -> Lowered<(NetId, Sign)> {
        self.subject = self.path(text)?;
        self.symbols.signals.get(&self.subject).copied().ok_or("it cannot be assigned here".into())
    }

    fn assign(&mut self, target: &str, value: &Ast) -> Lowered<()> {
        let (id, sign) = self.signal(target)?;
        let (role, width) = (self.module.nets[id].role, self.module.nets[id].width);
        match role {
            Role::Port(Input) => return Err("it is driven twice: here, and from outside".into()),
            Role::Pin(Output) => return Err("it is driven twice: here, and by the child".into()),
            Role::Port(InOut) | Role::Pin(InOut) => return Err("only a `TristateBuffer` can drive it".into()),
            _ => self.target = Some(id),
        }
        let value = self.value(value).and_then(|value| value.sized(width, sign));
        self.target = None;
        self.subject.clone_from(&self.module.nets[id].path);
        let value = value?;
        self.known.remove(&id);
        if role == Role::Local && value.value().is_some() {
            self.known.insert(id, value.clone());
        }
        self.out.push(Statement::Assign(id, value));
        Ok(())
    }

    fn link(&mut self, link: &VerilogLink) -> Lowered<()> {
        let (VerilogLink::Forward(ends) | VerilogLink::Backward(ends) | VerilogLink::Bidirectional(ends)) =
            link;
        let [owner, other] =
            [&ends.owner_name, &ends.other_name].map(|end| end.clone() + &ends.my_name.replace('.', "$"));
        // rust-hdl lists every signal of a bus, even those of an `Optional` part that both ends lack. Those are
        // skipped.
        let [bus, own, others] = [self.path(&ends.owner_name)?, self.path(&owner)?, self.path(&other)?];
        let signals = &self.symbols.signals;
        let is_lacked = !signals.contains_key(&own) && !signals.contains_key(&others);
        if is_lacked && signals.keys().any(|path| path.starts_with(&format!("{bus}$"))) {
            return Ok(());
        }
        let (target, source) = match link {
            VerilogLink::Forward(_) => (other, owner),
            VerilogLink::Backward(_) => (owner, other),
            VerilogLink::Bidirectional(_) => return self.link_bus(&owner, &other),
        };
        let (id, _) = self.signal(&target)?;
        if !self.linked.insert(id) {
            return Err("it is driven twice, by two links or joins".into());
        }
        self.assign(&target, &Ast::Signal(source))
    }

    fn link_bus(&mut self, port: &str, pin: &str) -> Lowered<()> {
        let ((pin, _), (port, _)) = (self.signal(pin)?, self.signal(port)?);
        if [port, pin].map(|id| self.module.nets[id].role) != [Role::Port(InOut), Role::Pin(InOut)] {
            return Err(
                "only an `InOut` port can be linked to a child's, since only the chip's pins can float"
                    .into(),
            );
        }
        if self.buses.values().any(|taken| *taken == port) || self.buses.insert(pin, port).is_some() {
            return Err("it is driven twice, by two links".into());
        }
        Ok(())
    }

    fn unroll(&mut self, range: &VerilogLoop) -> Lowered<()> {
        self.subject.clone_from(&range.index);
        if self.symbols.readable.contains_key(&range.index) {
            return Err("a loop variable has its name, and rust-hdl cannot tell them apart".into());
        }
        let bound = |bound| usize::try_from(literal(bound).1).map_err(|_| "a loop bound is negative");
        let turns = bound(&range.from)?..bound(&range.to)?;
        if turns.len() > MAX_TURNS {
            return Err(format!("a loop is unrolled, so it may take at most {MAX_TURNS} turns"));
        }
        for turn in turns {
            self.loops.push((range.index.clone(), turn));
            self.block(&range.block)?;
            self.loops.pop();
        }
        Ok(())
    }

    /// Lowers a `comment!`. `call` is the macro's source text.
    fn comment(&mut self, call: &str) -> Lowered<()> {
        let text = call.split_once('"').map_or(call, |(_, text)| text).trim_end_matches("\")");
        let text = match text.strip_prefix('{').and_then(|text| text.strip_suffix('}')) {
            None => text.to_owned(),
            Some(path) => match self.read(&path.trim_start_matches("self.").replace('.', "$"))? {
                // A label may come from a user's file, so it must not be able to start a new line or spell a directive.
                Value::Bits(Expr { kind: Kind::Const(_, Spelling { label: Some(label), .. }), .. }, _) => {
                    label.name.replace(char::is_control, " ").replace('`', "'")
                }
                _ => return Err("a comment can quote only a labelled constant".into()),
            },
        };
        self.out.push(Statement::Comment(text));
        Ok(())
    }

    fn branch(
        &mut self,
        condition: Value,
        then: &[VerilogStatement],
        otherwise: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let condition = condition.sized(1, Sign::Unsigned)?;
        if condition.value().is_some() {
            return if condition.is_zero() { otherwise(self) } else { self.block(then) };
        }
        let before = self.known.clone();
        let then = self.nested(|this| this.block(then))?;
        let after_then = std::mem::replace(&mut self.known, before);
        let otherwise = self.nested(otherwise)?;
        self.known.retain(|id, value| after_then.get(id) == Some(value));
        self.out.push(Statement::If(condition, then, otherwise));
        Ok(())
    }

    /// Runs `lower` as a branch of its own, and gives the statements that it makes.
    fn nested(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<Vec<Statement>> {
        let (outer, linked) = (std::mem::take(&mut self.out), std::mem::take(&mut self.linked));
        let buses = self.buses.len();
        lower(self)?;
        if self.buses.len() > buses {
            return Err("an `InOut` is a wire, and cannot be linked under a condition".into());
        }
        self.linked = linked;
        Ok(std::mem::replace(&mut self.out, outer))
    }

    /// Rust's `match` is exhaustive, so its last arm takes whatever is left.
    fn arms(&mut self, subject: &Value, arms: &[VerilogCase]) -> Lowered<()> {
        let Some((arm, rest)) = arms.split_first() else { return Ok(()) };
        if rest.is_empty() || arm.condition == "default" {
            return self.block(&arm.block);
        }
        let pattern = self.read(&arm.condition)?;
        let condition = Value::binary(Op::Eq, subject.clone(), pattern)?;
        self.branch(condition, &arm.block, |this| this.arms(subject, rest))
    }

    /// Gives `expr` a name, by assigning it to a new net just before the current statement, and returns that net. A
    /// constant is returned as it is.
    fn term(&mut self, what: &str, expr: Expr) -> Expr {
        if expr.value().is_some() {
            return expr;
        }
        let owner = self.target.map_or("test", |id| &self.module.nets[id].name);
        let id = self.module.invent(&format!("{owner}_{what}"), expr.width, Role::Term);
        self.out.push(Statement::Assign(id, expr));
        self.module.whole(id)
    }
}
