//! What `--trace` wrote.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use super::Run;

pub struct Trace {
    pub vcd: String,
    signal_list: String,
}

impl Trace {
    pub fn read(folder: &Path) -> Self {
        Self {
            vcd: Run::of(Command::new("fst2vcd").arg(folder.join("trace.fst"))).exits(0).stdout,
            signal_list: fs::read_to_string(folder.join("trace.gtkw")).unwrap(),
        }
    }

    pub fn assert_has_its_signals(&self) {
        let declared = declared_signals(&self.vcd);
        for signal in self.signal_list.lines().filter(|line| line.starts_with("TOP.")) {
            assert!(declared.contains_key(signal), "{signal} is not in the trace");
        }
    }

    /// The value of one of the game's signals where the signal list puts GTKWave's marker.
    pub fn at_marker(&self, signal: &str) -> u32 {
        let marker = self
            .signal_list
            .lines()
            .find_map(|line| line.strip_prefix('*')?.split(' ').nth(1)?.parse::<u64>().ok());
        let code = declared_signals(&self.vcd)[&format!("TOP.bench.dut.game.{signal}")];
        let changes = self
            .vcd
            .lines()
            .take_while(|line| line.strip_prefix('#').and_then(|time| time.parse().ok()) <= marker);
        let changes = changes.filter_map(|line| {
            line.strip_prefix('b').map_or(line.split_at_checked(1), |vector| vector.split_once(' '))
        });
        u32::from_str_radix(changes.filter(|(_, changed)| *changed == code).last().unwrap().0, 2).unwrap()
    }
}

/// The code of each signal in a VCD file, by its full name as GTKWave writes it.
fn declared_signals(vcd: &str) -> BTreeMap<String, &str> {
    let (mut scopes, mut names) = (Vec::new(), BTreeMap::new());
    for line in vcd.lines().take_while(|line| !line.starts_with("$enddefinitions")) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["$scope", _, name, ..] => scopes.push(name),
            ["$upscope", ..] => _ = scopes.pop(),
            ["$var", _, _, code, ref name @ .., "$end"] => {
                names.insert(format!("{}.{}", scopes.join("."), name.concat()), code);
            }
            _ => {}
        }
    }
    names
}
