// Runs from reset through three short frames.
// Both memories read as noise, which brings births and bounces. It is weak, so that the design's words win.
reg [15:0] noise = 0;
always @(posedge clock) noise <= $random;
assign (weak0, weak1) SRAM_DQ = noise;
assign (weak0, weak1) DRAM_DQ = noise;

reg has_drawn = 0, has_read = 0, has_answered = 0;
task observe;
    begin
        require_known(^{SRAM_DQ, DRAM_DQ});
        has_drawn = has_drawn || {VGA_R, VGA_G, VGA_B} != 0;
        has_read = has_read || {DRAM_RAS_N, DRAM_CAS_N, DRAM_WE_N} == 3'b101;
        has_answered = has_answered || !UART_TXD;
    end
endtask

localparam [9:0] QUESTION = {1'b1, "?", 1'b0};
integer i;
initial begin
    repeat (64) @(negedge clock);
    pll_locked = 1;
    watch(4100 + 7 * 1600);
    for (i = 0; i < 10; i = i + 1) begin
        UART_RXD = QUESTION[i];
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
