//! The README's table of a board's buttons, switches and lights. A design's manual uses the DE2's names for them, so
//! other boards need a translation.

use sandgate_constraints::{Signal, Wiring};

/// Each signal's name, the manual's name for its bits, and the port that carries it on the DE2.
const NAMED: [(&str, &str, &str); 3] =
    [("buttons_n", "KEY", "KEY"), ("switches", "SW", "SW"), ("leds", "LED", "LEDR")];

/// Returns the section in Markdown. It is empty if the board has all its controls where the DE2 has them.
pub fn section(wiring: &Wiring) -> String {
    let mut rows = String::new();
    for (name, label, usual) in NAMED {
        let signal = Signal::all().find(|signal| signal.name == name).expect("they are peripherals' signals");
        for (wire, low) in
            wiring.wires_of(signal).filter(|(wire, low)| wire.port != usual || wire.bits.start != *low)
        {
            let bits = wire.bits.clone().enumerate().rev();
            rows.extend(
                bits.map(|(offset, bit)| format!("| {label}{} | `{}[{bit}]` |\n", low + offset, wire.port)),
            );
        }
    }
    if rows.is_empty() {
        return rows;
    }
    let displays = if wiring.board.has("displays") {
        ""
    } else {
        " It has no 7-segment displays, so `sandgate diff SCENE --port PORT` takes the self-test's place."
    };
    format!(
        "## On this board\n\nThe sections below use the DE2's names. This board has only these, and other switches stay down.{displays}\n\n\
         | Name | Pin |\n|---|---|\n{rows}\n"
    )
}
