//! Every engine against the naive stepper.

use std::{ops::ControlFlow, time::Duration};

use herschel::{
    engine::{
        Choice, Engine, Kind, Machine, Scene,
        gpu::{GpuStore, Tuning},
        tiles::{Schedule, TileEngine},
    },
    pattern::{Document, Ink, Point, Rect, Soup},
    rule::{Axis, Grid, Rule},
};
use proptest::prelude::*;

use crate::support::{variants::Named, *};

#[derive(Clone, Debug)]
pub enum Action {
    Advance(u32),
    /// Advances, with the population of every generation.
    Count(u32),
    Paint(Cells, Ink),
}

use Action::{Advance, Count, Paint};

fn assert_agree(engines: &mut [Named], rule: Rule, start: &Cells, actions: &[Action]) {
    let mut cells = naive::on_grid(start, rule);
    for (index, action) in actions.iter().enumerate() {
        let now = engines[0].1.generation().try_into().unwrap();
        let mut populations = Vec::new();
        cells = match action {
            Count(generations) => (0..*generations).fold(cells, |cells, done| {
                let next = naive::run_from(now + done, &cells, rule, 1);
                populations.push(next.len().into());
                next
            }),
            Advance(generations) => naive::run_from(now, &cells, rule, *generations),
            Paint(brush, Ink::Alive) => &cells | &naive::on_grid(brush, rule),
            Paint(brush, Ink::Dead) => &cells - brush,
        };
        for (name, engine) in &mut *engines {
            match action {
                Advance(generations) => {
                    engine.advance_to(&(engine.generation() + generations)).unwrap()
                }
                Count(generations) => {
                    let mut counted = Vec::new();
                    while let most @ 1.. = generations - counted.len() as u32 {
                        let attend = &mut |_: &mut dyn Scene| ControlFlow::Continue(());
                        counted.extend(engine.advance_counting(most, attend).unwrap());
                    }
                    assert_eq!(counted, populations, "{name}, {rule}, action {index}");
                }
                Paint(brush, ink) => engine.paint(&pattern_of(brush), *ink).unwrap(),
            }
            let found = cells_of(&engine.pattern().unwrap());
            let wrong: Vec<_> = found.symmetric_difference(&cells).take(8).collect();
            assert!(wrong.is_empty(), "{name}, {rule}, action {index}: wrong at {wrong:?}");
            assert_eq!(
                engine.extent().unwrap(),
                extent_of(&cells),
                "{name}, {rule}, action {index}"
            );
        }
    }
}

pub fn check(rule: Rule, start: &Cells, actions: &[Action]) {
    let document = Document::new(pattern_of(start), rule);
    assert_agree(&mut variants::start_all(&document), rule, start, actions);
}

fn on(grid: Grid) -> Rule {
    Rule::default().on(grid)
}

/// Gliders leaving (0, 0) in all four directions.
fn four_gliders() -> Cells {
    let glider = moved(&parse(GLIDER), 5, 5);
    let turned = |(sx, sy): (i64, i64)| glider.iter().map(move |(x, y)| (x * sx, y * sy));
    [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().flat_map(turned).collect()
}

/// A small soup near a corner of the tiles that start at (0, 0), or near the edge of a small grid.
pub fn patch() -> impl Strategy<Value = Cells> {
    let near_edge = || (-2..=2_i64, -30..10_i64).prop_map(|(half_tiles, by)| half_tiles * 112 + by);
    (1..28_u32, 1..28_u32, any::<u64>(), near_edge(), near_edge())
        .prop_map(|(width, height, seed, x, y)| moved(&soup(width, height, seed), x, y))
}

pub fn actions() -> impl Strategy<Value = Vec<Action>> {
    let action = prop_oneof![
        3 => (1..40_u32).prop_map(Advance),
        2 => (1..40_u32).prop_map(Count),
        1 => (100..260_u32).prop_map(Advance),
        2 => patch().prop_map(|brush| Paint(brush, Ink::Alive)),
        1 => patch().prop_map(|brush| Paint(brush, Ink::Dead)),
    ];
    prop::collection::vec(action, 3..8)
}

pub fn bounded_grid() -> impl Strategy<Value = Grid> {
    let side = || prop_oneof![1..20_u32, 215..235_u32, 440..456_u32, 20..500_u32];
    (side(), side(), 0..6).prop_map(|(width, height, shape)| match shape {
        0 => Grid { x: Axis::Wrapped(width), y: Axis::Unbounded },
        1 => Grid { x: Axis::Unbounded, y: Axis::Walled(height) },
        2 | 3 => Grid::torus(width, height),
        _ => Grid::board(width, height),
    })
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn runs_and_edits_on_the_plane_are_exact(patches in prop::collection::vec(patch(), 0..4), actions in actions()) {
        // The block fixes where tiles start.
        let mut start = moved(&parse("2o$2o!"), -448, -448);
        start.extend(patches.into_iter().flatten());
        check(Rule::default(), &start, &actions);
    }

    #[test]
    fn a_pattern_handed_between_engines_in_mid_run_stays_exact(start in patch(), legs in prop::collection::vec((0..3_usize, actions()), 2..5)) {
        let machine = gpu().into_iter().fold(Machine::default(), Machine::with_gpu);
        let mut document = Document::new(pattern_of(&start), Rule::default());
        for (kind, actions) in legs.into_iter().filter(|(kind, _)| Kind::ALL[*kind] != Kind::Gpu || machine.gpu().is_ok()) {
            let engine = machine.start(Choice::Pinned(Kind::ALL[kind]), &document).unwrap();
            let mut engines = [(engine.kind().to_string(), engine)];
            assert_agree(&mut engines, document.rule, &cells_of(&document.pattern()), &actions[..3]);
            let [(_, mut engine)] = engines;
            document = Document { generation: engine.generation().clone(), ..Document::new(engine.pattern().unwrap(), document.rule) };
        }
    }

    #[test]
    fn runs_and_edits_on_bounded_grids_are_exact(grid in bounded_grid(), seed: u64, actions in actions()) {
        let [right, bottom] = [grid.x, grid.y].map(|axis| i64::from(axis.length().unwrap_or(200)) / 2);
        let corners = [(-right, -bottom), (right, -bottom), (-right, bottom), (right, bottom)];
        let patch = |(i, (x, y))| moved(&soup(24, 24, seed ^ i), x - 12, y - 12);
        check(on(grid), &(0..).zip(corners).flat_map(patch).collect(), &actions);
    }
}

#[test]
fn every_neighbourhood_has_the_right_fate() {
    let cell = |i: i64, bit: i64| (i % 23 * 5 + bit % 3, i / 23 * 5 + bit / 3);
    let all = (0..512)
        .flat_map(|i| (0..9).filter(move |bit| i >> bit & 1 == 1).map(move |bit| cell(i, bit)));
    check(Rule::default(), &all.collect(), &[Advance(1)]);
}

#[test]
fn the_plane_grows_in_every_direction() {
    check(Rule::default(), &four_gliders(), &[Advance(2999), Advance(1)]);
}

#[test]
fn growth_keeps_up_with_the_speed_of_light() {
    // A long line spreads a cell each generation, the most that the ring must allow for.
    let line: Cells = (0..620).map(|x| (x, 223)).collect();
    let start = &line | &parse("2o$2o!");
    check(
        Rule::default(),
        &start,
        &[Advance(111), Paint(moved(&parse("3o!"), 900, 0), Ink::Alive), Advance(190)],
    );
}

#[test]
fn a_glider_crosses_seams_into_sleeping_tiles() {
    let target = moved(&parse("2o$2o!"), -180, -176);
    for (width, height) in [(448, 448), (450, 453), (673, 225)] {
        let start = &moved(&parse(GLIDER), 90, 90) | &target;
        check(on(Grid::torus(width, height)), &start, &[Advance(960), Advance(2000)]);
    }
}

#[test]
fn sleeping_oscillators_wake_for_a_step_of_another_length() {
    let pulsar = "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!";
    let start = &parse("3o!") | &moved(&parse(pulsar), 217, 220);
    check(
        Rule::default(),
        &start,
        &[Advance(480), Advance(1), Advance(1), Advance(2), Advance(481), Advance(16)],
    );
}

#[test]
fn a_pattern_that_died_can_be_painted_again() {
    let diehard = parse("6bo$2o$bo3b3o!");
    check(
        Rule::default(),
        &diehard,
        &[Advance(700), Paint(parse(R_PENTOMINO), Ink::Alive), Advance(300)],
    );
}

#[test]
fn cells_far_apart_and_far_out_keep_their_places() {
    let far = 1 << 60;
    let start = &moved(&parse(GLIDER), far, -far) | &moved(&parse("3o!"), -far, far);
    check(
        Rule::default(),
        &start,
        &[Advance(301), Paint(parse(R_PENTOMINO), Ink::Alive), Advance(30)],
    );
}

#[test]
fn a_soup_has_the_same_cells_in_tiles_as_in_a_pattern() {
    for grid in [Grid::default(), Grid::torus(500, 300), Grid::board(230, 99)] {
        let document = Document::soup(Soup { width: 301, height: 227, seed: 9 }, on(grid));
        let start = cells_of(&document.pattern());
        assert_agree(
            &mut variants::start_all(&document),
            on(grid),
            &start,
            &[Advance(0), Advance(2)],
        );
    }
}

#[test]
fn part_of_the_pattern_can_be_read() {
    let cells = soup(500, 300, 4);
    let inside = |(x, y): &(i64, i64)| (200..260).contains(x) && (-5..225).contains(y);
    for (name, mut engine) in
        variants::start_all(&Document::new(pattern_of(&cells), Rule::default()))
    {
        let wide = Rect::new(Point::new(-9, -9), 470, 600);
        assert_eq!(
            engine.population_in(&wide).unwrap(),
            cells.iter().filter(|cell| cell.0 < 461).count().into()
        );
        let part = engine.pattern_in(&Rect::new(Point::new(200, -5), 60, 230)).unwrap();
        assert!(cells_of(&part) == cells.iter().copied().filter(inside).collect(), "{name}");
    }
}

#[test]
fn a_cancelled_run_stands_at_a_whole_generation() {
    let start = soup(60, 60, 5);
    for (name, mut engine) in
        variants::start_all(&Document::new(pattern_of(&start), Rule::default()))
    {
        let stop_after_some = &mut |scene: &mut dyn Scene| match scene.generation().bits() {
            0 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        engine.advance(&1001_u32.into(), Duration::MAX, stop_after_some).unwrap();
        let reached = u32::try_from(engine.generation()).unwrap();
        assert!((1..1001).contains(&reached), "{name} reached {reached}");
        assert!(
            cells_of(&engine.pattern().unwrap()) == naive::run(&start, Rule::default(), reached),
            "{name}"
        );
    }
}

/// Lone cells, which die at once, in `across`² tiles.
fn dust(across: i64) -> Cells {
    (0..across * across).map(|i| (i % across * 224, i / across * 224 - 10_000)).collect()
}

#[test]
fn memory_is_given_back_when_the_pattern_shrinks() {
    let start = &dust(30) | &four_gliders();
    let mut engines = variants::start_all(&Document::new(pattern_of(&start), Rule::default()));
    engines.retain(|(_, engine)| engine.kind() != Kind::HashLife);
    let before: Vec<_> = engines.iter().map(|(_, engine)| engine.memory()).collect();
    assert_agree(&mut engines, Rule::default(), &start, &[Advance(500), Advance(1501)]);
    for ((name, engine), before) in engines.iter().zip(before) {
        assert!(engine.memory() < before / 5, "{name}: {before} to {}", engine.memory());
    }
}

#[test]
fn an_atlas_of_several_pages_grows_and_shrinks() {
    let Some(gpu) = gpu() else { return };
    let start = &(&four_gliders() | &moved(&soup(30, 30, 1), 200, -9)) | &dust(2);
    let document = Document::new(pattern_of(&start), Rule::default());
    let tuning = Tuning { page_shift: 4, slice: Some(5), ..Tuning::of(&gpu) };
    let store = GpuStore::new(&gpu, document.rule, tuning).unwrap();
    let engine = TileEngine::new(store, &document, Schedule::default()).unwrap();
    assert!(engine.tiled_area() > Some((224 * 224) << tuning.page_shift));
    let actions =
        [Advance(333), Paint(moved(&soup(20, 20, 2), 700, 660), Ink::Alive), Advance(1500)];
    assert_agree(&mut [("pages".into(), Box::new(engine))], document.rule, &start, &actions);
}

#[test]
fn a_cell_takes_under_three_bits_of_gpu_memory() {
    let Some(gpu) = gpu() else { return };
    let machine = Machine::default().with_gpu(gpu);
    for side in [1000, 3200, 4096, 15_000] {
        let document = Document::soup(Soup { width: side, height: side, seed: 1 }, Rule::default());
        let [mut on_gpu, mut on_cpu] = [Kind::Gpu, Kind::Cpu]
            .map(|kind| machine.start(Choice::Pinned(kind), &document).unwrap());
        // The ring grows meanwhile, and so does the atlas.
        let generations = if side < 5000 { 300_u32 } else { 16 }.into();
        [&mut on_gpu, &mut on_cpu]
            .into_iter()
            .for_each(|engine| engine.advance_to(&generations).unwrap());
        assert!(on_gpu.memory() * 8 <= 3 * on_gpu.tiled_area().unwrap(), "{side}");
        assert_eq!(on_gpu.extent().unwrap(), on_cpu.extent().unwrap());
    }
}

#[test]
fn a_pattern_that_outgrows_memory_stops_with_the_right_cells() {
    let Some(gpu) = gpu() else { return };
    let machine = Machine::new(Some(400_000)).with_gpu(gpu);
    let document = Document::new(pattern_of(&four_gliders()), Rule::default());
    for kind in [Kind::Gpu, Kind::Cpu] {
        let mut engine = machine.start(Choice::Pinned(kind), &document).unwrap();
        for _ in 0..2 {
            let error = engine.advance_to(&100_000_u32.into()).unwrap_err();
            assert!(error.to_string().contains("does not fit"), "{error}");
            let reached = u32::try_from(engine.generation()).unwrap();
            assert_eq!(
                cells_of(&engine.pattern().unwrap()),
                naive::run(&four_gliders(), document.rule, reached)
            );
        }
    }
    let mut engine = machine.start(Choice::Auto, &document).unwrap();
    engine.advance_to(&4000_u32.into()).unwrap();
    assert_eq!(
        cells_of(&engine.pattern().unwrap()),
        naive::run(&four_gliders(), document.rule, 4000)
    );
}
