// One visit. Reaction and movement are worked out side by side in its first cycle. In its second, paint
// outranks a reaction and a reaction outranks a move.
module Particle_Update (
    input  wire       clock,
    // The first cycle of a visit in which cells may react and move.
    input  wire       decide,
    // The second cycle of every visit.
    input  wire       slide,
    input  wire [3:0] window_above_behind,
    input  wire [3:0] window_above,
    input  wire [3:0] window_above_ahead,
    input  wire [3:0] window_behind,
    input  wire [3:0] window_centre,
    input  wire [3:0] window_ahead,
    input  wire [3:0] window_below_behind,
    input  wire [3:0] window_below,
    input  wire [3:0] window_below_ahead,
    input  wire       window_centre_risen,
    input  wire [2:0] window_below_risen,
    input  wire [3:0] old_above,
    input  wire [3:0] old_level,
    input  wire [3:0] old_below,
    input  wire [3:0] draws_0,
    input  wire [3:0] draws_1,
    input  wire [3:0] draws_2,
    input  wire [3:0] draws_3,
    input  wire [3:0] draws_4,
    input  wire [3:0] draws_5,
    input  wire [3:0] draws_6,
    // In the second cycle: the visited position gets `paint`.
    input  wire       painted,
    input  wire [3:0] paint,
    // In the second cycle: the paint also keeps the cell from changing a neighbour.
    input  wire       frozen,
    output wire [3:0] outcome_target,
    output wire [3:0] outcome_given,
    output wire       outcome_marks,
    output wire       outcome_replace,
    output wire [3:0] outcome_replacement
);

    localparam [3:0] TARGET_NOWHERE = 4'd0;

    wire active;
    wire reaction_fired;
    wire [3:0] reaction_product;
    wire [3:0] reaction_target;
    wire [3:0] reaction_left;
    wire [3:0] movement_target;
    wire movement_marks;

    assign outcome_target = frozen ? TARGET_NOWHERE : reaction_fired ? reaction_target : movement_target;
    assign outcome_given = reaction_fired ? reaction_left : window_centre;
    assign outcome_marks = movement_marks && !reaction_fired;
    assign outcome_replace = reaction_fired || painted;
    assign outcome_replacement = painted ? paint : reaction_product;
    assign active = decide && !window_centre_risen;

    Particle_Reaction reaction (
        .clock(clock),
        .slide(slide),
        .old_above(old_above),
        .old_level(old_level),
        .old_below(old_below),
        .decide(active),
        .window_above_behind(window_above_behind),
        .window_above(window_above),
        .window_above_ahead(window_above_ahead),
        .window_behind(window_behind),
        .window_centre(window_centre),
        .window_ahead(window_ahead),
        .window_below_behind(window_below_behind),
        .window_below(window_below),
        .window_below_ahead(window_below_ahead),
        .window_centre_risen(window_centre_risen),
        .window_below_risen(window_below_risen),
        .draws_0(draws_0),
        .draws_1(draws_1),
        .draws_2(draws_2),
        .draws_3(draws_3),
        .draws_4(draws_4),
        .draws_5(draws_5),
        .draws_6(draws_6),
        .side(draws_1[2:1]),
        .fired(reaction_fired),
        .product(reaction_product),
        .target(reaction_target),
        .left(reaction_left)
    );

    Particle_Movement movement (
        .clock(clock),
        .decide(active),
        .window_above_behind(window_above_behind),
        .window_above(window_above),
        .window_above_ahead(window_above_ahead),
        .window_behind(window_behind),
        .window_centre(window_centre),
        .window_ahead(window_ahead),
        .window_below_behind(window_below_behind),
        .window_below(window_below),
        .window_below_ahead(window_below_ahead),
        .window_centre_risen(window_centre_risen),
        .window_below_risen(window_below_risen),
        .move_draw(draws_0),
        .may_sink(draws_1[0]),
        .prefer_ahead(draws_1[3]),
        .target(movement_target),
        .marks(movement_marks)
    );

endmodule
