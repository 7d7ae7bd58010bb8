// The brush's width at {radius, row}, with row 15 through the cursor.
module CircleROM (
    input  wire       clock,
    input  wire       read,
    input  wire [8:0] address,
    output reg  [4:0] data
);

    reg [4:0] words [0:511];
    initial $readmemh("rtl/CircleROM.mem", words);

    always @(posedge clock) begin
        if (read) data <= words[address];
    end

endmodule
