use bodies_facts::{MAX_BODIES, MAX_JOINTS};
use sandgate_hdl::cores::vga::V_VISIBLE;
use sandgate_hdl::kit::*;

use crate::ports::{PUT_SHAPE, PutIn};

/// A cosine or a sine has this many bits of fraction.
pub const UNIT_BITS: usize = 14;
/// This bit of a shape's look marks a circle. Below it is the shade of its left part.
pub const IS_CIRCLE: usize = 6;
/// The look has no word of its own. It lies above this many bits of the half width and of the half height.
pub const SIZE_BITS: usize = 12;
/// The bodies, the editor's pointer, the joints and the mouse's grab.
const SHAPES: usize = MAX_BODIES + 1 + MAX_JOINTS + 1;
/// A shape enters the renderer every nine cycles, and spends 36 in it, so a line has time for 174 shapes.
pub const LAST_CYCLE: u64 = 8;
const WORDS: u64 = 6;

bus! {
    /// How a shape lies relative to one line of pixels. Lengths are in eighths of a pixel.
    ShapeOut => ShapeIn {
        /// High if there is a shape.
        is_there: Bit,
        /// The top bit is set for a circle. The other bits are the shade.
        look: Bits<7>,
        /// The distance of the shape's centre from the left of the screen.
        x: Signed<15>,
        /// The cosine of its angle, with 14 bits of fraction. The microcode turns each shape so that this is not negative.
        cos: Bits<15>,
        /// The sine of its angle, with 14 bits of fraction.
        sin: Signed<16>,
        /// Half of its width, or a circle's radius.
        width: Bits<12>,
        /// Half of its height.
        height: Bits<12>,
        /// How far the line's pixel just left of the screen is from the centre, along the shape's width. It has 14 bits of
        /// fraction.
        along: Signed<30>,
        /// The same, along the shape's height.
        across: Signed<30>,
        /// For a circle, the square of half the chord that the line cuts, less one. It is negative if the line misses the
        /// circle.
        chord: Signed<28>,
    }
}

/// The renderer's first stage. It holds the frame's shapes, and for each line it takes them in turn and works out how
/// each lies relative to that line. Lengths are in eighths of a pixel.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Shapes {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle at the start of each frame, to empty the list.
    pub start: Signal<In, Bit>,
    /// The numbers that the engine puts, which include the shapes.
    pub put: PutIn,
    /// High in the last cycle of each VGA line. The shapes then start again from the first.
    pub line_end: Signal<In, Bit>,
    /// The line that is being made, which is the one after the beam's.
    pub line: Signal<In, Bits<10>>,
    /// Counts the nine cycles that each shape gets, from 0.
    pub cycle: Signal<Out, Bits<4>>,
    /// The shape of these nine cycles. It is valid in cycle 8.
    pub shape: ShapeOut,
    list: Ram<16, 10>,
    written: Reg<Bits<10>>,
    next_word: Reg<Bits<10>>,
    tick: Reg<Bits<4>>,
    is_shape: Reg<Bit>,
    centre_x: Scratch<Signed<15>>,
    dx: Scratch<Signed<15>>,
    dy: Scratch<Signed<14>>,
    axis_x: Scratch<Bits<15>>,
    axis_y: Scratch<Signed<16>>,
    half_width: Scratch<Bits<12>>,
    half_height: Scratch<Bits<12>>,
    appearance: Scratch<Bits<7>>,
    first: Scratch<Signed<30>>,
    second: Scratch<Signed<30>>,
    square: Scratch<Signed<28>>,
    word: Signal<Local, Signed<16>>,
    radius: Signal<Local, Signed<15>>,
    depth: Signal<Local, Signed<15>>,
}
module!(Shapes as "Shape_List", PUT_SHAPE, LAST_CYCLE, SIZE_BITS, WORDS, V_VISIBLE);

impl Shapes {
    pub fn new() -> Self {
        let summary = "Each shape's x, y, cosine, sine, half width, half height and look.";
        Self { list: Ram::new("ShapeRAM", summary, SHAPES * WORDS as usize).scratch(), ..Self::default() }
    }
}

impl Logic for Shapes {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, list);
        self.list.write.next = self.put.port.val() == PUT_SHAPE;
        self.list.write_address.next = self.written.q.val();
        self.list.write_data.next = self.put.value.val().get_bits::<16>(13);
        self.list.read.next = self.tick.q.val() < WORDS && self.next_word.q.val() < self.written.q.val();
        self.list.read_address.next = self.next_word.q.val();
        self.word.next = signed_cast(self.list.data.val());
        self.cycle.next = self.tick.q.val();
        self.shape.is_there.next = self.is_shape.q.val();
        self.shape.look.next = self.appearance.q.val();
        self.shape.x.next = self.centre_x.q.val();
        self.shape.cos.next = self.axis_x.q.val();
        self.shape.sin.next = self.axis_y.q.val();
        self.shape.width.next = self.half_width.q.val();
        self.shape.height.next = self.half_height.q.val();
        self.shape.along.next = self.first.q.val();
        self.shape.across.next = self.second.q.val();
        self.shape.chord.next = self.square.q.val();

        self.tick.d.next = self.tick.q.val() + 1;
        if self.tick.q.val() < WORDS && self.next_word.q.val() < self.written.q.val() {
            self.next_word.d.next = self.next_word.q.val() + 1;
        }
        match self.tick.q.val().index() {
            0 => {
                self.is_shape.d.next =
                    self.next_word.q.val() < self.written.q.val() && self.line.val() < V_VISIBLE
            }
            1 => {
                self.centre_x.d.next = self.word.val().get_bits::<15>(0);
                self.dx.d.next = -self.word.val().get_bits::<15>(0) - 4.into();
            }
            2 => {
                self.dy.d.next = signed_cast(bit_cast::<14, 10>(self.line.val()) << 3 | 4)
                    - self.word.val().get_bits::<14>(0);
            }
            3 => self.axis_x.d.next = self.list.data.val().get_bits::<15>(0),
            4 => self.axis_y.d.next = self.word.val(),
            5 => {
                self.half_width.d.next = self.list.data.val().get_bits::<SIZE_BITS>(0);
                self.appearance.d.next = bit_cast::<7, 4>(self.list.data.val().get_bits::<4>(SIZE_BITS));
            }
            6 => {
                self.half_height.d.next = self.list.data.val().get_bits::<SIZE_BITS>(0);
                self.appearance.d.next = bits_of(self.appearance.q.val())
                    .replace_bit(4, self.list.data.val().get_bits::<3>(SIZE_BITS));
            }
            7 => {
                self.first.d.next = (bit_cast_exact(self.dx.q.val()) * self.axis_x.q.val()).get_bits::<30>(0)
                    + (bit_cast_exact(self.dy.q.val()) * self.axis_y.q.val()).get_bits::<30>(0);
                self.second.d.next = (bit_cast_exact(self.dx.q.val()) * self.axis_y.q.val())
                    .get_bits::<30>(0)
                    - (bit_cast_exact(self.dy.q.val()) * self.axis_x.q.val()).get_bits::<30>(0);
                self.radius.next = signed_cast(bit_cast::<15, 12>(self.half_width.q.val()));
                self.depth.next = bit_cast_exact(self.dy.q.val()).get_bits::<15>(0);
                self.square.d.next = (bit_cast_exact(self.radius.val() - self.depth.val())
                    * (self.radius.val() + self.depth.val()))
                .get_bits::<28>(0)
                    - 1.into();
            }
            _ => {}
        }
        if self.line_end.val() || self.tick.q.val() >= LAST_CYCLE {
            self.tick.d.next = 0.into();
        }
        if self.line_end.val() {
            self.next_word.d.next = 0.into();
        }
        if self.start.val() {
            self.written.d.next = 0.into();
        } else if self.put.port.val() == PUT_SHAPE {
            self.written.d.next = self.written.q.val() + 1;
        }
    }
}
