use sandgate_hdl::kit::*;
use waterfall_facts::{MAX_SOLIDS, Rect, Settings};

use super::buses::{BeatIn, LANES, RectIn, ScanOut};

const LAST_SOLID: usize = MAX_SOLIDS - 1;
const RESTORE_CYCLES: u64 = MAX_SOLIDS as u64;
/// How many of a scan's groups of three hold only solids.
const FULL_GROUPS: usize = MAX_SOLIDS / LANES;
/// The last group has no third rectangle, so that one starts beyond the screen and covers nothing.
const EMPTY_START: u64 = 1023 << 20;

/// Holds the solids, and brings them past the pipeline three at a time in every beat. They are kept in a shift
/// register, so a new one pushes the oldest out.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Solids {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Where the beat has got to.
    pub beat: BeatIn,
    /// The bar, which passes along with the solids.
    pub bar: RectIn,
    /// High for one cycle to replace the solids with the stairs. That takes the next 16 cycles.
    pub restore: Signal<In, Bit>,
    /// High for one cycle to add a solid.
    pub build: Signal<In, Bit>,
    /// The solid to add.
    pub built: RectIn,
    /// The three rectangles that are passing. A new group comes in each of a beat's first six cycles.
    pub group: ScanOut,
    /// The left, right, top and bottom of each, from the lowest bits up.
    stairs: [Const<Bits<40>>; MAX_SOLIDS],
    to_restore: Reg<Bits<5>>,
    left: [Reg<Bits<10>>; MAX_SOLIDS],
    right: [Reg<Bits<10>>; MAX_SOLIDS],
    top: [Reg<Bits<9>>; MAX_SOLIDS],
    bottom: [Reg<Bits<9>>; MAX_SOLIDS],
    lefts: Reg<Bits<30>>,
    rights: Reg<Bits<30>>,
    tops: Reg<Bits<30>>,
    bottoms: Reg<Bits<30>>,
    fixed: Reg<Bits<LANES>>,
    next_group: Reg<Bits<3>>,
    stair: Signal<Local, Bits<40>>,
}
module!(Solids as "Solids_Scanner", MAX_SOLIDS, LAST_SOLID, RESTORE_CYCLES, FULL_GROUPS, LANES, EMPTY_START);

impl Solids {
    pub fn new() -> Self {
        fn holding<T: Synth>(edge: &str) -> [Reg<T>; MAX_SOLIDS] {
            std::array::from_fn(|solid| Reg::holding(&format!("solid {solid} {edge}")))
        }
        let pack = |Rect { left, right, top, bottom }| {
            Const::number(
                [left, right, top, bottom].into_iter().rfold(0, |word, edge| word << 10 | edge as u64),
            )
        };
        Self {
            stairs: Settings::DEFAULT.solids.map(pack),
            left: holding("left"),
            right: holding("right"),
            top: holding("top"),
            bottom: holding("bottom"),
            ..Self::default()
        }
    }
}

impl Logic for Solids {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..MAX_SOLIDS {
            self.left[i].clock.next = self.clock.val();
            self.right[i].clock.next = self.clock.val();
            self.top[i].clock.next = self.clock.val();
            self.bottom[i].clock.next = self.clock.val();
            self.left[i].d.next = self.left[i].q.val();
            self.right[i].d.next = self.right[i].q.val();
            self.top[i].d.next = self.top[i].q.val();
            self.bottom[i].d.next = self.bottom[i].q.val();
        }
        self.group.lefts.next = self.lefts.q.val();
        self.group.rights.next = self.rights.q.val();
        self.group.tops.next = self.tops.q.val();
        self.group.bottoms.next = self.bottoms.q.val();
        self.group.fixed.next = self.fixed.q.val();

        if self.build.val() || self.to_restore.q.val() != 0 {
            for i in 0..LAST_SOLID {
                self.left[i + 1].d.next = self.left[i].q.val();
                self.right[i + 1].d.next = self.right[i].q.val();
                self.top[i + 1].d.next = self.top[i].q.val();
                self.bottom[i + 1].d.next = self.bottom[i].q.val();
            }
            if self.build.val() {
                self.left[0].d.next = self.built.left.val();
                self.right[0].d.next = self.built.right.val();
                self.top[0].d.next = self.built.top.val().get_bits::<9>(0);
                self.bottom[0].d.next = self.built.bottom.val().get_bits::<9>(0);
            } else {
                self.to_restore.d.next = self.to_restore.q.val() - 1;
                self.stair.next = self.stairs[LAST_SOLID].val();
                for i in 0..LAST_SOLID {
                    if self.to_restore.q.val().index() == i + 1 {
                        self.stair.next = self.stairs[i].val();
                    }
                }
                self.left[0].d.next = self.stair.val().get_bits::<10>(0);
                self.right[0].d.next = self.stair.val().get_bits::<10>(10);
                self.top[0].d.next = self.stair.val().get_bits::<9>(20);
                self.bottom[0].d.next = self.stair.val().get_bits::<9>(30);
            }
        }
        if self.reset.val() {
            self.to_restore.d.next = 0.into();
        } else if self.restore.val() {
            self.to_restore.d.next = RESTORE_CYCLES.into();
        }

        self.next_group.d.next = 0.into();
        if self.beat.advance.val() {
            self.next_group.d.next = 1.into();
        } else if self.beat.scan.val() {
            self.next_group.d.next = self.next_group.q.val() + 1;
        }
        self.fixed.d.next = 0b111.into();
        for i in 0..FULL_GROUPS {
            if self.next_group.q.val().index() == i {
                self.lefts.d.next = self.left[3 * i].q.val().get_bits::<30>(0)
                    | self.left[3 * i + 1].q.val().get_bits::<30>(0) << 10
                    | self.left[3 * i + 2].q.val().get_bits::<30>(0) << 20;
                self.rights.d.next = self.right[3 * i].q.val().get_bits::<30>(0)
                    | self.right[3 * i + 1].q.val().get_bits::<30>(0) << 10
                    | self.right[3 * i + 2].q.val().get_bits::<30>(0) << 20;
                self.tops.d.next = self.top[3 * i].q.val().get_bits::<30>(0)
                    | self.top[3 * i + 1].q.val().get_bits::<30>(0) << 10
                    | self.top[3 * i + 2].q.val().get_bits::<30>(0) << 20;
                self.bottoms.d.next = self.bottom[3 * i].q.val().get_bits::<30>(0)
                    | self.bottom[3 * i + 1].q.val().get_bits::<30>(0) << 10
                    | self.bottom[3 * i + 2].q.val().get_bits::<30>(0) << 20;
            }
        }
        if self.next_group.q.val().index() == FULL_GROUPS {
            comment!("The last solid, the bar, and a rectangle that ends before it begins.");
            self.fixed.d.next = 0b001.into();
            self.lefts.d.next = self.left[LAST_SOLID].q.val().get_bits::<30>(0)
                | self.bar.left.val().get_bits::<30>(0) << 10
                | EMPTY_START;
            self.rights.d.next = self.right[LAST_SOLID].q.val().get_bits::<30>(0)
                | self.bar.right.val().get_bits::<30>(0) << 10;
            self.tops.d.next = self.top[LAST_SOLID].q.val().get_bits::<30>(0)
                | self.bar.top.val().get_bits::<30>(0) << 10
                | EMPTY_START;
            self.bottoms.d.next = self.bottom[LAST_SOLID].q.val().get_bits::<30>(0)
                | self.bar.bottom.val().get_bits::<30>(0) << 10;
        }
    }
}
