//! The stand-ins for the vendor's parts. The expected values are worked out by hand from the vendor's guides.

use super::{game, sim};
use crate::common::{Desk, Run};

/// Runs a body in which `show` prints its arguments just before each of the first twelve edges of CLOCK_50.
fn trace(desk: &Desk, body: &str, shown: &[&str]) -> Run {
    let prints = shown.iter().map(|name| format!("$display(\"{name}@%0d\", {name});"));
    let prints =
        format!("always @(posedge CLOCK_50) if (cycle < 12) begin {} end", String::from_iter(prints));
    desk.write(
        "game/top.v",
        game("", &format!("wire clock = CLOCK_50;\n{body}\n{prints}")).read("game/top.v"),
    );
    sim(desk, "--frames 0").exits(0)
}

fn values(run: &Run, name: &str) -> String {
    Vec::from_iter(run.stderr.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix('@'))).join(" ")
}

#[track_caller]
fn assert_traces(desk: &Desk, body: &str, expected: &[(&str, &str)]) {
    let run = trace(desk, body, &Vec::from_iter(expected.iter().map(|(name, _)| *name)));
    let found = Vec::from_iter(expected.iter().map(|(name, _)| (*name, values(&run, name))));
    assert_eq!(Vec::from_iter(found.iter().map(|(name, values)| (*name, values.as_str()))), expected);
}

#[test]
fn plls_run_at_their_true_ratios_and_phases() {
    let desk = game(
        "input CLOCK_27,",
        "wire [5:0] a; wire [1:0] b; wire locked; reg stop = 0, was_locked; integer n0, n1, n2, n3, high, sampled;
         altpll #(.inclk0_input_frequency(37037), .clk0_multiply_by(14), .clk0_divide_by(15), .clk1_multiply_by(4),
             .clk2_multiply_by(30), .port_clk2(\"PORT_USED\")) first (.inclk({1'b0, CLOCK_27}), .areset(stop), .clk(a), .locked(locked), .scanclk(1'b0), .fbout());
         altera_pll #(.reference_clock_frequency(\"50.0 MHz\"), .number_of_clocks(2), .output_clock_frequency0(\"65.000000 MHz\"),
             .output_clock_frequency1(\"50 MHz\"), .phase_shift1(\"-3000 ps\"), .duty_cycle1(20)) second (.refclk(CLOCK_50), .rst(1'b0), .outclk(b));
         always @(posedge a[0]) n0 <= n0 + 1;
         always @(posedge a[1]) n1 <= n1 + 1;
         always @(posedge b[0]) n2 <= n2 + 1;
         always @(posedge VGA_CLK) n3 <= n3 + 1;
         always @(negedge CLOCK_50) high <= high + b[1];
         always @(posedge CLOCK_50) begin
             sampled <= sampled + b[1];
             if (cycle == 10) was_locked <= locked;
             if (cycle == 50000) $display(\"%0d %0d %0d %0d %0d %0d %b%b.\", n0, n1, n2, n3, sampled, high, was_locked, locked);
             if (cycle == 50000) stop <= 1;
             if (cycle == 60000) $display(\"stopped at %0d, %b.\", n0, locked);
         end",
    );
    sim(&desk, "--frames 0")
        .exits(0)
        .says("25200 108000 65000 25000 49999 0 01.")
        .says("stopped at 25201, 0.");
}

#[test]
fn memories_read_and_write_in_the_right_cycles() {
    let desk = game("", "");
    desk.write("game/words.hex", ":0400000005060708E2\n:00000001FF\n");
    desk.write("game/words.mif", "CONTENT BEGIN 0 : 1234 5678; END;");
    desk.write("game/words.txt", "11\n101\n");
    let body = "
        wire [7:0] rom, late, single, old, mixed, other, narrow, lpm; wire [15:0] bytes; wire [1:0] at = cycle; wire [7:0] data = cycle + 10;
        altsyncram #(.operation_mode(\"ROM\"), .width_a(8), .widthad_a(2), .init_file(\"words.hex\")) a (.clock0(clock), .address_a(at), .q_a(rom));
        altsyncram #(.operation_mode(\"ROM\"), .width_a(8), .widthad_a(2), .init_file(\"words.hex\"), .outdata_reg_a(\"CLOCK0\"), .outdata_aclr_a(\"CLEAR0\"))
            b (.clock0(clock), .clocken0(cycle != 3), .aclr0(cycle == 8), .address_a(at), .q_a(late));
        altsyncram #(.operation_mode(\"SINGLE_PORT\"), .width_a(8), .widthad_a(2)) c (.clock0(clock), .address_a(at), .data_a(data), .wren_a(cycle < 6), .q_a(single));
        altsyncram #(.operation_mode(\"SINGLE_PORT\"), .width_a(8), .widthad_a(2), .read_during_write_mode_port_a(\"OLD_DATA\"))
            d (.clock0(clock), .address_a(at), .data_a(data), .wren_a(cycle < 6), .q_a(old));
        altsyncram #(.operation_mode(\"DUAL_PORT\"), .width_a(8), .widthad_a(2), .width_b(8), .widthad_b(2), .address_reg_b(\"CLOCK0\"))
            e (.clock0(clock), .address_a(at), .data_a(data), .wren_a(1'b1), .address_b(2'd1), .rden_b(cycle != 6), .q_b(mixed));
        altsyncram #(.width_a(8), .widthad_a(2), .width_b(8), .widthad_b(2))
            f (.clock0(clock), .clock1(!clock), .address_a(2'd2), .q_a(other), .address_b(at), .data_b(data), .wren_b(1'b1));
        altsyncram #(.width_a(16), .widthad_a(1), .width_byteena_a(2), .width_b(8), .widthad_b(2), .address_reg_b(\"CLOCK0\"), .init_file(\"words.mif\"))
            g (.clock0(clock), .address_a(1'b0), .data_a(16'h0102), .wren_a(cycle == 5), .byteena_a(2'b10), .q_a(bytes), .address_b(at), .q_b(narrow));
        lpm_rom #(.lpm_width(8), .lpm_widthad(2), .lpm_file(\"words.hex\"), .lpm_outdata(\"UNREGISTERED\")) h (.inclock(clock), .address(at), .q(lpm));
        (* ram_init_file = \"words.hex\" *) reg [7:0] marked [0:3];
        reg [7:0] noted [0:3] /* synthesis ram_init_file = \"words.hex\" */;
        reg [2:0] loaded [0:3]; initial $readmemb(\"../elsewhere/WORDS.txt\", loaded, 0, 3);
        wire [7:0] inferred = marked[at] + noted[at] + loaded[at];";
    let expected = [
        ("rom", "0 5 6 7 8 5 6 7 8 5 6 7"),
        ("late", "0 0 5 6 6 7 5 6 0 0 5 6"),
        ("single", "0 10 11 12 13 14 15 12 13 14 15 12"),
        ("old", "0 0 0 0 0 10 11 12 13 14 15 12"),
        ("mixed", "0 0 0 11 11 11 11 11 15 15 15 19"),
        ("other", "0 0 0 12 12 12 12 16 16 16 16 20"),
        ("narrow", "0 52 18 120 86 52 18 120 86 52 1 120"),
        ("bytes", "0 4660 4660 4660 4660 4660 308 308 308 308 308 308"),
        ("lpm", "5 5 6 7 8 5 6 7 8 5 6 7"),
        ("inferred", "13 17 14 16 13 17 14 16 13 17 14 16"),
    ];
    assert_traces(&desk, body, &expected);
}

#[test]
fn a_string_that_chooses_a_parameters_value_keeps_its_letters() {
    let body = "parameter SIZE = \"4x4\"; wire [7:0] chosen, other;
        lpm_constant first (.result(chosen)); defparam first.lpm_width = 8, first.lpm_cvalue = SIZE == \"4x4\" ? 16 : 4;
        lpm_constant #(.lpm_width(8), .lpm_cvalue(\"4x4\" != SIZE ? 16 : 4)) second (.result(other));
        always @(posedge CLOCK_50) if (cycle == 1) $display(\"%0d %0d.\", chosen, other);";
    sim(&game("", body), "--frames 0").exits(0).says("16 4.");
}

#[test]
fn fifos_and_lpm_parts_give_the_guides_values() {
    let body = "
        wire [7:0] data = cycle + 10, plain, ahead, crossed; wire [1:0] used; wire empty, full, late, rdempty; wire [15:0] wide;
        scfifo #(.lpm_width(8), .lpm_numwords(4), .lpm_widthu(2)) a (.clock(clock), .data(data), .wrreq(cycle < 6), .rdreq(cycle > 5), .q(plain), .usedw(used), .empty(empty), .full(full));
        scfifo #(.lpm_width(8), .lpm_numwords(4), .lpm_widthu(2), .lpm_showahead(\"ON\")) b (.clock(clock), .data(data), .wrreq(cycle < 2), .rdreq(cycle == 4), .sclr(cycle == 8), .q(ahead), .empty(late));
        dcfifo #(.lpm_width(8), .lpm_numwords(4), .lpm_widthu(2)) c (.wrclk(clock), .rdclk(!clock), .data(data), .wrreq(cycle < 6), .rdreq(1'b1), .q(crossed), .rdempty(rdempty));
        dcfifo_mixed_widths #(.lpm_width(8), .lpm_width_r(16), .lpm_numwords(8), .lpm_widthu(3), .lpm_widthu_r(2), .lpm_showahead(\"ON\"))
            d (.wrclk(clock), .rdclk(clock), .data(data), .wrreq(1'b1), .q(wide));
        wire [3:0] count, down, product, shifted, chosen, quotient, toward_zero, remain, difference, step = cycle - 6; wire [7:0] constant; wire wraps, is_less, overflows;
        lpm_counter #(.lpm_width(4), .lpm_modulus(5), .lpm_direction(\"UP\")) e (.clock(clock), .cnt_en(cycle != 1), .q(count), .cout(wraps));
        lpm_counter #(.lpm_width(4), .lpm_svalue(\"12\")) f (.clock(clock), .updown(1'b0), .sset(cycle == 2), .aclr(cycle == 9), .q(down));
        lpm_mult #(.lpm_widtha(4), .lpm_widthb(4), .lpm_widthp(4), .lpm_representation(\"SIGNED\"), .lpm_pipeline(1)) g (.clock(clock), .dataa(step), .datab(4'd7), .result(product));
        lpm_divide #(.lpm_widthn(4), .lpm_widthd(4), .lpm_nrepresentation(\"SIGNED\")) h (.numer(step), .denom(4'd4), .quotient(quotient), .remain(remain));
        lpm_divide #(.lpm_widthn(4), .lpm_widthd(4), .lpm_nrepresentation(\"SIGNED\"), .lpm_hint(\"LPM_REMAINDERPOSITIVE=FALSE\")) i (.numer(step), .denom(4'd4), .quotient(toward_zero));
        lpm_add_sub #(.lpm_width(4), .lpm_direction(\"SUB\")) j (.dataa(step), .datab(4'd4), .result(difference), .overflow(overflows));
        lpm_compare #(.lpm_width(4), .lpm_representation(\"SIGNED\")) k (.dataa(step), .datab(4'd1), .alb(is_less));
        lpm_shiftreg #(.lpm_width(4), .lpm_direction(\"RIGHT\")) l (.clock(clock), .shiftin(cycle < 2), .load(cycle == 7), .data(4'd9), .q(shifted));
        lpm_mux #(.lpm_width(4), .lpm_size(2), .lpm_widths(1)) m (.data(8'h37), .sel(cycle[0]), .result(chosen));
        lpm_constant #(.lpm_width(8), .lpm_cvalue(49)) n (.result(constant));";
    let expected = [
        ("plain", "0 0 0 0 0 0 0 10 11 12 13 13"),
        ("used", "0 1 2 3 0 0 0 3 2 1 0 0"),
        ("empty", "1 0 0 0 0 0 0 0 0 0 1 1"),
        ("full", "0 0 0 0 1 1 1 0 0 0 0 0"),
        ("ahead", "0 0 10 10 10 11 11 11 11 0 0 0"),
        ("late", "1 1 0 0 0 0 0 0 0 1 1 1"),
        ("crossed", "0 0 0 0 10 11 12 13 13 13 13 13"),
        ("rdempty", "1 1 1 0 0 0 0 1 1 1 1 1"),
        ("wide", "0 0 0 0 0 2826 2826 2826 2826 2826 2826 2826"),
        ("count", "0 1 1 2 3 4 0 1 2 3 4 0"),
        ("wraps", "0 0 0 0 0 1 0 0 0 0 1 0"),
        ("down", "0 15 14 12 11 10 9 8 7 0 0 15"),
        ("product", "0 13 13 14 14 15 15 0 0 0 1 1"),
        ("quotient", "14 14 15 15 15 15 0 0 0 0 1 1"),
        ("remain", "2 3 0 1 2 3 0 1 2 3 0 1"),
        ("toward_zero", "15 15 15 0 0 0 0 0 0 0 1 1"),
        ("difference", "6 7 8 9 10 11 12 13 14 15 0 1"),
        ("overflows", "1 1 0 0 0 0 0 0 0 0 0 0"),
        ("is_less", "1 1 1 1 1 1 1 0 0 0 0 0"),
        ("shifted", "0 8 12 6 3 1 0 0 9 4 2 1"),
        ("chosen", "7 3 7 3 7 3 7 3 7 3 7 3"),
        ("constant", "49 49 49 49 49 49 49 49 49 49 49 49"),
    ];
    assert_traces(&game("", ""), body, &expected);
}

#[test]
fn what_a_stand_in_does_not_model_is_an_error() {
    let faults = [
        (
            "altpll #(.down_spread(\"0.5\")) p ();",
            "top.v:4: sandgate's stand-in for altpll does not model the parameter `down_spread`",
        ),
        (
            "altsyncram r ();\ndefparam r.ecc_pipeline_stage_enabled = 1;",
            "top.v:5: sandgate's stand-in for altsyncram does not model the parameter",
        ),
        ("altpll p (.clkswitch(x[0]));", "does not model the port `clkswitch`"),
        (
            "localparam MODE = \"QUAD_PORT\"; altsyncram #(.operation_mode(MODE)) r ();",
            "does not model operation_mode = \"QUAD_PORT\"",
        ),
        ("altsqrt root (.radical(x));", "sandgate has no stand-in for it"),
    ];
    for (body, cause) in faults {
        sim(&game("", body), "").exits(2).says(cause);
    }
}
