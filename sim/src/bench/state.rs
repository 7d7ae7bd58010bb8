//! The one way into the design besides its pins: the registers that a run writes, once, to start in mid-game.

use std::collections::BTreeSet;

use sandgate_model::sand::Controls;
use sandgate_rules::sand::RuleSet;
use sandgate_rules::sand::troll::FRAMES_PER_PICTURE;

pub struct Register {
    module: &'static str,
    /// From the game's module.
    pub instance: &'static str,
    pub name: &'static str,
    pub value: u32,
}

pub fn registers(controls: &Controls) -> Vec<Register> {
    let keyboard = controls.keyboard;
    let age = controls.troll_age.unwrap_or(0);
    let [faucet_0, faucet_1, faucet_2, faucet_3] = controls.faucets.map(u32::from);
    let modules = [
        (
            "Input_Controller",
            "controls",
            vec![
                ("frame", controls.frame),
                ("mode", controls.mode as u32),
                ("commands_cursor_x", controls.cursor.x as u32),
                ("commands_cursor_y", controls.cursor.y as u32),
                ("commands_radius", controls.radius.into()),
            ],
        ),
        (
            "Player_Settings",
            "controls.settings",
            vec![
                ("element", controls.element.0.into()),
                ("radius", controls.radius.into()),
                ("paused", controls.paused.into()),
                ("troll", controls.troll_waits.into()),
                ("last_switches", controls.switches),
                ("faucet_sizes_0", faucet_0),
                ("faucet_sizes_1", faucet_1),
                ("faucet_sizes_2", faucet_2),
                ("faucet_sizes_3", faucet_3),
            ],
        ),
        (
            "Keyboard_Controller",
            "keyboard",
            vec![
                ("keys_held", keyboard.held.into()),
                ("held_element_key", keyboard.held_element_key.unwrap_or(0).into()),
            ],
        ),
        (
            "ScanCodeToEvent",
            "keyboard.decoder",
            vec![("saw_extended", keyboard.extended.into()), ("saw_released", keyboard.released.into())],
        ),
        (
            "Troll_Controller",
            "troll",
            vec![
                ("running", controls.troll_age.is_some().into()),
                ("changes", (age / FRAMES_PER_PICTURE).into()),
                ("ticks", (age % FRAMES_PER_PICTURE).into()),
            ],
        ),
        ("SelfTest_Signature", "self_test", vec![("value", controls.signature)]),
    ];
    let rows = modules.into_iter().flat_map(|(module, instance, values)| {
        values.into_iter().map(move |(name, value)| Register { module, instance, name, value })
    });
    rows.collect()
}

/// Exposes the registers to the testbench.
pub fn verilator_config(rules: &RuleSet) -> String {
    let line = |register: &Register| {
        format!("public_flat_rw -module \"{}\" -var \"{}\"\n", register.module, register.name)
    };
    let lines: BTreeSet<String> = registers(&Controls::at_power_up(rules)).iter().map(line).collect();
    format!("`verilator_config\n{}", String::from_iter(lines))
}
