//! Where a world lies in the SRAM. An address is {bank, row, word}, and a row is one long string of bits with its
//! leftmost cell lowest.

use sand_facts::{CellWidth, Element, RuleSet};
use sand_model::World;
use sand_model::momentum::{Cell, Physics};
use sandgate::coverage::Goal;
use sandgate::geometry::{HEIGHT, Point, WIDTH};
use sandgate::witness::Probe;
use sandgate::{CYCLES_PER_LINE, Difference, Layout, Patch, Region, Registers, State, Waves};

use super::{cause, field, goals, image, states};

const ROW_STRIDE: usize = 256;
/// The cycle of a hardware frame in which the bottom row's line begins.
const FIRST_ROW: u32 = 2 * CYCLES_PER_LINE + 310;
const CYCLES_PER_VISIT: usize = 2;

/// The sand game's [`Layout`] under these rules, which says where its cells lie in memory and explains a mismatch in
/// them.
pub struct Cells(pub RuleSet);

impl Cells {
    /// Decodes the world from a state's memory. Under momentum, foam becomes its liquid again and each cell gets its
    /// state.
    pub fn world(&self, state: &State) -> World {
        let codes = unpack(&state.memory, self.0.cell_width());
        let mut world = World::from_fn(self.0.edge, |point| Element(codes[point.index()]));
        if let Some(physics) = self.0.momentum().map(Physics::new) {
            for point in Point::all() {
                let element = physics.element(world.get(point));
                world.put(point, Cell { element, state: states::read(&state.memory, point) });
            }
        }
        world
    }

    /// Names a cell's element and says what its state means, for a mismatch report.
    fn describe(&self, cell: Cell) -> String {
        let (rules, [right, down]) = (&self.0, cell.velocity());
        let (name, matter) =
            (rules.name(cell.element), rules.momentum().map(|it| it.of(cell.element)).unwrap_or_default());
        match cell.state {
            0 => name,
            _ if matter.motion.is_some() && cell.surplus() > 0 => {
                format!("{name} with velocity [{right}, {down}] and a surplus of {}", cell.surplus())
            }
            _ if matter.motion.is_some() => format!("{name} with velocity [{right}, {down}]"),
            steps if matter.support.is_some() => format!("{name} {steps} from the ground"),
            heat if matter.conducts.is_some() => format!("{name} at temperature {heat}"),
            code if !matter.clones.is_empty() => format!("{name} pouring {}", rules.name(Element(code))),
            state => format!("{name} with state {state}"),
        }
    }
}

impl Layout for Cells {
    fn shows_late(&self) -> bool {
        true
    }

    fn regions(&self) -> Vec<Region> {
        [region(self.0.cell_width())].into_iter().chain(self.0.momentum().map(|_| states::region())).collect()
    }

    /// The projects of earlier releases leave the troll's counters as they are while it is away.
    fn is_idle(&self, register: &str, others: &Registers) -> bool {
        ["troll changes", "troll ticks"].contains(&register) && others.get("troll runs") == Some(&0)
    }

    /// Names the cell that is visited first, since later ones may only follow from it. The pressure field follows from
    /// all of them.
    fn explain(&self, before: &State, model: &State, rtl: &State) -> Difference {
        let codes = [model, rtl].map(|state| unpack(&state.memory, self.0.cell_width()));
        let memories = [model, rtl].map(|state| &state.memory[..]);
        let (rules, [before, model, rtl]) = (&self.0, [before, model, rtl].map(|state| self.world(state)));
        let differs =
            |at: &Point| model.cell(*at) != rtl.cell(*at) || codes[0][at.index()] != codes[1][at.index()];
        let wrong: Vec<Point> = Point::all().filter(differs).collect();
        let Some(first) = wrong.iter().copied().min_by_key(|point| visit(*point)) else {
            return field::explain(memories).expect("every bit is part of a cell or of a block");
        };
        let [expected, mut found] = [&model, &rtl].map(|world| self.describe(world.cell(first)));
        if expected == found {
            found = format!("stored as code {}, not {},", codes[1][first.index()], codes[0][first.index()]);
        }
        let round = [-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| rules.name(before.neighbour(first, dx, dy))));
        cells_differ(rules, first, [&expected, &found], &round, wrong.len())
            .showing(model.picture(rules), rtl.picture(rules))
    }

    fn state_file(&self) -> &'static str {
        "world.png"
    }

    fn save(&self, state: &State) -> Vec<u8> {
        image::encode_with_rules(&self.world(state), &self.0)
    }

    fn switches(&self, state: &State) -> u32 {
        state.register("switches")
    }

    fn waves(&self) -> Waves {
        let rules = &self.0;
        let elements = rules.iter().map(|(element, spec)| (element.index(), spec.name.clone()));
        let neighbours = cause::WINDOW.into_iter().filter(|name| *name != "centre");
        let targets =
            ["nowhere"].into_iter().chain(neighbours).chain(["through"]).map(str::to_owned).enumerate();
        let mut lines = Vec::from_iter(
            rules
                .reactions()
                .iter()
                .map(|rule| (rule.line, format!("{}: {}", rule.line, rules.wording(rule)))),
        );
        lines.dedup_by_key(|(line, _)| *line);
        let tables: [(_, _, Vec<_>); 3] = [
            ("ELEMENTS", "elements.txt", elements.collect()),
            ("TARGETS", "targets.txt", targets.collect()),
            ("RULES", "rules.txt", [(0, "none".to_owned())].into_iter().chain(lines).collect()),
        ];
        let mut signals =
            include_str!("signals.gtkw").replace("CELL", &format!("[{}:0]", rules.cell_width().bits() - 1));
        let files = tables.map(|(word, file, names)| {
            signals = signals.replace(word, &format!("FOLDER/{file}"));
            (file, String::from_iter(names.iter().map(|(value, name)| format!("{value} {name}\n"))))
        });
        Waves { signals, files: files.into() }
    }

    fn goals(&self) -> Vec<Goal> {
        goals::goals(&self.0)
    }

    fn probe(&self) -> Option<Probe> {
        Some(cause::probe(&self.0))
    }
}

/// Returns a cell's place in the order of visits: the number of rows before its own, and of cells before it in its row.
fn visit(Point { x, y }: Point) -> (usize, usize) {
    (HEIGHT - 1 - y, if y % 2 == 0 { x } else { WIDTH - 1 - x })
}

pub fn cells_differ(
    rules: &RuleSet,
    first: Point,
    [model, rtl]: [&str; 2],
    before: &[[String; 3]; 3],
    count: usize,
) -> Difference {
    let words = format!(
        "cell {first} is {model} in the model but {rtl} in the RTL\nthe 3x3 round it before the update:"
    );
    Difference::new("cells", words + &grid(before))
        .with("first", first)
        .between(model, rtl)
        .with("before", before)
        .among(count, "cell")
        .at(first)
        .in_cycle(cycle_of(rules, first))
}

/// The cycle of a hardware frame in which a cell is visited.
pub fn cycle_of(rules: &RuleSet, cell: Point) -> u32 {
    let (rows, cells) = visit(cell);
    FIRST_ROW
        + rows as u32 * CYCLES_PER_LINE
        + sand_hardware::first_visit(rules)
        + (cells * CYCLES_PER_VISIT) as u32
}

/// Formats a 3x3 window of names in aligned columns, with each row on a new line.
pub fn grid(names: &[[String; 3]; 3]) -> String {
    let width = names.iter().flatten().map(|name| name.chars().count()).max().unwrap_or(0);
    names
        .each_ref()
        .map(|[left, middle, right]| format!("\n    {left:width$}  {middle:width$}  {right}"))
        .concat()
}

pub fn region(width: CellWidth) -> Region {
    Region::sram_bank(HEIGHT, WIDTH * width.bits() / 16, ROW_STRIDE)
}

pub fn pack(world: &World, width: CellWidth) -> Vec<u16> {
    match width {
        CellWidth::Four => pack_blocks::<4, 1, 4>(world),
        CellWidth::Six => pack_blocks::<6, 3, 8>(world),
    }
}

fn pack_blocks<const BITS: usize, const WORDS: usize, const CELLS: usize>(world: &World) -> Vec<u16> {
    let mut blocks: Vec<[u16; WORDS]> = Vec::with_capacity(WIDTH * HEIGHT / CELLS);
    for row in world.rows() {
        blocks.extend(row.as_chunks::<CELLS>().0.iter().map(|cells| {
            let block = cells.iter().rev().fold(0, |bits, cell| bits << BITS | u64::from(*cell));
            std::array::from_fn(|word| (block >> (16 * word)) as u16)
        }));
    }
    blocks.into_flattened()
}

/// Every cell's code, in reading order.
pub fn unpack(words: &[u16], width: CellWidth) -> Vec<u8> {
    let cell = |index: usize| {
        let (word, shift) = place(Point::from_index(index), width);
        let pair = u32::from(words.get(word + 1).copied().unwrap_or(0)) << 16 | u32::from(words[word]);
        (pair >> shift) as u8 & ((1 << width.bits()) - 1)
    };
    (0..WIDTH * HEIGHT).map(cell).collect()
}

/// Returns the changes to memory that paint these cells. A 6-bit cell can straddle two words, and then needs two
/// patches.
pub fn patches(cells: &[(Point, Element)], width: CellWidth) -> Vec<Patch> {
    let halves = cells.iter().flat_map(|(point, element)| {
        let (word, shift) = place(*point, width);
        let (mask, bits) = (((1_u32 << width.bits()) - 1) << shift, u32::from(element.0) << shift);
        [(word, mask as u16, bits as u16), (word + 1, (mask >> 16) as u16, (bits >> 16) as u16)]
    });
    halves.filter(|(_, mask, _)| *mask != 0).map(|(word, mask, bits)| Patch::new(word, mask, bits)).collect()
}

/// The word and the bit at which a cell starts.
fn place(point: Point, width: CellWidth) -> (usize, usize) {
    let bit = point.index() * width.bits();
    (bit / 16, bit % 16)
}
