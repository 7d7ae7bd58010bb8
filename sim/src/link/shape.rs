//! Where a design keeps its state, and whether a board keeps it in the same places.

use sandgate_gen::project::Project;
use sandgate_gen::verilog::{StateRegister, chain_lines};
use sandgate_hdl::cores::link::STATE_SHAPE;

use crate::layout::Place;
use crate::{Layout, Region};

/// The shape that a board reports if its project comes from a release whose link has no such checksum.
pub const UNKNOWN: u32 = 0;

/// Where a design keeps its state, which the computer must know in order to move that state over the link.
#[derive(Clone)]
pub struct Shape {
    /// The parts of the memories that hold state.
    pub regions: Vec<Region>,
    /// The state registers, in the order of the shift register that joins them on the board.
    pub registers: Vec<StateRegister>,
}

impl Shape {
    /// Returns the shape of a project whose design has this `layout`.
    pub fn of(project: &Project, layout: &dyn Layout) -> Self {
        Self { regions: layout.regions(), registers: project.state.clone() }
    }
}

/// Returns the name of a `Ram` that holds some of the state, if there is one. The link cannot move such a state,
/// because it reaches only the registers, the SRAM and the SDRAM.
pub fn out_of_reach(layout: &dyn Layout) -> Option<&'static str> {
    layout.regions().iter().find_map(|region| match region.place {
        Place::Ram(name) => Some(name),
        _ => None,
    })
}

/// Returns the part of a `layout` that a board and a computer must agree on, as the text that [`Project::generate`]
/// takes.
pub fn layout_text(layout: &dyn Layout) -> String {
    let line = |region: &Region| format!("{:?} {:?}\n", region.place, Vec::from_iter(region.rows()));
    layout.regions().iter().map(line).collect()
}

/// Returns the shape that a board built from `project` reports, or `None` if it has no link that a computer can reach.
pub fn reported_by(project: &Project) -> Option<u32> {
    let knows_it = project.sources().any(|file| project.files[file].contains(STATE_SHAPE));
    project.shape.filter(|_| project.wiring.has("uart")).map(|shape| if knows_it { shape } else { UNKNOWN })
}

/// Whether a board that has `reported` this shape keeps its state as the `generated` project does. A board that reports
/// [`UNKNOWN`] is judged by the Verilog of the `saved` project that it is said to be built from.
pub fn is_alike(reported: u32, generated: &Project, saved: Option<&Project>) -> bool {
    match saved {
        Some(saved) if reported == UNKNOWN => {
            reported_by(saved) == Some(UNKNOWN) && chain_lines(&saved.files) == chain_lines(&generated.files)
        }
        _ => Some(reported) == generated.shape,
    }
}
