// One row of cells.
module Row_RAM (
    input  wire       clock,
    input  wire       write,
    input  wire [9:0] write_address,
    input  wire [3:0] write_data,
    input  wire       read,
    input  wire [9:0] read_address,
    output reg  [3:0] data
);

    // No word is read while it is written, so Quartus need not add bypass logic.
    (* ramstyle = "no_rw_check" *) reg [3:0] words [0:639];

    always @(posedge clock) begin
        if (read) data <= words[read_address];
        if (write) words[write_address] <= write_data;
    end

endmodule
