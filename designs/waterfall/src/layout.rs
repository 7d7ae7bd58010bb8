//! Where the waterfall lies in memory: four words of the SDRAM for each slot, and then the SRAM's two pictures.

use sandgate::geometry::{HEIGHT, PIXELS, Point, WIDTH};
use sandgate::{Difference, Layout, Region, State, Waves};
use waterfall_facts::{PER_PIXEL, PER_SPEED, Rect, SLOTS, Settings};
use waterfall_model::{Density, Particle, Waterfall};

const SLOT_WORDS: usize = 4;
const PIXELS_PER_WORD: usize = 4;
const PICTURE_WORDS: usize = PIXELS / PIXELS_PER_WORD;
const ROW_STRIDE: usize = 256;
/// The top bit of a word. It marks a live particle in a slot's second word, and a blue one in its third.
const FLAG: u16 = 1 << 15;
/// About this many slots are updated before the screen's first line. The display is not reading then, so each takes
/// fewer than the usual 10 cycles.
const EARLY_SLOTS: usize = 8500;

/// The waterfall's [`Layout`], which says where its state lies in memory and explains a mismatch in it.
pub struct Particles;

impl Particles {
    /// Decodes every slot from a state's memory. An empty slot is `None`.
    pub fn slots(state: &State) -> Vec<Option<Particle>> {
        words(state).iter().map(unpack).collect()
    }
}

impl Layout for Particles {
    fn shows_late(&self) -> bool {
        true
    }

    fn regions(&self) -> Vec<Region> {
        let bank = |number: usize| {
            Region::sram(number * Region::BANK_WORDS, HEIGHT, WIDTH / PIXELS_PER_WORD, ROW_STRIDE)
        };
        vec![Region::sdram(SLOTS * SLOT_WORDS), bank(0), bank(1)]
    }

    /// The solids change a frame late, since the screen shows them a frame late.
    fn lags(&self, register: &str) -> bool {
        register.starts_with("solid ")
    }

    fn explain(&self, before: &State, model: &State, rtl: &State) -> Difference {
        let wrong: Vec<usize> = (0..SLOTS).filter(|slot| words(model)[*slot] != words(rtl)[*slot]).collect();
        let Some(&first) = wrong.first() else { return pictures_differ(model, rtl) };
        let [was, expected, found] = [before, model, rtl].map(|state| describe(&words(state)[first]));
        let text = format!(
            "particle {first} differs\n    before  {was}\n    model   {expected}\n    RTL     {found}"
        );
        let [model, rtl] = [model, rtl].map(|state| Vec::from_iter(words(state).iter().map(on_screen)));
        let place = model[first].or(rtl[first]).or(on_screen(&words(before)[first])).map(|it| pixel(&it));
        let scenery = Settings { solids: [Rect::EMPTY; _], bar: Rect::EMPTY, ..Settings::DEFAULT };
        let [model, rtl] = [model, rtl].map(|slots| Density::of(&slots).picture(&scenery));
        let difference = Difference::new("particles", text)
            .with("first", first)
            .with("before", was)
            .between(expected, found)
            .among(wrong.len(), "particle")
            .in_cycle((10 * first - first.min(EARLY_SLOTS) * 3 / 2) as u32)
            .showing(model, rtl);
        place.flatten().into_iter().fold(difference, Difference::at)
    }

    fn state_file(&self) -> &'static str {
        "particles.csv"
    }

    fn save(&self, state: &State) -> Vec<u8> {
        super::table::write(&Self::slots(state))
    }

    fn waves(&self) -> Waves {
        Waves { signals: include_str!("signals.gtkw").to_owned(), files: Vec::new() }
    }
}

pub fn pack(waterfall: &Waterfall) -> Vec<u16> {
    let slot = |particle: &Option<Particle>| {
        particle.map_or([0; SLOT_WORDS], |Particle { at: [x, y], velocity, is_blue }| {
            let [vx, vy] = velocity.map(|speed| speed as u16 & !FLAG);
            [x as u16, FLAG | y as u16, if is_blue { FLAG | vx } else { vx }, vy]
        })
    };
    let mut memory = Vec::from_iter(waterfall.slots.iter().map(slot)).into_flattened();
    memory.resize(memory.len() + usize::from(waterfall.is_odd_frame) * PICTURE_WORDS, 0);
    memory.extend(Density::of(&waterfall.slots).words());
    memory.resize(SLOTS * SLOT_WORDS + 2 * PICTURE_WORDS, 0);
    memory
}

pub fn words(state: &State) -> &[[u16; SLOT_WORDS]] {
    &state.memory.as_chunks().0[..SLOTS]
}

fn unpack(&[x, y, vx, vy]: &[u16; SLOT_WORDS]) -> Option<Particle> {
    let velocity = [vx, vy].map(|speed| ((speed << 1).cast_signed() >> 1).into());
    (y & FLAG != 0).then_some(Particle {
        at: [x, y & !FLAG].map(i32::from),
        velocity,
        is_blue: vx & FLAG != 0,
    })
}

fn pixel(particle: &Particle) -> Option<Point> {
    Point::checked((particle.at[0] / PER_PIXEL).into(), (particle.at[1] / PER_PIXEL).into())
}

/// Decodes a slot, but treats it as empty if its particle is off the screen, where faulty hardware can leave one.
pub fn on_screen(words: &[u16; SLOT_WORDS]) -> Option<Particle> {
    unpack(words).filter(|particle| pixel(particle).is_some())
}

/// Formats a particle's x, y, vx, vy and colour, in pixels and frames. The numbers are exact.
pub fn columns(&Particle { at: [x, y], velocity: [vx, vy], is_blue }: &Particle) -> [String; 5] {
    let [x, y, vx, vy] = [(x, PER_PIXEL), (y, PER_PIXEL), (vx, PER_SPEED), (vy, PER_SPEED)]
        .map(|(parts, unit)| (f64::from(parts) / f64::from(unit)).to_string());
    [x, y, vx, vy, if is_blue { "blue" } else { "white" }.to_owned()]
}

fn describe(words: &[u16; SLOT_WORDS]) -> String {
    let meaning = unpack(words).map_or("gone".to_owned(), |particle| {
        let [x, y, vx, vy, color] = columns(&particle);
        format!("{color} at ({x}, {y}) with velocity ({vx}, {vy})")
    });
    format!("{meaning}, words {words:04x?}")
}

fn pictures_differ(model: &State, rtl: &State) -> Difference {
    let [model, rtl] = [model, rtl].map(|state| &state.memory[SLOTS * SLOT_WORDS..]);
    let wrong: Vec<usize> = (0..model.len()).filter(|word| model[*word] != rtl[*word]).collect();
    let (bank, first) =
        (wrong[0] / PICTURE_WORDS, Point::from_index(wrong[0] % PICTURE_WORDS * PIXELS_PER_WORD));
    let [expected, found] = [model, rtl].map(|words| format!("{:#06x}", words[wrong[0]]));
    let text = format!(
        "the counts from pixel {first} of bank {bank} are {expected} in the model but {found} in the RTL"
    );
    Difference::new("counts", text)
        .with("first", first)
        .between(expected, found)
        .among(wrong.len(), "word")
        .at(first)
}
