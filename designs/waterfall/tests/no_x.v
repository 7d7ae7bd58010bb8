// Runs the DE2 waterfall in a four-state simulator, from reset through three short frames, and fails on any unknown output.
module sandgate$bench;
    reg clock = 0, pll_locked = 0, fast_clock = 0, rx = 1;
    always #1 clock = !clock;

    wire [29:0] rgb;
    wire [55:0] hex;
    wire [17:0] sram_address;
    wire [15:0] sram_dq, dram_dq;
    wire [11:0] dram_address;
    wire [3:0] dram_rest;
    wire [2:0] command;
    wire [10:0] rest;
    wire oe_n, we_n, tx, blank_n;
    tri1 ps2_clk, ps2_dat;
    // Both memories read as noise, which brings births and bounces. It is weak, so that the design's words win.
    reg [15:0] noise = 0;
    always @(posedge clock) noise <= $random;
    assign (weak0, weak1) sram_dq = noise;
    assign (weak0, weak1) dram_dq = noise;

    DE2_TOP dut (
        .CLOCK_27(clock), .KEY(4'hf), .PS2_CLK(ps2_clk), .PS2_DAT(ps2_dat), .UART_RXD(rx), .UART_TXD(tx),
        .HEX0(hex[6:0]), .HEX1(hex[13:7]), .HEX2(hex[20:14]), .HEX3(hex[27:21]),
        .HEX4(hex[34:28]), .HEX5(hex[41:35]), .HEX6(hex[48:42]), .HEX7(hex[55:49]),
        .VGA_R(rgb[9:0]), .VGA_G(rgb[19:10]), .VGA_B(rgb[29:20]), .VGA_BLANK(blank_n),
        .VGA_CLK(rest[0]), .VGA_HS(rest[1]), .VGA_VS(rest[2]), .VGA_SYNC(rest[3]), .TD_RESET(rest[4]),
        .SRAM_ADDR(sram_address), .SRAM_DQ(sram_dq), .SRAM_OE_N(oe_n), .SRAM_WE_N(we_n),
        .SRAM_CE_N(rest[5]), .SRAM_UB_N(rest[6]), .SRAM_LB_N(rest[7]),
        .DRAM_ADDR(dram_address), .DRAM_DQ(dram_dq), .DRAM_BA(dram_rest[1:0]), .DRAM_DQM(dram_rest[3:2]),
        .DRAM_RAS_N(command[2]), .DRAM_CAS_N(command[1]), .DRAM_WE_N(command[0]),
        .DRAM_CKE(rest[8]), .DRAM_CLK(rest[9]), .DRAM_CS_N(rest[10])
    );

    wire [171:0] outputs = {
        hex, rgb, sram_address, sram_dq, dram_address, dram_dq, dram_rest, command, rest, oe_n, we_n, tx, blank_n, ps2_clk, ps2_dat
    };
    reg has_drawn = 0, has_read = 0, has_answered = 0;
    task watch(input integer cycles);
        repeat (cycles) @(negedge clock) begin
            if (^outputs === 1'bx) begin
                $display("unknown output at time %0d: %b", $time, outputs);
                $finish;
            end
            has_drawn = has_drawn || rgb != 0;
            has_read = has_read || command == 3'b101;
            has_answered = has_answered || !tx;
        end
    endtask

    task skip_to(input [9:0] line);
        @(negedge dut.game.shell.video.line_end) {dut.game.shell.video.y, dut.game.shell.video.next_y} = {line, line + 10'd1};
    endtask

    localparam [9:0] QUESTION = {1'b1, "?", 1'b0};
    integer i;
    initial begin
        repeat (64) @(negedge clock);
        pll_locked = 1;
        watch(4100 + 7 * 1600);
        for (i = 0; i < 10; i = i + 1) begin
            rx = QUESTION[i];
            watch(438);
        end
        // Clearing the SDRAM would take a whole frame.
        dut.game.stream.to_write = dut.game.stream.PAGES;
        repeat (2) begin
            skip_to(479);
            watch(4 * 1600);
        end
        if (has_drawn && has_read && has_answered) $display("no unknown outputs");
        $finish;
    end
endmodule
