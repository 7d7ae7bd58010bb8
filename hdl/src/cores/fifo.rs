//! A first-in, first-out queue in block RAM.

use crate::kit::*;

/// How many words a [`Fifo`] can hold.
pub const FIFO_WORDS: u64 = 512;

/// A queue of up to 512 words. It does not guard against overflow or underflow, so its users must check `count` before
/// they push or pop.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Fifo<const D: usize> {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Empties the queue. It overrides `push` and `pop`.
    pub clear: Signal<In, Bit>,
    /// Adds `pushed` to the back of the queue in this cycle.
    pub push: Signal<In, Bit>,
    /// The word to add.
    pub pushed: Signal<In, Bits<D>>,
    /// Takes the oldest word off the queue.
    pub pop: Signal<In, Bit>,
    /// The word that was taken. It is valid from the cycle after a `pop` until the next `pop`, but not beyond the end
    /// of the frame.
    pub popped: Signal<Out, Bits<D>>,
    /// How many words the queue holds. It lags: a push or a pop shows here two cycles later.
    pub count: Signal<Out, Bits<10>>,
    ram: Ram<D, 9>,
    /// The next word to pop. This and `tail` have one bit more than an address, to tell a full queue from an empty one.
    head: Reg<Bits<10>>,
    tail: Reg<Bits<10>>,
    held: Reg<Bits<10>>,
}
module!(Fifo<D> as "Queue");

impl<const D: usize> Fifo<D> {
    /// A queue whose Verilog module is named after its width, such as `Queue_16`. It must be cleared before use.
    pub fn new() -> Self {
        let ram = Ram::new(&format!("QueueRAM_{D}"), "The words of a queue.", FIFO_WORDS as usize).of_queue();
        Self { about: About::of_width(D), ram, ..Self::default() }
    }
}

impl<const D: usize> Logic for Fifo<D> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, ram);
        self.ram.write.next = self.push.val();
        self.ram.write_address.next = self.tail.q.val().get_bits::<9>(0);
        self.ram.write_data.next = self.pushed.val();
        self.ram.read.next = self.pop.val();
        self.ram.read_address.next = self.head.q.val().get_bits::<9>(0);
        self.popped.next = self.ram.data.val();
        self.count.next = self.held.q.val();

        self.held.d.next = self.tail.q.val() - self.head.q.val();
        if self.clear.val() {
            self.head.d.next = 0.into();
            self.tail.d.next = 0.into();
        } else {
            if self.push.val() {
                self.tail.d.next = self.tail.q.val() + 1;
            }
            if self.pop.val() {
                self.head.d.next = self.head.q.val() + 1;
            }
        }
    }
}
