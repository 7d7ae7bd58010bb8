// What the rewritten text refers to. The bench drives both variables.
logic sandgate$starting, sandgate$powered;

// Makes a reset act once, just before the board is powered. Synthesis removes a reset that is tied to a constant.
module sandgate$preset (input level, output acts);
    wire is_tied;
    assign acts = sandgate$starting && !is_tied;
endmodule
