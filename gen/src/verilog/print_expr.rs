//! Prints expressions, and gathers the named constants that they use.

use super::expr::{Expr, Kind, Label, Op};
use super::symbols::Net;

pub struct ExprPrinter<'a> {
    nets: &'a [Net],
    /// Each name with its declaration, in order of first use.
    parameters: Vec<(String, String)>,
}

impl<'a> ExprPrinter<'a> {
    pub fn new(nets: &'a [Net]) -> Self {
        Self { nets, parameters: Vec::new() }
    }

    pub fn declarations(&self) -> Vec<String> {
        // Sorting by the name's first word keeps elements and states together.
        let mut parameters: Vec<_> = self.parameters.iter().collect();
        parameters.sort_by_key(|(name, _)| name.split('_').next());
        parameters.into_iter().map(|(_, declaration)| declaration.clone()).collect()
    }

    pub fn print(&mut self, expr: &Expr) -> String {
        match &expr.kind {
            Kind::Const(value, Some(label)) if !label.inline => self.named(label, *value, expr.width),
            Kind::Const(value, _) => literal(*value, expr.width),
            Kind::Net { id, low, label } => {
                let net = &self.nets[*id];
                let label =
                    label.as_ref().and_then(|label| self.declare(label, format!("{} = {low};", label.name)));
                match (expr.width, label) {
                    (width, _) if width == net.width => net.name.clone(),
                    (1, Some(label)) => format!("{}[{label}]", net.name),
                    (1, None) => format!("{}[{low}]", net.name),
                    (width, Some(label)) => format!("{}[{label} +: {width}]", net.name),
                    (width, None) => format!("{}[{}:{low}]", net.name, low + width - 1),
                }
            }
            Kind::Concat(parts) => {
                format!("{{{}}}", parts.iter().map(|part| self.print(part)).collect::<Vec<_>>().join(", "))
            }
            Kind::Not(inner) => format!("{}{}", if expr.width == 1 { '!' } else { '~' }, self.primary(inner)),
            Kind::Reduce(op, inner) => format!("{}{}", symbol(*op, inner.width), self.primary(inner)),
            Kind::Binary(op, parts) => {
                let (left, right) = (self.operand(*op, &parts[0], true), self.operand(*op, &parts[1], false));
                format!("{left} {} {right}", symbol(*op, expr.width))
            }
            Kind::Mux(parts) => {
                let [condition, then, otherwise] = &**parts;
                format!("{} ? {} : {}", self.primary(condition), self.primary(then), self.print(otherwise))
            }
            Kind::Lookup(parts) => {
                let base = match &parts[0].kind {
                    Kind::Const(value, Some(label)) => self.named(label, *value, parts[0].width),
                    _ => self.print(&parts[0]),
                };
                format!("{base}[{}]", self.print(&parts[1]))
            }
        }
    }

    fn primary(&mut self, expr: &Expr) -> String {
        match expr.kind {
            Kind::Const(..) | Kind::Net { .. } | Kind::Concat(_) | Kind::Lookup(_) => self.print(expr),
            _ => format!("({})", self.print(expr)),
        }
    }

    /// Leaves brackets out only where every reader knows the precedence.
    fn operand(&mut self, outer: Op, expr: &Expr, is_left: bool) -> String {
        let is_bitwise = matches!(outer, Op::And | Op::Or | Op::Xor);
        let is_logical = matches!(outer, Op::And | Op::Or) && expr.width == 1;
        let is_sum = |op| matches!(op, Op::Add | Op::Sub);
        match &expr.kind {
            Kind::Const(value, label)
                if is_bitwise && expr.width <= 16 && label.as_ref().is_none_or(|label| label.inline) =>
            {
                format!("{0}'b{value:01$b}", expr.width, expr.width)
            }
            Kind::Not(_) => self.print(expr),
            Kind::Binary(inner, _)
                if (is_bitwise && *inner == outer)
                    || (is_logical && inner.compares())
                    || (is_sum(*inner) && (outer.compares() || (is_sum(outer) && is_left))) =>
            {
                self.print(expr)
            }
            _ => self.primary(expr),
        }
    }

    fn named(&mut self, label: &Label, value: u128, width: usize) -> String {
        let remark =
            label.members.as_ref().map(|members| format!("  // {}", members.join(" "))).unwrap_or_default();
        let declaration = format!("[{}:0] {} = {};{remark}", width - 1, label.name, literal(value, width));
        self.declare(label, declaration).unwrap_or_else(|| literal(value, width))
    }

    /// The label's name, unless it is already declared with another width.
    fn declare(&mut self, label: &Label, declaration: String) -> Option<String> {
        let declaration = format!("localparam {declaration}");
        match self.parameters.iter().find(|(name, _)| *name == label.name) {
            Some((_, earlier)) if *earlier != declaration => return None,
            Some(_) => {}
            None => self.parameters.push((label.name.clone(), declaration)),
        }
        Some(label.name.clone())
    }
}

/// Widths 7 to 9 hold segments, bytes and scan codes, and wider than a counter comes a mask or a colour.
fn literal(value: u128, width: usize) -> String {
    match width {
        1 => format!("1'b{value}"),
        7..=9 | 15.. if value > 9 => format!("{width}'h{value:0digits$x}", digits = width.div_ceil(4)),
        _ => format!("{width}'d{value}"),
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
