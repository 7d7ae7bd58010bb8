// A simulation leaves out some edges of the clock of the link's controller. This claims that they would change nothing.
//
// Here the gate passes its enable on in place of a clock. The other modules are a Yosys `techmap`, which runs every
// register in every cycle, and claims that it keeps its value while that enable is low. A memory may hold anything.
module sandgate$gate (input wire enable, output wire gated);
    assign gated = enable;
endmodule

module \$dff #(parameter WIDTH = 1, CLK_POLARITY = 1) (input wire CLK, input wire [WIDTH-1:0] D, output wire [WIDTH-1:0] Q);
    \$ff #(.WIDTH(WIDTH)) register (.D(D), .Q(Q));
    \$assert keeps_its_value (.A(CLK || D == Q), .EN(1'b1));
endmodule

module \$memwr_v2 #(parameter MEMID = 0, ABITS = 1, WIDTH = 1, CLK_ENABLE = 1, CLK_POLARITY = 1, PORTID = 0, PRIORITY_MASK = 0) (
    input wire CLK, input wire [ABITS-1:0] ADDR, input wire [WIDTH-1:0] EN, DATA
);
    \$assert is_not_written (.A(CLK || EN == 0), .EN(1'b1));
endmodule
