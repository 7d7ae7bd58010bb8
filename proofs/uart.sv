// The transmitter sends each byte as ten bits of 438 cycles. From any state, and with no reset, the receiver is at rest
// and silent once its line has stood still for 92 us, whether high or in a break.
module uart (input wire clock);

    localparam BIT = 438, SAMPLE = 26, SETTLED = 7 * SAMPLE, LIMIT = 92 * 504 / 10;

    reg running = 0;
    wire send = $anyseq;
    wire [7:0] data = $anyseq;
    wire ready, tx;
    UART_Transmitter transmitter (.clock(clock), .reset(!running), .tx(tx),
        .bytes_valid(send), .bytes_data(data), .bytes_ready(ready));
    (* hierconn *) wire [8:0] \transmitter.cycle ;
    (* hierconn *) wire [3:0] \transmitter.bits_sent ;
    (* hierconn *) wire [7:0] \transmitter.shifter ;

    reg [9:0] frame;
    reg [3:0] place = 10;
    reg [8:0] cycle = 0;
    always @(posedge clock) begin
        running <= 1;
        if (place < 10) {place, cycle} <= cycle == BIT - 1 ? {place + 4'd1, 9'd0} : {place, cycle + 9'd1};
        else if (running && send) {frame, place, cycle} <= {1'b1, data, 1'b0, 4'd0, 9'd0};
    end
    wire [18:0] line = {9'h1ff, frame};

    wire rx = $anyseq;
    wire valid;
    UART_Receiver receiver (.clock(clock), .reset(1'b0), .rx(rx), .bytes_valid(valid));
    (* hierconn *) wire [4:0] \receiver.since_sample , \receiver.samples ;
    (* hierconn *) wire [8:0] \receiver.to_middle ;
    (* hierconn *) wire [3:0] \receiver.bits_seen ;
    (* hierconn *) wire \receiver.level , \receiver.receiving ;

    reg steady;
    reg [12:0] rested = 0;
    reg has_received = 0;
    always @(posedge clock) begin
        steady <= rx;
        rested <= rx == steady ? rested + (rested < LIMIT) : 0;
        if (\receiver.receiving ) has_received <= 1;
    end
    wire [12:0] to_go = \receiver.to_middle + (\receiver.bits_seen < 9 ? BIT * (9 - \receiver.bits_seen ) : 0);

    integer i;
    always @* begin
        if (running) sends_the_frame: assert (tx == line[place]);
        if (running) is_ready_after_it: assert (ready == (place == 10));
        if (rested >= LIMIT) comes_to_rest: assert (!\receiver.receiving && !valid);

        // Lemmas: the two counts agree, the receiver's samples fill with the steady level, and its byte runs out.
        assert (place <= 10 && cycle < BIT && rested <= LIMIT && (running || place == 10));
        if (place < 10) assert (\transmitter.cycle == cycle && \transmitter.bits_sent == place && frame[9]);
        if (place < 10) assert (\transmitter.shifter == line[place + 1 +: 8]);
        if (rested > 0) assert (\receiver.since_sample < SAMPLE);
        for (i = 0; i < 5; i = i + 1)
            if (rested > 2 + \receiver.since_sample + SAMPLE * i) assert (\receiver.samples [i] == steady);
        if (rested > 2 + \receiver.since_sample + SAMPLE * 5) assert (\receiver.level == steady);
        if (rested >= SETTLED - 4 && \receiver.receiving ) assert (rested + to_go <= SETTLED - 4 + 511 + 9 * BIT);

        a_byte_ends: cover (running && place == 9);
        a_byte_breaks_off: cover (has_received && rested >= LIMIT);
    end

endmodule
