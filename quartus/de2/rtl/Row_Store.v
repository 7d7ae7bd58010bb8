// Keeps two rows from one walk to the next. The walks climb, so what was above comes back level, and what
// was level comes back below.
module Row_Store (
    input  wire       clock,
    input  wire       write,
    input  wire [9:0] write_x,
    input  wire [3:0] was_above,
    input  wire [3:0] was_level,
    input  wire       read,
    input  wire [9:0] read_x,
    output wire [3:0] level,
    output wire [3:0] below
);

    Row_RAM rows_0 (
        .clock(clock),
        .write(write),
        .write_address(write_x),
        .write_data(was_above),
        .read(read),
        .read_address(read_x),
        .data(level)
    );

    Row_RAM rows_1 (
        .clock(clock),
        .write(write),
        .write_address(write_x),
        .write_data(was_level),
        .read(read),
        .read_address(read_x),
        .data(below)
    );

endmodule
