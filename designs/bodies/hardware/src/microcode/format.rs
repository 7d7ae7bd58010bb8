//! A word of microcode, and how long each operation takes.

/// The width of a register's number. From its lowest bits up, a word has the sources a, b, c and d, the result's
/// register, the operation, and how many cycles to wait after it.
pub const REGISTER_BITS: usize = 7;
pub const RESULT_AT: usize = 4 * REGISTER_BITS;
pub const CODE_AT: usize = RESULT_AT + REGISTER_BITS;
pub const REST_AT: usize = CODE_AT + 4;
pub const WORD_BITS: usize = REST_AT + 5;
/// An offset, a port or a jump's destination takes the place of c and d. A constant takes that of all four sources.
pub const IMMEDIATE_AT: usize = 2 * REGISTER_BITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// a * b + c * d, rounded once.
    Dot,
    /// a * b - c * d.
    Cross,
    /// c if a is below b, or else d.
    IfBelow,
    /// c if a equals b, or else d.
    IfSame,
    Abs,
    And,
    Constant,
    /// Reads a port.
    Get,
    /// a / b, limited to the range from -1 to 1.
    Ratio,
    Sqrt,
    /// Loads the number whose address is the whole part of a, plus an offset.
    Load,
    /// Stores b at such an address.
    Store,
    /// Puts a to a port.
    Put,
    JumpIfBelow,
    JumpUnlessBelow,
    Stop,
}

/// A part of the engine that does one operation at a time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unit {
    Issue,
    WriteBack,
    Divider,
    Root,
    Memory,
}

impl Code {
    /// The cycles until a later operation can see what it did.
    pub fn latency(self) -> usize {
        match self {
            Self::Ratio => 13,
            Self::Sqrt => 16,
            Self::Load => 8,
            Self::Store => 6,
            _ => 4,
        }
    }

    /// The unit that it keeps busy, and for how many cycles.
    pub fn occupies(self) -> Option<(Unit, usize)> {
        match self {
            Self::Ratio => Some((Unit::Divider, 10)),
            Self::Sqrt => Some((Unit::Root, 13)),
            Self::Load => Some((Unit::Memory, 4)),
            Self::Store => Some((Unit::Memory, 6)),
            _ => None,
        }
    }
}

/// One operation. Its sources and its result are values' numbers, which have no limit until registers are allotted.
#[derive(Clone)]
pub struct Operation {
    pub code: Code,
    pub sources: Vec<usize>,
    pub result: Option<usize>,
    pub immediate: i64,
    /// When it would be issued, if no jump were taken.
    pub cycle: usize,
}

impl Operation {
    /// The operation's word, given each value's register and the cycles to wait after it.
    pub fn encode(&self, register_of: &[u64], rest: usize) -> u64 {
        assert!(rest < 1 << (WORD_BITS - REST_AT), "no operation takes so long");
        let sources =
            self.sources.iter().rfold(0, |bits, source| bits << REGISTER_BITS | register_of[*source]);
        let immediate = match self.code {
            Code::Constant => {
                assert!(self.immediate.abs() < 1 << (RESULT_AT - 1), "a constant must be under 2,048");
                self.immediate as u64 % (1 << RESULT_AT)
            }
            _ => (self.immediate as u64) << IMMEDIATE_AT,
        };
        let result = self.result.map_or(0, |result| register_of[result]);
        sources | immediate | result << RESULT_AT | (self.code as u64) << CODE_AT | (rest as u64) << REST_AT
    }
}
