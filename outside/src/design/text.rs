//! Turns a design's sources into text that Verilator accepts, and elaborates that.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use regex::{Captures, Regex};
use sandgate_gen::inspect::Lack;
use sandgate_gen::project::{Language, Listing, Source};
use sandgate_sim::compile::Files;
use sandgate_sim::structure::{Circuit, Preprocessed, Rejection, in_language, preprocess};

use crate::project::Project;
use crate::sockets::Sockets;
use crate::sources::{Sources, lack, look_up};
use crate::verilog::modules::Module;
use crate::verilog::{Text, blocks, slips};
use crate::{parts, pattern};

/// The file that is compiled first, and declares what the rewritten text refers to.
pub const PRELUDE: &str = "sandgate-parts/prelude.sv";
/// Verilator's errors for things that Quartus takes, or that the rewriting leaves behind.
const WAIVED: [&str; 7] =
    ["BLKANDNBLK", "CONTASSREG", "PROCASSWIRE", "ASSIGNIN", "ENUMVALUE", "SELRANGE", "WIDTHCONCAT"];

pub struct Elaborated {
    pub circuit: Circuit,
    pub files: Files,
    /// The files in the order in which they are compiled.
    pub order: Vec<String>,
    /// The names of the stand-ins that are in use.
    pub stand_ins: BTreeSet<String>,
    /// The directives and attributes whose effect cannot be simulated.
    pub doubts: Vec<String>,
}

pub fn elaborate(project: &Project, sources: &Sources, sockets: &Sockets) -> Result<Elaborated> {
    // The check for SystemVerilog in a .v file is not wanted.
    let unchecked = |it: &Source| Source { language: Language::SystemVerilog, ..it.clone() };
    let listing = Listing {
        sources: sources.listing.sources.iter().map(unchecked).collect(),
        ..sources.listing.clone()
    };
    let is_quartus = matches!(sockets, Sockets::Board(board) if board.is_for_quartus());
    let text = preprocess(&listing, |path| with_loads(&sources.files[path]), is_quartus)?;
    let Preprocessed { mut files, faults: doubts } =
        text.map_err(|rejection| explain(project, &rejection))?;

    let mut order = sources.listing.sources.clone();
    for (name, text) in parts::FILES.iter() {
        let path = [parts::FOLDER, name].concat();
        files.insert(path.clone(), text.clone());
        order.push(Source { path, language: Language::SystemVerilog });
    }
    let (rewritten, stand_ins) = rewrite(sources, &files, &order, is_quartus)?;

    let waivers = String::from_iter(WAIVED.map(|name| format!("/*verilator lint_off {name}*/ ")));
    let names =
        Vec::from_iter([PRELUDE.to_owned()].into_iter().chain(order.iter().map(|it| it.path.clone())));
    // No one language suits every .v file: some use SystemVerilog's keywords as names, and others use SystemVerilog.
    loop {
        let whole = |it: &Source| {
            in_language(&format!("`default_nettype wire {waivers}{}", rewritten[&it.path]), it.language)
        };
        let prelude = (PRELUDE.to_owned(), include_str!("../prelude.sv").to_owned());
        let files = order.iter().map(|it| (it.path.clone(), whole(it))).chain([prelude]).collect();
        let rejection = match Circuit::of_text(
            &files,
            &Vec::from_iter(names.iter().map(String::as_str)),
            &sources.top,
            false,
        )? {
            Ok(circuit) => return Ok(Elaborated { circuit, files, order: names, stand_ins, doubts }),
            Err(rejection) => rejection,
        };
        let is_blamed =
            |it: &&mut Source| Some(&*it.path) == rejection.file() && it.language == Language::Verilog;
        match order.iter_mut().find(is_blamed).filter(|_| rejection.0.contains("syntax error")) {
            Some(source) => source.language = Language::SystemVerilog,
            None => return Err(explain(project, &rejection)),
        }
    }
}

fn explain(project: &Project, rejection: &Rejection) -> anyhow::Error {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^%Error[^:]*: (.+?:\d+):"));
    let place =
        PLACE.captures(&rejection.0).map_or(project.path.display().to_string(), |it| it[1].to_owned());
    match rejection.lacks().first() {
        Some(Lack::Module(name)) => anyhow!("{place}: {}", lack(project, "the module", name)),
        Some(Lack::Include { name, .. }) => anyhow!("{place}: the included file {name} is missing"),
        // Its other lines quote the rewritten text, which the user would not know.
        _ => {
            let errors = rejection
                .0
                .lines()
                .filter(|line| line.starts_with("%Error") && !line.contains("Exiting due to"));
            let errors = Vec::from_iter(errors).join("\n");
            let spare = pattern(r"Pin not found: '__pinNumber(\d+)'");
            anyhow!(
                "Verilator cannot read the design:\n{}",
                spare.replace_all(&errors, "the module has no port for connection $1")
            )
        }
    }
}

/// Replaces each `ram_init_file`, as an attribute or as a directive, with a `$readmemh`. Other comments are passed over.
fn with_loads(text: &str) -> String {
    static FORMS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let (file, memory) =
            (r#"ram_init_file\s*=\s*(?<file>"[^"\n]*")[^*\n]*"#, r"(?<name>\w+)\s*\[[^\];]*\]\s*");
        [
            format!(r"\(\*[^*\n]*{file}\*\)(?<declared>[^;]*?{memory});"),
            format!(r"(?<declared>{memory})/\*\s*synthesis[^*\n]*{file}\*/[ \t]*;"),
        ]
        .map(|form| pattern(&format!(r"{form}|//.*|/\*(?s:.*?)\*/")))
    });
    let load = |found: &Captures| match found.name("declared") {
        Some(declared) => {
            format!("{}; initial $readmemh({}, {});", declared.as_str(), &found["file"], &found["name"])
        }
        None => found[0].to_owned(),
    };
    FORMS.iter().fold(text.to_owned(), |text, form| form.replace_all(&text, load).into_owned())
}

/// Mends each module that the top one reaches, and drops the rest. Returns the files, and the stand-ins that are used.
fn rewrite(
    sources: &Sources,
    files: &Files,
    order: &[Source],
    is_quartus: bool,
) -> Result<(Files, BTreeSet<String>)> {
    let mut texts =
        Vec::from_iter(order.iter().map(|it| Text::new(files.get(&it.path).map_or("", String::as_str))));
    let mut modules: Vec<(usize, Module)> = texts
        .iter()
        .enumerate()
        .flat_map(|(file, text)| text.modules().into_iter().map(move |it| (file, it)))
        .collect();
    modules.sort_by_key(|(file, module)| sources.homes.get(module.name) != Some(&order[*file].path));
    let known = BTreeSet::from_iter(modules.iter().map(|(_, module)| module.name.to_lowercase()));
    let named = |name: &str| look_up(&modules, |(_, module)| module.name, name);
    let is_stand_in = |file: usize| order[file].path.starts_with(parts::FOLDER);

    let packages = modules.iter().filter(|(_, module)| module.is_package).map(|(_, module)| module.name);
    let (mut waiting, mut kept) = (Vec::from_iter(packages.chain([&*sources.top])), HashMap::new());
    let mut outputs = HashMap::new();
    while let Some(name) = waiting.pop() {
        let Some((file, module)) = named(name) else { continue };
        if kept.insert(module.name, (*file, module.words.clone())).is_some() {
            continue;
        }
        let text = &texts[*file];
        let instances = text.instances(module.words.clone(), |name| known.contains(&name.to_lowercase()));
        for instance in &instances {
            let Some((home, inner)) = named(texts[*file].word(instance.module)) else { continue };
            let outputs = outputs.entry(inner.name).or_insert_with(|| slips::outputs(&texts[*home], inner));
            let text = &mut texts[*file];
            slips::tied_outputs(text, instance, outputs);
            text.replace(instance.module, inner.name);
            waiting.push(inner.name);
            if let Some(part) = parts::named(inner.name).filter(|_| is_stand_in(*home) && !is_stand_in(*file))
            {
                part.fit(text, &order[*file].path, module, instance)?;
            }
        }
        let text = &mut texts[*file];
        blocks::rewrite(text, module, is_quartus && !is_stand_in(*file));
        if module.name != sources.top {
            slips::unused_inouts(text, module);
        }
        slips::mend(text, module, &instances);
    }
    for (file, module) in
        modules.iter().filter(|(file, it)| kept.get(it.name) != Some(&(*file, it.words.clone())))
    {
        texts[*file].remove(module.words.clone());
    }
    let stand_ins =
        kept.iter().filter(|(_, (file, _))| is_stand_in(*file)).map(|(name, _)| (*name).to_owned());
    Ok((
        order.iter().zip(&texts).map(|(it, text)| (it.path.clone(), text.to_string())).collect(),
        stand_ins.collect(),
    ))
}
