// Each element's colour. Unused codes are black.
module ColorROM (
    input  wire        clock,
    input  wire        read,
    input  wire [3:0]  element,
    // 0xRRGGBB.
    output reg  [23:0] color
);

    localparam [3:0] EL_BLANK = 4'd0;
    localparam [3:0] EL_FIRE3 = 4'd1;
    localparam [3:0] EL_FIRE2 = 4'd2;
    localparam [3:0] EL_FIRE1 = 4'd3;
    localparam [3:0] EL_FIRE0 = 4'd4;
    localparam [3:0] EL_TORCH = 4'd5;
    localparam [3:0] EL_WATER = 4'd6;
    localparam [3:0] EL_SAND = 4'd7;
    localparam [3:0] EL_OIL = 4'd8;
    localparam [3:0] EL_SALT = 4'd9;
    localparam [3:0] EL_CONCRETE = 4'd10;
    localparam [3:0] EL_SALT_WATER = 4'd11;
    localparam [3:0] EL_WALL = 4'd12;
    localparam [3:0] EL_PLANT = 4'd13;
    localparam [3:0] EL_WAX = 4'd14;
    localparam [3:0] EL_SPOUT = 4'd15;

    always @(posedge clock) begin
        if (read) begin
            color <= 24'd0;
            case (element)
                EL_BLANK: color <= 24'd0;
                EL_FIRE3: color <= 24'hc82818;
                EL_FIRE2: color <= 24'hffb030;
                EL_FIRE1: color <= 24'hff8020;
                EL_FIRE0: color <= 24'hff4040;
                EL_TORCH: color <= 24'hf54b0f;
                EL_WATER: color <= 24'h2020ff;
                EL_SAND: color <= 24'heecc80;
                EL_OIL: color <= 24'h804040;
                EL_SALT: color <= 24'hc8c8c8;
                EL_CONCRETE: color <= 24'h8ba2a2;
                EL_SALT_WATER: color <= 24'h4080ff;
                EL_WALL: color <= 24'h808080;
                EL_PLANT: color <= 24'h20cc20;
                EL_WAX: color <= 24'hffff40;
                EL_SPOUT: color <= 24'h70a0ff;
                default: ;
            endcase
        end
    end

endmodule
