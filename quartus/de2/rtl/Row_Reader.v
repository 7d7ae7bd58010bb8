// Takes in one row as blocks from the SRAM while it hands out the one before as cells, in any order.
module Row_Reader (
    input  wire        clock,
    // Toggles with each row.
    input  wire        half,
    input  wire        write,
    input  wire [7:0]  block,
    input  wire [15:0] block_data,
    input  wire        step,
    input  wire [9:0]  x,
    // Whether `x` is on the screen.
    input  wire        x_valid,
    // The cell that `x` named two steps ago.
    output reg  [3:0]  element
);

    localparam [2:0] LANE_MASK = 3'd3;

    wire [15:0] line_data;
    reg  [2:0] lane;

    Line_RAM line (
        .clock(clock),
        .write(write),
        .write_address({block, !half}),
        .write_data(block_data),
        .read(step && x_valid),
        .read_address({x[9:2], half}),
        .data(line_data)
    );

    always @(posedge clock) begin
        if (step) begin
            lane <= x[2:0] & LANE_MASK;
            case (lane)
                3'd0: element <= line_data[3:0];
                3'd1: element <= line_data[7:4];
                3'd2: element <= line_data[11:8];
                3'd3: element <= line_data[15:12];
                default: ;
            endcase
        end
    end

endmodule
