// Resets the game, and runs on into its first visible lines.
assign SRAM_DQ = SRAM_OE_N === 1'b0 ? 16'd0 : 16'bz;

integer writes = 0, visible = 0;
task observe;
    begin
        if (!SRAM_WE_N) require_known(^SRAM_DQ);
        writes = writes + !SRAM_WE_N;
        visible = visible + VGA_BLANK;
    end
endtask

initial begin
    repeat (16) @(negedge clock);
    pll_locked = 1;
    watch(4100 + 8 * 1600);
    // On to the last lines of blanking, so that visible ones follow.
    skip_to(523);
    watch(4 * 1600);
    if (writes > 0 && visible > 0) $display("no unknown outputs");
    $finish;
end
