//! The colours of the water and the scenery.

use sandgate_base::Color;

/// The colour of the bar that the player moves.
pub const BAR: Color = Color::unpack(0xF0A030);
/// The colour of the bricks that solids are drawn with.
pub const STONE: Color = Color::unpack(0x4A4640);
/// The colour of the lines between the bricks.
pub const MORTAR: Color = Color::unpack(0x34312E);
/// A brick's width and height, in pixels. Every other course is shifted by half a brick.
pub const BRICK: [usize; 2] = [32, 16];

/// The most particles of one colour that a pixel counts.
pub const MAX_COUNT: u8 = 3;
/// A pixel's colour, indexed by its count of blue particles and then by its count of white ones. The first entry is the
/// background.
pub const WATER: [[Color; 4]; 4] = [
    row([0x040810, 0x6C8CA8, 0xA8C8E0, 0xE4F4FF]),
    row([0x1C54A8, 0x5C9CD8, 0xA0D0F4, 0xE0F4FF]),
    row([0x2C7CE0, 0x4C9CEC, 0x90CCFC, 0xD4F0FF]),
    row([0x48A0FC, 0x60B4FC, 0x88CCFF, 0xB8E4FF]),
];

const fn row([none, one, two, three]: [u32; 4]) -> [Color; 4] {
    [Color::unpack(none), Color::unpack(one), Color::unpack(two), Color::unpack(three)]
}
