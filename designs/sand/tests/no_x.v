// Resets the DE2 design in a four-state simulator, and fails on any unknown output.
module sandgate$bench;
    reg clock = 0, pll_locked = 0, fast_clock = 0;
    always #1 clock = !clock;

    wire [29:0] rgb;
    wire [55:0] hex;
    wire [17:0] leds, address;
    wire [15:0] dq;
    wire [11:0] rest;
    wire oe_n = rest[0], we_n = rest[1];
    assign dq = oe_n === 1'b0 ? 16'd0 : 16'bz;

    tri1 ps2_clk, ps2_dat;

    DE2_TOP dut (
        .CLOCK_27(clock), .KEY(4'hf), .SW(18'd0), .PS2_CLK(ps2_clk), .PS2_DAT(ps2_dat), .LEDR(leds),
        .UART_RXD(1'b1), .UART_TXD(rest[11]),
        .HEX0(hex[6:0]), .HEX1(hex[13:7]), .HEX2(hex[20:14]), .HEX3(hex[27:21]),
        .HEX4(hex[34:28]), .HEX5(hex[41:35]), .HEX6(hex[48:42]), .HEX7(hex[55:49]),
        .VGA_R(rgb[9:0]), .VGA_G(rgb[19:10]), .VGA_B(rgb[29:20]), .SRAM_ADDR(address), .SRAM_DQ(dq),
        .SRAM_OE_N(rest[0]), .SRAM_WE_N(rest[1]), .SRAM_CE_N(rest[2]), .SRAM_UB_N(rest[3]), .SRAM_LB_N(rest[4]),
        .VGA_CLK(rest[5]), .VGA_HS(rest[6]), .VGA_VS(rest[7]), .VGA_BLANK(rest[8]), .VGA_SYNC(rest[9]),
        .TD_RESET(rest[10])
    );

    integer writes = 0, visible = 0;
    task watch(input integer cycles);
        repeat (cycles) @(negedge clock) begin
            if (^{rgb, hex, leds, address, rest, ps2_clk, ps2_dat} === 1'bx || (!we_n && ^dq === 1'bx)) begin
                $display("unknown output at time %0d", $time);
                $finish;
            end
            writes = writes + !we_n;
            visible = visible + rest[8];
        end
    endtask

    initial begin
        repeat (16) @(negedge clock);
        pll_locked = 1;
        watch(4100 + 8 * 1600);
        // On to the last lines of blanking, so that visible ones follow.
        @(negedge dut.game.shell.video.line_end) {dut.game.shell.video.y, dut.game.shell.video.next_y} = {10'd523, 10'd524};
        watch(4 * 1600);
        if (writes > 0 && visible > 0) $display("no unknown outputs");
        $finish;
    end
endmodule
