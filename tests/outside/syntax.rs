//! Verilog that Quartus takes and Verilator would refuse, or would run otherwise than the chip.

use super::{game, sim};

#[test]
fn what_quartus_forgives_is_forgiven() {
    let desk = game(
        "",
        "wire [7:0] sum, twice, kept, seen; wire [2:0] narrow = 3'd5, rand = 4'd18; wire [3:0] both;
         adder #(.STEP(3)) (8'd4, sum);
         adder repeated (.in(8'd1), .out(twice),);
         defparam repeated.STEP = 1, repeated.STEP = 6;
         adder tied (.in(8'd1), .out(8'd0));
         modern modern (.clock(CLOCK_50), .kept);
         reader reader (narrow, seen);
         mixed mixed (CLOCK_50, both);
         reg [7:0] table_of [0:199]; integer i;
         always @(posedge CLOCK_50) for (i = 0; i < 200; i = i + 1) table_of[i] <= i;
         always @(posedge CLOCK_50) if (cycle == 9) $display(\"%0d %0d %0d %0d %0d %0d %0d %0d.\", sum, twice, kept, rand, seen, both, table_of[150], 4294967299);",
    );
    desk.write("game/adder.v", "module adder (in, out,); parameter STEP; input [7:0] in; output [7:0] out; assign out = in + STEP; endmodule");
    desk.write("game/modern.v", "module modern (input logic clock, output logic [7:0] kept); always_ff @(posedge clock) kept++; endmodule");
    desk.write("game/reader.v", "module reader (inout [1:0] in, output [7:0] out); reg [7:0] out; always begin out <= in + 0; end endmodule");
    desk.write("game/mixed.v", "module mixed (input clock, output reg [3:0] n); always @(posedge clock) if (n == 3) n = 0; else n <= n + 1; endmodule");
    desk.edit("game/top.v", ".kept)", ".kept(kept))");
    sim(&desk, "--frames 0").exits(0).says("7 7 9 2 1 1 150 3.");
}

#[test]
fn loops_may_end_early_and_arrays_may_be_chosen() {
    let desk = game(
        "",
        "reg [7:0] first [0:3], second [0:3]; integer i, j; reg found; wire [7:0] last;
         always @(posedge CLOCK_50) begin
             found = 0;
             for (i = 0; i < 4 && !found; i = i + 1) if (first[i] == 0) begin first[i] <= cycle + 1; found = 1; end
             for (j = 3; j >= 0; j = j - 1) if (second[j] == 0) begin second[j] <= cycle + 5; j = 0; end
             if (cycle < 5) $write(\"%0d%0d%0d%0d-%0d \", first[0], first[1], first[2], first[3], last);
         end
         picker picker (.words(cycle[0] ? first : second), .last(last));",
    );
    desk.write(
        "game/picker.sv",
        "module picker (input [7:0] words [0:3], output [7:0] last); assign last = words[3]; endmodule",
    );
    sim(&desk, "--frames 0").exits(0).says("0000-0 1000-0 1200-5 1230-0 1234-5 ");
}

#[test]
fn a_clocks_falling_edges_are_kept_wherever_they_matter() {
    let desk = game(
        "",
        "wire [5:0] made; wire inverted = !made[1]; reg [7:0] direct, through, gated;
         altpll #(.inclk0_input_frequency(20000), .clk0_phase_shift(15000), .clk1_phase_shift(16000), .clk2_phase_shift(17000))
             pll (.inclk(CLOCK_50), .clk(made));
         // Each clock falls a little after an edge of CLOCK_50, and rises a little before the next.
         always @(negedge made[0]) direct <= direct + 1;
         always @(posedge inverted) through <= through + 1;
         always @(posedge CLOCK_50) gated <= gated + made[2];
         always @(posedge CLOCK_50) if (cycle == 9) $display(\"%0d %0d %0d.\", direct, through, gated);",
    );
    sim(&desk, "--frames 0").exits(0).says("8 8 8.");
}

#[test]
fn the_rewrites_keep_what_sound_verilog_means() {
    let desk = game(
        "input [1:0] KEY, inout PS2_CLK,",
        "wire [7:0] bus, sum; wire is_negative; reg [3:0] bits, presses, latched; localparam real SCALE = 1000000000000.0 / 250000000000.0;
         puller low (cycle == 3, PS2_CLK); driver first (cycle[0], 8'd5, bus), second (!cycle[0], 8'd6, bus);
         signs signs (CLOCK_50, , is_negative);
         generate if (1) begin : named
             `INNER (CLOCK_50, sum);
         end endgenerate
         // (* ram_init_file = \"lost.mif\" *)
         reg [7:0] words [0:3];
         always @(posedge CLOCK_50) if (cycle == 0) bits[bits[1:0]] = 1;
         always @(posedge KEY[1] or negedge KEY[0]) if (!KEY[0]) presses <= 0; else if (KEY[1]) presses <= presses + 1;
         always @* case (cycle) 2: latched = 7; default: latched = latched; endcase
         always @(posedge CLOCK_50) if (cycle == 3 || cycle == 4)
             $write(\"%b %0d %b %0d %0d %0d %0d %0d, \", PS2_CLK, bus, is_negative, bits, presses, latched, sum, $rtoi(SCALE));",
    );
    desk.write("game/a.v", "`define INNER inner_syn");
    desk.write("game/driver.v", "module driver (input on, input [7:0] value, output reg [7:0] q); always @* if (on) q <= value; else q <= 8'bz; endmodule");
    desk.write(
        "game/puller.v",
        "module puller (input on, output reg q); always @* q = on ? 1'b0 : 1'bz; endmodule",
    );
    desk.write("game/signs.v", "module signs (clock, q, n); input clock; output signed [7:0] q; reg [7:0] q; output reg n; always @(posedge clock) begin q = -3; n <= q < 0; end endmodule");
    desk.write("game/inner_syn.sv", "module inner_syn (input clock, output [7:0] x); struct packed { logic [7:0] x; } point; assign point.x = 9, x = point.x; endmodule");
    let run = sim(&desk, "--frames 0").exits(0).says("0 5 1 1 0 7 9 4, 1 6 1 1 0 7 9 4, ");
    assert!(!run.stderr.contains("loop") && !run.stderr.contains("two drivers"), "{}", run.stderr);
}

#[test]
fn functions_that_call_each_other_many_times_are_read_quickly() {
    let function =
        |n: u32| format!("function f{n}; input a; f{n} = f{m}(a) ^ f{m}(!a); endfunction\n", m = n - 1);
    let functions = String::from_iter((1..40).map(function));
    // The missing file is found only once the whole design has been read.
    let body = "function f0; input a; f0 = a; endfunction wire deep = f39(x[0]); reg words [0:1]; initial $readmemb(\"lost\", words);";
    sim(&game("", &(functions + body)), "").exits(2).says("the memory's file lost is missing");
}

#[test]
fn blocks_run_as_their_hardware_does() {
    let desk = game(
        "input [1:0] KEY,",
        "reg [7:0] count, copy, same, held, presses, powered, level;
         always @(posedge CLOCK_50) begin count = count + 1; same <= count; end
         always @(posedge CLOCK_50) copy <= count;
         // Neither block's clock ever runs.
         always @(posedge KEY[1] or negedge KEY[0]) if (!KEY[0]) held <= 42; else held <= 1;
         wire is_released = KEY[1] && !VGA_CLK | VGA_CLK;
         always @(posedge is_released) presses <= presses + 1;
         always @(powered) level <= count + powered;
         always @(posedge CLOCK_50) powered <= powered;
         always @(posedge CLOCK_50) if (cycle == 9 || cycle == 1) $display(\"%0d %0d %0d %0d %0d %0d.\", count, same, copy, held, presses, level);",
    );
    desk.write("held.toml", "[[input]]\nframe = 0\nbutton_press = 0");
    sim(&desk, "held.toml --frames 0").exits(0).says("9 9 8 42 0 9.");

    // Only the register that has no first value is random.
    desk.edit("game/top.v", "integer cycle;", "integer cycle = 0;");
    let last_number = |seed: u16| {
        let run = sim(&desk, &format!("held.toml --frames 0 --seed {seed}"));
        run.stderr.lines().next().unwrap().to_owned()
    };
    assert_eq!(last_number(1), last_number(1));
    assert_ne!(last_number(1), last_number(2));
}

#[test]
fn loops_and_second_drivers_fail_a_diff_and_latches_only_a_strict_one() {
    let desk = game(
        "input [0:0] SW, output [1:0] LEDR,",
        "reg kept; always @* if (x[3]) kept = y[0];\nassign LEDR = {1'b0, kept};",
    );
    sim(&desk, "--frames 0 --every 1")
        .exits(0)
        .says("departure: top.v:4: kept is not assigned on every path");
    let diff = |flags: &str| desk.sandgate(&format!("diff --rtl game --board de2 --expect out/sim {flags}"));
    diff("").exits(0);
    diff("--strict").exits(1).says("FAILED  top.v:4: kept");

    desk.edit("game/top.v", "assign LEDR", "always @* kept = x[0];\nassign LEDR");
    diff("").exits(1).says("kept has two drivers");
    desk.edit(
        "game/top.v",
        "always @* kept = x[0];\nassign LEDR = {1'b0",
        "wire ring = !(ring && x[5]);\nassign LEDR = {ring",
    );
    diff("").exits(1).says("top.v:5: ring is in a combinational loop");
    sim(&desk, "").exits(1).says("oscillates: top.v:5: ring is in a combinational loop");
}

#[test]
fn whatever_a_block_assigns_at_once_changes_for_others_after_the_edge() {
    let desk = game("", "writers writers (CLOCK_50, cycle);");
    // Each reader stands both before and after its writer, so that no order of blocks can pass by luck.
    let readers = |end: &str| {
        format!(
            "always @(posedge clock) if (cycle == 3) $display(\"{end} %0d %0d %0d %0d %0d %0d %0d %0d %0d %0d %b %0d.\",
                 ram[0], ram[1], grid[1][2], total, nested, result, state, point.x, row[1], swapped[0], bits, same);"
        )
    };
    desk.write(
        "game/writers.sv",
        format!(
            "module writers (input clock, input [31:0] cycle);
             typedef enum logic [2:0] {{A, B, C, D, E}} state_t; state_t state; struct packed {{ logic [7:0] x, y; }} point;
             reg [7:0] ram [0:65535], grid [0:1][1:3], row [0:1], swapped [0:1], total, nested, result, same, seed;
             reg [1:0] bits; integer i;
             task inner; nested = nested + 2; endtask
             task add (input [7:0] step, output [7:0] sum); total = total + step; inner; sum = total + 1; endtask
             function [7:0] doubled (input unused); doubled = 2 * seed; endfunction
             initial begin inner; swapped[1] = 9; end
             {}
             always @(posedge clock) begin ram[0] = ram[0] + 1; ram[0][7:4] = 1; seed = seed + 1; same <= ram[0] + doubled(0); end
             always @(posedge clock) ram[1] = ram[0];
             always @(posedge clock) for (i = 1; i < 4 && cycle < 9; i = i + 1) begin grid[1][i] = grid[1][i] + 1; grid[1][i] += i; end
             always @(posedge clock) begin add(5, result); state = state_t'(state + 1); point.x = point.x + 4; end
             always @(posedge clock) begin row = '{{8'd0, cycle[7:0]}}; {{swapped[0], swapped[1]}} = {{swapped[1], swapped[0]}}; end
             for (genvar n = 0; n < 2; n++) always @(posedge clock) bits[n] = cycle[n];
             {}
             endmodule",
            readers("first"),
            readers("last")
        ),
    );
    let seen = "19 18 9 15 8 16 3 12 2 9 10 25.";
    let run = sim(&desk, "--frames 0").exits(0).says(&format!("first {seen}")).says(&format!("last {seen}"));
    assert!(!run.stderr.contains("writers.sv"), "{}", run.stderr);
}

#[test]
fn arrays_tasks_and_blocks_of_every_shape_are_rewritten_soundly() {
    let desk = game("", "shapes shapes (CLOCK_50, cycle);");
    desk.write(
        "game/shapes.sv",
        "module shapes (input clock, input [31:0] cycle);
         reg [7:0] x [0:3], filled [0:7], counted [0:7], pushed [0:3], pipe [0:3], chosen, summed, passed; reg [1:0] top; integer i, j;
         typedef struct packed { logic [7:0] x, y; } point_t; point_t points [0:1];
         typedef enum logic {IDLE, BUSY} state_t;
         task choose (input state_t state, output logic [7:0] y); y = cycle + state; endtask
         task add (input [7:0] a, input [7:0] b, c, output [7:0] sum); sum = a + b + c; endtask
         always @(posedge clock) if (cycle == 3) $display(\"%0d %0d%0d %0d %0d%0d %0d %0d %0d %0d %0d.\",
             x[0], filled[1], filled[2], counted[7], pushed[2], pushed[3], pipe[2], points[1].x, chosen, summed, passed);
         always @(posedge clock) begin x[0] = x[0] + 1; points[1].x = points[1].x + 2; end
         always @(posedge clock) for (i = 0; i < cycle[2:0]; i = i + 1) filled[i] = 5;
         always @(posedge clock) begin j = 0; while (j < 8) begin counted[j] = counted[j] + j; j = j + 1; end end
         always @(posedge clock) pushed[top++] = 9;
         always @(posedge clock) begin pipe[2:3] = pipe[0:1]; pipe[0] = cycle; end
         always @(posedge clock) begin choose(BUSY, chosen); add(1, 2, cycle, summed); end
         generate if (1) always @(posedge clock) passed <= cycle; else always @* passed = 0; endgenerate
         endmodule",
    );
    sim(&desk, "--frames 0").exits(0).says("3 50 21 90 1 6 3 5 2.");
}

#[test]
fn registers_power_up_at_their_reset_values_unless_the_reset_is_tied_off() {
    let desk = game(
        "input [1:0] KEY,",
        "wire [7:0] wired, tied, generated; wire never = 1; reg [7:0] overruled = 3, other, both, synchronous;
         counter first (CLOCK_50, KEY[0], wired), second (CLOCK_50, never, tied);
         generate if (1) counter third (CLOCK_50, 1'b1, generated); endgenerate
         always @(posedge CLOCK_50 or negedge KEY[0]) if (!KEY[0]) overruled = 20; else other <= other + 1;
         wire clear = !KEY[0], set = !KEY[1];
         generate if (1) always @(posedge set, posedge clear, posedge CLOCK_50) if (clear) both <= 6; else if (set) both <= 7; endgenerate
         always @(posedge CLOCK_50) if (!KEY[0]) synchronous <= 9;
         always @(posedge CLOCK_50) if (cycle == 2) $display(\"%0d %0d %0d %0d %0d %0d %0d.\", wired, tied, generated, overruled, other, both, synchronous);",
    );
    desk.write(
        "game/counter.v",
        "module counter (input clock, reset_n, output reg [7:0] n);
         always @(posedge clock or negedge reset_n) if (reset_n) n <= n + 1; else n <= 100; endmodule",
    );
    sim(&desk, "--frames 0").exits(0).says("102 2 2 20 2 6 0.");
    desk.write("set.toml", "[[input]]\nframe = 0\nbutton_press = 1");
    sim(&desk, "set.toml --frames 0").exits(0).says("102 2 2 20 2 7 0.");
}
