// Makes the 50.4 MHz system clock. It is the only vendor primitive; simulators swap this file.
module VGA_PLL (
    input  wire inclk0,
    output wire c0,
    output wire locked
);

    wire [5:0] clocks;
    assign c0 = clocks[0];
    wire unused = &{1'b0, clocks[5:1]};

    altpll #(
        .intended_device_family("Cyclone II"),
        .lpm_type("altpll"),
        .operation_mode("NORMAL"),
        .compensate_clock("CLK0"),
        .inclk0_input_frequency(37037),
        .clk0_multiply_by(28),
        .clk0_divide_by(15),
        .clk0_duty_cycle(50),
        .clk0_phase_shift("0"),
        .width_clock(6),
        .port_inclk0("PORT_USED"),
        .port_clk0("PORT_USED"),
        .port_locked("PORT_USED")
    ) altpll_component (
        .inclk({1'b0, inclk0}),
        .clk(clocks),
        .locked(locked)
    );

endmodule
