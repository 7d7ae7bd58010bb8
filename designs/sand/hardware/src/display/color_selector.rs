use sand_facts::RuleSet;
use sand_facts::troll::Ink;
use sandgate_base::Color;
use sandgate_hdl::cores::BeamIn;
use sandgate_hdl::cores::vga::LATENCY;
use sandgate_hdl::kit::*;

use super::color_rom::ColorRom;
use super::shader::Shader;

const BLACK: u64 = Color::BLACK.packed() as u64;
const WHITE: u64 = Color::WHITE.packed() as u64;
const CURSOR: u64 = sand_facts::CURSOR_COLOR.packed() as u64;
const INK_BLACK: u64 = Ink::Black as u64;
const INK_WHITE: u64 = Ink::White as u64;
/// `x` is this many pixels ahead of `element`. Two more stages follow: the ROM's and this module's own.
const LEAD: u64 = LATENCY - 2;

/// Picks each pixel's colour. The troll is drawn over the cursor, and the cursor over the cell.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct ColorSelector<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub beam: BeamIn,
    /// The column of the cursor's centre.
    pub cursor_x: Signal<In, Bits<10>>,
    /// The row of the cursor's centre.
    pub cursor_y: Signal<In, Bits<10>>,
    /// The length of each arm of the cursor's cross, in pixels.
    pub radius: Signal<In, Bits<4>>,
    /// The cell at the pixel that `x` named two pixels ago.
    pub element: Signal<In, Bits<W>>,
    /// The troll at the pixel that `x` named three pixels ago: 0 is clear, 1 black and 2 white.
    pub ink: Signal<In, Bits<2>>,
    /// 0xRRGGBB for the pixel that `x` named four pixels ago.
    pub color: Signal<Out, Bits<24>>,
    palette: ColorRom<W>,
    /// With momentum it takes the palette's place.
    shader: Vec<Shader>,
    is_shaded: Const<Bit>,
    /// The memory holds garbage until the first frame has cleared it, so the screen stays black until this is set.
    has_world: Reg<Bit>,
    cross_x: Reg<Bits<10>>,
    cross_y: Reg<Bits<10>>,
    cross_left: Reg<Bits<10>>,
    cross_top: Reg<Bits<10>>,
    cross_span: Reg<Bits<10>>,
    on_cross: Reg<Bit>,
    chosen: Reg<Bits<24>>,
}
module!(ColorSelector<W> as "ColorSelector", BLACK, WHITE, CURSOR, INK_BLACK, INK_WHITE, LEAD);

impl<const W: usize> ColorSelector<W> {
    pub fn new(rules: &RuleSet) -> Self {
        Self {
            palette: ColorRom::new(rules),
            shader: Vec::from_iter(rules.momentum().map(Shader::new)),
            is_shaded: Const::new(rules.momentum().is_some()),
            ..Self::default()
        }
    }
}

impl<const W: usize> Logic for ColorSelector<W> {
    #[hdl_gen]
    fn update(&mut self) {
        self.color.next = self.chosen.q.val();
        self.palette.clock.next = self.clock.val();
        self.palette.read.next = self.beam.pixel.val();
        self.palette.element.next = self.element.val();
        for i in 0..self.shader.len() {
            self.shader[i].clock.next = self.clock.val();
            self.shader[i].pixel.next = self.beam.pixel.val();
            self.shader[i].x.next = self.beam.x.val().get_bits::<6>(0);
            self.shader[i].y.next = self.beam.y.val().get_bits::<5>(0);
            self.shader[i].code.next = self.element.val().get_bits::<6>(0);
        }

        if self.beam.pixel.val() {
            self.on_cross.d.next = false;
            if self.beam.y.val() == self.cross_y.q.val() {
                self.on_cross.d.next = self.beam.x.val() - self.cross_left.q.val() <= self.cross_span.q.val();
            } else if self.beam.x.val() == self.cross_x.q.val() {
                self.on_cross.d.next = self.beam.y.val() - self.cross_top.q.val() <= self.cross_span.q.val();
            }

            if !self.has_world.q.val() || self.ink.val() == INK_BLACK {
                self.chosen.d.next = BLACK.into();
            } else if self.ink.val() == INK_WHITE {
                self.chosen.d.next = WHITE.into();
            } else if self.on_cross.q.val() {
                self.chosen.d.next = CURSOR.into();
            } else if self.is_shaded.val() {
                for i in 0..self.shader.len() {
                    self.chosen.d.next = self.shader[i].color.val();
                }
            } else {
                self.chosen.d.next = self.palette.color.val();
            }
        }

        if self.beam.new_frame.val() {
            self.has_world.d.next = true;
            self.cross_x.d.next = self.cursor_x.val() + LEAD;
            self.cross_y.d.next = self.cursor_y.val();
            self.cross_left.d.next = self.cursor_x.val() + LEAD - bit_cast::<10, 4>(self.radius.val());
            self.cross_top.d.next = self.cursor_y.val() - bit_cast::<10, 4>(self.radius.val());
            self.cross_span.d.next = bit_cast::<10, 4>(self.radius.val()) << 1;
        }
        if self.reset.val() {
            self.has_world.d.next = false;
        }
    }
}
