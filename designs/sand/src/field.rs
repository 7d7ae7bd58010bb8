//! Where the pressure field lies in the SDRAM under momentum. It follows the cells' states, with four words for each block
//! in the order of [`Field::places`].

use sand_facts::momentum::field::{BLOCK, BLOCK_WORDS, COLUMNS, FASTEST, HALF_CELL, ROWS};
use sand_model::momentum::{Block, Field, Link};
use sandgate::Difference;
use sandgate::geometry::Point;

pub const WORDS: usize = COLUMNS * ROWS * BLOCK_WORDS;

pub fn pack(field: &Field) -> impl Iterator<Item = u16> {
    Field::places().flat_map(|place| {
        let Block { is_wet, pressure, links } = field[place];
        let [left, lower] = links.map(|link| link.speed as u16 & 0x3fff | u16::from(link.is_mouth) << 14);
        [pressure | u16::from(is_wet) << 15, left, lower, u16::from_le_bytes(links.map(|link| link.lines))]
    })
}

/// Reads the field from the end of a state's memory. A speed that is out of range is replaced by one in range.
pub fn read(memory: &[u16]) -> Field {
    let mut field = Field::default();
    for (place, words) in Field::places().zip(records(memory)) {
        let mut block = block(words);
        block
            .links
            .iter_mut()
            .for_each(|link| link.speed = link.speed.clamp(-FASTEST as i16, FASTEST as i16));
        field[place] = block;
    }
    field
}

/// Names the first block that differs between the memories of the model and the RTL.
pub fn explain([model, rtl]: [&[u16]; 2]) -> Option<Difference> {
    let pairs = Field::places().zip(records(model).iter().zip(records(rtl)));
    let wrong = Vec::from_iter(pairs.filter(|(_, (model, rtl))| model != rtl));
    let &(place, (model, rtl)) = wrong.first()?;
    let corner = Point::new(place.x * BLOCK, place.y * BLOCK);
    let [model, rtl] = [model, rtl].map(describe);
    let words = format!(
        "every cell agrees, but the pressure field differs in block {place}, whose top left cell is {corner}\n    \
         model  {model}\n    RTL    {rtl}"
    );
    let difference = Difference::new("field", words).with("block", place).with("first", corner);
    Some(difference.between(model, rtl).among(wrong.len(), "block").at(corner))
}

fn records(memory: &[u16]) -> &[[u16; BLOCK_WORDS]] {
    memory[memory.len() - WORDS..].as_chunks().0
}

fn block(&[pressure, left, lower, lines]: &[u16; BLOCK_WORDS]) -> Block {
    let link =
        |word: u16, lines| Link { lines, speed: (word << 2) as i16 >> 2, is_mouth: word >> 14 & 1 == 1 };
    let links = [link(left, lines as u8), link(lower, (lines >> 8) as u8)];
    Block { is_wet: pressure >> 15 == 1, pressure: pressure & 0x7fff, links }
}

fn describe(words: &[u16; BLOCK_WORDS]) -> String {
    let Block { is_wet, pressure, links } = block(words);
    let [left, lower] = links.map(|Link { lines, speed, is_mouth }| {
        let mouth = if is_mouth { ", a mouth" } else { "" };
        format!("lines {lines:08b}, speed {speed}/{}{mouth}", 2 * HALF_CELL)
    });
    format!(
        "{} at pressure {pressure}; left link: {left}; lower link: {lower}",
        if is_wet { "wet" } else { "dry" }
    )
}
