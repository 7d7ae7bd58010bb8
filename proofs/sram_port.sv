// Whatever the design and the link ask for, the SRAM's pins rest in a reset.
module sram_port (input wire clock);

    wire reset = $anyseq;
    wire oe_n, we_n;
    SRAM_Port port (.clock(clock), .reset(reset), .pins_oe_n(oe_n), .pins_we_n(we_n));
    (* hierconn *) wire \port.access_last_drive ;

    // WE_N follows half a cycle late.
    reg [1:0] was_reset = 0;
    always @(posedge clock) was_reset <= {was_reset[0], reset};

    always @* begin
        if (&was_reset) rests: assert (oe_n && we_n && !\port.access_last_drive );

        it_is_reset: cover (&was_reset);
    end

endmodule
