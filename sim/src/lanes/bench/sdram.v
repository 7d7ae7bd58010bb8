// The rules of pins/sdram.rs, which sets the parameters. A row can forget only after a missed refresh, which is a
// fault already.
module sandgate$sdram #(
    parameter MODE = 0, POWER_UP = 0, FIRST_REFRESHES = 0, REFRESHES = 2, RETENTION = 0, LONGEST_GAP = 0,
    parameter T_RCD = 2, T_RP = 2, T_RAS = 2, T_RAS_MAX = 0, T_RC = 2, T_WR = 2, T_MRD = 2,
    // Whether the 1,024 pages from STAND_IN on hold what an SRAM would.
    parameter STANDS_IN = 0, STAND_IN = 0
) (
    input  wire        clock,
    input  wire        locked,
    input  wire [20:0] pins,
    input  wire [15:0] dq,
    output reg         broken,
    // A refresh has been late, which breaks no rule if others make up for it.
    output reg         has_lagged,
    // One more than the highest page that a burst has used, apart from those that stand in.
    output reg  [14:0] pages_used,
    // How many of those this hardware frame has written, and in which half of them the last one lies.
    input  wire        pictured,
    output reg  [19:0] stand_in_writes,
    output reg         stand_in_bank
);

    localparam SET_MODE = 0, REFRESH = 1, PRECHARGE = 2, ACTIVATE = 3, WRITE = 4, READ = 5, STOP = 6, NOP = 7;
    localparam TIME_BITS = $clog2(RETENTION + 2);

    (* lanes_memory = "the SDRAM" *) reg [15:0] words [0:2**22-1];

    reg [15:0] fetched, word;
    reg fetching, answering, was_answering;
    wire [15:0] drives, value;
    sandgate$pad pads [15:0] (.pad(dq), .driven(drives), .value(value), .level(drives & value | {16{answering}} & word));

    // The pins in the first half of this cycle.
    reg clk, cke, driven;
    reg [2:0] command;
    reg [1:0] bank, dqm;
    reg [11:0] address;
    reg [15:0] data;
    always @(negedge clock) {clk, cke, command, bank, address, dqm, driven, data} <= {pins, |drives, drives & value};

    wire [7:0] is = {7'd0, locked && cke} << command;
    wire starts = is[READ] || is[WRITE];
    wire needs_rest = is[REFRESH] || is[SET_MODE];

    // Bit n of a history is set if that happened n + 1 cycles ago.
    reg [T_RC-2:0] refreshed;
    reg [T_MRD-2:0] mode_changed;
    reg has_clock, last_clk, has_mode;
    reg [$clog2(POWER_UP + 1)-1:0] awake_for;
    reg [$clog2(FIRST_REFRESHES + 1)-1:0] first_refreshes;

    reg bursting, burst_writes;
    reg [1:0] burst_bank;
    reg [11:0] burst_row;
    reg [8:0] next_column;
    wire [47:0] rows;
    wire ends = is[STOP] || is[PRECHARGE] && (address[10] || bank == burst_bank);
    wire moves = starts || bursting && !ends;
    wire writes = starts ? is[WRITE] : burst_writes;
    wire [1:0] word_bank = starts ? bank : burst_bank;
    wire [11:0] word_row = starts ? rows[12 * bank +: 12] : burst_row;
    wire [11:0] column = starts ? address : next_column;

    wire [3:0] bank_faults;
    genvar b;
    for (b = 0; b < 4; b = b + 1) begin : banks
        reg is_open, was_closed;
        reg [11:0] row;
        reg [T_RC-2:0] activated;
        reg [T_RP-2:0] precharged;
        reg [T_WR-2:0] written;
        reg [$clog2(T_RAS_MAX + 1)-1:0] open_for;
        wire opens = is[ACTIVATE] && bank == b;
        wire closes = is[PRECHARGE] && (address[10] || bank == b);
        assign rows[12 * b +: 12] = row;
        assign bank_faults[b] = opens && (is_open || precharged != 0 || activated != 0)
            || starts && bank == b && (!is_open || activated[T_RCD-2:0] != 0)
            || closes && (activated[T_RAS-2:0] != 0 || written != 0)
            || needs_rest && (is_open || !was_closed || precharged != 0)
            || is_open && open_for == T_RAS_MAX;
        always @(posedge clock) begin
            activated <= {activated, opens};
            precharged <= {precharged, closes};
            written <= {written, moves && writes && word_bank == b};
            if (is_open) open_for <= open_for + 1'b1;
            if (opens) {is_open, row} <= {1'b1, address};
            if (opens) open_for <= 0;
            if (closes) {is_open, was_closed} <= 2'b01;
            if (!locked) {is_open, was_closed, activated, precharged, written} <= 0;
        end
    end

    // When each step of the refresh counter falls overdue, in cycles since the mode was first set.
    reg [TIME_BITS-1:0] deadlines [0:REFRESHES-1];
    reg [TIME_BITS-1:0] now, deadline;
    reg [$clog2(REFRESHES)-1:0] step;
    reg has_lapped;

    wire command_fault = is[STOP:0] != 0 && (awake_for != POWER_UP || refreshed != 0 || mode_changed != 0)
        || is[ACTIVATE] && !has_mode
        || is[SET_MODE] && (first_refreshes != FIRST_REFRESHES || bank != 0 || address != MODE);
    wire bus_fault = cke && driven && (answering || was_answering)
        || moves && (column[11:8] != 0 || dqm != 0 || writes && !driven);
    wire clock_fault = has_clock && clk == last_clk || !cke && awake_for != 0;

    reg [$clog2(LONGEST_GAP + 1)-1:0] gap;
    wire [13:0] page = {word_bank, word_row};
    wire stands_in = STANDS_IN && page[13:10] == STAND_IN >> 10;
    initial {broken, has_lagged, pages_used, stand_in_bank} = 0;
    always @(posedge clock) begin
        gap <= is[REFRESH] || !has_mode ? 1 : gap + 1'b1;
        if (locked && has_mode && gap == LONGEST_GAP && !is[REFRESH]) has_lagged <= 1'b1;
        if (starts && !stands_in && page >= pages_used) pages_used <= page + 15'd1;
        if (pictured || !locked) stand_in_writes <= 20'd0;
        if (is[WRITE] && stands_in) {stand_in_writes, stand_in_bank} <= {pictured ? 20'd1 : stand_in_writes + 20'd1, page[9]};
    end

    always @(posedge clock) begin
        {has_clock, last_clk} <= {1'b1, clk};
        refreshed <= {refreshed, is[REFRESH]};
        mode_changed <= {mode_changed, is[SET_MODE]};
        if (cke && awake_for != POWER_UP) awake_for <= awake_for + 1'b1;
        if (is[REFRESH] && first_refreshes != FIRST_REFRESHES) first_refreshes <= first_refreshes + 1'b1;
        if (is[SET_MODE]) has_mode <= 1'b1;

        bursting <= moves;
        if (starts) {burst_writes, burst_bank, burst_row} <= {writes, word_bank, word_row};
        if (moves) next_column <= column + 1'b1;
        {fetching, answering, was_answering} <= {moves && !writes, fetching, answering};
        if (moves && !writes) fetched <= words[{page, column[7:0]}];
        if (moves && writes && locked) words[{page, column[7:0]}] <= data;
        if (fetching) word <= fetched;

        now <= now + 1'b1;
        if (is[REFRESH]) begin
            deadlines[step] <= now + RETENTION + 1;
            step <= step + 1'b1;
            if (&step) has_lapped <= 1'b1;
        end
        if (refreshed[0] && has_lapped) deadline <= deadlines[step];
        if (!has_mode) begin
            {now, step, has_lapped} <= 0;
            deadline <= RETENTION;
        end

        if (locked && (command_fault || bus_fault || clock_fault || bank_faults != 0 || has_mode && now == deadline))
            broken <= 1'b1;
        if (!locked) begin
            {has_clock, has_mode, refreshed, mode_changed, awake_for, first_refreshes} <= 0;
            {bursting, fetching, answering, was_answering} <= 0;
        end
    end

endmodule
