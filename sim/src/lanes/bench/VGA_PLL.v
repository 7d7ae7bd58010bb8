// Stands in for the PLL, as it does in Verilator.
module VGA_PLL (input wire inclk0, output wire c0, output reg early_0, output wire fast, output wire locked);

    (* keep, lanes_input = "pll_locked" *) wire pll_locked;
    assign {c0, fast, locked} = {inclk0, 1'b0, pll_locked};

    initial early_0 = 1'b0;
    always @(posedge inclk0) early_0 <= !early_0;

endmodule

// Nothing reads a DVI output's pairs, so synthesis drops this with all that feeds it.
(* blackbox *)
module ODDRX1F (input wire D0, D1, SCLK, RST, output wire Q);
endmodule
