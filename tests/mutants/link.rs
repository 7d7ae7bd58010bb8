//! Mutants of the serial link. No scene stirs it, so they face a computer that does all that the protocol allows, and some
//! things that it does not.

use sandgate_gen::project::Project;
use sandgate_hdl::cores::link::protocol::*;
use sandgate_sim::lanes::{Program, Vectors};
use sandgate_sim::link::instruction;
use sandgate_sim::link::packet::encode;
use sandgate_sim::pins::keyboard::Keyboard;
use sandgate_sim::pins::terminal::{BAUD, send};
use sandgate_sim::testbench::{INPUT_START, Request};

use super::trials::{self, Trial};
use super::{Tally, draw};
use crate::common::faulty::Switchboard;
use crate::common::{project, scene, with_edits};

const LISTS: [&str; 2] = [include_str!("link/harmless.txt"), include_str!("link/undecided.txt")];
/// In place of an instruction's code, it marks a plain word.
const WORD: u64 = 16;

type Order = (u64, usize);

/// A packet, after enough other bytes for a short reply to have gone.
fn request(number: u16, orders: &[&[Order]]) -> Vec<u8> {
    let word =
        |(code, argument): Order| if code == WORD { argument as u16 } else { instruction(code, argument) };
    [
        vec![b'.'; 16],
        encode(&Vec::from_iter([number].into_iter().chain(orders.concat().into_iter().map(word)))),
    ]
    .concat()
}

fn input(kind: u64, byte: usize) -> Order {
    (INPUT, (kind as usize) << 8 | byte)
}

/// The bytes that the computer sends in each frame. In frames 6 and 8 the PLL loses its lock, which ends a session.
#[rustfmt::skip]
fn frames() -> [Vec<u8>; 24] {
    let page = |number: usize| [(PAGE, 0), (WORD, number)];
    let (in_sram, in_sdram) = (page(5), page(1 << IN_SDRAM | 9));
    let put = [(PUT, 0x2fd), (WORD, 0x1234), (WORD, 0x8001), (WORD, 0xfedc), (PUT, 0), (WORD, 0x5a5a)];
    let signature = [(REPORT, SIGNATURE as usize), (REPORT, SIGNATURE as usize + 1)];
    let reports = Vec::from_iter((0..7).map(|word| (REPORT, word)));
    let mut damaged = request(3, &[&[(RELEASE, 0)]]);
    damaged[18] ^= 1;
    let mut unclosed = request(0, &[]);
    let delimiter = unclosed.split_off(unclosed.len() - 1);
    [
        // Before a session: a packet with no words, a request that is refused, and text for the terminal.
        [encode(&[]), request(7, &[&[(PLAY, 0)]]), b"\x1e\x85".to_vec()].concat(),
        // The third packet starts while a request still runs, and the last must wait for the design to be held.
        [request(0, &[]), request(1, &[&reports]), encode(&[0x2002; 14]), damaged, request(3, &[&in_sram, &[(LOAD, 0)]])].concat(),
        request(4, &[&in_sram, &put, &[(STORE, 1), (STORE, 0), (LOAD, 1), (LOAD, 0), (FROM, 0), (SUM, 256), (ROOM, 20)], &signature, &[(FROM, 0), (CHANGES, 256)]]),
        request(5, &[&in_sdram, &put, &[(STORE, 1), (FROM, 251), (ROOM, 250), (CHANGES, 255), (LOAD, 0), (FROM, 250), (CHANGES, 256)], &in_sdram, &[(LOAD, 0), (FROM, 250), (WORDS, 256), (FROM, 0), (ROOM, 17), (WORDS, 9), (SUM, 40)], &signature]),
        // The second is a repeat, whose reply is only sent again.
        [request(6, &[&[(ROOM, 40), (SCAN_OUT, 70), (WORDS, 4)]]), vec![b'.'; 20], request(6, &[&signature])].concat(),
        request(7, &[&page(1 << LAST_BANK | 3), &[(LOAD, 0), (FROM, 0), (SUM, 160), (PUT, 0x100), (WORD, 0x0421), (WORD, 0x8002), (STORE, 0), (SCAN_IN, 21), (SCAN_OUT, 700), (FROM, 0), (SUM, 43)], &signature, &[(PLAY, 0), input(BUTTONS, 1)]]),
        // The reply is on its way as the lock is lost.
        encode(&[8, instruction(WORDS, 70)]),
        // The lock is lost again before the last packet's closing delimiter.
        [request(8, &[&reports]), request(0, &[]), unclosed].concat(),
        Vec::new(),
        delimiter,
        // Input that is not played, and then input that is.
        [request(0, &[]), request(1, &[&[input(KEY, 0x4d), input(BUTTONS, 2), input(LETTER, 0x70), (PLAY, 0), input(ACROSS + 1, 0xf0), input(UPWARD, 5), input(BUTTONS, 1), input(8, 3), input(9, 0x70)]])].concat(),
        request(2, &[&[input(KEY, 0x1b), input(KEY, 0xf0), input(KEY, 0x1b), (STEP, 0)]]),
        Vec::new(),
        request(3, &[&[input(ACROSS, 7), input(UPWARD + 1, 0xfa), input(LETTER, 0x3f), (STEP, 0), (ROOM, 3), signature[0]], &signature, &signature]),
        Vec::new(),
        [request(4, &[&in_sdram, &[(LOAD, 0), (ROOM, 9), (FROM, 0), (CHANGES, 3), (RELEASE, 0), input(KEY, 0x4d)]]), b"................w".to_vec()].concat(),
        // A new session has forgotten the buttons of the last.
        [request(0, &[]), request(1, &[&[(PLAY, 0)]])].concat(),
        request(2, &[&[(STEP, 0)]]),
        // Silence ends the session.
        Vec::new(),
        Vec::new(),
        Vec::new(),
        Vec::new(),
        Vec::new(),
        Vec::new(),
    ]
}

/// The waterfall's link has the most parts: both memories, a mouse and a terminal.
#[test]
#[ignore = "takes minutes: make mutants"]
fn link() {
    let (project, scene) = (project("waterfall", "de2"), scene::open("waterfall"));
    let mut tally = Tally::new("link", draw::of_link(&project, 320), LISTS);
    let requests =
        frames().map(|bytes| Request { serial: send(&bytes, INPUT_START, BAUD), ..Request::default() });
    let session = [Trial { keyboard: Keyboard::Ordinary, requests: requests.into() }];
    // It gives up on a silent computer within the trial, by an edit that moves no mutant. Being edited, it keeps its clock.
    let impatient =
        with_edits(project.clone(), &[("Link_Executor", "PATIENCE = 10'd1023", "PATIENCE = 10'd0002")]);
    let board = Switchboard::of(&Project { is_edited: true, ..impatient }, &tally.alive, |it| {
        Program::for_sessions(it, Vectors::widest().unwrap())
    });
    let differences = trials::run(&board, scene.layout.as_ref(), &session, &tally.alive);
    tally.judge("caught at the pins", differences);
    tally.prove(&project);
    tally.close();
}
