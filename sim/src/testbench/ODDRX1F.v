// Stands in for the ECP5's output register, which sends D0 and then D1 in each cycle.
module ODDRX1F (input wire SCLK, RST, D0, D1, output reg Q);

    reg second;
    always @(posedge SCLK or negedge SCLK)
        if (RST) {Q, second} <= 2'b00;
        else if (SCLK) {Q, second} <= {D0, D1};
        else Q <= second;

endmodule
