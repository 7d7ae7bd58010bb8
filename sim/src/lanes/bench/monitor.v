// The rules of pins/monitor.rs. In place of a picture it keeps the signature of its pixels.
module sandgate$monitor #(parameter HAS_CLOCK = 1, HAS_BLANK = 1) (
    input  wire        clock,
    input  wire        locked,
    input  wire [28:0] pins,
    // `synced` or `pictured` is about to be set.
    output wire        sees_something,
    // The first vertical sync began.
    output reg         synced,
    // The last visible pixel arrived.
    output reg         pictured,
    output reg  [63:0] signature,
    output wire [3:0]  faults
);

    wire pin_clk, stray, hs_n, vs_n, blank_n;
    wire [23:0] rgb;
    assign {pin_clk, stray, hs_n, vs_n, blank_n, rgb} = pins;

    reg has_beam = 1'b0, last_clk = 1'b0, last_vs_n = 1'b0;
    // Without a clock pin, it counts two cycles to a pixel from the first vertical sync.
    wire vga_clk = HAS_CLOCK ? pin_clk : has_beam && !last_clk;
    reg [9:0] x, y;
    reg [27:0] set_up;
    // A flag for each kind of fault, so that a colour is looked at only when it matters.
    reg timing_fault = 1'b0, early_colour = 1'b0, moved_colour = 1'b0, porch_colour = 1'b0;
    assign faults = {timing_fault, early_colour, moved_colour, porch_colour};

    wire searching = locked && !has_beam;
    wire latching = locked && has_beam && !last_clk;
    wire visible = x < 10'd640 && y < 10'd480;
    wire [3:0] due = {1'b0, x < 10'd656 || x >= 10'd752, y < 10'd490 || y >= 10'd492, visible && HAS_BLANK};
    wire syncs = searching && !vs_n;
    wire ends = latching && x == 10'd639 && y == 10'd479;
    assign sees_something = syncs || ends;

    wire [23:0] bytes = {rgb[7:0], rgb[15:8], rgb[23:16]};
    wire [23:0] feedback = signature[23:0] ^ signature[24:1] ^ signature[26:3] ^ signature[27:4];

    always @(posedge clock) begin
        {last_clk, last_vs_n} <= {vga_clk, vs_n && locked};
        {synced, pictured} <= {syncs, ends};
        has_beam <= locked && (has_beam || syncs);
        if (!vga_clk) set_up <= pins[27:0];
        if (syncs) {x, y} <= {10'd0, 10'd490};
        if (latching) begin
            x <= x == 10'd799 ? 10'd0 : x + 10'd1;
            if (x == 10'd799) y <= y == 10'd524 ? 10'd0 : y + 10'd1;
            if (visible) signature <= {bytes ^ feedback, signature[63:24]};
        end
        if (!vs_n) signature <= 64'd0;

        if (searching && blank_n || syncs && !last_vs_n) timing_fault <= 1'b1;
        if (locked && has_beam && vga_clk == last_clk) timing_fault <= 1'b1;
        if (latching && (pins[27:24] != due || set_up[27:24] != due)) timing_fault <= 1'b1;
        if (searching && rgb != 24'd0) early_colour <= 1'b1;
        if (latching && rgb != set_up[23:0]) moved_colour <= 1'b1;
        if (latching && !visible && rgb != 24'd0) porch_colour <= 1'b1;
    end

endmodule
