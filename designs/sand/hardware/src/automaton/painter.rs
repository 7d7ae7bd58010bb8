use sand_facts::{Brush, Element, FAUCET_X, RuleSet};
use sandgate_hdl::kit::*;

use crate::control::commands::CommandsIn;
use crate::elements::{Set, element, named, set};

/// CircleROM's first row is this far above the cursor.
const REACH: u64 = 15;

fn circle_rom() -> Rom<5, 9> {
    let width = |radius: i64, dy: i64| {
        (-radius..=radius).filter(|dx| dx * dx + dy * dy <= radius * radius).count() as u8
    };
    let widths = (0..16).flat_map(|radius| (0..32).map(move |row| width(radius, row - REACH as i64)));
    Rom::new(
        "CircleROM",
        "The brush's width at {radius, row}, with row 15 through the cursor.",
        widths.collect(),
    )
}

#[derive(LogicInterface, Default)]
struct Faucet<const W: usize> {
    x: Const<Bits<10>>,
    pours: Const<Bits<W>>,
}

/// An element that the brush paints into only so many sixteenths of the cells that it covers.
#[derive(LogicInterface)]
struct ThinBrush<const W: usize> {
    element: Const<Bits<W>>,
    sixteenths: Const<Bits<5>>,
}

/// Decides whether the visited place is overwritten, and with what. A fill outranks the brush, the brush a faucet, and
/// a faucet the troll's flame.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Painter<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// What this update is to do.
    pub commands: CommandsIn<W>,
    /// The width of each faucet's stream, in units of four cells.
    pub faucet_sizes: [Signal<In, Bits<3>>; 4],
    /// High throughout an update in which the troll sets cells alight.
    pub flames: Signal<In, Bit>,
    /// High for at least three cycles before each row, to find where the brush crosses it.
    pub prepare: Signal<In, Bit>,
    /// The visited row. It must stand still from `prepare` on.
    pub y: Signal<In, Bits<10>>,
    /// High in the first cycle of a visit, when the four inputs below are read. The outputs answer in the next cycle,
    /// and only then.
    pub decide: Signal<In, Bit>,
    /// The visited column.
    pub x: Signal<In, Bits<10>>,
    /// The element in the visited place.
    pub centre: Signal<In, Bits<W>>,
    /// A random number that thins the brush, or lights the troll's flame in one cell of sixteen.
    pub paint_draw: Signal<In, Bits<4>>,
    /// Random bits, with which the self-test fills the world.
    pub noise: Signal<In, Bits<W>>,
    /// High if the visited place gets `paint`.
    pub painted: Signal<Out, Bit>,
    /// The element to put there.
    pub paint: Signal<Out, Bits<W>>,
    /// High if the brush covers an element other than its own. That cell must not move or change a neighbour, or it
    /// would escape being erased. The brush's own element may, so that it pours.
    pub frozen: Signal<Out, Bit>,
    blank: Const<Bits<W>>,
    flame: Const<Bits<W>>,
    faucets: [Faucet<W>; 4],
    thin_brushes: Vec<ThinBrush<W>>,
    striped_brushes: Set,
    circle: Rom<5, 9>,
    brush_row: Reg<Bits<10>>,
    brush_left: Reg<Bits<10>>,
    brush_width: Reg<Bits<5>>,
    brush_sixteenths: Reg<Bits<5>>,
    pouring: Reg<Bit>,
    paints: Reg<Bit>,
    pigment: Reg<Bits<W>>,
    freezes: Reg<Bit>,
}
module!(Painter<W> as "Cell_Painter", REACH);

impl<const W: usize> Painter<W> {
    pub fn new(rules: &RuleSet) -> Self {
        let thin_brushes = rules.iter().filter_map(|(code, spec)| match spec.brush {
            Brush::Share(share) => Some(ThinBrush {
                element: element(rules, code),
                sixteenths: Const::number(share.threshold()),
            }),
            _ => None,
        });
        Self {
            blank: element(rules, Element::BLANK),
            flame: element(rules, rules.troll_flame),
            faucets: std::array::from_fn(|i| Faucet {
                x: named(FAUCET_X[i], format!("FAUCET{}_X", i + 1)),
                pours: element(rules, rules.faucets[i]),
            }),
            thin_brushes: thin_brushes.collect(),
            striped_brushes: set(rules, rules.select(|spec| spec.brush == Brush::Stripes)),
            circle: circle_rom(),
            ..Self::default()
        }
    }
}

impl<const W: usize> Logic for Painter<W> {
    #[hdl_gen]
    fn update(&mut self) {
        self.painted.next = self.paints.q.val();
        self.paint.next = self.pigment.q.val();
        self.frozen.next = self.freezes.q.val();
        self.circle.clock.next = self.clock.val();
        self.circle.read.next = self.prepare.val();
        self.circle.address.next = bit_cast::<9, 4>(self.commands.radius.val()) << 5
            | bit_cast::<9, 5>(self.brush_row.q.val().get_bits::<5>(0));

        if self.prepare.val() {
            comment!("Positions left of or above the screen wrap round to ones beyond its other side.");
            self.brush_row.d.next = self.y.val() + REACH - self.commands.cursor_y.val();
            self.brush_left.d.next = self.commands.cursor_x.val() - self.circle.data.val().get_bits::<10>(1);
            self.brush_width.d.next = 0.into();
            if self.commands.draw.val() && self.brush_row.q.val() < 32 {
                self.brush_width.d.next = self.circle.data.val();
            }
            self.brush_sixteenths.d.next = 16.into();
            for i in 0..self.thin_brushes.len() {
                if self.commands.element.val() == self.thin_brushes[i].element.val() {
                    self.brush_sixteenths.d.next = self.thin_brushes[i].sixteenths.val();
                }
            }
            if self.striped_brushes.val().get_bit(self.commands.element.val().index())
                && self.y.val().get_bit(0)
            {
                self.brush_sixteenths.d.next = 0.into();
            }
            self.pouring.d.next = self.y.val() == 0 && !self.commands.paused.val();
        }

        self.paints.d.next = false;
        self.freezes.d.next = false;
        if self.decide.val() {
            self.paints.d.next = self.flames.val() && self.paint_draw.val() == 0;
            self.pigment.d.next = self.flame.val();
            if self.pouring.q.val() {
                for i in 0..4 {
                    if self.faucets[i].pours.val() != self.blank.val()
                        && self.x.val() - self.faucets[i].x.val()
                            < self.faucet_sizes[i].val().get_bits::<10>(0) << 2
                    {
                        self.paints.d.next = true;
                        self.pigment.d.next = self.faucets[i].pours.val();
                    }
                }
            }
            if self.x.val() - self.brush_left.q.val() < bit_cast::<10, 5>(self.brush_width.q.val()) {
                self.paints.d.next = true;
                self.freezes.d.next = self.centre.val() != self.commands.element.val();
                self.pigment.d.next = self.blank.val();
                if bit_cast::<5, 4>(self.paint_draw.val()) < self.brush_sixteenths.q.val() {
                    self.pigment.d.next = self.commands.element.val();
                }
            }
            if self.commands.fill.val() {
                self.paints.d.next = true;
                self.pigment.d.next = self.commands.element.val();
                if self.commands.restart.val() {
                    self.pigment.d.next = self.blank.val();
                } else if self.commands.noise.val() {
                    self.pigment.d.next = self.noise.val();
                    if self.commands.invert.val() {
                        self.pigment.d.next = !self.noise.val();
                    }
                }
            }
        }
    }
}
