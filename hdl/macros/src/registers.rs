//! Clocks the registers that a function uses, so that nobody has to list them.

use std::collections::{BTreeMap, BTreeSet};

use syn::visit::{self, Visit};
use syn::{Expr, ExprField, Ident, ImplItemFn, Macro, Member, Stmt, parse_quote};

#[derive(Default)]
struct Uses {
    /// Each field whose `d` or `q` is used, and whether it is an array.
    registers: BTreeMap<Ident, bool>,
    /// The names of the fields that the function clocks itself.
    clocked: BTreeSet<String>,
    lists_its_own: bool,
}

impl Visit<'_> for Uses {
    fn visit_expr_field(&mut self, port: &ExprField) {
        let (owner, is_array) =
            if let Expr::Index(item) = &*port.base { (&item.expr, true) } else { (&port.base, false) };
        if let Expr::Field(ExprField { base, member: Member::Named(field), .. }) = &**owner
            && let (Expr::Path(_), Member::Named(port)) = (&**base, &port.member)
        {
            self.registers.extend((port == "d" || port == "q").then(|| (field.clone(), is_array)));
            self.clocked.extend((port == "clock").then(|| field.to_string()));
        }
        visit::visit_expr_field(self, port);
    }

    fn visit_macro(&mut self, call: &Macro) {
        self.lists_its_own |= call.path.is_ident("dff_setup");
        self.clocked.extend(call.tokens.clone().into_iter().map(|word| word.to_string()));
    }
}

/// Returns statements that clock each register, and make it keep its value unless the function assigns it.
pub fn set_up(function: &ImplItemFn) -> Vec<Stmt> {
    let mut uses = Uses::default();
    uses.visit_block(&function.block);
    let Some(this) = function.sig.receiver().map(|it| it.self_token).filter(|_| !uses.lists_its_own) else {
        return Vec::new();
    };
    let own = uses.registers.iter().filter(|(name, _)| !uses.clocked.contains(&name.to_string()));
    own.map(|(name, is_array)| match is_array {
        false => parse_quote!(dff_setup!(#this, clock, #name);),
        true => parse_quote!(for each_register in 0..#this.#name.len() {
            #this.#name[each_register].clock.next = #this.clock.val();
            #this.#name[each_register].d.next = #this.#name[each_register].q.val();
        }),
    })
    .collect()
}
