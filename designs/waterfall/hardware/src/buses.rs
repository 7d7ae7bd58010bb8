//! Signals that travel together.

use sandgate_hdl::kit::*;

/// How many rectangles are tested at once.
pub const LANES: usize = 3;

bus! {
    /// Where a beat has got to.
    BeatOut => BeatIn ("BeatIn") {
        cycle: Bits<4>,
        /// Its first six cycles.
        scan: Bit,
        /// The cycle after those.
        settle: Bit,
        /// Its last cycle.
        advance: Bit,
    }
}

bus! {
    /// Whole pixels, with both ends included.
    RectOut => RectIn ("RectIn") {
        left: Bits<10>,
        right: Bits<10>,
        top: Bits<10>,
        bottom: Bits<10>,
    }
}

bus! {
    /// Three rectangles, with ten bits of each in a word. A scan brings every solid and the bar.
    ScanOut => ScanIn ("ScanIn") {
        lefts: Bits<30>,
        rights: Bits<30>,
        tops: Bits<30>,
        bottoms: Bits<30>,
        /// A bit for each that is not the bar.
        fixed: Bits<LANES>,
    }
}

bus! {
    /// One frame's settings, in the units that docs/waterfall.md gives.
    SettingsOut => SettingsIn ("SettingsIn") {
        /// The frame after a reset, which only wipes the memories.
        fresh: Bit,
        /// Every particle goes, and none comes.
        restart: Bit,
        paused: Bit,
        /// Particles are born everywhere, and without limit.
        testing: Bit,
        /// The source has the slots from this one to before `end_slot`.
        first_slot: Bits<17>,
        end_slot: Bits<17>,
        flow: Bits<13>,
        source_x: Bits<10>,
        source_y: Bits<9>,
        launch_x: Signed<15>,
        launch_y: Signed<15>,
        gravity: Bits<13>,
        keep_x: Bits<13>,
        keep_y: Bits<13>,
        bounce_x: Bits<13>,
        bounce_y: Bits<13>,
        scatter: Bits<13>,
    }
}
