// Updates the world, bottom row first. While row y is visited, the SRAM fetches row y - 2 and stores row y + 2.
module CA_Controller (
    input  wire        clock,
    input  wire        reset,
    input  wire        line_end,
    input  wire        new_frame,
    input  wire [22:0] commands_seed,
    input  wire [9:0]  commands_cursor_x,
    input  wire [9:0]  commands_cursor_y,
    input  wire [3:0]  commands_radius,
    input  wire [3:0]  commands_element,
    input  wire        commands_draw,
    input  wire        commands_paused,
    input  wire        commands_fill,
    input  wire        commands_restart,
    input  wire        commands_noise,
    input  wire        commands_invert,
    input  wire        commands_summon_troll,
    input  wire        commands_board_mode,
    input  wire        commands_testing,
    input  wire        commands_tested,
    input  wire [2:0]  faucet_sizes_0,
    input  wire [2:0]  faucet_sizes_1,
    input  wire [2:0]  faucet_sizes_2,
    input  wire [2:0]  faucet_sizes_3,
    // The troll sets cells alight in this update.
    input  wire        flames,
    output wire [9:0]  fetch_row,
    output wire [9:0]  store_row,
    input  wire [7:0]  block,
    input  wire        fetched,
    input  wire [15:0] fetch_data,
    input  wire        request,
    output wire [15:0] store_data
);

    wire loads;
    wire saves;
    wire [7:0] random_byte;
    wire [9:0] walker_y;
    wire walker_has_row_above;
    wire walker_bottom_row;
    wire walker_starting;
    wire walker_preparing;
    wire walker_decide;
    wire walker_slide;
    wire [9:0] walker_x_0;
    wire [9:0] walker_x_1;
    wire [9:0] walker_x_2;
    wire [9:0] walker_x_3;
    wire [9:0] walker_x_4;
    wire [9:0] walker_x_5;
    wire [9:0] walker_x_6;
    wire [9:0] walker_x_7;
    wire [7:0] walker_on_screen;
    wire [3:0] reader_element;
    wire [3:0] current_rows_level;
    wire [3:0] current_rows_below;
    wire [3:0] old_rows_level;
    wire [3:0] old_rows_below;
    wire [3:0] region_window_above_behind;
    wire [3:0] region_window_above;
    wire [3:0] region_window_above_ahead;
    wire [3:0] region_window_behind;
    wire [3:0] region_window_centre;
    wire [3:0] region_window_ahead;
    wire [3:0] region_window_below_behind;
    wire [3:0] region_window_below;
    wire [3:0] region_window_below_ahead;
    wire region_window_centre_risen;
    wire [2:0] region_window_below_risen;
    wire [3:0] region_old_above;
    wire [3:0] region_old_level;
    wire [3:0] region_old_below;
    wire [3:0] region_left_above;
    wire [3:0] region_left_level;
    wire [3:0] region_left_below;
    wire [1:0] region_left_risen;
    wire chances_seeded;
    wire [3:0] chances_draws_0;
    wire [3:0] chances_draws_1;
    wire [3:0] chances_draws_2;
    wire [3:0] chances_draws_3;
    wire [3:0] chances_draws_4;
    wire [3:0] chances_draws_5;
    wire [3:0] chances_draws_6;
    wire painter_painted;
    wire [3:0] painter_paint;
    wire painter_frozen;
    wire [3:0] particle_outcome_target;
    wire [3:0] particle_outcome_given;
    wire particle_outcome_marks;
    wire particle_outcome_replace;
    wire [3:0] particle_outcome_replacement;

    assign loads = walker_slide && walker_on_screen[1];
    assign saves = walker_slide && walker_on_screen[7];
    assign random_byte = {chances_draws_1, chances_draws_0};

    CA_Walker walker (
        .clock(clock),
        .reset(reset),
        .line_end(line_end),
        .new_frame(new_frame),
        .y(walker_y),
        .two_above(fetch_row),
        .two_below(store_row),
        .has_row_above(walker_has_row_above),
        .bottom_row(walker_bottom_row),
        .starting(walker_starting),
        .preparing(walker_preparing),
        .seeded(chances_seeded),
        .decide(walker_decide),
        .slide(walker_slide),
        .x_0(walker_x_0),
        .x_1(walker_x_1),
        .x_2(walker_x_2),
        .x_3(walker_x_3),
        .x_4(walker_x_4),
        .x_5(walker_x_5),
        .x_6(walker_x_6),
        .x_7(walker_x_7),
        .on_screen(walker_on_screen)
    );

    Row_Reader reader (
        .clock(clock),
        .half(walker_y[0]),
        .write(fetched),
        .block(block),
        .block_data(fetch_data),
        .step(walker_slide),
        .x(walker_x_0),
        .x_valid(walker_on_screen[0]),
        .element(reader_element)
    );

    Row_Store current_rows (
        .clock(clock),
        .write(saves),
        .write_x(walker_x_7),
        .was_above(region_left_above),
        .was_level(region_left_level),
        .read(loads),
        .read_x(walker_x_1),
        .level(current_rows_level),
        .below(current_rows_below)
    );

    Row_Store old_rows (
        .clock(clock),
        .write(walker_slide && walker_on_screen[2]),
        .write_x(walker_x_2),
        .was_above(reader_element),
        .was_level(old_rows_level),
        .read(loads),
        .read_x(walker_x_1),
        .level(old_rows_level),
        .below(old_rows_below)
    );

    TempRegion_Controller region (
        .clock(clock),
        .slide(walker_slide),
        .top_row(!walker_has_row_above),
        .bottom_row(walker_bottom_row),
        .on_screen(walker_on_screen[2]),
        .next_above(reader_element),
        .next_level(current_rows_level),
        .next_below(current_rows_below),
        .next_old_level(old_rows_level),
        .next_old_below(old_rows_below),
        .next_risen(2'd0),
        .window_above_behind(region_window_above_behind),
        .window_above(region_window_above),
        .window_above_ahead(region_window_above_ahead),
        .window_behind(region_window_behind),
        .window_centre(region_window_centre),
        .window_ahead(region_window_ahead),
        .window_below_behind(region_window_below_behind),
        .window_below(region_window_below),
        .window_below_ahead(region_window_below_ahead),
        .window_centre_risen(region_window_centre_risen),
        .window_below_risen(region_window_below_risen),
        .old_above(region_old_above),
        .old_level(region_old_level),
        .old_below(region_old_below),
        .outcome_target(particle_outcome_target),
        .outcome_given(particle_outcome_given),
        .outcome_marks(particle_outcome_marks),
        .outcome_replace(particle_outcome_replace),
        .outcome_replacement(particle_outcome_replacement),
        .left_above(region_left_above),
        .left_level(region_left_level),
        .left_below(region_left_below),
        .left_risen(region_left_risen)
    );

    Chance_Source chances (
        .clock(clock),
        .reset(reset),
        .start(walker_starting),
        .frame(commands_seed),
        .row(walker_y[8:0]),
        .seeded(chances_seeded),
        .step(walker_slide && walker_on_screen[4]),
        .draws_0(chances_draws_0),
        .draws_1(chances_draws_1),
        .draws_2(chances_draws_2),
        .draws_3(chances_draws_3),
        .draws_4(chances_draws_4),
        .draws_5(chances_draws_5),
        .draws_6(chances_draws_6)
    );

    Cell_Painter painter (
        .clock(clock),
        .commands_seed(commands_seed),
        .commands_cursor_x(commands_cursor_x),
        .commands_cursor_y(commands_cursor_y),
        .commands_radius(commands_radius),
        .commands_element(commands_element),
        .commands_draw(commands_draw),
        .commands_paused(commands_paused),
        .commands_fill(commands_fill),
        .commands_restart(commands_restart),
        .commands_noise(commands_noise),
        .commands_invert(commands_invert),
        .commands_summon_troll(commands_summon_troll),
        .commands_board_mode(commands_board_mode),
        .commands_testing(commands_testing),
        .commands_tested(commands_tested),
        .faucet_sizes_0(faucet_sizes_0),
        .faucet_sizes_1(faucet_sizes_1),
        .faucet_sizes_2(faucet_sizes_2),
        .faucet_sizes_3(faucet_sizes_3),
        .flames(flames),
        .prepare(walker_preparing),
        .y(walker_y),
        .decide(walker_decide),
        .x(walker_x_5),
        .centre(region_window_centre),
        .paint_draw(chances_draws_2),
        .noise(random_byte[3:0]),
        .painted(painter_painted),
        .paint(painter_paint),
        .frozen(painter_frozen)
    );

    Particle_Update particle (
        .clock(clock),
        .decide(walker_decide && !commands_paused && !commands_fill),
        .slide(walker_slide),
        .window_above_behind(region_window_above_behind),
        .window_above(region_window_above),
        .window_above_ahead(region_window_above_ahead),
        .window_behind(region_window_behind),
        .window_centre(region_window_centre),
        .window_ahead(region_window_ahead),
        .window_below_behind(region_window_below_behind),
        .window_below(region_window_below),
        .window_below_ahead(region_window_below_ahead),
        .window_centre_risen(region_window_centre_risen),
        .window_below_risen(region_window_below_risen),
        .old_above(region_old_above),
        .old_level(region_old_level),
        .old_below(region_old_below),
        .draws_0(chances_draws_0),
        .draws_1(chances_draws_1),
        .draws_2(chances_draws_2),
        .draws_3(chances_draws_3),
        .draws_4(chances_draws_4),
        .draws_5(chances_draws_5),
        .draws_6(chances_draws_6),
        .painted(painter_painted),
        .paint(painter_paint),
        .frozen(painter_frozen),
        .outcome_target(particle_outcome_target),
        .outcome_given(particle_outcome_given),
        .outcome_marks(particle_outcome_marks),
        .outcome_replace(particle_outcome_replace),
        .outcome_replacement(particle_outcome_replacement)
    );

    Row_Writer writer (
        .clock(clock),
        .reverse(walker_y[0]),
        .write(saves),
        .x(walker_x_7),
        .element(region_left_below),
        .read(request),
        .block(block),
        .block_data(store_data)
    );

    // Bits that this module has no use for.
    wire unused = &{1'b0, random_byte[7:4], walker_x_3, walker_x_4, walker_x_6, {walker_on_screen[6:5],
        walker_on_screen[3]}, region_left_risen};

endmodule
