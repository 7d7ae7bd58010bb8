// Whatever it was doing, the link's controller is at rest after one cycle of reset. Two instructions never start closer
// together than a played key needs to get through a design's decoders.
module link (input wire clock);

    localparam GAP = 11;

    reg has_run = 0, was_reset = 0;
    wire runs = $anyseq;
    wire reset = !has_run || !runs;
    wire sends, in_session, holds, asks, shifts;
    Link_Controller controller (.clock(clock), .reset(reset), .tx_valid(sends), .in_session(in_session),
        .video_hold(holds), .pages_valid(asks), .state_shift(shifts));
    (* hierconn *) wire \controller.executor.order_starts ;
    wire starts = has_run && \controller.executor.order_starts ;

    reg [3:0] since_start = GAP;
    always @(posedge clock) begin
        {has_run, was_reset} <= {1'b1, reset};
        since_start <= reset ? GAP : starts ? 1 : since_start + (since_start < GAP);
    end

    always @* begin
        if (was_reset) rests: assert (!sends && !in_session && !holds && !asks && !shifts);
        if (starts) pauses: assert (since_start >= GAP);

        an_instruction_starts: cover (starts);
    end

endmodule
