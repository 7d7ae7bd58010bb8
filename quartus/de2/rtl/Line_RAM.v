// Two rows of blocks, interleaved.
module Line_RAM (
    input  wire        clock,
    input  wire        write,
    input  wire [8:0]  write_address,
    input  wire [15:0] write_data,
    input  wire        read,
    input  wire [8:0]  read_address,
    output reg  [15:0] data
);

    // No word is read while it is written, so Quartus need not add bypass logic.
    (* ramstyle = "no_rw_check" *) reg [15:0] words [0:319];

    always @(posedge clock) begin
        if (read) data <= words[read_address];
        if (write) words[write_address] <= write_data;
    end

endmodule
