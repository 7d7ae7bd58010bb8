use bodies_facts::{INSIDE, look};
use sandgate_base::geometry::WIDTH;
use sandgate_hdl::cores::BeamIn;
use sandgate_hdl::cores::split_ram::SplitRam;
use sandgate_hdl::cores::vga::H_VISIBLE;
use sandgate_hdl::kit::*;

const BORDER: u64 = look::BORDER.packed() as u64;
const GRID: u64 = look::GRID.packed() as u64;
const OUTLINE: u64 = look::OUTLINE.packed() as u64;
const SHADES: usize = look::SHADES as usize;
/// A pixel's colour is chosen while `x` is this far ahead of it.
const LAG: u64 = 3;
const LEFT: u64 = INSIDE[0][0] as u64 + LAG;
const RIGHT: u64 = INSIDE[0][1] as u64 + LAG;
const TOP: u64 = INSIDE[1][0] as u64;
const BOTTOM: u64 = INSIDE[1][1] as u64;
const GRID_MASK: u64 = look::GRID_PITCH as u64 - 1;

/// Turns spans into pixels. A span is a run of pixels that one shape covers in one line. While the beam draws this
/// line, each of the next line's spans is noted at its first pixel only, so a span costs the same however long it is.
///
/// Where spans overlap, a pixel takes the one that started last. After the end of that, it takes the one that reaches
/// furthest. A pixel whose shade differs from the one to its left or above it is drawn as an outline.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Screen {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High throughout the frame after a reset, which is black.
    pub fresh: Signal<In, Bit>,
    /// High for one cycle to note a span of the next line. The three inputs below must stand still for two more cycles.
    pub has_span: Signal<In, Bit>,
    /// The span's first pixel.
    pub first: Signal<In, Bits<10>>,
    /// The pixel after its last.
    pub beyond: Signal<In, Bits<10>>,
    /// Its place in the table of colours.
    pub shade: Signal<In, Bits<6>>,
    pub beam: BeamIn,
    /// 0xRRGGBB for the pixel that `x` named four pixels ago.
    pub color: Signal<Out, Bits<24>>,
    /// A RAM for even lines and one for odd ones. At each pixel, the end of the span that starts there is above its
    /// shade.
    starts: [SplitRam<16>; 2],
    above: Ram<6, 10>,
    colors: Vec<Const<Bits<24>>>,
    comparing: Reg<Bit>,
    is_longer: Reg<Bit>,
    /// `x` one pixel ago.
    column: Reg<Bits<10>>,
    /// `x` two pixels ago.
    late_column: Reg<Bits<10>>,
    /// The span that started last.
    latest: Reg<Bits<16>>,
    /// Of the spans that have started, the one that reaches furthest.
    furthest: Reg<Bits<16>>,
    seen: Reg<Bits<6>>,
    is_edge: Reg<Bit>,
    paint: Reg<Bits<24>>,
    noted: Signal<Local, Bits<10>>,
    span: Signal<Local, Bits<16>>,
    covering: Signal<Local, Bits<6>>,
}
module!(Screen as "Bodies_Screen", BORDER, GRID, OUTLINE, SHADES, LEFT, RIGHT, TOP, BOTTOM, GRID_MASK, H_VISIBLE);

impl Screen {
    pub fn new() -> Self {
        let starts = std::array::from_fn(|_| {
            SplitRam::new("SpanRAM", "The span that starts at each pixel of a line.", WIDTH)
        });
        let colors = (0..look::SHADES).map(|shade| Const::number(look::color(shade).packed())).collect();
        Self {
            starts,
            above: Ram::new("ShadeRAM", "The shades of the line above.", WIDTH),
            colors,
            ..Self::default()
        }
    }
}

impl Logic for Screen {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, above);
        self.color.next = self.paint.q.val();
        for i in 0..2 {
            self.starts[i].clock.next = self.clock.val();
            if self.beam.next_y.val().get_bits::<1>(0).index() == i {
                self.starts[i].read.next = self.has_span.val();
                self.starts[i].read_address.next = self.first.val();
                self.starts[i].write.next = self.is_longer.q.val();
                self.starts[i].write_address.next = self.first.val();
                self.starts[i].write_data.next =
                    bit_cast::<16, 10>(self.beyond.val()) << 6 | bit_cast::<16, 6>(self.shade.val());
            } else {
                self.starts[i].read.next = self.beam.pixel.val() && self.beam.x.val() < H_VISIBLE;
                self.starts[i].read_address.next = self.beam.x.val();
                self.starts[i].write.next = self.beam.pixel.val() && self.column.q.val() < H_VISIBLE;
                self.starts[i].write_address.next = self.column.q.val();
                self.starts[i].write_data.next = 0.into();
            }
        }
        self.noted.next = self.starts[0].data.val().get_bits::<10>(6);
        self.span.next = self.starts[1].data.val();
        if self.beam.next_y.val().get_bit(0) {
            self.noted.next = self.starts[1].data.val().get_bits::<10>(6);
            self.span.next = self.starts[0].data.val();
        }
        self.covering.next = 0.into();
        if self.late_column.q.val() < self.latest.q.val().get_bits::<10>(6) {
            self.covering.next = self.latest.q.val().get_bits::<6>(0);
        } else if self.late_column.q.val() < self.furthest.q.val().get_bits::<10>(6) {
            self.covering.next = self.furthest.q.val().get_bits::<6>(0);
        }
        self.above.read.next = self.beam.pixel.val() && self.column.q.val() < H_VISIBLE;
        self.above.read_address.next = self.column.q.val();
        self.above.write.next = self.beam.pixel.val() && self.late_column.q.val() < H_VISIBLE;
        self.above.write_address.next = self.late_column.q.val();
        self.above.write_data.next = self.covering.val();

        self.comparing.d.next = self.has_span.val();
        self.is_longer.d.next = self.comparing.q.val() && self.beyond.val() >= self.noted.val();
        if self.beam.pixel.val() {
            self.column.d.next = self.beam.x.val();
            self.late_column.d.next = self.column.q.val();
            if self.column.q.val() >= H_VISIBLE {
                self.latest.d.next = 0.into();
                self.furthest.d.next = 0.into();
            } else if self.span.val().get_bits::<10>(6).any() {
                self.latest.d.next = self.span.val();
                if self.span.val().get_bits::<10>(6) >= self.furthest.q.val().get_bits::<10>(6) {
                    self.furthest.d.next = self.span.val();
                }
            }
            self.seen.d.next = self.covering.val();
            self.is_edge.d.next =
                self.covering.val() != self.seen.q.val() || self.covering.val() != self.above.data.val();

            if self.fresh.val() {
                self.paint.d.next = 0.into();
            } else if self.beam.x.val() < LEFT
                || self.beam.x.val() >= RIGHT
                || self.beam.y.val() < TOP
                || self.beam.y.val() >= BOTTOM
            {
                self.paint.d.next = BORDER.into();
            } else if self.is_edge.q.val() {
                self.paint.d.next = OUTLINE.into();
            } else if self.seen.q.val() == 0
                && ((self.beam.x.val() ^ LEFT) & GRID_MASK == 0 || (self.beam.y.val() ^ TOP) & GRID_MASK == 0)
            {
                self.paint.d.next = GRID.into();
            } else {
                for i in 0..SHADES {
                    if self.seen.q.val().index() == i {
                        self.paint.d.next = self.colors[i].val();
                    }
                }
            }
        }
    }
}
