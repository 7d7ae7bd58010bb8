//! PLLs, and the clocks that they make.

use super::*;

#[test]
fn the_clocks_of_an_altera_board_are_worked_out_and_followed() {
    let (project, top) = (project("momentum", "de2-115"), "DE2_115_TOP");
    assert_eq!(project.board().top, top);
    assert_common_faults_are_found(&project);
    assert_found(
        &project,
        &[
            ((top, ".early_0(DRAM_CLK)", ".early_0()"), "DRAM_CLK must carry the SDRAM's clock"),
            ((top, "endmodule", "assign DRAM_CLK = pll_c0; endmodule"), "leads by 0.00 ns, and not 3.00"),
            ((top, "DRAM_CS_N = 1'b0", "DRAM_CS_N = CLOCK_50 & KEY[0]"), "CLOCK_50 is used as data"),
            ((top, ".locked(pll_locked),", ".locked(1'b1),"), "game.locked must wait for the PLL"),
            ((POWER, "@(posedge clock)", "@(posedge gated)"), "game.shell.power.gated is made by logic"),
            (
                (POWER, "assign reset", "wire gated = clock & locked; assign reset"),
                "power.clock is used as data",
            ),
        ],
    );
    assert_each_found(
        &project,
        &[
            ((PLL, "\"-3000\"", "\"3000\""), "leads by -3.00 ns"),
            ((PLL, "frequency(20000)", "frequency(37037)"), "inclk0_input_frequency must be 20000"),
            ((PLL, ".locked(locked)", ".areset(1'b1), .locked(locked)"), "areset must be tied to 0"),
            ((PLL, ".lpm_type", ".m(3), .lpm_type"), "VGA_PLL.v makes no clock that can be checked"),
            ((PLL, ALL, ""), "VGA_PLL.v makes no clock that can be checked"),
            ((top, ".inclk0(CLOCK_50)", ".inclk0(KEY[0])"), "must come straight from CLOCK_50"),
        ],
    );
    assert_sound(
        &project,
        &[
            (PLL, "clk0_multiply_by(", "clk0_multiply_by(2 * "),
            (PLL, "clk0_divide_by(", "clk0_divide_by(2 * "),
        ],
    );
}

#[test]
fn the_clocks_of_a_cyclone_v_are_worked_out_and_followed() {
    let project = project("classic", "de1-soc");
    assert_common_faults_are_found(&project);
    assert_each_found(
        &project,
        &[
            ((PLL, "17361 ps", "2480 ps"), "leads by 17.36 ns, and not 2.48"),
            ((PLL, "50.0 MHz", "27.0 MHz"), "reference_clock_frequency must be 50 MHz"),
            ((PLL, "\"normal\"", "\"direct\""), "operation_mode must be normal"),
            ((PLL, ".rst(1'b0)", ".rst(1'b1)"), "rst must be tied to 0"),
            ((PLL, "{early_0, c0}", "{c0, early_0}"), "c0 must be the system's clock"),
            ((QSF, "MODE NORMAL", "MODE DIRECT"), "PLL_COMPENSATION_MODE is DIRECT"),
        ],
    );
    assert_sound(&project, &[(PLL, "17361 ps", "-2480 ps")]);
}

#[test]
fn the_clocks_of_an_ecp5_are_worked_out_and_followed() {
    let (project, top) = (project("classic", "ulx3s"), "ULX3S_TOP");
    assert_common_faults_are_found(&project);
    assert_found(
        &project,
        &[
            ((top, ".fast_clock(pll_fast)", ".fast_clock(pll_c0)"), "must run on the DVI serializer's clock"),
            ((top, ".early_0(sdram_clk)", ".early_0()"), "sdram_clk must carry the SDRAM's clock"),
            (
                (top, "assign sdram_csn = 1'b0;", "`ifndef YOSYS\nassign sdram_csn = 1'b0;\n`endif"),
                "sdram_csn has no",
            ),
            (FILLED_FIRST, "the tools differ on game.automaton.painter.circle.words"),
        ],
    );
    assert_found(
        &project,
        &[
            ((PLL, "CLKOS2_CPHASE(7)", "CLKOS2_CPHASE(9)"), "leads by -1.00 ns"),
            ((PLL, "CLKOS3_DIV(4)", "CLKOS3_DIV(5)"), "give 100.000 MHz, and not 125.000"),
            (
                (PLL, "CLKOS_ENABLE(\"ENABLED\")", "CLKOS_ENABLE(\"DISABLED\")"),
                "CLKOS_ENABLE must be ENABLED",
            ),
            ((PLL, ".LOCK(locked)", ".LOCK()"), "`locked` must come straight from the PLL's LOCK"),
            ((PLL, "\"12\"", "\"1\""), "ICP_CURRENT"),
        ],
    );
    assert_each_found(
        &project,
        &[
            ((PLL, "CLKOP_DIV(20)", "CLKOP_DIV(10)"), "a VCO of 250.0 MHz"),
            ((PLL, "    EHXPLLL #(", "    wire spare; EHXPLLL #("), "needs the attribute ICP_CURRENT"),
            ((PLL, ".D0(1'b1), .D1(1'b0)", ".D0(1'b0), .D1(1'b1)"), "D0 must be tied to 1"),
        ],
    );
}
