use sandgate_base::geometry::{HEIGHT, WIDTH};
use sandgate_hdl::kit::*;

use super::stage::{AHEAD, FETCH, SAVE, STAGES};
use crate::momentum::{HEAD_START, ROWS_BEHIND};

const ROWS: u64 = HEIGHT as u64;
const COLUMNS: u64 = WIDTH as u64;
/// `y` at the start of an update. The memory starts to fetch the bottom row two lines before that is visited.
const FIRST_Y: u64 = ROWS + 1;
/// With momentum, the walks go on above the screen as far as this row, to push the last rows through the pipeline.
const DRAINED: u64 = 1024 - 2 - ROWS_BEHIND as u64;
/// The column in the first stage when the row's last cell is in the last stage. The walk ends there.
const FORWARD_END: u64 = COLUMNS - 1 + SAVE as u64;
const REVERSE_END: u64 = 1024 - SAVE as u64;
const LAST_X: u64 = COLUMNS - 1;
const CYCLES_PER_SLIDE: usize = 2;

/// The cycles from `seeded` until a row's first column is in `stage`: one to start walking, and then the slides.
pub fn cycles_to_reach(stage: usize) -> usize {
    1 + CYCLES_PER_SLIDE * stage
}

/// The column in each stage that addresses a memory or is painted.
#[derive(LogicInterface, Default)]
pub struct Columns {
    pub fetch: Signal<Out, Bits<10>>,
    pub load: Signal<Out, Bits<10>>,
    pub arrive: Signal<Out, Bits<10>>,
    pub visit: Signal<Out, Bits<10>>,
    pub save: Signal<Out, Bits<10>>,
}

/// Counts rows up the screen, one in each VGA line, and columns along each row: even rows to the right and odd rows to
/// the left. One pass along a row is a walk. The rows just below and above the screen are walked too, without visits,
/// to fill and drain the RAMs.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Walker {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High in the last cycle of each VGA line. The rows move up by one after it.
    pub line_end: Signal<In, Bit>,
    /// High in the last cycle of the last visible line. The rows start again from below the screen.
    pub new_frame: Signal<In, Bit>,
    /// The row that is walked in this line, where 0 is the top. Rows above the screen wrap round to 1023 and down.
    pub y: Signal<Out, Bits<10>>,
    /// The row that the memory fetches in this line, two above `y`.
    pub two_above: Signal<Out, Bits<10>>,
    /// The row that the memory stores in this line. It is two below `y`, or further down with momentum.
    pub two_below: Signal<Out, Bits<10>>,
    /// Low while the top row is visited, since no row lies above it.
    pub has_row_above: Signal<Out, Bit>,
    /// High while the bottom row is visited.
    pub bottom_row: Signal<Out, Bit>,
    /// High in the first cycle of a line that has a walk.
    pub starting: Signal<Out, Bit>,
    /// High from `starting` until `seeded`.
    pub preparing: Signal<Out, Bit>,
    /// High for one cycle when the row's random numbers are ready. The walk then begins.
    pub seeded: Signal<In, Bit>,
    /// High in the first of a visit's two cycles.
    pub decide: Signal<Out, Bit>,
    /// High in every second cycle of a walk. Each column then moves on by one stage.
    pub slide: Signal<Out, Bit>,
    /// The column that is in each stage.
    pub x: Columns,
    /// A bit for each stage, which is set while its column is on the screen. From the lowest, the stages are fetch,
    /// load, arrive, enter, ahead, visit, behind and save.
    pub on_screen: Signal<Out, Bits<STAGES>>,
    /// With momentum the walks start later, and go on until the pipeline is empty.
    first_y: Const<Bits<10>>,
    first_fetched: Const<Bits<10>>,
    first_stored: Const<Bits<10>>,
    drains: Const<Bit>,
    row: Reg<Bits<10>>,
    fetch_row: Reg<Bits<10>>,
    store_row: Reg<Bits<10>>,
    below_top: Reg<Bit>,
    at_bottom: Reg<Bit>,
    visiting: Reg<Bit>,
    starts: Reg<Bit>,
    prepares: Reg<Bit>,
    walking: Reg<Bit>,
    decides: Reg<Bit>,
    slides: Reg<Bit>,
    x_fetch: Reg<Bits<10>>,
    x_load: Reg<Bits<10>>,
    x_arrive: Reg<Bits<10>>,
    x_enter: Reg<Bits<10>>,
    x_ahead: Reg<Bits<10>>,
    x_visit: Reg<Bits<10>>,
    x_behind: Reg<Bits<10>>,
    x_save: Reg<Bits<10>>,
    valid: Reg<Bits<STAGES>>,
    next_x: Signal<Local, Bits<10>>,
}
module!(Walker as "CA_Walker", ROWS, COLUMNS, FIRST_Y, DRAINED, FORWARD_END, REVERSE_END, LAST_X, FETCH, AHEAD);

impl Walker {
    pub fn new(has_momentum: bool) -> Self {
        let (delay, lag) = if has_momentum { (HEAD_START as u64, ROWS_BEHIND as u64) } else { (0, 0) };
        Self {
            first_y: Const::number(FIRST_Y + delay),
            first_fetched: Const::number(FIRST_Y + delay - 2),
            first_stored: Const::number(FIRST_Y + delay + 2 + lag),
            drains: Const::new(has_momentum),
            ..Self::default()
        }
    }
}

impl Logic for Walker {
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.row.q.val();
        self.two_above.next = self.fetch_row.q.val();
        self.two_below.next = self.store_row.q.val();
        self.has_row_above.next = self.below_top.q.val();
        self.bottom_row.next = self.at_bottom.q.val();
        self.starting.next = self.starts.q.val();
        self.preparing.next = self.prepares.q.val();
        self.decide.next = self.decides.q.val();
        self.slide.next = self.slides.q.val();
        self.on_screen.next = self.valid.q.val();
        self.x.fetch.next = self.x_fetch.q.val();
        self.x.load.next = self.x_load.q.val();
        self.x.arrive.next = self.x_arrive.q.val();
        self.x.visit.next = self.x_visit.q.val();
        self.x.save.next = self.x_save.q.val();

        self.slides.d.next = self.walking.q.val() && !self.slide.val();
        self.decides.d.next = false;
        if self.slide.val() {
            self.decides.d.next = self.visiting.q.val() && self.on_screen.val().get_bit(AHEAD);
            if self.y.val().get_bit(0) {
                self.next_x.next = self.x_fetch.q.val() - 1;
                self.walking.d.next = self.x_fetch.q.val() != REVERSE_END;
            } else {
                self.next_x.next = self.x_fetch.q.val() + 1;
                self.walking.d.next = self.x_fetch.q.val() != FORWARD_END;
            }
            self.valid.d.next = (self.on_screen.val() << 1).replace_bit(FETCH, self.next_x.val() < COLUMNS);
            self.x_fetch.d.next = self.next_x.val();
            self.x_load.d.next = self.x_fetch.q.val();
            self.x_arrive.d.next = self.x_load.q.val();
            self.x_enter.d.next = self.x_arrive.q.val();
            self.x_ahead.d.next = self.x_enter.q.val();
            self.x_visit.d.next = self.x_ahead.q.val();
            self.x_behind.d.next = self.x_visit.q.val();
            self.x_save.d.next = self.x_behind.q.val();
        }

        if self.preparing.val() {
            self.starts.d.next = false;
            self.valid.d.next = 1.into();
            self.x_fetch.d.next = 0.into();
            if self.y.val().get_bit(0) {
                self.x_fetch.d.next = LAST_X.into();
            }
            self.prepares.d.next = !self.seeded.val();
            self.walking.d.next = self.seeded.val();
        }

        if self.line_end.val() {
            self.row.d.next = self.y.val() - 1;
            self.fetch_row.d.next = self.two_above.val() - 1;
            self.store_row.d.next = self.two_below.val() - 1;
            self.starts.d.next = self.y.val() <= FIRST_Y || (self.drains.val() && self.y.val() > DRAINED);
            self.prepares.d.next = self.y.val() <= FIRST_Y || (self.drains.val() && self.y.val() > DRAINED);
            self.visiting.d.next = self.y.val() != 0 && self.y.val() <= ROWS;
            self.below_top.d.next = self.y.val() > 1;
            self.at_bottom.d.next = self.y.val() == ROWS;
        }
        if self.new_frame.val() || self.reset.val() {
            self.row.d.next = self.first_y.val();
            self.fetch_row.d.next = self.first_fetched.val();
            self.store_row.d.next = self.first_stored.val();
            self.starts.d.next = false;
            self.prepares.d.next = false;
            self.walking.d.next = false;
            self.slides.d.next = false;
        }
    }
}
