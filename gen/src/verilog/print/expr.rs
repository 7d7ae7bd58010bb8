//! Prints expressions, and gathers the named constants that they use.

use num_bigint::BigInt;

use super::text::remark;
use crate::verilog::constant::{Label, Radix, Spelling, Word, mask_radix, ones};
use crate::verilog::design::{Module, numbered};
use crate::verilog::expr::{Expr, Kind, Op};
use crate::verilog::keywords::{is_identifier, is_reserved};

pub struct ExprPrinter<'a> {
    module: &'a Module,
    /// Each name with its declaration, in order of first use.
    parameters: Vec<(String, String)>,
    /// The names that are declared by a formula. Each comes after those that its formula uses.
    derived: Vec<String>,
}

impl<'a> ExprPrinter<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, parameters: Vec::new(), derived: Vec::new() }
    }

    pub fn declarations(&self) -> Vec<String> {
        // Sorting by the name's first word keeps each family together. A derived name must follow its parts.
        let mut parameters: Vec<_> = self.parameters.iter().collect();
        parameters.sort_by_key(|(name, _)| {
            let place = self.derived.iter().position(|derived| derived == name);
            (place, name.split('_').next())
        });
        parameters.into_iter().map(|(_, declaration)| format!("localparam {declaration}")).collect()
    }

    pub fn print(&mut self, expr: &Expr) -> String {
        let width = expr.width;
        match &expr.kind {
            Kind::Const(value, spelling) => self
                .name(value, width, spelling)
                .unwrap_or_else(|| literal(value, width, spelling.radix.unwrap_or(Radix::Decimal))),
            Kind::Net { id, low, label } => {
                let net = &self.module.nets[*id];
                if width == net.width {
                    return net.name.clone();
                }
                let label = label.as_ref().map(|label| &label.name);
                match (width, label.filter(|name| self.declare(name, format!("{name} = {low};")))) {
                    (1, Some(label)) => format!("{}[{label}]", net.name),
                    (1, None) => format!("{}[{low}]", net.name),
                    (_, Some(label)) => format!("{}[{label} +: {width}]", net.name),
                    (_, None) => format!("{}[{}:{low}]", net.name, low + width - 1),
                }
            }
            Kind::Concat(parts) => {
                format!("{{{}}}", parts.iter().map(|part| self.print(part)).collect::<Vec<_>>().join(", "))
            }
            Kind::Repeat(bit) => format!("{{{width}{{{}}}}}", self.print(bit)),
            Kind::Not(inner) => format!("{}{}", if width == 1 { '!' } else { '~' }, self.primary(inner)),
            Kind::Reduce(op, inner) => format!("{}{}", symbol(*op, inner.width), self.primary(inner)),
            Kind::Binary(Op::Sub, parts) if parts[0].is_zero() => format!("-{}", self.primary(&parts[1])),
            Kind::Binary(Op::Mul, parts) => {
                format!("{} * {}", self.factor(&parts[0]), self.factor(&parts[1]))
            }
            Kind::Binary(op, parts) => {
                let (left, right) = (self.operand(*op, &parts[0], true), self.operand(*op, &parts[1], false));
                format!("{left} {} {right}", symbol(*op, width))
            }
            Kind::Signed(Op::Shr, parts) => {
                format!("$signed({}) >>> {}", self.print(&parts[0]), self.primary(&parts[1]))
            }
            Kind::Signed(op, parts) => {
                format!(
                    "$signed({}) {} $signed({})",
                    self.print(&parts[0]),
                    symbol(*op, width),
                    self.print(&parts[1])
                )
            }
            Kind::Mux(parts) => {
                let [condition, then, otherwise] = &**parts;
                format!("{} ? {} : {}", self.primary(condition), self.primary(then), self.print(otherwise))
            }
            Kind::Lookup(parts) => {
                let base = match &parts[0].kind {
                    Kind::Const(value, spelling) => self.table(value, parts[0].width, spelling),
                    _ => self.print(&parts[0]),
                };
                match width {
                    1 => format!("{base}[{}]", self.print(&parts[1])),
                    _ => format!("{base}[{} +: {width}]", self.primary(&parts[1])),
                }
            }
        }
    }

    /// Prints an expression in brackets, unless it is a single term.
    pub fn primary(&mut self, expr: &Expr) -> String {
        match expr.kind {
            Kind::Const(..) | Kind::Net { .. } | Kind::Concat(_) | Kind::Repeat(_) | Kind::Lookup(_) => {
                self.print(expr)
            }
            _ => format!("({})", self.print(expr)),
        }
    }

    /// Prints one factor of a product. Verilog would work an expression out at the product's width, so that goes in
    /// braces, which keep its own.
    fn factor(&mut self, expr: &Expr) -> String {
        match expr.kind {
            Kind::Net { .. } | Kind::Concat(_) | Kind::Lookup(_) => self.print(expr),
            Kind::Const(_, Spelling { radix, .. }) if radix != Some(Radix::Negative) => self.print(expr),
            _ => format!("{{{}}}", self.print(expr)),
        }
    }

    /// Prints an operand of `outer`. Brackets are left out only where every reader knows the precedence.
    fn operand(&mut self, outer: Op, expr: &Expr, is_left: bool) -> String {
        let is_logical = matches!(outer, Op::And | Op::Or) && expr.width == 1;
        let is_sum = |op| matches!(op, Op::Add | Op::Sub);
        match &expr.kind {
            Kind::Const(value, spelling) if outer.is_bitwise() => {
                let radix = mask_radix(expr.width);
                self.name(value, expr.width, spelling).unwrap_or_else(|| literal(value, expr.width, radix))
            }
            Kind::Not(_) => self.print(expr),
            Kind::Binary(inner, _) | Kind::Signed(inner, _)
                if (outer.is_bitwise() && *inner == outer)
                    || (is_logical && inner.compares())
                    || (is_sum(*inner) && (outer.compares() || (is_sum(outer) && is_left))) =>
            {
                self.print(expr)
            }
            _ => self.primary(expr),
        }
    }

    /// Declares a constant and gives its name, if it has one that is worth showing and is not taken.
    fn name(&mut self, value: &BigInt, width: usize, spelling: &Spelling) -> Option<String> {
        let Label { name, formula, .. } = spelling.label.as_deref().filter(|label| !label.inline)?;
        let Some(formula) = self.formula(formula, width) else {
            return self.declare(name, declaration(name, value, width, spelling)).then(|| name.clone());
        };
        self.derived.push(name.clone());
        self.declare(name, format!("[{}:0] {name} = {formula};  // {value}", width - 1)).then(|| name.clone())
    }

    /// Declares the formula's parts and gives its text, if there is one and each part fits the `width`.
    fn formula(&mut self, words: &[Word], width: usize) -> Option<String> {
        let is_wide =
            |word: &Word| matches!(word, Word::Number(value, _) if *value > ones(width) || *value < 0.into());
        if words.is_empty() || words.iter().any(is_wide) {
            return None;
        }
        let texts = words.iter().map(|word| match word {
            Word::Operator(symbol) => symbol.clone(),
            Word::Number(value, spelling) => {
                self.name(value, width, spelling).unwrap_or_else(|| literal(value, width, Radix::Decimal))
            }
        });
        Some(Vec::from_iter(texts).join(" "))
    }

    /// Declares a constant that is indexed, and gives its name. Verilog-2001 can index a constant only by a name, so
    /// this makes one up if it must.
    fn table(&mut self, value: &BigInt, width: usize, spelling: &Spelling) -> String {
        let name =
            spelling.label.as_ref().map(|label| label.name.as_str()).filter(|name| is_identifier(name));
        let spelling = Spelling { radix: Some(mask_radix(width)), ..spelling.clone() };
        numbered(name.unwrap_or("TABLE"))
            .find(|name| self.declare(name, declaration(name, value, width, &spelling)))
            .expect("the names never end")
    }

    /// Declares `name`, and says whether it can be used. It cannot if it is not a legal name, or already stands for
    /// something else.
    fn declare(&mut self, name: &str, declaration: String) -> bool {
        if let Some((_, earlier)) = self.parameters.iter().find(|(taken, _)| taken == name) {
            return *earlier == declaration;
        }
        let is_free = is_identifier(name)
            && !is_reserved(name)
            && self.module.nets.iter().all(|net| net.name != name)
            && self.module.instances.iter().all(|instance| instance.name != name);
        self.parameters.extend(is_free.then(|| (name.to_owned(), declaration)));
        is_free
    }
}

fn declaration(name: &str, value: &BigInt, width: usize, spelling: &Spelling) -> String {
    let (radix, aside) = match spelling.label.as_ref().and_then(|label| label.members.as_ref()) {
        Some(members) => (mask_radix(width), format!("  {}", remark(&members.join(" ")))),
        None if let Some(radix) = spelling.radix => (radix, String::new()),
        // A value of whole bytes may be a count or a code, and a Rust `const` does not say which. So it gets both
        // forms.
        None if width.is_multiple_of(8) && *value > 9.into() => (Radix::Hex, format!("  // {value}")),
        None => (Radix::Decimal, String::new()),
    };
    format!("[{}:0] {name} = {};{aside}", width - 1, literal(value, width, radix))
}

fn literal(value: &BigInt, width: usize, radix: Radix) -> String {
    match radix {
        _ if width == 1 => format!("1'b{value}"),
        Radix::Binary => format!("{width}'b{value:0width$b}"),
        Radix::Negative => format!("-{width}'d{}", ones(width) + 1 - value),
        Radix::Decimal if value.bits() <= 64 => format!("{width}'d{value}"),
        _ => format!("{width}'h{value:0digits$x}", digits = width.div_ceil(4)),
    }
}

fn symbol(op: Op, width: usize) -> &'static str {
    match op {
        Op::And if width == 1 => "&&",
        Op::Or if width == 1 => "||",
        Op::And => "&",
        Op::Or => "|",
        Op::Xor => "^",
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::Shl => "<<",
        Op::Shr => ">>",
        Op::Eq => "==",
        Op::Ne => "!=",
        Op::Lt => "<",
        Op::Le => "<=",
        Op::Gt => ">",
        Op::Ge => ">=",
    }
}
