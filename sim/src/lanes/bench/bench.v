// Holds the design at its pins in every lane. The chips that act in each cycle are here as logic, so that they are
// compiled with it. The keyboard and the terminal act rarely, and stay in Rust.
module sandgate$bench (
    input  wire         clock,
    // The pin models in Rust must look at this cycle.
    output reg          attention,
    output reg  [4:0]   slow_pins,
    output wire         synced,
    output wire         pictured,
    // A bit stays set once its rule is broken.
    output wire [7:0]   faults,
    output wire [63:0]  picture,
    output reg  [127:0] lights,
    output wire [19:0]  sram_writes,
    output wire         sram_bank,
    output wire         sdram_has_lagged,
    output wire [14:0]  sdram_pages_used
);

@STIMULUS@
    wire [3:0] buttons_n = ~buttons;
    wire [15:0] sram_dq, sdram_dq;
    wire ps2_clk, ps2_dat;

@BOARD@

    // As in Verilator, a host that drives a line high wins, and so shows.
    wire [1:0] host_drives, host_value;
    wire [1:0] ps2_levels = host_drives & host_value | ~host_drives & {device_dat, device_clk};
    sandgate$pad ps2 [1:0] (.pad({ps2_dat, ps2_clk}), .driven(host_drives), .value(host_value), .level(ps2_levels));

    // As in Verilator, these pins are read in the first half of a cycle.
    reg [4:0] slow_now;
    reg [28:0] video;
    always @(negedge clock) begin
        slow_now <= {uart_tx, device_dat, device_clk, ps2_levels};
        video <= {vga_clk, stray, vga_hs_n, vga_vs_n, vga_blank_n, vga_rgb};
    end

    wire sees_something;
    sandgate$monitor #(@HAS_CLOCK@, @HAS_BLANK@) monitor (
        .clock(clock), .locked(pll_locked), .pins(video), .sees_something(sees_something), .synced(synced),
        .pictured(pictured), .signature(picture), .faults(faults[3:0])
    );
    // Where the SDRAM stands in for the SRAM, `sram_writes` counts its pages.
    wire [19:0] stand_in_writes;
    wire stand_in_bank;
    if (@HAS_SRAM@) begin : own
        sandgate$sram sram (
            .clock(clock), .locked(pll_locked), .pictured(pictured), .address(sram_address), .oe_n(sram_oe_n),
            .we_n(sram_we_n), .dq(sram_dq), .writes(sram_writes), .bank(sram_bank), .faults(faults[6:4])
        );
    end else begin
        assign {faults[6:4], sram_writes, sram_bank} = {3'd0, stand_in_writes, stand_in_bank};
    end
    if (@HAS_SDRAM@) begin : fitted
        sandgate$sdram #(@SDRAM_LIMITS@, .STANDS_IN(!@HAS_SRAM@), .STAND_IN(@SRAM_IN_SDRAM@)) sdram (
            .clock(clock), .locked(pll_locked), .dq(sdram_dq), .broken(faults[7]),
            .has_lagged(sdram_has_lagged), .pages_used(sdram_pages_used),
            .pictured(pictured), .stand_in_writes(stand_in_writes), .stand_in_bank(stand_in_bank),
            .pins({sdram_clk, sdram_cke, sdram_ras_n, sdram_cas_n, sdram_we_n, sdram_bank, sdram_address, sdram_dqm})
        );
    end else begin
        assign {faults[7], sdram_has_lagged, sdram_pages_used, stand_in_writes, stand_in_bank} = 0;
    end

    initial slow_pins = 5'h1f;
    always @(posedge clock) begin
        slow_pins <= pll_locked ? slow_now : 5'h1f;
        attention <= pll_locked && (sees_something || slow_now != slow_pins);
        if (!vga_vs_n) lights <= @LIGHTS@;
    end

endmodule

// One line that both ends may drive. `driven` and `value` are the design's side, and it reads `level`.
(* blackbox, keep *)
module sandgate$pad (input wire pad, output wire driven, output wire value, input wire level);
endmodule

// A clock that rises only in the cycles that begin with `enable` high.
(* blackbox *)
module sandgate$gate (input wire enable, output wire gated);
endmodule
