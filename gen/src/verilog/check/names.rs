//! Every name must be one that Verilog and Quartus take, and stand for one thing.

use std::collections::{HashMap, HashSet};

use crate::verilog::Refusal;
use crate::verilog::design::Design;
use crate::verilog::keywords::{is_identifier, is_reserved};

/// Quartus uses its own primitive in place of a module with one of these names, in any case.
const PRIMITIVES: &str = "carry cascade dff dffe dffea dffeas exp global jkff jkffe latch lcell opndrn soft srff \
    srffe tff tffe tri";

pub fn names(design: &Design) -> Result<(), Refusal> {
    let mut files = HashMap::new();
    for module in design.used_modules() {
        let refuse = |name: &str, cause| Err(Refusal::new(&module.name, name, cause));
        let internals = (0..module.nets.len()).filter(|id| module.is_internal(*id));
        let nets = module.ports().map(|(id, _)| id).chain(internals).map(|id| &module.nets[id].name);
        let names: Vec<_> = nets.chain(module.instances.iter().map(|instance| &instance.name)).collect();

        for name in names.iter().chain([&&module.name]) {
            if !is_identifier(name) {
                return refuse(name, "a name in Verilog has only ASCII letters, digits and underscores");
            }
            if is_reserved(name) {
                return refuse(name, "its name is reserved in Verilog");
            }
        }
        let mut taken = HashSet::new();
        if let Some(name) = names.into_iter().find(|name| !taken.insert(*name)) {
            return refuse(name, "two signals would have this name in Verilog");
        }
        if PRIMITIVES.split_whitespace().any(|primitive| primitive.eq_ignore_ascii_case(&module.name)) {
            return refuse(&module.name, "Quartus has a primitive of this name");
        }
        for (path, text) in &module.files {
            if *files.entry(path).or_insert(text) != text {
                return refuse(path, "another module has a data file of this name");
            }
        }
    }
    Ok(())
}
