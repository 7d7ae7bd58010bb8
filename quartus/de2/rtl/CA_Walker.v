// Counts rows up the screen, one to a VGA line, and columns along each: even rows to the right, odd rows to
// the left. The rows just below and above the screen are walked too, without visits, to fill and drain the RAMs.
module CA_Walker (
    input  wire       clock,
    input  wire       reset,
    input  wire       line_end,
    input  wire       new_frame,
    // Rows above the screen wrap round to 1023 and down.
    output reg  [9:0] y,
    output reg  [9:0] two_above,
    output reg  [9:0] two_below,
    output reg        has_row_above,
    output reg        bottom_row,
    // The first cycle of a line that has a walk.
    output reg        starting,
    // From then until `seeded`.
    output reg        preparing,
    input  wire       seeded,
    // The first cycle of a visit.
    output reg        decide,
    // Every other cycle of a walk: each column moves on a stage.
    output reg        slide,
    // The column in each stage: 0 is being fetched, 1 loaded, 2 has arrived, 5 is visited and 7 saved.
    output reg  [9:0] x_0,
    output reg  [9:0] x_1,
    output reg  [9:0] x_2,
    output reg  [9:0] x_3,
    output reg  [9:0] x_4,
    output reg  [9:0] x_5,
    output reg  [9:0] x_6,
    output reg  [9:0] x_7,
    // One bit for each stage.
    output reg  [7:0] on_screen
);

    localparam [9:0] COLUMNS = 10'd640;
    localparam [9:0] FIRST_Y = 10'd481;
    localparam [9:0] FORWARD_END = 10'd646;
    localparam [9:0] REVERSE_END = 10'd1017;
    localparam [9:0] ROWS = 10'd480;

    reg  visiting;
    reg  walking;

    always @(posedge clock) begin : update
        reg [9:0] next_x;

        slide <= walking && !slide;
        decide <= 1'b0;
        if (slide) begin
            decide <= visiting && on_screen[4];
            if (y[0]) begin
                next_x = x_0 - 10'd1;
                walking <= x_0 != REVERSE_END;
            end else begin
                next_x = x_0 + 10'd1;
                walking <= x_0 != FORWARD_END;
            end
            on_screen <= {on_screen[6:0], next_x < COLUMNS};
            x_0 <= next_x;
            x_1 <= x_0;
            x_2 <= x_1;
            x_3 <= x_2;
            x_4 <= x_3;
            x_5 <= x_4;
            x_6 <= x_5;
            x_7 <= x_6;
        end
        if (preparing) begin
            starting <= 1'b0;
            on_screen <= 8'd1;
            x_0 <= 10'd0;
            if (y[0]) x_0 <= 10'd639;
            preparing <= !seeded;
            walking <= seeded;
        end
        if (line_end) begin
            y <= y - 10'd1;
            two_above <= two_above - 10'd1;
            two_below <= two_below - 10'd1;
            starting <= y <= FIRST_Y;
            preparing <= y <= FIRST_Y;
            visiting <= y != 10'd0 && y <= ROWS;
            has_row_above <= y > 10'd1;
            bottom_row <= y == ROWS;
        end
        if (new_frame || reset) begin
            y <= FIRST_Y;
            two_above <= 10'd479;
            two_below <= 10'd483;
            starting <= 1'b0;
            preparing <= 1'b0;
            walking <= 1'b0;
            slide <= 1'b0;
        end
    end

endmodule
