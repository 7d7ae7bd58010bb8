//! Keeps the serial link from spoiling what the lanes share.
//!
//! A link that might hold the design would give each lane its own video timing. But no computer speaks in a scene, so
//! the controller should never act. It runs like any other logic, except that the outputs by which it acts go to a flag in
//! place of the design. If that flag is ever set, the run no longer follows the Verilog, and is left to Verilator.

use regex::Captures;
use sandgate_hdl::cores::link::CONTROLLER;

use crate::compile::Files;
use crate::structure::pattern;

/// The flag's name, for the bench.
pub const HAS_ACTED: &str = "link_has_acted";
const ACTS: [&str; 6] =
    ["tx_valid", "in_session", "video_hold", "keyboard_plays", "pages_valid", "state_shift"];

/// Does so wherever the `files` instantiate the controller as `gen` does. Any other link is left whole.
pub fn fence(files: &mut Files) {
    let instance = pattern(&format!(r"{CONTROLLER} \w+ \((?:\s*\.\w+\([^;]*?\),?)+\s*\);"));
    let output = pattern(&format!(r"\.({})\((\w+)\)", ACTS.join("|")));
    let fenced = |found: &Captures| {
        let mut nets = Vec::new();
        let instance = output.replace_all(&found[0], |port: &Captures| {
            nets.push(port[2].to_owned());
            format!(".{}(link$acts[{}])", &port[1], nets.len() - 1)
        });
        let Some(last) = nets.len().checked_sub(1) else { return found[0].to_owned() };
        format!(
            "wire [{last}:0] link$acts; assign {{{}}} = 0; (* keep, lanes_output = \"{HAS_ACTED}\" *) reg link$acted = 1'b0; \
             always @(posedge clock) if (!reset && link$acts != 0) link$acted <= 1'b1; {instance}",
            nets.join(", ")
        )
    };
    files.values_mut().for_each(|text| *text = instance.replace_all(text, fenced).into_owned());
}
