use sand_facts::momentum::Momentum;
use sand_facts::momentum::look::{TILE, Texture};
use sand_facts::{Element, ElementSet};
use sandgate_hdl::kit::*;

use crate::elements::{Set, named};

const TEXTURES: usize = Texture::NAMES.len();

/// Gives a cell one of its element's four shades. The element's texture, a tile that repeats across the screen, says
/// which shade belongs at each pixel.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Shader {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in the second cycle of each pixel. Every stage moves on then.
    pub pixel: Signal<In, Bit>,
    /// The beam's column within the tile.
    pub x: Signal<In, Bits<6>>,
    /// The beam's line within the tile.
    pub y: Signal<In, Bits<5>>,
    /// The cell at the pixel that `x` named two pixels ago.
    pub code: Signal<In, Bits<6>>,
    /// 0xRRGGBB for the pixel that `x` named three pixels ago.
    pub color: Signal<Out, Bits<24>>,
    textured: [Set; TEXTURES],
    tile: Rom<6, 11>,
    swatches: Rom<24, 8>,
    shades: Reg<Bits<6>>,
    shade: Signal<Local, Bits<2>>,
}
module!(Shader as "Cell_Shader", TEXTURES);

impl Shader {
    pub fn new(momentum: &Momentum) -> Self {
        let swatches = momentum.swatches();
        let textured = Texture::NAMES.map(|(name, texture)| {
            let codes =
                (0..).zip(&swatches).filter(|(_, (own, _))| *own == texture).map(|(code, _)| Element(code));
            named(ElementSet::from_iter(codes).0, format!("IN_{}", name.to_uppercase()))
        });
        let shades = |at: usize| {
            Texture::NAMES.iter().rfold(0, |bits, (_, texture)| bits << 2 | texture.shade(at, at / TILE[0]))
        };
        let colors = swatches.iter().flat_map(|(_, shades)| shades.map(|color| color.packed()));
        Self {
            textured,
            tile: Rom::new(
                "TileROM",
                "Each texture's shade at {y, x}.",
                (0..TILE[0] * TILE[1]).map(shades).collect(),
            ),
            swatches: Rom::new("ShadeROM", "The colour at {code, shade}.", colors.collect()),
            ..Self::default()
        }
    }
}

impl Logic for Shader {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, tile, swatches);
        self.tile.read.next = self.pixel.val();
        self.tile.address.next = bit_cast::<11, 5>(self.y.val()) << 6 | bit_cast::<11, 6>(self.x.val());
        self.shade.next = self.shades.q.val().get_bits::<2>(0);
        for i in 1..TEXTURES {
            if self.textured[i].val().get_bit(self.code.val().index()) {
                self.shade.next = self.shades.q.val().get_bits::<2>(2 * i);
            }
        }
        self.swatches.read.next = self.pixel.val();
        self.swatches.address.next =
            bit_cast::<8, 6>(self.code.val()) << 2 | bit_cast::<8, 2>(self.shade.val());
        self.color.next = self.swatches.data.val();
        if self.pixel.val() {
            self.shades.d.next = self.tile.data.val();
        }
    }
}
