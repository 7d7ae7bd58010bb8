//! Lays a module out as text.

use sandgate_constraints::{Direction, Port};

use super::cases::leading_case;
use super::expr::{Expr, Kind, NetId, ones};
use super::flow::{self, Statement};
use super::hierarchy::{About, Scope, verilog_name};
use super::module::{Module, Process};
use super::print_expr::ExprPrinter;
use super::symbols::Role;

const LINE_WIDTH: usize = 116;
const SHORT_LINE: usize = 80;

type Lines = Vec<String>;

pub fn hand_written(scope: &Scope, about: &About, body: &str, outputs_are_registers: bool) -> String {
    frame(scope, about, |_| outputs_are_registers, vec![body.lines().map(String::from).collect()])
}

pub fn module(scope: &Scope, about: &About, module: &Module) -> String {
    let mut printer = Printer { module, exprs: ExprPrinter::new(&module.nets), used: bits_read(module) };
    let mut logic = vec![printer.assignments()];
    logic.extend(scope.children.iter().map(|child| printer.child(child)));
    logic.extend(
        module.processes.iter().enumerate().map(|(number, process)| printer.process(number, process)),
    );
    logic.push(printer.sink_for_module());

    let mut sections = vec![printer.exprs.declarations(), printer.declarations(about)];
    sections.extend(logic);
    let is_register = |port: &Port| {
        let mut aliases = module.aliases.values().map(|id| &module.nets[*id]);
        aliases.any(|net| net.name == port.name && matches!(net.role, Role::Register { .. }))
    };
    frame(scope, about, is_register, sections)
}

/// The summary, the ports and the end of a module, round these sections.
pub fn frame(
    scope: &Scope,
    about: &About,
    is_register: impl Fn(&Port) -> bool,
    sections: Vec<Lines>,
) -> String {
    let mut lines = comment(about.summary);
    lines.push(format!("module {} (", about.name));
    let ports: Vec<_> = scope.ports().collect();
    let range_width = ports.iter().map(|(port, _)| range(port.width).len()).max().unwrap_or(0);
    for (i, (port, atom)) in ports.iter().enumerate() {
        let kind = match port.direction {
            Direction::Input => "input  wire",
            Direction::InOut => "inout  wire",
            Direction::Output if is_register(port) => "output reg ",
            Direction::Output => "output wire",
        };
        let comma = if i + 1 < ports.len() { "," } else { "" };
        lines.extend(indent(comment(about.comment(&atom.path).unwrap_or_default())));
        lines.push(format!("    {kind} {:range_width$}{}{comma}", range(port.width), port.name));
    }
    lines.push(");".to_owned());
    for section in sections.into_iter().filter(|section| !section.is_empty()) {
        lines.push(String::new());
        lines.extend(indent(section));
    }
    lines.extend([String::new(), "endmodule".to_owned()]);
    lines.iter().map(|line| wrap(line) + "\n").collect()
}

struct Printer<'a> {
    module: &'a Module,
    exprs: ExprPrinter<'a>,
    /// A mask for each net.
    used: Vec<u128>,
}

impl Printer<'_> {
    fn is_temporary(&self, id: NetId) -> bool {
        self.module.nets[id].role == Role::Local && !self.module.drivers.contains_key(&id)
    }

    fn declarations(&self, about: &About) -> Lines {
        let mut lines = Lines::new();
        for (id, net) in self.module.nets.iter().enumerate() {
            let (range, name) = (range(net.width), &net.name);
            let declaration = match net.role {
                _ if !self.module.is_internal(id) || self.is_temporary(id) => continue,
                Role::Register { .. } => format!("reg  {range}{name};"),
                _ => format!("wire {range}{name};"),
            };
            lines.extend(comment(about.comment(&net.path).unwrap_or_default()));
            lines.push(declaration);
        }
        for net in self.module.live.iter().map(|id| &self.module.nets[*id]) {
            if let Role::Register { powers_up_zero: true, .. } = net.role {
                lines.push(format!("initial {} = {}'d0;", net.name, net.width));
            }
        }
        lines
    }

    fn assignments(&mut self) -> Lines {
        let module = self.module;
        let assigned = module.drivers.iter().filter(|(id, _)| {
            matches!(module.nets[**id].role, Role::Output | Role::Local) && !module.aliases.contains_key(id)
        });
        assigned
            .map(|(id, value)| format!("assign {} = {};", module.nets[*id].name, self.exprs.print(value)))
            .collect()
    }

    fn child(&mut self, child: &Scope) -> Lines {
        if child.register().is_some() {
            return Lines::new();
        }
        let mut connection = |port: &str| {
            let path = format!("{}${port}", child.instance);
            let id = self.module.nets.iter().position(|net| net.path == path).expect("each port has a net");
            self.module
                .drivers
                .get(&id)
                .map_or(self.module.nets[id].name.clone(), |driver| self.exprs.print(driver))
        };
        if child.is_tristate() {
            let [bus, enable, out, back] = ["bus", "write_enable", "write_data", "read_data"].map(connection);
            let width = child.atoms[0].width;
            return vec![
                format!("assign {bus} = ({enable}) ? ({out}) : {width}'bz;"),
                format!("assign {back} = {bus};"),
            ];
        }
        let name = child.module().map(|about| about.name).unwrap_or_default();
        let ports =
            child.ports().map(|(port, atom)| format!("    .{}({})", port.name, connection(&atom.path)));
        let ports = ports.collect::<Lines>().join(",\n");
        format!("{name} {} (\n{ports}\n);", verilog_name(&child.instance)).lines().map(String::from).collect()
    }

    fn process(&mut self, number: usize, process: &Process) -> Lines {
        let edge = if process.falling_edge { "negedge" } else { "posedge" };
        let label = match number {
            _ if process.temporaries.is_empty() => String::new(),
            0 => " : update".to_owned(),
            _ => format!(" : update{number}"),
        };
        let nets = process.temporaries.iter().map(|id| &self.module.nets[*id]);
        let mut body: Lines = nets.map(|net| format!("reg {}{};", range(net.width), net.name)).collect();
        let sink = self.sink(process.temporaries.iter().copied());
        body.extend(sink.iter().map(|_| "reg unused_bits;".to_owned()));
        body.extend((!body.is_empty()).then(String::new));
        body.extend(self.statements(&process.body));
        body.extend(sink.map(|bits| format!("unused_bits = {bits};")));
        let head = format!("always @({edge} {}) begin{label}", self.exprs.print(&process.clock));
        [vec![head], indent(body), vec!["end".to_owned()]].concat()
    }

    fn statements(&mut self, mut statements: &[Statement]) -> Lines {
        let mut lines = Lines::new();
        while let Some(first) = statements.first() {
            if let Some(case) = leading_case(statements, |id| self.is_temporary(id)) {
                lines.push(format!("case ({})", self.exprs.print(case.subject)));
                for (constant, body) in case.arms.values() {
                    let head = format!("{}:", self.exprs.print(constant));
                    lines.extend(indent(self.guarded(head, body)));
                }
                lines.extend(indent(self.guarded("default:".to_owned(), case.default)));
                lines.push("endcase".to_owned());
                statements = &statements[case.length..];
                continue;
            }
            match first {
                Statement::Comment(text) => lines.extend(comment(text)),
                Statement::Assign(id, value) => {
                    let arrow = if self.is_temporary(*id) { "=" } else { "<=" };
                    lines.push(format!(
                        "{} {arrow} {};",
                        self.module.nets[*id].name,
                        self.exprs.print(value)
                    ));
                }
                Statement::If(condition, then, otherwise) => {
                    lines.extend(self.conditional(condition, then, otherwise))
                }
            }
            statements = &statements[1..];
        }
        lines
    }

    fn conditional(&mut self, condition: &Expr, then: &[Statement], otherwise: &[Statement]) -> Lines {
        let head = format!("if ({})", self.exprs.print(condition));
        let (else_head, else_lines) = match otherwise {
            [] => return self.guarded(head, then),
            [Statement::If(condition, then, rest)] => {
                let mut chain = self.conditional_block(condition, then, rest);
                (chain.remove(0), chain)
            }
            _ => ("begin".to_owned(), [indent(self.statements(otherwise)), vec!["end".to_owned()]].concat()),
        };
        [
            vec![head + " begin"],
            indent(self.statements(then)),
            vec![format!("end else {else_head}")],
            else_lines,
        ]
        .concat()
    }

    /// Like `conditional`, but never on one line, to match the branches before it.
    fn conditional_block(&mut self, condition: &Expr, then: &[Statement], otherwise: &[Statement]) -> Lines {
        if !otherwise.is_empty() {
            return self.conditional(condition, then, otherwise);
        }
        let head = format!("if ({}) begin", self.exprs.print(condition));
        [vec![head], indent(self.statements(then)), vec!["end".to_owned()]].concat()
    }

    /// `head` and what it guards, on one line if that is one short assignment.
    fn guarded(&mut self, head: String, body: &[Statement]) -> Lines {
        let lines = self.statements(body);
        match body {
            [] => vec![head + " ;"],
            [Statement::Assign(..)] if head.len() + lines[0].len() < SHORT_LINE => {
                vec![format!("{head} {}", lines[0])]
            }
            _ => [vec![head + " begin"], indent(lines), vec!["end".to_owned()]].concat(),
        }
    }

    fn sink_for_module(&mut self) -> Lines {
        let module = self.module;
        let is_watched = |id: &NetId| {
            module.nets[*id].role == Role::Input || (module.is_internal(*id) && !self.is_temporary(*id))
        };
        let watched: Vec<NetId> = (0..module.nets.len()).filter(is_watched).collect();
        let sink = self.sink(watched.into_iter());
        sink.map(|bits| {
            vec!["// Bits that this module has no use for.".to_owned(), format!("wire unused = {bits};")]
        })
        .unwrap_or_default()
    }

    /// An expression that reads every bit of `nets` that nothing else does. Linters accept the name `unused`.
    fn sink(&mut self, nets: impl Iterator<Item = NetId>) -> Option<String> {
        let mut parts = Lines::new();
        for id in nets {
            let width = self.module.nets[id].width;
            let unread = (0..width).rev().filter(|bit| self.used[id] >> bit & 1 == 0);
            let bits =
                Expr::concat(unread.map(|low| Expr { width: 1, kind: Kind::Net { id, low, label: None } }));
            parts.extend((self.used[id] != ones(width)).then(|| self.exprs.print(&bits)));
        }
        (!parts.is_empty()).then(|| format!("&{{1'b0, {}}}", parts.join(", ")))
    }
}

fn bits_read(module: &Module) -> Vec<u128> {
    let mut used = vec![0; module.nets.len()];
    let mut mark = |expr: &Expr| expr.reads(&mut |id, bits| used[id] |= bits);
    module.drivers.values().for_each(&mut mark);
    module.processes.iter().for_each(|process| flow::walk(&process.body, &mut |_, expr| mark(expr)));
    used
}

pub fn range(width: usize) -> String {
    if width == 1 { String::new() } else { format!("[{}:0] ", width - 1) }
}

fn comment(text: &str) -> Lines {
    text.lines().map(|line| format!("// {line}").trim_end().to_owned()).collect()
}

fn indent(lines: Lines) -> Lines {
    lines.into_iter().map(|line| if line.is_empty() { line } else { format!("    {line}") }).collect()
}

/// Breaks a long line of code before an operator or after a comma. Comments stay whole.
fn wrap(line: &str) -> String {
    let margin = " ".repeat(line.len() - line.trim_start().len() + 4);
    let (mut wrapped, mut rest) = (String::new(), line.to_owned());
    while rest.len() > LINE_WIDTH && !rest.contains("//") {
        let last = |mark: &str| {
            rest[..LINE_WIDTH]
                .rfind(mark)
                .filter(|at| *at > margin.len())
                .map(|at| at + mark.find(' ').unwrap_or(0))
        };
        let Some(at) = [" : ", " || ", " && ", ", ", " "].into_iter().find_map(last) else { break };
        wrapped += &format!("{}\n", &rest[..at]);
        rest = format!("{margin}{}", &rest[at + 1..]);
    }
    wrapped + &rest
}
