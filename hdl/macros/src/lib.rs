//! The attribute that marks a function as hardware.

use proc_macro::TokenStream;
use quote::quote;
use sandgate_hdl_subset::losses;
use syn::{ImplItemFn, parse_macro_input};

/// Makes a block's `update` translatable to Verilog.
///
/// rust-hdl's attribute of this name does that work, but it silently drops some Rust, such as the last pass of `..=`.
/// This one first refuses those constructs, with an error at their place in the source.
#[proc_macro_attribute]
pub fn hdl_gen(_: TokenStream, item: TokenStream) -> TokenStream {
    let function = parse_macro_input!(item as ImplItemFn);
    let errors = Vec::from_iter(losses(&function.block).iter().map(syn::Error::to_compile_error));
    if errors.is_empty() { quote!(#[unchecked_hdl_gen] #function) } else { quote!(#(#errors)* #function) }
        .into()
}
