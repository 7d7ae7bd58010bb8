//! The design fits its boards.

use crate::common::budget::Budget;

const BUDGET: Budget = Budget {
    flag: "--design bodies",
    most_luts: 18_000,
    ram_blocks: 100..=103,
    multipliers: 1..=35,
    least_mhz: 55.0,
};

#[test]
#[ignore = "make test-slow"]
fn slow_the_bodies_fit_their_budget() {
    BUDGET.holds_on("de2");
}

#[test]
#[ignore = "make de2-115"]
fn it_fits_the_de2_115() {
    BUDGET.holds_on("de2-115");
}
