use sand_facts::controls::switch::{SW_BOARD, SW_DRAW, SW_PAUSE};
use sandgate_hdl::cores::seven_segment::{DARK, DASH, LETTER_P, SevenSegment};
use sandgate_hdl::kit::*;

use super::commands::CommandsIn;

const RADIUS_SHIFT: u64 = sand_facts::controls::switch::SW_RADIUS as u64;

/// Shows the settings. From the left, the displays give the element's code, P for a pause, the radius and the four
/// faucets' sizes. Each red LED shows the setting that belongs to the switch under it. The self-test shows dashes while
/// it runs, and then its signature.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct StatusLights<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle to update the lights. The LEDs follow after one of these, and the displays after two.
    pub refresh: Signal<In, Bit>,
    /// The settings to show.
    pub commands: CommandsIn<W>,
    /// Each faucet's size, from 0 to 7.
    pub faucet_sizes: [Signal<In, Bits<3>>; 4],
    pub test_has_begun: Signal<In, Bit>,
    pub test_is_over: Signal<In, Bit>,
    /// The self-test's checksum, which is shown once the test is over.
    pub signature: Signal<In, Bits<32>>,
    /// The red LEDs. An LED lights on 1.
    pub leds: Signal<Out, Bits<18>>,
    /// Each display's segments, starting with the rightmost display. A segment lights on 0.
    pub displays: [Signal<Out, Bits<7>>; 8],
    digits: [SevenSegment; 8],
    glyphs: [Reg<Bits<5>>; 8],
    lit: Reg<Bits<18>>,
}
module!(StatusLights<W> as "Status_Lights", DARK, DASH, LETTER_P, RADIUS_SHIFT, SW_BOARD, SW_DRAW, SW_PAUSE);

impl<const W: usize> StatusLights<W> {
    pub fn new() -> Self {
        Self { digits: std::array::from_fn(|_| SevenSegment::new()), ..Self::default() }
    }
}

impl<const W: usize> Logic for StatusLights<W> {
    #[hdl_gen]
    fn update(&mut self) {
        self.leds.next = self.lit.q.val();
        for i in 0..8 {
            self.digits[i].clock.next = self.clock.val();
            self.digits[i].refresh.next = self.refresh.val();
            self.digits[i].glyph.next = self.glyphs[i].q.val();
            self.displays[i].next = self.digits[i].segments_n.val();
        }

        if self.refresh.val() {
            self.lit.d.next = (bit_cast::<18, 4>(self.commands.radius.val()) << RADIUS_SHIFT
                | bit_cast::<18, W>(self.commands.element.val()))
            .replace_bit(SW_PAUSE, self.commands.paused.val())
            .replace_bit(SW_BOARD, self.commands.board_mode.val())
            .replace_bit(SW_DRAW, self.commands.draw.val());

            if self.test_has_begun.val() && !self.test_is_over.val() {
                for i in 0..8 {
                    self.glyphs[i].d.next = DASH.into();
                }
            } else if self.test_is_over.val() {
                for i in 0..8 {
                    self.glyphs[i].d.next = self.signature.val().get_bits::<4>(4 * i).get_bits::<5>(0);
                }
            } else {
                self.glyphs[7].d.next = self.commands.element.val().get_bits::<5>(4);
                self.glyphs[6].d.next = bit_cast::<5, 4>(self.commands.element.val().get_bits::<4>(0));
                self.glyphs[5].d.next = DARK.into();
                if self.commands.paused.val() {
                    self.glyphs[5].d.next = LETTER_P.into();
                }
                self.glyphs[4].d.next = bit_cast::<5, 4>(self.commands.radius.val());
                for i in 0..4 {
                    self.glyphs[3 - i].d.next = self.faucet_sizes[i].val().get_bits::<5>(0);
                }
            }
        }
    }
}
