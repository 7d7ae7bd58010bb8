//! Timing constraints. docs/board.md derives the numbers.

use crate::board::{Board, Direction, Port};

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
    let is_slow = |port: &Port| !is_timed(port) && port.name != board.clock.port;
    let slow_inputs = list(&|port| is_slow(port) && port.direction != Direction::Output);
    let slow_outputs = list(&|port| is_slow(port) && port.direction != Direction::Input);

    let (title, clock) = (&board.title, &board.clock.port);
    let clock_period = f64::from(board.clock.period_ps) / 1000.0;
    let period = board.clock.system_period_ns();
    let uncertainty = if board.timing.has_clock_uncertainty { "derive_clock_uncertainty\n" } else { "" };
    let [earliest, latest] = board.timing.clock_to_pin_ns;
    // Output delays count back from the rising edges before and after the edge that switches the pin.
    let window = |edge: f64| (period - edge - latest, 0.0 - edge - earliest);
    let (output_max, output_min) = window(0.0);
    let (strobe_max, strobe_min) = window(match strobe {
        WriteStrobe::RisingEdge => 0.0,
        WriteStrobe::FallingEdge => period / 2.0,
    });
    let input_max = latest + SRAM_ACCESS_NS + ROUND_TRIP_NS - period;
    let input_min = earliest + SRAM_OUTPUT_HOLD_NS;
    format!(
        "\
# Timing constraints for the {title}, written by sandgate.
create_clock -name {clock} -period {clock_period:.3} [get_ports {{{clock}}}]
derive_pll_clocks
{uncertainty}set system [get_clocks {{*|clk[0]}}]

# Every SRAM and VGA pin follows its clock edge by {earliest} to {latest} ns. VGA_CLK rises a whole cycle
# after the colours change, which leaves the DAC over 10 ns of setup and of hold.
set timed {timed}
set_output_delay -clock $system -max {output_max:.3} $timed
set_output_delay -clock $system -min {output_min:.3} $timed
set_output_delay -clock $system -max {strobe_max:.3} [get_ports {{SRAM_WE_N}}]
set_output_delay -clock $system -min {strobe_min:.3} [get_ports {{SRAM_WE_N}}]

# A read takes two cycles. Its data arrives {latest} + {SRAM_ACCESS_NS} + {ROUND_TRIP_NS} ns after the address's edge
# (pin, SRAM, traces), which is this long after the edge between them. It stays for {earliest} + {SRAM_OUTPUT_HOLD_NS} ns
# (pin, SRAM) after the edge that samples it.
set_input_delay -clock $system -max {input_max:.3} [get_ports {{SRAM_DQ[*]}}]
set_input_delay -clock $system -min {input_min:.3} [get_ports {{SRAM_DQ[*]}}]

# Switches, buttons and PS/2 pass through synchronisers. Lights, constants and PS/2 have no deadline.
set_false_path -from {slow_inputs}
set_false_path -to {slow_outputs}
"
    )
}
