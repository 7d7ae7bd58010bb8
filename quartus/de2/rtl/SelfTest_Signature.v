// Folds every cell that the self-test shows into 32 bits. It takes the display's reads, because the automaton
// would get the right cells even if both banks were one.
module SelfTest_Signature (
    input  wire        clock,
    input  wire        clear,
    input  wire        absorb,
    input  wire        pixel,
    input  wire        visible,
    // Two pixels behind `visible`.
    input  wire [3:0]  element,
    output reg  [31:0] value
);

    localparam [31:0] POLYNOMIAL = 32'h04c11db7;

    reg  [1:0] was_visible;

    always @(posedge clock) begin : update
        reg [31:0] shifted;

        if (pixel) was_visible <= {was_visible[0], visible};
        if (clear) begin
            value <= 32'd0;
        end else if (absorb && pixel && was_visible[1]) begin
            shifted = {value[30:0], 1'b0} ^ {28'd0, element};
            value <= shifted;
            if (value[31]) value <= shifted ^ POLYNOMIAL;
        end
    end

endmodule
