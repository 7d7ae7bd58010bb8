//! The PLL, in each vendor's primitive. Simulators swap its file for a stand-in.

use sandgate_constraints::{Board, DVI, SDRAM_LEAD_NS, Wiring};

use crate::kit::*;

/// Makes the design's clocks from the board's oscillator.
#[derive(LogicBlock, Default)]
pub struct Pll {
    about: HandWritten,
    /// The board's oscillator.
    pub inclk0: Signal<In, Clock>,
    /// The system clock.
    pub c0: Signal<Out, Clock>,
    /// The SDRAM's clock, if there is an SDRAM. It leads the system clock by `SDRAM_LEAD_NS`.
    pub early: Vec<Signal<Out, Clock>>,
    /// The clock of DVI's serializer, if there is one.
    pub fast: Optional<Signal<Out, Clock>>,
    /// High while the clocks are stable. It is not in step with them.
    pub locked: Signal<Out, Bit>,
    _verilog: String,
}

impl Pll {
    pub fn new(wiring: &Wiring) -> Self {
        let (board, has_early, has_fast) =
            (&wiring.board, wiring.early_clock().is_some(), wiring.has(DVI.name));
        let mhz = (10_000.0 / board.clock.system_period_ns()).round() / 10.0;
        let summary = format!("Makes the {mhz} MHz system clock. Simulators swap this file for a stand-in.");
        Self {
            about: HandWritten::module("VGA_PLL", &summary),
            early: Vec::from_iter(has_early.then(Signal::default)),
            fast: Optional::present_if(has_fast),
            _verilog: match board.ecp5() {
                Some(_) => ehxplll(board, has_early, has_fast),
                None => altpll(board, has_early),
            },
            ..Self::default()
        }
    }
}

/// The Verilog for an Altera PLL.
fn altpll(board: &Board, has_early: bool) -> String {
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
    format!(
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
    )
}

/// The attributes that set the analogue loop of an ECP5's PLL.
pub const LOOP_FILTER: [(&str, u32); 4] =
    [("ICP_CURRENT", 12), ("LPF_RESISTOR", 8), ("MFG_ENABLE_FILTEROPAMP", 1), ("MFG_GMCREF_SEL", 2)];

const FORWARDED: &str = "
// The register keeps the SDRAM's clock on a clock network as far as its pin. An ordinary route would undo its lead.
wire leading;
ODDRX1F to_pin (.SCLK(leading), .RST(1'b0), .D0(1'b1), .D1(1'b0), .Q(early_0));
";

/// The Verilog for an ECP5's PLL. Its first output only closes the loop, which leaves the others free to divide the VCO
/// by anything.
fn ehxplll(board: &Board, has_early: bool, has_fast: bool) -> String {
    let pll = board.pll();
    let lead_in_eighths = (SDRAM_LEAD_NS * pll.vco_mhz() / 1000.0 * 8.0).round() as u32;
    let outputs = [
        ("CLKOP", "feedback", Some((pll.feedback, 0))),
        ("CLKOS", "c0", Some((pll.output, 0))),
        ("CLKOS2", "leading", has_early.then_some((pll.output, lead_in_eighths))),
        ("CLKOS3", "fast", has_fast.then(|| (pll.dvi_output(), 0))),
    ];
    let (mut parameters, mut ports, mut spare) = (String::new(), String::new(), String::new());
    for (name, wire, setting) in outputs {
        ports += &format!("    .{name}({wire}),\n");
        let Some((divider, lead)) = setting else {
            spare += &format!(
                "/* verilator lint_off UNUSED */  // The design needs no {name}.\nwire {wire};\n/* verilator lint_on UNUSED */\n"
            );
            continue;
        };
        // An output is in phase when it is delayed by one less than its divider, in cycles of the VCO.
        let delay = 8 * (divider - 1) - lead;
        parameters += &format!(
            "    .{name}_ENABLE(\"ENABLED\"),\n    .{name}_DIV({divider}),\n    .{name}_CPHASE({}),\n    \
             .{name}_FPHASE({}),\n",
            delay / 8,
            delay % 8
        );
    }
    let forwarded = if has_early { FORWARDED } else { "" };
    let filter = LOOP_FILTER.map(|(name, value)| format!("{name} = \"{value}\"")).join(", ");
    let grounded =
        ["RST", "STDBY", "PHASESEL0", "PHASESEL1", "PHASEDIR", "PHASESTEP", "PHASELOADREG", "PLLWAKESYNC"];
    let grounded = grounded.map(|port| format!("    .{port}(1'b0),\n")).concat();
    format!(
        "\
// The VCO runs at {:.0} MHz.
wire feedback;
{spare}{forwarded}
(* {filter} *)
EHXPLLL #(
    .CLKI_DIV({}),
    .CLKFB_DIV(1),
{parameters}    .FEEDBK_PATH(\"CLKOP\")
) pll (
    .CLKI(inclk0),
    .CLKFB(feedback),
{ports}{grounded}    .LOCK(locked)
);",
        pll.vco_mhz(),
        pll.input
    )
}

impl Logic for Pll {
    fn update(&mut self) {}

    fn hdl(&self) -> Verilog {
        Verilog::Wrapper(Wrapper { code: self._verilog.clone(), cores: String::new() })
    }
}
