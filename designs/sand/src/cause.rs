//! Finds the first visit in which the RTL departs from the model.

use sand_facts::{Element, RuleSet};
use sand_model::Game;
use sand_model::story::{Deed, Story, Window};
use sandgate::geometry::Point;
use sandgate::witness::{Probe, Signal};
use sandgate::{Difference, Input};

use super::layout::{cycle_of, grid};

/// The RTL's names for the window's cells, row by row from above, and from behind to ahead. Targets 1 to 8 of a move
/// are these cells without the centre.
pub const WINDOW: [&str; 9] = [
    "above_behind",
    "above",
    "above_ahead",
    "behind",
    "centre",
    "ahead",
    "below_behind",
    "below",
    "below_ahead",
];
const OUTCOME: [&str; 4] = ["target", "given", "replace", "replacement"];
/// The target that makes the cells above and below change places, as in a lift or a drop.
const THROUGH: u32 = 9;

/// Lists the signals to sample at each visit: the window, the outcome, the line of the rule that fired, and the draws.
pub fn probe(rules: &RuleSet) -> Probe {
    let signal = |module: &str, instance: &str, name: String| Signal {
        module: module.to_owned(),
        instance: format!("automaton.{instance}"),
        name,
    };
    let names =
        WINDOW.map(|it| format!("window_{it}")).into_iter().chain(OUTCOME.map(|it| format!("outcome_{it}")));
    let signals = names
        .map(|name| signal("TempRegion_Controller", "region", name))
        .chain([signal("Particle_Reaction", "particle.reaction", "rule_line".to_owned())])
        .chain((0..rules.draws()).map(|draw| signal("Particle_Update", "particle", format!("draws_{draw}"))));
    Probe { trigger: signal("CA_Walker", "walker", "decide".to_owned()), signals: signals.collect() }
}

/// One visit in the RTL. Its windows are mirrored where needed, so that they run from left to right like the model's.
struct Sample<'a> {
    before: Window,
    after: Window,
    /// The neighbour that the cell moved to, or that a rule wrote. 0 stands for none.
    target: u32,
    rule_line: Option<u32>,
    draws: &'a [Option<u32>],
}

impl<'a> Sample<'a> {
    fn read(values: &'a [Option<u32>], ahead: isize) -> Option<Self> {
        let (known, rest) = values.split_at(WINDOW.len() + OUTCOME.len());
        let [cells @ .., target, given, replace, replacement] =
            <[u32; 13]>::try_from(Option::<Vec<_>>::from_iter(known.iter().copied())?).ok()?;
        let mut after = cells;
        match target {
            THROUGH => after.swap(1, 7),
            1..THROUGH => after[4] = std::mem::replace(&mut after[place(target)], given),
            _ => {}
        }
        after[4] = if replace == 1 { replacement } else { after[4] };
        let window = |cells: [u32; 9]| {
            [0, 3, 6].map(|row| [-1, 0, 1].map(|dx| Element(cells[(row + 1 + dx * ahead) as usize] as u8)))
        };
        Some(Self {
            before: window(cells),
            after: window(after),
            target,
            rule_line: rest[0],
            draws: &rest[1..],
        })
    }
}

/// Converts a target from 1 to 8 into an index of [`WINDOW`].
fn place(target: u32) -> usize {
    target as usize - usize::from(target <= 4)
}

/// Compares the RTL's `samples` with the model, visit by visit, and describes the first difference. `game` must be
/// about to make the update that the samples come from.
pub fn cause(
    rules: &RuleSet,
    mut game: Game,
    input: &Input,
    samples: &mut dyn Iterator<Item = &[Option<u32>]>,
) -> Option<Difference> {
    let (mut found, mut compared) = (None, 0);
    game.narrate(input, &mut |story| {
        let Some(sample) = samples.next().and_then(|values| Sample::read(values, story.ahead)) else {
            return;
        };
        let differs = |model, rtl| changes(story.point, model, rtl).next().is_some();
        compared += 1;
        if found.is_none() && (differs(&story.before, &sample.before) || differs(&story.after, &sample.after))
        {
            found = Some(describe(rules, &story, &sample));
        }
    });
    let words = match rules.momentum() {
        Some(_) => {
            "every visit agreed, so the fault is in the forces, the moves or the pressure field, or on the way to the memory"
        }
        None => "every visit agreed, so the cells went wrong on their way to or from the memory",
    };
    found.or((compared == Point::all().count()).then(|| Difference::new("none", words.to_owned())))
}

/// The cells on the screen in which `now` differs from `before`.
fn changes<'a>(
    centre: Point,
    before: &'a Window,
    now: &'a Window,
) -> impl Iterator<Item = (Point, Element)> + 'a {
    (0..9).filter(|at| before[at / 3][at % 3] != now[at / 3][at % 3]).filter_map(move |at| {
        let point = Point::checked((centre.x + at % 3) as i64 - 1, (centre.y + at / 3) as i64 - 1)?;
        Some((point, now[at / 3][at % 3]))
    })
}

fn describe(rules: &RuleSet, story: &Story, sample: &Sample) -> Difference {
    let listed = |before, now, verb: &str| {
        let each =
            changes(story.point, before, now).map(|(point, it)| format!("{point} {verb} {}", rules.name(it)));
        Some(Vec::from_iter(each).join(" and ")).filter(|list| !list.is_empty())
    };
    let result = |before, after| listed(before, after, "becomes").unwrap_or("nothing changes".to_owned());
    let model = format!("{}; {}", models_deed(rules, story), result(&story.before, &story.after));
    let rtl = match listed(&story.before, &sample.before, "held") {
        Some(cells) => format!("in its window {cells}, though every visit before agreed"),
        None => format!("{}; {}", rtls_deed(sample, story.ahead), result(&sample.before, &sample.after)),
    };
    let odd_draws = story.draws.iter().zip(sample.draws).enumerate().filter_map(|(number, (model, rtl))| {
        rtl.filter(|rtl| *rtl != u32::from(*model))
            .map(|rtl| format!(", but in the RTL draw {number} is {rtl}"))
    });
    let [names, old] = [story.before, story.old].map(|cells| cells.map(|row| row.map(|it| rules.name(it))));
    let earlier =
        if old == names { String::new() } else { format!("\nwhere the previous frame had:{}", grid(&old)) };
    let words = format!(
        "the first visit that differs is to {}, in a row that runs to the {}. It found:{}{earlier}\n    \
         draws  {:?}{}\n    touch  {}\n    model  {model}\n    RTL    {rtl}",
        story.point,
        if story.ahead > 0 { "right" } else { "left" },
        grid(&names),
        story.draws,
        String::from_iter(odd_draws),
        way(story.touched.0, story.touched.1)
    );
    let line =
        if let Deed::Fired { rule, .. } = story.deed { Some(rules.reactions()[rule].line) } else { None };
    Difference::new("visit", words)
        .with("cell", story.point)
        .with("found", names)
        .with("draws", &story.draws)
        .with("model_rule_line", line)
        .with("rtl_rule_line", sample.rule_line.filter(|line| *line > 0))
        .between(model, rtl)
        .at(story.point)
        .in_cycle(cycle_of(rules, story.point))
}

fn models_deed(rules: &RuleSet, story: &Story) -> String {
    let cell = story.before[1][1];
    let by_motion =
        |deed: String| format!("no rule fires, and {} (line {}) {deed}", rules.name(cell), rules.line(cell));
    match story.deed {
        Deed::Skipped => "the visit is skipped, for a pause, the brush or a cell that has risen".to_owned(),
        Deed::Fired { rule, won } => {
            let rule = &rules.reactions()[rule];
            let luck = match rule.chance.draws() {
                0 => String::new(),
                1 => format!(", {} by draw {}", if won { "won" } else { "lost" }, rule.draw),
                _ => format!(
                    ", {} by draws {} and {}",
                    if won { "won" } else { "lost" },
                    rule.draw,
                    rule.draw + 1
                ),
            };
            format!("the rule on line {} fires ({}{luck})", rule.line, rules.wording(rule))
        }
        Deed::Stayed => by_motion("stays".to_owned()),
        Deed::Moved { dx, dy, sank } => {
            by_motion(format!("{} {}", if sank { "sinks" } else { "moves" }, way(dx, dy)))
        }
        Deed::Lifted => by_motion("lifts".to_owned()),
        Deed::Dropped => by_motion("drops".to_owned()),
    }
}

fn rtls_deed(sample: &Sample, ahead: isize) -> String {
    let motion = match sample.target {
        THROUGH => "lifts or drops".to_owned(),
        target @ 1..THROUGH => {
            format!("moves {}", way((place(target) as isize % 3 - 1) * ahead, place(target) as isize / 3 - 1))
        }
        _ => "stays".to_owned(),
    };
    match sample.rule_line {
        Some(0) => format!("no rule fires, and the cell {motion}"),
        Some(line) => format!("the rule on line {line} fires"),
        None => "a rule fires, or the cell moves or stays".to_owned(),
    }
}

fn way(dx: isize, dy: isize) -> String {
    let words = [["up", "", "down"][(dy + 1) as usize], ["left", "", "right"][(dx + 1) as usize]];
    Vec::from_iter(words.into_iter().filter(|word| !word.is_empty())).join(" and ")
}
