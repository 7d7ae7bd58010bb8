use sandgate_hdl::kit::*;

use super::ports::*;

const ONE: u64 = 1 << 16;

/// Answers the engine when it reads a port. It picks one of the other units' outputs, and turns it into one of the
/// engine's numbers, which have 16 bits of fraction in 32. A flag becomes 0 or 1.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Answers {
    about: About<Self>,
    /// The port that the engine reads.
    pub port: Signal<In, Bits<5>>,
    /// That port's number, in the same cycle.
    pub got: Signal<Out, Bits<32>>,
    /// High throughout the frame after a reset, in which the SRAM holds nothing yet.
    pub fresh: Signal<In, Bit>,
    /// High throughout a frame that must put the world back as it is at power-up.
    pub restarts: Signal<In, Bit>,
    /// High in each frame of the self-test.
    pub test_runs: Signal<In, Bit>,
    /// High once the self-test has ended.
    pub test_is_over: Signal<In, Bit>,
    /// The editor's current command, or 0 after the frame's last.
    pub command: Signal<In, Bits<6>>,
    /// High while the pair finder is looking for the next pair.
    pub seeking: Signal<In, Bit>,
    /// The pair that it found: a bit for whether both bodies move, and then their two records' numbers.
    pub pair: Signal<In, Bits<17>>,
    /// High while the solver is at work.
    pub solving: Signal<In, Bit>,
    /// High if any contact bounced in its last job.
    pub has_bounced: Signal<In, Bit>,
    /// The picked body's speed along x, along y and round its rim, in 28 bits each from the lowest.
    pub speed: Signal<In, Bits<84>>,
    /// How far that body moves in this frame, in the same form.
    pub travel: Signal<In, Bits<84>>,
    /// The picked contact's impulse along its normal at each point, with the first point's lowest.
    pub normal_impulses: Signal<In, Bits<44>>,
    /// Its impulse along its surface, which is friction.
    pub tangent_impulse: Signal<In, Signed<24>>,
    /// The answer before it is extended to 32 bits. None needs more than these.
    number: Signal<Local, Bits<30>>,
    speed_part: Signal<Local, Bits<28>>,
}
module!(Answers as "Engine_Answers", GET_FRESH, GET_RESTARTS, GET_TEST_RUNS, GET_TEST_OVER, GET_COMMAND, GET_SEEKING, GET_PAIR,
    GET_FIRST, GET_SECOND, GET_SOLVING, GET_BOUNCED, GET_VX, GET_VY, GET_RIM, GET_TRAVEL_X, GET_TRAVEL_Y, GET_FIRST_IMPULSE,
    GET_SECOND_IMPULSE, GET_TANGENT_IMPULSE, ONE);

impl Logic for Answers {
    #[hdl_gen]
    fn update(&mut self) {
        if self.port.val() == GET_VX {
            self.speed_part.next = self.speed.val().get_bits::<28>(0);
        } else if self.port.val() == GET_VY {
            self.speed_part.next = self.speed.val().get_bits::<28>(28);
        } else if self.port.val() == GET_RIM {
            self.speed_part.next = self.speed.val().get_bits::<28>(56);
        } else if self.port.val() == GET_TRAVEL_X {
            self.speed_part.next = self.travel.val().get_bits::<28>(0);
        } else if self.port.val() == GET_TRAVEL_Y {
            self.speed_part.next = self.travel.val().get_bits::<28>(28);
        } else {
            self.speed_part.next = self.travel.val().get_bits::<28>(56);
        }

        if self.port.val() == GET_COMMAND {
            self.number.next = bit_cast::<30, 6>(self.command.val()) << 16;
        } else if self.port.val() == GET_PAIR {
            self.number.next = bit_cast::<30, 17>(self.pair.val());
        } else if self.port.val() == GET_FIRST {
            self.number.next = bit_cast::<30, 8>(self.pair.val().get_bits::<8>(8)) << 21;
        } else if self.port.val() == GET_SECOND {
            self.number.next = bit_cast::<30, 8>(self.pair.val().get_bits::<8>(0)) << 21;
        } else if self.port.val() == GET_FIRST_IMPULSE {
            self.number.next = bit_cast::<30, 22>(self.normal_impulses.val().get_bits::<22>(0));
        } else if self.port.val() == GET_SECOND_IMPULSE {
            self.number.next = bit_cast::<30, 22>(self.normal_impulses.val().get_bits::<22>(22));
        } else if self.port.val() == GET_TANGENT_IMPULSE {
            self.number.next = unsigned_cast(bit_cast_exact(self.tangent_impulse.val()).get_bits::<30>(0));
        } else if self.port.val() >= GET_VX {
            self.number.next =
                unsigned_cast(bit_cast_exact(signed_cast(self.speed_part.val())).get_bits::<30>(0));
        } else if (self.port.val() == GET_FRESH && self.fresh.val())
            || (self.port.val() == GET_RESTARTS && self.restarts.val())
            || (self.port.val() == GET_TEST_RUNS && self.test_runs.val())
            || (self.port.val() == GET_TEST_OVER && self.test_is_over.val())
            || (self.port.val() == GET_SEEKING && self.seeking.val())
            || (self.port.val() == GET_SOLVING && self.solving.val())
            || (self.port.val() == GET_BOUNCED && self.has_bounced.val())
        {
            self.number.next = ONE.into();
        } else {
            self.number.next = 0.into();
        }
        self.got.next = unsigned_cast(bit_cast_exact(signed_cast(self.number.val())).get_bits::<32>(0));
    }
}
