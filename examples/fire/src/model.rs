//! The golden model.

use sandgate::{Input, KeyEvent, Model, Picture, ScanCodes, State};

use crate::{CELLS, COLUMNS, FUEL, HOTTEST, SEED, color_of};

#[derive(Clone)]
pub struct Fire {
    heat: Vec<u16>,
    random: u32,
    is_lit: bool,
    keyboard: ScanCodes,
}

impl Fire {
    pub fn cold() -> Self {
        Self {
            heat: vec![0; CELLS as usize],
            random: SEED as u32,
            is_lit: true,
            keyboard: ScanCodes::default(),
        }
    }
}

impl Model for Fire {
    /// Each cell takes the heat of one of the three below it, and may lose a little.
    fn advance(&mut self, input: &Input) {
        for byte in &input.bytes {
            self.is_lit ^=
                matches!(self.keyboard.receive(*byte), Some(KeyEvent::Down(key)) if key.name() == "space");
        }
        for cell in 0..FUEL as usize {
            let below = cell + COLUMNS as usize - 1 + (self.random & 0b11).count_ones() as usize;
            self.heat[cell] = self.heat[below].saturating_sub(u16::from(self.random & 0b100 != 0));
            self.random ^= self.random << 13;
            self.random ^= self.random >> 17;
            self.random ^= self.random << 5;
        }
        self.heat[FUEL as usize..].fill(if self.is_lit { HOTTEST as u16 } else { 0 });
    }

    fn picture(&self) -> Picture {
        Picture::from_fn(|pixel| color_of(self.heat[pixel.y / 4 * COLUMNS as usize + pixel.x / 4].into()))
    }

    fn state(&self) -> State {
        State::default()
            .with_registers([("random", self.random), ("lit", self.is_lit.into())])
            .with_registers(self.keyboard.state())
            .with_memory(self.heat.clone())
    }
}
