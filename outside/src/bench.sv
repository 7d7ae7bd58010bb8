// Holds a design at its pins, and packs them into words for the board's devices in Rust.
module sandgate$bench (
    input  wire         tick,
    input  wire [63:0]  stimulus,
    output wire [63:0]  each_cycle,
    output wire [63:0]  each_edge,
    output wire [127:0] on_demand
);

    localparam [15:0] FALLING = @FALLING@;
@STIMULUS@
    // The inputs that change rarely are registers, so that the logic which reads them need not run at every step.
    // `tick` is no clock of the design's. It loads these, and samples the lights.
@INPUTS@
    reg [127:0] lights;
    assign on_demand = lights;
    assign sandgate$starting = is_starting, sandgate$powered = is_powered;
    wire [3:0] buttons_n = ~buttons;
    wire [0:0] reset_n = locked && !buttons[0];

@BOARD@

    always @(posedge tick) {@INPUT_NAMES@} <= stimulus[63:@CLOCKS@];
    always @(posedge tick) lights <= @LIGHTS@;

    // A DAC takes the colours at its clock's edge. The syncs are taken with them, so that the two stay in step.
    wire [25:0] video_pins = {vga_vs_n, vga_hs_n, vga_blank_n ? vga_rgb : 24'd0};
    reg [25:0] taken = 0;
    reg dac_has_run = 0, dac_has_blanked = 0;
    always @(posedge vga_clk) if (is_powered) {taken, dac_has_run, dac_has_blanked} <= {video_pins, 1'b1, dac_has_blanked || !vga_blank_n};
    wire [25:0] video = @HAS_DAC@ ? taken : video_pins;

    wire sram_answers = !sram_ce_n && !sram_oe_n && sram_we_n;
    wire [1:0] sram_writes = !sram_ce_n && !sram_we_n ? ~sram_bytes_n : 2'd0;

    assign each_cycle = @EACH_CYCLE@;
    assign each_edge = @EACH_EDGE@;

endmodule

// If a clock's falling edges do not matter, the board changes its `level` once a cycle. The clock then rises, and falls
// again within the same step, which halves the steps.
module sandgate$clock #(parameter FALLS = 1) (input wire level, output wire clock);
    reg last_level = 0;
    assign clock = level != last_level;
    if (!FALLS) always @(posedge clock) last_level <= level;
endmodule
