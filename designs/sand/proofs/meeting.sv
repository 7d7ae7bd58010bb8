// Every move with momentum is made by a meeting of two cells. It gives back as many units of each element as it took. A
// fixed element stays where it is, and a cell that is due to fall into a blank does.
module meeting (
    input wire clock, weigh, vertical, mirrored, spreads, still, hands_on, input wire [2:0] pace,
    input wire [18:0] first, second, input wire [5:0] counted
);

    localparam FALL = 4, ELEMENT = 8, SURPLUS = 14, MOVED = 17, SHOVED = 3;
    localparam [5:0] BLANK = 0;
    // The elements with no motion, from the rule file.
    localparam [63:0] INERT = `INERT;

    wire [18:0] new_first, new_second;
    Cell_Meeting cells (
        .clock(clock), .weigh(weigh), .vertical(vertical), .mirrored(mirrored), .spreads(spreads),
        .turn_still(still), .turn_pace(pace), .turn_hands_on(hands_on),
        .pair_0(first), .pair_1(second), .after_0(new_first), .after_1(new_second)
    );

    wire [5:0] a = first[ELEMENT +: 6], b = second[ELEMENT +: 6];
    wire [11:0] elements = {new_first[ELEMENT +: 6], new_second[ELEMENT +: 6]};

    function [2:0] units(input [18:0] one, input [5:0] element);
        units = one[ELEMENT +: 6] != element ? 0 : one[SURPLUS +: 2] == SHOVED ? 1 : 1 + one[SURPLUS +: 2];
    endfunction

    // The answer is due in the cycle after `weigh`, if the inputs have stood still.
    wire [45:0] inputs = {vertical, mirrored, spreads, still, hands_on, pace, first, second};
    reg [45:0] weighed;
    reg was_weighing = 0;
    always @(posedge clock) {was_weighing, weighed} <= {weigh, inputs};
    wire answers = was_weighing && inputs == weighed;

    wire is_due = vertical && !mirrored && !still && !first[MOVED] && $signed(first[FALL +: 4]) > $signed({1'b0, pace});
    wire must_fall = answers && is_due && a < `ELEMENTS && !INERT[a] && b == BLANK;
    wire has_fixed = a != BLANK && INERT[a] || b != BLANK && INERT[b];
    wire blanks_are_empty = (a != BLANK || first[SURPLUS +: 2] == 0) && (b != BLANK || second[SURPLUS +: 2] == 0);
    wire [2:0] had = units(first, counted) + units(second, counted);
    wire [2:0] has = units(new_first, counted) + units(new_second, counted);

    always @* begin
        if (answers && blanks_are_empty && counted != BLANK) conserves: assert (had == has);
        if (answers && has_fixed) stays: assert (elements == {a, b});
        if (must_fall) falls: assert (new_second[ELEMENT +: 6] == a);

        a_swap: cover (answers && !vertical && elements != {a, b});
        a_join: cover (answers && blanks_are_empty && a == b && elements != {a, b});
        a_cell_must_fall: cover (must_fall);
    end

endmodule
