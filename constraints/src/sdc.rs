//! Timing constraints. docs/board.md derives the numbers.

use crate::board::{Board, Direction, Port};

/// The longest that an SRAM or VGA pin may take to follow its clock edge. It is under half a cycle, so
/// pins switched by different edges, rising or falling, cannot overtake each other.
const CLOCK_TO_PIN_NS: f64 = 9.0;
const SRAM_ACCESS_NS: f64 = 10.0;
const SRAM_OUTPUT_HOLD_NS: f64 = 2.0;
/// An allowance for the traces to the SRAM and back.
const ROUND_TRIP_NS: f64 = 3.0;

/// The clock edge that switches SRAM_WE_N.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteStrobe {
    RisingEdge,
    FallingEdge,
}

pub fn sdc(board: &Board, ports: &[Port], strobe: WriteStrobe) -> String {
    let list = |keep: &dyn Fn(&Port) -> bool| {
        let name =
            |port: &Port| if port.width == 1 { port.name.clone() } else { format!("{}[*]", port.name) };
        let names: Vec<String> = ports.iter().filter(|port| keep(port)).map(name).collect();
        format!("[get_ports {{{}}}]", names.join(" "))
    };
    let is_timed = |port: &Port| {
        (port.name.starts_with("SRAM_") || port.name.starts_with("VGA_"))
            && !board.tied_low.contains(&port.name)
    };
    let timed = list(&|port| is_timed(port) && port.name != "SRAM_WE_N");
    let slow_inputs = list(&|port| port.direction == Direction::Input && port.name != board.clock.port);
    let slow_outputs = list(&|port| port.direction == Direction::Output && !is_timed(port));

    let (title, clock) = (&board.title, &board.clock.port);
    let clock_period = f64::from(board.clock.period_ps) / 1000.0;
    let period = board.clock.system_period_ns();
    let output_delay = period - CLOCK_TO_PIN_NS;
    let strobe_delay = match strobe {
        WriteStrobe::RisingEdge => output_delay,
        WriteStrobe::FallingEdge => output_delay - period / 2.0,
    };
    let input_delay = CLOCK_TO_PIN_NS + SRAM_ACCESS_NS + ROUND_TRIP_NS - period;
    format!(
        "\
# Timing constraints for the {title}, written by sandgate.
create_clock -name {clock} -period {clock_period:.3} [get_ports {{{clock}}}]
derive_pll_clocks
derive_clock_uncertainty
set system [get_clocks {{*|clk[0]}}]

# Every SRAM and VGA pin follows its clock edge within {CLOCK_TO_PIN_NS} ns. VGA_CLK rises a whole cycle
# after the colours change, which leaves the DAC over 10 ns of setup and of hold.
set timed {timed}
set_output_delay -clock $system -max {output_delay:.3} $timed
set_output_delay -clock $system -min 0.000 $timed
set_output_delay -clock $system -max {strobe_delay:.3} [get_ports {{SRAM_WE_N}}]
set_output_delay -clock $system -min 0.000 [get_ports {{SRAM_WE_N}}]

# A read takes two cycles. Its data arrives {CLOCK_TO_PIN_NS} + {SRAM_ACCESS_NS} + {ROUND_TRIP_NS} ns after the address's edge
# (pin, SRAM, traces), which is this long after the edge between them.
set_input_delay -clock $system -max {input_delay:.3} [get_ports {{SRAM_DQ[*]}}]
set_input_delay -clock $system -min {SRAM_OUTPUT_HOLD_NS:.3} [get_ports {{SRAM_DQ[*]}}]

# Switches, buttons and PS/2 pass through synchronisers. Lights and constants have no deadline.
set_false_path -from {slow_inputs}
set_false_path -to {slow_outputs}
"
    )
}
