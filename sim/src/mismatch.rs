//! The first difference between the model and the RTL, in a form that a person can act on.

use std::fmt;

use sandgate_model::sand::World;
use sandgate_model::{Lights, Picture};
use sandgate_rules::Color;
use sandgate_rules::geometry::{HEIGHT, Point, WIDTH};
use sandgate_rules::sand::RuleSet;
use serde::Serialize;

use crate::bench::{Observation, Violation};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Difference {
    /// In the SRAM. `first` is the earliest in scan order, since later ones may only follow from it.
    Cells {
        first: Point,
        model: String,
        rtl: String,
        before: Box<[[String; 3]; 3]>,
        count: usize,
    },
    /// On the monitor.
    Pixels {
        first: Point,
        model: String,
        rtl: String,
        count: usize,
    },
    Lights {
        model: Lights,
        rtl: Lights,
    },
    Pins(Violation),
}

#[derive(Serialize)]
pub struct Mismatch {
    pub frame: u32,
    /// It was in the frame that clears the SRAM, before the scene began.
    pub while_clearing: bool,
    #[serde(flatten)]
    pub difference: Difference,
    /// The model's and the RTL's.
    #[serde(skip)]
    pub pictures: Option<[Picture; 2]>,
}

type Check = Result<(), Box<Mismatch>>;

impl Mismatch {
    fn new(frame: u32, difference: Difference, pictures: Option<[Picture; 2]>) -> Box<Self> {
        Box::new(Self { frame, while_clearing: false, difference, pictures })
    }

    pub(crate) fn at_pins(frame: u32, violation: Violation) -> Box<Self> {
        Self::new(frame, Difference::Pins(violation), None)
    }

    pub(crate) fn while_clearing(mut self: Box<Self>) -> Box<Self> {
        self.while_clearing = true;
        self
    }

    pub(crate) fn check_cells(
        frame: u32,
        before: &World,
        model: &World,
        rtl: &Observation,
        rules: &RuleSet,
    ) -> Check {
        if model.rows().eq(rtl.cells.chunks(WIDTH)) {
            return Ok(());
        }
        let rtl = rtl.world(rules);
        let mut wrong: Vec<Point> =
            World::points().filter(|point| model.get(*point) != rtl.get(*point)).collect();
        wrong.sort_by_key(|point| {
            (HEIGHT - point.y, if point.y % 2 == 0 { point.x } else { WIDTH - point.x })
        });
        let first = wrong[0];
        let difference = Difference::Cells {
            first,
            model: rules.name(model.get(first)),
            rtl: rules.name(rtl.get(first)),
            before: Box::new(
                [-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| rules.name(before.neighbour(first, dx, dy)))),
            ),
            count: wrong.len(),
        };
        Err(Self::new(frame, difference, Some([model, &rtl].map(|world| Picture::of_world(world, rules)))))
    }

    pub(crate) fn check_picture(frame: u32, model: &Picture, rtl: &Picture) -> Check {
        if model == rtl {
            return Ok(());
        }
        let wrong: Vec<Point> =
            World::points().filter(|point| model.get(*point) != rtl.get(*point)).collect();
        let (first, count) = (wrong[0], wrong.len());
        let difference = Difference::Pixels {
            first,
            model: model.get(first).to_string(),
            rtl: rtl.get(first).to_string(),
            count,
        };
        Err(Self::new(frame, difference, Some([model.clone(), rtl.clone()])))
    }

    pub(crate) fn check_lights(frame: u32, model: Lights, rtl: Lights) -> Check {
        if model == rtl { Ok(()) } else { Err(Self::new(frame, Difference::Lights { model, rtl }, None)) }
    }

    pub fn first_point(&self) -> Option<Point> {
        match self.difference {
            Difference::Cells { first, .. } | Difference::Pixels { first, .. } => Some(first),
            _ => None,
        }
    }

    /// The model's picture dimmed, with every difference in red.
    pub fn difference_picture(&self) -> Option<Picture> {
        let [model, rtl] = self.pictures.as_ref()?;
        let mut picture = Picture::default();
        for point in World::points() {
            let is_wrong = model.get(point) != rtl.get(point) || Some(point) == self.first_point();
            picture.set(
                point,
                Color(if is_wrong { [255, 0, 0] } else { model.get(point).0.map(|level| level / 4) }),
            );
        }
        Some(picture)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clearing = if self.while_clearing { "the clearing frame before " } else { "" };
        write!(f, "{clearing}frame {}: ", self.frame)?;
        let differ = |count: usize, thing: &str| {
            if count == 1 { format!("1 {thing} differs") } else { format!("{count} {thing}s differ") }
        };
        match &self.difference {
            Difference::Cells { first, model, rtl, before, count } => {
                write!(
                    f,
                    "cell {first} is {model} in the model but {rtl} in the RTL; {}",
                    differ(*count, "cell")
                )?;
                write!(f, "\nthe 3x3 round it before the update:")?;
                let width = before.iter().flatten().map(|name| name.chars().count()).max().unwrap_or(0);
                before.iter().try_for_each(|[left, middle, right]| {
                    write!(f, "\n    {left:width$}  {middle:width$}  {right}")
                })
            }
            Difference::Pixels { first, model, rtl, count } => {
                write!(
                    f,
                    "pixel {first} is {model} in the model but {rtl} on the monitor; {}",
                    differ(*count, "pixel")
                )
            }
            Difference::Lights { model, rtl } => write!(f, "the board shows {rtl}, but the model {model}"),
            Difference::Pins(Violation { cause, cycle: Some(cycle) }) => {
                write!(f, "{cause} (cycle {cycle} of the frame)")
            }
            Difference::Pins(Violation { cause, cycle: None }) => write!(f, "{cause}"),
        }
    }
}

impl fmt::Debug for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
