// Gets scan codes from a keyboard. Many send no key until they have had a command, so it resets the keyboard
// once. One that was absent or still starting gets a second chance when it announces itself, and no third:
// a reset ends in the same announcement, so answering every one would loop.
//
// A byte with the wrong parity is asked for once more. A byte that is lost comes out as the overrun code,
// because it may have been a key's release.
module PS2_ScanCodeReader (
    input  wire       clock,
    input  wire       reset,
    input  wire       ps2_clk,
    input  wire       ps2_dat,
    output wire       pull_clk,
    output wire       pull_dat,
    // `code` is new in this cycle.
    output reg        valid,
    output reg  [7:0] code
);

    localparam [7:0] ACKNOWLEDGED = 8'hfa;
    localparam [1:0] GREETING_PENDING = 2'd0;
    localparam [1:0] GREETING_MISSED = 2'd1;
    localparam [1:0] GREETING_OVER = 2'd2;
    localparam [7:0] OVERRUN = 8'd0;
    localparam [7:0] RESEND = 8'hfe;
    localparam [7:0] RESET = 8'hff;
    localparam [7:0] SELF_TEST_PASSED = 8'haa;

    wire port_received;
    wire [7:0] port_data;
    wire port_damaged;
    wire port_broken;
    wire port_unanswered;
    reg  [1:0] greeting;
    // The last command asked for a byte again, and that byte is still due.
    reg  asked_again;
    reg  send;
    reg  [7:0] command;

    PS2_Port port (
        .clock(clock),
        .reset(reset),
        .ps2_clk(ps2_clk),
        .ps2_dat(ps2_dat),
        .pull_clk(pull_clk),
        .pull_dat(pull_dat),
        .send(send),
        .command(command),
        .received(port_received),
        .data(port_data),
        .damaged(port_damaged),
        .broken(port_broken),
        .unanswered(port_unanswered)
    );

    always @(posedge clock) begin
        send <= 1'b0;
        valid <= 1'b0;
        if (port_received) begin
            asked_again <= 1'b0;
            valid <= 1'b1;
            code <= port_data;
            if (asked_again && port_data == RESEND) begin
                // The request was damaged too.
                code <= OVERRUN;
            end else if (greeting == GREETING_PENDING) begin
                // The answers to the reset say nothing about keys.
                valid <= port_data != ACKNOWLEDGED && port_data != SELF_TEST_PASSED;
                if (port_data != ACKNOWLEDGED) greeting <= GREETING_OVER;
            end else if (greeting == GREETING_MISSED && port_data == SELF_TEST_PASSED) begin
                greeting <= GREETING_OVER;
                send <= 1'b1;
                command <= RESET;
            end
        end else if (port_damaged && !asked_again) begin
            asked_again <= 1'b1;
            send <= 1'b1;
            command <= RESEND;
        end else if (port_unanswered && !asked_again) begin
            if (greeting == GREETING_PENDING) greeting <= GREETING_MISSED;
        end else if (port_damaged || port_broken || port_unanswered) begin
            asked_again <= 1'b0;
            valid <= 1'b1;
            code <= OVERRUN;
        end
        if (reset) begin
            greeting <= GREETING_PENDING;
            asked_again <= 1'b0;
            send <= 1'b1;
            command <= RESET;
            valid <= 1'b0;
        end
    end

endmodule
