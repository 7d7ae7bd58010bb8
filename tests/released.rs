//! What each release wrote and accepted still works. released/README.md describes the files.
//!
//! These tests use only the program, so that they outlast any change to the libraries.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::common::{Desk, Run, snapshot};

const MANIFEST: &str = "project/sandgate-manifest.json";
/// It ends the line of a project or a run whose design has since been corrected in a way that changes its frames.
const CORRECTED: &str = " => corrected";

/// The folders inside `folder`, if it exists.
fn folders_in(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir())
}

/// A desk that holds a release's files, from the tool's own folder and from each design's.
fn release(name: &str) -> Desk {
    let (desk, root) = (Desk::new(), PathBuf::from(env!("CARGO_MANIFEST_DIR")));
    let folders =
        folders_in(root.join("designs")).chain([root]).map(|it| it.join("tests/released").join(name));
    for (path, bytes) in folders.filter(|it| it.is_dir()).flat_map(|folder| snapshot(&folder)) {
        // Lists of one name are joined.
        let path = path.to_str().unwrap();
        desk.write(path, [fs::read(desk.path(path)).unwrap_or_default(), bytes].concat());
    }
    desk
}

fn releases() -> [Desk; 2] {
    ["0.1.0", "0.2.0"].map(release)
}

/// Makes the folder `project` afresh.
fn unpack(desk: &Desk, archive: &str) {
    _ = fs::remove_dir_all(desk.path("project"));
    Run::of(desk.command("tar").args(["-xzf", archive])).exits(0);
}

/// Gives `test` each project that a release lists, unpacked, with a scene for it and whether it has been corrected.
fn with_each_project(test: impl Fn(&Desk, &str, bool)) {
    for desk in releases().iter().filter(|desk| desk.path("projects.txt").exists()) {
        for (name, scene) in cases(&desk.read("projects.txt")) {
            unpack(desk, &format!("projects/{name}.tar.gz"));
            test(desk, scene.trim_end_matches(CORRECTED), scene.ends_with(CORRECTED));
        }
    }
}

/// The lines of a list, as arguments and what they led to.
fn cases(list: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = list.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split_once(" => ").unwrap_or_else(|| panic!("no ` => ` in `{line}`")))
}

/// FNV-1a of a picture's RGB bytes, which no change of PNG encoder alters.
fn digest(picture: &Path) -> String {
    let pixels = image::open(picture).unwrap().into_rgb8();
    let hash =
        pixels.iter().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193));
    format!("{hash:08x}")
}

/// The digests of the frames that `sim` keeps, then of its last screen and world.
fn digests(desk: &Desk, arguments: &str) -> String {
    desk.sandgate(&format!("sim --engine model --out pictures {arguments}")).exits(0);
    let folder = desk.path("pictures");
    let mut pictures: Vec<PathBuf> =
        fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    pictures.retain(|path| path.file_name().unwrap().to_string_lossy().starts_with("frame-"));
    pictures.sort();
    pictures.extend(
        ["screen.png", "world.png"].map(|name| folder.join(name)).into_iter().filter(|path| path.exists()),
    );
    let digests: Vec<String> = pictures.iter().map(|picture| digest(picture)).collect();
    fs::remove_dir_all(folder).unwrap();
    digests.join(" ")
}

/// Later releases may add keys, so only the released ones are looked for.
fn assert_keeps_keys(released: &Value, today: Option<&Value>, path: &str) {
    let today = today.unwrap_or_else(|| panic!("{path} is gone"));
    assert_eq!(std::mem::discriminant(today), std::mem::discriminant(released), "{path} is now {today}");
    for (key, value) in released.as_object().into_iter().flatten() {
        assert_keeps_keys(value, today.get(key), &format!("{path}.{key}"));
    }
    for (index, value) in released.as_array().into_iter().flatten().enumerate() {
        assert_keeps_keys(value, today.get(index), &format!("{path}[{index}]"));
    }
}

fn assert_diff_reports(desk: &Desk, code: i32, released: &str) {
    let run = desk.sandgate("diff scenes/typing.toml --rtl project --json --junit results.xml").exits(code);
    let [json, today] = [desk.read(released), run.stdout].map(|text| serde_json::from_str(&text).unwrap());
    assert_keeps_keys(&json, Some(&today), released);
}

fn assert_exist<'a>(desk: &Desk, files: impl IntoIterator<Item = &'a str>) {
    files.into_iter().for_each(|file| assert!(desk.path(file).is_file(), "{file} was not written"));
}

#[test]
fn files_and_built_in_names_give_the_released_frames() {
    for desk in releases() {
        let list = desk.read("frames.txt");
        let changed: String = cases(&list)
            .map(|(arguments, released)| (arguments, released, digests(&desk, arguments)))
            // A corrected run must still start and finish.
            .filter(|(_, released, _)| !released.ends_with(CORRECTED))
            .filter(|(_, released, today)| released != today)
            .map(|(arguments, released, today)| format!("was {released}\n{arguments} => {today}\n"))
            .collect();
        assert!(changed.is_empty(), "these frames have changed:\n{changed}");
    }
}

#[test]
fn commands_keep_their_flags_exit_codes_and_output_files() {
    for desk in releases() {
        for (arguments, outcome) in cases(&desk.read("commands.txt")) {
            let (run, mut outcome) = (desk.sandgate(arguments), outcome.split(' '));
            assert_eq!(run.code, outcome.next().unwrap().parse().ok(), "{arguments}\n{}", run.stderr);
            assert_exist(&desk, outcome);
        }
    }
}

#[test]
fn the_first_released_project_passes_diff_and_the_reports_keep_their_form() {
    let desk = release("0.1.0");
    unpack(&desk, "project.tar.gz");
    assert_diff_reports(&desk, 0, "json/passed.json");
    assert_exist(&desk, ["results.xml", "out/diff/report.html", "out/diff/typing/screen.png"]);
    // Today's `classic` is laid out otherwise than the project's, but means the same.
    desk.write("named.toml", "rules = 'classic'\nframes = 1");
    desk.sandgate("diff named.toml --rtl project").exits(0);

    // The manifest's rules are the model's, so these make mismatches with no second build.
    desk.edit(MANIFEST, r#"faucets = [\"sand\""#, r#"faucets = [\"salt\""#);
    assert_diff_reports(&desk, 1, "json/cells.json");
    desk.edit(MANIFEST, "#2020ff", "#2020fe");
    assert_diff_reports(&desk, 1, "json/pixels.json");
    assert_exist(
        &desk,
        ["out/diff/typing/model.png", "out/diff/typing/rtl.png", "out/diff/typing/difference.png"],
    );
}

#[test]
fn a_released_project_opens_or_is_told_to_run_gen_again() {
    with_each_project(|desk, scene, is_corrected| {
        // A run of no frames is refused once its project and its scene have been accepted, and needs no build.
        let answer = if is_corrected { "run `sandgate gen` again" } else { "zero frames" };
        desk.sandgate(&format!("diff {scene} --rtl project --frames 0")).exits(2).says(answer);
    });
}

#[test]
#[ignore = "builds each project"]
fn slow_a_released_project_passes_diff() {
    with_each_project(|desk, scene, is_corrected| {
        if !is_corrected {
            desk.sandgate(&format!("diff {scene} --rtl project --frames 2")).exits(0);
        }
    });
}

#[test]
fn gen_upgrades_a_released_project_without_force() {
    let upgrade = |desk: &Desk, rules: &str| {
        for folder in ["project", "fresh"] {
            desk.write(&format!("{folder}/notes.txt"), "the user's own");
            desk.sandgate(&format!("gen --rules {rules} --out {folder}")).exits(0);
        }
        Run::of(desk.command("diff").args(["-r", "project", "fresh"])).exits(0);
        assert_eq!(desk.read("project/notes.txt"), "the user's own");
    };
    // Other rules make sure that there is something to replace.
    for rules in ["rules/classic.toml", "starter"] {
        let desk = release("0.1.0");
        unpack(&desk, "project.tar.gz");
        upgrade(&desk, rules);
    }
    with_each_project(|desk, _, _| upgrade(desk, "starter"));
}

/// A released table must open with all that it holds. Returns the run that opened it.
pub fn assert_table_opens(file: &str) -> Run {
    let desk = release("0.2.0");
    let run = desk.sandgate(&format!("sim states/{file} --engine model --frames 0")).exits(0);
    let [released, today] = ["states", "out/sim"].map(|folder| desk.read(&format!("{folder}/{file}")));
    assert_eq!(released.lines().count(), today.lines().count());
    // Later releases may add columns.
    for (released, today) in released.lines().zip(today.lines()) {
        assert!(format!("{today},").starts_with(&format!("{released},")), "{released} became {today}");
    }
    run
}

#[test]
fn a_released_world_has_no_rules_so_those_that_fit_are_named() {
    let sim =
        |world: &str| release("0.2.0").sandgate(&format!("sim states/{world} --engine model --frames 0"));
    sim("world.png").exits(2).says("Give `--rules momentum`");
    sim("pyro.png").exits(0).says("opens with `classic`").says("`--rules pyro`");
}

/// A released project keeps its pins' registers in other modules than today's does.
#[test]
fn a_released_projects_settings_must_name_its_own_modules() {
    let desk = release("0.1.0");
    unpack(&desk, "project.tar.gz");
    desk.edit("project/sandgate.qsf", "SRAM_Controller:memory", "Reset_Delay:power");
    let run = desk.sandgate("diff scenes/typing.toml --rtl project").exits(1);
    run.says("ALLOW_SYNCH_CTRL_USAGE of Sand_Game:game|SRAM_Controller:memory must be OFF");
}
