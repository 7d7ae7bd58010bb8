use sandgate_constraints::Board;
use sandgate_rules::sand::RuleSet;

use crate::cores::pll::Pll;
use crate::kit::*;
use crate::sand::game::Game;

/// Wires the game to the pins of the DE2-115.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Top<const W: usize, const B: usize> {
    about: About<Self>,
    pub CLOCK_50: Signal<In, Clock>,
    pub KEY: Signal<In, Bits<4>>,
    pub SW: Signal<In, Bits<18>>,
    pub PS2_CLK: Signal<InOut, Bit>,
    pub PS2_DAT: Signal<InOut, Bit>,
    pub LEDR: Signal<Out, Bits<18>>,
    pub HEX0: Signal<Out, Bits<7>>,
    pub HEX1: Signal<Out, Bits<7>>,
    pub HEX2: Signal<Out, Bits<7>>,
    pub HEX3: Signal<Out, Bits<7>>,
    pub HEX4: Signal<Out, Bits<7>>,
    pub HEX5: Signal<Out, Bits<7>>,
    pub HEX6: Signal<Out, Bits<7>>,
    pub HEX7: Signal<Out, Bits<7>>,
    pub VGA_CLK: Signal<Out, Bit>,
    pub VGA_HS: Signal<Out, Bit>,
    pub VGA_VS: Signal<Out, Bit>,
    pub VGA_BLANK_N: Signal<Out, Bit>,
    pub VGA_SYNC_N: Signal<Out, Bit>,
    pub VGA_R: Signal<Out, Bits<8>>,
    pub VGA_G: Signal<Out, Bits<8>>,
    pub VGA_B: Signal<Out, Bits<8>>,
    pub SRAM_ADDR: Signal<Out, Bits<20>>,
    pub SRAM_DQ: Signal<InOut, Bits<16>>,
    pub SRAM_WE_N: Signal<Out, Bit>,
    pub SRAM_OE_N: Signal<Out, Bit>,
    pub SRAM_CE_N: Signal<Out, Bit>,
    pub SRAM_UB_N: Signal<Out, Bit>,
    pub SRAM_LB_N: Signal<Out, Bit>,
    pll: Pll,
    game: Game<W, B>,
}
module!(Top<W, B> as "DE2_115_TOP");

impl<const W: usize, const B: usize> Top<W, B> {
    pub fn new(rules: &RuleSet, board: &Board) -> Self {
        Self { pll: Pll::new(board), game: Game::new(rules), ..Self::default() }
    }
}

impl<const W: usize, const B: usize> Logic for Top<W, B> {
    #[hdl_gen]
    fn update(&mut self) {
        self.pll.inclk0.next = self.CLOCK_50.val();
        self.game.clock.next = self.pll.c0.val();
        self.game.locked.next = self.pll.locked.val();

        self.game.buttons_n.next = self.KEY.val();
        self.game.switches.next = self.SW.val();
        Signal::<InOut, Bit>::link(&mut self.PS2_CLK, &mut self.game.ps2_clk);
        Signal::<InOut, Bit>::link(&mut self.PS2_DAT, &mut self.game.ps2_dat);
        self.LEDR.next = self.game.leds.val();
        self.HEX0.next = self.game.displays[0].val();
        self.HEX1.next = self.game.displays[1].val();
        self.HEX2.next = self.game.displays[2].val();
        self.HEX3.next = self.game.displays[3].val();
        self.HEX4.next = self.game.displays[4].val();
        self.HEX5.next = self.game.displays[5].val();
        self.HEX6.next = self.game.displays[6].val();
        self.HEX7.next = self.game.displays[7].val();

        self.VGA_CLK.next = self.game.vga_clk.val();
        self.VGA_HS.next = self.game.vga_hs_n.val();
        self.VGA_VS.next = self.game.vga_vs_n.val();
        self.VGA_BLANK_N.next = self.game.vga_blank_n.val();
        self.VGA_SYNC_N.next = false;
        self.VGA_R.next = self.game.vga_rgb.val().get_bits::<8>(16);
        self.VGA_G.next = self.game.vga_rgb.val().get_bits::<8>(8);
        self.VGA_B.next = self.game.vga_rgb.val().get_bits::<8>(0);

        self.SRAM_ADDR.next = bit_cast::<20, 18>(self.game.sram_address.val());
        Signal::<InOut, Bits<16>>::link(&mut self.SRAM_DQ, &mut self.game.sram_dq);
        self.SRAM_WE_N.next = self.game.sram_we_n.val();
        self.SRAM_OE_N.next = self.game.sram_oe_n.val();
        self.SRAM_CE_N.next = false;
        self.SRAM_UB_N.next = false;
        self.SRAM_LB_N.next = false;
    }
}
