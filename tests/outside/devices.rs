//! The keyboard, the mouse, the terminal, the memories and the window.

use super::{game, sim};
use crate::play::{User, play};

/// It prints each byte from the PS/2 socket. It answers a mouse's power-up bytes with F4, and echoes the serial line.
const LISTENER: &str = "
    reg [10:0] bits; reg [3:0] count; reg [9:0] command = 10'h3ff; integer asked_at = -1000000; reg is_sending;
    wire holds_clock = cycle - asked_at < 6000;
    assign PS2_CLK = holds_clock ? 1'b0 : 1'bz;
    assign PS2_DAT = is_sending && cycle - asked_at > 5500 && !command[0] ? 1'b0 : 1'bz;
    reg [1:0] clocks;
    always @(posedge CLOCK_50) begin
        clocks <= {clocks[0], PS2_CLK || holds_clock};
        if (clocks == 2'b10) {bits, count, command} <= {PS2_DAT, bits[10:1], count + 1'b1, 1'b1, command[9:1]};
        if (count == 11 && PS2_CLK && clocks == 2'b11) begin
            {count, is_sending} <= 0;
            if (!is_sending) $write(\"%h \", bits[8:1]);
            if (!is_sending && bits[8:1] == 0 && asked_at < 0) {asked_at, is_sending, command} <= {cycle, 1'b1, 1'b0, 8'hf4, 1'b0};
        end
    end
    assign UART_TXD = UART_RXD, LEDR = {SW[17], ~KEY[3]}, VGA_R = 10'h3ff;";
const PORTS: &str = "inout PS2_CLK, PS2_DAT, input UART_RXD, input [17:0] SW, input [3:0] KEY, output UART_TXD, output [1:0] LEDR, output [9:0] VGA_R,";

#[test]
fn a_scene_types_moves_the_mouse_and_uses_the_serial_line() {
    let desk = game(PORTS, LISTENER);
    desk.write("keys.toml", "frames = 3\n[[input]]\ntap = 'left'\nserial = 'Hello'");
    for baud in ["", "--baud 2400"] {
        let run = sim(&desk, &format!("keys.toml {baud}")).exits(0);
        assert_eq!(
            (run.stderr.as_str(), desk.read("out/sim/serial.txt").as_str()),
            ("e0 6b e0 f0 6b ", "Hello")
        );
    }
    desk.write("mouse.toml", "frames = 3\n[[input]]\nmouse = [5, 2]\n[[input]]\nframe = 2\nmouse_press = 1");
    assert_eq!(sim(&desk, "mouse.toml").exits(0).stderr, "aa 00 fa 28 05 fe 0a 00 00 ");
    desk.write("sand.toml", "rules = 'pyro'");
    sim(&desk, "sand.toml").exits(2).says("sand.toml:1");
}

#[test]
fn what_is_played_in_the_window_replays() {
    let desk = game(PORTS, LISTENER);
    play(&desk, "--rtl @game --board de2 --record @run.toml", |user| {
        let lights = |user: &mut User, leds| {
            user.wait("the LEDs", |status| status.game.as_ref().unwrap().levels.leds == leds)
        };
        user.act("a hold F1");
        user.click("SW17");
        lights(user, 0b11);
        assert!(user.is_on("LEDR0") && user.is_on("LEDR1") && !user.is_on("LEDR2") && user.is_on("KEY3"));
        user.act("release F1");
        lights(user, 0b10);
        assert!(user.status().game.unwrap().screen.is_ok());
    });
    sim(&desk, "run.toml").exits(0).says("1c f0 1c").says("LEDR is 000000000000000010");
}

/// With all of its optimisations, Verilator 5.006 loses the carry of every pair but the first.
#[test]
fn a_count_of_masked_bits_is_right() {
    let desk = game(
        "",
        "wire [7:0] bits = (cycle[7:0] | 8'd28) & 8'd15;
         wire [3:0] count = {2'd0, bits[0] && bits[1], bits[0] != bits[1]} + {2'd0, bits[2] && bits[3], bits[2] != bits[3]};
         always @(posedge CLOCK_50) if (cycle < 4) $write(\"%0d \", count);",
    );
    sim(&desk, "--frames 0").exits(0).says("2 3 3 4 ");
}

#[test]
fn the_sram_takes_a_sweep_with_we_n_held_low() {
    let desk = game(
        "output [17:0] SRAM_ADDR, inout [15:0] SRAM_DQ, output SRAM_WE_N, SRAM_OE_N, SRAM_CE_N, SRAM_UB_N, SRAM_LB_N,",
        "assign {SRAM_ADDR, SRAM_WE_N, SRAM_OE_N, SRAM_CE_N} = {16'd0, cycle[1:0], cycle >= 6, 2'b00};
         assign {SRAM_UB_N, SRAM_LB_N} = {cycle == 4, cycle == 5};
         assign SRAM_DQ = SRAM_WE_N ? 16'bz : 16'h1111 * (cycle + 1);
         always @(posedge CLOCK_50) if (cycle >= 8 && cycle < 12) $write(\"%h \", SRAM_DQ);",
    );
    sim(&desk, "--frames 0")
        .exits(0)
        .says("1155 6622 3333 4444 ")
        .says("SRAM: the address moved while WE_N was low");
}

#[test]
fn the_sdram_has_each_latency_and_wraps_its_bursts() {
    let desk = game(
        "input [0:0] SW, output [11:0] DRAM_ADDR, inout [15:0] DRAM_DQ, output DRAM_CLK, DRAM_RAS_N, DRAM_CAS_N, DRAM_WE_N, DRAM_LDQM,",
        "wire [5:0] early;
         altpll #(.inclk0_input_frequency(20000), .clk0_phase_shift(\"-3000\")) pll (.inclk({1'b0, CLOCK_50}), .clk(early));
         assign DRAM_CLK = early[0], DRAM_LDQM = cycle == 9;
         // It sets bursts of four, opens a row, writes from column 4, reads from column 6, and reads the closed row.
         assign {DRAM_RAS_N, DRAM_CAS_N, DRAM_WE_N, DRAM_ADDR} = cycle == 2 ? {3'b000, 7'd1, SW, 4'd2} : cycle == 5 ? {3'b011, 12'd77}
             : cycle == 8 ? {3'b100, 12'd4} : cycle == 14 ? {3'b101, 12'h406} : cycle == 30 ? {3'b101, 12'd0} : {3'b111, 12'd0};
         assign DRAM_DQ = cycle >= 8 && cycle < 12 ? 16'h1111 * (cycle - 7) : 16'bz;
         always @(posedge CLOCK_50) if (cycle >= 15 && cycle < 22) $write(\"%h \", DRAM_DQ);",
    );
    sim(&desk, "--frames 0")
        .exits(0)
        .says("ffff 3333 4444 1111 2200 ffff ffff ")
        .says("in a bank with no open row");
    desk.write("three.toml", "[[input]]\nframe = 0\nswitch_up = 0");
    sim(&desk, "three.toml --frames 0").exits(0).says("ffff ffff 3333 4444 1111 2200 ffff ");
}
