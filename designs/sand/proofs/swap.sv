// A visit in which no rule fires and nothing paints leaves the nine cells as they were, or exchanges two. A cell
// that must fall does, and one that cannot move stays.
module swap (input wire clock);

    localparam W = `CELL_BITS;
    localparam [W-1:0] BLANK = 0;
    // Sets of elements, from the rule file: grains, powders and liquids, and those that move nothing.
    localparam [63:0] FALLING = `FALLING, INERT = `INERT;

    CA_Controller ca (.clock(clock));

    (* hierconn *) wire [W-1:0]
        \ca.region.left_above , \ca.region.window_above_behind , \ca.region.window_above , \ca.region.window_above_ahead ,
        \ca.region.left_level , \ca.region.window_behind , \ca.region.window_centre , \ca.region.window_ahead ,
        \ca.region.left_below , \ca.region.window_below_behind , \ca.region.window_below , \ca.region.window_below_ahead ;
    (* hierconn *) wire
        \ca.region.slide , \ca.region.top_row , \ca.region.bottom_row , \ca.particle.painted , \ca.particle.reaction.fired ,
        \ca.walker_decide , \ca.commands_paused , \ca.commands_fill , \ca.painter_frozen , \ca.region.window_centre_risen ;
    (* hierconn *) wire [3:0] \ca.chances_draws_0 ;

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

    // Move draws 0 and 1 can turn a grain aside, or let it hang.
    wire over_blank = FALLING[\ca.region.window_centre ] && \ca.region.window_below == BLANK;
    wire has_turn = \ca.walker_decide && !\ca.commands_paused && !\ca.commands_fill && !\ca.region.window_centre_risen ;
    reg due_to_fall, must_fall, must_stay;
    reg [9*W-1:0] fallen;
    always @(posedge clock) begin
        due_to_fall <= has_turn && over_blank && \ca.chances_draws_0 >= 2;
        must_fall <= due_to_fall && !\ca.painter_frozen ;
        must_stay <= INERT[\ca.region.window_centre ];
        fallen <= {behind, \ca.region.window_above , BLANK, \ca.region.window_centre , ahead};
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
    end

    always @* if (only_moved) begin
        one_exchange: assert (explained);
        if (must_fall) falls: assert (now == fallen);
        if (must_stay) stays: assert (now == earlier);

        a_cell_must_fall: cover (must_fall);
        a_cell_must_stay: cover (must_stay);
        another_move: cover (!must_fall && now != earlier && now != fallen);
    end

endmodule
