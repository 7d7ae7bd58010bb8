//! rust-hdl's macro silently drops some Rust before the back end can refuse it. Only the source shows that.

use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{
    Arm, Attribute, BinOp, Expr, ExprBinary, ExprCall, ExprRange, ExprUnary, ItemImpl, Macro, Pat, Type,
};
use walkdir::WalkDir;

const INCLUSIVE_RANGE: &str = "an inclusive range loses its last pass";
const GUARD: &str = "a match guard is dropped";
const BINDING: &str = "a pattern after `@` is dropped";
const INDEX_ARITHMETIC: &str = "arithmetic on `.index()` wraps at the signal's width";
const SIGNED_CAST: &str = "`signed_bit_cast` does not extend the sign; use `bit_cast_exact`";
const CALL: &str = "a call is taken for a cast, whatever the function does";
const HIDDEN: &str = "a macro hides its `#[hdl_gen]` from this check";

/// The functions that mean what the macro takes them for.
const KNOWN_CALLS: [&str; 8] =
    ["bit_cast", "bit_cast_exact", "bits", "bits_of", "signed_cast", "unsigned_cast", "join", "link"];

/// Source that could not be checked, or whose Verilog would not do what its Rust does.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct SubsetError {
    path: PathBuf,
    cause: String,
}

/// Checks every `#[hdl_gen]` function in a Rust file, or in all of them under a folder. A design should call this
/// from a test. To find no such function is an error too.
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
                let mut losses = Losses::default();
                losses.visit_block(&function.block);
                self.faults.extend(losses.0.iter().map(|loss| format!("in {name}, {loss}")));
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

#[derive(Default)]
struct Losses(Vec<&'static str>);

impl Visit<'_> for Losses {
    fn visit_expr_range(&mut self, range: &ExprRange) {
        self.0.extend(matches!(range.limits, syn::RangeLimits::Closed(_)).then_some(INCLUSIVE_RANGE));
        visit::visit_expr_range(self, range);
    }

    fn visit_arm(&mut self, arm: &Arm) {
        self.0.extend(arm.guard.is_some().then_some(GUARD));
        self.0.extend(matches!(&arm.pat, Pat::Ident(name) if name.subpat.is_some()).then_some(BINDING));
        self.visit_expr(&arm.body);
    }

    fn visit_expr_binary(&mut self, binary: &ExprBinary) {
        use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
        let compares = matches!(binary.op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_));
        let has_index = is_index(&binary.left) || is_index(&binary.right);
        self.0.extend((has_index && !compares).then_some(INDEX_ARITHMETIC));
        visit::visit_expr_binary(self, binary);
    }

    fn visit_expr_unary(&mut self, unary: &ExprUnary) {
        self.0.extend(is_index(&unary.expr).then_some(INDEX_ARITHMETIC));
        visit::visit_expr_unary(self, unary);
    }

    fn visit_expr_call(&mut self, call: &ExprCall) {
        if let Expr::Path(function) = &*call.func {
            let is_conversion = function.path.segments.first().is_some_and(|first| first.ident == "Bits");
            match last_word(&function.path).as_str() {
                "signed_bit_cast" => self.0.push(SIGNED_CAST),
                "from" if is_conversion => {}
                name if KNOWN_CALLS.contains(&name) => {}
                _ => self.0.push(CALL),
            }
        }
        visit::visit_expr_call(self, call);
    }
}

fn last_word(path: &syn::Path) -> String {
    path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

fn is_index(expr: &Expr) -> bool {
    match expr {
        Expr::Paren(inner) => is_index(&inner.expr),
        Expr::Cast(inner) => is_index(&inner.expr),
        Expr::MethodCall(call) => call.method == "index",
        _ => false,
    }
}
