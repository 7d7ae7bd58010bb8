// From any state, and with no reset, the PS/2 host gives up on a device that has stopped its clock: on a part frame
// within 201 us, and on everything else within 20.1 ms.
module ps2 (input wire clock);

    localparam FRAME_LIMIT = 201 * 504 / 10, LIMIT = 20_100 * 504 / 10;
    // A falling edge can still be on its way through the synchroniser, and a command can follow from it.
    localparam LAG = 8;
    localparam IDLE = 0, RECEIVING = 1;

    wire device_clk = $anyseq, device_dat = $anyseq;
    wire pull_clk, pull_dat;
    PS2_ScanCodeReader reader (
        .clock(clock), .reset(1'b0), .enable(1'b0), .pull_clk(pull_clk), .pull_dat(pull_dat),
        .ps2_clk(device_clk && !pull_clk), .ps2_dat(device_dat && !pull_dat)
    );

    reg [19:0] rested = 0;
    always @(posedge clock) rested <= device_clk ? rested + (rested < LIMIT) : 0;

    (* hierconn *) wire [2:0] \reader.port.state ;
    (* hierconn *) wire [19:0] \reader.port.waited ;
    wire idle = \reader.port.state == IDLE;

    reg has_received = 0, has_pulled = 0;
    always @(posedge clock) begin
        if (\reader.port.state == RECEIVING) has_received <= 1;
        if (pull_clk && pull_dat) has_pulled <= 1;
    end

    always @* begin
        if (rested >= FRAME_LIMIT) drops_part_frame: assert (\reader.port.state != RECEIVING);
        if (rested >= LIMIT) lets_go: assert (!pull_clk && !pull_dat);
        if (rested >= LIMIT) returns_to_idle: assert (idle);
        // Lemma: the host's own count of the wait is never far behind.
        if (!idle) assert (\reader.port.waited + LAG >= rested);

        a_frame_breaks_off: cover (has_received && rested >= FRAME_LIMIT);
        a_command_is_ignored: cover (has_pulled && rested >= LIMIT);
    end

endmodule
