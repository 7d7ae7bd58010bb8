// A register window three rows high. Each slide carries out a visit's outcome and moves one cell ahead.
//
// Columns are numbered as they pass: 4 is about to enter, 3 is ahead, 2 is the centre, 1 is behind and 0 has
// left. They arrive in the row's own direction, so right-to-left rows need no mirroring.
module TempRegion_Controller (
    input  wire       clock,
    input  wire       slide,
    // Above the top row and below the bottom row lies blank, whatever is put there.
    input  wire       top_row,
    input  wire       bottom_row,
    // The arriving column is on the screen. Beyond the borders lies the edge element.
    input  wire       on_screen,
    // No visit has reached the row above, so it is also the previous frame's.
    input  wire [3:0] next_above,
    input  wire [3:0] next_level,
    input  wire [3:0] next_below,
    input  wire [3:0] next_old_level,
    input  wire [3:0] next_old_below,
    // Risen marks: bit 0 for the level row, bit 1 for the row below.
    input  wire [1:0] next_risen,
    output reg  [3:0] window_above_behind,
    output reg  [3:0] window_above,
    output reg  [3:0] window_above_ahead,
    output reg  [3:0] window_behind,
    output reg  [3:0] window_centre,
    output reg  [3:0] window_ahead,
    output reg  [3:0] window_below_behind,
    output reg  [3:0] window_below,
    output reg  [3:0] window_below_ahead,
    output wire       window_centre_risen,
    output wire [2:0] window_below_risen,
    output reg  [3:0] old_above,
    output reg  [3:0] old_level,
    output reg  [3:0] old_below,
    input  wire [3:0] outcome_target,
    input  wire [3:0] outcome_given,
    input  wire       outcome_marks,
    input  wire       outcome_replace,
    input  wire [3:0] outcome_replacement,
    output reg  [3:0] left_above,
    output reg  [3:0] left_level,
    // No later visit can change this cell.
    output reg  [3:0] left_below,
    // Risen marks: bit 0 for the row above, bit 1 for the level row.
    output wire [1:0] left_risen
);

    localparam [3:0] EL_BLANK = 4'd0;
    localparam [3:0] EL_WALL = 4'd12;
    localparam [3:0] TARGET_THROUGH = 4'd9;
    localparam [3:0] TARGET_ABOVE_BEHIND = 4'd1;
    localparam [3:0] TARGET_ABOVE = 4'd2;
    localparam [3:0] TARGET_ABOVE_AHEAD = 4'd3;
    localparam [3:0] TARGET_BEHIND = 4'd4;
    localparam [3:0] TARGET_AHEAD = 4'd5;
    localparam [3:0] TARGET_BELOW_BEHIND = 4'd6;
    localparam [3:0] TARGET_BELOW = 4'd7;
    localparam [3:0] TARGET_BELOW_AHEAD = 4'd8;

    reg  [3:0] level_4;
    reg  [3:0] below_4;
    reg  [4:0] above_risen;
    reg  [4:0] level_risen;
    reg  [4:0] below_risen;

    assign window_centre_risen = level_risen[2];
    assign window_below_risen = below_risen[3:1];
    assign left_risen = {level_risen[0], above_risen[0]};

    always @(posedge clock) begin : update
        reg [3:0] upward;
        reg [3:0] downward;
        reg [4:0] above_marks;
        reg sank;

        if (slide) begin
            left_above <= window_above_behind;
            left_level <= window_behind;
            left_below <= window_below_behind;
            window_above_behind <= window_above;
            window_behind <= window_centre;
            window_below_behind <= window_below;
            window_above <= window_above_ahead;
            window_centre <= window_ahead;
            window_below <= window_below_ahead;
            window_above_ahead <= old_above;
            window_ahead <= level_4;
            window_below_ahead <= below_4;
            old_above <= next_above;
            level_4 <= next_level;
            below_4 <= next_below;
            old_level <= next_old_level;
            old_below <= next_old_below;
            upward = outcome_given;
            downward = outcome_given;
            if (outcome_target == TARGET_THROUGH) begin
                upward = window_below;
                downward = window_above;
            end
            if (top_row) begin
                old_above <= EL_BLANK;
                upward = EL_BLANK;
            end
            if (bottom_row) begin
                below_4 <= EL_BLANK;
                old_below <= EL_BLANK;
                downward = EL_BLANK;
            end
            if (!on_screen) begin
                old_above <= EL_WALL;
                level_4 <= EL_WALL;
                below_4 <= EL_WALL;
                old_level <= EL_WALL;
                old_below <= EL_WALL;
            end
            // The window slides at the same time, so each cell is written one column further behind.
            above_marks = 5'd0;
            sank = 1'b0;
            case (outcome_target)
                TARGET_ABOVE_BEHIND: begin
                    window_behind <= window_above_behind;
                    left_above <= upward;
                    above_marks = 5'd1;
                end
                TARGET_ABOVE: begin
                    window_behind <= window_above;
                    window_above_behind <= upward;
                    above_marks = 5'd2;
                end
                TARGET_ABOVE_AHEAD: begin
                    window_behind <= window_above_ahead;
                    window_above <= upward;
                    above_marks = 5'd4;
                end
                TARGET_BEHIND: begin
                    window_behind <= window_behind;
                    left_level <= outcome_given;
                end
                TARGET_AHEAD: begin
                    window_behind <= window_ahead;
                    window_centre <= outcome_given;
                end
                TARGET_BELOW_BEHIND: begin
                    window_behind <= window_below_behind;
                    left_below <= downward;
                    sank = outcome_marks;
                end
                TARGET_BELOW: begin
                    window_behind <= window_below;
                    window_below_behind <= downward;
                    sank = outcome_marks;
                end
                TARGET_BELOW_AHEAD: begin
                    window_behind <= window_below_ahead;
                    window_below <= downward;
                    sank = outcome_marks;
                end
                TARGET_THROUGH: begin
                    window_above_behind <= upward;
                    window_below_behind <= downward;
                    above_marks = 5'd2;
                end
                default: ;
            endcase
            if (outcome_replace) window_behind <= outcome_replacement;
            above_risen <= {1'b0, above_risen[4:1]} | above_marks;
            level_risen <= {next_risen[0], level_risen[4:3], level_risen[2] || sank, level_risen[1]};
            below_risen <= {next_risen[1], below_risen[4:1]};
        end
    end

    // Bits that this module has no use for.
    wire unused = &{1'b0, below_risen[0]};

endmodule
