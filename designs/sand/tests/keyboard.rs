//! The PS/2 host against each kind of keyboard, and the keyboard against hosts that break the protocol.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use sandgate_base::Key;
use sandgate_base::buttons::{KEY_LEFT, KEY_RIGHT};
use sandgate_gen::project::Project;
use sandgate_sand::facts::{Element, RuleSet};
use sandgate_sand::model::{Game, World};
use sandgate_sim::compile::{Build, compile};
use sandgate_sim::pins::keyboard::{Keyboard, frame, send, send_bits};
use sandgate_sim::pins::{CYCLES_PER_FRAME, Change, Waveform};
use sandgate_sim::testbench::{INPUT_START, Request};
use sandgate_verilated_sys::Model;

use crate::common::{self, Desk, Edit, project, with_edits};
use crate::sand::pair::*;

const RESEND: u8 = 0xFE;

fn classic() -> Project {
    project("classic", "de2")
}

fn edited(edits: &[Edit]) -> Project {
    with_edits(classic(), edits)
}

/// Runs until every wait of the power-up is over.
fn settled(project: Project, keyboard: Keyboard) -> Pair {
    let mut pair = Pair::of(project, keyboard);
    (0..2).for_each(|_| pair.hears(&[], &[]));
    pair
}

fn with_bad_parity(start: u32) -> Waveform {
    let mut bits = frame(press("p")[0]);
    bits[9] ^= true;
    send_bits(&bits, start, FASTEST_HZ)
}

#[test]
fn every_kind_of_keyboard_types() {
    use Keyboard::*;
    for keyboard in [Ordinary, Noisy, Shy, Late, Mute, Deaf] {
        println!("{keyboard:?}");
        settled(classic(), keyboard).takes_a_clean_key();
    }
}

#[test]
fn an_empty_socket_leaves_the_game_running() {
    let mut pair = settled(classic(), Keyboard::Absent);
    pair.hears(&press("p"), &[]);
    pair.hears(&[], &[]);
}

#[test]
fn a_host_with_plain_inputs_hears_an_ordinary_keyboard_and_never_a_shy_one() {
    let receive_only = edited(&[
        ("DE2_TOP", "inout  wire        PS2_CLK", "input wire PS2_CLK"),
        ("DE2_TOP", "inout  wire        PS2_DAT", "input wire PS2_DAT"),
        ("Sand_Game", "inout  wire        ps2_clk", "input wire ps2_clk"),
        ("Sand_Game", "inout  wire        ps2_dat", "input wire ps2_dat"),
        ("Shell", "inout  wire        pins_ps2_clk", "input wire pins_ps2_clk"),
        ("Shell", "inout  wire        pins_ps2_dat", "input wire pins_ps2_dat"),
        ("PS2_Keyboard", "inout  wire       ps2_clk", "input wire ps2_clk"),
        ("PS2_Keyboard", "inout  wire       ps2_dat", "input wire ps2_dat"),
        ("PS2_Keyboard", "assign ps2_clk =", "//"),
        ("PS2_Keyboard", "assign ps2_dat =", "//"),
        ("PS2_ScanCodeReader", ".command_valid(send)", ".command_valid(1'b0)"),
    ]);
    settled(receive_only.clone(), Keyboard::Ordinary).takes_a_clean_key();
    let mut pair = settled(receive_only, Keyboard::Shy);
    pair.hears(&press("p"), &[]);
    pair.hears(&[], &[]);
}

/// A deaf keyboard holds its keys back while the host tries to send, which would make them late.
#[test]
fn only_the_first_announcement_after_a_missed_reset_draws_another() {
    let mut pair = settled(classic(), Keyboard::Deaf);
    let announced = [vec![PLUGGED_IN], tap("=")].concat();
    pair.hears(&announced, &[PLUGGED_IN]);
    pair.hears(&[], &tap("="));
    pair.hears(&announced, &announced);
    pair.takes_a_clean_key();
}

#[test]
fn a_byte_that_the_host_cuts_short_is_sent_again() {
    let mut pair = Pair::of(classic(), Keyboard::Deaf);
    pair.restarts([common::pll_outage(0, 16), send(&press("="), 16, FASTEST_HZ)].concat());
    pair.hears(&[], &press("="));
    pair.takes_a_clean_key();
}

#[test]
fn a_byte_with_bad_parity_is_asked_for_again_and_arrives() {
    let mut pair = Pair::of(classic(), Keyboard::Noisy);
    for bytes in [[press("space"), press("left")].concat(), tap("="), release("left")] {
        pair.hears(&bytes, &bytes);
    }
    pair.takes_a_clean_key();
}

#[test]
fn every_key_is_released_when_no_resend_has_come_in_20_ms() {
    for keyboard in [Keyboard::Mute, Keyboard::Deaf] {
        let mut pair = settled(classic(), keyboard);
        pair.plays_cleanly(typed(&press("left")));
        pair.plays(with_bad_parity(INPUT_START), typed(&[]));
        pair.hears(&[], &[OVERRUN]);
        pair.takes_a_clean_key();
    }
}

#[test]
fn every_key_is_released_when_the_resend_or_the_request_is_damaged_too() {
    let mut pair = settled(classic(), Keyboard::Mute);
    let later = CYCLES_PER_FRAME / 4;
    for answer in [with_bad_parity(later), send(&[RESEND], later, FASTEST_HZ)] {
        pair.plays_cleanly(typed(&press("left")));
        pair.plays([with_bad_parity(INPUT_START), answer].concat(), typed(&[OVERRUN]));
    }
    pair.takes_a_clean_key();
}

/// Frames 0 and 3 have the slowest clock. The second run starts with two keys held and a prefix waiting.
#[test]
fn the_reset_costs_a_scene_no_byte_and_no_held_key() {
    let desk = Desk::new();
    desk.write(
        "busy.toml",
        "frames = 6
        input = [
          { frame = 1, bytes = [0xFA, 0xAA, 0xFE, 0x29, 0x55, 0xF0, 0x55, 0xE0, 0x6B, 0x55, 0xF0, 0x55] },
          { frame = 3, bytes = [0xE0] },
          { frame = 4, bytes = [0x75, 0xFA, 0xFE, 0x55, 0xF0, 0x55, 0x55, 0xF0, 0x55, 0x16, 0xF0, 0x16] },
        ]",
    );
    desk.sandgate("diff busy.toml").exits(0);
    desk.sandgate("diff busy.toml --from 3").exits(0);
}

#[test]
fn a_host_that_breaks_the_protocol_fails_the_frame() {
    for (module, from, to, cause) in [
        ("PS2_Keyboard", "1'b0 : 1'bz", "1'b0 : 1'b1", "drives a line high"),
        // Only in the ones of a command, when the keyboard has no bit of its own to send.
        (
            "PS2_Keyboard",
            "reader_pull_dat ? 1'b0",
            "(reader.port.state == 3 && reader.port.bits_seen < 10) ? (!reader_pull_dat)",
            "drives a line high",
        ),
        ("PS2_Port", "waited >= RELEASE_CLOCK_AT", "waited >= 20'd5000", "less than 100 us"),
        ("PS2_Port", "pull_clk <= 1'b1;", "", "without first holding the clock"),
        (
            "PS2_Port",
            "falls = filtered_clk;",
            "falls = !filtered_clk;",
            "moved data while the clock was high",
        ),
        ("PS2_Port", "{!(^command_data),", "{^command_data,", "bad parity"),
        ("PS2_Port", "{1'b1, shifter", "{1'b0, shifter", "no stop bit"),
    ] {
        let mut rtl = start(&edited(&[(module, from, to)]), Keyboard::Ordinary);
        rtl.request(Request::default());
        let found = rtl.observe().unwrap().err().map(|violation| violation.cause).unwrap_or_default();
        assert!(found.starts_with("PS/2: ") && found.contains(cause), "`{to}` gave `{found}`");
    }
}

const KEYBOARD_BENCH: &str = "
module sandgate$bench (input tick, input [63:0] stimulus, output [63:0] each_cycle, each_edge, output [127:0] on_demand);
    wire clock = tick;
    assign each_edge = ~64'd0;
    wire [13:0] held, pressed;
    wire [5:0] element;
    wire chose;
    wire [7:0] code;
    wire [8:0] key;
    wire valid, changed, is_up, all_up;
    PS2_ScanCodeReader reader (
        .clock(clock), .reset(stimulus[2]), .ps2_clk(stimulus[1]), .ps2_dat(stimulus[0]),
        .code_valid(valid), .code_data(code), .enable(1'b0)
    );
    ScanCodeToEvent decoder (
        .clock(clock), .reset(stimulus[2]), .code_valid(valid), .code_data(code),
        .changed(changed), .is_up(is_up), .key(key), .all_up(all_up), .state_shift(1'b0)
    );
    Keyboard_Controller keyboard (
        .clock(clock), .events_pressed(changed && !is_up), .events_released(changed && is_up), .events_key(key), .events_all_up(all_up),
        .keys_held(held), .keys_pressed(pressed), .keys_chose(chose), .keys_element(element), .state_shift(1'b0)
    );
    assign each_cycle = {chose, 2'd0, element, 2'd0, pressed, 2'd0, held};
endmodule
";

/// What one byte did. Sets have a bit for each control.
#[derive(Debug, Default, PartialEq, Eq)]
struct Effect {
    held: u16,
    pressed: Vec<u16>,
    chosen: Vec<Element>,
}

/// `Keyboard_Controller` alone, for rules with 6-bit cells.
struct Controller(Model);

impl Controller {
    const RESET: u64 = 0b100;
    const AT_REST: u64 = 0b011;
    /// Far faster than any keyboard, to save time, but slow enough for the clock's filter.
    const HZ: u32 = 200_000;

    fn power_up(rules: &str) -> Self {
        let mut files = project(rules, "de2").files;
        let modules = ["Keyboard_Controller", "PS2_Port", "PS2_ScanCodeReader", "ScanCodeToEvent"];
        files.retain(|path, _| modules.iter().any(|module| *path == format!("rtl/{module}.v")));
        files.insert("bench.v".to_owned(), KEYBOARD_BENCH.to_owned());
        #[expect(unsafe_code, reason = "`compile` made the library")]
        let mut model = unsafe { Model::load(&compile(&files, Build::Fast).unwrap(), Some(0)) }.unwrap();
        (0..16).for_each(|_| _ = model.cycle(Self::RESET | Self::AT_REST));
        let mut controller = Self(model);
        // Nothing here takes commands, so use up both tries at the reset.
        for _ in 0..2 {
            (0..2 * CYCLES_PER_FRAME).for_each(|_| _ = controller.0.cycle(Self::AT_REST));
            controller.receive(PLUGGED_IN);
        }
        controller
    }

    fn receive(&mut self, byte: u8) -> Effect {
        let (mut effect, mut lines, mut now) = (Effect::default(), Self::AT_REST, 0);
        for (cycle, change) in send(&[byte], 0, Self::HZ) {
            for _ in std::mem::replace(&mut now, cycle)..cycle {
                let outputs = self.0.cycle(lines).cycle;
                effect.held = outputs as u16;
                effect.pressed.extend(Some((outputs >> 16) as u16).filter(|keys| *keys != 0));
                effect.chosen.extend((outputs >> 40 == 1).then_some(Element((outputs >> 32) as u8)));
            }
            lines = match change {
                Change::Ps2Clock(level) => lines & 0b01 | u64::from(level) << 1,
                Change::Ps2Data(level) => lines & 0b10 | u64::from(level),
                _ => unreachable!("a keyboard has two lines"),
            };
        }
        effect
    }
}

fn modelled(game: &mut Game, rules: &RuleSet, byte: u8) -> Effect {
    let before = game.controls().keyboard;
    // Holding the reset buttons spares the model an update, and leaves its keyboard alone.
    game.advance(&typed(&[byte]).with_buttons(1 << KEY_LEFT | 1 << KEY_RIGHT));
    let after = game.controls().keyboard;
    let new_key = after.held_element_key.filter(|code| before.held_element_key != Some(*code));
    let chosen = rules.iter().filter(|(_, spec)| spec.key.is_some_and(|key| Some(key.code()) == new_key));
    Effect {
        held: after.held,
        pressed: Vec::from_iter(Some(after.held & !before.held).filter(|keys| *keys != 0)),
        chosen: chosen.map(|(element, _)| element).collect(),
    }
}

#[test]
fn random_bytes_do_to_the_keyboard_controller_what_they_do_to_the_model() {
    let rules = RuleSet::built_in("pyro").unwrap();
    let (mut controller, mut game) =
        (Controller::power_up("pyro"), Game::new(&rules, World::blank(rules.edge), [0; 4]));

    // Uniform bytes alone would hardly ever release an arrow.
    let codes: Vec<u8> = Key::all().map(|key| key.code() as u8).collect();
    let byte = prop_oneof![any::<u8>(), select(codes), select(&[EXTENDED, RELEASED][..])];
    let random = prop::collection::vec(byte, 10_000).new_tree(&mut TestRunner::deterministic()).unwrap();
    for (position, byte) in random.current().into_iter().enumerate() {
        assert_eq!(
            controller.receive(byte),
            modelled(&mut game, &rules, byte),
            "byte {position}, {byte:02X}"
        );
    }

    // A prefix may be left over, and would take the first key with it.
    tap("g").into_iter().for_each(|byte| _ = controller.receive(byte));
    assert_eq!(controller.receive(press("g")[0]).chosen, [rules.element("sand").unwrap()]);
}
