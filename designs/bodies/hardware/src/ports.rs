//! The ports through which the engine reaches the other units. The microcode *puts* a number to a port, or *gets* one
//! from it. Each unit takes only the bits of a number that it needs.

use sandgate_hdl::kit::*;

bus! {
    /// A number that the microcode puts to a port.
    PutOut => PutIn {
        /// The port's number. It is there for one cycle, and is 0 in a cycle that puts nothing.
        port: Bits<6>,
        /// The number, with 16 bits of fraction.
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
    /// The next of a shape's six words. The renderer keeps it in eighths.
    PUT_SHAPE,
    /// Asks for the editor's next command, which `GET_COMMAND` then gives.
    PUT_NEXT_KEY,
    /// The number of bodies, for the displays.
    PUT_COUNT,
    PUT_PAUSED,
    /// Whether there are too many pairs or contacts, for the LED.
    PUT_CROWDED,
    /// A number for the self-test's signature. It takes two cycles, so the next put must not follow at once.
    PUT_CHECKED,
    /// Begins a round, by emptying the lists of bounds and of contacts.
    PUT_ROUND,
    /// One side of a bounding box: left, right, top and bottom in turn.
    PUT_BOUND,
    /// Gives those four sides to the next record. The number says whether its body is fixed.
    PUT_BOUNDS_DONE,
    /// Starts the search for the first pair.
    PUT_FIND_PAIRS,
    PUT_NEXT_PAIR,
    PUT_VX,
    PUT_VY,
    /// The vertical speed with one substep's gravity added.
    PUT_FALLING_VY,
    /// The spin, as the speed at the radius of gyration.
    PUT_RIM,
    /// Gives those four speeds to the record at this address.
    PUT_BODY_DONE,
    /// Adds the last `PUT_VX`, `PUT_VY` and `PUT_RIM` to the speed of the record at this address.
    PUT_KICK,
    /// The address of a contact's first body, and then that of its second. The ports from here to `PUT_CONTACT_DONE` make
    /// up one contact.
    PUT_SIDE,
    /// Each of its 14 factors in turn: the first body's share, the normal's x and y, both bodies' levers for each of the
    /// three rows, each row's effective mass, and the two couplings.
    PUT_FACTOR,
    /// The gap at each of its two points, and then its paired mass.
    PUT_WIDE,
    /// Each row's impulse in turn.
    PUT_IMPULSE,
    /// Adds the contact to the solver's list.
    PUT_CONTACT_DONE,
    /// Switches off the contact whose impulse's record is at this offset.
    PUT_BURY,
    PUT_FRICTION,
    PUT_BOUNCE,
    /// The speed that bodies must meet at to bounce.
    PUT_BOUNCE_SPEED,
    /// Starts one of the solver's jobs.
    PUT_JOB,
    /// Picks the body whose speed and travel the solver gives, by its record's address.
    PUT_PICK_BODY,
    /// Picks the contact whose impulses the solver gives, by the offset of its impulse's record.
    PUT_PICK_CONTACT,
}

ports! { 1;
    /// Whether this is the frame after a reset, in which the SRAM holds nothing yet.
    GET_FRESH,
    GET_RESTARTS,
    GET_TEST_RUNS,
    GET_TEST_OVER,
    GET_COMMAND,
    GET_SEEKING,
    /// The pair's key, by which its contacts are sorted, or 0 after the last pair.
    GET_PAIR,
    /// The address of the pair's first record.
    GET_FIRST,
    GET_SECOND,
    GET_SOLVING,
    /// Whether any contact bounced in the solver's last job.
    GET_BOUNCED,
    GET_VX,
    GET_VY,
    GET_RIM,
    GET_TRAVEL_X,
    GET_TRAVEL_Y,
    GET_TRAVEL_RIM,
    GET_FIRST_IMPULSE,
    GET_SECOND_IMPULSE,
    GET_TANGENT_IMPULSE,
}
