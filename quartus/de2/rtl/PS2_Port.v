// The host's end of a PS/2 cable, a byte at a time, for any kind of device. The device's clock is slow and
// noisy, so it is filtered and never clocks logic. Every wait has a limit, because the socket may be empty.
module PS2_Port (
    input  wire       clock,
    input  wire       reset,
    input  wire       ps2_clk,
    input  wire       ps2_dat,
    // The lines are open drain: each is pulled low or left alone.
    output reg        pull_clk,
    output reg        pull_dat,
    // Drops whatever is under way, and sends `command`.
    input  wire       send,
    input  wire [7:0] command,
    // `data` is a sound byte, in this cycle only.
    output reg        received,
    output wire [7:0] data,
    // A whole frame came, with the wrong parity.
    output reg        damaged,
    // A frame broke off, or had no stop bit.
    output reg        broken,
    // The device did not take the command, or said nothing after it.
    output reg        unanswered
);

    localparam [2:0] BUS_IDLE = 3'd0;
    localparam [2:0] BUS_RECEIVING = 3'd1;
    localparam [2:0] BUS_INHIBITING = 3'd2;
    localparam [2:0] BUS_SENDING = 3'd3;
    localparam [2:0] BUS_AWAITING = 3'd4;
    localparam [19:0] DEADLINE = 20'hf6180;
    localparam [3:0] LAST_BIT = 4'd10;
    localparam [19:0] PATIENCE = 20'h02760;
    localparam [19:0] RELEASE_CLOCK_AT = 20'h01f80;
    localparam [19:0] START_BIT_AT = 20'h01d88;
    localparam [5:0] STEADY = 6'd50;

    reg  [1:0] clk_sync;
    reg  [1:0] dat_sync;
    reg  filtered_clk;
    reg  [5:0] differs_for;
    reg  [2:0] state;
    reg  [3:0] bits_seen;
    // Data and parity on their way in or out, lowest bit first.
    reg  [8:0] shifter;
    reg  [19:0] waited;

    assign data = shifter[7:0];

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
        pull_clk <= 1'b0;
        pull_dat <= 1'b0;
        received <= 1'b0;
        damaged <= 1'b0;
        broken <= 1'b0;
        unanswered <= 1'b0;
        if (state != BUS_IDLE) begin
            waited <= waited + 20'd1;
            if (state == BUS_RECEIVING) begin
                if (falls && bits_seen >= LAST_BIT) begin
                    state <= BUS_IDLE;
                    received <= dat_sync[1] && (^shifter);
                    damaged <= dat_sync[1] && !(^shifter);
                    broken <= !dat_sync[1];
                end else if (falls) begin
                    shifter <= {dat_sync[1], shifter[8:1]};
                    bits_seen <= bits_seen + 4'd1;
                    waited <= 20'd0;
                end else if (waited >= PATIENCE) begin
                    state <= BUS_IDLE;
                    broken <= 1'b1;
                end
            end else if (waited >= DEADLINE) begin
                state <= BUS_IDLE;
                unanswered <= 1'b1;
            end else if (state == BUS_INHIBITING) begin
                pull_clk <= 1'b1;
                pull_dat <= waited >= START_BIT_AT;
                bits_seen <= 4'd0;
                if (waited >= RELEASE_CLOCK_AT) state <= BUS_SENDING;
            end else if (state == BUS_SENDING) begin
                if (!falls) begin
                    pull_dat <= pull_dat;
                end else if (bits_seen < LAST_BIT) begin
                    // The ones that are shifted in make the stop bit.
                    pull_dat <= !shifter[0];
                    shifter <= {1'b1, shifter[8:1]};
                    bits_seen <= bits_seen + 4'd1;
                end else if (dat_sync[1]) begin
                    state <= BUS_IDLE;
                    unanswered <= 1'b1;
                end else begin
                    state <= BUS_AWAITING;
                    waited <= 20'd0;
                end
            end
        end
        if (falls && !dat_sync[1] && (state == BUS_IDLE || state == BUS_AWAITING)) begin
            state <= BUS_RECEIVING;
            bits_seen <= 4'd1;
            waited <= 20'd0;
        end
        if (send) begin
            state <= BUS_INHIBITING;
            shifter <= {!(^command), command};
            waited <= 20'd0;
        end
        if (reset) begin
            filtered_clk <= 1'b1;
            differs_for <= 6'd0;
            state <= BUS_IDLE;
        end
    end

endmodule
