// Overwrites the visited position. Highest first: fill, the brush, a faucet, the troll's flame.
module Cell_Painter (
    input  wire        clock,
    input  wire [22:0] commands_seed,
    input  wire [9:0]  commands_cursor_x,
    input  wire [9:0]  commands_cursor_y,
    input  wire [3:0]  commands_radius,
    input  wire [3:0]  commands_element,
    input  wire        commands_draw,
    input  wire        commands_paused,
    input  wire        commands_fill,
    input  wire        commands_restart,
    input  wire        commands_noise,
    input  wire        commands_invert,
    input  wire        commands_summon_troll,
    input  wire        commands_board_mode,
    input  wire        commands_testing,
    input  wire        commands_tested,
    input  wire [2:0]  faucet_sizes_0,
    input  wire [2:0]  faucet_sizes_1,
    input  wire [2:0]  faucet_sizes_2,
    input  wire [2:0]  faucet_sizes_3,
    // The troll sets cells alight in this update.
    input  wire        flames,
    // High for at least three cycles before each row, to find where the brush crosses it.
    input  wire        prepare,
    input  wire [9:0]  y,
    // The outputs answer in the next cycle, and only then.
    input  wire        decide,
    input  wire [9:0]  x,
    input  wire [3:0]  centre,
    input  wire [3:0]  paint_draw,
    // Random bits for the self-test.
    input  wire [3:0]  noise,
    output reg         painted,
    output reg  [3:0]  paint,
    // The brush stops what it erases, but lets its own element pour.
    output reg         frozen
);

    localparam [3:0] EL_FIRE0 = 4'd4;
    localparam [3:0] EL_TORCH = 4'd5;
    localparam [3:0] EL_FIRE3 = 4'd1;
    localparam [3:0] EL_SAND = 4'd7;
    localparam [3:0] EL_WATER = 4'd6;
    localparam [3:0] EL_SALT = 4'd9;
    localparam [3:0] EL_OIL = 4'd8;
    localparam [3:0] EL_BLANK = 4'd0;
    localparam [9:0] REACH = 10'd15;

    wire [4:0] circle_data;
    reg  [9:0] brush_row;
    reg  [9:0] brush_left;
    reg  [4:0] brush_width;
    reg  [4:0] brush_sixteenths;
    reg  pouring;

    CircleROM circle (
        .clock(clock),
        .read(prepare),
        .address({commands_radius, brush_row[4:0]}),
        .data(circle_data)
    );

    always @(posedge clock) begin
        if (prepare) begin
            // Positions left of or above the screen wrap round to ones beyond its other side.
            brush_row <= y + REACH - commands_cursor_y;
            brush_left <= commands_cursor_x - {6'd0, circle_data[4:1]};
            brush_width <= 5'd0;
            if (commands_draw && brush_row < 10'd32) brush_width <= circle_data;
            brush_sixteenths <= 5'd16;
            if (commands_element == EL_FIRE0) brush_sixteenths <= 5'd12;
            if (commands_element == EL_TORCH) brush_sixteenths <= 5'd8;
            pouring <= y == 10'd0 && !commands_paused;
        end
        painted <= 1'b0;
        frozen <= 1'b0;
        if (decide) begin
            painted <= flames && paint_draw == 4'd0;
            paint <= EL_FIRE3;
            if (pouring) begin
                if (x - 10'd120 < {5'd0, faucet_sizes_0, 2'd0}) begin
                    painted <= 1'b1;
                    paint <= EL_SAND;
                end
                if (x - 10'd248 < {5'd0, faucet_sizes_1, 2'd0}) begin
                    painted <= 1'b1;
                    paint <= EL_WATER;
                end
                if (x - 10'd376 < {5'd0, faucet_sizes_2, 2'd0}) begin
                    painted <= 1'b1;
                    paint <= EL_SALT;
                end
                if (x - 10'd504 < {5'd0, faucet_sizes_3, 2'd0}) begin
                    painted <= 1'b1;
                    paint <= EL_OIL;
                end
            end
            if (x - brush_left < {5'd0, brush_width}) begin
                painted <= 1'b1;
                frozen <= centre != commands_element;
                paint <= EL_BLANK;
                if ({1'b0, paint_draw} < brush_sixteenths) paint <= commands_element;
            end
            if (commands_fill) begin
                painted <= 1'b1;
                paint <= commands_element;
                if (commands_restart) begin
                    paint <= EL_BLANK;
                end else if (commands_noise) begin
                    paint <= noise;
                    if (commands_invert) paint <= ~noise;
                end
            end
        end
    end

    // Bits that this module has no use for.
    wire unused = &{1'b0, commands_seed, commands_summon_troll, commands_board_mode, commands_testing,
        commands_tested};

endmodule
