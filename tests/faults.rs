//! Faults at the board's pins. The design gets the fault and the model gets what should be left of it, and the two
//! must agree in every frame. The testbench fails any frame that breaks the video's or the SRAM's timing.

mod common;

use common::{PROGRAM, pll_outage, project};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use sandgate_model::{Game, Inputs, Picture, World};
use sandgate_rules::controls::button::{KEY_LEFT, KEY_RIGHT};
use sandgate_rules::controls::switch::{SW_BOARD, SW_STEP};
use sandgate_rules::{Element, Key, RuleSet};
use sandgate_sim::Scene;
use sandgate_sim::bench::{INPUT_START, Observation, Request};
use sandgate_sim::compile::{Build, compile};
use sandgate_sim::pins::keyboard::{frame, send, send_bits};
use sandgate_sim::pins::{CYCLES_PER_FRAME, CYCLES_PER_SECOND, Change, Waveform};
use sandgate_sim::rtl::{Rtl, Simulator};
use sandgate_verilated_sys::Model;

const SLOWEST_HZ: u32 = 10_000;
const FASTEST_HZ: u32 = 16_700;
const BIT: u32 = CYCLES_PER_SECOND / FASTEST_HZ;

/// What a damaged byte must count as, because it may have been a key's release.
const OVERRUN: u8 = 0x00;
const PLUGGED_IN: u8 = 0xAA;
const EXTENDED: u8 = 0xE0;
const RELEASED: u8 = 0xF0;

const BOARD_MODE: u32 = 1 << SW_BOARD;
const STEP_RAISED: u32 = BOARD_MODE | 1 << SW_STEP;

fn press(name: &str) -> Vec<u8> {
    Key::named(name).unwrap().press()
}

fn release(name: &str) -> Vec<u8> {
    Key::named(name).unwrap().release()
}

fn tap(name: &str) -> Vec<u8> {
    [press(name), release(name)].concat()
}

fn typed(bytes: &[u8]) -> Inputs {
    Inputs { bytes: bytes.to_vec(), ..Inputs::default() }
}

fn switched(switches: u32) -> Inputs {
    Inputs { switches, ..Inputs::default() }
}

/// Switches that go to and fro between `from` and `to` at each of `cycles`, and then settle.
fn bounce(from: u32, to: u32, cycles: impl Iterator<Item = u32>) -> Waveform {
    let mut waveform: Waveform = cycles.zip([to, from].map(Change::Switches).into_iter().cycle()).collect();
    waveform.push((waveform[waveform.len() - 1].0 + 1, Change::Switches(to)));
    waveform
}

/// The design and the model, side by side.
struct Pair {
    rules: RuleSet,
    rtl: Rtl,
    game: Game,
    /// What arrived in the last frame, for the model's next update.
    heard: Inputs,
}

impl Pair {
    fn power_up() -> Self {
        let project = project("classic", "de2");
        let rtl = Simulator::build(PROGRAM.as_ref(), &project, Build::Fast).unwrap().start(None).unwrap();
        let game = Scene::blank(project.rules.clone()).game_at(0);
        let mut pair = Self { rules: project.rules, rtl, game, heard: Inputs::default() };
        pair.restarts(Waveform::new());
        pair
    }

    /// Powers up with a key that draws and one that moves the cursor held down, so that losing either shows.
    fn drawing() -> Self {
        let mut pair = Self::power_up();
        pair.plays_cleanly(typed(&[press("space"), press("left")].concat()));
        pair
    }

    #[track_caller]
    fn observe(&mut self, waveform: Waveform) -> Observation {
        self.rtl.request(Request { waveform, ..Request::default() });
        self.rtl.observe().unwrap()
    }

    #[track_caller]
    fn compare(&self, seen: &Observation, picture: &Picture) {
        let frame = self.game.controls().frame;
        assert_eq!(seen.lights, self.game.lights(), "the lights differ in frame {frame}");
        assert!(seen.world(&self.rules) == *self.game.world(), "the cells differ in frame {frame}");
        assert!(seen.picture == *picture, "the pictures differ in frame {frame}");
    }

    /// The frame must be black, and leave a new game.
    #[track_caller]
    fn restarts(&mut self, waveform: Waveform) {
        let seen = self.observe(waveform);
        (self.game, self.heard) = (Scene::blank(self.rules.clone()).game_at(0), Inputs::default());
        self.compare(&seen, &Picture::default());
    }

    /// The design gets `waveform`, which must have the effect of `heard`.
    #[track_caller]
    fn plays(&mut self, waveform: Waveform, heard: Inputs) {
        let seen = self.observe(waveform);
        self.follows(&seen, heard);
    }

    #[track_caller]
    fn follows(&mut self, seen: &Observation, heard: Inputs) {
        let picture = self.game.picture();
        self.game.update(&std::mem::replace(&mut self.heard, heard));
        self.compare(seen, &picture);
    }

    #[track_caller]
    fn plays_cleanly(&mut self, inputs: Inputs) {
        self.plays(Request::delivering(&inputs, 0).waveform, inputs);
    }

    #[track_caller]
    fn hears(&mut self, sent: &[u8], heard: &[u8]) {
        self.plays(send(sent, INPUT_START, FASTEST_HZ), typed(heard));
    }

    #[track_caller]
    fn takes_a_clean_key(mut self) {
        self.plays_cleanly(typed(&tap("g")));
        self.plays_cleanly(Inputs::default());
        assert_eq!(self.rules.name(self.game.controls().element), "sand");
    }
}

#[test]
fn both_ends_of_the_ps2_clock_range_work() {
    let mut pair = Pair::power_up();
    for (hz, arrow) in [(SLOWEST_HZ, "up"), (FASTEST_HZ, "right")] {
        let bytes = [tap("="), tap("1"), press(arrow)].concat();
        pair.plays(send(&bytes, INPUT_START, hz), typed(&bytes));
    }
    pair.takes_a_clean_key();
}

#[test]
fn clock_glitches_are_ignored() {
    let mut pair = Pair::drawing();
    // From one cycle to just under a microsecond.
    for width in [1, 48] {
        let clean = send(&tap("="), INPUT_START, FASTEST_HZ);
        let glitches = clean.iter().flat_map(|&(cycle, change)| match change {
            Change::Ps2Clock(level) => {
                let start = cycle + BIT / 8;
                vec![(start, Change::Ps2Clock(!level)), (start + width, change)]
            }
            _ => Vec::new(),
        });
        pair.plays(glitches.chain(clean.clone()).collect(), typed(&tap("=")));
    }
    pair.takes_a_clean_key();
}

#[test]
fn a_wrong_data_parity_or_stop_bit_drops_the_byte_and_releases_every_key() {
    let mut pair = Pair::power_up();
    for wrong in [1, 9, 10] {
        let mut bits = frame(press("p")[0]);
        bits[wrong] ^= true;
        pair.plays_cleanly(typed(&press("space")));
        pair.plays(send_bits(&bits, INPUT_START, FASTEST_HZ), typed(&[OVERRUN]));
    }
    pair.takes_a_clean_key();
}

#[test]
fn a_cut_off_byte_does_not_spoil_the_next() {
    let mut pair = Pair::drawing();
    let quarter_millisecond = CYCLES_PER_SECOND / 4000;
    for length in [1, 5, 10] {
        let cut_off = send_bits(&frame(press("p")[0])[..length], INPUT_START, FASTEST_HZ);
        let next = send(&tap("="), INPUT_START + length as u32 * BIT + quarter_millisecond, FASTEST_HZ);
        pair.plays([cut_off, next].concat(), typed(&[vec![OVERRUN], tap("=")].concat()));
    }
    pair.takes_a_clean_key();
}

#[test]
fn replugging_releases_a_held_key() {
    let mut pair = Pair::drawing();
    pair.hears(&[PLUGGED_IN], &[release("space"), release("left")].concat());
    // Pulled out between a prefix and its key.
    pair.hears(&[EXTENDED, RELEASED, PLUGGED_IN], &[]);
    pair.takes_a_clean_key();
}

#[test]
fn fake_shifts_are_ignored() {
    let mut pair = Pair::drawing();
    for shift in [0x12, 0x59] {
        let (down, up) = (vec![EXTENDED, shift], vec![EXTENDED, RELEASED, shift]);
        pair.hears(&[down, press("up")].concat(), &press("up"));
        pair.hears(&[release("up"), up].concat(), &release("up"));
    }
    pair.takes_a_clean_key();
}

#[test]
fn pause_and_print_screen_are_ignored() {
    let mut pair = Pair::drawing();
    pair.hears(&[0xE1, 0x14, 0x77, 0xE1, 0xF0, 0x14, 0xF0, 0x77], &[]);
    pair.hears(&[0xE0, 0x12, 0xE0, 0x7C, 0xE0, 0xF0, 0x7C, 0xE0, 0xF0, 0x12], &[]);
    pair.takes_a_clean_key();
}

#[test]
fn a_repeating_key_acts_once() {
    let mut pair = Pair::power_up();
    for key in ["=", "1", "p"] {
        pair.hears(&press(key).repeat(2), &press(key));
        pair.hears(&[press(key).repeat(3), release(key)].concat(), &release(key));
    }
    pair.takes_a_clean_key();
}

#[test]
fn a_bouncing_switch_acts_once() {
    let mut pair = Pair::power_up();
    let five_milliseconds = (INPUT_START..INPUT_START + CYCLES_PER_SECOND / 200).step_by(997);
    for (from, to) in [(0, STEP_RAISED), (STEP_RAISED, BOARD_MODE)] {
        pair.plays(bounce(from, to, five_milliseconds.clone()), switched(to));
    }
    pair.takes_a_clean_key();
}

#[test]
fn a_switch_that_bounces_across_the_latch_acts_once() {
    let mut pair = Pair::power_up();
    pair.plays_cleanly(switched(BOARD_MODE));
    // The switch changes in every cycle, so of two bounces a cycle apart the latch must catch just one.
    let caught = [0, 1].map(|start| {
        pair.plays_cleanly(switched(BOARD_MODE));
        let seen = pair.observe(bounce(BOARD_MODE, STEP_RAISED, start..1000));
        let is_caught = seen.lights != pair.game.lights();
        if is_caught {
            pair.heard = switched(STEP_RAISED);
        }
        pair.follows(&seen, switched(STEP_RAISED));
        pair.plays_cleanly(switched(STEP_RAISED));
        // Either level at the latch has the same effect on the way down.
        pair.plays(bounce(STEP_RAISED, BOARD_MODE, start..1000), switched(BOARD_MODE));
        is_caught
    });
    assert_ne!(caught[0], caught[1], "the bounces missed the latch");
    pair.takes_a_clean_key();
}

#[test]
fn losing_the_pll_lock_starts_a_new_game() {
    let mut pair = Pair::drawing();
    for outage in [16, CYCLES_PER_FRAME / 8] {
        pair.plays_cleanly(typed(&[tap("="), press("space")].concat()));
        pair.plays_cleanly(Inputs::default());
        pair.restarts(pll_outage(CYCLES_PER_FRAME / 2, outage));
    }
    pair.takes_a_clean_key();
}

/// The byte's start bit falls within the wait, so the rest of it is never a key.
#[test]
fn reset_outlasts_the_return_of_the_pll_lock() {
    let mut pair = Pair::power_up();
    pair.restarts([pll_outage(INPUT_START, 16), send(&press("="), INPUT_START + 16, SLOWEST_HZ)].concat());
    pair.takes_a_clean_key();
}

const KEYBOARD_BENCH: &str = "
module bench (input clock, input [63:0] stimulus, output [63:0] each_cycle, each_edge, output [127:0] on_demand);
    wire [13:0] held, pressed;
    wire [5:0] element;
    wire chose;
    Keyboard_Controller keyboard (
        .clock(clock), .reset(stimulus[2]), .ps2_clk(stimulus[1]), .ps2_dat(stimulus[0]),
        .keys_held(held), .keys_pressed(pressed), .keys_chose(chose), .keys_element(element)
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
        let modules = ["Keyboard_Controller", "PS2_ScanCodeReader", "ScanCodeToEvent"];
        files.retain(|path, _| modules.iter().any(|module| *path == format!("rtl/{module}.v")));
        files.insert("bench.v".to_owned(), KEYBOARD_BENCH.to_owned());
        let mut model = Model::open(&compile(&files, Build::Fast).unwrap(), 0).unwrap();
        (0..16).for_each(|_| _ = model.cycle(Self::RESET | Self::AT_REST));
        Self(model)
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
    game.update(&Inputs { buttons: 1 << KEY_LEFT | 1 << KEY_RIGHT, ..typed(&[byte]) });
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
