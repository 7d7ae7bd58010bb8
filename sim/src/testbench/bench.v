// Holds the design at its pins, and packs them into words for the pin models in Rust.
module sandgate$bench (
    input  wire         tick,
    input  wire [63:0]  stimulus,
    output wire [63:0]  each_cycle,
    output wire [63:0]  each_edge,
    output wire [127:0] on_demand
);

    // `pulse` rises as a cycle begins, and falls again in the same step. As the clock it halves the steps, which suits a
    // design that does nothing at the falling edge.
    localparam FALLS = @FALLS@;
    reg last_phase = 1'b0;
    wire pulse = stimulus[62] != last_phase;
    wire clock = FALLS ? tick : pulse;
    always @(posedge clock) last_phase <= stimulus[62];

    // Logic fed straight from an input would be evaluated on both edges.
@STIMULUS@
    wire fast_clock = stimulus[63];
    wire [3:0] buttons_n = ~buttons;
    wire [15:0] sram_dq, sdram_dq;

    // Either end may pull a PS/2 line low. In Verilator a host that drives it high wins, and so shows.
    wire ps2_clk = device_clk ? 1'bz : 1'b0;
    wire ps2_dat = device_dat ? 1'bz : 1'b0;
    pullup (ps2_clk);
    pullup (ps2_dat);

@BOARD@

    // The SRAM answers from a read's second cycle. In every other cycle, only the FPGA can be driving the bus.
    reg [17:0] last_address;
    reg        was_reading;
    always @(posedge clock) {last_address, was_reading} <= {sram_address, !sram_oe_n};
    wire answering = was_reading && !sram_oe_n && sram_address == last_address;
    assign sram_dq = answering ? sram_word : 16'bz;
    wire sram_driven = answering ? sram_dq != sram_word : sram_dq !== 16'bz;
    wire [15:0] sram_written = sram_driven ? sram_dq : 16'd0;

    assign sdram_dq = sdram_answers ? sdram_word : 16'bz;
    wire sdram_driven = @HAS_SDRAM@ && (sdram_answers ? sdram_dq != sdram_word : sdram_dq !== 16'bz);
    wire [15:0] sdram_written = sdram_driven ? sdram_dq : 16'd0;

    assign each_cycle = @EACH_CYCLE@;
    assign each_edge = {FALLS, 63'd0} | @EACH_EDGE@;

    // The lights have long settled by the vertical sync, and packing them in every cycle is slow.
    reg [127:0] lights;
    always @(posedge clock) if (!vga_vs_n) lights <= @LIGHTS@;
    assign on_demand = lights;

endmodule

// A clock that rises only in the cycles that begin with `enable` high.
module sandgate$gate (input wire enable, output wire gated);
    assign gated = sandgate$bench.pulse && enable;
endmodule
