// Wires the design to the pins of the Altera DE2.
module DE2_TOP (
    input  wire        CLOCK_27,
    output wire        TD_RESET,
    input  wire [3:0]  KEY,
    input  wire [17:0] SW,
    inout  wire        PS2_CLK,
    inout  wire        PS2_DAT,
    output wire [17:0] LEDR,
    output wire [6:0]  HEX0,
    output wire [6:0]  HEX1,
    output wire [6:0]  HEX2,
    output wire [6:0]  HEX3,
    output wire [6:0]  HEX4,
    output wire [6:0]  HEX5,
    output wire [6:0]  HEX6,
    output wire [6:0]  HEX7,
    output wire        VGA_CLK,
    output wire        VGA_HS,
    output wire        VGA_VS,
    output wire        VGA_BLANK,
    output wire [9:0]  VGA_R,
    output wire [9:0]  VGA_G,
    output wire [9:0]  VGA_B,
    output wire        VGA_SYNC,
    output wire [17:0] SRAM_ADDR,
    inout  wire [15:0] SRAM_DQ,
    output wire        SRAM_WE_N,
    output wire        SRAM_OE_N,
    output wire        SRAM_CE_N,
    output wire        SRAM_UB_N,
    output wire        SRAM_LB_N
);

    wire pll_c0;
    wire pll_locked;
    wire [23:0] game_vga_rgb;

    assign TD_RESET = 1'b1;
    assign VGA_R = {game_vga_rgb[23:16], 2'd0};
    assign VGA_G = {game_vga_rgb[15:8], 2'd0};
    assign VGA_B = {game_vga_rgb[7:0], 2'd0};
    assign VGA_SYNC = 1'b0;
    assign SRAM_CE_N = 1'b0;
    assign SRAM_UB_N = 1'b0;
    assign SRAM_LB_N = 1'b0;

    VGA_PLL pll (
        .inclk0(CLOCK_27),
        .c0(pll_c0),
        .locked(pll_locked)
    );

    Sand_Game game (
        .clock(pll_c0),
        .locked(pll_locked),
        .switches(SW),
        .buttons_n(KEY),
        .ps2_clk(PS2_CLK),
        .ps2_dat(PS2_DAT),
        .leds(LEDR),
        .displays_0(HEX0),
        .displays_1(HEX1),
        .displays_2(HEX2),
        .displays_3(HEX3),
        .displays_4(HEX4),
        .displays_5(HEX5),
        .displays_6(HEX6),
        .displays_7(HEX7),
        .vga_clk(VGA_CLK),
        .vga_hs_n(VGA_HS),
        .vga_vs_n(VGA_VS),
        .vga_blank_n(VGA_BLANK),
        .vga_rgb(game_vga_rgb),
        .sram_address(SRAM_ADDR),
        .sram_oe_n(SRAM_OE_N),
        .sram_we_n(SRAM_WE_N),
        .sram_dq(SRAM_DQ)
    );

endmodule
