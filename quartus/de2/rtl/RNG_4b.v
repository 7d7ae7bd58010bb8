// Four LFSRs side by side, each x^16 + x^5 + x^3 + x^2 + 1, so that one step gives four independent bits.
module RNG_4b (
    input  wire       clock,
    // Shifts `seed` in. Sixteen of these replace the whole state.
    input  wire       load,
    input  wire [3:0] seed,
    input  wire       step,
    // The bits that the last step made.
    output wire [3:0] draw
);

    // The last sixteen draws, oldest lowest.
    reg  [63:0] history;

    assign draw = history[63:60];

    always @(posedge clock) begin : update
        reg [3:0] newest;

        if (step || load) begin
            newest = seed;
            if (step) begin
                newest = history[3:0] ^ history[11:8] ^ history[15:12] ^ history[23:20];
            end
            history <= {newest, history[63:4]};
        end
    end

endmodule
