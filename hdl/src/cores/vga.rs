//! Video timing for 640x480 at 60 Hz, as VESA's Display Monitor Timing standard (DMT) lists it. These are the traps:
//! - The standard's pixel clock is 25.175 MHz. Half of the system clock is 25.2 MHz, which is within its tolerance of
//!   0.5%.
//! - Both sync pulses are active low in this mode.
//! - A monitor takes its black level from the blanking, so the colour must be zero outside the picture.
//! - A design needs time to work out a colour. So the picture and the syncs at the pins lag `x` by [`LATENCY`] pixels.

use super::link::FramesOut;
use crate::kit::*;

parameters! {
    TIMING:
    /// The visible pixels in a line.
    pub const H_VISIBLE: u64 = 640;
    const H_FRONT: u64 = 16;
    const H_SYNC: u64 = 96;
    const H_BACK: u64 = 48;
    /// The pixels in a line, with its blanking. Each lasts two cycles.
    pub const H_TOTAL: u64 = H_VISIBLE + H_FRONT + H_SYNC + H_BACK;

    /// The visible lines in a frame.
    pub const V_VISIBLE: u64 = 480;
    const V_FRONT: u64 = 10;
    const V_SYNC: u64 = 2;
    const V_BACK: u64 = 33;
    /// The lines of a frame, visible or not.
    pub const V_TOTAL: u64 = V_VISIBLE + V_FRONT + V_SYNC + V_BACK;
    /// The cycles in a frame: 840,000.
    pub const FRAME_CYCLES: u64 = 2 * H_TOTAL * V_TOTAL;

    /// A pixel's colour is due this many pixels after `x` named it.
    pub const LATENCY: u64 = 4;

    const PICTURE_START: u64 = LATENCY;
    const PICTURE_END: u64 = PICTURE_START + H_VISIBLE;
    const H_SYNC_START: u64 = PICTURE_END + H_FRONT;
    const H_SYNC_END: u64 = H_SYNC_START + H_SYNC;
    const V_SYNC_START: u64 = V_VISIBLE + V_FRONT;
    const V_SYNC_END: u64 = V_SYNC_START + V_SYNC;
    const LAST_X: u64 = H_TOTAL - 1;
    const LAST_VISIBLE_Y: u64 = V_VISIBLE - 1;
    const LAST_Y: u64 = V_TOTAL - 1;
}

/// Makes the timing for 640x480 at 60 Hz, with two cycles to a pixel: the syncs, the blanking, the beam's position and
/// the pulse that starts each frame. Reset leaves it just after the last visible line, so the first frame is a whole
/// one.
///
/// The link holds the design by withholding `pixel`, `line_end` and `new_frame` for whole frames, which are black.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct VgaController {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// High in the second cycle of each pixel. `x` moves on at the end of that cycle.
    pub pixel: Signal<Out, Bit>,
    /// The column, from 0 to 799. The first 640 are visible.
    pub x: Signal<Out, Bits<10>>,
    /// The line, from 0 to 524. The first 480 are visible.
    pub y: Signal<Out, Bits<10>>,
    /// The line that follows `y`.
    pub next_y: Signal<Out, Bits<10>>,
    /// High in the last cycle of each line.
    pub line_end: Signal<Out, Bit>,
    /// High in the last cycle of the last visible line.
    pub new_frame: Signal<Out, Bit>,
    /// 0xRRGGBB for the pixel that `x` named four pixels ago. It is sampled with `pixel`.
    pub color: Signal<In, Bits<24>>,
    /// The pixel clock, at 25.2 MHz. The other pins change as it falls, and the DAC latches them as it rises.
    pub vga_clk: Signal<Out, Bit>,
    /// The horizontal sync. It is low for 96 pixels in each line.
    pub hs_n: Signal<Out, Bit>,
    /// The vertical sync. It is low for two lines in each frame.
    pub vs_n: Signal<Out, Bit>,
    /// High inside the picture, and low in the blanking.
    pub blank_n: Signal<Out, Bit>,
    /// 0xRRGGBB for the DAC. It is zero in the blanking.
    pub rgb: Signal<Out, Bits<24>>,
    /// What the link sees of the picture, and its request to hold the design.
    pub link: FramesOut,
    second_cycle: Reg<Bit>,
    /// High in the last cycle of each line, even while the design is held.
    wraps: Reg<Bit>,
    held: Reg<Bit>,
    ends_pixel: Reg<Bit>,
    column: Reg<Bits<10>>,
    line: Reg<Bits<10>>,
    next_line: Reg<Bits<10>>,
    ends_line: Reg<Bit>,
    ends_frame: Reg<Bit>,
    clk_pin: Reg<Bit>,
    hs_pin: Reg<Bit>,
    vs_pin: Reg<Bit>,
    blank_pin: Reg<Bit>,
    rgb_pins: Reg<Bits<24>>,
    in_picture: Signal<Local, Bit>,
}
module!(VgaController as "VGA_Controller" with TIMING);

impl Logic for VgaController {
    #[hdl_gen]
    fn update(&mut self) {
        self.pixel.next = self.ends_pixel.q.val();
        self.x.next = self.column.q.val();
        self.y.next = self.line.q.val();
        self.next_y.next = self.next_line.q.val();
        self.line_end.next = self.ends_line.q.val();
        self.new_frame.next = self.ends_frame.q.val();
        self.vga_clk.next = self.clk_pin.q.val();
        self.hs_n.next = self.hs_pin.q.val();
        self.vs_n.next = self.vs_pin.q.val();
        self.blank_n.next = self.blank_pin.q.val();
        self.rgb.next = self.rgb_pins.q.val();
        self.in_picture.next =
            self.x.val() >= PICTURE_START && self.x.val() < PICTURE_END && self.y.val() < V_VISIBLE;
        self.link.shows.next = self.pixel.val() && self.in_picture.val();
        self.link.color.next = self.color.val();
        self.link.has_shown.next =
            self.pixel.val() && self.x.val() == PICTURE_END && self.y.val() == LAST_VISIBLE_Y;
        self.link.ticks.next = self.wraps.q.val() && self.y.val() == LAST_VISIBLE_Y;
        self.link.is_held.next = self.held.q.val();

        self.second_cycle.d.next = !self.second_cycle.q.val();
        self.clk_pin.d.next = !self.second_cycle.q.val();
        self.ends_pixel.d.next = !self.second_cycle.q.val() && !self.held.q.val();
        if self.second_cycle.q.val() {
            self.column.d.next = self.x.val() + 1;
            if self.in_picture.val() {
                self.blank_pin.d.next = true;
                if !self.held.q.val() {
                    self.rgb_pins.d.next = self.color.val();
                }
            } else {
                self.blank_pin.d.next = false;
                self.rgb_pins.d.next = 0.into();
                self.hs_pin.d.next = self.x.val() < H_SYNC_START || self.x.val() >= H_SYNC_END;
                if self.x.val() == PICTURE_START {
                    self.vs_pin.d.next = self.y.val() < V_SYNC_START || self.y.val() >= V_SYNC_END;
                }
            }
        } else if self.x.val() == LAST_X {
            self.wraps.d.next = true;
            self.ends_line.d.next = !self.held.q.val();
            if self.y.val() == LAST_VISIBLE_Y {
                self.held.d.next = self.link.hold.val();
                self.ends_line.d.next = !self.link.hold.val();
                self.ends_frame.d.next = !self.link.hold.val();
            }
        }

        if self.wraps.q.val() {
            self.wraps.d.next = false;
            self.ends_line.d.next = false;
            self.ends_frame.d.next = false;
            self.column.d.next = 0.into();
            self.line.d.next = self.next_y.val();
            self.next_line.d.next = self.next_y.val() + 1;
            if self.next_y.val() == LAST_Y {
                self.next_line.d.next = 0.into();
            }
        }

        if self.reset.val() {
            self.second_cycle.d.next = false;
            self.wraps.d.next = false;
            self.held.d.next = false;
            self.ends_pixel.d.next = false;
            self.column.d.next = 0.into();
            self.line.d.next = V_VISIBLE.into();
            self.next_line.d.next = (V_VISIBLE + 1).into();
            self.ends_line.d.next = false;
            self.ends_frame.d.next = false;
            self.clk_pin.d.next = false;
            self.hs_pin.d.next = true;
            self.vs_pin.d.next = true;
            self.blank_pin.d.next = false;
            self.rgb_pins.d.next = 0.into();
        }
    }
}
