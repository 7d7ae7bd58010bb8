//! The core.

use sandgate::Target;
use sandgate::cores::{Pins, Shell, VGA_LATENCY};
use sandgate::hdl::*;

use crate::noise::Noise;
use crate::{CELLS, COLUMNS, FUEL, HOTTEST, color_of};

const SPACE: u64 = 0x29;

/// Updates a cell in each cycle between two pictures, and reads the cells again as the beam passes.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Fire {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub pins: Pins,
    shell: Shell,
    noise: Noise,
    heat: Ram<6, 15>,
    palette: Rom<24, 6>,
    is_lit: Reg<Bit>,
    /// The sweep after a reset only clears the cells.
    clears: Reg<Bit>,
    /// The cell whose heat is being fetched. It rests at `CELLS`.
    fetched: Reg<Bits<15>>,
    /// The cell whose heat has arrived, a cycle later.
    written: Reg<Bits<15>>,
    cools: Scratch<Bit>,
    fetches: Signal<Local, Bit>,
    /// The RAM and the palette take a pixel between them, so this is one ahead of the pixel that is due.
    x: Signal<Local, Bits<15>>,
    row: Signal<Local, Bits<15>>,
}
module!(Fire as "Fire", CELLS, COLUMNS, FUEL, HOTTEST, SPACE, VGA_LATENCY);

impl Fire {
    pub fn new(target: &Target) -> Self {
        let (shell, colors) = (Shell::new(target), (0..64).map(|heat| color_of(heat).packed()));
        Self {
            pins: shell.pins(),
            shell,
            noise: Noise::new(),
            heat: Ram::new("Fire_Heat", "The heat of each cell.", CELLS as usize).holding("heat"),
            palette: Rom::new("Fire_Palette", "The colour of each heat.", colors.collect()),
            is_lit: Reg::holding("lit"),
            ..Self::default()
        }
    }
}

impl Logic for Fire {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, shell, noise, heat, palette);
        Pins::link(&mut self.pins, &mut self.shell.pins);

        self.x.next = bit_cast::<15, 10>(self.shell.beam.x.val()) - (VGA_LATENCY - 1);
        self.row.next = bit_cast::<15, 10>(self.shell.beam.y.val()) >> 2;
        self.heat.read.next = self.x.val() < 640 && self.row.val() < 120;
        self.heat.read_address.next = (self.row.val() << 7) + (self.row.val() << 5) + (self.x.val() >> 2);
        self.palette.read.next = true;
        self.palette.address.next = self.heat.data.val();
        self.shell.color.next = self.palette.data.val();

        self.noise.reset.next = self.shell.reset.val();
        self.fetches.next = self.fetched.q.val() < FUEL && !self.clears.q.val();
        self.noise.step.next = self.fetches.val();
        if self.fetches.val() {
            comment!("Fetch one of the three cells below.");
            self.heat.read.next = true;
            self.heat.read_address.next = self.fetched.q.val()
                + (COLUMNS - 1)
                + bit_cast::<15, 1>(self.noise.value.val().get_bits::<1>(0))
                + bit_cast::<15, 1>(self.noise.value.val().get_bits::<1>(1));
        }
        self.written.d.next = self.fetched.q.val();
        self.cools.d.next = self.noise.value.val().get_bit(2);
        self.heat.write.next = self.written.q.val() < CELLS;
        self.heat.write_address.next = self.written.q.val();
        self.heat.write_data.next = self.heat.data.val();
        if self.clears.q.val() || (self.written.q.val() >= FUEL && !self.is_lit.q.val()) {
            self.heat.write_data.next = 0.into();
        } else if self.written.q.val() >= FUEL {
            self.heat.write_data.next = HOTTEST.into();
        } else if self.cools.q.val() && self.heat.data.val() != 0 {
            self.heat.write_data.next = self.heat.data.val() - 1;
        }

        if self.shell.beam.new_frame.val() || self.shell.reset.val() {
            self.fetched.d.next = 0.into();
            self.clears.d.next = self.shell.reset.val();
        } else if self.fetched.q.val() < CELLS {
            self.fetched.d.next = self.fetched.q.val() + 1;
        }
        if self.shell.reset.val() {
            self.is_lit.d.next = true;
        } else if self.shell.keys.pressed.val() && self.shell.keys.key.val() == SPACE {
            self.is_lit.d.next = !self.is_lit.q.val();
        }
    }
}
