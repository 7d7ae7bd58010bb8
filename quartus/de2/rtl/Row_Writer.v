// Packs a finished row into blocks, in either direction, while it hands the one before to the SRAM.
module Row_Writer (
    input  wire        clock,
    // The cells come from right to left. Toggles with each row.
    input  wire        reverse,
    input  wire        write,
    input  wire [9:0]  x,
    input  wire [3:0]  element,
    input  wire        read,
    input  wire [7:0]  block,
    // The leftmost cell is in the lowest bits.
    output wire [15:0] block_data
);

    localparam [9:0] LANE_MASK = 10'd3;

    reg  [15:0] gathered;
    reg  [8:0] address;
    reg  full;

    Line_RAM line (
        .clock(clock),
        .write(full),
        .write_address(address),
        .write_data(gathered),
        .read(read),
        .read_address({block, !reverse}),
        .data(block_data)
    );

    always @(posedge clock) begin
        full <= 1'b0;
        if (write) begin
            address <= {x[9:2], reverse};
            if (reverse) begin
                gathered <= {gathered[11:0], element};
                full <= (x & LANE_MASK) == 10'd0;
            end else begin
                gathered <= {element, gathered[15:4]};
                full <= (x & LANE_MASK) == LANE_MASK;
            end
        end
    end

endmodule
