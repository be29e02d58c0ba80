//! `Pattern` against plain sets of cells.

use herschel::{
    engine::Extent,
    pattern::{Ink, Point, Rect, RowBuilder, Soup},
};
use proptest::prelude::*;

use crate::support::*;

pub fn scattered() -> impl Strategy<Value = Cells> {
    let coordinate =
        || prop_oneof![8 => -70..70_i64, 2 => -3000..3000_i64, 1 => -(1_i64 << 40)..1 << 40];
    let run = (coordinate(), coordinate(), prop_oneof![1..4_i64, 1..200_i64]);
    let cells = |(x, y, length)| (x..x + length).map(move |x| (x, y));
    prop::collection::vec(run, 0..40)
        .prop_map(move |runs| runs.into_iter().flat_map(cells).collect())
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_pattern_holds_counts_and_bounds_its_cells(cells in scattered()) {
        let pattern = pattern_of(&cells);
        prop_assert_eq!(Extent::of(&pattern), extent_of(&cells));
        prop_assert_eq!(cells_of(&pattern), cells);
    }

    #[test]
    fn painting_is_union_and_difference(canvas in scattered(), brush in scattered()) {
        let (pattern, brush_pattern) = (pattern_of(&canvas), pattern_of(&brush));
        prop_assert_eq!(cells_of(&pattern.painted(&brush_pattern, Ink::Alive)), &canvas | &brush);
        prop_assert_eq!(cells_of(&pattern.painted(&brush_pattern, Ink::Dead)), &canvas - &brush);
    }

    #[test]
    fn magnifying_turns_each_cell_into_a_square(cells in prop::collection::btree_set((-40..40_i64, -40..40_i64), 0..9), shift in 1..8_u32) {
        let (pattern, side) = (pattern_of(&cells), 1 << shift);
        let square = |&(x, y): &(i64, i64)| (0..side * side).map(move |i| (x * side + i % side, y * side + i / side));
        prop_assert_eq!(cells_of(&pattern.magnified(shift, false)), cells.iter().map(|(x, y)| (x * side, y * side)).collect());
        prop_assert!(cells_of(&pattern.magnified(shift, true)) == cells.iter().flat_map(square).collect());
    }

    #[test]
    fn cropping_keeps_exactly_the_cells_inside(cells in scattered(), x in -90..50_i64, y in -90..50_i64, width in 0..300_i64, height in 0..300_i64) {
        let cropped = pattern_of(&cells).cropped(&Rect::new(Point::new(x, y), width, height));
        let inside = |cell: &(i64, i64)| (x..x + width).contains(&cell.0) && (y..y + height).contains(&cell.1);
        prop_assert_eq!(cells_of(&cropped), cells.into_iter().filter(inside).collect());
    }
}

#[test]
fn lines_of_more_cells_than_64_bits_can_count_are_not_expanded() {
    let mut rows = RowBuilder::default();
    (0..9).for_each(|y| rows.push(3, 7 * y, 1 << 61));
    let pattern = rows.finish(Point::default());
    assert_eq!(pattern.population(), (9_u128 << 61).into());
    assert_eq!(pattern.bounds(), Some(Rect::new(Point::new(3, 0), 1_u64 << 61, 57)));
    assert_eq!(
        pattern.cropped(&Rect::new(Point::new(0, 5), 1_u64 << 60, 3)).population(),
        ((1_u64 << 60) - 3).into()
    );
}

#[test]
fn a_soup_is_splitmix64_row_by_row() {
    // The generator's first four outputs from the seed 1234567, as its reference code gives them.
    let outputs: [u64; 4] =
        [6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431];
    let live = |(x, y): &(i64, i64)| outputs[(2 * y + x / 64) as usize] >> (x % 64) & 1 == 1;
    assert_eq!(soup(70, 2, 1_234_567), (0..140).map(|i| (i % 70, i / 70)).filter(live).collect());
}

#[test]
fn a_thinned_soup_has_the_density_asked_for() {
    for percent in [1, 30, 50, 85, 100] {
        let pattern = Soup { width: 500, height: 200, seed: 7 }.thinned(percent, Point::default());
        let population = i32::try_from(pattern.population()).unwrap();
        assert!((population - 1000 * i32::from(percent)).abs() < 700, "{percent}%: {population}");
        assert_eq!(
            pattern.cropped(&Rect::new(Point::default(), 500, 200)).population(),
            pattern.population()
        );
    }
}

#[test]
fn soup_recipes_are_read_or_refused() {
    assert_eq!("soup:3x4".parse::<Soup>().unwrap(), Soup { width: 3, height: 4, seed: 1 });
    for text in ["soup:", "soup:0x4", "soup:3", "soup:3x4:", "soup:3x-4", "soup:3x99999999999"] {
        assert!(text.parse::<Soup>().is_err(), "{text}");
    }
}
