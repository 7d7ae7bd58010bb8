use sand_facts::troll::{self, PICTURE_HEIGHT, PICTURE_WIDTH, PICTURES};
use sandgate_hdl::cores::BeamIn;
use sandgate_hdl::cores::vga::H_VISIBLE;
use sandgate_hdl::kit::*;

const LAST_TICK: u64 = troll::FRAMES_PER_PICTURE as u64 - 1;
const LAST_CHANGE: u64 = (troll::FRAMES / troll::FRAMES_PER_PICTURE) as u64 - 1;

/// A run is its length less one in this many bits, below its ink.
const LENGTH_BITS: usize = 7;

/// Returns a picture in reading order, as runs of one ink.
fn runs(picture: usize) -> Vec<u16> {
    let pixels = (0..PICTURE_HEIGHT).flat_map(|y| (0..PICTURE_WIDTH).map(move |x| troll::ink(picture, x, y)));
    let inks = Vec::from_iter(pixels);
    let runs = inks.chunk_by(PartialEq::eq).flat_map(|run| run.chunks(1 << LENGTH_BITS));
    runs.map(|run| (run[0] as u16) << LENGTH_BITS | (run.len() as u16 - 1)).collect()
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
    /// The runs are in two ROMs, because the tools would round a single one up to 8,192 words.
    pictures: Rom<9, 12>,
    rest: Rom<9, 9>,
    /// The address of each picture's first run.
    starts: [Const<Bits<13>>; PICTURES],
    running: Reg<Bit>,
    /// How many times the picture has changed since the animation began.
    changes: Reg<Bits<4>>,
    /// For how many updates the present picture has lasted.
    ticks: Reg<Bits<4>>,
    flaming: Reg<Bit>,
    on_show: Reg<Bit>,
    /// The address of the run that is being shown, above the number of its pixels that are past.
    place: Reg<Bits<20>>,
    /// The same at the start of the row, which is shown four times.
    row_start: Reg<Bits<20>>,
    /// The inks of the last three pixels.
    inks: Reg<Bits<6>>,
    run: Signal<Local, Bits<9>>,
}
module!(TrollController as "Troll_Controller", LAST_TICK, LAST_CHANGE, LENGTH_BITS, PICTURES, H_VISIBLE);

impl TrollController {
    pub fn new() -> Self {
        let pictures: [_; PICTURES] = std::array::from_fn(runs);
        let all = pictures.concat();
        let (first, rest) = all.split_at(1 << 12);
        let summary = "Four 160x120 pictures, as runs of {ink, length - 1}: 0 is clear, 1 black, 2 white.";
        Self {
            pictures: Rom::new("TrollROM", summary, first.to_vec()).scratch(),
            rest: Rom::new("TrollROM_Rest", "The runs that follow those of TrollROM.", rest.to_vec())
                .scratch(),
            starts: std::array::from_fn(|picture| Const::number(pictures[..picture].concat().len())),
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
        self.ink.next = self.inks.q.val().get_bits::<2>(4);
        self.pictures.clock.next = self.clock.val();
        self.pictures.read.next = self.on_show.q.val();
        self.pictures.address.next = self.place.q.val().get_bits::<12>(LENGTH_BITS);
        self.rest.clock.next = self.clock.val();
        self.rest.read.next = self.on_show.q.val() && self.place.q.val().get_bit(19);
        self.rest.address.next = self.place.q.val().get_bits::<9>(LENGTH_BITS);
        self.run.next = self.pictures.data.val();
        if self.place.q.val().get_bit(19) {
            self.run.next = self.rest.data.val();
        }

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

        if !self.on_show.q.val() {
            self.inks.d.next = 0.into();
        } else if self.beam.pixel.val() {
            self.inks.d.next = self.inks.q.val() << 2;
            if self.visible.val() {
                self.inks.d.next = self.inks.q.val() << 2 | self.run.val().get_bits::<6>(LENGTH_BITS);
            }
            if self.visible.val() && self.beam.x.val().get_bits::<2>(0) == 3 {
                self.place.d.next = self.place.q.val() + 1;
                if self.place.q.val().get_bits::<LENGTH_BITS>(0) == self.run.val().get_bits::<LENGTH_BITS>(0)
                {
                    self.place.d.next = (self.place.q.val() | 0x7F) + 1;
                }
            } else if self.beam.x.val() == H_VISIBLE && self.beam.y.val().get_bits::<2>(0) == 3 {
                self.row_start.d.next = self.place.q.val();
            } else if self.beam.x.val() == H_VISIBLE {
                self.place.d.next = self.row_start.q.val();
            }
        }
        if self.beam.new_frame.val() {
            self.on_show.d.next = self.running.q.val();
            for i in 0..PICTURES {
                if self.changes.q.val().get_bits::<2>(0).index() == i {
                    self.place.d.next = self.starts[i].val().get_bits::<20>(0) << 7;
                    self.row_start.d.next = self.starts[i].val().get_bits::<20>(0) << 7;
                }
            }
        }
    }
}
