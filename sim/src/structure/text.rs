//! The text that the board's own tool would compile: with its macros, and without what it is told to skip.
//!
//! Every engine is given this text, which has no comments, macros or includes left, so no two tools can read it in
//! different ways. Verilator's preprocessor does the work. It drops comments and attributes unread, so those that speak
//! to a synthesis tool are found here.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use sandgate_gen::project::{Language, Listing, Project, Source};

use super::front_end::{self, PRINTED, Rejection, disguised};
use crate::ToolError;
use crate::compile::Files;

/// The name of a file that includes each source in turn, so that one run preprocesses them all.
const DRIVER: &str = "sandgate-sources.v";
/// Starts a word that passes through the preprocessor in place of a directive, or between two files.
const MARK: &str = "sandgate$mark$";
const VERILATORS_MACROS: &str = "verilator verilator3 VERILATOR SYSTEMVERILOG coverage_block_off SV_COV_START SV_COV_STOP \
    SV_COV_RESET SV_COV_CHECK SV_COV_MODULE SV_COV_HIER SV_COV_ASSERTION SV_COV_FSM_STATE SV_COV_STATEMENT SV_COV_TOGGLE \
    SV_COV_OVERFLOW SV_COV_ERROR SV_COV_NOCOV SV_COV_OK SV_COV_PARTIAL";
/// A string or an escaped name, in which nothing else can start.
const OPAQUE: &str = r#""(?:[^"\\\n]|\\.)*"|\\\S+"#;
/// The statement that `gen` writes to *spoil* a RAM's read: it inverts the data when the word read is also being
/// written.
const SPOILER: &str = r"if\s*\([^;`]*\)\s*\w+\s*<=\s*~\s*words\s*\[[^;`]*\]\s*;";
/// Matches that statement only if its condition still tests for a read of the word being written.
const WHOLE_SPOILER: &str = r"if\s*\(\s*write\s*&&\s*read\s*&&\s*write_address[\[\d:\]]*\s*==\s*read_address[\[\d:\]]*\s*\)\s*data\s*<=\s*~\s*words";
/// Directives in comments that make a tool build other hardware than the Verilog describes.
const UNCHECKED_DIRECTIVES: &str = "full_case parallel_case read_comments_as_hdl altera_attribute chip_pin \
    ram_init_file verilog_input_version useioff no_rw_check";
/// Attributes that change how the hardware is built, and not what it does.
const HARMLESS_ATTRIBUTES: &str = "keep syn_keep preserve syn_preserve noprune syn_noprune dont_merge dont_retime \
    dont_replicate maxfan syn_maxfan async_reg keep_hierarchy multstyle romstyle ramstyle ram_style rom_style \
    no_rw_check icp_current lpf_resistor mfg_enable_filteropamp mfg_gmcref_sel";

/// Compiles a regular expression that is part of the program, and panics if it is not valid.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Returns the project with each source as the board's tool would see it, and with its memories' files. Each RAM keeps
/// the line that corrupts a read of the word being written, because the chip may give anything for such a read.
pub fn for_simulation(project: &Project) -> Result<Project, ToolError> {
    Ok(Text::of(project, true)?.map_err(Rejection::into_error)?.project)
}

/// Like [`for_simulation`], but without that line, so that Yosys builds what Quartus would.
pub fn for_synthesis(project: &Project) -> Result<Project, ToolError> {
    Ok(Text::of(project, false)?.map_err(Rejection::into_error)?.project)
}

/// Returns each simulated file with its comments gone and its spacing evened out, so that two projects can be compared.
pub fn words(project: &Project) -> Result<Files, ToolError> {
    let files = for_simulation(project)?.files.into_iter();
    Ok(files.map(|(path, text)| (path, Vec::from_iter(text.split_whitespace()).join(" "))).collect())
}

/// Returns a fault for each RAM that has `no_rw_check` but has lost the line that spoils its reads. The attribute
/// promises that no word is read while it is written, and that line is how simulation tests the promise.
pub fn unspoiled(project: &Project) -> Result<Vec<String>, ToolError> {
    let (project, spoiler) = (for_simulation(project)?, pattern(WHOLE_SPOILER));
    let is_unspoiled = |path: &&str| {
        project.files[*path].contains("no_rw_check") && !spoiler.is_match(&project.files[*path])
    };
    let fault = |path| {
        format!(
            "{path}: with `no_rw_check`, simulation must spoil a read of the word being written, as `gen` makes it do"
        )
    };
    Ok(project.sources().filter(is_unspoiled).map(fault).collect())
}

/// Returns each source [`in_language`].
pub fn in_its_language(project: &Project) -> impl Iterator<Item = (String, String)> {
    let sources = project.listing().sources.into_iter();
    sources.map(|Source { path, language }| (path.clone(), in_language(&project.files[&path], language)))
}

/// Wraps plain Verilog in a directive that says so. Verilator would otherwise take every file for SystemVerilog.
pub fn in_language(text: &str, language: Language) -> String {
    match language {
        Language::Verilog => format!("`begin_keywords \"1364-2005\" {text}\n`end_keywords\n"),
        Language::SystemVerilog => text.to_owned(),
    }
}

pub struct Text {
    pub project: Project,
    pub faults: Vec<String>,
}

impl Text {
    pub fn of(project: &Project, spoils_reads: bool) -> Result<Result<Self, Rejection>, ToolError> {
        let listing = project.listing();
        let read = |path: &str| {
            let text = project.files[path].replace("\r\n", "\n");
            if spoils_reads { unwrap_spoiler(&text) } else { text }
        };
        let text = preprocess(&listing, read, project.board().is_for_quartus())?;
        Ok(text.map(|Preprocessed { mut files, faults }| {
            files.extend(project.data().map(|path| (path.to_owned(), project.files[path].clone())));
            let listed = Some(Listing { sources: listing.sources, ..Listing::default() });
            Self { project: Project { files, listed, ..project.clone() }, faults }
        }))
    }
}

/// Sources that have no comments, macros or includes left, and are still on their own lines.
pub struct Preprocessed {
    /// The text of each source.
    pub files: Files,
    /// The directives and attributes whose effect cannot be checked.
    pub faults: Vec<String>,
}

/// Preprocesses the sources of a `listing` as Quartus would, or else as Yosys would. `read` gives the text of each
/// source and each included file.
pub fn preprocess(
    listing: &Listing,
    read: impl Fn(&str) -> String,
    is_quartus: bool,
) -> Result<Result<Preprocessed, Rejection>, ToolError> {
    let paths = listing.sources.iter().map(|source| &source.path).chain(&listing.includes);
    let files = paths.map(|path| (path.clone(), mark_directives(&read(path), is_quartus)));
    let files = files.chain([(DRIVER.to_owned(), driver(listing, is_quartus))]).collect();
    let flags = ["-E", "--relative-includes", "-Wno-fatal", DRIVER].map(String::from).into_iter();
    let flags = flags.chain(VERILATORS_MACROS.split_whitespace().map(|name| format!("-U{name}")));
    let flags = Vec::from_iter(flags.chain(listing.search_path.iter().map(|folder| format!("-I{folder}"))));
    Ok(front_end::run(&files, &flags, [PRINTED])?.map(|[printed]| split(listing, &printed)))
}

fn split(listing: &Listing, printed: &str) -> Preprocessed {
    let (mut files, mut faults, boundary) = (Files::new(), Vec::new(), format!("{MARK}file"));
    for (Source { path, language }, text) in listing.sources.iter().zip(printed.split(&boundary).skip(1)) {
        let text = obey_marks(&on_own_lines(text), path, &mut faults);
        faults.extend(unchecked_attributes(&text, path));
        faults.extend(shorthand(&text, path).filter(|_| *language == Language::Verilog));
        files.insert(path.clone(), text);
    }
    Preprocessed { files, faults }
}

/// Returns the text of [`DRIVER`], which also defines the macros of the board's tool. Quartus does not define
/// `SYNTHESIS`.
fn driver(listing: &Listing, is_quartus: bool) -> String {
    let own: &[&str] = if is_quartus { &["ALTERA_RESERVED_QIS=1"] } else { &["YOSYS=1", "SYNTHESIS=1"] };
    let macros = own.iter().copied().chain(listing.macros.iter().map(String::as_str));
    let macros = macros.map(|text| format!("`define {}\n", text.replacen('=', " ", 1)));
    macros
        .chain(listing.sources.iter().map(|it| format!("{MARK}file\n`include \"{}\"\n", disguised(&it.path))))
        .collect()
}

/// Removes the guards that hide the spoiling statement from synthesis, so that simulation keeps it.
fn unwrap_spoiler(text: &str) -> String {
    static GUARDED: LazyLock<Regex> = LazyLock::new(|| {
        let comments = r"(?:\s*//.*)*\s*";
        pattern(&format!(
            r"`ifndef\s+YOSYS(\s*)//\s*synthesis\s+translate_off({comments}{SPOILER}\s*)//\s*synthesis\s+translate_on(\s*)`endif"
        ))
    });
    GUARDED.replace_all(text, "$1$2$3").into_owned()
}

/// Turns each synthesis directive in a comment into a mark that survives the preprocessor. Any other comment gets a
/// dash, or Verilator would obey one that starts with its name.
fn mark_directives(text: &str, is_quartus: bool) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(r#"(//.*|/\*(?s:.*?)\*/)|(`(?:define|undef)[ \t]+)|`include\s*"([^"]*)"|{OPAQUE}"#))
    });
    let mut is_off = false;
    let replace = |found: &Captures| match (found.get(1).map(|comment| comment.as_str()), &found[0]) {
        (Some(comment), _) => match directive(comment, is_quartus) {
            Some(name) => {
                is_off = name == "translate_off" || (is_off && name != "translate_on");
                format!(" {MARK}{name} {}", "\n".repeat(comment.matches('\n').count()))
            }
            None => format!("{}-{}", &comment[..2], &comment[2..]),
        },
        // Where translation is off, Quartus skips even `define` and `include`. Yosys obeys them regardless.
        (None, define) if is_off && is_quartus && found.get(2).is_some() => {
            format!("{define}sandgate_skipped_")
        }
        (None, _) if is_off && is_quartus && found.get(3).is_some() => String::new(),
        (None, _) if let Some(file) = found.get(3) => format!("`include \"{}\"", disguised(file.as_str())),
        (None, other) => other.to_owned(),
    };
    TOKEN.replace_all(text, replace).into_owned()
}

fn directive(comment: &str, is_quartus: bool) -> Option<String> {
    let comment = comment.to_lowercase();
    let words = comment.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let tools = ["synthesis", "synopsys", "pragma", "exemplar", "altera"];
    let (tool, rest) = words.split_first()?;
    let found = match rest {
        _ if !tools[..if is_quartus { 5 } else { 2 }].contains(tool) => None,
        [name @ ("translate_off" | "translate_on")] => Some(name),
        // With more words, one tool may obey it and another not.
        ["translate_off" | "translate_on", ..] => Some(&"translate"),
        _ => rest.iter().find(|word| UNCHECKED_DIRECTIVES.split_whitespace().any(|name| name == **word)),
    };
    found.map(|name| (*name).to_owned())
}

/// Puts the preprocessor's output back on the lines of its file, so that messages name the right ones. All that is
/// included goes on the line that includes it.
fn on_own_lines(printed: &str) -> String {
    static LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*`line (\d+) "(.*)" \d"#));
    static TIMESCALE: LazyLock<Regex> = LazyLock::new(|| pattern(r"`timescale\s*\d+\s*\w+\s*/\s*\d+\s*\w+"));
    let (mut lines, mut own, mut is_own, mut number) = (Vec::<String>::new(), None, false, 0);
    for line in printed.lines() {
        if let Some((_, [next, file])) = LINE.captures(line).map(|found| found.extract()) {
            is_own = file != DRIVER && *own.get_or_insert(file) == file;
            number = if is_own { next.parse().unwrap_or(1_usize).saturating_sub(1) } else { number };
            continue;
        }
        let line = TIMESCALE.replace(line, "");
        if !line.trim().is_empty() {
            lines.resize(lines.len().max(number + 1), String::new());
            lines.last_mut().expect("it has just been made").extend([line.trim(), " "]);
        }
        number += usize::from(is_own);
    }
    lines.join("\n") + "\n"
}

/// Drops the marks, and all that stands where translation is off.
fn obey_marks(text: &str, path: &str, faults: &mut Vec<String>) -> String {
    let mut pieces = text.split(MARK);
    let (mut kept, mut is_off) = (pieces.next().unwrap_or_default().to_owned(), false);
    for (name, rest) in pieces.filter_map(|piece| piece.split_once(' ')) {
        match name {
            "translate_off" | "translate_on" => is_off = name == "translate_off",
            _ if is_off => {}
            _ => faults.push(unchecked(path, &kept, &format!("directive `{name}`"))),
        }
        kept.extend(rest.chars().filter(|letter| !is_off || *letter == '\n'));
    }
    faults.extend(is_off.then(|| format!("{path}: a `translate_off` has no `translate_on`")));
    Vec::from_iter(kept.trim_end().lines().map(str::trim)).join("\n") + "\n"
}

fn unchecked_attributes(text: &str, path: &str) -> Vec<String> {
    static ATTRIBUTES: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"\(\*(\s*[a-zA-Z_](?s:.*?))\*\)|{OPAQUE}")));
    static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"(?:^|,)\s*(\w+)|{OPAQUE}")));
    let is_harmless =
        |name: &str| HARMLESS_ATTRIBUTES.split_whitespace().any(|it| it.eq_ignore_ascii_case(name));
    let lists = ATTRIBUTES.captures_iter(text).filter_map(|found| found.get(1));
    let faults = lists.flat_map(|list| {
        let names = NAME.captures_iter(list.as_str()).filter_map(|found| Some(found.get(1)?.as_str()));
        let names = names.filter(|name| !is_harmless(name));
        names.map(move |name| unchecked(path, &text[..list.start()], &format!("attribute `{name}`")))
    });
    faults.collect()
}

/// Finds a SystemVerilog shorthand that Verilator accepts even when it is told to read Verilog. Its tree shows no trace
/// of these, so the text is searched.
fn shorthand(text: &str, path: &str) -> Option<String> {
    static SHORTHAND: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r"[^\w\s]\s*'[01xzXZ]\b",
            r"\bfor\s*\(\s*(?:integer|genvar|reg)\b",
            r"[(,]\s*\.(?:\*|\w+\s*[,)])",
            r"\w\s*(?:\+\+|--)\s*[;)]",
        ];
        pattern(&format!("({})|{OPAQUE}", forms.join("|")))
    });
    let found = SHORTHAND.captures_iter(text).find_map(|found| found.get(1))?;
    let (line, words) = (text[..found.end()].matches('\n').count() + 1, found.as_str().replace('\n', " "));
    Some(format!(
        "{path}:{line}: `{words}` is SystemVerilog, but the board's tool will read this file as Verilog"
    ))
}

fn unchecked(path: &str, text_before: &str, what: &str) -> String {
    let line = text_before.matches('\n').count() + 1;
    format!("{path}:{line}: the {what} may change the hardware in a way that simulation cannot show")
}
