//! Signals that travel together.

use sandgate_hdl::kit::*;

/// How many rectangles are tested side by side in one cycle.
pub const LANES: usize = 3;

bus! {
    /// Where a beat has got to. A beat is the time that one particle spends in each stage of the pipeline.
    BeatOut => BeatIn {
        /// The cycle of the beat, from 0 to 9. A short beat goes from 6 straight to 9.
        cycle: Bits<4>,
        /// High in cycles 0 to 5, in which the rectangles pass by and the products are worked out.
        scan: Bit,
        /// High in cycle 6, in which a stage sums up its scan.
        settle: Bit,
        /// High in cycle 9, the last. Each stage then takes its next particle.
        advance: Bit,
    }
}

bus! {
    /// A rectangle in whole pixels. All four edges are part of it.
    RectOut => RectIn {
        left: Bits<10>,
        right: Bits<10>,
        top: Bits<10>,
        bottom: Bits<10>,
    }
}

bus! {
    /// Three rectangles, with ten bits for each in every field, the first lowest. The six cycles of a scan bring every
    /// solid and the bar.
    ScanOut => ScanIn {
        lefts: Bits<30>,
        rights: Bits<30>,
        tops: Bits<30>,
        bottoms: Bits<30>,
        /// A bit for each rectangle, which is set if it is a solid and not the bar.
        fixed: Bits<LANES>,
    }
}

bus! {
    /// One frame's settings. Speeds are in 512ths of a pixel a frame, and shares in 4,096ths.
    SettingsOut => SettingsIn {
        /// This is the frame after a reset, which only wipes the memories.
        fresh: Bit,
        /// Every particle is removed, and none is born.
        restart: Bit,
        /// Nothing is born, and only the bar moves a particle.
        paused: Bit,
        /// For the self-test, particles are born all over the screen, and whatever the flow.
        testing: Bit,
        /// The first slot that the source may fill. A slot is the place of one particle in the SDRAM.
        first_slot: Bits<17>,
        /// The slot after the last that the source may fill.
        end_slot: Bits<17>,
        /// The most particles that are born in one frame.
        flow: Bits<13>,
        /// The spout's left edge, in pixels.
        source_x: Bits<10>,
        /// The spout's top edge, in pixels.
        source_y: Bits<9>,
        /// A new particle's mean speed to the right.
        launch_x: Signed<15>,
        /// A new particle's mean speed downward.
        launch_y: Signed<15>,
        /// The speed that a particle gains downward in each frame.
        gravity: Bits<13>,
        /// The share of its sideways speed that drag leaves a particle in each frame.
        keep_x: Bits<13>,
        /// The same for its vertical speed.
        keep_y: Bits<13>,
        /// The share of its speed that a particle keeps when it bounces off an upright face.
        bounce_x: Bits<13>,
        /// The same, off a level face.
        bounce_y: Bits<13>,
        /// The share of the random kick that a bounce adds.
        scatter: Bits<13>,
    }
}
