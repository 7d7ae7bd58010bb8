//! A RAM or a ROM in the shape that Quartus maps to memory blocks: one clock, a registered read, no reset.

use super::expr::ExprPrinter;
use super::text::{Lines, indent, range};
use crate::verilog::design::{Access, Memory, Module};

pub fn sections(module: &Module, memory: &Memory) -> Vec<Lines> {
    let mut exprs = ExprPrinter::new(module);
    let name = |id: usize| module.nets[id].name.as_str();
    let mut parts = |access: &Access| (name(access.enable), exprs.print(&access.address), name(access.data));
    let (read, from, data) = parts(&memory.read);

    let words = format!("reg {}words [0:{}];", range(module.nets[memory.read.data].width), memory.depth - 1);
    let mut declarations = vec![words.clone()];
    let mut body = vec![format!("if ({read}) {data} <= words[{from}];")];
    if let Some((write, to, written)) = memory.write.as_ref().map(parts) {
        declarations = vec![
            "// Nothing relies on a read of the word being written, so Quartus need not add bypass logic."
                .to_owned(),
            format!("(* ramstyle = \"no_rw_check\" *) {words}"),
        ];
        // Quartus obeys the pragma. Yosys would too, but with a warning.
        body.extend([
            format!("if ({write}) words[{to}] <= {written};"),
            "`ifndef YOSYS".to_owned(),
            "// synthesis translate_off".to_owned(),
            "// The chip may give anything for such a read, so simulation spoils it.".to_owned(),
            format!("if ({write} && {read} && {to} == {from}) {data} <= ~words[{from}];"),
            "// synthesis translate_on".to_owned(),
            "`endif".to_owned(),
        ]);
    }
    declarations.extend(module.files.keys().map(|path| format!("initial $readmemh(\"{path}\", words);")));
    let head = format!("always @(posedge {}) begin", name(memory.clock));
    vec![declarations, [vec![head], indent(body), vec!["end".to_owned()]].concat()]
}
