// Stands in for the PLL. The testbench supplies 50.4 MHz itself, and decides when it counts as locked.
module VGA_PLL (
    input  wire inclk0,
    output wire c0,
    output wire locked
);

    assign c0 = inclk0;
    assign locked = bench.pll_locked;

endmodule
