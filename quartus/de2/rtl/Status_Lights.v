// Shows the settings. From the left, the displays give the element's code, P for a pause, the radius and the
// four faucet sizes; each red LED shows the setting of the switch under it. The self-test shows dashes and
// then its signature.
module Status_Lights (
    input  wire        clock,
    // The lights are up to date after two of these.
    input  wire        refresh,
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
    input  wire [31:0] signature,
    output reg  [17:0] leds,
    // From right to left.
    output wire [6:0]  displays_0,
    output wire [6:0]  displays_1,
    output wire [6:0]  displays_2,
    output wire [6:0]  displays_3,
    output wire [6:0]  displays_4,
    output wire [6:0]  displays_5,
    output wire [6:0]  displays_6,
    output wire [6:0]  displays_7
);

    localparam [4:0] DARK = 5'd18;
    localparam [4:0] DASH = 5'd17;
    localparam [4:0] LETTER_P = 5'd16;

    reg  [4:0] glyphs_0;
    reg  [4:0] glyphs_1;
    reg  [4:0] glyphs_2;
    reg  [4:0] glyphs_3;
    reg  [4:0] glyphs_4;
    reg  [4:0] glyphs_5;
    reg  [4:0] glyphs_6;
    reg  [4:0] glyphs_7;

    Seven_Segment digits_0 (
        .clock(clock),
        .refresh(refresh),
        .glyph(glyphs_0),
        .segments_n(displays_0)
    );

    Seven_Segment digits_1 (
        .clock(clock),
        .refresh(refresh),
        .glyph(glyphs_1),
        .segments_n(displays_1)
    );

    Seven_Segment digits_2 (
        .clock(clock),
        .refresh(refresh),
        .glyph(glyphs_2),
        .segments_n(displays_2)
    );

    Seven_Segment digits_3 (
        .clock(clock),
        .refresh(refresh),
        .glyph(glyphs_3),
        .segments_n(displays_3)
    );

    Seven_Segment digits_4 (
        .clock(clock),
        .refresh(refresh),
        .glyph(glyphs_4),
        .segments_n(displays_4)
    );

    Seven_Segment digits_5 (
        .clock(clock),
        .refresh(refresh),
        .glyph(glyphs_5),
        .segments_n(displays_5)
    );

    Seven_Segment digits_6 (
        .clock(clock),
        .refresh(refresh),
        .glyph(glyphs_6),
        .segments_n(displays_6)
    );

    Seven_Segment digits_7 (
        .clock(clock),
        .refresh(refresh),
        .glyph(glyphs_7),
        .segments_n(displays_7)
    );

    always @(posedge clock) begin
        if (refresh) begin
            leds <= {commands_draw, commands_board_mode, 1'b0, commands_paused, 4'd0, commands_radius, 2'd0,
                commands_element};
            if (commands_testing) begin
                glyphs_0 <= DASH;
                glyphs_1 <= DASH;
                glyphs_2 <= DASH;
                glyphs_3 <= DASH;
                glyphs_4 <= DASH;
                glyphs_5 <= DASH;
                glyphs_6 <= DASH;
                glyphs_7 <= DASH;
            end else if (commands_tested) begin
                glyphs_0 <= {1'b0, signature[3:0]};
                glyphs_1 <= {1'b0, signature[7:4]};
                glyphs_2 <= {1'b0, signature[11:8]};
                glyphs_3 <= {1'b0, signature[15:12]};
                glyphs_4 <= {1'b0, signature[19:16]};
                glyphs_5 <= {1'b0, signature[23:20]};
                glyphs_6 <= {1'b0, signature[27:24]};
                glyphs_7 <= {1'b0, signature[31:28]};
            end else begin
                glyphs_7 <= 5'd0;
                glyphs_6 <= {1'b0, commands_element};
                glyphs_5 <= DARK;
                if (commands_paused) glyphs_5 <= LETTER_P;
                glyphs_4 <= {1'b0, commands_radius};
                glyphs_3 <= {2'd0, faucet_sizes_0};
                glyphs_2 <= {2'd0, faucet_sizes_1};
                glyphs_1 <= {2'd0, faucet_sizes_2};
                glyphs_0 <= {2'd0, faucet_sizes_3};
            end
        end
    end

    // Bits that this module has no use for.
    wire unused = &{1'b0, commands_seed, commands_cursor_x, commands_cursor_y, commands_fill, commands_restart,
        commands_noise, commands_invert, commands_summon_troll};

endmodule
