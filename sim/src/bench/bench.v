// Holds the design at its pins, and packs them into words for the pin models in Rust.
module bench (
    input  wire         clock,
    input  wire [63:0]  stimulus,
    output wire [63:0]  each_cycle,
    output wire [63:0]  each_edge,
    output wire [127:0] on_demand
);

    // Logic fed straight from an input would be evaluated on both edges.
    reg [15:0] sram_word;
    reg [17:0] switches;
    reg [3:0]  buttons;
    reg        device_clk, device_dat, pll_locked;
    always @(posedge clock) {pll_locked, device_dat, device_clk, buttons, switches, sram_word} <= stimulus[40:0];

    wire [`COLOR_BITS-1:0]   red, green, blue;
    wire [`ADDRESS_BITS-1:0] address;
    wire [`TIED_BITS-1:0]    tied;
    wire [15:0] dq;
    wire [17:0] leds;
    wire [55:0] segments;
    wire vga_clk, hs, vs, blank, oe_n, we_n;

    // Either end may pull a PS/2 line low. In Verilator a host that drives it high wins, and so shows.
    wire ps2_clk = device_clk ? 1'bz : 1'b0;
    wire ps2_dat = device_dat ? 1'bz : 1'b0;
    pullup (ps2_clk);
    pullup (ps2_dat);

    `TOP dut (
        `BOARD_PORTS,
        .KEY(~buttons), .SW(switches), .PS2_CLK(ps2_clk), .PS2_DAT(ps2_dat), .LEDR(leds),
        .HEX0(segments[6:0]), .HEX1(segments[13:7]), .HEX2(segments[20:14]), .HEX3(segments[27:21]),
        .HEX4(segments[34:28]), .HEX5(segments[41:35]), .HEX6(segments[48:42]), .HEX7(segments[55:49]),
        .VGA_CLK(vga_clk), .VGA_HS(hs), .VGA_VS(vs), .VGA_R(red), .VGA_G(green), .VGA_B(blue),
        .SRAM_ADDR(address), .SRAM_DQ(dq), .SRAM_OE_N(oe_n), .SRAM_WE_N(we_n)
    );

    // The SRAM answers from a read's second cycle. In every other cycle, only the FPGA can be driving the bus.
    reg [17:0] last_address;
    reg        was_reading;
    always @(posedge clock) {last_address, was_reading} <= {address[17:0], !oe_n};
    wire answering = was_reading && !oe_n && address[17:0] == last_address;
    assign dq = answering ? sram_word : 16'bz;
    wire driven = answering ? dq != sram_word : dq !== 16'bz;

    wire [`COLOR_BITS-1:0] low_color_bits = (red | green | blue) << 8;
    wire stray = tied != `TIED_LEVELS || low_color_bits != 0 || (address >> 18) != 0;

    assign each_cycle = {28'd0, device_dat, device_clk, ps2_dat, ps2_clk, 3'd0, stray, vga_clk, blank, vs, hs,
                         red[`COLOR_BITS-1 -: 8], green[`COLOR_BITS-1 -: 8], blue[`COLOR_BITS-1 -: 8]};
    assign each_edge = {27'd0, oe_n, we_n, driven, driven ? dq : 16'd0, address[17:0]};

    // The lights have long settled by the vertical sync, and packing them in every cycle is slow.
    reg [127:0] lights;
    always @(posedge clock) if (!vs) lights <= {46'd0, leds, 8'd0, segments};
    assign on_demand = lights;

endmodule
