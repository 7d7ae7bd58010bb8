// Decides where the visited cell would move if no rule fired.
module Particle_Movement (
    input  wire       clock,
    // The outputs answer in the next cycle, and only then.
    input  wire       decide,
    input  wire [3:0] window_above_behind,
    input  wire [3:0] window_above,
    input  wire [3:0] window_above_ahead,
    input  wire [3:0] window_behind,
    input  wire [3:0] window_centre,
    input  wire [3:0] window_ahead,
    input  wire [3:0] window_below_behind,
    input  wire [3:0] window_below,
    input  wire [3:0] window_below_ahead,
    input  wire       window_centre_risen,
    input  wire [2:0] window_below_risen,
    input  wire [3:0] move_draw,
    // Lets the mover sink in this visit.
    input  wire       may_sink,
    // Breaks a tie between the two sides.
    input  wire       prefer_ahead,
    output reg  [3:0] target,
    // What the mover displaces counts as risen.
    output reg        marks
);

    localparam [3:0] EL_BLANK = 4'd0;
    localparam [3:0] EL_WATER = 4'd6;
    localparam [3:0] EL_OIL = 4'd8;
    localparam [15:0] GRAINS = 16'h0fc0;  // EL_WATER EL_SAND EL_OIL EL_SALT EL_CONCRETE EL_SALT_WATER
    localparam [15:0] SINKS_0_ACTORS = 16'h0c80;  // EL_SAND EL_CONCRETE EL_SALT_WATER
    localparam [3:0] TARGET_NOWHERE = 4'd0;
    localparam [3:0] TARGET_BEHIND = 4'd4;
    localparam [3:0] TARGET_AHEAD = 4'd5;
    localparam [3:0] TARGET_BELOW_BEHIND = 4'd6;
    localparam [3:0] TARGET_BELOW_AHEAD = 4'd8;
    localparam [3:0] TARGET_BELOW = 4'd7;

    always @(posedge clock) begin : update
        reg [2:0] open;
        reg [2:0] yielding;
        reg slide_behind;
        reg slide_ahead;
        reg step_behind;
        reg step_ahead;
        reg pushed_behind;
        reg pushed_ahead;

        target <= TARGET_NOWHERE;
        marks <= 1'b0;
        if (decide && window_centre != EL_BLANK) begin
            step_behind = window_behind == EL_BLANK;
            step_ahead = window_ahead == EL_BLANK;
            yielding = 3'd0;
            if (may_sink && SINKS_0_ACTORS[window_centre]) begin
                yielding = {window_below_ahead == EL_WATER, window_below == EL_WATER,
                    window_below_behind == EL_WATER};
            end
            if (may_sink && window_centre == EL_WATER) begin
                yielding = yielding | {window_below_ahead == EL_OIL, window_below == EL_OIL,
                    window_below_behind == EL_OIL};
            end
            open = (yielding & ~window_below_risen) | {window_below_ahead == EL_BLANK, window_below == EL_BLANK,
                window_below_behind == EL_BLANK};
            slide_behind = open[0];
            slide_ahead = open[2];
            if (GRAINS[window_centre]) begin
                // A move to one side needs a push from above, below or the other side.
                pushed_ahead = (window_above | window_below | window_above_behind | window_behind |
                    window_below_behind) != EL_BLANK;
                pushed_behind = (window_above | window_below | window_above_ahead | window_ahead |
                    window_below_ahead) != EL_BLANK;
                marks <= 1'b0;
                if (open[1]) begin
                    slide_behind = slide_behind && pushed_behind;
                    slide_ahead = slide_ahead && pushed_ahead;
                    if (move_draw == 4'd0 && slide_behind) begin
                        target <= TARGET_BELOW_BEHIND;
                    end else if (move_draw == 4'd1 && slide_ahead) begin
                        target <= TARGET_BELOW_AHEAD;
                    end else if (move_draw != 4'd0 || slide_ahead) begin
                        target <= TARGET_BELOW;
                    end
                end else if (slide_ahead && (prefer_ahead || !slide_behind)) begin
                    // From here on the cell below is closed, so it is not blank and pushes both ways.
                    target <= TARGET_BELOW_AHEAD;
                end else if (slide_behind) begin
                    target <= TARGET_BELOW_BEHIND;
                end else if (GRAINS[window_centre]) begin
                    if (step_ahead && (prefer_ahead || !step_behind)) begin
                        target <= TARGET_AHEAD;
                    end else if (step_behind) begin
                        target <= TARGET_BEHIND;
                    end
                end
            end
        end
    end

    // Bits that this module has no use for.
    wire unused = &{1'b0, window_centre_risen};

endmodule
