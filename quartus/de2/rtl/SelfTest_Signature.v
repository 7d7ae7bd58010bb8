// Folds every cell that the self-test reads back from the SRAM into 32 bits.
module SelfTest_Signature (
    input  wire        clock,
    input  wire        clear,
    input  wire        absorb,
    input  wire [3:0]  element,
    output reg  [31:0] value
);

    localparam [31:0] POLYNOMIAL = 32'h04c11db7;

    always @(posedge clock) begin : update
        reg [31:0] shifted;

        if (clear) begin
            value <= 32'd0;
        end else if (absorb) begin
            shifted = {value[30:0], 1'b0} ^ {28'd0, element};
            value <= shifted;
            if (value[31]) value <= shifted ^ POLYNOMIAL;
        end
    end

endmodule
