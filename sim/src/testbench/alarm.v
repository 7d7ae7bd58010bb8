    // The controller needs its clock while anything stirs it, and for long enough afterwards to take in a byte's seven bits.
    localparam [3:0] LINGER = 4'd15;
    reg [3:0] awake_for = LINGER;
    wire stirs = reset || rx_valid || video_ticks || executor_is_busy || buffer_is_busy || sender_is_busy;
    wire wakes = stirs || awake_for != 4'd0;
    wire gated;
    sandgate$gate gate (.enable(wakes), .gated(gated));
    always @(posedge gated) if (wakes) awake_for <= stirs ? LINGER : awake_for - 4'd1;
