// The game from a reset on, beside a count of its cycles. vga.sv and sram.sv measure the pins against that count.
// The link may hold the design in any frame.
module running_game (
    input  wire        clock,
    output wire        running,
    // Cycles since the line began, the line, and whether the frame's number is odd.
    output reg  [10:0] tick,
    output reg  [9:0]  line,
    output reg         odd_frame,
    output wire        vga_clk, hs_n, vs_n, blank_n,
    output wire [23:0] rgb,
    output wire [17:0] address,
    output wire [15:0] dq,
    output wire        oe_n, we_n
);

    reg [1:0] locked = 0;
    always @(posedge clock) locked <= {locked[0], 1'b1};
    assign running = locked[1];

    Sand_Game game (
        .clock(clock), .locked(running),
        .vga_clk(vga_clk), .vga_hs_n(hs_n), .vga_vs_n(vs_n), .vga_blank_n(blank_n), .vga_rgb(rgb),
        .sram_address(address), .sram_dq(dq), .sram_oe_n(oe_n), .sram_we_n(we_n)
    );

    // A frame ends with its last visible line, and reset starts a new one.
    wire [9:0] next_line = line == 524 ? 0 : line + 1;
    wire line_ends = tick == 1599;
    (* hierconn *) wire \game.shell.video.link_is_held , \game.shell.video.second_cycle , \game.shell.video.wraps ;
    wire held = \game.shell.video.link_is_held ;
    wire frame_ends = line_ends && line == 479 && !held;
    always @(posedge clock) begin
        tick <= line_ends ? 0 : tick + 1;
        if (line_ends) line <= next_line;
        if (frame_ends) odd_frame <= !odd_frame;
        if (!running) {tick, line, odd_frame} <= {11'd0, 10'd480, 1'b0};
    end

    // Lemmas: the design's counters keep step with these.
    (* hierconn *) wire [9:0] \game.shell.video.x , \game.shell.video.y , \game.shell.video.next_y ;
    (* hierconn *) wire \game.shell.video.pixel , \game.shell.video.line_end , \game.shell.video.new_frame ;
    always @* if (running) begin
        assert (tick < 1600 && line < 525);
        assert ({\game.shell.video.x , \game.shell.video.second_cycle } == tick && \game.shell.video.wraps == line_ends);
        // A hold begins and ends in a frame's last cycle.
        if (!line_ends || line != 479) assert (\game.shell.video.pixel == (tick[0] && !held));
        assert (\game.shell.video.y == line && \game.shell.video.next_y == next_line);
        assert (\game.shell.video.line_end == (line_ends && !held) && \game.shell.video.new_frame == frame_ends);
    end

endmodule

// The link borrows the SRAM's pins through this. Simulation checks those accesses.
module SRAM_Pager (
    input  wire        clock, reset, link_valid, link_writes, is_quiet, is_written, bank,
    input  wire [13:0] link_page,
    input  wire [15:0] word,
    output wire        link_ready, link_read_valid, link_write_pop, borrows, oe_n, strobe_n, drive,
    output wire [15:0] link_read_data,
    output wire [17:0] address
);
    assign borrows = 1'b0;
endmodule

// The real one waits for thousands of cycles, which would put every counterexample out of reach.
module Reset_Delay (input wire clock, locked, output wire reset);
    assign reset = !locked;
endmodule
