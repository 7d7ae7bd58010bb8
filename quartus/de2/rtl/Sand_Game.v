// The whole game, the same on every board.
module Sand_Game (
    // 50.4 MHz.
    input  wire        clock,
    input  wire        locked,
    input  wire [17:0] switches,
    input  wire [3:0]  buttons_n,
    // Open drain: these two are only ever pulled low.
    inout  wire        ps2_clk,
    inout  wire        ps2_dat,
    output wire [17:0] leds,
    output wire [6:0]  displays_0,
    output wire [6:0]  displays_1,
    output wire [6:0]  displays_2,
    output wire [6:0]  displays_3,
    output wire [6:0]  displays_4,
    output wire [6:0]  displays_5,
    output wire [6:0]  displays_6,
    output wire [6:0]  displays_7,
    output wire        vga_clk,
    output wire        vga_hs_n,
    output wire        vga_vs_n,
    output wire        vga_blank_n,
    // 0xRRGGBB.
    output wire [23:0] vga_rgb,
    output wire [17:0] sram_address,
    output wire        sram_oe_n,
    output wire        sram_we_n,
    inout  wire [15:0] sram_dq
);

    localparam [9:0] H_VISIBLE = 10'd640;
    localparam [9:0] V_VISIBLE = 10'd480;

    wire visible;
    wire power_reset;
    wire video_pixel;
    wire [9:0] video_x;
    wire [9:0] video_y;
    wire [9:0] video_next_y;
    wire video_line_end;
    wire video_new_frame;
    wire [7:0] memory_block;
    wire [15:0] memory_read_data;
    wire memory_fetched;
    wire memory_shown;
    wire memory_request;
    wire clk_line_read_data;
    wire dat_line_read_data;
    wire keyboard_pull_clk;
    wire keyboard_pull_dat;
    wire [13:0] keyboard_keys_held;
    wire [13:0] keyboard_keys_pressed;
    wire keyboard_keys_chose;
    wire [3:0] keyboard_keys_element;
    wire [3:0] keyboard_keys_source;
    wire controls_latched;
    wire [22:0] controls_commands_seed;
    wire [9:0] controls_commands_cursor_x;
    wire [9:0] controls_commands_cursor_y;
    wire [3:0] controls_commands_radius;
    wire [3:0] controls_commands_element;
    wire controls_commands_draw;
    wire controls_commands_paused;
    wire controls_commands_fill;
    wire controls_commands_restart;
    wire controls_commands_noise;
    wire controls_commands_invert;
    wire controls_commands_summon_troll;
    wire controls_commands_board_mode;
    wire controls_commands_testing;
    wire controls_commands_tested;
    wire [2:0] controls_faucet_sizes_0;
    wire [2:0] controls_faucet_sizes_1;
    wire [2:0] controls_faucet_sizes_2;
    wire [2:0] controls_faucet_sizes_3;
    wire [9:0] automaton_fetch_row;
    wire [9:0] automaton_store_row;
    wire [15:0] automaton_store_data;
    wire [3:0] shown_row_element;
    wire troll_flames;
    wire [1:0] troll_ink;
    wire [23:0] colors_color;
    wire [31:0] self_test_value;

    assign visible = video_x < H_VISIBLE && video_y < V_VISIBLE;

    Reset_Delay power (
        .clock(clock),
        .locked(locked),
        .reset(power_reset)
    );

    VGA_Controller video (
        .clock(clock),
        .reset(power_reset),
        .pixel(video_pixel),
        .x(video_x),
        .y(video_y),
        .next_y(video_next_y),
        .line_end(video_line_end),
        .new_frame(video_new_frame),
        .color(colors_color),
        .vga_clk(vga_clk),
        .hs_n(vga_hs_n),
        .vs_n(vga_vs_n),
        .blank_n(vga_blank_n),
        .rgb(vga_rgb)
    );

    SRAM_Controller memory (
        .clock(clock),
        .reset(power_reset),
        .new_frame(video_new_frame),
        .fetch_row(automaton_fetch_row),
        .show_row(video_next_y),
        .store_row(automaton_store_row),
        .block(memory_block),
        .read_data(memory_read_data),
        .fetched(memory_fetched),
        .shown(memory_shown),
        .request(memory_request),
        .store_data(automaton_store_data),
        .address(sram_address),
        .oe_n(sram_oe_n),
        .we_n(sram_we_n),
        .dq(sram_dq)
    );

    assign ps2_clk = (keyboard_pull_clk) ? (1'b0) : 1'bz;
    assign clk_line_read_data = ps2_clk;

    assign ps2_dat = (keyboard_pull_dat) ? (1'b0) : 1'bz;
    assign dat_line_read_data = ps2_dat;

    Keyboard_Controller keyboard (
        .clock(clock),
        .reset(power_reset),
        .ps2_clk(clk_line_read_data),
        .ps2_dat(dat_line_read_data),
        .pull_clk(keyboard_pull_clk),
        .pull_dat(keyboard_pull_dat),
        .keys_held(keyboard_keys_held),
        .keys_pressed(keyboard_keys_pressed),
        .keys_chose(keyboard_keys_chose),
        .keys_element(keyboard_keys_element),
        .keys_source(keyboard_keys_source)
    );

    Input_Controller controls (
        .clock(clock),
        .reset(power_reset),
        .new_frame(video_new_frame),
        .keys_held(keyboard_keys_held),
        .keys_pressed(keyboard_keys_pressed),
        .keys_chose(keyboard_keys_chose),
        .keys_element(keyboard_keys_element),
        .keys_source(keyboard_keys_source),
        .switches(switches),
        .buttons_n(buttons_n),
        .latched(controls_latched),
        .commands_seed(controls_commands_seed),
        .commands_cursor_x(controls_commands_cursor_x),
        .commands_cursor_y(controls_commands_cursor_y),
        .commands_radius(controls_commands_radius),
        .commands_element(controls_commands_element),
        .commands_draw(controls_commands_draw),
        .commands_paused(controls_commands_paused),
        .commands_fill(controls_commands_fill),
        .commands_restart(controls_commands_restart),
        .commands_noise(controls_commands_noise),
        .commands_invert(controls_commands_invert),
        .commands_summon_troll(controls_commands_summon_troll),
        .commands_board_mode(controls_commands_board_mode),
        .commands_testing(controls_commands_testing),
        .commands_tested(controls_commands_tested),
        .faucet_sizes_0(controls_faucet_sizes_0),
        .faucet_sizes_1(controls_faucet_sizes_1),
        .faucet_sizes_2(controls_faucet_sizes_2),
        .faucet_sizes_3(controls_faucet_sizes_3)
    );

    CA_Controller automaton (
        .clock(clock),
        .reset(power_reset),
        .line_end(video_line_end),
        .new_frame(video_new_frame),
        .commands_seed(controls_commands_seed),
        .commands_cursor_x(controls_commands_cursor_x),
        .commands_cursor_y(controls_commands_cursor_y),
        .commands_radius(controls_commands_radius),
        .commands_element(controls_commands_element),
        .commands_draw(controls_commands_draw),
        .commands_paused(controls_commands_paused),
        .commands_fill(controls_commands_fill),
        .commands_restart(controls_commands_restart),
        .commands_noise(controls_commands_noise),
        .commands_invert(controls_commands_invert),
        .commands_summon_troll(controls_commands_summon_troll),
        .commands_board_mode(controls_commands_board_mode),
        .commands_testing(controls_commands_testing),
        .commands_tested(controls_commands_tested),
        .faucet_sizes_0(controls_faucet_sizes_0),
        .faucet_sizes_1(controls_faucet_sizes_1),
        .faucet_sizes_2(controls_faucet_sizes_2),
        .faucet_sizes_3(controls_faucet_sizes_3),
        .flames(troll_flames),
        .fetch_row(automaton_fetch_row),
        .store_row(automaton_store_row),
        .block(memory_block),
        .fetched(memory_fetched),
        .fetch_data(memory_read_data),
        .request(memory_request),
        .store_data(automaton_store_data)
    );

    Row_Reader shown_row (
        .clock(clock),
        .half(!video_next_y[0]),
        .write(memory_shown),
        .block(memory_block),
        .block_data(memory_read_data),
        .step(video_pixel),
        .x(video_x),
        .x_valid(visible),
        .element(shown_row_element)
    );

    Troll_Controller troll (
        .clock(clock),
        .new_frame(video_new_frame),
        .latched(controls_latched),
        .summon(controls_commands_summon_troll),
        .paused(controls_commands_paused),
        .restart(controls_commands_restart),
        .flames(troll_flames),
        .pixel(video_pixel),
        .x(video_x),
        .y(video_y),
        .visible(visible),
        .ink(troll_ink)
    );

    ColorSelector colors (
        .clock(clock),
        .reset(power_reset),
        .new_frame(video_new_frame),
        .cursor_x(controls_commands_cursor_x),
        .cursor_y(controls_commands_cursor_y),
        .radius(controls_commands_radius),
        .pixel(video_pixel),
        .x(video_x),
        .y(video_y),
        .element(shown_row_element),
        .ink(troll_ink),
        .color(colors_color)
    );

    SelfTest_Signature self_test (
        .clock(clock),
        .clear(controls_latched && controls_commands_restart),
        .absorb(controls_commands_testing && !controls_commands_restart),
        .pixel(video_pixel),
        .visible(visible),
        .element(shown_row_element),
        .value(self_test_value)
    );

    Status_Lights lights (
        .clock(clock),
        .refresh(video_line_end || power_reset),
        .commands_seed(controls_commands_seed),
        .commands_cursor_x(controls_commands_cursor_x),
        .commands_cursor_y(controls_commands_cursor_y),
        .commands_radius(controls_commands_radius),
        .commands_element(controls_commands_element),
        .commands_draw(controls_commands_draw),
        .commands_paused(controls_commands_paused),
        .commands_fill(controls_commands_fill),
        .commands_restart(controls_commands_restart),
        .commands_noise(controls_commands_noise),
        .commands_invert(controls_commands_invert),
        .commands_summon_troll(controls_commands_summon_troll),
        .commands_board_mode(controls_commands_board_mode),
        .commands_testing(controls_commands_testing),
        .commands_tested(controls_commands_tested),
        .faucet_sizes_0(controls_faucet_sizes_0),
        .faucet_sizes_1(controls_faucet_sizes_1),
        .faucet_sizes_2(controls_faucet_sizes_2),
        .faucet_sizes_3(controls_faucet_sizes_3),
        .signature(self_test_value),
        .leds(leds),
        .displays_0(displays_0),
        .displays_1(displays_1),
        .displays_2(displays_2),
        .displays_3(displays_3),
        .displays_4(displays_4),
        .displays_5(displays_5),
        .displays_6(displays_6),
        .displays_7(displays_7)
    );

endmodule
