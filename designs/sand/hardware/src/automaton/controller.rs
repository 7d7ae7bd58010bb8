use sand_facts::chance::{COIN_DRAW, MOVE_DRAW, PAINT_DRAW};
use sand_facts::{Motion, RuleSet};
use sandgate_base::geometry::WIDTH;
use sandgate_hdl::cores::PagesOut;
use sandgate_hdl::kit::*;

use super::chances::ChanceSource;
use super::painter::Painter;
use super::particle_update::ParticleUpdate;
use super::row_reader::RowReader;
use super::row_store::RowStore;
use super::row_writer::RowWriter;
use super::stage::{AHEAD, ARRIVE, FETCH, LOAD, SAVE};
use super::temp_region::TempRegion;
use super::visit::{OldColumnOut, OutcomeOut, WindowOut};
use super::walker::Walker;
use crate::control::commands::CommandsIn;
use crate::momentum::codes::CodeToElement;
use crate::momentum::pipeline::Pipeline;
use crate::rows::RowsOut;

/// Updates the world, bottom row first. While row y is visited, the memory fetches row y - 2 and stores row y + 2.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct CaController<const W: usize, const B: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High in the last cycle of each VGA line. The next row's walk begins after it.
    pub line_end: Signal<In, Bit>,
    /// High in the last cycle of the last visible line. An update begins after it.
    pub new_frame: Signal<In, Bit>,
    /// What this update is to do.
    pub commands: CommandsIn<W>,
    /// The width of each faucet's stream, in units of four cells.
    pub faucet_sizes: [Signal<In, Bits<3>>; 4],
    /// High throughout an update in which the troll sets cells alight.
    pub flames: Signal<In, Bit>,
    /// The rows that go to and from the memory that holds the worlds.
    pub rows: RowsOut<B>,
    /// High for one cycle when the commands are new. Only momentum needs it.
    pub latched: Signal<In, Bit>,
    /// Momentum's requests for pages of the cells' states and of the pressure field.
    pub sdram: Optional<PagesOut>,
    walker: Walker,
    reader: RowReader<W, B>,
    current_rows: RowStore<W>,
    old_rows: RowStore<W>,
    /// Marks the places that something has risen into, so that it does not move twice in one update. It is absent if
    /// nothing in the rules can rise.
    risen_rows: Vec<Ram<2, 10>>,
    region: TempRegion<W>,
    chances: ChanceSource,
    painter: Painter<W>,
    particle: ParticleUpdate<W>,
    writer: RowWriter<W, B>,
    /// The visits must not see the codes of foam.
    defoamer: Vec<CodeToElement>,
    momentum: Vec<Pipeline>,
    loads: Signal<Local, Bit>,
    saves: Signal<Local, Bit>,
}
module!(CaController<W, B> as "CA_Controller", FETCH, LOAD, ARRIVE, AHEAD, SAVE, MOVE_DRAW, COIN_DRAW,
    PAINT_DRAW);

impl<const W: usize, const B: usize> CaController<W, B> {
    pub fn new(rules: &RuleSet) -> Self {
        let can_rise = rules.reactions().iter().any(|rule| rule.leaves().is_some() && rule.belt.is_none())
            || rules.elements.iter().any(|spec| {
                spec.motion.is_some_and(|motion| motion != Motion::Grain)
                    || !spec.lifts.with(spec.drops).is_empty()
            });
        let risen_rows =
            can_rise.then(|| Ram::new("Risen_RAM", "Where something has risen, in two rows.", WIDTH));
        Self {
            walker: Walker::new(rules.momentum().is_some()),
            sdram: Optional::present_if(rules.momentum().is_some()),
            defoamer: Vec::from_iter(rules.momentum().map(|momentum| CodeToElement::new(rules, momentum))),
            momentum: Vec::from_iter(rules.momentum().map(|momentum| Pipeline::new(rules, momentum))),
            reader: RowReader::new(),
            current_rows: RowStore::new(),
            old_rows: RowStore::new(),
            risen_rows: risen_rows.into_iter().collect(),
            region: TempRegion::new(rules),
            chances: ChanceSource::new(rules.draws()),
            painter: Painter::new(rules),
            particle: ParticleUpdate::new(rules),
            writer: RowWriter::new(),
            ..Self::default()
        }
    }
}

impl<const W: usize, const B: usize> Logic for CaController<W, B> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(
            self,
            clock,
            walker,
            reader,
            current_rows,
            old_rows,
            region,
            chances,
            painter,
            particle,
            writer
        );
        self.walker.reset.next = self.reset.val();
        self.walker.line_end.next = self.line_end.val();
        self.walker.new_frame.next = self.new_frame.val();
        self.walker.seeded.next = self.chances.seeded.val();
        self.rows.fetch_row.next = self.walker.two_above.val();
        self.rows.store_row.next = self.walker.two_below.val();

        self.reader.half.next = self.walker.y.val().get_bit(0);
        self.reader.write.next = self.rows.fetched.val();
        self.reader.block.next = self.rows.block.val();
        self.reader.block_data.next = self.rows.read_data.val();
        self.reader.step.next = self.walker.slide.val();
        self.reader.x.next = self.walker.x.fetch.val();
        self.reader.x_valid.next = self.walker.on_screen.val().get_bit(FETCH);

        self.loads.next = self.walker.slide.val() && self.walker.on_screen.val().get_bit(LOAD);
        self.saves.next = self.walker.slide.val() && self.walker.on_screen.val().get_bit(SAVE);
        self.old_rows.read.next = self.loads.val();
        self.old_rows.read_x.next = self.walker.x.load.val();
        self.old_rows.write.next = self.walker.slide.val() && self.walker.on_screen.val().get_bit(ARRIVE);
        self.old_rows.write_x.next = self.walker.x.arrive.val();
        self.old_rows.was_above.next = self.reader.element.val();
        self.old_rows.was_level.next = self.old_rows.level.val();
        self.current_rows.read.next = self.loads.val();
        self.current_rows.read_x.next = self.walker.x.load.val();
        self.current_rows.write.next = self.saves.val();
        self.current_rows.write_x.next = self.walker.x.save.val();
        self.current_rows.was_above.next = self.region.left_above.val();
        self.current_rows.was_level.next = self.region.left_level.val();
        self.region.next_risen.next = 0.into();
        for i in 0..self.risen_rows.len() {
            self.risen_rows[i].clock.next = self.clock.val();
            self.risen_rows[i].read.next = self.loads.val();
            self.risen_rows[i].read_address.next = self.walker.x.load.val();
            self.risen_rows[i].write.next = self.saves.val();
            self.risen_rows[i].write_address.next = self.walker.x.save.val();
            self.risen_rows[i].write_data.next = self.region.left_risen.val();
            self.region.next_risen.next = self.risen_rows[i].data.val();
        }

        self.region.slide.next = self.walker.slide.val();
        self.region.top_row.next = !self.walker.has_row_above.val();
        self.region.bottom_row.next = self.walker.bottom_row.val();
        self.region.on_screen.next = self.walker.on_screen.val().get_bit(ARRIVE);
        self.region.next_above.next = self.reader.element.val();
        self.region.next_level.next = self.current_rows.level.val();
        self.region.next_below.next = self.current_rows.below.val();
        self.region.next_old_level.next = self.old_rows.level.val();
        self.region.next_old_below.next = self.old_rows.below.val();

        self.chances.reset.next = self.reset.val();
        self.chances.start.next = self.walker.starting.val();
        self.chances.row.next = self.walker.y.val().get_bits::<9>(0);
        self.chances.frame.next = self.commands.seed.val();
        self.chances.step.next = self.walker.slide.val() && self.walker.on_screen.val().get_bit(AHEAD);

        CommandsIn::<W>::link(&mut self.commands, &mut self.painter.commands);
        for i in 0..4 {
            self.painter.faucet_sizes[i].next = self.faucet_sizes[i].val();
        }
        self.painter.flames.next = self.flames.val();
        self.painter.prepare.next = self.walker.preparing.val();
        self.painter.y.next = self.walker.y.val();
        self.painter.decide.next = self.walker.decide.val();
        self.painter.x.next = self.walker.x.visit.val();
        self.painter.centre.next = self.region.window.centre.val();
        self.painter.paint_draw.next = self.chances.draws[PAINT_DRAW].val();
        self.painter.noise.next = (bit_cast::<8, 4>(self.chances.draws[COIN_DRAW].val()) << 4
            | bit_cast::<8, 4>(self.chances.draws[MOVE_DRAW].val()))
        .get_bits::<W>(0);

        WindowOut::<W>::join(&mut self.region.window, &mut self.particle.window);
        OldColumnOut::<W>::join(&mut self.region.old, &mut self.particle.old);
        OutcomeOut::<W>::join(&mut self.particle.outcome, &mut self.region.outcome);
        self.particle.decide.next =
            self.walker.decide.val() && !self.commands.paused.val() && !self.commands.fill.val();
        self.particle.slide.next = self.walker.slide.val();
        self.particle.reverse.next = self.walker.y.val().get_bit(0);
        self.particle.painted.next = self.painter.painted.val();
        self.particle.paint.next = self.painter.paint.val();
        self.particle.frozen.next = self.painter.frozen.val();
        for d in 0..self.particle.draws.len() {
            self.particle.draws[d].next = self.chances.draws[d].val();
        }

        self.writer.reverse.next = self.walker.y.val().get_bit(0);
        self.writer.write.next = self.saves.val();
        self.writer.x.next = self.walker.x.save.val();
        self.writer.element.next = self.region.left_below.val();
        self.writer.read.next = self.rows.request.val();
        self.writer.block.next = self.rows.block.val();
        self.rows.store_data.next = self.writer.block_data.val();

        // Momentum cuts in after the reader, and before the writer.
        for i in 0..self.momentum.len() {
            self.defoamer[i].code.next = self.reader.element.val().get_bits::<6>(0);
            self.old_rows.was_above.next = self.defoamer[i].element.val().get_bits::<W>(0);
            self.region.next_above.next = self.defoamer[i].element.val().get_bits::<W>(0);

            self.momentum[i].clock.next = self.clock.val();
            self.momentum[i].reset.next = self.reset.val();
            self.momentum[i].line_end.next = self.line_end.val();
            self.momentum[i].frame.next = self.commands.seed.val();
            self.momentum[i].paused.next = self.commands.paused.val();
            self.momentum[i].fill.next = self.commands.fill.val();
            self.momentum[i].y.next = self.walker.y.val();
            self.momentum[i].starting.next = self.walker.starting.val();
            self.momentum[i].walks.next = self.walker.slide.val();
            self.momentum[i].old.next = self.region.old.below.val().get_bits::<6>(0);
            self.momentum[i].saves.next = self.saves.val();
            self.momentum[i].saved_x.next = self.walker.x.save.val();
            self.momentum[i].visited.next = self.region.left_below.val().get_bits::<6>(0);
            self.momentum[i].latched.next = self.latched.val();
            PagesOut::link(&mut self.sdram, &mut self.momentum[i].sdram);
            self.writer.write.next = self.momentum[i].write.val();
            self.writer.x.next = self.momentum[i].x.val();
            self.writer.element.next = self.momentum[i].code.val().get_bits::<W>(0);
        }
    }
}
