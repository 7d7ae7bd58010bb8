//! Writes the Verilog that joins a design's ports to the board. Both its packing of the pins and the masks that the
//! devices use come from the lists here.

use sandgate_constraints::{Direction, VgaPort};
use sandgate_sim::structure::{Origin, TopPort};
use sandgate_sim::testbench::taps::Word;

use crate::clocks::Clocks;
use crate::sockets::Role;

pub const MOST_CLOCKS: usize = 12;
/// The bench has this in place of the mask of clocks whose falling edges are simulated.
pub const FALLING: &str = "@FALLING@";

/// What the board drives at every step.
pub const STIMULUS: Word =
    Word(&[("clocks", MOST_CLOCKS as u32), ("sram_word", 16), ("sdram_word", 32), ("sdram_answers", 1)]);
/// What it drives above the clocks in their place, in a step that loads the rare inputs.
#[rustfmt::skip]
pub const INPUTS: Word = Word(&[
    ("switches", 18), ("buttons", 4), ("device_clk", 1), ("device_dat", 1), ("uart_rx", 1), ("locked", 1),
    ("is_starting", 1), ("is_powered", 1),
]);
pub const EACH_CYCLE: Word =
    Word(&[("video", 26), ("sram_address", 20), ("sram_dq", 16), ("sram_writes", 2)]);
#[rustfmt::skip]
pub const EACH_EDGE: Word = Word(&[
    ("sdram_clk", 1), ("sdram_cke", 1), ("sdram_we_n", 1), ("sdram_cas_n", 1), ("sdram_ras_n", 1), ("sdram_cs_n", 1),
    ("sdram_bank", 2), ("sdram_address", 13), ("sdram_dqm", 4), ("sdram_dq", 32),
    ("ps2_clk", 1), ("ps2_dat", 1), ("uart_tx", 1), ("dac_has_run", 1), ("dac_has_blanked", 1),
]);
#[rustfmt::skip]
pub const LIGHTS: Word = Word(&[
    ("displays_0", 7), ("displays_1", 7), ("displays_2", 7), ("displays_3", 7),
    ("displays_4", 7), ("displays_5", 7), ("displays_6", 7), ("displays_7", 7), ("leds", 18), ("green_leds", 9),
]);

/// The nets that only the board drives.
const DRIVEN: [(&str, usize); 6] =
    [("buttons_n", 4), ("switches", 18), ("uart_rx", 1), ("locked", 1), ("reset_n", 1), ("low", 1)];
const LOW: &str = "1'b0";
const HIGH: &str = "1'b1";
/// The nets that the board watches, each with what its bits are if no port is on them.
#[rustfmt::skip]
const WATCHED: [(&str, usize, &str); 34] = [
    ("vga_rgb", 24, LOW), ("vga_hs_n", 1, HIGH), ("vga_vs_n", 1, HIGH), ("vga_blank_n", 1, HIGH), ("vga_clk", 1, LOW),
    ("leds", 18, LOW), ("green_leds", 9, LOW),
    ("displays_0", 7, HIGH), ("displays_1", 7, HIGH), ("displays_2", 7, HIGH), ("displays_3", 7, HIGH),
    ("displays_4", 7, HIGH), ("displays_5", 7, HIGH), ("displays_6", 7, HIGH), ("displays_7", 7, HIGH),
    ("ps2_clk", 1, "device_clk"), ("ps2_dat", 1, "device_dat"), ("uart_tx", 1, HIGH),
    ("sram_address", 20, LOW), ("sram_dq", 16, LOW), ("sram_we_n", 1, HIGH), ("sram_oe_n", 1, LOW),
    ("sram_ce_n", 1, LOW), ("sram_bytes_n", 2, LOW),
    ("sdram_clk", 1, LOW), ("sdram_cke", 1, HIGH), ("sdram_cs_n", 1, LOW), ("sdram_ras_n", 1, HIGH),
    ("sdram_cas_n", 1, HIGH), ("sdram_we_n", 1, HIGH), ("sdram_bank", 2, LOW), ("sdram_address", 13, LOW),
    ("sdram_dqm", 4, LOW), ("sdram_dq", 32, LOW),
];

/// A port, with the role and the origin of each of its bits.
pub struct Plug {
    pub port: TopPort,
    pub roles: Vec<Option<Role>>,
    pub origins: Vec<Origin>,
}

/// How many bits one of the bench's nets has.
pub fn width(net: &str) -> usize {
    let all = DRIVEN.into_iter().chain(WATCHED.map(|(name, width, _)| (name, width)));
    all.filter(|(name, _)| *name == net).map(|(_, width)| width).sum()
}

/// Finds the port and the bit of it that is on one bit of a net, and says whether it is inverted.
pub fn source(plugs: &[Plug], wanted: &str, index: usize) -> Option<(usize, usize, bool)> {
    plugs.iter().enumerate().find_map(|(number, plug)| {
        plug.roles.iter().enumerate().find_map(|(place, role)| match *role {
            Some(Role::Line { net, bit, is_inverted }) if (net, bit) == (wanted, index) => {
                Some((number, place, is_inverted))
            }
            _ => None,
        })
    })
}

/// `presets` has the path of each, with whether its reset is a constant.
pub fn write(top: &str, plugs: &[Plug], clocks: &Clocks, presets: &[(&str, bool)], port: VgaPort) -> String {
    let mut lines = Vec::from_iter((0..clocks.made.len()).map(|bit| {
        format!(
            "wire clock_{bit}; sandgate$clock #(FALLING[{bit}]) source_{bit} (clocks[{bit}], clock_{bit});"
        )
    }));
    for (number, plug) in plugs.iter().enumerate() {
        // A pin that nothing drives reads high, as Quartus's weak pull-up leaves it.
        let kind = if plug.port.direction == Direction::InOut { "tri1" } else { "wire" };
        lines.push(format!("{kind} [{}:0] port_{number};", plug.roles.len() - 1));
        lines.extend(drive(number, plug, clocks));
    }
    for (net, width, idle) in WATCHED {
        // A colour's few pins are its top bits, and are repeated below so that they span the whole range.
        let pin = |bit: usize| match port.color_bits[2 - bit / 8 % 3] as usize {
            pins if net == "vga_rgb" && pins > 0 => bit / 8 * 8 + 7 - (7 - bit % 8) % pins,
            _ => bit,
        };
        let bit = |bit| match source(plugs, net, pin(bit)) {
            Some((number, place, is_inverted)) => {
                format!("{}port_{number}[{place}]", if is_inverted { "!" } else { "" })
            }
            None => idle.to_owned(),
        };
        lines.push(format!("wire [{}:0] {net} = {};", width - 1, concatenation((0..width).map(bit))));
    }
    let ports =
        plugs.iter().enumerate().map(|(number, plug)| format!(".\\{} (port_{number})", plug.port.name));
    lines.push(format!("\\{top} board ({});", Vec::from_iter(ports).join(", ")));
    for (path, bits) in &clocks.plls {
        let clock = |bit: Option<usize>| bit.map_or(LOW.to_owned(), |bit| format!("clock_{bit}"));
        lines.push(format!("assign board.{path}.made = {};", concatenation(bits.iter().copied().map(clock))));
        lines.push(format!("assign board.{path}.pace = {};", clock(bits.iter().find_map(|bit| *bit))));
    }
    let tie =
        |(path, is_tied): &(&str, bool)| format!("assign board.{path}.is_tied = {};", u8::from(*is_tied));
    lines.extend(presets.iter().map(tie));

    let stimulus = STIMULUS.0.iter().map(|(name, width)| {
        format!("    wire [{}:0] {name} = stimulus[{}+:{width}];\n", width - 1, STIMULUS.tap(name).low)
    });
    let inputs = INPUTS.0.iter().map(|(name, width)| format!("    reg [{}:0] {name} = 0;\n", width - 1));
    include_str!("bench.sv")
        .replace("@STIMULUS@", &String::from_iter(stimulus))
        .replace("@INPUTS@", &String::from_iter(inputs))
        .replace("{@INPUT_NAMES@}", &INPUTS.packed())
        .replace("@CLOCKS@", &MOST_CLOCKS.to_string())
        .replace("@HAS_DAC@", if port.has_clock { HIGH } else { LOW })
        .replace("@LIGHTS@", &LIGHTS.packed())
        .replace("@EACH_CYCLE@", &EACH_CYCLE.packed())
        .replace("@EACH_EDGE@", &EACH_EDGE.packed())
        .replace("@BOARD@", &String::from_iter(lines.iter().map(|line| format!("    {line}\n"))))
}

/// The statements by which the board drives a port.
fn drive(number: usize, Plug { port, roles, origins }: &Plug, clocks: &Clocks) -> Vec<String> {
    // Each bit's driver, as a condition and a level.
    let drivers = roles.iter().zip(origins).map(|(role, origin)| match (*role)? {
        Role::Oscillator { .. } => Some((HIGH, format!("clock_{}", clocks.bits.get(origin)?))),
        Role::Line { net: "ps2_clk", .. } => Some(("!device_clk", LOW.to_owned())),
        Role::Line { net: "ps2_dat", .. } => Some(("!device_dat", LOW.to_owned())),
        Role::Line { net: "sram_dq", bit, .. } => Some(("sram_answers", format!("sram_word[{bit}]"))),
        Role::Line { net: "sdram_dq", bit, .. } => Some(("sdram_answers", format!("sdram_word[{bit}]"))),
        Role::Line { net: "low", .. } => Some((HIGH, LOW.to_owned())),
        Role::Line { net, bit, is_inverted } => {
            let level = format!("{}{net}[{bit}]", if is_inverted { "!" } else { "" });
            DRIVEN.iter().any(|(name, _)| *name == net).then_some((HIGH, level))
        }
    });
    // Verilator loses the pull-up of a whole bus if the design drives one bit of it for good. So the bits that the
    // design never drives are treated as inputs.
    let bits = drivers.zip(&port.is_driven).map(|(driver, is_driven)| {
        let (when, level) = driver.unwrap_or((LOW, HIGH.to_owned()));
        ((when, port.direction == Direction::Input || !is_driven), level)
    });
    let mut low = 0;
    let statement = |run: &[((&str, bool), String)]| {
        let (bits, (when, is_input)) = (format!("port_{number}[{low}+:{}]", run.len()), run[0].0);
        low += run.len();
        let levels = concatenation(run.iter().map(|(_, level)| level.clone()));
        let otherwise = if is_input { "'1".to_owned() } else { format!("{}'bz", run.len()) };
        let is_needed = port.direction != Direction::Output && (is_input || when != LOW);
        is_needed.then(|| format!("assign {bits} = {when} ? {levels} : {otherwise};"))
    };
    Vec::from_iter(bits).chunk_by(|a, b| a.0 == b.0).filter_map(statement).collect()
}

/// Joins `bits`, of which the lowest comes first.
fn concatenation(bits: impl DoubleEndedIterator<Item = String>) -> String {
    format!("{{{}}}", Vec::from_iter(bits.rev()).join(", "))
}
