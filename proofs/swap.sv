// A visit in which no rule fires and nothing paints leaves the nine cells as they were, or exchanges two.
module swap (input wire clock);

    localparam W = `CELL_BITS;

    CA_Controller ca (.clock(clock));

    (* hierconn *) wire [W-1:0]
        \ca.region.left_above , \ca.region.window_above_behind , \ca.region.window_above , \ca.region.window_above_ahead ,
        \ca.region.left_level , \ca.region.window_behind , \ca.region.window_centre , \ca.region.window_ahead ,
        \ca.region.left_below , \ca.region.window_below_behind , \ca.region.window_below , \ca.region.window_below_ahead ;
    (* hierconn *) wire
        \ca.region.slide , \ca.region.top_row , \ca.region.bottom_row , \ca.particle.painted , \ca.particle.reaction.fired ;

    // The window slides as the visit ends, so the same nine cells then lie one column further behind.
    wire [3*W-1:0] left = {\ca.region.left_above , \ca.region.left_level , \ca.region.left_below };
    wire [3*W-1:0] behind = {\ca.region.window_above_behind , \ca.region.window_behind , \ca.region.window_below_behind };
    wire [3*W-1:0] centre = {\ca.region.window_above , \ca.region.window_centre , \ca.region.window_below };
    wire [3*W-1:0] ahead = {\ca.region.window_above_ahead , \ca.region.window_ahead , \ca.region.window_below_ahead };
    wire [9*W-1:0] now = {left, behind, centre};
    reg [9*W-1:0] earlier;

    // A visit is a cycle that decides and then one that slides.
    reg decided = 0, only_moved = 0;
    always @(posedge clock) begin
        earlier <= {behind, centre, ahead};
        decided <= !\ca.region.slide ;
        only_moved <= decided && \ca.region.slide && !\ca.particle.reaction.fired && !\ca.particle.painted
            && !\ca.region.top_row && !\ca.region.bottom_row ;
    end

    // Exchanging a cell with itself stands for no move.
    reg [9*W-1:0] exchanged;
    reg explained;
    integer a, b;
    always @* begin
        explained = 0;
        for (a = 0; a < 9; a = a + 1) begin
            for (b = 0; b <= a; b = b + 1) begin
                exchanged = earlier;
                exchanged[a*W +: W] = earlier[b*W +: W];
                exchanged[b*W +: W] = earlier[a*W +: W];
                explained = explained || now == exchanged;
            end
        end
        if (only_moved) one_exchange: assert (explained);
    end

endmodule
