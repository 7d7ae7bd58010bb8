// The one primitive that Yosys does not write out as plain Verilog.
module \$_TBUF_ (input wire A, input wire E, output wire Y);
    assign Y = E ? A : 1'bz;
endmodule
