//! The text of the sources, and of the memories' files.

use super::*;

#[test]
fn a_memory_file_must_fill_its_memory_exactly() {
    let project = project("classic", "de2");
    let troll = Vec::from_iter(project.files["rtl/TrollROM.mem"].lines().take(99)).join("\n");
    assert_each_found(
        &project,
        &[
            (("rtl/TrollROM.mem", ALL, &troll), "has 4096 words, and nothing fills the one at address 99"),
            ((CIRCLE, ALL, ""), "rtl/CircleROM.mem is short"),
            ((CIRCLE, END, "0"), "CircleROM.mem:513: `0` would go to address 512"),
            ((CIRCLE, "0\n", "20\n"), "CircleROM.mem:1: `20` is too wide"),
            ((CIRCLE, "0\n", "x\n"), "`x` is no number in base 16"),
            ((CIRCLE, "0\n", "@1\n"), "nothing fills the one at address 0"),
            (("CircleROM", "$readmemh", "$readmemb"), "is no number in base 2"),
            (("CircleROM", "CircleROM.mem", "absent.mem"), "rtl/absent.mem, which fills"),
        ],
    );
    let retyped = format!(
        "// The brush.\r\n@0 /* Row\n0. */ 0{}",
        project.files[CIRCLE].to_uppercase().replace('\n', " ")
    );
    assert_sound(&project, &[(CIRCLE, ALL, &retyped)]);
    // Quartus takes the two in their order, as Verilator does.
    let filled = assert_sound(&project, &[FILLED_FIRST, (CIRCLE, ALL, "1")]);
    assert!(structure::require_yosys_agrees(&filled).unwrap_err().0.contains("the tools differ"));
}

#[test]
fn the_text_is_what_the_boards_own_tool_would_compile() {
    let macros = ["YOSYS", "SYNTHESIS", "ALTERA_RESERVED_QIS", "verilator", "VERILATOR", "HIDDEN"];
    let wires = macros.map(|name| format!("`ifdef {name} wire has_{name}; `endif\n")).concat();
    let text = format!(
        "// synopsys translate_off\n`define HIDDEN\nwire has_skipped;\n/* synthesis translate_on */\n{wires}endmodule"
    );
    for (board, expected) in [("de2", "ALTERA_RESERVED_QIS"), ("ulx3s", "YOSYS SYNTHESIS HIDDEN")] {
        let project = assert_sound(&project("classic", board), &[(POWER, "endmodule", &text)]);
        let files = for_simulation(&project).unwrap().files;
        let found =
            files["rtl/Reset_Delay.v"].split("has_").skip(1).filter_map(|rest| rest.split(';').next());
        assert_eq!(Vec::from_iter(found).join(" "), expected);
        assert!(files["rtl/Row_RAM.v"].contains("~words"));
        assert!(!for_synthesis(&project).unwrap().files["rtl/Row_RAM.v"].contains("~words"));
    }
}

#[test]
fn each_file_is_read_in_the_language_that_the_settings_give_it() {
    let (project, modern) = (project("classic", "de2"), (POWER, "always @(posedge", "always_ff @(posedge"));
    assert_found(&project, &[(modern, "rtl/Reset_Delay.v is written in SystemVerilog")]);
    for setting in [
        (QSF, "VERILOG_FILE \"rtl/Reset_Delay.v\"", "SYSTEMVERILOG_FILE rtl/Reset_Delay.v"),
        (QSF, "\"rtl/Reset_Delay.v\"", "rtl/Reset_Delay.v -hdl_version SystemVerilog_2005"),
        (QSF, END, "set_global_assignment -name VERILOG_INPUT_VERSION SYSTEMVERILOG_2005"),
    ] {
        assert_sound(&project, &[modern, setting]);
    }
}

/// An outside design can bring Verilog of its own, which the back end passes on unread.
#[test]
fn a_project_that_was_never_on_disk_is_checked_too() {
    let project = with_edits(project("classic", "de2"), &[(POWER, "assign reset = !running;", "")]);
    assert!(structure::faults(&project).unwrap().concat().contains("game.shell.power.reset has no driver"));
}

#[test]
fn the_state_is_found_in_instances_that_were_renamed() {
    let project = project("classic", "de2");
    let edits = [
        ("DE2_TOP", "Sand_Game game", "Sand_Game core"),
        ("Sand_Game", "Input_Controller controls", "Input_Controller keys"),
    ];
    let renamed = assert_sound(&project, &edits);
    let storage = Circuit::of(&renamed).unwrap().storage();
    assert!(renamed.state.iter().any(|register| register.instance.starts_with("core.keys.")));
    for (new, old) in renamed.state.iter().zip(&project.state) {
        assert_eq!(new.instance, old.instance.replace("game", "core").replace("controls", "keys"));
        let (instance, module, name) = (new.instance.clone(), new.module.clone(), new.name.clone());
        assert!(storage.contains(&Storage { instance, module, name, width: new.width, depth: None }));
    }
    assert!(storage.iter().any(|it| (&*it.module, it.width, it.depth) == ("Row_RAM", 4, Some(640))));
}
