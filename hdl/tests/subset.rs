//! rust-hdl's macro silently drops some Rust before the back end can refuse it. None of that may be in the hardware.

use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{Arm, BinOp, Expr, ExprBinary, ExprRange, Ident, ImplItemFn, RangeLimits};

const INCLUSIVE_RANGE: &str = "an inclusive range loses its last pass";
const GUARD: &str = "a match guard is dropped";
const INDEX_ARITHMETIC: &str = "arithmetic on `.index()` wraps at the signal's width";
const SIGNED_CAST: &str = "`signed_bit_cast` does not extend the sign";

/// Finds the `#[hdl_gen]` functions.
#[derive(Default)]
struct Hardware {
    functions: usize,
    faults: Faults,
}

impl Visit<'_> for Hardware {
    fn visit_impl_item_fn(&mut self, function: &ImplItemFn) {
        if function.attrs.iter().any(|attribute| attribute.path().is_ident("hdl_gen")) {
            self.functions += 1;
            self.faults.visit_block(&function.block);
        }
    }
}

#[derive(Default)]
struct Faults(Vec<&'static str>);

impl Visit<'_> for Faults {
    fn visit_expr_range(&mut self, range: &ExprRange) {
        self.0.extend(matches!(range.limits, RangeLimits::Closed(_)).then_some(INCLUSIVE_RANGE));
        visit::visit_expr_range(self, range);
    }

    fn visit_arm(&mut self, arm: &Arm) {
        self.0.extend(arm.guard.is_some().then_some(GUARD));
        visit::visit_arm(self, arm);
    }

    fn visit_expr_binary(&mut self, binary: &ExprBinary) {
        use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
        let compares = matches!(binary.op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_));
        let has_index = is_index(&binary.left) || is_index(&binary.right);
        self.0.extend((has_index && !compares).then_some(INDEX_ARITHMETIC));
        visit::visit_expr_binary(self, binary);
    }

    fn visit_ident(&mut self, name: &Ident) {
        self.0.extend((name == "signed_bit_cast").then_some(SIGNED_CAST));
    }
}

fn is_index(expr: &Expr) -> bool {
    match expr {
        Expr::Paren(inner) => is_index(&inner.expr),
        Expr::Cast(inner) => is_index(&inner.expr),
        Expr::MethodCall(call) => call.method == "index",
        _ => false,
    }
}

fn check(source: &str) -> Hardware {
    let mut hardware = Hardware::default();
    hardware.visit_file(&syn::parse_file(source).unwrap());
    hardware
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn the_hardware_keeps_to_the_subset() {
    let mut functions = 0;
    for path in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        if path.extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(&path).unwrap();
            let hardware = check(&source);
            assert!(hardware.faults.0.is_empty(), "{}: {:?}", path.display(), hardware.faults.0);
            let written = source.lines().filter(|line| line.trim() == "#[hdl_gen]").count();
            assert_eq!(
                hardware.functions,
                written,
                "{}: a macro hides logic from this check",
                path.display()
            );
            functions += written;
        }
    }
    assert!(functions > 0, "no hardware was found");
}

fn faults_in(body: &str) -> Vec<&'static str> {
    check(&format!("impl Logic for Block {{ #[hdl_gen] fn update(&mut self) {{ if c {{ {body} }} }} }}"))
        .faults
        .0
}

#[test]
fn each_lost_construct_is_caught() {
    for (body, fault) in [
        ("for i in 0..=2 {}", INCLUSIVE_RANGE),
        ("match a { 1 if b => {} _ => {} }", GUARD),
        ("y = a.index() + 1 == 3;", INDEX_ARITHMETIC),
        ("y = m.get_bit(2 * (a.index()));", INDEX_ARITHMETIC),
        ("y = (a.index() as u64) << 1;", INDEX_ARITHMETIC),
        ("y = signed_bit_cast::<8, 4>(a);", SIGNED_CAST),
    ] {
        assert_eq!(faults_in(body), [fault], "{body}");
    }
}

#[test]
fn their_faithful_neighbours_pass() {
    assert!(faults_in("for i in 0..3 { y = a.index() == 2 * i + 1 && m.get_bit(a.index()); }").is_empty());
    assert!(check("impl Block { fn new() { for i in 0..=2 {} } }").faults.0.is_empty());
}
