//! The kinds of FPGA that a board can have, from their data sheets.

use crate::pll::Limits;

#[derive(Clone, Debug, PartialEq)]
pub struct Family {
    pub name: &'static str,
    /// The edition of Quartus that supports the family. It is empty for the ECP5, which the open tools build for.
    pub quartus: &'static str,
    pub ram_block: &'static str,
    /// How many data bits one RAM block holds, not counting parity.
    pub ram_block_bits: u32,
    /// Whether Quartus has a model of the family's clock jitter, so that the .sdc can use `derive_clock_uncertainty`.
    pub has_clock_uncertainty: bool,
    /// The widths of the PLL's ports for clocks in and out.
    pub pll_ports: [u32; 2],
    pub pll: Limits,
}

const CYCLONE_II: Family = Family {
    name: "Cyclone II",
    quartus: "Quartus II 13.0sp1 Web Edition (later versions dropped the Cyclone II)",
    ram_block: "M4K",
    ram_block_bits: 4096,
    has_clock_uncertainty: false,
    pll_ports: [2, 6],
    pll: Limits { lowest_reference_mhz: 10.0, vco_mhz: [500.0, 1000.0], most: [4, 32, 32] },
};

const CYCLONE_IV: Family = Family {
    name: "Cyclone IV E",
    quartus: "Quartus Prime Lite, with Cyclone IV device support",
    ram_block: "M9K",
    ram_block_bits: 8192,
    has_clock_uncertainty: true,
    pll_ports: [2, 5],
    pll: Limits { lowest_reference_mhz: 5.0, vco_mhz: [600.0, 1300.0], most: [512; 3] },
};

pub const ECP5: Family = Family {
    name: "ECP5",
    quartus: "",
    ram_block: "DP16KD",
    ram_block_bits: 16384,
    has_clock_uncertainty: false,
    pll_ports: [1, 4],
    // Older data sheets allow a slower reference, but the PLL may then not say that it has locked.
    pll: Limits { lowest_reference_mhz: 10.0, vco_mhz: [400.0, 800.0], most: [128; 3] },
};

pub const FAMILIES: [Family; 5] = [
    CYCLONE_II,
    Family { name: "Cyclone III", quartus: "Quartus II 13.1 Web Edition", ..CYCLONE_IV },
    CYCLONE_IV,
    Family {
        name: "Cyclone 10 LP",
        quartus: "Quartus Prime Lite, with Cyclone 10 LP device support",
        ..CYCLONE_IV
    },
    ECP5,
];

/// Each size of ECP5, such as 85 for the 85F, with its counts of LUTs, RAM blocks and multipliers.
pub const ECP5_SIZES: [(u32, [u32; 3]); 4] =
    [(12, [12_144, 32, 28]), (25, [24_288, 56, 28]), (45, [43_848, 108, 72]), (85, [83_640, 208, 156])];

pub const ECP5_PACKAGES: [&str; 6] = ["CABGA256", "CABGA381", "CABGA554", "CABGA756", "CSFBGA285", "TQFP144"];

impl Default for Family {
    fn default() -> Self {
        CYCLONE_IV
    }
}
