//! The outside tools, and the cache of what they build.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, SystemTime};

use crate::common::{self, Desk, PROGRAM, Run, children_of, signal, wait_until};

const NOBODY: u32 = 65534;

/// `sandgate` with a cache of its own.
fn sandgate(desk: &Desk, arguments: &str) -> Command {
    let mut command = desk.command(PROGRAM);
    command.env("SANDGATE_CACHE", desk.path("a cache")).args(arguments.split(' '));
    command
}

/// Runs `sandgate` with another program in place of a tool.
fn with_tool(desk: &Desk, variable: &str, program: &str, arguments: &str) -> Run {
    Run::of(sandgate(desk, arguments).env(variable, desk.path(program)))
}

/// The cache's entry that holds this file.
fn entry_with(desk: &Desk, file: &str) -> Option<PathBuf> {
    let entries = fs::read_dir(desk.path("a cache")).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).find(|entry| entry.join(file).exists())
}

#[test]
fn a_missing_tool_exits_3_and_the_model_needs_none() {
    let desk = Desk::new();
    for variable in ["VERILATOR", "CXX"] {
        for command in ["sim demo", "diff demo", "doctor"] {
            let run = with_tool(&desk, variable, "absent", command);
            run.exits(3).says("absent was not found").says("apt-get install").says(variable);
        }
        with_tool(&desk, variable, "absent", "sim demo --engine model --frames 1").exits(0);
    }
}

#[test]
fn an_old_verilator_exits_3() {
    let desk = Desk::new();
    desk.script("my old one", "echo Verilator 4.038 2020-07-11");
    for command in ["sim demo", "doctor"] {
        with_tool(&desk, "VERILATOR", "my old one", command).exits(3).says("4.038 2020-07-11 is too old");
    }
}

#[test]
fn a_variable_may_be_empty_relative_or_a_command_and_some_tools_are_optional() {
    let desk = Desk::new();
    desk.script("bin/verilator", "exec verilator \"$@\"");
    desk.script("bin/wrap", "exec \"$@\"");
    let variables = [("VERILATOR", "./bin/verilator"), ("CXX", "bin/wrap c++ -pipe"), ("YOSYS", "absent")];
    let run = Run::of(sandgate(&desk, "doctor").envs(variables).env("NEXTPNR_ICE40", "")).exits(0);
    run.says("ok       a tiny build").says("problem  yosys").says("ok       nextpnr-ice40");
    Run::of(sandgate(&desk, "diff demo --frames 1").env("CXX", "").env("SANDGATE_CACHE", "")).exits(0);
}

#[test]
fn doctor_finds_what_only_a_build_can() {
    let desk = Desk::new();
    desk.script("root/bin/verilator_bin", "exec verilator_bin \"$@\"");
    for command in ["doctor", "diff demo"] {
        with_tool(&desk, "VERILATOR_ROOT", "root", command).exits(3).says("has no include/verilated.h");
    }
    desk.script("broken", "[ \"$1\" = --version ] || { echo no standard library; exit 1; }");
    with_tool(&desk, "CXX", "broken", "doctor").exits(3).says("no standard library");
}

#[test]
fn the_compilers_end_with_sandgate() {
    for name in ["TERM", "KILL"] {
        let desk = Desk::new();
        desk.script("slow", "[ \"$1\" = --version ] || { sleep 600; true; }");
        let run = common::start(sandgate(&desk, "diff demo").env("CXX", "./slow"));
        let sleepers = || -> Vec<u32> {
            children_of(run.id())
                .into_iter()
                .flat_map(|(tool, _)| children_of(tool))
                .filter(|(_, line)| line.starts_with("sleep"))
                .map(|(id, _)| id)
                .collect()
        };
        wait_until("both compilers start", || sleepers().len() == 2);
        let sleepers = sleepers();
        signal(name, run.id());
        Run::ending(run);
        let has_ended = |id: &u32| fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default().is_empty();
        wait_until("they end", || sleepers.iter().all(has_ended));
    }
}

/// One cache goes through its whole life, since each build takes many seconds.
#[test]
fn the_cache_survives_interrupts_races_damage_and_age() {
    let desk = Desk::new();
    // Verilator warns of a locale that is not installed.
    let start = |out: &str| {
        common::start(
            sandgate(&desk, &format!("diff demo --frames 1 --out {out}")).env("LC_ALL", "xx_XX.UTF-8"),
        )
    };

    let interrupted = start("first");
    wait_until("the build is under way", || entry_with(&desk, "obj/unit.cc").is_some());
    signal("KILL", interrupted.id());
    Run::ending(interrupted);
    [start("second"), start("third")].into_iter().for_each(|racer| _ = Run::ending(racer).exits(0));

    let entry = entry_with(&desk, "model.so").unwrap();
    let built = || entry.join("model.so").metadata().unwrap().modified().unwrap();
    let first_built = built();
    Run::ending(start("fourth")).exits(0);
    assert_eq!(built(), first_built, "a warm cache was rebuilt");

    // macOS will not link a library that leaves this weak symbol undefined.
    let symbols = Run::of(Command::new("nm").arg(entry.join("model.so"))).exits(0).stdout;
    assert!(symbols.contains("bench_new") && !symbols.contains("sc_time_stamp"));

    is_used_when_read_only(&desk);

    for (name, days) in [("a", 3), ("b", 2), ("c", 1)] {
        let old = format!("a cache/{}", name.repeat(32));
        desk.write(&format!("{old}.lock"), "");
        desk.write(&format!("{old}/seal"), vec![0; 10_000_000]);
        let then = SystemTime::now() - Duration::from_secs(days * 86_400);
        File::open(desk.path(&format!("{old}/seal"))).unwrap().set_modified(then).unwrap();
    }
    let in_use = File::open(desk.path(&format!("a cache/{}/seal", "a".repeat(32)))).unwrap();
    in_use.lock_shared().unwrap();
    desk.write("a cache/mine/notes", "not sandgate's");
    fs::write(entry.join("rtl/CircleROM.mem"), "").unwrap();
    Run::of(sandgate(&desk, "diff demo --frames 1").env("SANDGATE_CACHE_MB", "25")).exits(0);
    assert_ne!(built(), first_built, "a damaged entry was used");
    let is_kept = |name: String| desk.path(&format!("a cache/{name}")).exists();
    assert_eq!(["a", "b", "c"].map(|name| is_kept(name.repeat(32))), [true, false, true]);
    assert!(is_kept("mine/notes".to_owned()));

    fs::write(entry.join("model.so"), "damaged").unwrap();
    Run::ending(start("fifth")).exits(0);
}

fn is_used_when_read_only(desk: &Desk) {
    fs::copy(PROGRAM, desk.path("sandgate")).unwrap();
    desk.shell("chmod a+rwx . && chmod -R a+rX,a-w 'a cache'").exits(0);
    let mut command = desk.command("./sandgate");
    command.env("SANDGATE_CACHE", "a cache").args(["diff", "demo", "--frames", "1", "--out", "read-only"]);
    // Nothing is read-only to root.
    if desk.path("").metadata().unwrap().uid() == 0 {
        command.uid(NOBODY);
    }
    let run = Run::of(&mut command);
    desk.shell("chmod -R u+w 'a cache'").exits(0);
    run.exits(0);
}
