//! Where a cell's neighbours lie.

/// A set of positions in the 3x3 window round a visited cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Places(u16);

impl Places {
    /// The four neighbours that share a side with the cell.
    pub const SIDES: Self = Self(0b010_101_010);
    /// All eight neighbours.
    pub const AROUND: Self = Self(0b111_101_111);

    /// The words for places in format 1. The larger sets come first, so that [`words`](Self::words) prefers them.
    pub const NAMES: [(&str, Self); 8] = [
        ("around", Self::AROUND),
        ("sides", Self::SIDES),
        ("corners", Self(0b101_000_101)),
        ("above", Self::at(0, -1)),
        ("below", Self::at(0, 1)),
        ("beside", Self(0b010_000_010)),
        ("above_corners", Self(0b001_000_001)),
        ("below_corners", Self(0b100_000_100)),
    ];

    /// The words that format 2 adds, which tell left from right.
    pub const SIDED_NAMES: [(&str, Self); 6] = [
        ("left", Self::at(-1, 0)),
        ("right", Self::at(1, 0)),
        ("above_left", Self::at(-1, -1)),
        ("above_right", Self::at(1, -1)),
        ("below_left", Self::at(-1, 1)),
        ("below_right", Self::at(1, 1)),
    ];

    /// Returns whether every position of `other` is in this set.
    pub const fn covers(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    /// Returns the union of the two sets.
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Returns the fewest words that name this set. The centre is called `here`.
    pub fn words(self) -> Vec<&'static str> {
        let mut named = Self::default();
        let mut words = Vec::new();
        for (word, places) in
            Self::NAMES.into_iter().chain(Self::SIDED_NAMES).chain([("here", Self::at(0, 0))])
        {
            if self.covers(places) && !named.covers(places) {
                named = named.with(places);
                words.push(word);
            }
        }
        words
    }
}

impl Places {
    /// Returns the set of the one position that is `dx` to the right and `dy` down. Each must be -1, 0 or 1.
    pub const fn at(dx: isize, dy: isize) -> Self {
        Self(1 << (3 * dx + dy + 4))
    }

    /// Returns the `dx` and `dy` of each position in the set.
    pub fn offsets(self) -> impl Iterator<Item = (isize, isize)> {
        (0..9).filter(move |bit| self.0 >> bit & 1 == 1).map(|bit| (bit / 3 - 1, bit % 3 - 1))
    }

    /// Returns the number of positions in the set, from 0 to 9.
    pub const fn size(self) -> u8 {
        self.0.count_ones() as u8
    }

    /// Returns the set with left and right exchanged.
    pub fn mirrored(self) -> Self {
        self.offsets().fold(Self::default(), |places, (dx, dy)| places.with(Self::at(-dx, dy)))
    }
}
