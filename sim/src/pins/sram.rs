//! A model of an asynchronous 256K x 16 SRAM, which fails on anything that a real one might get wrong. Time is in half
//! cycles of the system clock.

use serde::{Deserialize, Serialize};

use crate::testbench::taps::EACH_EDGE;

/// How many 16-bit words the chip has.
pub const WORDS: usize = 1 << 18;

const ADDRESS: u64 = EACH_EDGE.tap("sram_address").mask();
/// The data bus, which reads as zero unless the FPGA drives it.
const DATA: u64 = EACH_EDGE.tap("sram_written").mask();
const DATA_SHIFT: u32 = DATA.trailing_zeros();
const DRIVEN: u64 = EACH_EDGE.tap("sram_driven").mask();
const WE_N: u64 = EACH_EDGE.tap("sram_we_n").mask();
const OE_N: u64 = EACH_EDGE.tap("sram_oe_n").mask();
pub(crate) const PINS: u64 = ADDRESS | DATA | DRIVEN | WE_N | OE_N;
const IDLE: u64 = WE_N | OE_N;

const CYCLE: u64 = 2;
/// The shortest read that is allowed. One-cycle accesses have corrupted data on real boards.
const READ: u64 = 2 * CYCLE;

/// Faults in a memory's wiring, which tests plant to show that the self-test finds them. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StuckLines {
    /// An address line that is stuck: its number, and the level that it is stuck at.
    pub address: Option<(u8, bool)>,
    /// A data line that is stuck: its number, and the level that it is stuck at.
    pub data: Option<(u8, bool)>,
}

/// Returns the masks that apply a stuck line to a bus: AND with the first, and then OR with the second.
pub(super) fn masks(stuck: Option<(u8, bool)>) -> (usize, usize) {
    stuck.map_or((usize::MAX, 0), |(line, level)| (!(1 << line), usize::from(level) << line))
}

/// What a word holds at power-up.
pub(crate) fn garbage(address: usize) -> u16 {
    ((address as u32 + 1).wrapping_mul(0x9E37_79B9) >> 13) as u16
}

/// The chip's contents, with the access that is under way.
pub struct Sram {
    words: Box<[u16; WORDS]>,
    address_masks: (usize, usize),
    data_masks: (usize, usize),
    pins: u64,
    /// When the present read and write pulse may end, and when each side may next take the bus.
    read_done: u64,
    write_done: u64,
    fpga_may_drive: u64,
    sram_may_drive: u64,
    /// The address of the word that was last written through the pins.
    pub last_written: usize,
    /// How many words have been written since [`take_writes`](Self::take_writes).
    pub writes: usize,
}

impl Sram {
    /// Makes a chip that is full of garbage, as at power-up, with these faults in its wiring.
    pub fn new(stuck: StuckLines) -> Self {
        Self {
            words: Vec::from_iter((0..WORDS).map(garbage)).try_into().expect("one word for each address"),
            address_masks: masks(stuck.address),
            data_masks: masks(stuck.data),
            pins: IDLE,
            read_done: 0,
            write_done: 0,
            fpga_may_drive: 0,
            sram_may_drive: 0,
            last_written: 0,
            writes: 0,
        }
    }

    /// Gives direct access to the contents, by address.
    pub fn words(&mut self) -> &mut [u16; WORDS] {
        &mut self.words
    }

    /// Returns how many words have been written since the last call.
    pub fn take_writes(&mut self) -> usize {
        std::mem::take(&mut self.writes)
    }

    /// Forgets the access under way, and the count of writes.
    pub fn interrupt(&mut self) {
        (self.pins, self.writes) = (IDLE, 0);
    }

    /// The word at the present address. bench.v puts it on the bus in a read's second cycle.
    #[inline]
    pub fn output(&self) -> u16 {
        self.words[self.address()]
    }

    fn address(&self) -> usize {
        (self.pins as usize & self.address_masks.0 | self.address_masks.1) % WORDS
    }

    /// Takes the pins after one clock edge, at the time `now` in half cycles. Fails with the rule that they break.
    #[inline]
    pub fn watch(&mut self, now: u64, pins: u64) -> Result<(), &'static str> {
        let (before, changed) = (self.pins, self.pins ^ pins);
        if changed == 0 {
            return Ok(());
        }
        if changed & (ADDRESS | OE_N) != 0 {
            ensure(before & OE_N != 0 || now >= self.read_done, "a read lasted less than two cycles")?;
            self.read_done = now + READ;
        }
        if before & !pins & OE_N != 0 {
            ensure(
                before & DRIVEN == 0 && now >= self.sram_may_drive,
                "OE_N fell with no turnaround after a write",
            )?;
        } else if changed & OE_N != 0 {
            self.fpga_may_drive = now + CYCLE;
        }
        if (before | pins) & DRIVEN != 0 || before & pins & WE_N == 0 {
            self.watch_write(now, before, pins)?;
        }
        self.pins = pins;
        Ok(())
    }

    fn watch_write(&mut self, now: u64, before: u64, pins: u64) -> Result<(), &'static str> {
        let changed = before ^ pins;
        if pins & DRIVEN == 0 {
            self.sram_may_drive = now + CYCLE;
        } else {
            ensure(pins & OE_N != 0, "bus contention: the FPGA drove DQ while OE_N was low")?;
            ensure(now >= self.fpga_may_drive, "the FPGA drove DQ with no turnaround after a read")?;
        }
        if before & pins & WE_N != 0 {
            return Ok(());
        }
        // Pins switched by one edge arrive a nanosecond apart. Only data that is arriving may move with WE_N.
        ensure(changed & ADDRESS == 0, "the address moved together with WE_N, or while it was low")?;
        ensure(
            before & DRIVEN == 0 || changed & (DATA | DRIVEN) == 0,
            "the data moved together with WE_N, or while it was low",
        )?;
        ensure(pins & DRIVEN != 0, "WE_N was low while nothing drove DQ")?;
        if pins & WE_N == 0 {
            self.write_done = now + CYCLE;
        } else {
            ensure(now >= self.write_done, "a write pulse lasted less than a cycle")?;
            self.last_written = self.address();
            self.writes += 1;
            self.words[self.last_written] =
                ((pins >> DATA_SHIFT) as usize & self.data_masks.0 | self.data_masks.1) as u16;
        }
        Ok(())
    }
}

fn ensure(holds: bool, otherwise: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(otherwise) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const READING: u64 = WE_N;
    const WRITING: u64 = OE_N | DRIVEN | 0xabcd << DATA_SHIFT;
    const HOLDING: u64 = WRITING | WE_N;

    /// Plays one state of the pins in each cycle.
    fn play(cycles: &[u64]) -> Result<Sram, &'static str> {
        let mut sram = Sram::new(StuckLines::default());
        (1..).zip(cycles).try_for_each(|(cycle, pins)| sram.watch(CYCLE * cycle, *pins)).map(|()| sram)
    }

    #[test]
    fn the_board_schedule_writes_a_word() {
        let phase = [
            READING | 1,
            READING | 1,
            READING | 2,
            READING | 2,
            IDLE | 3,
            WRITING | 3,
            HOLDING | 3,
            IDLE,
            READING | 3,
        ];
        assert_eq!(play(&phase).unwrap().output(), 0xabcd);
    }

    #[test]
    fn each_hazard_is_named() {
        let hazards: [(&[u64], &str); 8] = [
            (&[READING | 1, READING | 2], "less than two cycles"),
            (&[READING, READING, READING | DRIVEN], "contention"),
            (&[READING, READING, HOLDING], "no turnaround after a read"),
            (&[HOLDING, READING], "no turnaround after a write"),
            (&[IDLE | 1, WRITING | 2], "address moved"),
            (&[WRITING, HOLDING | 1], "address moved"),
            (&[WRITING, IDLE], "data moved"),
            (&[OE_N], "nothing drove DQ"),
        ];
        for (cycles, cause) in hazards {
            assert!(play(cycles).err().is_some_and(|error| error.contains(cause)), "{cause}");
        }
    }
}
