//! The instructions that the lanes run on, and how many lanes there are.

use crate::layout::Place;
use crate::pins::sram;
use crate::script::Scene;
use crate::tools::{self, ToolError};

const FEWEST_LANES: usize = 128;
/// A cycle's scalar work takes as long as this many lanes do.
const OVERHEAD_LANES: usize = 224;
/// The most memory that one thread's chips and starting states may take.
const MOST_BYTES: usize = 800_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Instructions {
    /// The compiler's own vectors, which are SSE2 or NEON on most processors.
    Portable,
    Avx2,
    Avx512,
}

/// A choice of vector instructions, and of how many lanes to run on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vectors {
    instructions: Instructions,
    /// How many copies of the design run at once: 128, 256 or 512.
    pub lanes: usize,
}

impl Vectors {
    /// Picks the widest instructions that this processor has and that `SANDGATE_VECTORS` allows. Fails if that variable
    /// has an unknown value.
    pub fn widest() -> Result<Self, ToolError> {
        let most = match tools::variable("SANDGATE_VECTORS") {
            None => Instructions::Avx512,
            Some(name) if name.eq_ignore_ascii_case("avx512") => Instructions::Avx512,
            Some(name) if name.eq_ignore_ascii_case("avx2") => Instructions::Avx2,
            Some(name) if name.eq_ignore_ascii_case("portable") => Instructions::Portable,
            Some(name) => {
                return Err(ToolError(format!(
                    "SANDGATE_VECTORS must be avx512, avx2 or portable, not {name:?}"
                )));
            }
        };
        let instructions = most.min(detected());
        Ok(Self { instructions, lanes: FEWEST_LANES << instructions as usize })
    }

    /// Reduces the number of lanes, if a thread would then finish its `frames` of `scene` sooner, or would otherwise
    /// need too much memory.
    pub fn suiting(self, scene: &Scene, frames: u32) -> Self {
        let regions = scene.layout.regions();
        let in_sdram =
            regions.iter().filter(|region| region.place == Place::Sdram).map(|region| region.words());
        let bytes = 2 * (sram::WORDS + in_sdram.sum::<usize>() + scene.power_up.memory.len());
        let widths =
            std::iter::successors(Some(self.lanes), |lanes| Some(lanes / 2).filter(|it| *it >= FEWEST_LANES));
        let time = |lanes: &usize| Self { lanes: *lanes, ..self }.time(scene, frames);
        let lanes =
            widths.filter(|lanes| lanes * bytes <= MOST_BYTES).min_by(|a, b| time(a).total_cmp(&time(b)));
        Self { lanes: lanes.unwrap_or(FEWEST_LANES), ..self }
    }

    /// About how long a thread takes over so many `frames` of `scene`, if a hardware frame on the fewest lanes takes 1.
    pub fn time(self, scene: &Scene, frames: u32) -> f64 {
        let hardware_frames = frames.div_ceil(self.lanes as u32).next_multiple_of(scene.period()) + 2;
        f64::from(hardware_frames) * (OVERHEAD_LANES + self.lanes) as f64
            / (OVERHEAD_LANES + FEWEST_LANES) as f64
    }

    pub(super) fn has_ternary_logic(self) -> bool {
        self.instructions == Instructions::Avx512
    }

    pub(super) fn compiler_flags(self) -> &'static [&'static str] {
        match self.instructions {
            Instructions::Portable => &[],
            Instructions::Avx2 => &["-mavx2", "-mbmi", "-mpopcnt"],
            Instructions::Avx512 => &["-mavx512f", "-mavx512vl", "-mavx512bw", "-mbmi", "-mpopcnt"],
        }
    }
}

fn detected() -> Instructions {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") {
        return if is_x86_feature_detected!("avx512vl") && is_x86_feature_detected!("avx512bw") {
            Instructions::Avx512
        } else {
            Instructions::Avx2
        };
    }
    Instructions::Portable
}
