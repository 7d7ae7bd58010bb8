//! The project file and the settings file.

use crate::board::{Board, Direction, Pin, PinError, Port};

/// The oldest Quartus that a supported board needs. Newer ones upgrade the project as they open it.
const QUARTUS_VERSION: &str = "13.0";

/// The instances whose registers drive the SRAM and VGA pins.
const PIN_DRIVERS: [&str; 2] =
    ["Sand_Game:game|SRAM_Controller:memory", "Sand_Game:game|VGA_Controller:video"];
/// The design ties the colour bits below these, and the address bits above these, low.
const COLOR_BITS: usize = 8;
const ADDRESS_BITS: usize = 18;

pub fn qpf(project: &str) -> String {
    format!("QUARTUS_VERSION = \"{QUARTUS_VERSION}\"\nPROJECT_REVISION = \"{project}\"\n")
}

/// Settings for a design with these `ports` and Verilog `sources`, which are paths from the project.
pub fn qsf(project: &str, board: &Board, ports: &[Port], sources: &[&str]) -> Result<String, PinError> {
    let global = |name: &str, value: &str| format!("set_global_assignment -name {name} \"{value}\"");
    let mut lines = vec![
        format!("# Quartus settings for the {}, written by sandgate.", board.title),
        global("FAMILY", &board.family),
        global("DEVICE", &board.device),
        global("TOP_LEVEL_ENTITY", &board.top),
        global("STRATIX_DEVICE_IO_STANDARD", "3.3-V LVTTL"),
        String::new(),
        "# The default drives unused pins to ground, against the board's other chips.".to_owned(),
        global("RESERVE_ALL_UNUSED_PINS", "AS INPUT TRI-STATED"),
        String::new(),
        global("SDC_FILE", &format!("{project}.sdc")),
    ];
    lines.extend(sources.iter().map(|source| global("VERILOG_FILE", source)));
    lines.push(String::new());
    lines.push(
        "# An I/O cell has no synchronous load, and one clock enable for two of its registers.".to_owned(),
    );
    for instance in PIN_DRIVERS {
        lines.extend(
            ["ALLOW_SYNCH_CTRL_USAGE", "AUTO_CLOCK_ENABLE_RECOGNITION"]
                .map(|name| format!("set_instance_assignment -name {name} OFF -to \"{instance}\"")),
        );
    }
    lines.push(String::new());
    lines.push(
        "# SRAM and VGA pins take their registers in the I/O cells, so every compile times them alike."
            .to_owned(),
    );
    if board.timing.sram_needs_minimum_current {
        lines.push("# The SRAM on later boards corrupts data at the default drive strength.".to_owned());
    }
    for pin in board.pins_of(ports)? {
        lines.push(format!("set_location_assignment {} -to {}", pin.pin, pin.signal));
        let assignment =
            |(name, value)| format!("set_instance_assignment -name {name} {value} -to {}", pin.signal);
        lines.extend(settings(board, pin).into_iter().map(assignment));
    }
    Ok(lines.join("\n") + "\n")
}

fn settings(board: &Board, pin: &Pin) -> Vec<(&'static str, String)> {
    let on = |name| (name, "ON".to_owned());
    let is_sram = pin.signal.starts_with("SRAM_");
    let mut settings = vec![("IO_STANDARD", format!("\"{}\"", pin.io_standard))];
    if is_sram && board.timing.sram_needs_minimum_current {
        settings.push(("CURRENT_STRENGTH_NEW", "\"MINIMUM CURRENT\"".to_owned()));
    }
    if (is_sram || pin.signal.starts_with("VGA_")) && !is_constant(board, pin) {
        settings.push(on("FAST_OUTPUT_REGISTER"));
    }
    if is_sram && pin.direction == Direction::InOut {
        settings.extend([on("FAST_INPUT_REGISTER"), on("FAST_OUTPUT_ENABLE_REGISTER")]);
    }
    settings
}

/// Asking for a register on such a pin draws a warning, which would hide a real failure to pack one.
fn is_constant(board: &Board, pin: &Pin) -> bool {
    let bit = pin.signal.strip_suffix(']').and_then(|signal| signal.split_once('['));
    match bit.and_then(|(bus, bit)| Some((bus, bit.parse::<usize>().ok()?))) {
        Some(("SRAM_ADDR", bit)) => bit >= ADDRESS_BITS,
        Some((bus @ ("VGA_R" | "VGA_G" | "VGA_B"), bit)) => bit + COLOR_BITS < board.bus_width(bus),
        _ => board.tied_low.contains(&pin.signal),
    }
}
