// Gives each visit its random draws, as a function of the frame, the row and the column alone.
//
// Before each row an add-rotate-xor mixer turns {frame, row} into seeds. It must be nonlinear: with xor alone,
// neighbouring rows and frames would cancel exactly.
module Chance_Source (
    input  wire        clock,
    input  wire        reset,
    // Starts seeding from `frame` and `row`.
    input  wire        start,
    input  wire [22:0] frame,
    input  wire [8:0]  row,
    // One cycle, when seeding is over.
    output reg         seeded,
    // Moves on to the next visit's draws.
    input  wire        step,
    output wire [3:0]  draws_0,
    output wire [3:0]  draws_1,
    output wire [3:0]  draws_2,
    output wire [3:0]  draws_3,
    output wire [3:0]  draws_4,
    output wire [3:0]  draws_5,
    output wire [3:0]  draws_6
);

    localparam [8:0] LAST_ROUND = 9'h050;

    reg  mixing;
    reg  [8:0] round;
    reg  [15:0] high;
    reg  [15:0] low;
    // The pair of generators being seeded, from 1.
    reg  [4:0] loading;
    reg  [3:0] even_seed;
    reg  [3:0] odd_seed;

    RNG_4b generators_0 (
        .clock(clock),
        .load(loading == 5'd1),
        .seed(even_seed),
        .step(step),
        .draw(draws_0)
    );

    RNG_4b generators_1 (
        .clock(clock),
        .load(loading == 5'd1),
        .seed(odd_seed),
        .step(step),
        .draw(draws_1)
    );

    RNG_4b generators_2 (
        .clock(clock),
        .load(loading == 5'd2),
        .seed(even_seed),
        .step(step),
        .draw(draws_2)
    );

    RNG_4b generators_3 (
        .clock(clock),
        .load(loading == 5'd2),
        .seed(odd_seed),
        .step(step),
        .draw(draws_3)
    );

    RNG_4b generators_4 (
        .clock(clock),
        .load(loading == 5'd3),
        .seed(even_seed),
        .step(step),
        .draw(draws_4)
    );

    RNG_4b generators_5 (
        .clock(clock),
        .load(loading == 5'd3),
        .seed(odd_seed),
        .step(step),
        .draw(draws_5)
    );

    RNG_4b generators_6 (
        .clock(clock),
        .load(loading == 5'd4),
        .seed(even_seed),
        .step(step),
        .draw(draws_6)
    );

    always @(posedge clock) begin : update
        reg [15:0] sum;

        seeded <= 1'b0;
        if (start) begin
            mixing <= 1'b1;
            round <= 9'd0;
            high <= frame[22:7];
            low <= {frame[6:0], row};
        end else if (mixing) begin
            sum = ({high[6:0], high[15:7]} + low) ^ {7'd0, round};
            high <= sum;
            low <= {low[13:0], low[15:14]} ^ sum;
            round <= round + 9'd1;
            loading <= round[8:4];
            even_seed <= high[3:0];
            odd_seed <= low[11:8];
            if (round[3:0] == 4'd0) begin
                // Each seed starts with a 1, because an LFSR never leaves zero.
                even_seed <= 4'd15;
                odd_seed <= 4'd15;
            end
            if (round == LAST_ROUND) begin
                mixing <= 1'b0;
                loading <= 5'd0;
                seeded <= 1'b1;
            end
        end
        if (reset) mixing <= 1'b0;
    end

endmodule
