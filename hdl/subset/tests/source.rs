//! All that rust-hdl's macro silently drops is found.

use std::fs;

use sandgate_hdl_subset::check_subset;

fn check(source: &str) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("inner")).unwrap();
    fs::write(folder.path().join("inner/block.rs"), source).unwrap();
    check_subset(folder.path()).map_err(|error| error.to_string())
}

fn hardware(body: &str) -> String {
    format!("impl Logic for Adder {{ #[hdl_gen] fn update(&mut self) {{ if c {{ {body} }} }} }}")
}

#[test]
fn each_lost_construct_is_caught() {
    for (body, fault) in [
        ("for i in 0..=2 {}", "an inclusive range"),
        ("match a { 1 if b => {} _ => {} }", "a match guard"),
        ("match a { n @ 1..4 => {} _ => {} }", "a pattern after `@`"),
        ("y = a.index() + 1 == 3;", "arithmetic on `.index()`"),
        ("y = m.get_bit(2 * (a.index()));", "arithmetic on `.index()`"),
        ("y = (a.index() as u64) << 1;", "arithmetic on `.index()`"),
        ("y = !a.index() == 3;", "arithmetic on `.index()`"),
        ("y = signed_bit_cast::<8, 4>(a);", "`signed_bit_cast`"),
        ("y = if a { b } else { c };", "an `if` or a `match` cannot be a value"),
        ("y = bits_reversed(a);", "a call is taken for a cast"),
    ] {
        let message = check(&hardware(body)).unwrap_err();
        assert!(message.contains(&format!("block.rs: in Adder, {fault}")), "{message}");
    }
}

#[test]
fn their_faithful_neighbours_pass() {
    let body = "for i in 0..3 { y = a.index() == 2 * i + 1 && bit_cast::<4, 2>(m).get_bit(a.index()); }";
    assert_eq!(check(&(hardware(body) + "impl Adder { fn new() { for i in 0..=2 {} } }")), Ok(()));
}

#[test]
fn source_that_cannot_be_checked_does_not_pass() {
    let hidden = format!("{} macro_rules! make {{ () => {{ {} }} }}", hardware(""), hardware(""));
    assert!(check(&hidden).unwrap_err().contains("a macro hides"));
    assert!(check("fn main() {}").unwrap_err().contains("no `#[hdl_gen]` function"));
    assert!(check("fn main( {}").unwrap_err().contains("block.rs"));
    assert!(check_subset("no/such/folder").unwrap_err().to_string().starts_with("no/such/folder: "));
}
