//! The numbers that both ends of the link know. docs/link.md explains them.
//!
//! A request is a list of instructions. Each is a word with its code, from [`RELEASE`] to [`SCAN_OUT`], in the top four
//! bits and its argument in the other twelve. Those from [`PAGE`] on wait until the design is held.

/// The byte before and after a packet. Each byte between carries seven of the packet's bits, and has its top bit set.
pub const DELIMITER: u64 = 0x1E;
/// The tick for a frame in which the board has neither heard nor done anything. In a session the board sends a tick in
/// every frame, so that the computer can measure time at whatever speed the board runs.
pub const IDLE: u64 = 0x05;
/// The tick for a frame in which a byte has arrived or a request has run.
pub const BUSY: u64 = 0x16;
/// The most words in a packet, counting its sequence number and its two words of CRC.
pub const PACKET_WORDS: u64 = 255;
/// The most frames of silence that a session survives. One more ends it, and lets the design run on.
pub const PATIENCE: u64 = 1023;
/// The bit of the sequence number that is inverted in the reply to a refused request. Outside a session, the board
/// refuses every request but the empty one that begins a session.
pub const REFUSED: usize = 15;

/// Ends the session, and lets the design run on under its own controls.
pub const RELEASE: u64 = 0;
/// Replaces the keyboard, the mouse, the buttons and the switches with the computer's until the session ends.
pub const PLAY: u64 = 1;
/// Replies with the word that the argument picks: half of [`IDENTITY`], [`SIGNATURE`] or [`SHAPE`].
pub const REPORT: u64 = 2;
/// Runs the design for one frame, and folds each of its pixels into the signature.
pub const STEP: u64 = 3;
/// Plays one input. The argument has its kind, from [`KEY`] to [`UPWARD`], in the four bits above a byte of data.
pub const INPUT: u64 = 4;
/// Sets how many words the reply may have before it takes no more of a page.
pub const ROOM: u64 = 5;
/// Chooses the page that the next word names.
pub const PAGE: u64 = 6;
/// Writes the next 1 to 16 words into the buffer. The argument has their number, less one, above the first one's
/// offset.
pub const PUT: u64 = 7;
/// Copies the chosen page into the buffer. If the argument's lowest bit is set, the next page is then chosen.
pub const LOAD: u64 = 8;
/// Copies the buffer into the chosen page. If the argument's lowest bit is set, the next page is then chosen.
pub const STORE: u64 = 9;
/// Sets the offset in the buffer at which [`CHANGES`], [`WORDS`] and [`SUM`] start.
pub const FROM: u64 = 10;
/// Replies with the buffer's words that differ from the page before, up to the offset in the argument.
pub const CHANGES: u64 = 11;
/// Replies with all of the buffer's words, up to the offset in the argument.
pub const WORDS: u64 = 12;
/// Folds the buffer's words into the signature, up to the offset in the argument.
pub const SUM: u64 = 13;
/// Fills the state registers from the buffer. The argument is the length of their chain, in bits.
pub const SCAN_IN: u64 = 14;
/// Copies the state registers into the buffer. The argument is the length of their chain, in bits.
pub const SCAN_OUT: u64 = 15;

/// Asks [`REPORT`] for the lower word of the design's identity. Add one for the upper word.
pub const IDENTITY: u64 = 0;
/// Asks [`REPORT`] for the lower word of the signature. Add one for the upper word, which also clears the signature.
pub const SIGNATURE: u64 = 2;
/// Asks [`REPORT`] for the lower word of a checksum of where the state lies, in the chain of registers and in memory.
/// Add one for the upper word. The checksum is never 0.
pub const SHAPE: u64 = 4;

/// An [`INPUT`] of one byte of a scan code.
pub const KEY: u64 = 0;
/// An [`INPUT`] of one byte for the design's terminal.
pub const LETTER: u64 = 1;
/// An [`INPUT`] that sets the four buttons. A bit is 1 for a button that is pressed.
pub const BUTTONS: u64 = 2;
/// An [`INPUT`] that shifts in six switches. Three of these set all 18, the highest first.
pub const SWITCHES: u64 = 3;
/// An [`INPUT`] of how far the mouse's next move goes to the right. Add one if the byte stands for a negative number.
pub const ACROSS: u64 = 4;
/// An [`INPUT`] of how far the mouse goes up, which also makes the move. Add one if the byte stands for a negative
/// number.
pub const UPWARD: u64 = 6;

/// The bit of [`PAGE`]'s word that is set for a page of the SDRAM, and clear for one of the SRAM.
pub const IN_SDRAM: usize = 15;
pub use crate::cores::sram::LAST_BANK;
