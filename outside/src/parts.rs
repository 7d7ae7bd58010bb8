//! Stand-ins for Altera's parts, written from its user guides.
//!
//! A stand-in declares the parameters and ports that it models. Any other parameter is an error, unless it is listed
//! here as one that cannot change what the part does.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use sandgate_sim::structure::Circuit;
use wildmatch::WildMatch;

use crate::verilog::Text;
use crate::verilog::modules::{Instance, Module};
use crate::verilog::slips::defparams;

/// The folder that messages name the stand-ins' files in.
pub const FOLDER: &str = "sandgate-parts/";
pub const ALTERA_PLL_OUTPUTS: usize = 18;

/// Each file's name and text.
pub static FILES: LazyLock<[(&str, String); 4]> = LazyLock::new(|| {
    let each =
        |count: usize, form: &str| String::from_iter((0..count).map(|it| form.replace('N', &it.to_string())));
    let plls = include_str!("parts/plls.sv")
        .replace(
            "@ALTPLL@",
            &each(
                6,
                "clkN_multiply_by = 1, clkN_divide_by = 1, clkN_duty_cycle = 50, clkN_phase_shift = \"0\", ",
            ),
        )
        .replace(
            "@ALTERA_PLL@",
            &each(
                ALTERA_PLL_OUTPUTS,
                "output_clock_frequencyN = \"0 MHz\", phase_shiftN = \"0 ps\", duty_cycleN = 50, ",
            ),
        );
    [
        ("plls.sv", plls),
        ("memories.sv", include_str!("parts/memories.sv").to_owned()),
        ("fifos.sv", include_str!("parts/fifos.sv").to_owned()),
        ("lpm.sv", include_str!("parts/lpm.sv").to_owned()),
    ]
});

/// The parameters that only describe a part, or choose where and how well it is built.
const HARMLESS: &str = "lpm_type lpm_hint intended_device_family device_family ram_block_type maximum_depth use_eab \
    implement_in_les maximize_speed dedicated_multiplier_circuitry one_input_is_constant input_?_is_constant \
    cbxi_parameter port_* bandwidth* pll_type pll_subtype compensate_clock operation_mode gate_lock_* *valid_lock_multiplier \
    self_reset_on_* fractional_vco_multiplier clocks_are_synchronized power_up_uninitialized \
    *_aclr_synch";

/// The values that are modelled, for the parameters that choose among words.
#[rustfmt::skip]
const CHOICES: [(&str, &str); 22] = [
    ("primary_clock", "INCLK0"),
    ("operation_mode", "ROM SINGLE_PORT DUAL_PORT BIDIR_DUAL_PORT"),
    ("outdata_reg_?", "UNREGISTERED UNUSED CLOCK0 CLOCK1"),
    ("outdata_aclr_?", "NONE UNUSED CLEAR0 CLEAR1"),
    ("*_aclr_?", "NONE UNUSED"),
    ("address_reg_a", "CLOCK0"),
    ("*_reg_b", "CLOCK0 CLOCK1 UNUSED"),
    ("clock_enable_core_?", "USE_INPUT_CLKEN"),
    ("clock_enable_*", "NORMAL BYPASS"),
    ("read_during_write_mode_port_?", "NEW_DATA_NO_NBE_READ NEW_DATA_WITH_NBE_READ OLD_DATA DONT_CARE"),
    ("read_during_write_mode_mixed_ports", "OLD_DATA DONT_CARE"),
    ("init_file_layout", "PORT_A PORT_B UNUSED"),
    ("enable_ecc", "FALSE"),
    ("lpm_showahead", "ON OFF"),
    ("*flow_checking", "ON OFF"),
    ("add_*", "ON OFF"),
    ("allow_rwcycle_when_full", "ON OFF"),
    ("lpm_*representation", "SIGNED UNSIGNED UNUSED"),
    ("lpm_direction", "UP DOWN ADD SUB LEFT RIGHT UNUSED DEFAULT"),
    ("lpm_port_updown", "PORT_USED PORT_UNUSED PORT_CONNECTIVITY"),
    ("lpm_address_control", "REGISTERED UNREGISTERED"),
    ("lpm_outdata", "REGISTERED UNREGISTERED"),
];

pub struct StandIn {
    pub name: &'static str,
    /// Its parameters and ports, among the other words of its header.
    header: BTreeSet<&'static str>,
}

/// Finds a stand-in. Quartus takes these parts' names, and those of their parameters and ports, in any letter case.
pub fn named(name: &str) -> Option<&'static StandIn> {
    static ALL: LazyLock<Vec<StandIn>> = LazyLock::new(|| {
        let texts = FILES.iter().map(|(_, text)| Text::new(text));
        let of_text = |text: Text<'static>| {
            let header = |module: &Module| {
                (module.words.start..text.find(module.words.start, &[";"])).map(|at| text.word(at)).collect()
            };
            Vec::from_iter(
                text.modules().iter().map(|module| StandIn { name: module.name, header: header(module) }),
            )
        };
        texts.flat_map(of_text).collect()
    });
    ALL.iter().find(|part| part.name.eq_ignore_ascii_case(name))
}

impl StandIn {
    /// Spells an instance of this part as the stand-in has it, and drops what is harmless. Fails on anything else that
    /// the stand-in lacks. `file` is for the message.
    pub fn fit(&self, text: &mut Text, file: &str, module: &Module, instance: &Instance) -> Result<()> {
        let listed =
            |bracket: usize| text.items(text.inside(bracket)).into_iter().filter(|it| !it.is_empty());
        let is_own =
            |item: &Range<usize>| instance.name.is_some_and(|name| text.word(name) == text.word(item.start));
        let parameters = instance.parameters.into_iter().flat_map(listed).map(|item| (item.start + 1, item));
        let later = defparams(text, module.words.clone())
            .into_iter()
            .filter(is_own)
            .map(|item| (item.start + 2, item));
        let parameters = Vec::from_iter(parameters.chain(later));
        let ports = Vec::from_iter(listed(instance.ports).map(|item| (item.start + 1, item)));
        for (is_port, items) in [(false, parameters), (true, ports)] {
            for (at, item) in items {
                let (name, part) = (text.word(at).to_lowercase(), self.name);
                let is_tied = || (at + 1..item.end).all(|at| !text.is_name(at));
                let is_harmless = || HARMLESS.split_whitespace().any(|it| WildMatch::new(it).matches(&name));
                if text.before(at) != "." {
                    bail!("{file}:{}: give the parameters and ports of {part} by name", text.line(at));
                } else if self.header.contains(name.as_str()) {
                    text.replace(at, &name);
                    // A string that is compared with one of the user's own parameters must keep its letters.
                    let compares = |at: usize| text.is(at, &["==", "!=", "===", "!=="]);
                    let is_choice = |at: &usize| {
                        text.word(*at).starts_with('"') && !compares(at - 1) && !compares(at + 1)
                    };
                    let words = item.filter(is_choice).filter(|_| !name.ends_with("file"));
                    Vec::from_iter(words)
                        .into_iter()
                        .for_each(|at| text.replace(at, text.word(at).to_uppercase()));
                } else if if is_port { is_tied() } else { is_harmless() } {
                    text.remove_item(item);
                } else {
                    let what = if is_port { "port" } else { "parameter" };
                    bail!(
                        "{file}:{}: sandgate's stand-in for {part} does not model the {what} `{name}`",
                        text.line(at)
                    );
                }
            }
        }
        Ok(())
    }
}

/// Fails if a part is given a value that its stand-in does not model.
pub fn check_values(circuit: &Circuit, is_stand_in: impl Fn(&str) -> bool) -> Result<()> {
    for part in circuit.parts().filter(|part| is_stand_in(part.module())) {
        for name in named(part.module()).iter().flat_map(|stand_in| &stand_in.header) {
            let choices = CHOICES.iter().find(|(names, _)| WildMatch::new(names).matches(name));
            if let Some(((_, choices), value)) = choices.zip(part.text(name))
                && choices.split(' ').all(|choice| choice != value)
            {
                let (place, module, choices) = (part.place(), part.module(), choices.replace(' ', ", "));
                bail!(
                    "{place}: sandgate's stand-in for {module} does not model {name} = {value:?}; it takes {choices}"
                );
            }
        }
    }
    Ok(())
}
