// Whatever bytes arrive, a movement is the last three of them and sound, a request to resend starts the packet over,
// a mouse's bytes are never keys, and 5 ms of silence end any report.
module mouse (input wire clock);

    localparam LIMIT = 5_001 * 504 / 10, ACROSS = 3, UPWARD = 4, REMAINDER = 5;

    reg running = 0;
    wire valid = $anyseq, lost = $anyseq, greeted = $anyseq, asked_again = $anyseq;
    wire [7:0] code = $anyseq;
    wire moved, enable, claims;
    wire [8:0] dx, dy;
    PS2_Mouse reader (
        .clock(clock), .reset(!running), .greeted(greeted), .code_valid(valid), .code_data(code), .lost(lost),
        .asked_again(asked_again), .moved(moved), .dx(dx), .dy(dy), .enable(enable), .claims(claims)
    );
    (* hierconn *) wire [2:0] \reader.expects ;
    (* hierconn *) wire [17:0] \reader.waited ;
    (* hierconn *) wire \reader.overflowed ;

    // The last bytes, each below whether it was lost.
    reg [8:0] third, second, last;
    reg [17:0] silence = 0;
    // The bytes since the last request to resend, up to three.
    reg [1:0] fresh = 0;
    // A zero has enabled the device, and it has not announced itself since.
    reg was_mouse = 0, announced = 0;
    wire is_mouse = was_mouse && !announced || enable && last == 0;
    reg was_running = 0;
    always @(posedge clock) begin
        {was_running, running} <= {running, 1'b1};
        if (valid) {third, second, last} <= {second, last, lost, code};
        silence <= valid ? 0 : silence + (silence < LIMIT);
        fresh <= asked_again ? valid : fresh + (valid && fresh < 3);
        was_mouse <= running && is_mouse;
        announced <= greeted || valid && code == 8'hAA;
    end
    wire in_report = \reader.expects == ACROSS || \reader.expects == UPWARD;
    wire is_timed = in_report || \reader.expects == REMAINDER;
    wire [8:0] status = \reader.expects == ACROSS ? last : second;

    // The device has been taken for a mouse ever since a zero.
    reg began_with_zero = 0;
    always @(posedge clock) began_with_zero <= running && claims && (began_with_zero || last == 0);

    always @* if (was_running) begin
        if (moved) is_a_sound_report: assert (third[3] && third[8:6] == 0 && !second[8] && !last[8]);
        if (moved) gives_its_bytes: assert (dx == {third[4], second[7:0]} && dy == {third[5], last[7:0]});
        if (moved) starts_over: assert (fresh == 3);
        if (enable) enables_a_mouse_alone: assert (last == 0 || began_with_zero);
        if (is_mouse) keeps_its_bytes: assert (claims);
        if (silence >= LIMIT) drops_part_report: assert (!is_timed);

        // Lemmas: what a report under way has kept.
        assert (running && \reader.expects <= REMAINDER);
        if (claims) assert (last == 0 || began_with_zero);
        if (is_timed) assert (\reader.waited == silence && silence <= 252_000);
        if (in_report) assert (status[3] && !status[8] && \reader.overflowed == |status[7:6] && {dy[8], dx[8]} == status[5:4]);
        if (in_report) assert (fresh > \reader.expects - ACROSS);
        if (\reader.expects == UPWARD) assert (dx[7:0] == last[7:0] && !last[8]);

        it_moves: cover (moved);
    end

endmodule
