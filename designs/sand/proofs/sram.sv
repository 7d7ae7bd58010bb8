// The SRAM's pins keep to its data sheet, whatever rows are asked for. A step is half a cycle.
module sram;

    localparam PHASE = `CELL_BITS == 4 ? 8 : 20;

    reg clock = 0;
    always @($global_clock) clock <= !clock;

    wire running, odd_frame, oe_n, we_n;
    wire [10:0] tick;
    wire [17:0] address;
    wire [15:0] dq;
    running_game board (
        .clock(clock), .running(running), .tick(tick), .odd_frame(odd_frame),
        .address(address), .dq(dq), .oe_n(oe_n), .we_n(we_n)
    );

    // The solver has no high impedance, so the bus counts as driven while its buffers are enabled.
    (* hierconn *) wire \board.game.shell.sram_port.access_last_drive ;
    wire driving = \board.game.shell.sram_port.access_last_drive ;

    // Bit n of a history is from n + 1 steps ago.
    reg [1:0] was_reading, was_writing, was_driving;
    reg [2:0] read_began;
    reg [17:0] last_address;
    reg [15:0] last_dq;
    wire reading = !oe_n, writing = !we_n;
    wire address_moves = address != last_address;
    wire read_changes = address_moves || reading != was_reading[0];
    always @($global_clock) begin
        {last_address, last_dq} <= {address, dq};
        was_reading <= {was_reading[0], reading && running};
        was_writing <= {was_writing[0], writing && running};
        was_driving <= {was_driving[0], driving && running};
        read_began <= {read_began[1:0], reading && read_changes};
    end

    // Both edges of the pulse count: pins that one clock edge switches arrive a nanosecond apart.
    wire in_pulse = writing || was_writing[0];

    always @* if (running) begin
        no_contention: assert (!(reading && driving));
        turnaround: assert (!(driving && was_reading) && !(reading && was_driving));
        if (was_reading[0] && read_changes) long_reads: assert (read_began == 0);
        if (was_writing[0] && !writing) long_writes: assert (was_writing[1]);
        if (in_pulse) steady_address: assert (!address_moves);
        if (in_pulse) steady_data: assert (driving && (dq == last_dq || !was_driving[0]));
        if (reading) reads_shown_bank: assert (address[17] == odd_frame);
        if (in_pulse) spares_shown_bank: assert (address[17] != odd_frame);

        a_read_ends: cover (was_reading[0] && !reading);
        a_write_ends: cover (was_writing[0] && !writing);
    end

    // Lemmas: phases keep step with lines, and banks with frames.
    (* hierconn *) wire [7:0] \board.game.memory.rows_block ;
    (* hierconn *) wire [4:0] \board.game.memory.cycle ;
    (* hierconn *) wire \board.game.memory.read_bank ;
    always @* if (running) begin
        assert (\board.game.memory.cycle < PHASE);
        assert (\board.game.memory.rows_block * PHASE + \board.game.memory.cycle == tick);
        assert (\board.game.memory.read_bank == odd_frame);
    end

endmodule
