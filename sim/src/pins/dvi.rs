//! A DVI receiver. It finds the symbols by the clock pair, decodes them, and gives the monitor what a VGA cable would.

use crate::testbench::taps::{EACH_CYCLE, Tap};

/// Half a pixel's bits, for each pair.
pub const BITS_PER_CYCLE: u32 = 5;
const PAIRS: [&str; 4] = ["blue", "green", "red", "clock"];
const CLOCK_SYMBOL: u32 = 0b00000_11111;
/// By their two bits, of which the lower is the horizontal sync.
const CONTROL_SYMBOLS: [u32; 4] = [0b11_0101_0100, 0b00_1010_1011, 0b01_0101_0100, 0b10_1010_1011];
/// The specification's encoder never has more ones than zeros, or fewer, by more than this.
const MOST_SURPLUS: i32 = 8;
/// It locks after this many pixels of blanking in a row.
const TO_LOCK: u32 = 16;

/// On a board with DVI, the bench puts the pairs' latest bits here.
const RGB: Tap = EACH_CYCLE.tap("vga_rgb");
const SYNCS: Tap = EACH_CYCLE.taps("vga_hs_n", "vga_vs_n");
const BLANK_N: Tap = EACH_CYCLE.tap("vga_blank_n");
const CLK: Tap = EACH_CYCLE.tap("vga_clk");
const STRAY: Tap = EACH_CYCLE.tap("stray");

#[derive(Default)]
pub struct Receiver {
    /// The last 15 bits of each pair, with the latest highest.
    history: [u32; 4],
    surplus: [i32; 3],
    blank_pixels: u32,
    /// The pixel that is on the VGA pins for its first cycle.
    fresh: Option<u64>,
    /// Where in `history` a symbol begins.
    offset: u32,
}

impl Receiver {
    /// Takes the pins in one cycle of the system clock, and gives them as VGA's.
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

    /// The pairs mean nothing until the transmitter has settled, so nothing here is a fault.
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

/// Bit 9 says that the rest was inverted, and bit 8 that each bit was made by XOR and not by XNOR.
fn byte_of(symbol: u32) -> u8 {
    let recoded = if symbol >> 9 == 1 { !symbol } else { symbol } as u8;
    let changes = recoded ^ recoded << 1;
    if symbol >> 8 & 1 == 1 { changes } else { changes ^ 0xFE }
}
