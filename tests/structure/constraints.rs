//! The settings and constraints that go with the Verilog.

use super::*;

#[test]
fn a_max_10_must_keep_its_memories_contents_and_its_pull_ups() {
    assert_found(
        &project("classic", "de10-lite"),
        &[
            (
                (QSF, "SINGLE IMAGE WITH ERAM", "SINGLE IMAGE"),
                "INTERNAL_FLASH_UPDATE_MODE is SINGLE IMAGE, but",
            ),
            (
                (QSF, "RESISTOR ON -to GPIO_4", "RESISTOR OFF -to GPIO_4"),
                "WEAK_PULL_UP_RESISTOR of GPIO_4 must be ON",
            ),
            (
                (QSF, END, "set_global_assignment -name WEAK_PULL_UP_RESISTOR ON"),
                "RESISTOR ON may change the hardware",
            ),
        ],
    );
}

#[test]
fn an_lpf_must_suit_the_board_however_it_is_laid_out() {
    let project = project("classic", "ulx3s");
    assert_each_found(
        &project,
        &[
            ((LPF, ALL, ""), "clk_25mhz has no pin"),
            ((LPF, "SITE \"D6\"", "SITE \"D5\""), "btn[0] is on D5, but the Radiona ULX3S 85F has it on D6"),
            ((LPF, "COMP \"btn[0]\"", "COMP \"BTN[0]\""), "btn[0] has no pin"),
            ((LPF, "25 MHZ", "12 MHZ"), "FREQUENCY of clk_25mhz is 12 MHz, and must be 25 MHz"),
            ((LPF, END, "IOBUF PORT \"led[0]\" IO_TYPE=LVCMOS18;"), "IO_TYPE of led[0] is LVCMOS18"),
            ((LPF, END, "IOBUF PORT \"led[0]\" OPENDRAIN=ON;"), "OPENDRAIN of led[0] is ON"),
            ((LPF, END, "SYSCONFIG CONFIG_IOVOLTAGE=1.8;"), "what this command does cannot be checked"),
        ],
    );
    let lines = Vec::from_iter(project.files[LPF].lines().rev()).join("  # Checked.\r\n");
    let text = lines.replace("25 MHZ", "25000.0 kHz").replace(" SITE", "\r\n\tSITE");
    assert_sound(&project, &[(LPF, ALL, &format!("\u{feff}BLOCK RESETPATHS;\n{text}"))]);
}

#[test]
fn a_qsf_and_an_sdc_must_suit_the_board_however_they_are_laid_out() {
    let project = project("classic", "de2");
    let pin = |setting: &str| format!("set_instance_assignment -name {setting}");
    assert_found(
        &project,
        &[
            ((QSF, END, &pin("VIRTUAL_PIN ON -to SRAM_CE_N")), "VIRTUAL_PIN ON for SRAM_CE_N"),
            ((QSF, END, &pin("RESERVE_PIN \"AS OUTPUT DRIVING GROUND\" -to spare")), "RESERVE_PIN AS OUTPUT"),
            ((QSF, END, &pin("RESERVE_PIN \"AS INPUT TRI-STATED\" -to VGA_HS")), "TRI-STATED for VGA_HS"),
            ((QSF, END, &pin("POWER_UP_LEVEL HIGH -to *running")), "POWER_UP_LEVEL HIGH"),
            (
                (QSF, END, &pin("CURRENT_STRENGTH_NEW 24MA -to SRAM_*")),
                "CURRENT_STRENGTH_NEW of SRAM_WE_N is 24MA",
            ),
            (
                (QSF, "FAST_OUTPUT_REGISTER ON -to VGA_HS", "FAST_OUTPUT_REGISTER OFF -to VGA_HS"),
                "of VGA_HS must be ON",
            ),
            (
                (QSF, "ALLOW_SYNCH_CTRL_USAGE OFF", "ALLOW_SYNCH_CTRL_USAGE ON"),
                "ALLOW_SYNCH_CTRL_USAGE of Sand_Game",
            ),
            ((QSF, END, "set_global_assignment -name VHDL_FILE mine.vhd"), "VHDL_FILE mine.vhd"),
            ((QSF, END, "set_parameter -name N 3"), "what this command does cannot be checked"),
            ((QSF, "\"3.3-V LVTTL\" -to SW[3]", "\"1.8 V\" -to SW[3]"), "IO_STANDARD of SW[3] is"),
            ((QSF, END, &pin("IO_STANDARD \"3.3-V LVTTL\" -to SW[*]")), "and 1.8 V at"),
            ((SDC, "37.037", "74"), "-period 37.037 [get_ports CLOCK_27]` is missing"),
            ((SDC, "SRAM_WE_N ", ""), "[get_ports SRAM_WE_N]` is missing"),
            (
                (SDC, END, "set_false_path -from [get_clocks *]"),
                "`set_false_path -from [get_clocks *]` is not among",
            ),
        ],
    );
    assert_each_found(
        &project,
        &[
            ((SDC, ALL, ""), "sandgate.sdc: `derive_pll_clocks` is missing"),
            ((SDC, "create_clock", "derive_pll_clocks\ncreate_clock"), "needs a `create_clock` before it"),
            ((SDC, END, "set_time_format -unit ps"), "`set_time_format -unit ps` is not among"),
            ((SDC, END, "set ports [get_ports {"), "is not closed"),
        ],
    );
    let reordered = Vec::from_iter(project.files[QSF].lines().rev()).join("\r\n") + "\n";
    let added = "set_global_assignment -name LAST_QUARTUS_VERSION \"13.0 SP1\"
        set_global_assignment -name PARTITION_NETLIST_TYPE SOURCE -section_id Top
        set_global_assignment -name SEED 7
        set_global_assignment -name MESSAGE_DISABLE 10230
        set_global_assignment -name CYCLONEII_RESERVE_NCEO_AFTER_CONFIGURATION \"USE AS REGULAR IO\"
        set_location_assignment PIN_N2 -to CLOCK_50";
    assert_sound(
        &project,
        &[
            (QSF, ALL, &(reordered + added)),
            (SDC, "-name CLOCK_27 -period 37.037", "  -period 37.0370 \\\r\n  -name {CLOCK_27}"),
            (SDC, "VGA_CLK VGA_HS", "VGA_HS\n VGA_CLK"),
            (SDC, END, "# Mine.\nset_time_format -unit ns -decimal_places 3; derive_clock_uncertainty"),
        ],
    );
}
