//! Works out a PLL's dividers from a board's oscillator.

/// Two cycles to a pixel of 640x480 at 60 Hz.
pub const SYSTEM_MHZ: f64 = 50.4;
/// Monitors take the common 25 MHz pixel, which is 0.8% slow, and so do serial ports.
pub const TOLERANCE: f64 = 0.01;
/// DVI's ten bits a pixel leave on both edges of a clock that is five halves of the system's.
const DVI_DIVISOR: u32 = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct Limits {
    pub lowest_reference_mhz: f64,
    pub vco_mhz: [f64; 2],
    /// Of each of the three dividers.
    pub most: [u32; 3],
}

/// The oscillator over `input` is the reference, that times `feedback` is the VCO, and that over `output` is the system.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pll {
    pub oscillator_mhz: f64,
    pub input: u32,
    pub feedback: u32,
    pub output: u32,
}

impl Pll {
    /// The setting that comes nearest to [`SYSTEM_MHZ`], if one is near enough. Of equals it has the fastest reference,
    /// which jitters least.
    pub(crate) fn nearest(oscillator_mhz: f64, limits: &Limits, has_dvi: bool) -> Option<Self> {
        let [inputs, feedbacks, outputs] = limits.most;
        let inputs = (1..=inputs)
            .take_while(|input| oscillator_mhz / f64::from(*input) >= limits.lowest_reference_mhz);
        let outputs = (1..=outputs).filter(|output| !has_dvi || output.is_multiple_of(DVI_DIVISOR));
        let settings = inputs.flat_map(|input| {
            outputs.clone().map(move |output| {
                let feedback = (SYSTEM_MHZ * f64::from(output * input) / oscillator_mhz).round() as u32;
                Self { oscillator_mhz, input, feedback, output }
            })
        });
        let error = |pll: &Self| (pll.system_mhz() / SYSTEM_MHZ - 1.0).abs();
        settings
            .filter(|pll| {
                pll.feedback <= feedbacks && (limits.vco_mhz[0]..=limits.vco_mhz[1]).contains(&pll.vco_mhz())
            })
            .filter(|pll| error(pll) <= TOLERANCE)
            .min_by_key(|pll| (error(pll) * 1e9).round() as u64)
    }

    pub fn vco_mhz(self) -> f64 {
        self.oscillator_mhz * f64::from(self.feedback) / f64::from(self.input)
    }

    pub fn system_mhz(self) -> f64 {
        self.vco_mhz() / f64::from(self.output)
    }

    /// The VCO over this is DVI's clock.
    pub fn dvi_output(self) -> u32 {
        2 * self.output / DVI_DIVISOR
    }

    /// The system's clock over the oscillator, in lowest terms.
    pub(crate) fn ratio(self) -> [u32; 2] {
        let terms = [self.feedback, self.input * self.output];
        let common = (1..=terms[0]).rfind(|divisor| terms.iter().all(|term| term.is_multiple_of(*divisor)));
        terms.map(|term| term / common.unwrap_or(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::family::{ECP5, FAMILIES};

    #[test]
    fn common_oscillators_get_a_setting_within_each_familys_limits() {
        for family in FAMILIES {
            for mhz in [25.0, 27.0, 50.0, 100.0] {
                let pll = Pll::nearest(mhz, &family.pll, false).unwrap();
                let [multiply, divide] = pll.ratio().map(f64::from);
                assert!((49.9..50.9).contains(&(mhz * multiply / divide)), "{} from {mhz}", family.name);
                let dividers = [pll.input, pll.feedback, pll.output];
                assert!(dividers.iter().zip(family.pll.most).all(|(used, most)| (1..=most).contains(used)));
            }
        }
    }

    #[test]
    fn dvi_gets_exactly_five_halves_of_the_system_clock() {
        let with_dvi = |mhz| Pll::nearest(mhz, &ECP5.pll, true);
        let clocks =
            |mhz| with_dvi(mhz).map(|pll| [pll.system_mhz(), pll.vco_mhz() / f64::from(pll.dvi_output())]);
        assert_eq!(clocks(25.0), Some([50.0, 125.0]));
        assert_eq!(clocks(12.0), Some([50.4, 126.0]));
        assert_eq!(clocks(48.0), Some([50.4, 126.0]));
        assert_eq!(clocks(8.0), None);
    }
}
