//! DVI from a core's VGA signals, so that a core is the same for both. It follows the Digital Display Working Group's
//! "Digital Visual Interface", revision 1.0. These are the traps:
//! - Each pair carries ten bits for every pixel, lowest first. The serializer sends them on both edges of a clock of
//!   five times the pixel's.
//! - The clock pair runs at the pixel's rate, not the bits'.
//! - The syncs have no wires of their own. They travel as the blue channel's control bits, during the blanking.

use super::tmds::TmdsEncoder;
use crate::kit::*;

/// Encodes each pixel for DVI. The VGA signals stand still for two cycles, so it does not matter in which of the two
/// this samples them.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct DviOutput {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// The serializer's clock, at five times the pixel rate.
    pub fast_clock: Signal<In, Clock>,
    /// High while the PLL is locked. It need not be in step with either clock.
    pub locked: Signal<In, Bit>,
    /// The horizontal sync, as the core drives it for VGA.
    pub vga_hs_n: Signal<In, Bit>,
    /// The vertical sync.
    pub vga_vs_n: Signal<In, Bit>,
    /// High inside the picture, and low in the blanking.
    pub vga_blank_n: Signal<In, Bit>,
    /// The pixel's colour, as 0xRRGGBB.
    pub vga_rgb: Signal<In, Bits<24>>,
    /// The serial signal for each differential pair. From bit 3 down, they are the clock, red, green and blue.
    pub pairs: Signal<Out, Bits<4>>,
    /// Blue, green and red, in that order.
    encoders: [TmdsEncoder; 3],
    serializer: Serializer,
    locked_sync: Reg<Bits<2>>,
    takes_pixel: Reg<Bit>,
}
module!(DviOutput as "DVI_Output");

impl DviOutput {
    pub fn new() -> Self {
        let summary = "Sends ten bits a pixel on each pair, lowest first, on both edges of a clock of five times the pixel's.";
        Self {
            serializer: Serializer {
                about: HandWritten::module("DVI_Serializer", summary),
                ..Serializer::default()
            },
            locked_sync: Reg::powering_up_zero(),
            ..Self::default()
        }
    }
}

impl Logic for DviOutput {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..3 {
            self.encoders[i].clock.next = self.clock.val();
            self.encoders[i].step.next = self.takes_pixel.q.val();
            self.encoders[i].shows.next = self.vga_blank_n.val();
            self.encoders[i].data.next = self.vga_rgb.val().get_bits::<8>(8 * i);
            self.encoders[i].control.next = 0.into();
        }
        self.encoders[0].control.next =
            bits::<2>(0).replace_bit(0, self.vga_hs_n.val()).replace_bit(1, self.vga_vs_n.val());
        self.serializer.fast_clock.next = self.fast_clock.val();
        self.serializer.running.next = self.locked_sync.q.val().get_bit(1);
        self.serializer.blue.next = self.encoders[0].symbol.val();
        self.serializer.green.next = self.encoders[1].symbol.val();
        self.serializer.red.next = self.encoders[2].symbol.val();
        self.pairs.next = self.serializer.pairs.val();

        self.locked_sync.d.next = (self.locked_sync.q.val() << 1).replace_bit(0, self.locked.val());
        self.takes_pixel.d.next = self.locked_sync.q.val().get_bit(1) && !self.takes_pixel.q.val();
    }
}

/// The only logic that runs on another clock. The back end takes just one clock, so this is written by hand, in
/// `serializer.v`.
#[derive(LogicBlock, Default)]
struct Serializer {
    about: HandWritten,
    /// Five times the pixel rate.
    pub fast_clock: Signal<In, Clock>,
    /// Rises as the symbols begin to change, which tells the serializer when it is safe to sample them.
    pub running: Signal<In, Bit>,
    /// The blue channel's symbol.
    pub blue: Signal<In, Bits<10>>,
    /// The green channel's symbol.
    pub green: Signal<In, Bits<10>>,
    /// The red channel's symbol.
    pub red: Signal<In, Bits<10>>,
    /// From bit 3 down: the clock, red, green and blue.
    pub pairs: Signal<Out, Bits<4>>,
}

impl Logic for Serializer {
    fn update(&mut self) {}

    fn hdl(&self) -> Verilog {
        let code = include_str!("serializer.v").trim_end().to_owned();
        Verilog::Wrapper(Wrapper { code, cores: String::new() })
    }
}
