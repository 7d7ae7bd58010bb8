// From any state, and with no reset, the PS/2 reader is idle once the clock line has rested for 201 us.
module ps2 (input wire clock);

    localparam LIMIT = 201 * 504 / 10;
    // A falling edge can still be on its way through the synchroniser.
    localparam LAG = 3;

    wire ps2_clk = $anyseq, ps2_dat = $anyseq;
    PS2_ScanCodeReader reader (.clock(clock), .reset(1'b0), .ps2_clk(ps2_clk), .ps2_dat(ps2_dat));

    reg [13:0] rested = 0;
    always @(posedge clock) rested <= ps2_clk ? rested + (rested < LIMIT) : 0;

    (* hierconn *) wire [3:0] \reader.bits_seen ;
    (* hierconn *) wire [13:0] \reader.silent_for ;
    wire idle = \reader.bits_seen == 0;

    always @* begin
        if (rested >= LIMIT) returns_to_idle: assert (idle);
        // Lemma: the reader's own count of the silence is never far behind.
        if (!idle) assert (\reader.silent_for + LAG >= rested);
    end

endmodule
