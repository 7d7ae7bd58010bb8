// A sideways pass conserves the units of each element: what it held and what arrived is what it holds and what left.
module side_pairs (
    input wire clock, reverse, shifted, spreads, still, hands_on, input wire [2:0] pace,
    input wire [18:0] arriving, input wire [5:0] counted
);

    localparam ELEMENT = 8, SURPLUS = 14, SHOVED = 3;

    reg slide = 0;
    wire [18:0] leaving;
    Side_Pairs pass (
        .clock(clock), .slide(slide), .reverse(reverse), .shifted(shifted), .spreads(spreads),
        .turn_still(still), .turn_pace(pace), .turn_hands_on(hands_on), .arriving(arriving), .leaving(leaving)
    );
    (* hierconn *) wire [18:0] \pass.ahead , \pass.behind ;

    reg started = 0, slid = 0;
    reg [18:0] came, left, was_ahead, was_behind;
    always @(posedge clock) begin
        {started, slide, slid} <= {1'b1, !slide, slide};
        {came, left, was_ahead, was_behind} <= {arriving, leaving, \pass.ahead , \pass.behind };
    end

    function [3:0] units(input [18:0] one, input [5:0] element);
        units = one[ELEMENT +: 6] != element ? 0 : one[SURPLUS +: 2] == SHOVED ? 1 : 1 + one[SURPLUS +: 2];
    endfunction
    function is_sound(input [18:0] one);
        is_sound = one[ELEMENT +: 6] != 0 || one[SURPLUS +: 2] == 0;
    endfunction
    wire [3:0] had = units(was_ahead, counted) + units(was_behind, counted) + (slid ? units(came, counted) : 4'd0);
    wire [3:0] has = units(\pass.ahead , counted) + units(\pass.behind , counted) + (slid ? units(left, counted) : 4'd0);

    always @* if (started && counted != 0 && is_sound(was_ahead) && is_sound(was_behind)) begin
        conserves: assert (had == has);

        a_swap: cover (slid && units(left, counted) != units(was_behind, counted));
    end

endmodule
