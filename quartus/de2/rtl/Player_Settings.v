// What the player has asked for so far. Keys change it at any time, and the switches once a frame.
module Player_Settings (
    input  wire        clock,
    // Returns to the settings at power-up.
    input  wire        defaults,
    input  wire [13:0] keys_held,
    input  wire [13:0] keys_pressed,
    input  wire        keys_chose,
    input  wire [3:0]  keys_element,
    input  wire [3:0]  keys_source,
    // Read the switches now. Sampling once a frame also hides their bounce.
    input  wire        sample,
    input  wire [17:0] switches,
    // An update has taken these settings, so its requests are served.
    input  wire        taken,
    output reg  [3:0]  element,
    output reg  [3:0]  radius,
    output reg         paused,
    output reg  [2:0]  faucet_sizes_0,
    output reg  [2:0]  faucet_sizes_1,
    output reg  [2:0]  faucet_sizes_2,
    output reg  [2:0]  faucet_sizes_3,
    output reg         fill,
    // Waits for the end of a pause.
    output reg         troll
);

    localparam [63:0] DEFINED = 64'h000000000000ffff;  // EL_BLANK EL_FIRE3 EL_FIRE2 EL_FIRE1 EL_FIRE0 EL_TORCH EL_WATER EL_SAND EL_OIL EL_SALT EL_CONCRETE EL_SALT_WATER EL_WALL EL_PLANT EL_WAX EL_SPOUT
    localparam [3:0] EL_BLANK = 4'd0;
    localparam [3:0] EL_WALL = 4'd12;
    localparam FILL = 8;
    localparam GROW = 6;
    localparam [3:0] MAX_RADIUS = 4'd15;
    localparam PAUSE = 7;
    localparam SHRINK = 5;
    localparam [3:0] START_RADIUS = 4'd4;
    localparam [2:0] START_FAUCET_SIZE = 3'd1;
    localparam SW_BOARD = 16;
    localparam SW_ELEMENT = 0;
    localparam SW_RADIUS = 6;
    localparam SW_PAUSE = 14;
    localparam SW_FILL = 15;
    localparam SW_TROLL = 13;
    localparam SW_STEP = 12;
    localparam SW_FAUCET = 10;
    localparam TROLL = 9;

    reg  [17:0] last_switches;

    always @(posedge clock) begin
        if (taken) begin
            fill <= 1'b0;
            troll <= troll && paused;
        end
        if (keys_chose) begin
            element <= keys_element;
            if (element == keys_element) element <= keys_source;
        end
        if (|keys_pressed) begin
            if (keys_pressed[SHRINK] && radius != 4'd0) radius <= radius - 4'd1;
            if (keys_pressed[GROW] && radius != MAX_RADIUS) radius <= radius + 4'd1;
            if (keys_pressed[PAUSE]) paused <= !paused;
            if (keys_pressed[FILL]) fill <= 1'b1;
            if (keys_pressed[TROLL]) troll <= 1'b1;
            if (keys_pressed[10]) faucet_sizes_0 <= faucet_sizes_0 + 3'd1;
            if (keys_pressed[11]) faucet_sizes_1 <= faucet_sizes_1 + 3'd1;
            if (keys_pressed[12]) faucet_sizes_2 <= faucet_sizes_2 + 3'd1;
            if (keys_pressed[13]) faucet_sizes_3 <= faucet_sizes_3 + 3'd1;
        end
        if (sample) begin
            last_switches <= switches;
            if (switches[SW_BOARD]) begin
                element <= EL_BLANK;
                if (DEFINED[switches[SW_ELEMENT +: 6]]) element <= switches[SW_ELEMENT +: 4];
                radius <= switches[SW_RADIUS +: 4];
                paused <= switches[SW_PAUSE];
                if (switches[SW_FILL] && !last_switches[SW_FILL]) fill <= 1'b1;
                if (switches[SW_TROLL] && !last_switches[SW_TROLL]) troll <= 1'b1;
                if (switches[SW_STEP] && !last_switches[SW_STEP]) begin
                    case (switches[SW_FAUCET +: 2])
                        2'd0: faucet_sizes_0 <= faucet_sizes_0 + 3'd1;
                        2'd1: faucet_sizes_1 <= faucet_sizes_1 + 3'd1;
                        2'd2: faucet_sizes_2 <= faucet_sizes_2 + 3'd1;
                        2'd3: faucet_sizes_3 <= faucet_sizes_3 + 3'd1;
                        default: ;
                    endcase
                end
            end
        end
        if (defaults) begin
            element <= EL_WALL;
            radius <= START_RADIUS;
            paused <= 1'b0;
            fill <= 1'b0;
            troll <= 1'b0;
            faucet_sizes_0 <= START_FAUCET_SIZE;
            faucet_sizes_1 <= START_FAUCET_SIZE;
            faucet_sizes_2 <= START_FAUCET_SIZE;
            faucet_sizes_3 <= START_FAUCET_SIZE;
        end
    end

    // Bits that this module has no use for.
    wire unused = &{1'b0, keys_held, {last_switches[17:16], last_switches[14], last_switches[11:0]}};

endmodule
