// The troll's pictures do not fit an HX8K. This keeps one RAM block of them, and every address bit in use.
module TrollROM (input wire clock, input wire read, input wire [16:0] address, output reg [1:0] data);
    reg [1:0] words [0:2047];
    integer i;
    initial for (i = 0; i < 2048; i = i + 1) words[i] = i % 3;
    always @(posedge clock) if (read) data <= words[address[10:0] ^ address[16:11]];
endmodule
