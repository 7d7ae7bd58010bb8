//! A DVI receiver. It finds the symbols by the clock pair, decodes them, and gives the monitor what a VGA cable would.

use crate::testbench::taps::{EACH_CYCLE, Tap};

/// How many bits each pair carries in a cycle of the system clock, which is half of a pixel's ten.
pub const BITS_PER_CYCLE: u32 = 5;
const PAIRS: [&str; 4] = ["blue", "green", "red", "clock"];
const CLOCK_SYMBOL: u32 = 0b00000_11111;
/// The TMDS control symbols, indexed by the two bits that they carry. The lower bit is the horizontal sync.
const CONTROL_SYMBOLS: [u32; 4] = [0b11_0101_0100, 0b00_1010_1011, 0b01_0101_0100, 0b10_1010_1011];
/// The largest running disparity that the specification's encoder can reach: the surplus of ones over zeros, or the
/// reverse.
const MOST_SURPLUS: i32 = 8;
/// The receiver locks after this many pixels of blanking in a row.
const TO_LOCK: u32 = 16;

/// On a board with DVI, the bench puts the pairs' latest bits here.
const RGB: Tap = EACH_CYCLE.tap("vga_rgb");
const SYNCS: Tap = EACH_CYCLE.taps("vga_hs_n", "vga_vs_n");
const BLANK_N: Tap = EACH_CYCLE.tap("vga_blank_n");
const CLK: Tap = EACH_CYCLE.tap("vga_clk");
const STRAY: Tap = EACH_CYCLE.tap("stray");

/// Decodes the TMDS pairs, and checks them as it goes. It starts unlocked, and locks during blanking.
#[derive(Default)]
pub struct Receiver {
    /// The last 15 bits of each pair, with the latest highest.
    history: [u32; 4],
    surplus: [i32; 3],
    blank_pixels: u32,
    /// The pixel just decoded, which stays on the VGA pins for a second cycle.
    fresh: Option<u64>,
    /// Where in `history` a symbol begins.
    offset: u32,
}

impl Receiver {
    /// Takes the pins in one cycle of the system clock, and returns them as VGA pins would be. Fails on anything that a
    /// correct transmitter would not send.
    pub fn watch(&mut self, pins: u64) -> Result<u64, String> {
        for (pair, history) in (0..).zip(&mut self.history) {
            *history =
                *history >> BITS_PER_CYCLE | (RGB.read(pins) as u32 >> (BITS_PER_CYCLE * pair) & 0x1F) << 10;
        }
        let stray = pins & STRAY.mask();
        if let Some(pixel) = self.fresh.take() {
            return Ok(pixel | CLK.mask() | stray);
        }
        if self.blank_pixels < TO_LOCK {
            self.seek();
            return Ok(SYNCS.mask());
        }
        let pixel = self.decode()?;
        self.fresh = Some(pixel);
        Ok(pixel | stray)
    }

    fn symbols(&self, offset: u32) -> [u32; 4] {
        self.history.map(|history| history >> offset & 0x3FF)
    }

    /// Looks for the boundary between symbols. The pairs mean nothing until the transmitter has settled, so nothing
    /// here is a fault.
    fn seek(&mut self) {
        let is_blank = |offset: &u32| {
            let [colors @ .., clock] = self.symbols(*offset);
            clock == CLOCK_SYMBOL && colors.iter().all(|symbol| CONTROL_SYMBOLS.contains(symbol))
        };
        match (1..=BITS_PER_CYCLE).find(is_blank) {
            Some(offset) => {
                self.blank_pixels = if offset == self.offset { self.blank_pixels + 1 } else { 1 };
                (self.offset, self.fresh) = (offset, Some(SYNCS.mask()));
            }
            None => self.blank_pixels = 0,
        }
    }

    fn decode(&mut self) -> Result<u64, String> {
        let [colors @ .., clock] = self.symbols(self.offset);
        if clock != CLOCK_SYMBOL {
            return Err("DVI: the clock pair is not five bits high and five low".into());
        }
        match colors.map(|symbol| CONTROL_SYMBOLS.iter().position(|control| *control == symbol)) {
            [Some(syncs), Some(0), Some(0)] => {
                self.surplus = [0; 3];
                Ok(SYNCS.write(0, syncs as u64))
            }
            [None, None, None] => {
                let mut rgb = 0;
                for (pair, symbol) in colors.into_iter().enumerate() {
                    self.surplus[pair] += 2 * symbol.count_ones() as i32 - 10;
                    if self.surplus[pair].abs() > MOST_SURPLUS {
                        return Err(format!(
                            "DVI: the {} pair has lost its balance of ones and zeros",
                            PAIRS[pair]
                        ));
                    }
                    rgb |= u64::from(byte_of(symbol)) << (8 * pair);
                }
                Ok(RGB.write(SYNCS.mask() | BLANK_N.mask(), rgb))
            }
            [Some(_), Some(_), Some(_)] => Err("DVI: the green or the red pair carries a control bit".into()),
            _ => Err("DVI: some pairs are blanking while others carry a pixel".into()),
        }
    }
}

/// Decodes a data symbol. Bit 9 says that the low byte was inverted, and bit 8 that it was made by XOR and not by XNOR.
fn byte_of(symbol: u32) -> u8 {
    let recoded = if symbol >> 9 == 1 { !symbol } else { symbol } as u8;
    let changes = recoded ^ recoded << 1;
    if symbol >> 8 & 1 == 1 { changes } else { changes ^ 0xFE }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLANK: [u32; 4] = [CONTROL_SYMBOLS[3], CONTROL_SYMBOLS[0], CONTROL_SYMBOLS[0], CLOCK_SYMBOL];
    /// Blue 0x10, green 0xEF and red 0x10. Each has five ones.
    const PIXEL: [u32; 4] = [0b01_1111_0000, 0b10_1111_0000, 0b01_1111_0000, CLOCK_SYMBOL];

    /// The VGA pins in each cycle, when these symbols come between blanks and `delay` bits late.
    fn receive(symbols: &[[u32; 4]], delay: usize) -> Result<Vec<u64>, String> {
        let symbols = [&[BLANK; 20], symbols, &[BLANK; 2]].concat();
        let bits = symbols.iter().flat_map(|pairs| (0..10).map(move |bit| pairs.map(|pair| pair >> bit & 1)));
        let bits = Vec::from_iter(std::iter::repeat_n([0; 4], delay).chain(bits));
        let mut receiver = Receiver::default();
        let watch = |cycle: &[[u32; 4]; 5]| {
            let taps = (0..20).map(|tap| u64::from(cycle[tap % 5][tap / 5]) << tap).sum();
            receiver.watch(RGB.write(0, taps))
        };
        bits.as_chunks().0.iter().map(watch).collect()
    }

    #[test]
    fn it_finds_the_symbols_at_any_phase() {
        let in_sync = [CONTROL_SYMBOLS[2], BLANK[1], BLANK[2], BLANK[3]];
        for delay in 0..10 {
            let seen = receive(&[PIXEL, in_sync], delay).unwrap();
            let shown = seen.iter().filter(|pins| BLANK_N.read(**pins) == 1);
            assert!(shown.map(|pins| (RGB.read(*pins), CLK.read(*pins))).eq([(0x10EF10, 0), (0x10EF10, 1)]));
            assert!(seen.iter().map(|pins| SYNCS.read(*pins)).filter(|syncs| *syncs != 3).eq([2, 2]));
        }
    }

    #[test]
    fn it_refuses_what_no_encoder_sends() {
        let with = |mut symbols: [u32; 4], pair: usize, symbol| {
            symbols[pair] = symbol;
            symbols
        };
        for (symbols, cause) in [
            (with(BLANK, 3, 0b00001_11111), "the clock pair"),
            (with(BLANK, 1, CONTROL_SYMBOLS[1]), "carries a control bit"),
            (with(PIXEL, 2, BLANK[2]), "some pairs are blanking"),
            (with(PIXEL, 1, 0b01_0000_0000), "the green pair has lost its balance"),
        ] {
            assert!(receive(&[symbols; 2], 3).unwrap_err().contains(cause), "{cause}");
        }
    }
}
