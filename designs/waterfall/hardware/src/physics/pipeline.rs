use sandgate_hdl::cores::vga::{H_VISIBLE, V_VISIBLE};
use sandgate_hdl::kit::*;

use super::bounce::Bounce;
use super::forces::Forces;
use super::plough::Plough;
use super::source::Source;
use super::squeeze::Squeeze;
use super::store::Store;
use super::sweep::Sweep;
use crate::buses::{BeatIn, RectIn, RectOut, ScanIn, SettingsIn};

/// The stages between the source and the store.
const PUSH: usize = 0;
const ACROSS: usize = 1;
const DOWN: usize = 2;
const BOUNCE: usize = 3;

/// Takes each particle through its frame in six stages, of one beat each: the source, the forces and the bar's push,
/// the move along x, the move along y, the bounce, and the store.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Pipeline {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High for one cycle to begin a frame's update from the first slot.
    pub start: Signal<In, Bit>,
    /// Where the beat has got to.
    pub beat: BeatIn,
    /// This frame's settings.
    pub settings: SettingsIn,
    /// Where the bar was in the frame before.
    pub was_bar: RectIn,
    /// Where it is in this frame.
    pub bar: RectIn,
    /// The three rectangles that are passing in this cycle.
    pub group: ScanIn,
    /// High if the next slot's four words are waiting, and there is room for its result.
    pub has_particle: Signal<In, Bit>,
    /// Takes the next word from the SDRAM's queue.
    pub pop: Signal<Out, Bit>,
    /// That word, from the cycle after `pop`.
    pub popped: Signal<In, Bits<16>>,
    /// High for four cycles to send a slot's words back to the SDRAM.
    pub push: Signal<Out, Bit>,
    /// The word to send back.
    pub pushed: Signal<Out, Bits<16>>,
    /// High if a live particle has ended its frame on the screen. This and the three outputs below are valid in a
    /// beat's last cycle.
    pub plots: Signal<Out, Bit>,
    /// That particle's column.
    pub column: Signal<Out, Bits<10>>,
    /// Its row.
    pub row: Signal<Out, Bits<9>>,
    /// High if it is blue, and low if it is white.
    pub is_blue: Signal<Out, Bit>,
    /// How many particles were alive at the end of the frame before.
    pub live_count: Signal<Out, Bits<17>>,
    source: Source,
    forces: Forces,
    plough: Plough,
    squeeze: Squeeze,
    across: Sweep,
    down: Sweep,
    bounce: Bounce,
    store: Store,
    /// A bit for each of the four middle stages, which is set if it holds a slot. The next three registers work the
    /// same way.
    slots: Reg<Bits<4>>,
    lives: Reg<Bits<4>>,
    blues: Reg<Bits<4>>,
    stills: Reg<Bits<2>>,
    /// A value that a stage has no use for waits beside it, in a register that is named after the stage.
    noise_push: Reg<Bits<16>>,
    noise_across: Reg<Bits<16>>,
    noise_down: Reg<Bits<16>>,
    y_across: Reg<Bits<16>>,
    vy_across: Reg<Signed<15>>,
    x_down: Reg<Bits<16>>,
    vx_down: Reg<Signed<15>>,
    hit_x_down: Reg<Bit>,
    x_bounce: Reg<Bits<16>>,
    y_bounce: Reg<Bits<16>>,
}
module!(Pipeline as "Particle_Pipeline", PUSH, ACROSS, DOWN, BOUNCE, H_VISIBLE, V_VISIBLE);

impl Pipeline {
    pub fn new() -> Self {
        Self { source: Source::new(), store: Store::new(), ..Self::default() }
    }
}

impl Logic for Pipeline {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, source, forces, plough, squeeze, across, down, bounce, store);

        BeatIn::link(&mut self.beat, &mut self.source.beat);
        SettingsIn::link(&mut self.settings, &mut self.source.settings);
        self.source.reset.next = self.reset.val();
        self.source.start.next = self.start.val();
        self.source.has_particle.next = self.has_particle.val();
        self.source.popped.next = self.popped.val();
        self.pop.next = self.source.pop.val();

        BeatIn::link(&mut self.beat, &mut self.forces.beat);
        SettingsIn::link(&mut self.settings, &mut self.forces.settings);
        self.forces.still.next = self.source.is_still.val();
        self.forces.vx.next = self.source.vx.val();
        self.forces.vy.next = self.source.vy.val();
        BeatIn::link(&mut self.beat, &mut self.plough.beat);
        RectIn::link(&mut self.was_bar, &mut self.plough.was_bar);
        RectIn::link(&mut self.bar, &mut self.plough.bar);
        self.plough.x.next = self.source.x.val();
        self.plough.y.next = self.source.y.val();

        BeatIn::link(&mut self.beat, &mut self.squeeze.beat);
        ScanIn::link(&mut self.group, &mut self.squeeze.group);
        RectOut::join(&mut self.plough.path, &mut self.squeeze.path);
        BeatIn::link(&mut self.beat, &mut self.across.beat);
        self.across.firsts.next = self.group.lefts.val();
        self.across.lasts.next = self.group.rights.val();
        self.across.lows.next = self.group.tops.val();
        self.across.highs.next = self.group.bottoms.val();
        self.across.from.next = self.plough.new_x.val();
        self.across.speed.next = self.forces.new_vx.val();
        self.across.still.next = self.stills.q.val().get_bit(PUSH);
        self.across.line.next = self.plough.new_y.val().get_bits::<10>(6);

        BeatIn::link(&mut self.beat, &mut self.down.beat);
        self.down.firsts.next = self.group.tops.val();
        self.down.lasts.next = self.group.bottoms.val();
        self.down.lows.next = self.group.lefts.val();
        self.down.highs.next = self.group.rights.val();
        self.down.from.next = self.y_across.q.val();
        self.down.speed.next = self.vy_across.q.val();
        self.down.still.next = self.stills.q.val().get_bit(ACROSS);
        self.down.line.next = self.across.to.val().get_bits::<10>(6);

        BeatIn::link(&mut self.beat, &mut self.bounce.beat);
        SettingsIn::link(&mut self.settings, &mut self.bounce.settings);
        self.bounce.vx.next = self.vx_down.q.val();
        self.bounce.vy.next = self.down.same_speed.val();
        self.bounce.hit_x.next = self.hit_x_down.q.val();
        self.bounce.hit_y.next = self.down.hit.val();
        self.bounce.noise.next = self.noise_down.q.val();

        self.column.next = self.x_bounce.q.val().get_bits::<10>(6);
        self.row.next = self.y_bounce.q.val().get_bits::<9>(6);
        self.is_blue.next = self.blues.q.val().get_bit(BOUNCE) != self.bounce.has_bounced.val();
        self.plots.next = self.lives.q.val().get_bit(BOUNCE)
            && !self.bounce.rests.val()
            && self.column.val() < H_VISIBLE
            && self.y_bounce.q.val().get_bits::<10>(6) < V_VISIBLE;
        BeatIn::link(&mut self.beat, &mut self.store.beat);
        self.store.reset.next = self.reset.val();
        self.store.start.next = self.start.val();
        self.store.is_slot.next = self.slots.q.val().get_bit(BOUNCE);
        self.store.is_live.next = self.plots.val();
        self.store.is_blue.next = self.is_blue.val();
        self.store.x.next = self.x_bounce.q.val();
        self.store.y.next = self.y_bounce.q.val().get_bits::<15>(0);
        self.store.vx.next = self.bounce.new_vx.val();
        self.store.vy.next = self.bounce.new_vy.val();
        self.push.next = self.store.push.val();
        self.pushed.next = self.store.pushed.val();
        self.live_count.next = self.store.live_count.val();

        if self.beat.advance.val() {
            self.slots.d.next = (self.slots.q.val() << 1).replace_bit(PUSH, self.source.is_slot.val());
            self.blues.d.next = (self.blues.q.val() << 1).replace_bit(PUSH, self.source.is_blue.val());
            self.stills.d.next = (self.stills.q.val() << 1).replace_bit(PUSH, self.source.is_still.val());
            self.lives.d.next = (self.lives.q.val() << 1)
                .replace_bit(PUSH, self.source.is_live.val())
                .replace_bit(ACROSS, self.lives.q.val().get_bit(PUSH) && !self.plough.is_lost.val())
                .replace_bit(DOWN, self.lives.q.val().get_bit(ACROSS) && !self.squeeze.is_crushed.val());
            self.noise_push.d.next = self.source.noise.val();
            self.noise_across.d.next = self.noise_push.q.val();
            self.noise_down.d.next = self.noise_across.q.val();
            self.y_across.d.next = self.plough.new_y.val();
            self.vy_across.d.next = self.forces.new_vy.val();
            self.x_down.d.next = self.across.to.val();
            self.vx_down.d.next = self.across.same_speed.val();
            self.hit_x_down.d.next = self.across.hit.val();
            self.x_bounce.d.next = self.x_down.q.val();
            self.y_bounce.d.next = self.down.to.val();
        }
    }
}
