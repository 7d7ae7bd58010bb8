// Runs the reset's work on an SRAM that starts unknown, and then a frame with three bodies.
reg [15:0] sram [0:32767];
assign SRAM_DQ = SRAM_OE_N === 1'b0 ? sram[SRAM_ADDR] : 16'bz;
always @(posedge SRAM_WE_N) sram[SRAM_ADDR] = SRAM_DQ;

// The address of the count of bodies, and of the first body's y.
localparam BODIES = 2 * 4288 + 1, FIRST_Y = 2 * 129;
integer visible = 0;
task observe;
    begin
        if (!SRAM_WE_N) require_known(^SRAM_DQ);
        visible = visible + ({VGA_R, VGA_G, VGA_B} != 0);
    end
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
