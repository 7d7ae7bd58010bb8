// Finds the first rule that matches the visited cell and wins its chance.
//
// Rules ask only whether an old neighbour was in some set, so the window over the previous frame holds nine
// bits for each such set: three columns from behind to ahead, each from above to below.
module Particle_Reaction (
    input  wire       clock,
    // Moves `old` into the window.
    input  wire       slide,
    input  wire [3:0] old_above,
    input  wire [3:0] old_level,
    input  wire [3:0] old_below,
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
    input  wire [3:0] draws_0,
    input  wire [3:0] draws_1,
    input  wire [3:0] draws_2,
    input  wire [3:0] draws_3,
    input  wire [3:0] draws_4,
    input  wire [3:0] draws_5,
    input  wire [3:0] draws_6,
    // The side that this visit touches: above, below, behind or ahead.
    input  wire [1:0] side,
    output wire       fired,
    output wire [3:0] product,
    // The neighbour that the rule uses up, and what it leaves there.
    output wire [3:0] target,
    output wire [3:0] left
);

    localparam [3:0] EL_BLANK = 4'd0;
    localparam [3:0] EL_WATER = 4'd6;
    localparam [3:0] EL_PLANT = 4'd13;
    localparam [3:0] EL_SALT = 4'd9;
    localparam [3:0] EL_SALT_WATER = 4'd11;
    localparam [3:0] EL_CONCRETE = 4'd10;
    localparam [3:0] EL_WALL = 4'd12;
    localparam [3:0] EL_WAX = 4'd14;
    localparam [3:0] EL_FIRE3 = 4'd1;
    localparam [3:0] EL_FIRE2 = 4'd2;
    localparam [3:0] EL_OIL = 4'd8;
    localparam [3:0] EL_FIRE1 = 4'd3;
    localparam [3:0] EL_FIRE0 = 4'd4;
    localparam [3:0] EL_TORCH = 4'd5;
    localparam [3:0] EL_SPOUT = 4'd15;
    localparam [15:0] RULE_12_CELLS = 16'hefdf;  // EL_BLANK EL_FIRE3 EL_FIRE2 EL_FIRE1 EL_FIRE0 EL_WATER EL_SAND EL_OIL EL_SALT EL_CONCRETE EL_SALT_WATER EL_PLANT EL_WAX EL_SPOUT
    localparam [3:0] TARGET_NOWHERE = 4'd0;
    localparam [3:0] TARGET_ABOVE = 4'd2;
    localparam [3:0] TARGET_BELOW = 4'd7;
    localparam [3:0] TARGET_BEHIND = 4'd4;
    localparam [3:0] TARGET_AHEAD = 4'd5;
    localparam [15:0] WATCHED_2 = 16'h0038;  // EL_FIRE1 EL_FIRE0 EL_TORCH
    localparam [15:0] WATCHED_5 = 16'h7280;  // EL_SAND EL_SALT EL_WALL EL_PLANT EL_WAX

    reg  [8:0] seen_0;
    reg  [8:0] seen_1;
    reg  [8:0] seen_2;
    reg  [8:0] seen_3;
    reg  [8:0] seen_4;
    reg  [8:0] seen_5;
    reg  [8:0] seen_6;
    reg  bank_fired_0;
    reg  bank_fired_1;
    reg  [3:0] bank_product_0;
    reg  [3:0] bank_product_1;
    reg  bank_touched_0;
    reg  bank_touched_1;
    reg  [3:0] bank_left_0;
    reg  [3:0] bank_left_1;
    reg  [3:0] touched_side;

    assign fired = bank_fired_0 || bank_fired_1;
    assign product = bank_fired_0 ? bank_product_0 : bank_fired_1 ? bank_product_1 : 4'd0;
    assign target = bank_fired_0 ? (bank_touched_0 ? touched_side : TARGET_NOWHERE)
        : bank_fired_1 ? (bank_touched_1 ? touched_side : TARGET_NOWHERE) : TARGET_NOWHERE;
    assign left = bank_fired_0 ? bank_left_0 : bank_fired_1 ? bank_left_1 : 4'd0;

    always @(posedge clock) begin : update
        reg found;
        reg applies;
        reg wins;

        bank_fired_0 <= 1'b0;
        bank_product_0 <= 4'd0;
        bank_touched_0 <= 1'b0;
        bank_left_0 <= 4'd0;
        bank_fired_1 <= 1'b0;
        bank_product_1 <= 4'd0;
        bank_touched_1 <= 1'b0;
        bank_left_1 <= 4'd0;
        if (decide) begin
            case (side)
                2'd0: touched_side <= TARGET_ABOVE;
                2'd1: touched_side <= TARGET_BELOW;
                2'd2: touched_side <= TARGET_BEHIND;
                default: touched_side <= TARGET_AHEAD;
            endcase
            found = 1'b0;
            if (window_centre == EL_BLANK) begin
                applies = |(seen_6 & 9'b111101111);
                wins = draws_3 < 4'd1;
                if (applies && wins) begin
                    found = 1'b1;
                    bank_fired_0 <= 1'b1;
                    bank_product_0 <= EL_WATER;
                end
            end
            if (window_centre == EL_WATER && !found) begin
                applies = |(seen_4 & 9'b010101010);
                if (applies) begin
                    found = 1'b1;
                    bank_fired_0 <= 1'b1;
                    bank_product_0 <= EL_PLANT;
                end
            end
            if (window_centre == EL_WATER && !found) begin
                applies = |(seen_4 & 9'b101000101);
                wins = draws_3 < 4'd4;
                if (applies && wins) begin
                    found = 1'b1;
                    bank_fired_0 <= 1'b1;
                    bank_product_0 <= EL_PLANT;
                end
            end
            if (window_centre == EL_SALT && !found) begin
                applies = |(seen_3 & 9'b111101111);
                if (applies) begin
                    found = 1'b1;
                    bank_fired_0 <= 1'b1;
                    bank_product_0 <= EL_SALT_WATER;
                end
            end
            if (window_centre == EL_CONCRETE && !found) begin
                applies = |(seen_5 & 9'b110100110);
                wins = draws_3 < 4'd1;
                if (applies && wins) begin
                    found = 1'b1;
                    bank_fired_0 <= 1'b1;
                    bank_product_0 <= EL_WALL;
                end
            end
            if (window_centre == EL_WAX && !found) begin
                applies = |(seen_2 & 9'b010101010);
                if (applies) begin
                    found = 1'b1;
                    bank_fired_0 <= 1'b1;
                    bank_product_0 <= EL_FIRE3;
                end
            end
            if (window_centre == EL_WAX && !found) begin
                applies = |(seen_2 & 9'b101000101);
                wins = draws_3 < 4'd4;
                if (applies && wins) begin
                    found = 1'b1;
                    bank_fired_0 <= 1'b1;
                    bank_product_0 <= EL_FIRE3;
                end
            end
            if (window_centre == EL_FIRE3 && !found) begin
                wins = draws_3 < 4'd1;
                if (wins) begin
                    found = 1'b1;
                    bank_fired_0 <= 1'b1;
                    bank_product_0 <= EL_FIRE2;
                end
            end
            if (window_centre == EL_PLANT && !found) begin
                applies = |(seen_2 & 9'b111101111);
                if (applies) begin
                    found = 1'b1;
                    bank_fired_0 <= 1'b1;
                    bank_product_0 <= EL_FIRE2;
                end
            end
            if (window_centre == EL_OIL && !found) begin
                applies = |(seen_2 & 9'b010101010);
                if (applies) begin
                    bank_fired_0 <= 1'b1;
                    bank_product_0 <= EL_FIRE1;
                end
            end
            found = 1'b0;
            if (window_centre == EL_OIL) begin
                applies = |(seen_2 & 9'b101000101);
                wins = draws_3 < 4'd4;
                if (applies && wins) begin
                    found = 1'b1;
                    bank_fired_1 <= 1'b1;
                    bank_product_1 <= EL_FIRE1;
                end
            end
            if (window_centre == EL_BLANK && !found) begin
                applies = |(seen_0 & 9'b000100000);
                wins = draws_4 < 4'd12;
                if (applies && wins) begin
                    found = 1'b1;
                    bank_fired_1 <= 1'b1;
                    bank_product_1 <= EL_FIRE1;
                end
            end
            if (RULE_12_CELLS[window_centre] && !found) begin
                applies = |(seen_1 & 9'b010100010);
                wins = draws_5 < 4'd12;
                if (applies && wins) begin
                    found = 1'b1;
                    bank_fired_1 <= 1'b1;
                    bank_product_1 <= EL_FIRE1;
                end
            end
            if (window_centre == EL_FIRE2 && !found) begin
                found = 1'b1;
                bank_fired_1 <= 1'b1;
                bank_product_1 <= EL_FIRE1;
            end
            if (window_centre == EL_FIRE1 && !found) begin
                wins = draws_6 < 4'd8;
                if (wins) begin
                    found = 1'b1;
                    bank_fired_1 <= 1'b1;
                    bank_product_1 <= EL_FIRE0;
                end
            end
            if (window_centre == EL_FIRE0 && !found) begin
                found = 1'b1;
                bank_fired_1 <= 1'b1;
                bank_product_1 <= EL_BLANK;
            end
            if (window_centre == EL_WATER && !found) begin
                applies = |(seen_2 & 9'b010101010);
                if (applies) begin
                    found = 1'b1;
                    bank_fired_1 <= 1'b1;
                    bank_product_1 <= EL_BLANK;
                end
            end
            if (window_centre == EL_WATER && !found) begin
                applies = |(seen_2 & 9'b101000101);
                wins = draws_6 < 4'd4;
                if (applies && wins) begin
                    bank_fired_1 <= 1'b1;
                    bank_product_1 <= EL_BLANK;
                end
            end
        end
        if (slide) begin
            seen_0 <= {old_below == EL_FIRE0, old_level == EL_FIRE0, old_above == EL_FIRE0, seen_0[8:3]};
            seen_1 <= {old_below == EL_TORCH, old_level == EL_TORCH, old_above == EL_TORCH, seen_1[8:3]};
            seen_2 <= {WATCHED_2[old_below], WATCHED_2[old_level], WATCHED_2[old_above], seen_2[8:3]};
            seen_3 <= {old_below == EL_WATER, old_level == EL_WATER, old_above == EL_WATER, seen_3[8:3]};
            seen_4 <= {old_below == EL_PLANT, old_level == EL_PLANT, old_above == EL_PLANT, seen_4[8:3]};
            seen_5 <= {WATCHED_5[old_below], WATCHED_5[old_level], WATCHED_5[old_above], seen_5[8:3]};
            seen_6 <= {old_below == EL_SPOUT, old_level == EL_SPOUT, old_above == EL_SPOUT, seen_6[8:3]};
        end
    end

    // Bits that this module has no use for.
    wire unused = &{1'b0, window_above_behind, window_above, window_above_ahead, window_behind, window_ahead,
        window_below_behind, window_below, window_below_ahead, window_centre_risen, window_below_risen, draws_0,
        draws_1, draws_2};

endmodule
