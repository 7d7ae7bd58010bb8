// Every move with momentum is made by a meeting of two cells. It gives back the same two elements, in either order. A
// fixed element stays where it is, and a cell that is due to fall into a blank does.
module meeting (input wire clock, weigh, vertical, mirrored, input wire [2:0] pace, input wire [15:0] first, second);

    localparam ELEMENT = 8, FALL = 4, MOVED = 14;
    localparam [5:0] BLANK = 0;
    // The elements with no motion, from the rule file.
    localparam [63:0] INERT = `INERT;

    wire [15:0] new_first, new_second;
    Cell_Meeting cells (
        .clock(clock), .weigh(weigh), .vertical(vertical), .mirrored(mirrored), .pace(pace),
        .pair_0(first), .pair_1(second), .after_0(new_first), .after_1(new_second)
    );

    wire [5:0] a = first[ELEMENT +: 6], b = second[ELEMENT +: 6];
    wire [11:0] elements = {new_first[ELEMENT +: 6], new_second[ELEMENT +: 6]};

    // The answer is due in the cycle after `weigh`, if the inputs have stood still.
    wire [36:0] inputs = {vertical, mirrored, pace, first, second};
    reg [36:0] weighed;
    reg was_weighing = 0;
    always @(posedge clock) {was_weighing, weighed} <= {weigh, inputs};
    wire answers = was_weighing && inputs == weighed;

    wire is_due = vertical && !mirrored && !first[MOVED] && $signed(first[FALL +: 4]) > $signed({1'b0, pace});
    wire must_fall = answers && is_due && a < `ELEMENTS && !INERT[a] && b == BLANK;
    wire has_fixed = a != BLANK && INERT[a] || b != BLANK && INERT[b];

    always @* begin
        keeps_both: assert (elements == {a, b} || elements == {b, a});
        if (answers && has_fixed) stays: assert (elements == {a, b});
        if (must_fall) falls: assert (elements == {b, a});

        a_swap: cover (answers && !vertical && elements != {a, b});
        a_cell_must_fall: cover (must_fall);
    end

endmodule
