//! What a core is told of where it will run.

use sandgate_constraints::Board;

/// What a design's hardware needs to know about the board that it is built for, and the identity that it reports there.
pub struct Target {
    has_sram: bool,
    pub(crate) identity: u32,
}

impl Target {
    /// `origin` is the design's name, followed by any texts that it was made from, such as a rule file.
    pub fn new<'a>(board: &Board, origin: impl IntoIterator<Item = &'a str>) -> Self {
        Self { has_sram: board.has("sram"), identity: Self::identity(origin) }
    }

    /// A checksum of sandgate's version and the `origin`, which the link reports when it is asked what is on the board.
    /// It is the same on every board, and whichever line ends the texts have.
    pub fn identity<'a>(origin: impl IntoIterator<Item = &'a str>) -> u32 {
        let texts = [env!("CARGO_PKG_VERSION")].into_iter().chain(origin);
        crc32fast::hash(Vec::from_iter(texts.flat_map(str::lines)).join("\n").as_bytes())
    }

    /// Whether the board has an SRAM chip.
    pub fn has_sram(&self) -> bool {
        self.has_sram
    }
}
