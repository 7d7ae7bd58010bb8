//! What a core is told of where it will run.

use sandgate_constraints::Board;

/// A design on a board.
pub struct Target {
    has_sram: bool,
    pub(crate) identity: u32,
}

impl Target {
    /// `origin` is the design's name, and any texts that it was made from.
    pub fn new<'a>(board: &Board, origin: impl IntoIterator<Item = &'a str>) -> Self {
        Self { has_sram: board.has("sram"), identity: Self::identity(origin) }
    }

    /// What the link says when it is asked what is on the board. It is the same on every board, and with any line ends.
    pub fn identity<'a>(origin: impl IntoIterator<Item = &'a str>) -> u32 {
        let texts = [env!("CARGO_PKG_VERSION")].into_iter().chain(origin);
        crc32fast::hash(Vec::from_iter(texts.flat_map(str::lines)).join("\n").as_bytes())
    }

    pub fn has_sram(&self) -> bool {
        self.has_sram
    }
}
