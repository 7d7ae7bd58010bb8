//! A state's memory, cut into the pages by which the link moves it.

use std::ops::Range;

use sandgate_hdl::cores::link::protocol::{IN_SDRAM, LAST_BANK};

use crate::Region;
use crate::layout::Place;

pub const PAGE_WORDS: usize = sandgate_hdl::cores::pages::PAGE_WORDS as usize;

pub struct Page {
    /// The page's number, in the form that the `PAGE` instruction takes.
    pub number: u16,
    /// Each word's offset in the page, and its index in the state's memory.
    pub words: Vec<(usize, usize)>,
    /// Whether the page's other words may matter to the design, so that a write must preserve them.
    pub is_shared: bool,
}

impl Page {
    pub fn span(&self) -> Range<usize> {
        self.words[0].0..self.words[self.words.len() - 1].0 + 1
    }
}

/// Returns the pages that hold the words whose indexes are `wanted`. A region in block RAM has no pages.
pub fn of(regions: &[Region], wanted: impl Fn(usize) -> bool) -> Vec<Page> {
    let (mut pages, mut indexes) = (Vec::new(), 0..);
    for region in regions {
        let flags = match region.place {
            Place::SramBank => 1 << LAST_BANK,
            Place::Sram(_) => 0,
            Place::Sdram => 1 << IN_SDRAM,
            Place::Ram(_) => {
                indexes.start += region.words();
                continue;
            }
        };
        let words =
            Vec::from_iter(region.rows().flatten().map(|word| region.start() + word).zip(&mut indexes));
        for all in words.chunk_by(|low, high| low.0 / PAGE_WORDS == high.0 / PAGE_WORDS) {
            let own = all.iter().filter(|(_, index)| wanted(*index));
            let words = Vec::from_iter(own.map(|(address, index)| (address % PAGE_WORDS, *index)));
            let is_shared =
                words.len() < all.len() || all.len() < PAGE_WORDS && !region.has_a_row_to_a_page();
            let number = flags | (all[0].0 / PAGE_WORDS) as u16;
            pages.extend((!words.is_empty()).then_some(Page { number, words, is_shared }));
        }
    }
    pages
}
