// Whatever bytes arrive, a movement is the last three of them and sound, and 5 ms of silence end any report.
module mouse (input wire clock);

    localparam LIMIT = 5_001 * 504 / 10, ACROSS = 4, UPWARD = 5;

    reg running = 0;
    wire valid = $anyseq, lost = $anyseq, greeted = $anyseq;
    wire [7:0] code = $anyseq;
    wire moved, enable;
    wire [8:0] dx, dy;
    PS2_Mouse reader (
        .clock(clock), .reset(!running), .greeted(greeted), .valid(valid), .code(code), .lost(lost),
        .moved(moved), .dx(dx), .dy(dy), .enable(enable)
    );
    (* hierconn *) wire [2:0] \reader.expects ;
    (* hierconn *) wire [17:0] \reader.waited ;
    (* hierconn *) wire \reader.overflowed ;

    // The last bytes, each below whether it was lost.
    reg [8:0] third, second, last;
    reg [17:0] silence = 0;
    reg was_running = 0;
    always @(posedge clock) begin
        {was_running, running} <= {running, 1'b1};
        if (valid) {third, second, last} <= {second, last, lost, code};
        silence <= valid ? 0 : silence + (silence < LIMIT);
    end
    wire in_report = \reader.expects == ACROSS || \reader.expects == UPWARD;
    wire [8:0] status = \reader.expects == ACROSS ? last : second;

    always @* if (was_running) begin
        if (moved) is_a_sound_report: assert (third[3] && third[7:6] == 0 && !second[8] && !last[8]);
        if (moved) gives_its_bytes: assert (dx == {third[4], second[7:0]} && dy == {third[5], last[7:0]});
        if (enable) enables_a_mouse_alone: assert (last == 0);
        if (silence >= LIMIT) drops_part_report: assert (!in_report);

        // Lemmas: what a report under way has kept.
        assert (running);
        if (in_report) assert (\reader.waited == silence && silence <= 252_000);
        if (in_report) assert (status[3] && \reader.overflowed == |status[7:6] && {dy[8], dx[8]} == status[5:4]);
        if (\reader.expects == UPWARD) assert (dx[7:0] == last[7:0] && !last[8]);

        it_moves: cover (moved);
    end

endmodule
