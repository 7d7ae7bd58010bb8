//! rust-hdl's macro silently drops some Rust before the Verilog back end can refuse it. Only the source shows that.

mod source;

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Arm, BinOp, Block, Error, Expr, ExprAssign, ExprBinary, ExprCall, ExprRange, ExprUnary, Pat};

pub use self::source::{SubsetError, check_subset};

const INCLUSIVE_RANGE: &str = "an inclusive range loses its last pass; write `a..b + 1`";
const GUARD: &str = "a match guard is dropped; put an `if` inside the arm";
const BINDING: &str = "a pattern after `@` is dropped";
const INDEX_ARITHMETIC: &str = "arithmetic on `.index()` wraps at the signal's width";
const SIGNED_CAST: &str = "`signed_bit_cast` does not extend the sign; use `bit_cast_exact`";
const CALL: &str = "a call is taken for a cast, whatever the function does";
const CHOICE: &str = "an `if` or a `match` cannot be a value; assign the signal in each of its branches";

/// The functions that mean what the macro takes them for.
const KNOWN_CALLS: [&str; 8] =
    ["bit_cast", "bit_cast_exact", "bits", "bits_of", "signed_cast", "unsigned_cast", "join", "link"];

/// Each place in the body of a hardware function where the Verilog would not do what the Rust does.
pub fn losses(body: &Block) -> Vec<Error> {
    let mut losses = Losses::default();
    losses.visit_block(body);
    losses.found
}

#[derive(Default)]
struct Losses {
    found: Vec<Error>,
    is_in_value: bool,
}

impl Losses {
    fn note_if(&mut self, is_lost: bool, place: &impl Spanned, cause: &str) {
        self.found.extend(is_lost.then(|| Error::new(place.span(), cause)));
    }
}

impl Visit<'_> for Losses {
    fn visit_expr(&mut self, expr: &Expr) {
        self.note_if(self.is_in_value && matches!(expr, Expr::If(_) | Expr::Match(_)), expr, CHOICE);
        visit::visit_expr(self, expr);
    }

    fn visit_expr_assign(&mut self, assignment: &ExprAssign) {
        self.is_in_value = true;
        visit::visit_expr_assign(self, assignment);
        self.is_in_value = false;
    }

    fn visit_expr_range(&mut self, range: &ExprRange) {
        self.note_if(matches!(range.limits, syn::RangeLimits::Closed(_)), range, INCLUSIVE_RANGE);
        visit::visit_expr_range(self, range);
    }

    fn visit_arm(&mut self, arm: &Arm) {
        self.note_if(arm.guard.is_some(), &arm.pat, GUARD);
        self.note_if(matches!(&arm.pat, Pat::Ident(name) if name.subpat.is_some()), &arm.pat, BINDING);
        self.visit_expr(&arm.body);
    }

    fn visit_expr_binary(&mut self, binary: &ExprBinary) {
        use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
        let compares = matches!(binary.op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_));
        let has_index = is_index(&binary.left) || is_index(&binary.right);
        self.note_if(has_index && !compares, binary, INDEX_ARITHMETIC);
        visit::visit_expr_binary(self, binary);
    }

    fn visit_expr_unary(&mut self, unary: &ExprUnary) {
        self.note_if(is_index(&unary.expr), unary, INDEX_ARITHMETIC);
        visit::visit_expr_unary(self, unary);
    }

    fn visit_expr_call(&mut self, call: &ExprCall) {
        if let Expr::Path(function) = &*call.func {
            let is_conversion = function.path.segments.first().is_some_and(|first| first.ident == "Bits");
            match last_word(&function.path).as_str() {
                "signed_bit_cast" => self.note_if(true, call, SIGNED_CAST),
                "from" if is_conversion => {}
                name => self.note_if(!KNOWN_CALLS.contains(&name), call, CALL),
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
