//! Drivers, levels, loops and latches.

use super::*;

#[test]
fn a_net_needs_one_driver_and_a_level() {
    let hazards = "reg held, deaf, early, full; wire loose; wire [1:0] pair; assign pair[0] = running;
        always @* if (locked) held = running;
        always @(locked) deaf = locked ^ running;
        always @(posedge clock) early = running;
        always @* case (locked_sync) 0, 1: full = 0; 2: full = 1; 3: full = running; endcase
        (* parallel_case *) wire lucky = $random; // synthesis full_case
        assign reset = held ^ deaf ^ early ^ full ^ lucky ^ loose ^ (^pair);";
    let (top, nothing) = ("DE2_TOP", (POWER, END, ""));
    let cases = [
        ((top, "assign SRAM_CE_N", "assign SRAM_CE_N = 1'b0; assign SRAM_CE_N"), "SRAM_CE_N has two drivers"),
        ((top, "assign SRAM_UB_N = 1'b0;", ""), "SRAM_UB_N has no driver"),
        ((top, "SRAM_LB_N = 1'b0", "SRAM_LB_N = KEY[0] ? 1'b0 : 1'bz"), "SRAM_LB_N is given z"),
        ((top, "VGA_SYNC = 1'b0", "VGA_SYNC = 1'bx"), "DE2_TOP.v:48: VGA_SYNC is given x"),
        ((top, "endmodule", "assign LEDR[3] = 1'b0; endmodule"), "LEDR[3] has two drivers"),
        ((top, "endmodule", "assign SRAM_DQ[5] = 1'bz; endmodule"), "SRAM_DQ[5] has two drivers"),
        ((top, ".uart_rx(UART_RXD)", ".uart_rx()"), "game.uart_rx has no driver"),
        ((top, "TD_RESET = 1'b1", "TD_RESET = game.locked"), "locked belongs to another instance"),
        (
            (POWER, "endmodule", "always @(posedge clock) running <= 1; endmodule"),
            "power.running has two drivers",
        ),
        ((POWER, "assign reset = !running;", hazards), "power.held is not assigned on every path"),
        (nothing, "reads game.shell.power.running but does not wait"),
        (nothing, "assigns game.shell.power.early with `=`"),
        (nothing, "power.lucky depends on a system task"),
        (nothing, "power.loose has no driver"),
        (nothing, "power.pair[1] has no driver"),
        (nothing, "the attribute `parallel_case`"),
        (nothing, "the directive `full_case`"),
        (("Row_RAM", "data <= ~words[read_address]", "data <= 0"), "Row_RAM.v: with `no_rw_check`"),
    ];
    let project = project("classic", "de2");
    assert_found(&project, &cases);
    assert!(!open(&project, &cases.map(|(edit, _)| edit)).faults.concat().contains("power.full"));
    assert_found(
        &project,
        &[
            ((top, "[9:0]  VGA_R", "[0:9]  VGA_R"), "the port VGA_R to be Output [9:0]"),
            ((top, "module DE2_TOP (", "module DE2_TOP (input wire extra,"), "extra has no pin"),
            ((top, "TD_RESET = 1'b1", "TD_RESET = !extra"), "the design reads extra"),
        ],
    );
}

#[test]
fn logic_that_a_simulator_alone_would_settle_is_refused() {
    let project = project("classic", "de2");
    let (reset, looped) = ("assign reset = !running;", "is in a combinational loop");
    let with = |text| (POWER, reset, text);
    assert_found(
        &project,
        &[
            (
                with(
                    "reg held, spare, mixed, told; wire a, b; assign a = running ? b : locked; assign b = a & running;
                    always @* begin spare = locked; if (locked) held = running; else held = held; end
                    always @(posedge clock or locked) mixed <= running;
                    initial told = $test$plusargs(\"mine\");
                    assign reset = a ^ held ^ spare ^ mixed ^ told;",
                ),
                looped,
            ),
            ((POWER, END, ""), "power.held is not assigned on every path"),
            ((POWER, END, ""), "waits for an edge and also for a level"),
            ((POWER, END, ""), "power.told depends on a system task"),
        ],
    );
    assert_each_found(
        &project,
        &[
            (with("wire a, b; assign a = b; assign b = a; assign reset = !running || a;"), looped),
            (
                with(
                    "reg a, b, other; wire back = b && locked;
                    always @* begin a = 1'b0; other = locked; if (back) a = running; b = a; end
                    assign reset = a ^ other;",
                ),
                looped,
            ),
            (with("assign reset = !running || locked_sync[2];"), "Reset_Delay.v:"),
            (with("reg a; assign a = !running; assign reset = a;"), "Reset_Delay.v"),
            ((POWER, "locked_for <= 12'd0", "locked_for <= '0"), "'0` is SystemVerilog"),
            (
                ("Sand_Game", ".pins_locked(locked)", ".pins_locked(1'b1)"),
                "power.locked must wait for the PLL",
            ),
            (("Row_RAM", "if (write && read &&", "if (1'b0 && read &&"), "Row_RAM.v: with `no_rw_check`"),
        ],
    );
    let carries =
        "wire [2:0] carry; assign carry = {carry[1:0] & locked_sync, running}; assign reset = !carry[2];";
    assert_sound(&project, &[with(carries)]);
    let reused = "reg step, first, second; wire back = first && locked;
        always @* begin step = running; first = step; step = back; second = step; end assign reset = !second;";
    assert_sound(&project, &[with(reused)]);
}

#[test]
#[ignore = "make test-slow"]
fn slow_faults_are_found_in_each_design_on_each_board() {
    for design in crate::HARDWARE {
        for board in ["de2", "de2-115", "de10-lite", "de1-soc", "ulx3s"] {
            assert_common_faults_are_found(&project(design, board));
        }
    }
}

#[test]
fn a_module_is_checked_whatever_its_name() {
    for name in ["two__lines", "dollar$"] {
        let module = format!("module {name} (output q); assign q = 1'b0; assign q = 1'b1; endmodule");
        let instance = format!("wire odd; {name} strange (odd);\nendmodule\n{module}");
        assert_found(
            &project("classic", "de2"),
            &[((POWER, "endmodule", &instance), "strange.q has two drivers")],
        );
    }
}
