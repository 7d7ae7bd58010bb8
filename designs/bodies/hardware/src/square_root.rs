use sandgate_hdl::kit::*;

/// Finds a square root digit by digit, as in long division. Each digit takes the next two bits of the square, and gives one
/// bit of the root. A step finds `D` digits. After its last bits the square goes on with zeros, so further steps give bits
/// of fraction. `root` must be three bits wider than the number of digits.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SquareRoot<const S: usize, const R: usize, const D: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle to take in `square` and begin.
    pub load: Signal<In, Bit>,
    /// The number whose root is wanted.
    pub square: Signal<In, Bits<S>>,
    /// High to find the next `D` bits.
    pub step: Signal<In, Bit>,
    /// The bits found so far, with the latest lowest.
    pub root: Signal<Out, Bits<R>>,
    unread: Scratch<Bits<S>>,
    rest: Scratch<Bits<R>>,
    found: Scratch<Bits<R>>,
    /// What is unread, what is left and what has been found, after each digit of a step.
    ahead: Signal<Local, Bits<S>>,
    left: Signal<Local, Bits<R>>,
    so_far: Signal<Local, Bits<R>>,
    brought_down: Signal<Local, Bits<R>>,
    difference: Signal<Local, Bits<R>>,
}
module!(SquareRoot<S, R, D> as "Square_Root", S, R, D);

impl<const S: usize, const R: usize, const D: usize> SquareRoot<S, R, D> {
    pub fn new() -> Self {
        Self { about: About::of_width(S), ..Self::default() }
    }
}

impl<const S: usize, const R: usize, const D: usize> Logic for SquareRoot<S, R, D> {
    #[hdl_gen]
    fn update(&mut self) {
        self.root.next = self.found.q.val();
        if self.load.val() {
            self.unread.d.next = self.square.val();
            self.rest.d.next = 0.into();
            self.found.d.next = 0.into();
        } else if self.step.val() {
            self.ahead.next = self.unread.q.val();
            self.left.next = self.rest.q.val();
            self.so_far.next = self.found.q.val();
            for _digit in 0..D {
                self.brought_down.next =
                    self.left.val() << 2 | bit_cast::<R, 2>(self.ahead.val().get_bits::<2>(S - 2));
                self.ahead.next = self.ahead.val() << 2;
                self.difference.next = self.brought_down.val() - (self.so_far.val() << 2 | 1);
                self.so_far.next =
                    (self.so_far.val() << 1).replace_bit(0, !self.difference.val().get_bit(R - 1));
                self.left.next = self.difference.val();
                if self.difference.val().get_bit(R - 1) {
                    self.left.next = self.brought_down.val();
                }
            }
            self.unread.d.next = self.ahead.val();
            self.rest.d.next = self.left.val();
            self.found.d.next = self.so_far.val();
        }
    }
}
