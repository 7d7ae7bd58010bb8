// Runs the DE2's rigid bodies in a four-state simulator, with an SRAM that starts unknown: the reset's work, and then a
// frame with three bodies. It fails on any unknown output.
module sandgate$bench;
    reg clock = 0, pll_locked = 0, fast_clock = 0;
    always #1 clock = !clock;

    wire [29:0] rgb;
    wire [55:0] hex;
    wire [17:0] leds, address;
    wire [15:0] dq;
    wire [6:0] rest;
    wire oe_n = rest[0], we_n = rest[1];
    tri1 ps2_clk, ps2_dat;

    reg [15:0] sram [0:16383];
    assign dq = oe_n === 1'b0 ? sram[address] : 16'bz;
    always @(posedge we_n) sram[address] = dq;

    DE2_TOP dut (
        .CLOCK_27(clock), .KEY(4'hf), .PS2_CLK(ps2_clk), .PS2_DAT(ps2_dat), .LEDR(leds),
        .UART_RXD(1'b1), .UART_TXD(rest[6]),
        .HEX0(hex[6:0]), .HEX1(hex[13:7]), .HEX2(hex[20:14]), .HEX3(hex[27:21]),
        .HEX4(hex[34:28]), .HEX5(hex[41:35]), .HEX6(hex[48:42]), .HEX7(hex[55:49]),
        .VGA_R(rgb[9:0]), .VGA_G(rgb[19:10]), .VGA_B(rgb[29:20]), .SRAM_ADDR(address), .SRAM_DQ(dq),
        .SRAM_OE_N(rest[0]), .SRAM_WE_N(rest[1]), .VGA_CLK(rest[2]), .VGA_HS(rest[3]), .VGA_VS(rest[4]), .VGA_BLANK(rest[5])
    );

    // The address of the count of bodies, and of the first body's y.
    localparam BODIES = 2 * 2144 + 1, FIRST_Y = 2 * 65;
    integer visible = 0;
    task watch(input integer cycles);
        repeat (cycles) @(negedge clock) begin
            if (^{rgb, hex, leds, address, rest, ps2_clk, ps2_dat} === 1'bx || (!we_n && ^dq === 1'bx)) begin
                $display("unknown output at time %0d", $time);
                $finish;
            end
            visible = visible + (rgb != 0);
        end
    endtask

    task skip_to(input [9:0] line);
        @(negedge dut.game.shell.video.line_end) {dut.game.shell.video.y, dut.game.shell.video.next_y} = {line, line + 10'd1};
    endtask

    initial begin
        repeat (16) @(negedge clock);
        pll_locked = 1;
        watch(4100 + 32 * 1600);
        sram[BODIES] = 3;
        skip_to(479);
        watch(8 * 1600);
        skip_to(459);
        watch(3 * 1600);
        if (visible > 0 && sram[FIRST_Y] != 0) $display("no unknown outputs");
        $finish;
    end
endmodule
