//! `sandgate doctor`.

use anyhow::Result;
use sandgate_sim::ToolError;
use sandgate_sim::tools::{self, CXX, VERILATOR};

use crate::Outcome;
use crate::output::say;

pub fn run() -> Result<Outcome> {
    let mut can_simulate = true;
    for tool in tools::ALL {
        match tool.version() {
            Ok(version) => say!("ok       {:15}{version}", tool.name),
            Err(error) => {
                say!("problem  {:15}{error}", tool.name);
                can_simulate &= ![VERILATOR, CXX].contains(&tool);
            }
        }
    }
    say!("\n`gen`, `rules` and anything on the model need none of these.");
    if can_simulate {
        Ok(Outcome::Passed)
    } else {
        Err(ToolError("the RTL cannot be simulated here yet".into()).into())
    }
}
