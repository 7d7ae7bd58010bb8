use sandgate_rules::geometry::{HEIGHT, WIDTH};

use crate::kit::*;

const ROWS: u64 = HEIGHT as u64;
const COLUMNS: u64 = WIDTH as u64;
const STAGES: usize = 8;
/// Two lines before the bottom row's visit, the SRAM starts fetching it.
const FIRST_Y: u64 = ROWS + 1;
/// The first stage stands here when the row's last cell is in the last stage.
const FORWARD_END: u64 = COLUMNS + STAGES as u64 - 2;
const REVERSE_END: u64 = 1024 - (STAGES as u64 - 1);

/// Counts rows up the screen, one to a VGA line, and columns along each: even rows to the right, odd rows to
/// the left. The rows just below and above the screen are walked too, without visits, to fill and drain the RAMs.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Walker {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub line_end: Signal<In, Bit>,
    pub new_frame: Signal<In, Bit>,
    /// Rows above the screen wrap round to 1023 and down.
    pub y: Signal<Out, Bits<10>>,
    pub two_above: Signal<Out, Bits<10>>,
    pub two_below: Signal<Out, Bits<10>>,
    pub has_row_above: Signal<Out, Bit>,
    pub bottom_row: Signal<Out, Bit>,
    /// The first cycle of a line that has a walk.
    pub starting: Signal<Out, Bit>,
    /// From then until `seeded`.
    pub preparing: Signal<Out, Bit>,
    pub seeded: Signal<In, Bit>,
    /// The first cycle of a visit.
    pub decide: Signal<Out, Bit>,
    /// Every other cycle of a walk: each column moves on a stage.
    pub slide: Signal<Out, Bit>,
    /// The column in each stage: 0 is being fetched, 1 loaded, 2 has arrived, 5 is visited and 7 saved.
    pub x: [Signal<Out, Bits<10>>; STAGES],
    /// One bit for each stage.
    pub on_screen: Signal<Out, Bits<STAGES>>,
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
    columns: [Reg<Bits<10>>; STAGES],
    valid: Reg<Bits<STAGES>>,
    next_x: Signal<Local, Bits<10>>,
}
module!(Walker as "CA_Walker", ROWS, COLUMNS, FIRST_Y, FORWARD_END, REVERSE_END);

impl Logic for Walker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, row, fetch_row, store_row, below_top, at_bottom, visiting, starts, prepares);
        dff_setup!(self, clock, walking, decides, slides, valid);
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
        for stage in 0..STAGES {
            self.columns[stage].clock.next = self.clock.val();
            self.columns[stage].d.next = self.columns[stage].q.val();
            self.x[stage].next = self.columns[stage].q.val();
        }

        self.slides.d.next = self.walking.q.val() && !self.slide.val();
        self.decides.d.next = false;
        if self.slide.val() {
            self.decides.d.next = self.visiting.q.val() && self.on_screen.val().get_bit(4);
            if self.y.val().get_bit(0) {
                self.next_x.next = self.columns[0].q.val() - 1;
                self.walking.d.next = self.columns[0].q.val() != REVERSE_END;
            } else {
                self.next_x.next = self.columns[0].q.val() + 1;
                self.walking.d.next = self.columns[0].q.val() != FORWARD_END;
            }
            self.valid.d.next = (self.on_screen.val() << 1).replace_bit(0, self.next_x.val() < COLUMNS);
            self.columns[0].d.next = self.next_x.val();
            for stage in 1..STAGES {
                self.columns[stage].d.next = self.columns[stage - 1].q.val();
            }
        }

        if self.preparing.val() {
            self.starts.d.next = false;
            self.valid.d.next = 1.into();
            self.columns[0].d.next = 0.into();
            if self.y.val().get_bit(0) {
                self.columns[0].d.next = (COLUMNS - 1).into();
            }
            self.prepares.d.next = !self.seeded.val();
            self.walking.d.next = self.seeded.val();
        }

        if self.line_end.val() {
            self.row.d.next = self.y.val() - 1;
            self.fetch_row.d.next = self.two_above.val() - 1;
            self.store_row.d.next = self.two_below.val() - 1;
            self.starts.d.next = self.y.val() <= FIRST_Y;
            self.prepares.d.next = self.y.val() <= FIRST_Y;
            self.visiting.d.next = self.y.val() != 0 && self.y.val() <= ROWS;
            self.below_top.d.next = self.y.val() > 1;
            self.at_bottom.d.next = self.y.val() == ROWS;
        }
        if self.new_frame.val() || self.reset.val() {
            self.row.d.next = FIRST_Y.into();
            self.fetch_row.d.next = (FIRST_Y - 2).into();
            self.store_row.d.next = (FIRST_Y + 2).into();
            self.starts.d.next = false;
            self.prepares.d.next = false;
            self.walking.d.next = false;
            self.slides.d.next = false;
        }
    }
}
