// Runs the troll's animation, and reads its pictures at four times their size.
module Troll_Controller (
    input  wire       clock,
    // The world just written goes on show, with the troll as its update left it.
    input  wire       new_frame,
    // The three commands below are new in this cycle.
    input  wire       latched,
    input  wire       summon,
    input  wire       paused,
    input  wire       restart,
    // The picture changed in this update.
    output reg        flames,
    // The second cycle of a pixel.
    input  wire       pixel,
    input  wire [9:0] x,
    input  wire [9:0] y,
    input  wire       visible,
    // Three pixels behind `x`.
    output reg  [1:0] ink
);

    localparam [3:0] LAST_TICK = 4'd9;
    localparam [3:0] LAST_CHANGE = 4'd11;

    wire [1:0] pictures_data;
    reg  running;
    reg  [3:0] changes;
    reg  [3:0] ticks;
    reg  on_show;
    reg  [1:0] picture;
    reg  [16:0] address;

    TrollROM pictures (
        .clock(clock),
        .read(pixel && on_show),
        .address(address),
        .data(pictures_data)
    );

    always @(posedge clock) begin
        if (latched) begin
            flames <= 1'b0;
            if (restart) begin
                running <= 1'b0;
            end else if (summon) begin
                running <= 1'b1;
                changes <= 4'd0;
                ticks <= 4'd0;
                flames <= 1'b1;
            end else if (running && !paused) begin
                ticks <= ticks + 4'd1;
                if (ticks == LAST_TICK) begin
                    ticks <= 4'd0;
                    changes <= changes + 4'd1;
                    running <= changes != LAST_CHANGE;
                    flames <= changes != LAST_CHANGE;
                end
            end
        end
        if (new_frame) begin
            on_show <= running;
            picture <= changes[1:0];
        end
        if (!on_show) begin
            ink <= 2'd0;
        end else if (pixel) begin
            ink <= pictures_data;
            if (visible) begin
                // A row of all four pictures takes 640 = 512 + 128 words.
                address <= {y[9:2], 9'd0} + {2'd0, y[9:2], 7'd0} + {7'd0, x[9:2], picture};
            end
        end
    end

    // Bits that this module has no use for.
    wire unused = &{1'b0, x[1:0], y[1:0]};

endmodule
