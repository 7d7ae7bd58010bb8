// Picks a pixel's colour: the troll over the cursor over the cell.
module ColorSelector (
    input  wire        clock,
    input  wire        reset,
    // The world just written goes on show, with the cursor as its update left it.
    input  wire        new_frame,
    input  wire [9:0]  cursor_x,
    input  wire [9:0]  cursor_y,
    input  wire [3:0]  radius,
    input  wire        pixel,
    input  wire [9:0]  x,
    input  wire [9:0]  y,
    // The cell two pixels behind `x`.
    input  wire [3:0]  element,
    // The troll three pixels behind `x`.
    input  wire [1:0]  ink,
    // 0xRRGGBB, four pixels behind `x`.
    output reg  [23:0] color
);

    localparam [23:0] BLACK = 24'd0;
    localparam [23:0] CURSOR = 24'hff00ff;
    localparam [1:0] INK_BLACK = 2'd1;
    localparam [1:0] INK_WHITE = 2'd2;
    localparam [9:0] LEAD = 10'd2;
    localparam [23:0] WHITE = 24'hffffff;

    wire [23:0] palette_color;
    // Until the first frame has cleared it, the SRAM holds garbage.
    reg  has_world;
    reg  [9:0] cross_x;
    reg  [9:0] cross_y;
    reg  [9:0] cross_left;
    reg  [9:0] cross_top;
    reg  [9:0] cross_span;
    reg  on_cross;

    ColorROM palette (
        .clock(clock),
        .read(pixel),
        .element(element),
        .color(palette_color)
    );

    always @(posedge clock) begin
        if (pixel) begin
            on_cross <= 1'b0;
            if (y == cross_y) begin
                on_cross <= x - cross_left <= cross_span;
            end else if (x == cross_x) begin
                on_cross <= y - cross_top <= cross_span;
            end
            if (!has_world || ink == INK_BLACK) begin
                color <= BLACK;
            end else if (ink == INK_WHITE) begin
                color <= WHITE;
            end else if (on_cross) begin
                color <= CURSOR;
            end else begin
                color <= palette_color;
            end
        end
        if (new_frame) begin
            has_world <= 1'b1;
            cross_x <= cursor_x + LEAD;
            cross_y <= cursor_y;
            cross_left <= cursor_x + LEAD - {6'd0, radius};
            cross_top <= cursor_y - {6'd0, radius};
            cross_span <= {5'd0, radius, 1'b0};
        end
        if (reset) has_world <= 1'b0;
    end

endmodule
