// 640x480 at 60 Hz, two cycles to a pixel: sync, blanking, pixel position and the new-frame pulse.
// Reset starts it just after the last visible line, so the first frame is a whole one.
module VGA_Controller (
    input  wire        clock,
    input  wire        reset,
    // The second cycle of a pixel: `x` moves on at its end.
    output reg         pixel,
    output reg  [9:0]  x,
    output reg  [9:0]  y,
    // The line after `y`.
    output reg  [9:0]  next_y,
    // The last cycle of a line.
    output reg         line_end,
    // The last cycle of the last visible line.
    output reg         new_frame,
    // 0xRRGGBB for the pixel that `x` named four pixels ago.
    input  wire [23:0] color,
    // The other pins change as it falls, and the DAC latches them as it rises.
    output reg         vga_clk,
    output reg         hs_n,
    output reg         vs_n,
    output reg         blank_n,
    output reg  [23:0] rgb
);

    localparam [9:0] H_SYNC_START = 10'd660;
    localparam [9:0] H_SYNC_END = 10'd756;
    localparam [9:0] LAST_X = 10'd799;
    localparam [9:0] LAST_VISIBLE_Y = 10'd479;
    localparam [9:0] LAST_Y = 10'd524;
    localparam [9:0] PICTURE_START = 10'd4;
    localparam [9:0] PICTURE_END = 10'd644;
    localparam [9:0] V_VISIBLE = 10'd480;
    localparam [9:0] V_SYNC_START = 10'd490;
    localparam [9:0] V_SYNC_END = 10'd492;

    always @(posedge clock) begin
        pixel <= !pixel;
        vga_clk <= !pixel;
        if (pixel) begin
            x <= x + 10'd1;
            if (x >= PICTURE_START && x < PICTURE_END && y < V_VISIBLE) begin
                blank_n <= 1'b1;
                rgb <= color;
            end else begin
                blank_n <= 1'b0;
                rgb <= 24'd0;
                hs_n <= x < H_SYNC_START || x >= H_SYNC_END;
                if (x == PICTURE_START) vs_n <= y < V_SYNC_START || y >= V_SYNC_END;
            end
        end else if (x == LAST_X) begin
            line_end <= 1'b1;
            new_frame <= y == LAST_VISIBLE_Y;
        end
        if (line_end) begin
            line_end <= 1'b0;
            new_frame <= 1'b0;
            x <= 10'd0;
            y <= next_y;
            next_y <= next_y + 10'd1;
            if (next_y == LAST_Y) next_y <= 10'd0;
        end
        if (reset) begin
            pixel <= 1'b0;
            x <= 10'd0;
            y <= V_VISIBLE;
            next_y <= 10'd481;
            line_end <= 1'b0;
            new_frame <= 1'b0;
            vga_clk <= 1'b0;
            hs_n <= 1'b1;
            vs_n <= 1'b1;
            blank_n <= 1'b0;
            rgb <= 24'd0;
        end
    end

endmodule
