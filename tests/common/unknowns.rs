//! Runs a project in Icarus, which has unknown values. None may reach a pin.

use sandgate_constraints::{Carried, Direction, Port};
use sandgate_gen::project::{PLL, Project};
use sandgate_sim::compile::Build;
use sandgate_sim::testbench::{Upkeep, sources};

use super::{Run, saved};

/// The `script` is Verilog that names the board's pins, and uses the tasks below. It must have a task `observe`, which
/// is called in every cycle that is watched.
pub fn in_icarus(project: &Project, script: &str) -> Run {
    let (wiring, desk) = (&project.wiring, saved(project));
    let wire_of = |port: &Port| wiring.wires.iter().find(|wire| wire.port == port.name).unwrap();
    let is_open_drain = |port: &Port| wire_of(port).peripheral == "ps2";
    let declarations = String::from_iter(wiring.ports.iter().map(|port| {
        let net = format!("[{}:0] {}", port.width - 1, port.name);
        match (port.direction, &wire_of(port).carries) {
            (Direction::Input, Carried::Signal(signal, _)) => {
                format!("reg {net} = -{};\n", u8::from(signal.idles_high))
            }
            (Direction::Input, _) => format!("wire {net} = clock;\n"),
            _ if is_open_drain(port) => format!("tri1 {net};\n"),
            _ => format!("wire {net};\n"),
        }
    }));
    let pins =
        Vec::from_iter(wiring.ports.iter().map(|Port { name, .. }| format!(".{name}({name})"))).join(", ");
    let outputs =
        wiring.ports.iter().filter(|port| port.direction == Direction::Output || is_open_drain(port));
    let (outputs, top) = (Vec::from_iter(outputs.map(|port| &*port.name)).join(", "), &wiring.board.top);
    let bench = format!(
        "module sandgate$bench;
            reg clock = 0, pll_locked = 0, fast_clock = 0;
            always #1 clock = !clock;
            {declarations}{top} dut ({pins});

            task require_known(input parity);
                if (parity === 1'bx) begin
                    $display(\"unknown output at time %0d\", $time);
                    $finish;
                end
            endtask
            task watch(input integer cycles);
                repeat (cycles) @(negedge clock) begin
                    require_known(^{{{outputs}}});
                    observe;
                end
            endtask
            task skip_to(input [9:0] line);
                @(negedge dut.game.shell.video.line_end)
                    {{dut.game.shell.video.y, dut.game.shell.video.next_y}} = {{line, line + 10'd1}};
            endtask
            {script}
        endmodule"
    );
    desk.write(PLL, &sources(project, None, Upkeep::default(), Build::Stock)[PLL]);
    desk.write("bench.v", bench);
    Run::of(desk.command("iverilog").args(["-g2001", "-o", "design", "bench.v"]).args(project.sources()))
        .exits(0);
    Run::of(desk.command("vvp").arg("design")).exits(0)
}
