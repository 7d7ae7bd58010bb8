//! A colour on the screen.

/// A colour as its red, green and blue levels, in that order, each from 0 to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// Black, `#000000`, which is also the default.
    pub const BLACK: Self = Self([0; 3]);
    /// White, `#ffffff`.
    pub const WHITE: Self = Self([0xff; 3]);

    /// The colour as 0xRRGGBB.
    pub const fn packed(self) -> u32 {
        let [red, green, blue] = self.0;
        u32::from_be_bytes([0, red, green, blue])
    }

    /// Reads a colour from 0xRRGGBB. The top byte is ignored.
    pub const fn unpack(packed: u32) -> Self {
        let [_, red, green, blue] = packed.to_be_bytes();
        Self([red, green, blue])
    }
}

impl std::fmt::Display for Color {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{:06x}", self.packed())
    }
}
