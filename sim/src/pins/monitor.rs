//! A VGA monitor behind the board's DAC, which takes nothing but 640x480 at 60 Hz.

use sandgate_base::geometry::{HEIGHT, Point, WIDTH};
use sandgate_base::{Color, Picture};

use crate::testbench::taps::EACH_CYCLE;

const LINE: usize = 800;
const LINES: usize = 525;
const H_SYNC: std::ops::Range<usize> = 656..752;
const V_SYNC: std::ops::Range<usize> = 490..492;

pub(crate) const BLANK_PIXELS: usize = LINE - WIDTH;
pub(crate) const BLANK_LINES: usize = LINES - HEIGHT;
pub(crate) const CYCLES_PER_PIXEL: u32 = 2;

const RGB: u64 = EACH_CYCLE.tap("vga_rgb").mask();
const HS: u64 = EACH_CYCLE.tap("vga_hs_n").mask();
const VS: u64 = EACH_CYCLE.tap("vga_vs_n").mask();
const BLANK: u64 = EACH_CYCLE.tap("vga_blank_n").mask();
const CLK: u64 = EACH_CYCLE.tap("vga_clk").mask();
/// The wrapper sets this bit when a pin that must be constant has the wrong level.
const STRAY: u64 = EACH_CYCLE.tap("stray").mask();
pub(crate) const PINS: u64 = RGB | HS | VS | BLANK | CLK | STRAY;

/// What the monitor noticed in one cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// The cycle had nothing that the testbench must act on.
    Nothing,
    /// The first vertical sync began.
    Synced,
    /// The last visible pixel arrived.
    Picture,
}

/// Rebuilds pictures from the VGA pins, and checks their timing. It starts by waiting for a vertical sync.
#[derive(Default)]
pub struct Monitor {
    last: u64,
    /// The next pixel, once a vertical sync has shown where that is.
    beam: Option<Point>,
    picture: Picture,
}

impl Monitor {
    /// Makes the monitor wait for a vertical sync again, as after the PLL has lost its lock.
    pub fn lose_sync(&mut self) {
        (self.last, self.beam) = (0, None);
    }

    /// The pixels received so far. The picture is complete just after [`Sight::Picture`].
    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    /// Takes the pins in one cycle of the system clock. Fails on wrong timing, or on colour outside the picture.
    #[inline]
    pub fn watch(&mut self, pins: u64) -> Result<Sight, String> {
        let last = std::mem::replace(&mut self.last, pins);
        let Some(beam) = &mut self.beam else { return self.search(last, pins) };
        if last & CLK != 0 {
            return if pins & CLK == 0 {
                Ok(Sight::Nothing)
            } else {
                Err(fault(*beam, "VGA_CLK did not fall"))
            };
        }
        if pins != last | CLK {
            return Err(fault(
                *beam,
                if pins & CLK == 0 { "VGA_CLK did not rise" } else { "a pin changed as VGA_CLK rose" },
            ));
        }

        let pixel = *beam;
        *beam = if pixel.x + 1 < LINE {
            Point { x: pixel.x + 1, ..pixel }
        } else {
            Point::new(0, (pixel.y + 1) % LINES)
        };
        if pixel.x < WIDTH && pixel.y < HEIGHT {
            check(pixel, pins & !RGB, CLK | HS | VS | BLANK)?;
            self.picture.set(pixel, Color::unpack(pins as u32));
            return Ok(if pixel == Point::new(WIDTH - 1, HEIGHT - 1) {
                Sight::Picture
            } else {
                Sight::Nothing
            });
        }
        let idle = |sync: u64, is_active: bool| if is_active { 0 } else { sync };
        check(pixel, pins, CLK | idle(HS, H_SYNC.contains(&pixel.x)) | idle(VS, V_SYNC.contains(&pixel.y)))?;
        Ok(Sight::Nothing)
    }

    #[cold]
    fn search(&mut self, last: u64, pins: u64) -> Result<Sight, String> {
        if pins & (RGB | BLANK) != 0 {
            return Err("VGA: a picture was shown before the first vertical sync".into());
        }
        if pins & VS != 0 {
            return Ok(Sight::Nothing);
        }
        if last & VS == 0 {
            return Err("VGA: vertical sync was active during reset".into());
        }
        self.beam = Some(Point::new(0, V_SYNC.start));
        Ok(Sight::Synced)
    }
}

#[inline]
fn check(pixel: Point, pins: u64, expected: u64) -> Result<(), String> {
    if pins == expected { Ok(()) } else { Err(explain(pixel, pins ^ expected)) }
}

#[cold]
fn explain(pixel: Point, wrong: u64) -> String {
    let causes = [
        (HS, "horizontal sync is out of time"),
        (VS, "vertical sync is out of time"),
        (BLANK, "blanking is out of time"),
        (STRAY, "a pin that must be constant has the wrong level"),
    ];
    fault(
        pixel,
        causes
            .iter()
            .find(|(pin, _)| wrong & pin != 0)
            .map_or("there is colour in a porch", |(_, cause)| cause),
    )
}

#[cold]
fn fault(pixel: Point, cause: &str) -> String {
    format!("VGA: {cause} at pixel {} of line {}", pixel.x, pixel.y)
}
