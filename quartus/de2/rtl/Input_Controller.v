// Latches each frame's commands, so that each applies to a whole update or to none of it. It takes three
// cycles: `new_frame` samples the board and moves the cursor, the next may restore the default settings, and the
// third copies them.
module Input_Controller (
    input  wire        clock,
    input  wire        reset,
    input  wire        new_frame,
    input  wire [13:0] keys_held,
    input  wire [13:0] keys_pressed,
    input  wire        keys_chose,
    input  wire [3:0]  keys_element,
    input  wire [3:0]  keys_source,
    // Straight from the pins: 1 when up.
    input  wire [17:0] switches,
    // Straight from the pins: 0 when pressed.
    input  wire [3:0]  buttons_n,
    // The commands are new in this cycle.
    output reg         latched,
    output reg  [22:0] commands_seed,
    output reg  [9:0]  commands_cursor_x,
    output reg  [9:0]  commands_cursor_y,
    output reg  [3:0]  commands_radius,
    output reg  [3:0]  commands_element,
    output reg         commands_draw,
    output reg         commands_paused,
    output reg         commands_fill,
    output reg         commands_restart,
    output reg         commands_noise,
    output reg         commands_invert,
    output reg         commands_summon_troll,
    output reg         commands_board_mode,
    output reg         commands_testing,
    output reg         commands_tested,
    output reg  [2:0]  faucet_sizes_0,
    output reg  [2:0]  faucet_sizes_1,
    output reg  [2:0]  faucet_sizes_2,
    output reg  [2:0]  faucet_sizes_3
);

    localparam DOWN = 3;
    localparam DRAW = 4;
    localparam KEY_LEFT = 3;
    localparam KEY_RIGHT = 0;
    localparam KEY_UP = 1;
    localparam KEY_DOWN = 2;
    localparam [9:0] LAST_X = 10'd639;
    localparam [9:0] LAST_Y = 10'd479;
    localparam LEFT = 0;
    localparam [1:0] MODE_PLAYING = 2'd0;
    localparam [1:0] MODE_TESTING = 2'd1;
    localparam [1:0] MODE_TESTED = 2'd2;
    localparam [22:0] NOISE_FRAMES = 23'd4;
    localparam RIGHT = 1;
    localparam [9:0] START_X = 10'd320;
    localparam [9:0] START_Y = 10'd240;
    localparam SW_BOARD = 16;
    localparam SW_DRAW = 17;
    localparam [22:0] TEST_FRAMES = 23'h000010;
    localparam UP = 2;

    wire sample;
    wire [3:0] settings_element;
    wire [3:0] settings_radius;
    wire settings_paused;
    wire [2:0] settings_faucet_sizes_0;
    wire [2:0] settings_faucet_sizes_1;
    wire [2:0] settings_faucet_sizes_2;
    wire [2:0] settings_faucet_sizes_3;
    wire settings_fill;
    wire settings_troll;
    reg  [17:0] switches_raw;
    reg  [17:0] switches_sync;
    reg  [3:0] buttons_raw;
    reg  [3:0] buttons;
    reg  sampled;
    reg  restoring;
    reg  copying;
    reg  [1:0] mode;
    reg  [22:0] frame;

    assign sample = new_frame || reset;

    Player_Settings settings (
        .clock(clock),
        .defaults(restoring),
        .keys_held(keys_held),
        .keys_pressed(keys_pressed),
        .keys_chose(keys_chose),
        .keys_element(keys_element),
        .keys_source(keys_source),
        .sample(sample),
        .switches(switches_sync),
        .taken(copying),
        .element(settings_element),
        .radius(settings_radius),
        .paused(settings_paused),
        .faucet_sizes_0(settings_faucet_sizes_0),
        .faucet_sizes_1(settings_faucet_sizes_1),
        .faucet_sizes_2(settings_faucet_sizes_2),
        .faucet_sizes_3(settings_faucet_sizes_3),
        .fill(settings_fill),
        .troll(settings_troll)
    );

    always @(posedge clock) begin : update
        reg wants_reset;
        reg wants_test;
        reg locked_out;
        reg on_board;
        reg goes_left;
        reg goes_right;
        reg goes_up;
        reg goes_down;
        reg writes_noise;

        switches_raw <= switches;
        switches_sync <= switches_raw;
        buttons_raw <= buttons_n;
        buttons <= ~buttons_raw;
        sampled <= sample;
        restoring <= 1'b0;
        copying <= sampled;
        latched <= copying;
        if (sample) begin
            wants_reset = reset || (buttons[KEY_LEFT] && buttons[KEY_RIGHT]);
            wants_test = buttons[KEY_UP] && buttons[KEY_DOWN];
            locked_out = wants_reset || wants_test || mode != MODE_PLAYING;
            restoring <= locked_out;
            on_board = switches_sync[SW_BOARD];
            commands_board_mode <= on_board;
            commands_draw <= keys_held[DRAW] || (on_board && switches_sync[SW_DRAW]);
            goes_left = keys_held[LEFT] || (on_board && buttons[KEY_LEFT]);
            goes_right = keys_held[RIGHT] || (on_board && buttons[KEY_RIGHT]);
            goes_up = keys_held[UP] || (on_board && buttons[KEY_UP]);
            goes_down = keys_held[DOWN] || (on_board && buttons[KEY_DOWN]);
            if (goes_left && !goes_right && commands_cursor_x != 10'd0) begin
                commands_cursor_x <= commands_cursor_x - 10'd1;
            end
            if (goes_right && !goes_left && commands_cursor_x != LAST_X) begin
                commands_cursor_x <= commands_cursor_x + 10'd1;
            end
            if (goes_up && !goes_down && commands_cursor_y != 10'd0) begin
                commands_cursor_y <= commands_cursor_y - 10'd1;
            end
            if (goes_down && !goes_up && commands_cursor_y != LAST_Y) begin
                commands_cursor_y <= commands_cursor_y + 10'd1;
            end
            if (locked_out) begin
                commands_cursor_x <= START_X;
                commands_cursor_y <= START_Y;
                commands_draw <= 1'b0;
            end
            commands_restart <= wants_reset || wants_test;
            frame <= frame + 23'd1;
            if (wants_reset) begin
                frame <= 23'd0;
                mode <= MODE_PLAYING;
            end else if (wants_test) begin
                frame <= 23'd0;
                mode <= MODE_TESTING;
            end else if (mode == MODE_TESTING && frame == TEST_FRAMES) begin
                mode <= MODE_TESTED;
            end
        end
        if (copying) begin
            writes_noise = mode == MODE_TESTING && frame <= NOISE_FRAMES;
            commands_testing <= mode == MODE_TESTING;
            commands_tested <= mode == MODE_TESTED;
            commands_noise <= writes_noise;
            commands_invert <= frame[1];
            commands_seed <= frame;
            if (writes_noise) begin
                // Each bank gets one pattern and its complement, so every bit is tried both ways.
                commands_seed <= frame & 23'd1;
            end
            commands_fill <= settings_fill || commands_restart || writes_noise;
            commands_paused <= settings_paused || mode == MODE_TESTED;
            commands_summon_troll <= settings_troll && !settings_paused;
            commands_element <= settings_element;
            commands_radius <= settings_radius;
            faucet_sizes_0 <= settings_faucet_sizes_0;
            faucet_sizes_1 <= settings_faucet_sizes_1;
            faucet_sizes_2 <= settings_faucet_sizes_2;
            faucet_sizes_3 <= settings_faucet_sizes_3;
        end
    end

endmodule
