//! What a design may take of a chip.

use std::ops::RangeInclusive;

use super::Desk;

pub struct Budget {
    /// It picks a rule set or a design.
    pub flag: &'static str,
    pub most_luts: u64,
    pub ram_blocks: RangeInclusive<u64>,
    pub multipliers: RangeInclusive<u64>,
    pub least_mhz: f64,
}

impl Budget {
    pub fn holds_on(&self, board: &str) {
        let json = Desk::new().json(&format!("fit {} --board {board}", self.flag), 0);
        let count = |name: &str| json[name].as_u64().unwrap();
        assert!((1000..=self.most_luts).contains(&count("luts")) && count("registers") > 1000, "{json}");
        assert!(self.multipliers.contains(&count("multipliers")), "{json}");
        assert!(self.ram_blocks.contains(&count("ram_blocks")), "{json}");
        assert!(json["fmax_mhz"].as_f64().unwrap() >= self.least_mhz, "{json}");
    }
}
