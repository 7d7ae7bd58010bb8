use sandgate_constraints::{Board, SDRAM_LEAD_NS};

use crate::kit::*;

/// The only vendor primitive.
#[derive(LogicBlock, Default)]
pub struct Pll {
    about: HandWritten,
    pub inclk0: Signal<In, Clock>,
    pub c0: Signal<Out, Clock>,
    /// For an SDRAM, if there is one.
    pub early: Vec<Signal<Out, Clock>>,
    pub locked: Signal<Out, Bit>,
    _verilog: String,
}

impl Pll {
    pub fn new(board: &Board, has_early: bool) -> Self {
        let (family, clock) = (&board.family, &board.clock);
        let (period, multiply, divide) = (clock.period_ps, clock.multiply, clock.divide);
        let (outputs, top, spare_inputs) = (clock.pll_outputs, clock.pll_outputs - 1, clock.pll_inputs - 1);
        let lead_ps = (SDRAM_LEAD_NS * 1000.0).round();
        let second = format!(
            "    .clk1_multiply_by({multiply}),\n    .clk1_divide_by({divide}),\n    .clk1_duty_cycle(50),\n    \
             .clk1_phase_shift(\"-{lead_ps}\"),\n    .port_clk1(\"PORT_USED\"),\n"
        );
        let (used, early, second) =
            if has_early { ("two", "assign early_0 = clocks[1];\n", &*second) } else { ("one", "", "") };
        let verilog = format!(
            "\
/* verilator lint_off UNUSED */  // The primitive has {outputs} outputs, and the design needs {used}.
wire [{top}:0] clocks;
/* verilator lint_on UNUSED */
assign c0 = clocks[0];
{early}
altpll #(
    .intended_device_family(\"{family}\"),
    .lpm_type(\"altpll\"),
    .operation_mode(\"NORMAL\"),
    .compensate_clock(\"CLK0\"),
    .inclk0_input_frequency({period}),
    .clk0_multiply_by({multiply}),
    .clk0_divide_by({divide}),
    .clk0_duty_cycle(50),
    .clk0_phase_shift(\"0\"),
{second}    .width_clock({outputs}),
    .port_inclk0(\"PORT_USED\"),
    .port_clk0(\"PORT_USED\"),
    .port_locked(\"PORT_USED\")
) altpll_component (
    .inclk({{{spare_inputs}'b0, inclk0}}),
    .clk(clocks),
    .locked(locked)
);"
        );
        let summary =
            "Makes the 50.4 MHz system clock. It is the only vendor primitive; simulators swap this file.";
        Self {
            about: HandWritten::module("VGA_PLL", summary),
            early: Vec::from_iter(has_early.then(Signal::default)),
            _verilog: verilog,
            ..Self::default()
        }
    }
}

impl Logic for Pll {
    fn update(&mut self) {
        self.c0.next = self.inclk0.val();
        self.early.iter_mut().for_each(|early| early.next = self.inclk0.val());
        self.locked.next = true;
    }

    fn connect(&mut self) {
        self.c0.connect();
        self.early.iter_mut().for_each(Signal::connect);
        self.locked.connect();
    }

    fn hdl(&self) -> Verilog {
        Verilog::Wrapper(Wrapper { code: self._verilog.clone(), cores: String::new() })
    }
}
