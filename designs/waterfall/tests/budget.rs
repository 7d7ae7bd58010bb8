//! The design fits its boards.

use crate::common::budget::Budget;

const BUDGET: Budget = Budget {
    flag: "--design waterfall",
    most_luts: 7500,
    ram_blocks: 8..=20,
    multipliers: 0..=0,
    least_mhz: 55.0,
};

#[test]
#[ignore = "make test-slow"]
fn slow_the_waterfall_fits_its_budget() {
    BUDGET.holds_on("de2");
}

#[test]
#[ignore = "make de2-115"]
fn it_fits_the_de2_115() {
    BUDGET.holds_on("de2-115");
}
