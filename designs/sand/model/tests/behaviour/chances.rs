use sand_model::chances::RowChances;

use super::assert_chance;

fn row(frame: u32, y: usize) -> RowChances {
    let mut chances = RowChances::default();
    chances.start(frame, y, 8);
    chances
}

/// docs/chances.md, word for word and with no shortcuts.
fn by_the_book(frame: u32, y: u32, draw: usize) -> Vec<u8> {
    let key = frame * 512 + y;
    let (mut high, mut low) = ((key / 65536) as u16, key as u16);
    let mut sequence = Vec::new();
    for round in 0..16 * (draw as u16 / 2 + 2) {
        if round / 16 == draw as u16 / 2 + 1 {
            sequence.push(if round % 16 == 0 { 15 } else { [high, low >> 8][draw % 2] as u8 & 15 });
        }
        high = high.rotate_right(7).wrapping_add(low) ^ round;
        low = low.rotate_left(2) ^ high;
    }
    (0..640).for_each(|n| sequence.push(sequence[n] ^ sequence[n + 2] ^ sequence[n + 3] ^ sequence[n + 5]));
    sequence.split_off(16)
}

#[test]
fn draws_follow_the_manual_and_its_test_vectors() {
    let manual = include_str!("../../../docs/chances.md");
    for (frame, y, draw) in [(1, 0, 0), (1, 479, 1), (2, 240, 2), (8_388_607, 1, 7)] {
        let draws: Vec<u8> = (0..640).map(|visit| row(frame, y).draw(draw, visit)).collect();
        assert_eq!(draws, by_the_book(frame, y as u32, draw));
        let hex = |draws: &[u8]| draws.iter().map(|draw| format!("{draw:x}")).collect::<String>();
        let vector =
            format!("| {frame} | {y} | {draw} | `{}` | `{}` |", hex(&draws[..16]), hex(&draws[636..]));
        assert!(manual.contains(&vector), "the manual lacks {vector}");
    }
}

#[test]
fn draws_are_uniform_and_independent_across_cells_rows_frames_and_each_other() {
    let shifts = [
        (0, 0, 1, 0),
        (0, 0, 2, 0),
        (0, 0, 16, 0),
        (0, 1, 0, 0),
        (0, 2, 0, 0),
        (1, 0, 0, 0),
        (1, 1, 0, 0),
        (0, 0, 0, 1),
        (0, 0, 0, 2),
    ];
    for (frames, rows, visits, draws) in shifts {
        let mut pairs = [0; 256];
        for (frame, y) in (1..5).flat_map(|frame| (0..478).map(move |y| (frame, y))) {
            let (here, there) = (row(frame, y), row(frame + frames, y + rows));
            (0..620).for_each(|visit| {
                pairs[usize::from(here.draw(2, visit) << 4 | there.draw(2 + draws, visit + visits))] += 1
            });
        }
        let expected = f64::from(pairs.iter().sum::<u32>()) / 256.0;
        let chi_squared: f64 =
            pairs.iter().map(|count| (f64::from(*count) - expected).powi(2) / expected).sum();
        // 255 degrees of freedom: the mean is 255 and the standard deviation 23.
        assert!(chi_squared < 350.0, "{:?}: {chi_squared}", (frames, rows, visits, draws));
    }
}

#[test]
fn neighbouring_rows_and_frames_do_not_cancel() {
    let mut zeros = 0;
    for y in (0..480).step_by(2) {
        let square = [row(2, y), row(2, y + 1), row(3, y), row(3, y + 1)];
        zeros +=
            (0..640).filter(|visit| square.iter().fold(0, |sum, row| sum ^ row.draw(0, *visit)) == 0).count();
    }
    assert_chance("a linear mixer would cancel every time", zeros, 240 * 640, 1.0 / 16.0);
}
