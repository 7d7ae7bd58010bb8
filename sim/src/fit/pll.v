// A proxy has no altpll. `locked` must not be a constant, or the reset logic would be optimised away.
module VGA_PLL (input wire inclk0, output wire c0, output wire early_0, output reg locked);
    assign {c0, early_0} = {2{inclk0}};
    initial locked = 1'b0;
    always @(posedge inclk0) locked <= 1'b1;
endmodule
