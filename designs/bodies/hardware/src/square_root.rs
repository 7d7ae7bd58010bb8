use sandgate_hdl::kit::*;

/// Finds a square root digit by digit, as in long division. Each step takes the next two bits of the square, and gives
/// one bit of the root. After its last bits the square goes on with zeros, so further steps give bits of fraction.
/// `root` must be three bits wider than the number of steps.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SquareRoot<const S: usize, const R: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle to take in `square` and begin.
    pub load: Signal<In, Bit>,
    /// The number whose root is wanted.
    pub square: Signal<In, Bits<S>>,
    /// High to find the next bit.
    pub step: Signal<In, Bit>,
    /// The bits found so far, with the latest lowest.
    pub root: Signal<Out, Bits<R>>,
    unread: Scratch<Bits<S>>,
    rest: Scratch<Bits<R>>,
    found: Scratch<Bits<R>>,
    brought_down: Signal<Local, Bits<R>>,
    difference: Signal<Local, Bits<R>>,
}
module!(SquareRoot<S, R> as "Square_Root", S, R);

impl<const S: usize, const R: usize> SquareRoot<S, R> {
    pub fn new() -> Self {
        Self { about: About::of_width(S), ..Self::default() }
    }
}

impl<const S: usize, const R: usize> Logic for SquareRoot<S, R> {
    #[hdl_gen]
    fn update(&mut self) {
        self.root.next = self.found.q.val();
        if self.load.val() {
            self.unread.d.next = self.square.val();
            self.rest.d.next = 0.into();
            self.found.d.next = 0.into();
        } else if self.step.val() {
            self.unread.d.next = self.unread.q.val() << 2;
            self.brought_down.next =
                self.rest.q.val() << 2 | bit_cast::<R, 2>(self.unread.q.val().get_bits::<2>(S - 2));
            self.difference.next = self.brought_down.val() - (self.found.q.val() << 2 | 1);
            self.found.d.next =
                (self.found.q.val() << 1).replace_bit(0, !self.difference.val().get_bit(R - 1));
            self.rest.d.next = self.difference.val();
            if self.difference.val().get_bit(R - 1) {
                self.rest.d.next = self.brought_down.val();
            }
        }
    }
}
