// The VGA pins carry 640x480 at 60 Hz, whatever the colours.
module vga (input wire clock);

    // Pixels from the start of a line to its first one at the pins.
    localparam LATENCY = 5;

    wire running, vga_clk, hs_n, vs_n, blank_n;
    wire [10:0] tick;
    wire [9:0] line;
    wire [23:0] rgb;
    running_game board (
        .clock(clock), .running(running), .tick(tick), .line(line),
        .vga_clk(vga_clk), .hs_n(hs_n), .vs_n(vs_n), .blank_n(blank_n), .rgb(rgb)
    );

    // The beam, as a monitor counts it.
    wire behind = tick[10:1] < LATENCY;
    wire [9:0] x = tick[10:1] - LATENCY + (behind ? 800 : 0);
    wire [9:0] y = !behind ? line : line == 0 ? 524 : line - 1;

    reg [26:0] last_pins;
    always @(posedge clock) last_pins <= {hs_n, vs_n, blank_n, rgb};

    always @* if (running) begin
        pixel_clock: assert (vga_clk == tick[0]);
        horizontal_sync: assert (!hs_n == (x >= 640 + 16 && x < 640 + 16 + 96));
        vertical_sync: assert (!vs_n == (y >= 480 + 10 && y < 480 + 10 + 2));
        blanking: assert (blank_n == (x < 640 && y < 480));
        if (!blank_n) black_porches: assert (rgb == 0);
        if (vga_clk) steady_as_latched: assert ({hs_n, vs_n, blank_n, rgb} == last_pins);

        a_line_ends: cover (!hs_n);
        a_frame_ends: cover (!vs_n);
        a_pixel_shines: cover (vga_clk && blank_n && rgb != 0);
    end

endmodule
