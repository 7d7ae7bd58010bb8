//! `sandgate doctor`.

use anyhow::Result;
use sandgate_sim::tools::{self, CXX, VERILATOR};
use sandgate_sim::{ToolError, compile};

use crate::output::say;
use crate::{Outcome, progress};

pub fn run() -> Result<Outcome> {
    let mut can_simulate = true;
    for tool in [VERILATOR, CXX, tools::YOSYS, tools::NEXTPNR, tools::NEXTPNR_ECP5, tools::ECPPACK] {
        can_simulate &= report(tool.name, tool.version()) || ![VERILATOR, CXX].contains(&tool);
    }
    if can_simulate {
        let built = progress::waiting("building", compile::try_tools);
        can_simulate = report("a tiny build", built.map(|()| "compiled and linked".to_owned()));
    }
    for tool in [tools::OPEN_FPGA_LOADER, tools::QUARTUS] {
        match tool.version() {
            Ok(version) => _ = report(tool.name, Ok(version)),
            Err(error) => say!("optional {:15}{error}", tool.name),
        }
    }
    say!("\n`gen`, `send`, `grab` and anything on the model need none of these.");
    if can_simulate {
        Ok(Outcome::Passed)
    } else {
        Err(ToolError("the RTL cannot be simulated here yet".into()).into())
    }
}

fn report(name: &str, finding: Result<String, ToolError>) -> bool {
    match &finding {
        Ok(detail) => say!("ok       {name:15}{detail}"),
        Err(error) => say!("problem  {name:15}{error}"),
    }
    finding.is_ok()
}
