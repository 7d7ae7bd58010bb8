//! The same check, of source files.

use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{Attribute, ItemImpl, Macro, Type};
use walkdir::WalkDir;

use crate::{last_word, losses};

const HIDDEN: &str = "a macro hides its `#[hdl_gen]` from this check";

/// Source that could not be checked, or whose Verilog would not do what its Rust does.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct SubsetError {
    path: PathBuf,
    cause: String,
}

/// Checks every `#[hdl_gen]` function in a Rust file, or in all of them under a folder. The kit's attribute makes this
/// check as it compiles, so this function is for source that uses rust-hdl's own. To find no such function is an error too.
pub fn check_subset(source: impl AsRef<Path>) -> Result<(), SubsetError> {
    let source = source.as_ref();
    let error = |path: &Path, cause: String| SubsetError { path: path.to_owned(), cause };
    let mut functions = 0;
    for entry in WalkDir::new(source).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|cause| error(source, cause.to_string()))?;
        if entry.file_type().is_file() && entry.path().extension().is_some_and(|extension| extension == "rs")
        {
            functions += check_file(entry.path()).map_err(|cause| error(entry.path(), cause))?;
        }
    }
    if functions == 0 { Err(error(source, "it has no `#[hdl_gen]` function".to_owned())) } else { Ok(()) }
}

/// How many functions of hardware it has.
fn check_file(path: &Path) -> Result<usize, String> {
    let text = fs::read_to_string(path).map_err(|cause| cause.to_string())?;
    let mut hardware = Hardware::default();
    hardware.visit_file(&syn::parse_file(&text).map_err(|cause| cause.to_string())?);
    if hardware.faults.is_empty() { Ok(hardware.functions) } else { Err(hardware.faults.join("; ")) }
}

/// Finds the `#[hdl_gen]` functions.
#[derive(Default)]
struct Hardware {
    functions: usize,
    faults: Vec<String>,
}

impl Visit<'_> for Hardware {
    fn visit_item_impl(&mut self, block: &ItemImpl) {
        let name = match &*block.self_ty {
            Type::Path(name) => last_word(&name.path),
            _ => "a block".to_owned(),
        };
        let is_hardware = |attribute: &Attribute| last_word(attribute.path()) == "hdl_gen";
        for item in &block.items {
            if let syn::ImplItem::Fn(function) = item
                && function.attrs.iter().any(is_hardware)
            {
                self.faults.extend(losses(&function.block).iter().map(|loss| format!("in {name}, {loss}")));
                self.functions += 1;
            }
        }
        visit::visit_item_impl(self, block);
    }

    fn visit_macro(&mut self, call: &Macro) {
        // Tokens are printed with spaces between them, and a string that mentions the attribute has none.
        if call.tokens.to_string().contains(concat!("#", " [hdl_gen]")) {
            self.faults.push(format!("in {}!, {HIDDEN}", last_word(&call.path)));
        }
    }
}
