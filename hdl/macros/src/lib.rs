//! The attribute that marks a function as hardware.

mod registers;

use proc_macro::TokenStream;
use quote::quote;
use sandgate_hdl_subset::losses;
use syn::{ImplItemFn, parse_macro_input, parse_quote};

/// Makes a block's `update` translatable to Verilog.
///
/// rust-hdl's attribute of this name does that work, but it silently drops some Rust, such as the last pass of `..=`.
/// This one first refuses those constructs, with an error at their place in the source.
///
/// It also clocks each register that the function uses from the block's `clock`, and makes it keep its value unless it is
/// assigned. A function that calls `dff_setup!` does that for itself.
#[proc_macro_attribute]
pub fn hdl_gen(_: TokenStream, item: TokenStream) -> TokenStream {
    let mut function = parse_macro_input!(item as ImplItemFn);
    let errors = Vec::from_iter(losses(&function.block).iter().map(syn::Error::to_compile_error));
    function.block.stmts.splice(..0, registers::set_up(&function));
    // The fixes for these lints write Rust that rust-hdl rejects or mistranslates.
    let lints = quote!(clippy::collapsible_match, clippy::manual_range_contains, clippy::needless_range_loop);
    function.attrs.push(parse_quote!(#[allow(#lints)]));
    if errors.is_empty() { quote!(#[unchecked_hdl_gen] #function) } else { quote!(#(#errors)* #function) }
        .into()
}
