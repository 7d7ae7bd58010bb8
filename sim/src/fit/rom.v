// Stands in for a ROM that is too large for the proxy.
module @NAME@ (input wire clock, input wire read, input wire [@ADDRESS@-1:0] address, output reg [@DATA@-1:0] data);
    reg [@DATA@-1:0] words [0:2**@KEPT@-1];
    integer i;
    initial for (i = 0; i < 2**@KEPT@; i = i + 1) words[i] = i % 3 * {@DATA@{2'b01}};
    always @(posedge clock) if (read) data <= words[address[@KEPT@-1:0] ^ address[@ADDRESS@-1:@KEPT@]];
endmodule
