//! A small design as an outsider would write it. It does not show late, and keeps its state in the SRAM and in a `Ram`.

use std::collections::BTreeMap;
use std::sync::Arc;

use sandgate::cores::{ResetDelay, VgaController};
use sandgate::hdl::*;
use sandgate::{Color, Input, Layout, Model, Picture, Region, State};
use sandgate_constraints::Board;
use sandgate_gen::project::{Origin, Project};
use sandgate_sim::script::{Scene, Script};

const ADDRESS: u64 = 5;
/// It carries into the upper of a tally's two words.
const STRIDE: u64 = 0x1_8001;
const LAST_STEP: u64 = 15;

/// Counts frames in the SRAM, adds to one of four tallies by turns, and shows both as the screen's colour.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
struct Core {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub locked: Signal<In, Bit>,
    pub vga_clk: Signal<Out, Bit>,
    pub vga_hs_n: Signal<Out, Bit>,
    pub vga_vs_n: Signal<Out, Bit>,
    pub vga_blank_n: Signal<Out, Bit>,
    pub vga_rgb: Signal<Out, Bits<24>>,
    pub sram_address: Signal<Out, Bits<18>>,
    pub sram_oe_n: Signal<Out, Bit>,
    pub sram_we_n: Signal<Out, Bit>,
    pub sram_dq: Signal<InOut, Bits<16>>,
    power: ResetDelay,
    video: VgaController,
    buffer: TristateBuffer<Bits<16>>,
    tallies: Ram<20, 2>,
    /// The screen turns white when `age`, which the model lacks, reaches this. With zero there is no such counter.
    fatal_age: Const<Bits<8>>,
    age: Reg<Bits<8>>,
    step: Reg<Bits<4>>,
    fresh: Reg<Bit>,
    address: Reg<Bits<18>>,
    oe_n: Reg<Bit>,
    we_n: Reg<Bit>,
    drive: Reg<Bit>,
    count: Scratch<Bits<16>>,
    tally: Scratch<Bits<20>>,
}
module!(Core as "Tally", ADDRESS, STRIDE, LAST_STEP);

impl Logic for Core {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, power, video, tallies);
        self.power.locked.next = self.locked.val();
        self.video.reset.next = self.power.reset.val();
        self.video.link.hold.next = false;
        self.vga_clk.next = self.video.vga_clk.val();
        self.vga_hs_n.next = self.video.hs_n.val();
        self.vga_vs_n.next = self.video.vs_n.val();
        self.vga_blank_n.next = self.video.blank_n.val();
        self.vga_rgb.next = self.video.rgb.val();
        self.sram_address.next = self.address.q.val();
        self.sram_oe_n.next = self.oe_n.q.val();
        self.sram_we_n.next = self.we_n.q.val();
        Signal::<InOut, Bits<16>>::link(&mut self.sram_dq, &mut self.buffer.bus);
        self.buffer.write_enable.next = self.drive.q.val();
        self.buffer.write_data.next = self.count.q.val();
        self.tallies.read.next = self.step.q.val() == 4;
        self.tallies.read_address.next = self.count.q.val().get_bits::<2>(0);
        self.tallies.write.next = self.step.q.val() == 6;
        self.tallies.write_address.next = self.count.q.val().get_bits::<2>(0);
        self.tallies.write_data.next = self.tally.q.val();
        self.video.color.next =
            bit_cast::<24, 16>(self.count.q.val()) << 20 | bit_cast::<24, 20>(self.tally.q.val());
        if (self.fatal_age.val() != 0) & (self.age.q.val() == self.fatal_age.val()) {
            self.video.color.next = 0xFF_FFFF.into();
        }

        self.address.d.next = ADDRESS.into();
        self.oe_n.d.next = self.step.q.val() > 3;
        self.drive.d.next = self.step.q.val() >= 7 && self.step.q.val() < 12;
        self.we_n.d.next = self.step.q.val() != 9;
        if self.step.q.val() == 3 {
            self.count.d.next = self.buffer.read_data.val() + 1;
        } else if self.step.q.val() == 5 {
            self.tally.d.next = self.tallies.data.val() + STRIDE;
        }
        if self.fresh.q.val() {
            self.count.d.next = 0.into();
            self.tally.d.next = 0.into();
        }
        if self.video.new_frame.val() {
            self.step.d.next = 0.into();
            self.fresh.d.next = false;
            self.age.d.next = self.age.q.val() + 1;
        } else if self.step.q.val() != LAST_STEP {
            self.step.d.next = self.step.q.val() + 1;
        }
        if self.power.reset.val() {
            self.step.d.next = 0.into();
            self.fresh.d.next = true;
            self.age.d.next = 0.into();
        }
    }
}

pub fn project(fatal_age: u8) -> Project {
    let core = |_: &_| -> Box<dyn Block> {
        let tallies = Ram::with_contents("Tallies", "Four tallies.", vec![0_u32; 4]).holding("tallies");
        Box::new(Core {
            power: ResetDelay::new(),
            tallies,
            fatal_age: Const::number(fatal_age),
            ..Core::default()
        })
    };
    let origin = Origin { design: "tally".to_owned(), texts: BTreeMap::new() };
    Project::generate(origin, "", core, &Board::named("de2").unwrap()).unwrap()
}

#[derive(Clone, Default)]
struct Tally {
    count: u16,
    tallies: [u32; 4],
}

impl Model for Tally {
    fn advance(&mut self, _: &Input) {
        self.count += 1;
        let tally = &mut self.tallies[usize::from(self.count % 4)];
        *tally = (*tally + STRIDE as u32) % (1 << 20);
    }

    fn picture(&self) -> Picture {
        let color = u32::from(self.count % 16) << 20 | self.tallies[usize::from(self.count % 4)];
        Picture::from_fn(|_| Color::unpack(color))
    }

    fn state(&self) -> State {
        let halves = [0, 16].into_iter().flat_map(|shift| self.tallies.map(|tally| (tally >> shift) as u16));
        State::default().with_memory([self.count].into_iter().chain(halves).collect())
    }
}

struct Words;

impl Layout for Words {
    fn regions(&self) -> Vec<Region> {
        vec![Region::sram(ADDRESS as usize, 1, 1, 0), Region::ram("tallies", 4, 20)]
    }
}

pub fn scene() -> Scene {
    let start = Box::new(Tally::default());
    Scene { script: Script::default(), power_up: start.state(), start, layout: Arc::new(Words) }
}
