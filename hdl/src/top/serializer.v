// The symbols change five of this clock's cycles apart, first as `running` rises. No tool times the paths between the
// two clocks, so the symbols are taken two to three cycles after a change: as far from both changes as can be.
reg [1:0] running_sync = 2'b00;
reg [4:0] turn = 5'b00001;

always @(posedge fast_clock) begin
    running_sync <= {running_sync[0], running};
    turn <= running_sync[1] ? {turn[3:0], turn[4]} : 5'b00001;
end

wire [39:0] symbols = {10'b00000_11111, red, green, blue};

genvar pair;
generate
    for (pair = 0; pair < 4; pair = pair + 1) begin : each_pair
        reg [9:0] unsent;
        always @(posedge fast_clock) unsent <= turn[0] ? symbols[10 * pair +: 10] : unsent >> 2;
        ODDRX1F both_edges (.SCLK(fast_clock), .RST(1'b0), .D0(unsent[0]), .D1(unsent[1]), .Q(pairs[pair]));
    end
endgenerate
