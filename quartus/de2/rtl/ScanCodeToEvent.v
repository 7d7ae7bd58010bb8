// Turns scan codes of set 2 into key events. Fake shifts, PrintScreen and Pause need no special care:
// they come out as keys that nothing listens to.
module ScanCodeToEvent (
    input  wire       clock,
    input  wire       reset,
    // `code` is new in this cycle.
    input  wire       valid,
    input  wire [7:0] code,
    // `key` went down, repeated or came up in this cycle.
    output reg        changed,
    // The scan code, with bit 8 set for an extended key.
    output reg  [8:0] key,
    output reg        is_up,
    // The keyboard was plugged in or lost a key, so no key can be trusted to be down.
    output reg        all_up
);

    localparam [7:0] EXTENDED = 8'he0;
    localparam [7:0] OVERRUN_LOW = 8'd0;
    localparam [7:0] OVERRUN_HIGH = 8'hff;
    localparam [7:0] RELEASED = 8'hf0;
    localparam [7:0] SELF_TEST_PASSED = 8'haa;
    localparam [7:0] SELF_TEST_FAILED = 8'hfc;

    reg  saw_extended;
    reg  saw_released;

    always @(posedge clock) begin
        changed <= 1'b0;
        all_up <= reset;
        if (reset) begin
            saw_extended <= 1'b0;
            saw_released <= 1'b0;
        end else if (valid) begin
            if (code == EXTENDED) begin
                saw_extended <= 1'b1;
            end else if (code == RELEASED) begin
                saw_released <= 1'b1;
            end else begin
                saw_extended <= 1'b0;
                saw_released <= 1'b0;
                changed <= 1'b1;
                key <= {saw_extended, code};
                is_up <= saw_released;
                all_up <= code == SELF_TEST_PASSED || code == SELF_TEST_FAILED || code == OVERRUN_LOW
                    || code == OVERRUN_HIGH;
            end
        end
    end

endmodule
