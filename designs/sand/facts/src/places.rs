//! Where a cell's neighbours lie.

/// The places of format 1, none of which tells left from right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Above,
    Below,
    Beside,
    AboveCorners,
    BelowCorners,
}

impl Place {
    pub const ALL: [Self; 5] =
        [Self::Above, Self::Below, Self::Beside, Self::AboveCorners, Self::BelowCorners];
}

/// Some of the 3x3 cells round a visited one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Places(u16);

impl Places {
    pub const SIDES: Self = Self(0b010_101_010);
    pub const AROUND: Self = Self(0b111_101_111);

    /// The words of format 1, widest first.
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

    /// Those that format 2 adds.
    pub const SIDED_NAMES: [(&str, Self); 6] = [
        ("left", Self::at(-1, 0)),
        ("right", Self::at(1, 0)),
        ("above_left", Self::at(-1, -1)),
        ("above_right", Self::at(1, -1)),
        ("below_left", Self::at(-1, 1)),
        ("below_right", Self::at(1, 1)),
    ];

    pub const fn contains(self, place: Place) -> bool {
        self.covers(Self::NAMES[3 + place as usize].1)
    }

    pub const fn covers(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The fewest words that name this set.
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
    /// The one that is `dx` to the right and `dy` down.
    pub const fn at(dx: isize, dy: isize) -> Self {
        Self(1 << (3 * dx + dy + 4))
    }

    /// Each one's `dx` and `dy`.
    pub fn offsets(self) -> impl Iterator<Item = (isize, isize)> {
        (0..9).filter(move |bit| self.0 >> bit & 1 == 1).map(|bit| (bit / 3 - 1, bit % 3 - 1))
    }

    pub const fn size(self) -> u8 {
        self.0.count_ones() as u8
    }

    /// With left and right exchanged.
    pub fn mirrored(self) -> Self {
        self.offsets().fold(Self::default(), |places, (dx, dy)| places.with(Self::at(-dx, dy)))
    }
}
