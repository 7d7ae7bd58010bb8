// Turns PS/2 bits into bytes. The PS/2 clock is slow and noisy, so it is filtered and never clocks logic.
// A damaged or unfinished frame comes out as the overrun code, because it may have been a key's release.
module PS2_ScanCodeReader (
    input  wire       clock,
    input  wire       reset,
    input  wire       ps2_clk,
    input  wire       ps2_dat,
    // `code` is new in this cycle.
    output reg        valid,
    output reg  [7:0] code
);

    localparam [7:0] OVERRUN = 8'd0;
    localparam [13:0] PATIENCE = 14'd10080;
    localparam [5:0] STEADY = 6'd50;
    localparam [3:0] STOP_BIT = 4'd10;

    reg  [1:0] clk_sync;
    reg  [1:0] dat_sync;
    reg  filtered_clk;
    reg  [5:0] differs_for;
    // 0 when idle.
    reg  [3:0] bits_seen;
    // Data and parity, lowest bit first.
    reg  [8:0] received;
    reg  [13:0] silent_for;

    always @(posedge clock) begin : update
        reg falls;

        clk_sync <= {clk_sync[0], ps2_clk};
        dat_sync <= {dat_sync[0], ps2_dat};
        falls = 1'b0;
        differs_for <= 6'd0;
        if (clk_sync[1] != filtered_clk) begin
            if (differs_for < STEADY) begin
                differs_for <= differs_for + 6'd1;
            end else begin
                filtered_clk <= !filtered_clk;
                falls = filtered_clk;
            end
        end
        valid <= 1'b0;
        if (falls) begin
            silent_for <= 14'd0;
            received <= {dat_sync[1], received[8:1]};
            if (bits_seen >= STOP_BIT) begin
                bits_seen <= 4'd0;
                valid <= 1'b1;
                code <= OVERRUN;
                if ((^received) && dat_sync[1]) code <= received[7:0];
            end else if (bits_seen != 4'd0 || !dat_sync[1]) begin
                bits_seen <= bits_seen + 4'd1;
            end
        end else if (bits_seen != 4'd0) begin
            silent_for <= silent_for + 14'd1;
            if (silent_for >= PATIENCE) begin
                bits_seen <= 4'd0;
                valid <= 1'b1;
                code <= OVERRUN;
            end
        end
        if (reset) begin
            filtered_clk <= 1'b1;
            differs_for <= 6'd0;
            bits_seen <= 4'd0;
            valid <= 1'b0;
        end
    end

endmodule
