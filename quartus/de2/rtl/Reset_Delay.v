// Holds reset until the PLL has stayed locked for a while, and again whenever it loses lock.
module Reset_Delay (
    input  wire clock,
    // From the PLL, and not in step with the clock.
    input  wire locked,
    output wire reset
);

    localparam [11:0] SETTLED = 12'd4095;

    reg  [1:0] locked_sync;
    reg  [11:0] locked_for;
    reg  running;
    initial locked_sync = 2'd0;
    initial locked_for = 12'd0;
    initial running = 1'd0;

    assign reset = !running;

    always @(posedge clock) begin
        locked_sync <= {locked_sync[0], locked};
        if (!locked_sync[1]) begin
            locked_for <= 12'd0;
            running <= 1'b0;
        end else if (!running) begin
            locked_for <= locked_for + 12'd1;
            running <= locked_for == SETTLED;
        end
    end

endmodule
