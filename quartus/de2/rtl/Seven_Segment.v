// Drives one 7-segment display.
module Seven_Segment (
    input  wire       clock,
    input  wire       refresh,
    // 0 to 15 are the hex digits, 16 is P, 17 is a dash and the rest are dark.
    input  wire [4:0] glyph,
    // A segment lights on 0.
    output reg  [6:0] segments_n
);

    always @(posedge clock) begin
        if (refresh) begin
            segments_n <= 7'h7f;
            case (glyph)
                5'd0: segments_n <= 7'h40;
                5'd1: segments_n <= 7'h79;
                5'd2: segments_n <= 7'h24;
                5'd3: segments_n <= 7'h30;
                5'd4: segments_n <= 7'h19;
                5'd5: segments_n <= 7'h12;
                5'd6: segments_n <= 7'd2;
                5'd7: segments_n <= 7'h78;
                5'd8: segments_n <= 7'd0;
                5'd9: segments_n <= 7'h10;
                5'd10: segments_n <= 7'd8;
                5'd11: segments_n <= 7'd3;
                5'd12: segments_n <= 7'h46;
                5'd13: segments_n <= 7'h21;
                5'd14: segments_n <= 7'd6;
                5'd15: segments_n <= 7'h0e;
                5'd16: segments_n <= 7'h0c;
                5'd17: segments_n <= 7'h3f;
                default: ;
            endcase
        end
    end

endmodule
