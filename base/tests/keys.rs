//! The model and the hardware read one table of scan codes, so comparing them cannot find an error in it. This is
//! scan code set 2 written out a second time.

use std::collections::BTreeMap;

use sandgate_base::Key;

/// Keys, and the code of each.
const PLAIN: [(&str, &str); 6] = [
    ("a b c d e f g h i j k l m", "1C 32 21 23 24 2B 34 33 43 3B 42 4B 3A"),
    ("n o p q r s t u v w x y z", "31 44 4D 15 2D 1B 2C 3C 2A 1D 22 35 1A"),
    ("1 2 3 4 5 6 7 8 9 0", "16 1E 26 25 2E 36 3D 3E 46 45"),
    ("space esc enter tab", "29 76 5A 0D"),
    ("` - = [ ] \\", "0E 4E 55 54 5B 5D"),
    ("; ' , . /", "4C 52 41 49 4A"),
];
const EXTENDED: (&str, &str) = ("up down left right", "75 72 6B 74");

fn codes((names, codes): (&'static str, &str)) -> impl Iterator<Item = (&'static str, u8)> {
    names.split(' ').zip(codes.split(' ').map(|code| u8::from_str_radix(code, 16).unwrap()))
}

#[test]
fn every_key_sends_its_set_2_bytes() {
    let plain = PLAIN.into_iter().flat_map(codes).map(|(name, code)| (name, (vec![code], vec![0xF0, code])));
    let extended = codes(EXTENDED).map(|(name, code)| (name, (vec![0xE0, code], vec![0xE0, 0xF0, code])));
    let sent: BTreeMap<_, _> = Key::all().map(|key| (key.name(), (key.press(), key.release()))).collect();
    assert_eq!(sent, plain.chain(extended).collect());
}

/// The hardware matches keys by this number.
#[test]
fn a_code_has_bit_8_set_for_an_extended_key() {
    let code_of = |name| Key::named(name).unwrap().code().to_be_bytes();
    PLAIN.into_iter().flat_map(codes).for_each(|(name, code)| assert_eq!(code_of(name), [0, code], "{name}"));
    codes(EXTENDED).for_each(|(name, code)| assert_eq!(code_of(name), [1, code], "{name}"));
}
