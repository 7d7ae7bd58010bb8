// Shares one asynchronous SRAM among three rows. In each VGA line it fetches one row, reads another to
// show, and stores a third, a block of each per phase. Reads use one bank and writes the other.
//
// Every access lasts at least two cycles, the bus rests for a cycle whenever it turns round, and every pin
// is a register. An address is {bank, row, word}. The pins follow `cycle` by one cycle.
module SRAM_Controller (
    input  wire        clock,
    // Must end together with the VGA controller's, which keeps phases in step with lines.
    input  wire        reset,
    // Swaps the banks.
    input  wire        new_frame,
    // The rows for this line. One past the bottom of the screen is skipped.
    input  wire [9:0]  fetch_row,
    input  wire [9:0]  show_row,
    input  wire [9:0]  store_row,
    // This phase's block, from the left.
    output reg  [7:0]  block,
    output reg  [15:0] read_data,
    // `read_data` is the fetched row's block.
    output reg         fetched,
    // `read_data` is the shown row's block.
    output reg         shown,
    // Asks for `store_data`, from the next cycle to the end of the phase.
    output reg         request,
    input  wire [15:0] store_data,
    output reg  [17:0] address,
    output reg         oe_n,
    output reg         we_n,
    inout  wire [15:0] dq
);

    localparam [7:0] LAST_PHASE = 8'hc7;
    localparam [9:0] ROWS = 10'd480;
    localparam [7:0] WORD_STEP = 8'd1;

    reg  [4:0] cycle;
    reg  [7:0] first_word;
    reg  in_row;
    reg  read_bank;
    reg  drive;
    reg  [15:0] dq_out;
    reg  [15:0] dq_in;
    wire [15:0] buffer_read_data;

    assign dq = (drive) ? (dq_out) : 16'bz;
    assign buffer_read_data = dq;

    always @(posedge clock) begin
        dq_in <= buffer_read_data;
        cycle <= cycle + 5'd1;
        fetched <= 1'b0;
        shown <= 1'b0;
        request <= 1'b0;
        case (cycle)
            5'd0: begin
                // Read a word of the fetched row.
                oe_n <= !(in_row && fetch_row < ROWS);
                address <= {read_bank, fetch_row[8:0], first_word};
            end
            5'd1: request <= in_row;
            5'd2: begin
                // Read a word of the shown row.
                oe_n <= !(in_row && show_row < ROWS);
                address <= {read_bank, show_row[8:0], first_word};
            end
            5'd3: begin
                // Take in the word that was addressed three cycles ago.
                read_data <= dq_in;
                fetched <= in_row;
            end
            5'd4: begin
                // Let the SRAM release the bus.
                oe_n <= 1'b1;
                address <= {!read_bank, store_row[8:0], first_word};
            end
            5'd5: begin
                // Take in the word that was addressed three cycles ago.
                read_data <= dq_in;
                shown <= in_row;
                // Write a word of the stored row.
                dq_out <= store_data;
                drive <= in_row && store_row < ROWS;
                we_n <= !(in_row && store_row < ROWS);
            end
            5'd6: begin
                // End the write while its address and data stand still.
                we_n <= 1'b1;
            end
            5'd7: begin
                // Release the bus and move on to the next block.
                drive <= 1'b0;
                cycle <= 5'd0;
                block <= block + 8'd1;
                first_word <= first_word + WORD_STEP;
                in_row <= block < 8'h9f;
                if (block == LAST_PHASE) begin
                    block <= 8'd0;
                    first_word <= 8'd0;
                    in_row <= 1'b1;
                end
            end
            default: ;
        endcase
        if (new_frame) read_bank <= !read_bank;
        if (reset) begin
            cycle <= 5'd0;
            block <= 8'd0;
            first_word <= 8'd0;
            in_row <= 1'b1;
            read_bank <= 1'b0;
            address <= 18'd0;
            oe_n <= 1'b1;
            we_n <= 1'b1;
            drive <= 1'b0;
        end
    end

endmodule
