use sand_facts::RuleSet;
use sandgate_hdl::kit::*;

use crate::elements::element;

#[derive(LogicInterface)]
struct Swatch<const W: usize> {
    element: Const<Bits<W>>,
    color: Const<Bits<24>>,
}

/// Each element's colour. Unused codes are black.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct ColorRom<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Looks up `element` in this cycle.
    pub read: Signal<In, Bit>,
    pub element: Signal<In, Bits<W>>,
    /// The element's colour as 0xRRGGBB, from the cycle after `read` until the next read.
    pub color: Signal<Out, Bits<24>>,
    swatches: Vec<Swatch<W>>,
    found: Reg<Bits<24>>,
}
module!(ColorRom<W> as "ColorROM");

impl<const W: usize> ColorRom<W> {
    pub fn new(rules: &RuleSet) -> Self {
        let swatches = rules.iter().map(|(code, spec)| Swatch {
            element: element(rules, code),
            color: Const::number(spec.color.packed()),
        });
        Self { swatches: swatches.collect(), ..Self::default() }
    }
}

impl<const W: usize> Logic for ColorRom<W> {
    #[hdl_gen]
    fn update(&mut self) {
        self.color.next = self.found.q.val();
        if self.read.val() {
            self.found.d.next = 0.into();
            for i in 0..self.swatches.len() {
                if self.element.val() == self.swatches[i].element.val() {
                    self.found.d.next = self.swatches[i].color.val();
                }
            }
        }
    }
}
