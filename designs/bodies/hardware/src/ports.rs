//! How the engine reaches the other units. Each takes the bits of a number that it needs.

use sandgate_hdl::kit::*;

bus! {
    /// A number that the microcode puts to a port.
    PutOut => PutIn ("PutIn") {
        /// Zero in a cycle that has none.
        port: Bits<6>,
        value: Bits<32>,
    }
}

/// Numbers each of these names, from 1.
macro_rules! ports {
    ($number:expr;) => {};
    ($number:expr; $(#[$doc:meta])* $name:ident, $($rest:tt)*) => {
        $(#[$doc])*
        pub const $name: u64 = $number;
        ports!($number + 1; $($rest)*);
    };
}

ports! { 1;
    /// The next of a shape's seven words, in eighths.
    PUT_SHAPE,
    PUT_NEXT_KEY,
    PUT_COUNT,
    PUT_PAUSED,
    PUT_CROWDED,
    /// Into the self-test's signature. The next must not follow at once.
    PUT_CHECKED,
    /// Left, right, top and bottom in turn.
    PUT_BOUND,
    /// Gives those to the next record, with whether it is fixed.
    PUT_BOUNDS_DONE,
    PUT_FIND_PAIRS,
    PUT_NEXT_PAIR,
    PUT_VX,
    PUT_VY,
    /// With a substep's gravity.
    PUT_FALLING_VY,
    PUT_RIM,
    /// Gives those to this record.
    PUT_BODY_DONE,
    PUT_FIRST,
    PUT_SECOND,
    PUT_SHARE,
    PUT_NORMAL_X,
    PUT_NORMAL_Y,
    /// For the normal and then the tangent: the first body's lever, the second's, and the mass.
    PUT_FIRST_LEVER,
    PUT_SECOND_LEVER,
    PUT_MASS,
    PUT_GAP,
    PUT_REBOUND,
    PUT_NORMAL_IMPULSE,
    PUT_TANGENT_IMPULSE,
    PUT_CONTACT_DONE,
    PUT_FRICTION,
    /// Starts one of the solver's jobs.
    PUT_JOB,
    /// Picks a record, or four times a contact's number, for the solver to give.
    PUT_PICK_BODY,
    PUT_PICK_CONTACT,
}

ports! { 1;
    /// The frame after a reset, in which the SRAM holds nothing yet.
    GET_FRESH,
    GET_RESTARTS,
    GET_TEST_RUNS,
    GET_TEST_OVER,
    GET_COMMAND,
    GET_SEEKING,
    /// The pair's key, or zero after the last.
    GET_PAIR,
    GET_FIRST,
    GET_SECOND,
    GET_SOLVING,
    GET_VX,
    GET_VY,
    GET_RIM,
    GET_TRAVEL_X,
    GET_TRAVEL_Y,
    GET_TRAVEL_RIM,
    GET_NORMAL_IMPULSE,
    GET_TANGENT_IMPULSE,
}
