use sandgate_hdl::kit::*;

use super::lines::Ones;

/// The fields of an *end*, which says how a line of cells looks from one face of its block. The lowest three bits count
/// the nearest four cells that are not air.
const IS_OPEN: usize = 3;
const HAS_LIQUID: usize = 4;
/// The end of a line of air.
pub const EMPTY_END: u64 = 1 << IS_OPEN;

/// Looks at a row or a column of a block, and joins it to the same line of the block before. Bit 7 of each plane is the
/// cell beside that block. A cell that is in both planes is a moving powder, and one that is in neither is air. The
/// outputs are valid from the cycle after `look` until the next.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct LineSurvey {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in the cycle in which the inputs are read.
    pub look: Signal<In, Bit>,
    /// The plane of solids.
    pub solids: Signal<In, Bits<8>>,
    /// The plane of liquids.
    pub liquids: Signal<In, Bits<8>>,
    /// The `far_end` that this line had in the block before.
    pub neighbour: Signal<In, Bits<5>>,
    /// The line as seen from the next block.
    pub far_end: Signal<Out, Bits<5>>,
    /// High if liquid can pass between the two blocks along this line.
    pub is_passable: Signal<Out, Bit>,
    /// High if it can, and the line has some in either block.
    pub is_soaked: Signal<Out, Bit>,
    /// How many of the eight cells between the two centres are not air, if the line is soaked. Otherwise it is 0.
    pub filled: Signal<Out, Bits<4>>,
    /// How many cells of air no solid parts from a liquid.
    pub air_in_sight: Signal<Out, Bits<4>>,
    in_sight: Ones,
    halves: [Ones; 2],
    near: Scratch<Bits<5>>,
    far: Scratch<Bits<5>>,
    prior: Scratch<Bits<5>>,
    seen_air: Scratch<Bits<8>>,
    solid: Signal<Local, Bits<8>>,
    liquid: Signal<Local, Bits<8>>,
    /// The cells from the first solid on, going up from bit 0 and down from bit 7.
    beyond_up: Signal<Local, Bits<8>>,
    beyond_down: Signal<Local, Bits<8>>,
    /// The cells that a liquid sees, looking each of those ways.
    seen_up: Signal<Local, Bits<8>>,
    seen_down: Signal<Local, Bits<8>>,
}
module!(LineSurvey as "Line_Survey", IS_OPEN, HAS_LIQUID);

impl Logic for LineSurvey {
    #[hdl_gen]
    fn update(&mut self) {
        self.halves[0].mask.next = (self.solids.val() | self.liquids.val()) & 0x0F;
        self.halves[1].mask.next = (self.solids.val() | self.liquids.val()) & 0xF0;
        if self.look.val() {
            self.solid.next = self.solids.val() & !self.liquids.val();
            self.liquid.next = self.liquids.val() & !self.solids.val();
            self.beyond_up.next = self.solid.val();
            self.beyond_down.next = self.solid.val();
            self.seen_up.next = self.liquid.val();
            self.seen_down.next = self.liquid.val();
            for _cell in 1..8 {
                self.beyond_up.next = self.solid.val() | self.beyond_up.val() << 1;
                self.beyond_down.next = self.solid.val() | self.beyond_down.val() >> 1;
                self.seen_up.next = self.liquid.val() | self.seen_up.val() << 1 & !self.solid.val();
                self.seen_down.next = self.liquid.val() | self.seen_down.val() >> 1 & !self.solid.val();
            }
            self.seen_air.d.next =
                (self.seen_up.val() | self.seen_down.val()) & !(self.solids.val() | self.liquids.val());

            comment!(
                "An end is open if it reaches the centre, or a solid that goes on to the far side, with no liquid beyond."
            );
            self.near.d.next = bit_cast::<5, 4>(self.halves[1].count.val())
                .replace_bit(HAS_LIQUID, self.liquid.val() != 0)
                .replace_bit(
                    IS_OPEN,
                    self.liquid.val() & self.beyond_down.val() == 0
                        && (!self.beyond_down.val().get_bit(4)
                            || (!self.solid.val().get_bit(7) && self.solid.val().get_bit(0))),
                );
            self.far.d.next = bit_cast::<5, 4>(self.halves[0].count.val())
                .replace_bit(HAS_LIQUID, self.liquid.val() != 0)
                .replace_bit(
                    IS_OPEN,
                    self.liquid.val() & self.beyond_up.val() == 0
                        && (!self.beyond_up.val().get_bit(3)
                            || (!self.solid.val().get_bit(0) && self.solid.val().get_bit(7))),
                );
            self.prior.d.next = self.neighbour.val();
        }

        self.far_end.next = self.far.q.val();
        self.is_passable.next = (self.near.q.val() & self.prior.q.val()).get_bit(IS_OPEN);
        self.is_soaked.next =
            self.is_passable.val() && (self.near.q.val() | self.prior.q.val()).get_bit(HAS_LIQUID);
        self.filled.next = 0.into();
        if self.is_soaked.val() {
            self.filled.next = bit_cast::<4, 3>(self.near.q.val().get_bits::<3>(0))
                + bit_cast::<4, 3>(self.prior.q.val().get_bits::<3>(0));
        }
        self.in_sight.mask.next = self.seen_air.q.val();
        self.air_in_sight.next = self.in_sight.count.val();
    }
}
