//! The TMDS encoder against the flowchart of DVI 1.0, figure 3-5, for every input in every state.

use std::collections::{BTreeMap, VecDeque};

use sandgate_gen::project::Project;

use crate::common::{Run, project, saved, with_edits};

/// An input holds `shows`, the control bits and the byte. `step` is low in every other cycle, under noise.
const BENCH: &str = r#"module bench;
    reg clock = 0, step;
    reg [10:0] in, next;
    wire [9:0] symbol;
    TMDS_Encoder encoder (.clock(clock), .step(step), .shows(in[10]), .control(in[9:8]), .data(in[7:0]), .symbol(symbol));
    integer file;
    initial begin
        file = $fopen("inputs", "r");
        while ($fscanf(file, "%d", next) == 1) begin
            {step, in} = {1'b1, next};
            #1 clock = 1;
            #1 {clock, step, in} = {2'b00, ~next};
            #1 clock = 1;
            #1 clock = 0;
            $display("%0d %0d", symbol, 2 * $signed(encoder.surplus));
        end
    end
endmodule
"#;
const SHOWS: u16 = 1 << 10;
const INPUTS: u16 = 1 << 11;
/// As the specification prints them, with bit 0 first.
const CONTROL_SYMBOLS: [&str; 4] = ["0010101011", "1101010100", "0010101010", "1101010101"];

/// The symbol, and how many more ones than zeros have then been sent.
fn specified(input: u16, count: i32) -> (u16, i32) {
    if input & SHOWS == 0 {
        let printed = u16::from_str_radix(CONTROL_SYMBOLS[usize::from(input >> 8)], 2).unwrap();
        return (printed.reverse_bits() >> 6, 0);
    }
    let data = input as u8;
    let by_xnor = data.count_ones() > 4 || data.count_ones() == 4 && data & 1 == 0;
    let recoded = (1..8).fold(data & 1, |so_far, bit| {
        so_far | ((so_far >> (bit - 1) ^ data >> bit ^ u8::from(by_xnor)) & 1) << bit
    });
    let (ones, zeros) = (recoded.count_ones() as i32, recoded.count_zeros() as i32);
    let (inverts, change) = if count == 0 || ones == zeros {
        (by_xnor, if by_xnor { zeros - ones } else { ones - zeros })
    } else if count > 0 && ones > zeros || count < 0 && zeros > ones {
        (true, 2 * i32::from(!by_xnor) + zeros - ones)
    } else {
        (false, ones - zeros - 2 * i32::from(by_xnor))
    };
    let byte = if inverts { !recoded } else { recoded };
    (u16::from(inverts) << 9 | u16::from(!by_xnor) << 8 | u16::from(byte), count + change)
}

/// For each count that can arise, inputs that lead to it.
fn routes() -> BTreeMap<i32, Vec<u16>> {
    let (mut routes, mut waiting) = (BTreeMap::new(), VecDeque::from([(0, vec![0])]));
    while let Some((count, route)) = waiting.pop_front() {
        routes.entry(count).or_insert_with(|| {
            let onward = |input| (specified(input, count).1, [&route[..], &[input]].concat());
            waiting.extend((SHOWS..SHOWS + 256).map(onward));
            route
        });
    }
    routes
}

/// The first step at which the Verilog's symbol or count is not the specification's.
fn first_difference(project: &Project) -> Option<String> {
    let routes = routes();
    assert!(routes.keys().copied().eq((-8..=8).step_by(2)));
    let trials =
        routes.values().flat_map(|route| (0..INPUTS).map(move |input| [&route[..], &[input]].concat()));
    let inputs = Vec::from_iter(trials.flatten());

    let desk = saved(project);
    desk.write("bench.v", BENCH);
    desk.write("inputs", String::from_iter(inputs.iter().chain(&[0]).map(|input| format!("{input}\n"))));
    Run::of(desk.command("iverilog").args(["-o", "design", "bench.v", "rtl/TMDS_Encoder.v"])).exits(0);
    let printed = Run::of(desk.command("vvp").arg("design")).exits(0).stdout;
    assert_eq!(printed.lines().count(), inputs.len() + 1);

    let mut count = 0;
    inputs.into_iter().zip(printed.lines().skip(1)).find_map(|(input, found)| {
        let (before, (symbol, after)) = (count, specified(input, count));
        count = after;
        (found != format!("{symbol} {after}"))
            .then(|| format!("{input:#x} at a count of {before} gives {found}, and not {symbol} {after}"))
    })
}

#[test]
fn the_encoder_is_the_specifications() {
    let sound = project("classic", "ulx3s");
    assert_eq!(first_difference(&sound), None);
    // A monitor would decode this one's symbols to the right picture.
    assert!(
        first_difference(&with_edits(sound, &[("TMDS_Encoder", "ones < 4'd4", "ones < 4'd3")])).is_some()
    );
}
