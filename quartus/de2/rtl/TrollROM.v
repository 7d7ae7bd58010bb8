// Four 160x120 pictures at {160 * y + x, picture}: 0 is clear, 1 black, 2 white.
module TrollROM (
    input  wire        clock,
    input  wire        read,
    input  wire [16:0] address,
    output reg  [1:0]  data
);

    reg [1:0] words [0:76799];
    initial $readmemh("rtl/TrollROM.mem", words);

    always @(posedge clock) begin
        if (read) data <= words[address];
    end

endmodule
