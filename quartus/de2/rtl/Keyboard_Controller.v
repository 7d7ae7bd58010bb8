// Turns the PS/2 lines into the game's keys. A key that is already down is repeating, and does nothing.
module Keyboard_Controller (
    input  wire        clock,
    input  wire        reset,
    input  wire        ps2_clk,
    input  wire        ps2_dat,
    output wire        pull_clk,
    output wire        pull_dat,
    output reg  [13:0] keys_held,
    output reg  [13:0] keys_pressed,
    output reg         keys_chose,
    output reg  [3:0]  keys_element,
    output reg  [3:0]  keys_source
);

    localparam [3:0] EL_SALT = 4'd9;
    localparam [3:0] EL_FIRE0 = 4'd4;
    localparam [3:0] EL_BLANK = 4'd0;
    localparam [3:0] EL_WALL = 4'd12;
    localparam [3:0] EL_CONCRETE = 4'd10;
    localparam [3:0] EL_TORCH = 4'd5;
    localparam [3:0] EL_PLANT = 4'd13;
    localparam [3:0] EL_WATER = 4'd6;
    localparam [3:0] EL_SPOUT = 4'd15;
    localparam [3:0] EL_WAX = 4'd14;
    localparam [3:0] EL_OIL = 4'd8;
    localparam [3:0] EL_SAND = 4'd7;
    localparam [8:0] KEY_FAUCET1 = 9'h016;
    localparam [8:0] KEY_FAUCET2 = 9'h01e;
    localparam [8:0] KEY_FAUCET4 = 9'h025;
    localparam [8:0] KEY_FAUCET3 = 9'h026;
    localparam [8:0] KEY_DRAW = 9'h029;
    localparam [8:0] KEY_TROLL = 9'h02c;
    localparam [8:0] KEY_PAUSE = 9'h04d;
    localparam [8:0] KEY_SHRINK = 9'h04e;
    localparam [8:0] KEY_GROW = 9'h055;
    localparam [8:0] KEY_FILL = 9'h076;
    localparam [8:0] KEY_LEFT = 9'h16b;
    localparam [8:0] KEY_DOWN = 9'h172;
    localparam [8:0] KEY_RIGHT = 9'h174;
    localparam [8:0] KEY_UP = 9'h175;
    localparam [8:0] NO_KEY = 9'd0;

    wire reader_valid;
    wire [7:0] reader_code;
    wire decoder_changed;
    wire [8:0] decoder_key;
    wire decoder_is_up;
    wire decoder_all_up;
    // Only the last key pressed repeats, so one is enough to remember.
    reg  [8:0] held_element_key;

    PS2_ScanCodeReader reader (
        .clock(clock),
        .reset(reset),
        .ps2_clk(ps2_clk),
        .ps2_dat(ps2_dat),
        .pull_clk(pull_clk),
        .pull_dat(pull_dat),
        .valid(reader_valid),
        .code(reader_code)
    );

    ScanCodeToEvent decoder (
        .clock(clock),
        .reset(reset),
        .valid(reader_valid),
        .code(reader_code),
        .changed(decoder_changed),
        .key(decoder_key),
        .is_up(decoder_is_up),
        .all_up(decoder_all_up)
    );

    always @(posedge clock) begin : update
        reg [13:0] control;
        reg is_element;

        keys_pressed <= 14'd0;
        keys_chose <= 1'b0;
        if (decoder_all_up) begin
            keys_held <= 14'd0;
            held_element_key <= NO_KEY;
        end else if (decoder_changed) begin
            control = 14'd0;
            is_element = 1'b0;
            keys_element <= 4'd0;
            keys_source <= 4'd0;
            case (decoder_key)
                KEY_FAUCET1: control = 14'd1024;
                9'h01a: begin
                    is_element = 1'b1;
                    keys_element <= EL_SALT;
                    keys_source <= EL_SALT;
                end
                9'h01b: begin
                    is_element = 1'b1;
                    keys_element <= EL_FIRE0;
                    keys_source <= EL_FIRE0;
                end
                9'h01c: begin
                    is_element = 1'b1;
                    keys_element <= EL_BLANK;
                    keys_source <= EL_BLANK;
                end
                KEY_FAUCET2: control = 14'd2048;
                9'h021: begin
                    is_element = 1'b1;
                    keys_element <= EL_WALL;
                    keys_source <= EL_WALL;
                end
                9'h022: begin
                    is_element = 1'b1;
                    keys_element <= EL_CONCRETE;
                    keys_source <= EL_CONCRETE;
                end
                9'h023: begin
                    is_element = 1'b1;
                    keys_element <= EL_TORCH;
                    keys_source <= EL_TORCH;
                end
                KEY_FAUCET4: control = 14'd8192;
                KEY_FAUCET3: control = 14'd4096;
                KEY_DRAW: control = 14'd16;
                9'h02a: begin
                    is_element = 1'b1;
                    keys_element <= EL_PLANT;
                    keys_source <= EL_PLANT;
                end
                9'h02b: begin
                    is_element = 1'b1;
                    keys_element <= EL_WATER;
                    keys_source <= EL_WATER;
                end
                KEY_TROLL: control = 14'd512;
                9'h031: begin
                    is_element = 1'b1;
                    keys_element <= EL_SPOUT;
                    keys_source <= EL_SPOUT;
                end
                9'h032: begin
                    is_element = 1'b1;
                    keys_element <= EL_WAX;
                    keys_source <= EL_WAX;
                end
                9'h033: begin
                    is_element = 1'b1;
                    keys_element <= EL_OIL;
                    keys_source <= EL_OIL;
                end
                9'h034: begin
                    is_element = 1'b1;
                    keys_element <= EL_SAND;
                    keys_source <= EL_SAND;
                end
                KEY_PAUSE: control = 14'd128;
                KEY_SHRINK: control = 14'd32;
                KEY_GROW: control = 14'd64;
                KEY_FILL: control = 14'd256;
                KEY_LEFT: control = 14'd1;
                KEY_DOWN: control = 14'd8;
                KEY_RIGHT: control = 14'd2;
                KEY_UP: control = 14'd4;
                default: ;
            endcase
            if (decoder_is_up) begin
                keys_held <= keys_held & ~control;
                if (decoder_key == held_element_key) held_element_key <= NO_KEY;
            end else begin
                keys_held <= keys_held | control;
                keys_pressed <= control & ~keys_held;
                if (is_element) begin
                    keys_chose <= decoder_key != held_element_key;
                    held_element_key <= decoder_key;
                end
            end
        end
    end

endmodule
