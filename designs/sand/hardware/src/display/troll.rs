use sand_facts::troll::{self, PICTURE_HEIGHT, PICTURE_WIDTH, PICTURES};
use sandgate_hdl::cores::BeamIn;
use sandgate_hdl::kit::*;

const LAST_TICK: u64 = troll::FRAMES_PER_PICTURE as u64 - 1;
const LAST_CHANGE: u64 = (troll::FRAMES / troll::FRAMES_PER_PICTURE) as u64 - 1;

fn troll_rom() -> Rom<2, 17> {
    let pixels = (0..PICTURE_HEIGHT).flat_map(|y| (0..PICTURE_WIDTH).map(move |x| (x, y)));
    let inks = pixels.flat_map(|(x, y)| (0..PICTURES).map(move |picture| troll::ink(picture, x, y) as u8));
    Rom::new(
        "TrollROM",
        "Four 160x120 pictures at {160 * y + x, picture}: 0 is clear, 1 black, 2 white.",
        inks.collect(),
    )
    .scratch()
}

/// Runs the troll's animation, and reads out its pictures at four times their size.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct TrollController {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub beam: BeamIn,
    /// High for one cycle in each frame, when the three commands below are read.
    pub latched: Signal<In, Bit>,
    /// Starts the animation from its first picture.
    pub summon: Signal<In, Bit>,
    /// Keeps the animation where it is.
    pub paused: Signal<In, Bit>,
    /// Ends the animation. It overrides `summon`.
    pub restart: Signal<In, Bit>,
    /// High throughout an update in which a new picture comes up. The troll then sets cells alight.
    pub flames: Signal<Out, Bit>,
    /// High while the beam is inside the picture.
    pub visible: Signal<In, Bit>,
    /// The troll at the pixel that `x` named three pixels ago: 0 is clear, 1 black and 2 white.
    pub ink: Signal<Out, Bits<2>>,
    pictures: Rom<2, 17>,
    running: Reg<Bit>,
    /// How many times the picture has changed since the animation began.
    changes: Reg<Bits<4>>,
    /// For how many updates the present picture has lasted.
    ticks: Reg<Bits<4>>,
    flaming: Reg<Bit>,
    on_show: Reg<Bit>,
    picture: Reg<Bits<2>>,
    address: Scratch<Bits<17>>,
    pixel_ink: Reg<Bits<2>>,
}
module!(TrollController as "Troll_Controller", LAST_TICK, LAST_CHANGE);

impl TrollController {
    pub fn new() -> Self {
        Self {
            pictures: troll_rom(),
            running: Reg::holding("troll runs"),
            changes: Reg::holding("troll changes"),
            ticks: Reg::holding("troll ticks"),
            ..Self::default()
        }
    }
}

impl Logic for TrollController {
    #[hdl_gen]
    fn update(&mut self) {
        self.flames.next = self.flaming.q.val();
        self.ink.next = self.pixel_ink.q.val();
        self.pictures.clock.next = self.clock.val();
        self.pictures.read.next = self.beam.pixel.val() && self.on_show.q.val();
        self.pictures.address.next = self.address.q.val();

        if self.latched.val() {
            self.flaming.d.next = false;
            if self.restart.val() || self.summon.val() {
                self.running.d.next = !self.restart.val();
                self.changes.d.next = 0.into();
                self.ticks.d.next = 0.into();
                self.flaming.d.next = !self.restart.val();
            } else if self.running.q.val() && !self.paused.val() {
                self.ticks.d.next = self.ticks.q.val() + 1;
                if self.ticks.q.val() == LAST_TICK {
                    self.ticks.d.next = 0.into();
                    self.changes.d.next = 0.into();
                    if self.changes.q.val() != LAST_CHANGE {
                        self.changes.d.next = self.changes.q.val() + 1;
                    }
                    self.running.d.next = self.changes.q.val() != LAST_CHANGE;
                    self.flaming.d.next = self.changes.q.val() != LAST_CHANGE;
                }
            }
        }
        if self.beam.new_frame.val() {
            self.on_show.d.next = self.running.q.val();
            self.picture.d.next = self.changes.q.val().get_bits::<2>(0);
        }

        if !self.on_show.q.val() {
            self.pixel_ink.d.next = 0.into();
        } else if self.beam.pixel.val() {
            self.pixel_ink.d.next = self.pictures.data.val();
            if self.visible.val() {
                comment!("A row of all four pictures takes 640 = 512 + 128 words.");
                self.address.d.next = (self.beam.y.val().get_bits::<17>(2) << 9)
                    + (self.beam.y.val().get_bits::<17>(2) << 7)
                    + (self.beam.x.val().get_bits::<17>(2) << 2 | bit_cast::<17, 2>(self.picture.q.val()));
            }
        }
    }
}
