//! `sandgate fit`.

use anyhow::Result;
use sandgate_constraints::{Board, Ecp5, SYSTEM_MHZ};
use sandgate_gen::project::Project;
use sandgate_sim::ToolError;
use sandgate_sim::fit::{self, ECP5, ICE40, Proxy, Resources, Size, Speed};
use serde_json::json;

use crate::designs::Designs;
use crate::hardware::HardwareOrProjectArgs;
use crate::output::{note, say};
use crate::{Outcome, build, progress};

#[derive(clap::Args)]
#[command(after_help = "\
For an Altera board every figure is an estimate: Quartus has not been run. The size is from Yosys, and the speed is that
of the same Verilog on an iCE40 HX8K, or on an ECP5 if it needs multipliers or more room. For an ECP5 board they are
those of `build`.
Exits with 1 if the design does not fit.

Examples:
  sandgate fit
  sandgate fit --board de2-115 --json
  sandgate fit --rtl my-project")]
pub struct Args {
    #[command(flatten)]
    hardware: HardwareOrProjectArgs,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, designs: &Designs) -> Result<Outcome> {
    let hardware = args.hardware.open(designs)?;
    if !hardware.is_sound(hardware.design().as_ref())? {
        return Ok(Outcome::Failed);
    }
    let (board, project) = (&hardware.board, hardware.project(hardware.design().as_ref())?);
    if let Some(chip) = board.ecp5() {
        return on_ecp5(&project, chip, args.json);
    }
    let (size, (proxy, speed)) = progress::waiting("synthesizing", || {
        let total = fit::total(&project)?;
        std::thread::scope(|scope| {
            let speed = scope.spawn(|| speed(&project, total));
            Ok::<_, ToolError>((fit::size(&project)?, speed.join().expect("synthesis does not panic")?))
        })
    })?;
    let fits = fits(size.total, board);

    if args.json {
        let Resources { luts, registers, ram_blocks, multipliers } = size.total;
        let figures = json!({
            "estimate": true, "board": board.name, "fits": fits,
            "luts": luts, "registers": registers, "ram_blocks": ram_blocks, "multipliers": multipliers,
            "modules": size.modules, "proxy": proxy.name,
            "fmax_mhz": speed.as_ref().map(|speed| speed.fmax_mhz),
            "critical_path": speed.as_ref().map(|speed| &speed.critical_path),
        });
        say!("{figures:#}");
    } else {
        print_size(&size, board);
        speed.iter().for_each(|speed| print_speed(speed, proxy));
    }
    match speed {
        Some(speed) if speed.fmax_mhz >= SYSTEM_MHZ => {}
        Some(_) => {
            note!("warning: the proxy is under {SYSTEM_MHZ} MHz, so check Quartus's timing report with care")
        }
        None => note!("warning: the design is too large for the proxy, so its speed is unknown"),
    }
    if !fits {
        note!("The design does not fit the {}.", board.device);
    }
    Ok(Outcome::passed_if(fits))
}

fn on_ecp5(project: &Project, chip: &Ecp5, as_json: bool) -> Result<Outcome> {
    let (board, placement) = (project.board(), build::place(project, chip, 1)?);
    let fits = placement.as_ref().is_some_and(|placement| fits(placement.used, board));
    match &placement {
        _ if as_json => {
            let mut figures = json!(placement.as_ref().map(|placement| placement.used).unwrap_or_default());
            let clocks = placement.as_ref().map(|placement| &placement.clocks);
            (figures["estimate"], figures["board"], figures["fits"]) =
                (json!(false), json!(board.name), json!(fits));
            (figures["fmax_mhz"], figures["clocks"]) =
                (json!(clocks.map(|it| it[0].fmax_mhz)), json!(clocks));
            figures["sdram_route_ns"] = json!(placement.as_ref().and_then(|it| it.sdram_route_ns));
            say!("{figures:#}");
        }
        placement => placement.iter().for_each(|placement| build::print(placement, board)),
    }
    Ok(Outcome::passed_if(placement.is_some_and(|placement| build::passes(&placement, board))))
}

fn speed(project: &Project, total: Resources) -> Result<(&'static Proxy, Option<Speed>), ToolError> {
    let on_ice40 = if total.multipliers == 0 { fit::speed(project, &ICE40)? } else { None };
    Ok(if on_ice40.is_some() { (&ICE40, on_ice40) } else { (&ECP5, fit::speed(project, &ECP5)?) })
}

/// Whether the design fits the board's device. A logic element holds one LUT and one register. The figures for an
/// Altera board are estimates, so they assume the worst: that a LUT and a register never share an element.
pub fn fits(design: Resources, board: &Board) -> bool {
    let elements = if board.ecp5().is_some() {
        design.luts.max(design.registers)
    } else {
        design.luts + design.registers
    };
    elements <= board.logic_elements
        && design.ram_blocks <= board.ram_blocks
        && design.multipliers <= board.multipliers
}

fn print_size(size: &Size, board: &Board) {
    let row = |name: &str, used: Resources| {
        say!("{name:26}{:>8}{:>11}{:>8}{:>8}", used.luts, used.registers, used.ram_blocks, used.multipliers)
    };
    say!("Estimates for the {} ({}), from Yosys and not from Quartus:\n", board.title, board.device);
    say!(
        "{:26}{:>8}{:>11}{:>8}{:>8}",
        "module, all instances",
        "LUTs",
        "registers",
        board.ram_block,
        "18x18"
    );
    size.modules.iter().for_each(|(name, used)| row(name, *used));
    row("whole design, flattened", size.total);
    row(
        "device",
        Resources {
            luts: board.logic_elements,
            registers: board.logic_elements,
            ram_blocks: board.ram_blocks,
            multipliers: board.multipliers,
        },
    );
}

fn print_speed(speed: &Speed, proxy: &Proxy) {
    say!(
        "\nEstimated Fmax on an {}, as a proxy: {:.1} MHz ({SYSTEM_MHZ} needed). Its critical path:",
        proxy.name,
        speed.fmax_mhz
    );
    speed.critical_path.iter().for_each(|(net, nanoseconds)| say!("{nanoseconds:7.1} ns  {net}"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_design_must_fit_the_logic_the_ram_and_the_multipliers() {
        let de2 = Board::named("de2").unwrap();
        let full = Resources { luts: 30_000, registers: 3216, ram_blocks: 105, multipliers: 35 };
        assert!(fits(full, &de2));
        for over in [
            Resources { registers: 3217, ..full },
            Resources { ram_blocks: 106, ..full },
            Resources { multipliers: 36, ..full },
        ] {
            assert!(!fits(over, &de2), "{over:?}");
        }
    }
}
