use sandgate_hdl::kit::*;

use crate::buses::{BeatIn, LANES};

const MIRROR: u64 = 0x3FF;
const NO_FACE: u64 = 0x7FF;

/// Moves a particle along one axis, up to the first face in its way. For a particle that goes backward, every
/// coordinate is mirrored by inverting its bits, so that the nearest face is always the one with the least coordinate.
///
/// It reads the particle in the last cycle of a beat, and its outputs are valid in the last cycle of the next.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Sweep {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Where the beat has got to.
    pub beat: BeatIn,
    /// The first pixel along this axis of each of the three rectangles that are passing, in ten bits each.
    pub firsts: Signal<In, Bits<30>>,
    /// Their last pixels along this axis.
    pub lasts: Signal<In, Bits<30>>,
    /// Their first pixels along the other axis.
    pub lows: Signal<In, Bits<30>>,
    /// Their last pixels along the other axis.
    pub highs: Signal<In, Bits<30>>,
    /// The particle's position along this axis, in 64ths of a pixel.
    pub from: Signal<In, Bits<16>>,
    /// Its speed along this axis, in 512ths of a pixel a frame.
    pub speed: Signal<In, Signed<15>>,
    /// High if it must not move in this frame.
    pub still: Signal<In, Bit>,
    /// Its pixel along the other axis.
    pub line: Signal<In, Bits<10>>,
    /// Its new position. One below zero wraps round to one beyond the screen's far side.
    pub to: Signal<Out, Bits<16>>,
    /// `speed` unchanged, kept in step with the other outputs.
    pub same_speed: Signal<Out, Signed<15>>,
    /// High if a face stopped it.
    pub hit: Signal<Out, Bit>,
    start: Reg<Bits<16>>,
    velocity: Reg<Signed<15>>,
    moves: Reg<Bit>,
    track: Reg<Bits<10>>,
    target: Reg<Bits<17>>,
    nearest: [Reg<Bits<11>>; LANES],
    wall: Reg<Bits<11>>,
    mirror: Signal<Local, Bits<10>>,
    face: Signal<Local, Bits<10>>,
    step: Signal<Local, Bits<20>>,
}
module!(Sweep as "Particle_Sweep", LANES, MIRROR, NO_FACE);

impl Logic for Sweep {
    #[hdl_gen]
    fn update(&mut self) {
        self.same_speed.next = self.velocity.q.val();
        self.mirror.next = 0.into();
        if self.velocity.q.val().get_bit(14) {
            self.mirror.next = MIRROR.into();
        }
        self.hit.next = self.wall.q.val()
            <= self.target.q.val().get_bits::<11>(6) ^ bit_cast::<11, 10>(self.mirror.val());
        self.to.next = self.target.q.val().get_bits::<16>(0);
        if self.hit.val() {
            self.to.next = bit_cast::<16, 10>((self.wall.q.val().get_bits::<10>(0) - 1) ^ self.mirror.val())
                << 6
                | bit_cast::<16, 6>(!self.mirror.val().get_bits::<6>(0));
        }

        if self.beat.advance.val() {
            self.start.d.next = self.from.val();
            self.velocity.d.next = self.speed.val();
            self.moves.d.next = !self.still.val();
            self.track.d.next = self.line.val();
            for lane in 0..LANES {
                self.nearest[lane].d.next = NO_FACE.into();
            }
        } else if self.beat.scan.val() {
            for lane in 0..LANES {
                self.face.next = self.firsts.val().get_bits::<10>(10 * lane);
                if self.velocity.q.val().get_bit(14) {
                    self.face.next = !self.lasts.val().get_bits::<10>(10 * lane);
                }
                if self.lows.val().get_bits::<10>(10 * lane) <= self.track.q.val()
                    && self.highs.val().get_bits::<10>(10 * lane) >= self.track.q.val()
                    && self.face.val() > self.start.q.val().get_bits::<10>(6) ^ self.mirror.val()
                    && self.face.val().get_bits::<11>(0) < self.nearest[lane].q.val()
                {
                    self.nearest[lane].d.next = self.face.val().get_bits::<11>(0);
                }
            }
        } else if self.beat.settle.val() {
            comment!(
                "A speed has three more bits of fraction than a position. A half rounds away from zero."
            );
            self.step.next = 0.into();
            if self.moves.q.val() {
                self.step.next = unsigned_cast(bit_cast_exact(self.velocity.q.val()).get_bits::<20>(0));
            }
            self.target.d.next = ((bit_cast::<20, 16>(self.start.q.val()) << 3
                | bit_cast::<20, 3>(self.mirror.val().get_bits::<3>(0) ^ 0b100))
                + self.step.val())
            .get_bits::<17>(3);
            if self.nearest[0].q.val() < self.nearest[1].q.val()
                && self.nearest[0].q.val() < self.nearest[2].q.val()
            {
                self.wall.d.next = self.nearest[0].q.val();
            } else if self.nearest[1].q.val() < self.nearest[2].q.val() {
                self.wall.d.next = self.nearest[1].q.val();
            } else {
                self.wall.d.next = self.nearest[2].q.val();
            }
        }
    }
}
