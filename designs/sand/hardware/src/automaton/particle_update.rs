use sand_facts::RuleSet;
use sand_facts::chance::{COIN_DRAW, MOVE_DRAW};
use sandgate_hdl::kit::*;

use super::movement::Movement;
use super::reaction::Reaction;
use super::visit::{Neighbour, OldColumnIn, OutcomeOut, WindowIn};

/// Carries out one visit. The cell's reaction and its move are worked out side by side in the first cycle. In the
/// second, paint outranks a reaction and a reaction outranks a move.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct ParticleUpdate<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in the first cycle of a visit in which cells may react and move. It stays low in a pause or a fill.
    pub decide: Signal<In, Bit>,
    /// High in the second cycle of every visit, and whenever else the window moves on.
    pub slide: Signal<In, Bit>,
    /// High while the row is walked from right to left.
    pub reverse: Signal<In, Bit>,
    /// The visited cell and its neighbours.
    pub window: WindowIn<W>,
    /// The previous frame's cells in the column that is about to enter the window.
    pub old: OldColumnIn<W>,
    /// The visit's random numbers. They are read with `decide`.
    pub draws: Vec<Signal<In, Bits<4>>>,
    /// High in the second cycle if the visited place gets `paint`.
    pub painted: Signal<In, Bit>,
    /// The element to put there.
    pub paint: Signal<In, Bits<W>>,
    /// High in the second cycle if the paint also keeps the cell from changing a neighbour.
    pub frozen: Signal<In, Bit>,
    /// What the visit changes. It is valid in the second cycle.
    pub outcome: OutcomeOut<W>,
    reaction: Reaction<W>,
    movement: Movement<W>,
    active: Signal<Local, Bit>,
}
module!(ParticleUpdate<W> as "Particle_Update", MOVE_DRAW, COIN_DRAW);

impl<const W: usize> ParticleUpdate<W> {
    pub fn new(rules: &RuleSet) -> Self {
        Self {
            draws: (0..rules.draws()).map(|_| Signal::default()).collect(),
            reaction: Reaction::new(rules),
            movement: Movement::new(rules),
            ..Self::default()
        }
    }
}

impl<const W: usize> Logic for ParticleUpdate<W> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, reaction, movement);
        self.active.next = self.decide.val() && !self.window.centre_risen.val();

        WindowIn::<W>::link(&mut self.window, &mut self.reaction.window);
        OldColumnIn::<W>::link(&mut self.old, &mut self.reaction.old);
        self.reaction.decide.next = self.active.val();
        self.reaction.slide.next = self.slide.val();
        self.reaction.reverse.next = self.reverse.val();
        self.reaction.side.next = self.draws[COIN_DRAW].val().get_bits::<2>(1);
        for d in 0..self.draws.len() {
            self.reaction.draws[d].next = self.draws[d].val();
        }

        WindowIn::<W>::link(&mut self.window, &mut self.movement.window);
        self.movement.decide.next = self.active.val();
        self.movement.move_draw.next = self.draws[MOVE_DRAW].val();
        self.movement.may_sink.next = self.draws[COIN_DRAW].val().get_bit(0);
        self.movement.prefer_ahead.next = self.draws[COIN_DRAW].val().get_bit(3);

        self.outcome.target.next = self.movement.target.val();
        self.outcome.given.next = self.window.centre.val();
        self.outcome.marks.next = self.movement.marks.val() && !self.reaction.fired.val();
        self.outcome.replace.next = self.reaction.fired.val() || self.painted.val();
        self.outcome.replacement.next = self.reaction.product.val();
        if self.reaction.fired.val() {
            self.outcome.target.next = self.reaction.target.val();
            self.outcome.given.next = self.reaction.left.val();
        }
        if self.frozen.val() {
            self.outcome.target.next = Neighbour::Nowhere;
        }
        if self.painted.val() {
            self.outcome.replacement.next = self.paint.val();
        }
    }
}
