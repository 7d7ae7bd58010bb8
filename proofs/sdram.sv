// After a reset, and whatever its client asks, the SDRAM controller keeps to the slowest part's rules.
module sdram (input wire clock);

    localparam NOP = 7, ACTIVATE = 3, READ = 5, WRITE = 4, STOP = 6, PRECHARGE = 2, REFRESH = 1, SET_MODE = 0;
    // 200 us, and the 7.8 us between refreshes.
    localparam POWER_UP = 10_080, REFRESH_LIMIT = 393;
    localparam POWERING_UP = 0, BUSY = 1, SETTING_MODE = 2, RESTING = 3;

    reg running = 0;
    wire [2:0] command;
    wire asks = $anyseq, writes = $anyseq;
    SDRAM_Controller controller (
        .clock(clock), .reset(!running), .valid(asks), .writes(writes),
        .ras_n(command[2]), .cas_n(command[1]), .we_n(command[0])
    );
    (* hierconn *) wire [1:0] \controller.state ;
    (* hierconn *) wire [8:0] \controller.step ;
    (* hierconn *) wire [3:0] \controller.refreshes ;
    (* hierconn *) wire [13:0] \controller.waited ;
    (* hierconn *) wire \controller.writing , \controller.drive ;
    wire [1:0] state = \controller.state ;
    wire [8:0] step = \controller.step ;
    wire [3:0] due = \controller.refreshes ;

    // What the part knows, from its pins alone.
    reg [13:0] age = 0;
    reg [8:0] words = 0, since_refresh = 0;
    reg [3:0] refreshes = 0;
    reg [2:0] last = NOP, second_last = NOP, third_last = NOP;
    reg is_open = 0, bursts = 0, is_write = 0, has_mode = 0;
    always @(posedge clock) begin
        running <= 1;
        if (running) begin
            age <= age + (age < POWER_UP);
            {third_last, second_last, last} <= {second_last, last, command};
            since_refresh <= command == REFRESH ? 1 : since_refresh + 1;
            refreshes <= refreshes + (command == REFRESH && refreshes < 8);
            words <= words + 1;
            if (command == ACTIVATE || command == PRECHARGE) is_open <= command == ACTIVATE;
            if (command == READ || command == WRITE) {bursts, is_write, words} <= {1'b1, command == WRITE, 9'd1};
            if (command == STOP) bursts <= 0;
            if (command == SET_MODE) has_mode <= 1;
        end
    end

    wire in_burst = state == BUSY && due == 0;
    always @* if (running) begin
        if (command != NOP) waits_for_power: assert (age >= POWER_UP);
        if (command == SET_MODE) refreshes_first: assert (refreshes == 8);
        if (command == ACTIVATE) sets_mode_first: assert (has_mode);
        if (command == ACTIVATE || command == REFRESH || command == SET_MODE) rows_closed: assert (!is_open);
        if (command == READ || command == WRITE) row_open: assert (is_open);
        // tRCD, tRP and tMRD are two cycles, and tRC four.
        if (command != NOP) rests_a_cycle: assert (last != ACTIVATE && last != PRECHARGE && last != SET_MODE);
        if (command != NOP) rests_after_refresh: assert (last != REFRESH && second_last != REFRESH && third_last != REFRESH);
        if (command == PRECHARGE) closes_after_burst: assert (!bursts);
        // tRAS is three cycles.
        if (command == PRECHARGE) stays_open: assert (last != ACTIVATE && second_last != ACTIVATE);
        if (bursts) whole_pages: assert ((command == STOP) == (words == 256));
        drives_writes_alone: assert (\controller.drive == (command == WRITE || bursts && is_write && command != STOP));
        if (has_mode) refreshes_in_time: assert (since_refresh <= REFRESH_LIMIT);

        // Lemmas: where the controller's own counters stand.
        assert (due <= 8 && age <= POWER_UP);
        if (state == POWERING_UP) assert (due == 8 && refreshes == 0 && \controller.waited <= 10_240);
        if (age < POWER_UP) assert (state == POWERING_UP && age == \controller.waited );
        if (state == BUSY) assert (step <= 263 && (due == 0 || step >= 258));
        if (state == BUSY && due != 0) assert (refreshes == 8 - due + (step > 261));
        if (state == SETTING_MODE) assert (step <= 1 && due == 1 - step);
        if (state == RESTING) assert (step <= 96 && due == 0);
        if (state > BUSY || due == 0) assert (refreshes == 8);
        assert (has_mode == (due == 0 && state != SETTING_MODE));
        assert (is_open == (in_burst && step >= 1 && step <= 259));
        assert (bursts == (in_burst && step >= 3 && step <= 258));
        if (bursts) assert (words == step - 2 && is_write == \controller.writing );
        if (state > BUSY) assert (since_refresh == step + 3);
        if (state == BUSY && step > 261) assert (since_refresh == step - 261);
        if (in_burst) assert (since_refresh <= step + 100);

        a_burst_ends: cover (bursts && command == STOP);
    end

endmodule
