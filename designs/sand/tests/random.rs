//! Random rule files and random play, each a function of its seed.

use fastrand::Rng;
use sandgate_base::{Input, Key};
use sandgate_sand::facts::controls::Control;
use sandgate_sand::facts::rule::Origin;
use sandgate_sand::facts::{Element, Motion, Places, RuleSet};
use sandgate_sand::model::World;
use sandgate_sand::{Paint, Shape, Stage};
use sandgate_sim::testbench::MAX_BYTES_PER_FRAME;

use super::draft::Draft;

pub fn pick<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())].clone()
}

/// A list of one to four of the names e`first` up to e`count`.
fn names(rng: &mut Rng, first: usize, count: usize) -> String {
    format!("{:?}", Vec::from_iter((0..=rng.usize(..4)).map(|_| format!("e{}", rng.usize(first..count)))))
}

/// A valid rule set of `count` elements, at least 3, that draws on every field of the format. e1 is the edge.
pub fn rules(rng: &mut Rng, count: usize) -> RuleSet {
    rules_under(rng, count, false)
}

/// The same with `update = "momentum"`, for up to 32 elements.
pub fn rules_with_momentum(rng: &mut Rng, count: usize) -> RuleSet {
    rules_under(rng, count, true)
}

fn rules_under(rng: &mut Rng, count: usize, has_momentum: bool) -> RuleSet {
    let is_later = rng.usize(..3) != 0;
    let mut keys = Key::all().filter(|key| Control::of(*key).is_none());
    let mut text = format!(
        "format = 2\nedge = 'e1'\ntroll_flame = 'e{}'\nfaucets = ['e2', 'e0', 'e{}', 'e2']\n",
        rng.usize(..count),
        count - 1
    );
    text += if has_momentum { "update = 'momentum'\n" } else { "" };
    for code in 0..count {
        text += &format!("[[element]]\nname = 'e{code}'\ncolor = '#{:06x}'\n", code * 0x03_9d_47);
        text += ["", "tags = ['odd']\n"][code % 2];
        if let Some(key) = keys.next() {
            text += &format!("key = {:?}\nsource = 'e{}'\n", key.name(), rng.usize(..count));
        }
        text += &format!("brush = '{}'\n", pick(rng, &["1", "5/16", "stripes"]));
        text += &match rng.usize(..7) {
            _ if code < 2 => String::new(),
            _ if has_momentum && code == 5 => {
                let (from, reach) = (names(rng, 0, count), 1 + rng.usize(..16));
                format!("conducts = {{ from = {from}, reach = {reach}, glows = 'e4' }}\n")
            }
            _ if has_momentum && code == 4 => String::new(),
            _ if has_momentum => matter(rng, count),
            kind @ 0..3 => {
                format!("motion = '{}'\nsinks_in = {}\n", Motion::NAMES[kind].0, names(rng, 2, count))
            }
            3 => "motion = 'gas'\n".to_owned(),
            4 => format!("lifts = {}\ndrops = {}\n", names(rng, 1, count), names(rng, 1, count)),
            5 if is_later && text.contains("motion") => {
                format!("carries = 'any'\ntoward = '{}'\n", pick(rng, &["left", "right"]))
            }
            _ => String::new(),
        };
    }
    for _ in 0..rng.usize(..25) {
        if is_later && rng.bool() {
            text += &later_rule(rng, count);
            continue;
        }
        let cells = if rng.usize(..8) == 0 {
            format!("'any'\nexcept = {}", names(rng, 0, count))
        } else {
            names(rng, 0, count)
        };
        text += &format!("[[rule]]\ncell = {cells}\nbecomes = 'e{}'\n", rng.usize(..count));
        text += &match rng.usize(..8) {
            0 => String::new(),
            1..5 => format!(
                "near = {}\nat = {:?}\n",
                if rng.usize(..4) == 0 { "['odd']".to_owned() } else { names(rng, 0, count) },
                [pick(rng, &Places::NAMES).0, pick(rng, &Places::NAMES).0]
            ),
            _ => {
                let at = pick(rng, &["above", "below", "beside", "sides"]);
                format!(
                    "touching = {}\nat = '{at}'\nleaves = 'e{}'\n",
                    names(rng, 0, count),
                    rng.usize(..count)
                )
            }
        };
        if rng.usize(..6) == 0 {
            text += &format!("packed = {}\n", 1 + rng.usize(..8));
        }
        if rng.usize(..4) != 0 {
            text += &format!("chance = '{}/{}'\n", 1 + rng.usize(..15), pick(rng, &[16, 16, 256]));
            if rng.usize(..4) == 0 {
                text += &format!("otherwise = 'e{}'\n", rng.usize(..count));
            }
        }
    }
    RuleSet::parse("random", &text).unwrap()
}

/// An element's fields under momentum.
fn matter(rng: &mut Rng, count: usize) -> String {
    let kind =
        pick(rng, &["powder", "grain", "liquid", "liquid", "gas", "blast", "support", "clones", "pump"]);
    let (weight, drag, speed) = (1 + rng.usize(..13), rng.usize(..7), 1 + rng.usize(..7));
    let thrown =
        if kind == "blast" || rng.usize(..3) == 0 { format!("thrown = {speed}\n") } else { String::new() };
    let fields = match kind {
        "support" => {
            let (on, span, otherwise) = (names(rng, 1, count), rng.usize(..6), rng.usize(..count));
            format!("support = {{ on = {on}, span = {span}, otherwise = 'e{otherwise}' }}\n")
        }
        "clones" => format!("clones = {}\n", names(rng, 0, count)),
        "pump" => format!("lifts = {}\ndrops = {}\n", names(rng, 1, count), names(rng, 1, count)),
        "blast" => format!("motion = 'gas'\nblasts = true\n{thrown}"),
        motion => format!("motion = '{motion}'\nweight = {weight}\ndrag = {drag}\n{thrown}"),
    };
    format!("{fields}texture = '{}'\n", pick(rng, &["grain", "streaks", "bricks"]))
}

/// A rule with any mix of what format 2 adds.
fn later_rule(rng: &mut Rng, count: usize) -> String {
    let places = [&Places::NAMES[..], &Places::SIDED_NAMES].concat();
    let mut text = format!("[[rule]]\ncell = {}\n", names(rng, 0, count));
    if rng.usize(..3) == 0 {
        text += &format!(
            "near = {}\nnear_at = {:?}\n",
            names(rng, 0, count),
            [(); 2].map(|()| pick(rng, &places).0)
        );
    }
    let counts = (0..rng.usize(..3)).map(|_| {
        let (at, bound) = (pick(rng, &places), pick(rng, &["at_least", "at_most", "exactly"]));
        let number = rng.usize(..usize::from(at.1.size().min(4)) + 1);
        format!("{{ of = {}, at = '{}', {bound} = {number} }}", pick(rng, &["'odd'", "'e0'", "'e2'"]), at.0)
    });
    text += &format!("count = [{}]\n", Vec::from_iter(counts).join(", "));
    let (touches, copies) = (rng.bool(), rng.usize(..3) == 0);
    let mut products =
        vec!["self".to_owned(), format!("e{}", rng.usize(..count)), format!("e{}", rng.usize(..count))];
    if copies {
        let from = pick(rng, &Origin::NAMES[..if touches { 6 } else { 4 }]).0;
        text += &format!("copy = {{ from = '{from}', of = {} }}\n", pick(rng, &["'odd'", "'any'"]));
        products.push("copy".to_owned());
    }
    let mut fields = vec!["becomes"];
    if touches {
        let at = [(); 2].map(|()| pick(rng, &["above", "below", "left", "right", "sides"]));
        text += &format!("touching = {}\ntouching_at = {at:?}\n", pick(rng, &["'odd'", "'e0'", "'any'"]));
        fields.extend((rng.usize(..4) != 0).then_some("leaves"));
    }
    if rng.bool() {
        text += "chance = '1/4'\n";
        fields.extend((rng.usize(..3) == 0).then_some("otherwise"));
    }
    let copier = pick(rng, &fields);
    for field in fields {
        let product = if copies && field == copier { "copy".to_owned() } else { pick(rng, &products) };
        text += &format!("{field} = '{product}'\n");
    }
    text
}

/// Every cell at random, with blank as likely as all the rest together.
pub fn world(rng: &mut Rng, rules: &RuleSet) -> World {
    World::from_fn(rules.edge, |_| Element((rng.usize(..2) * rng.usize(..rules.elements.len())) as u8))
}

/// A small patch of one element, often on the border of one of the model's chunks.
pub fn patch(rng: &mut Rng, rules: &RuleSet) -> Paint {
    let x = if rng.bool() { 64 * rng.usize(..11) } else { rng.usize(..640) } as i64 - rng.usize(..6) as i64;
    Paint {
        element: Element(rng.usize(..rules.elements.len()) as u8),
        shape: Shape::Rect([
            x,
            rng.usize(..490) as i64 - 10,
            1 + rng.usize(..24) as i64,
            1 + rng.usize(..12) as i64,
        ]),
        density: pick(rng, &[1.0, 1.0, 0.3]),
        stripes: false,
        seed: rng.usize(..1000) as u32,
    }
}

/// A restless player at the keyboard, the board and the mouse. Whatever wipes the world is rare, so that it can grow.
pub fn play(rng: &mut Rng, rules: &RuleSet, frames: u32) -> Draft {
    let mut scene = Draft::new(frames, Stage::blank(rules.clone()));
    let (keys, mut now): (Vec<Key>, _) = (Key::all().collect(), Input::default());
    for frame in 1..=frames {
        now.bytes.clear();
        while rng.bool() && now.bytes.len() + 3 <= MAX_BYTES_PER_FRAME {
            let key = pick(rng, &keys);
            let is_drastic =
                matches!(Control::of(key), Some(Control::Fill | Control::Troll | Control::Pause));
            now.bytes.extend(if rng.usize(..if is_drastic { 10 } else { 2 }) == 0 {
                key.press()
            } else {
                key.release()
            });
        }
        if rng.usize(..50) == 0 && now.bytes.len() < MAX_BYTES_PER_FRAME {
            now.bytes.push(rng.usize(..256) as u8);
        }
        if rng.usize(..10) == 0 {
            now.switches ^= 1 << rng.usize(..18);
        }
        if rng.usize(..20) == 0 {
            now.buttons = 1 << rng.usize(..5) & 15;
        }
        // A reset follows each self-test, which would otherwise hold the game still for good.
        let buttons = match frame % 2000 {
            1500 => 0b0110,
            1530 => 0b1001,
            _ => now.buttons,
        };
        scene.script.inputs.insert(frame, now.clone().with_buttons(buttons));
        if rng.usize(..4) == 0 {
            scene.stage.paints.insert(frame, vec![patch(rng, rules)]);
        }
    }
    scene
}
