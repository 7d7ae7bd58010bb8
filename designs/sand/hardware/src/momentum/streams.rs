use sand_facts::momentum::field::{BLOCK_WORDS, COLUMNS, ROWS};
use sandgate_base::geometry::PIXELS;
use sandgate_hdl::cores::PagesOut;
use sandgate_hdl::cores::page_stream::PageStream;
use sandgate_hdl::cores::pages::PAGE_WORDS;
use sandgate_hdl::kit::*;

/// The SDRAM's first pages hold the cells' states, two to a word. The field follows them.
const STATE_PAGES: u64 = PIXELS as u64 / 2 / PAGE_WORDS;
const FIELD_PAGES: usize = COLUMNS * ROWS * BLOCK_WORDS / PAGE_WORDS as usize;

bus! {
    /// Takes words that were read from the SDRAM, and gives back the ones that replace them, in the same order.
    WordsOut => WordsIn {
        /// Takes the next word.
        pop: Bit,
        /// High for one cycle to send `pushed` back.
        push: Bit,
        /// The word to write.
        pushed: Bits<16>,
    }
    back {
        /// The word that was taken, from the cycle after `pop` until the next.
        popped: Bits<16>,
        /// High if four words are waiting. It lags by two cycles.
        has_record: Bit,
        /// High if there is room to send several more.
        has_room: Bit,
    }
}

/// Streams the cells' states and the pressure field through the SDRAM, once in each frame. The states cannot wait, so
/// their pages go first.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Streams {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High for one cycle as an update begins.
    pub start: Signal<In, Bit>,
    /// High throughout an update in which nothing moves. The field then stays where it is.
    pub paused: Signal<In, Bit>,
    /// High throughout an update that overwrites every cell. The field is then cleared.
    pub fill: Signal<In, Bit>,
    /// The cells' states, with the earlier of two in the low byte.
    pub states: WordsIn,
    /// The field, with four words for each block.
    pub field: WordsIn,
    /// The requests for pages of both.
    pub sdram: Optional<PagesOut>,
    state_stream: PageStream,
    field_stream: PageStream,
    /// Set while the page that is moving is the field's.
    is_fields: Reg<Bit>,
}
module!(Streams as "Momentum_Streams", STATE_PAGES);

impl Streams {
    pub fn new() -> Self {
        let (state_stream, field_stream) =
            (PageStream::new(STATE_PAGES as usize), PageStream::apart(FIELD_PAGES));
        Self { state_stream, field_stream, sdram: Optional::present(), ..Self::default() }
    }
}

impl Logic for Streams {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, state_stream, field_stream);
        self.state_stream.reset.next = self.reset.val();
        self.state_stream.start.next = self.start.val();
        self.state_stream.fresh.next = false;
        self.state_stream.pop.next = self.states.pop.val();
        self.state_stream.push.next = self.states.push.val();
        self.state_stream.pushed.next = self.states.pushed.val();
        self.states.popped.next = self.state_stream.popped.val();
        self.states.has_record.next = self.state_stream.has_record.val();
        self.states.has_room.next = self.state_stream.has_room.val();
        self.state_stream.sdram.ready.next = self.sdram.ready.val();
        self.state_stream.sdram.read_valid.next = self.sdram.read_valid.val() && !self.is_fields.q.val();
        self.state_stream.sdram.write_pop.next = self.sdram.write_pop.val() && !self.is_fields.q.val();
        self.state_stream.sdram.read_data.next = self.sdram.read_data.val();

        self.field_stream.reset.next = self.reset.val();
        self.field_stream.start.next = self.start.val() && (self.fill.val() || !self.paused.val());
        self.field_stream.fresh.next = self.fill.val();
        self.field_stream.pop.next = self.field.pop.val();
        self.field_stream.push.next = self.field.push.val();
        self.field_stream.pushed.next = self.field.pushed.val();
        self.field.popped.next = self.field_stream.popped.val();
        self.field.has_record.next = self.field_stream.has_record.val();
        self.field.has_room.next = self.field_stream.has_room.val();
        self.field_stream.sdram.ready.next = self.sdram.ready.val() && !self.state_stream.sdram.valid.val();
        self.field_stream.sdram.read_valid.next = self.sdram.read_valid.val() && self.is_fields.q.val();
        self.field_stream.sdram.write_pop.next = self.sdram.write_pop.val() && self.is_fields.q.val();
        self.field_stream.sdram.read_data.next = self.sdram.read_data.val();

        self.sdram.valid.next = self.state_stream.sdram.valid.val() || self.field_stream.sdram.valid.val();
        self.sdram.writes.next = self.field_stream.sdram.writes.val();
        self.sdram.page.next = self.field_stream.sdram.page.val() + STATE_PAGES;
        if self.state_stream.sdram.valid.val() {
            self.sdram.writes.next = self.state_stream.sdram.writes.val();
            self.sdram.page.next = self.state_stream.sdram.page.val();
        }
        self.sdram.write_data.next = self.state_stream.sdram.write_data.val();
        if self.is_fields.q.val() {
            self.sdram.write_data.next = self.field_stream.sdram.write_data.val();
        }
        if self.reset.val() || (self.sdram.ready.val() && self.sdram.valid.val()) {
            self.is_fields.d.next = !self.reset.val() && !self.state_stream.sdram.valid.val();
        }
    }
}
