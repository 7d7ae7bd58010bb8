// A sideways pass conserves each element: what it held and what arrived is what it holds and what left.
module side_pairs (input wire clock, slide, reverse, shifted, input wire [2:0] pace, input wire [15:0] arriving, input wire [5:0] counted);

    localparam ELEMENT = 8;

    wire [15:0] leaving;
    Side_Pairs pass (
        .clock(clock), .slide(slide), .reverse(reverse), .pace(pace), .shifted(shifted), .arriving(arriving), .leaving(leaving)
    );
    (* hierconn *) wire [15:0] \pass.ahead , \pass.behind ;

    reg started = 0, slid;
    reg [15:0] came, left, was_ahead, was_behind;
    always @(posedge clock) {started, slid, came, left, was_ahead, was_behind} <= {1'b1, slide, arriving, leaving, \pass.ahead , \pass.behind };

    function [1:0] count(input [15:0] one);
        count = one[ELEMENT +: 6] == counted;
    endfunction
    wire [1:0] had = count(was_ahead) + count(was_behind) + (slid ? count(came) : 2'd0);
    wire [1:0] has = count(\pass.ahead ) + count(\pass.behind ) + (slid ? count(left) : 2'd0);

    always @* if (started) begin
        conserves: assert (had == has);

        a_swap: cover (slid && count(left) != count(was_behind));
    end

endmodule
