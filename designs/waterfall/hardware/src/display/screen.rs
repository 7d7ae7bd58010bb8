use sandgate_hdl::cores::BeamIn;
use sandgate_hdl::cores::fifo::{FIFO_WORDS, Fifo};
use sandgate_hdl::cores::vga::{H_VISIBLE, V_VISIBLE};
use sandgate_hdl::kit::*;
use waterfall_facts::look;

use crate::buses::RectIn;

const BAR: u64 = look::BAR.packed() as u64;
const STONE: u64 = look::STONE.packed() as u64;
const MORTAR: u64 = look::MORTAR.packed() as u64;
/// The queue's count can miss the last word that was pushed, so this leaves room for it.
const NEARLY_FULL: u64 = FIFO_WORDS - 2;

/// Queues the old picture's words, and colours each pixel as the beam comes to it.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Screen {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High throughout the frame after a reset, which is black.
    pub fresh: Signal<In, Bit>,
    /// Where to draw the bar.
    pub bar: RectIn,
    /// High while the queue can take another word.
    pub has_room: Signal<Out, Bit>,
    /// High for one cycle to queue the next four pixels. They must come in the order in which the beam meets them.
    pub push: Signal<In, Bit>,
    /// Their particles. Each pixel has two bits for blue above two for white, and the leftmost pixel is lowest.
    pub counts: Signal<In, Bits<16>>,
    /// A bit for each of them that is inside a solid.
    pub solid: Signal<In, Bits<4>>,
    pub beam: BeamIn,
    /// 0xRRGGBB for the pixel that `x` named four pixels ago.
    pub color: Signal<Out, Bits<24>>,
    queue: Fifo<20>,
    water: [Const<Bits<24>>; 16],
    /// Whether each of the last three pixels is in the bar.
    was_bar: Reg<Bits<3>>,
    /// Whether each of them is between two bricks.
    was_mortar: Reg<Bits<3>>,
    shade: Reg<Bits<24>>,
    place: Signal<Local, Bits<2>>,
    density: Signal<Local, Bits<4>>,
}
module!(Screen as "Waterfall_Screen", BAR, STONE, MORTAR, NEARLY_FULL, H_VISIBLE, V_VISIBLE);

impl Screen {
    pub fn new() -> Self {
        let water = std::array::from_fn(|density| {
            let (blue, white) = (density / 4, density % 4);
            let name = Note::Label(format!("BLUE_{blue}_WHITE_{white}"));
            Const::noted(look::WATER[blue][white].packed().to_bits(), name)
        });
        Self { queue: Fifo::new(), water, ..Self::default() }
    }
}

impl Logic for Screen {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, queue);
        self.queue.clear.next = self.reset.val();
        self.queue.push.next = self.push.val();
        self.queue.pushed.next =
            bit_cast::<20, 4>(self.solid.val()) << 16 | bit_cast::<20, 16>(self.counts.val());
        self.queue.pop.next = self.beam.pixel.val()
            && self.beam.x.val().get_bits::<2>(0) == 2
            && self.beam.x.val() < H_VISIBLE
            && self.beam.y.val() < V_VISIBLE;
        self.has_room.next = self.queue.count.val() < NEARLY_FULL;
        self.color.next = self.shade.q.val();

        if self.beam.pixel.val() {
            self.was_bar.d.next = (self.was_bar.q.val() << 1).replace_bit(
                0,
                self.beam.x.val() >= self.bar.left.val()
                    && self.beam.x.val() <= self.bar.right.val()
                    && self.beam.y.val() >= self.bar.top.val()
                    && self.beam.y.val() <= self.bar.bottom.val(),
            );
            self.was_mortar.d.next = (self.was_mortar.q.val() << 1).replace_bit(
                0,
                self.beam.y.val().get_bits::<4>(0).all()
                    || (self.beam.x.val().get_bits::<4>(0).all()
                        && self.beam.x.val().get_bit(4) != self.beam.y.val().get_bit(4)),
            );

            comment!("The pixel that is three behind `x`.");
            self.place.next = self.beam.x.val().get_bits::<2>(0) + 1;
            self.density.next =
                self.queue.popped.val().get_bits::<4>((bit_cast::<4, 2>(self.place.val()) << 2).index());
            if self.fresh.val() {
                self.shade.d.next = 0.into();
            } else if self.was_bar.q.val().get_bit(2) {
                self.shade.d.next = BAR.into();
            } else if self.queue.popped.val().get_bits::<4>(16).get_bit(self.place.val().index()) {
                self.shade.d.next = STONE.into();
                if self.was_mortar.q.val().get_bit(2) {
                    self.shade.d.next = MORTAR.into();
                }
            } else {
                for i in 0..16 {
                    if self.density.val().index() == i {
                        self.shade.d.next = self.water[i].val();
                    }
                }
            }
        }
    }
}
